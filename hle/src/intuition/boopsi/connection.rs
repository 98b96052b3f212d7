//! icclass and modelclass, and the `ICA_TARGET` and `ICA_MAP` that gadgets have too.

use spellbound_amiga::exec::List;

use super::objects::{self, members};
use super::types::*;
use super::{Method, MethodResult, done, root};
use crate::exec::lists;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::{INTUITION, idcmp};
use crate::prelude::*;
use crate::utility::tags::{TAG_IGNORE, TAG_USER, Tags};

declare! {
    routines of INTUITION {
        421 ClearLoop(connection: Ptr<Connection> = A0) -> ()
            = |os: &mut Context, connection: Ptr<Connection>| _ = os.add(connection.loop_count(), -1);
    }
}

const ICM_SETLOOP: u32 = 0x402;
const ICM_CLEARLOOP: u32 = 0x403;
const ICM_CHECKLOOP: u32 = 0x404;
const ICA_TARGET: u32 = TAG_USER + 0x4_0001;
const ICA_MAP: u32 = TAG_USER + 0x4_0002;
const ICSPECIAL_CODE: u32 = TAG_USER + 0x4_0003;
const ICTARGET_IDCMP: Ptr = Ptr::at(!0);

layout! {
    /// While the count is not zero a notification is being sent, and one that loops back to this object is dropped.
    Connection[12] {
        0 target: Ptr,
        4 map: Ptr,
        8 loop_count: u32,
    }

    Model[26] {
        0 connection: Connection,
        12 members: List,
    }
}

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    match method.id {
        OM_NEW => root::create(os, method, |os, connection, tags| {
            set(os, connection, tags);
            Ok(true)
        }),
        OM_SET => {
            set(os, method.object.cast(), &method.tags(os)?);
            done(0)
        }
        OM_UPDATE => notify(os, method, method.object.cast(), &[]),
        _ => dispatch_shared(os, method, method.object.cast()),
    }
}

/// The methods that gadgetclass has in common with icclass.
pub fn dispatch_shared(os: &mut Context, method: Method, connection: Ptr<Connection>) -> MethodResult {
    match method.id {
        OM_NOTIFY => notify(os, method, connection, &[]),
        OM_GET if method.wanted(os) == ICA_TARGET => method.give(os, os.get(connection.target())),
        OM_GET if method.wanted(os) == ICA_MAP => method.give(os, os.get(connection.map())),
        ICM_SETLOOP => done(os.add(connection.loop_count(), 1)),
        ICM_CLEARLOOP => done(os.add(connection.loop_count(), -1)),
        ICM_CHECKLOOP => done(os.get(connection.loop_count())),
        _ => root::dispatch(os, method),
    }
}

pub fn dispatch_model(os: &mut Context, method: Method) -> MethodResult {
    let model = method.object.cast::<Model>();
    match method.id {
        OM_NEW => root::create(os, method, |os, model: Ptr<Model>, tags| {
            lists::new_list(os, model.members());
            set(os, model.connection(), tags);
            Ok(true)
        }),
        OM_DISPOSE => objects::dispose_with_members(os, model, model.members()),
        OM_ADDMEMBER => objects::invoke(os, method.member::<u8>(os), &[OM_ADDTAIL, model.members().raw()]),
        OM_REMMEMBER => objects::invoke(os, method.member::<u8>(os), &[OM_REMOVE]),
        OM_NOTIFY | OM_UPDATE => notify(os, method, model.connection(), &members(os, model.members())?),
        _ => dispatch(os, method),
    }
}

pub fn set(os: &mut Context, connection: Ptr<Connection>, tags: &Tags) {
    for &(tag, data) in &tags.0 {
        match tag {
            ICA_TARGET => os.set(connection.target(), Ptr::at(data)),
            ICA_MAP => os.set(connection.map(), Ptr::at(data)),
            _ => {}
        }
    }
}

/// Passes the attributes to the members as they are, and to the target through the map.
fn notify(os: &mut Context, method: Method, connection: Ptr<Connection>, members: &[Ptr]) -> MethodResult {
    if os.get(connection.loop_count()) != 0 {
        return done(0);
    }
    let (message, mut calls) = (method.message.cast::<OpUpdate>(), CallQueue::default());
    let (tags, info, flags) = (method.tags(os)?.0, os.get(message.g_info()), os.get(message.flags()));
    for &member in members {
        objects::queue_attributes(os, &mut calls, member, OM_UPDATE, &tags, (info, flags))?;
    }
    let map = Tags::read(os, os.get(connection.map()))?;
    // An attribute that is mapped to `TAG_DONE` is dropped, and does not end the list.
    let rename = |tag| map.get::<u32>(tag).map_or(tag, |new| new.max(TAG_IGNORE));
    let mapped = Tags(tags.into_iter().map(|(tag, data)| (rename(tag), data)).collect());
    let target = os.get(connection.target());
    if target != ICTARGET_IDCMP {
        objects::queue_attributes(os, &mut calls, target, OM_UPDATE, &mapped.0, (info, flags))?;
    } else if let Some(window) = info.non_null().and_then(|info| os.get(info.window()).non_null()) {
        idcmp::send_update(os, window, mapped.get(ICSPECIAL_CODE).unwrap_or(0), &mapped.0)?;
    }
    os.add(connection.loop_count(), 1);
    calls.routine(&ClearLoop, connection);
    calls.run(os, 1)
}
