//! gadgetclass: an `ExtGadget` that is an object, and what its subclasses share.

pub mod attributes;
pub mod button;
pub mod framed;
pub mod group;
mod label;
pub mod prop;
pub mod string;

use self::attributes::{GA_ID, GA_PREVIOUS};
use super::connection::{self, Connection};
use super::images::DEFAULT_BOX;
use super::types::*;
use super::{Method, MethodResult, done, objects, root};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::gadget_info;
use crate::intuition::write_box;
use crate::prelude::*;
use crate::utility::tags::Tags;

layout! {
    GadgetObject[68] {
        0 gadget: Gadget,
        56 connection: Connection,
    }
}

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let object = method.object.cast::<GadgetObject>();
    match method.id {
        OM_NEW => done(make(os, method, |_, _: Ptr, _| Ok(true))?),
        OM_SET | OM_UPDATE => done(set(os, object.gadget(), &method.tags(os)?)),
        OM_GET => match attributes::get(os, object.gadget(), method.wanted(os)) {
            Some(value) => method.give(os, value),
            None => connection::dispatch_shared(os, method, object.connection()),
        },
        GM_HITTEST => done(GMR_GADGETHIT),
        GM_HELPTEST => done(GMR_HELPHIT),
        GM_GOACTIVE | GM_HANDLEINPUT => done(GMR_NOREUSE),
        _ => connection::dispatch_shared(os, method, object.connection()),
    }
}

/// A new gadget for a subclass, whose `init` says whether it accepts the attributes.
fn make<T>(
    os: &mut Context,
    method: Method,
    init: fn(&mut Context, Ptr<T>, &Tags) -> Result<bool>,
) -> Result<Ptr<Gadget>> {
    root::make(os, method, |os, gadget: Ptr<Gadget>, tags| {
        write_box(os, gadget.bounds(), DEFAULT_BOX);
        os.set(gadget.flags(), GFLG_EXTENDED);
        os.set(gadget.kind(), GTYP_CUSTOMGADGET);
        // Intuition calls the hook that is here, and a class starts with one.
        os.set(gadget.mutual_exclude(), method.object);
        set(os, gadget, tags);
        let is_made = init(os, gadget.cast(), tags)?;
        if let Some(previous) = tags.get::<Ptr<Gadget>>(GA_PREVIOUS).filter(|previous| is_made && !previous.is_null()) {
            let next = os.replace(previous.next(), gadget);
            os.set(gadget.next(), next);
        }
        Ok(is_made)
    })
}

/// Says whether the gadget has to be drawn again.
fn set(os: &mut Context, gadget: Ptr<Gadget>, tags: &Tags) -> bool {
    tags.0.iter().for_each(|&(tag, data)| attributes::set(os, gadget, tag, data));
    connection::set(os, gadget.cast::<GadgetObject>().connection(), tags);
    tags.0.iter().any(|&(tag, _)| attributes::is_visible(tag))
}

/// Has the gadget's own class draw it, if it is in a window.
fn queue_render(
    os: &mut Context,
    calls: &mut CallQueue,
    gadget: Ptr<Gadget>,
    info: Ptr<GadgetInfo>,
    redraw: u32,
) -> Result<()> {
    gadget_info::with_rast_port(os, info, calls, |os, calls, rast_port| {
        objects::queue(os, calls, gadget, &[GM_RENDER, info.raw(), rast_port.raw(), redraw]).map(drop)
    })
}

/// Ends `OM_SET`. The result asks for a refresh if one is due and there is no `GadgetInfo` to do it with.
fn finish_set(os: &mut Context, method: Method, mut calls: CallQueue, redraw: Option<u32>) -> MethodResult {
    let info = method.info(os);
    if let Some(redraw) = redraw {
        queue_render(os, &mut calls, method.object.cast(), info, redraw)?;
    }
    calls.run(os, (redraw.is_some() && info.is_null()).into())
}

/// Ends an input method with its result, after the gadget has told its target of a new value.
fn announce(
    os: &mut Context,
    gadget: Ptr<Gadget>,
    input: Ptr<GpInput>,
    value: (u32, u32),
    result: u32,
) -> MethodResult {
    let (mut calls, tags) = (CallQueue::default(), [value, (GA_ID, os.get(gadget.gadget_id()).into())]);
    let flags = if result == GMR_MEACTIVE { OPUF_INTERIM } else { 0 };
    objects::queue_attributes(os, &mut calls, gadget, OM_NOTIFY, &tags, (os.get(input.info()), flags))?;
    calls.run(os, result)
}
