//! Named objects and their name spaces. Only an object's first long is public.

use spellbound_amiga::exec::{List, Message, Node};

use super::tags::Tags;
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::exec::{lists, ports};
use crate::prelude::*;

type Object = Ptr<NamedObject>;

declare! {
    functions {
        -222 AddNamedObject(space: Object = A0, object: Object = A1) -> bool = add;
        -228 AllocNamedObjectA(name: Text = A0, tags: Ptr = A1) -> Object = allocate;
        -234 AttemptRemNamedObject(object: Object = A0) -> bool = attempt_removal;
        -240 FindNamedObject(space: Object = A0, name: Text = A1, last: Object = A2) -> Object = find;
        -246 FreeNamedObject(object: Object = A0) -> () = free_vec;
        -252 NamedObjectName(object: Object = A0) -> Text = name_of;
        -258 ReleaseNamedObject(object: Object = A0) -> () = release;
        -264 RemNamedObject(object: Object = A0, message: Ptr<Message> = A1) -> () = remove;
    }
}

const ANO_NAMESPACE: u32 = 4000;
const ANO_USERSPACE: u32 = 4001;
const ANO_PRIORITY: u32 = 4002;
const ANO_FLAGS: u32 = 4003;
const NSF_NODUPS: u32 = 1;
const NSF_CASE: u32 = 2;
const NODE: u32 = 4;

layout! {
    NameSpace[16] {
        0 objects: List,
        12 flags: u32,
    }

    /// The user's space and the name follow it.
    NamedObject[48] {
        0 user_space: Ptr,
        4 node: Node,
        18 users: u16,
        20 is_listed: bool,
        24 removal: Ptr<Message>,
        28 has_space: bool,
        32 space: NameSpace,
    }
}

pub fn init(os: &mut Context) -> Result<()> {
    let root = super::base(os).root();
    lists::new_list(os, root.objects());
    os.set(root.flags(), NSF_NODUPS);
    Ok(())
}

fn allocate(os: &mut Context, name: Text, tags: Ptr) -> Result<Object> {
    let (tags, bytes) = (Tags::read(os, tags)?, os.text_bytes(name));
    let user_size: u32 = tags.get(ANO_USERSPACE).unwrap_or(0);
    let size = user_size.checked_add(NamedObject::SIZE + bytes.len() as u32 + 1).filter(|_| !name.0.is_null());
    let Some(size) = size else { return Ok(Ptr::NULL) };
    let Some(object) = allocate_own_vec::<NamedObject>(os, size)? else { return Ok(Ptr::NULL) };
    let user_space = object.index(1).cast::<u8>();
    os.set(object.user_space(), if user_size == 0 { Ptr::NULL } else { user_space });
    os.write_block(user_space.index(user_size), &bytes);
    os.set(object.node().name(), Text(user_space.index(user_size)));
    os.set(object.node().pri(), tags.get(ANO_PRIORITY).unwrap_or(0));
    os.set(object.users(), 1);
    os.set(object.has_space(), tags.get(ANO_NAMESPACE).unwrap_or(false));
    os.set(object.space().flags(), tags.get(ANO_FLAGS).unwrap_or(0));
    lists::new_list(os, object.space().objects());
    Ok(object)
}

fn name_of(os: &mut Context, object: Object) -> Text {
    object.non_null().map(|object| os.get(object.node().name())).unwrap_or_default()
}

/// NULL stands for the root.
fn space_of(os: &Context, owner: Object) -> Option<Ptr<NameSpace>> {
    if owner.is_null() { Some(super::base(os).root()) } else { os.get(owner.has_space()).then(|| owner.space()) }
}

fn search(os: &Context, space: Ptr<NameSpace>, name: Text, last: Object) -> Result<Option<Object>> {
    let (wanted, is_exact) = (os.text_bytes(name), os.get(space.flags()) & NSF_CASE != 0);
    let matches = |node: &Ptr<Node>| {
        let found = os.text_bytes(os.get(node.name()));
        name.0.is_null() || if is_exact { found == wanted } else { latin1::same_name(&found, &wanted) }
    };
    let start = last.non_null().map_or(space.objects(), |last| last.node().cast());
    Ok(lists::nodes(os, start)?.into_iter().find(matches).map(|node| node.before(NODE)))
}

fn add(os: &mut Context, owner: Object, object: Object) -> Result<bool> {
    let is_free = !object.is_null() && object != owner && !os.get(object.is_listed());
    let Some(space) = space_of(os, owner).filter(|_| is_free) else { return Ok(false) };
    let name = name_of(os, object);
    if os.get(space.flags()) & NSF_NODUPS != 0 && search(os, space, name, Ptr::NULL)?.is_some() {
        return Ok(false);
    }
    os.set(object.is_listed(), true);
    lists::enqueue(os, space.objects(), object.node()).map(|()| true)
}

fn find(os: &mut Context, owner: Object, name: Text, last: Object) -> Result<Object> {
    let Some(space) = space_of(os, owner) else { return Ok(Ptr::NULL) };
    let Some(object) = search(os, space, name, last)? else { return Ok(Ptr::NULL) };
    os.add(object.users(), 1);
    Ok(object)
}

fn release(os: &mut Context, object: Object) -> Result<()> {
    if object.is_null() || os.add(object.users(), -1) != 0 {
        return Ok(());
    }
    os.replace(object.removal(), Ptr::NULL).non_null().map_or(Ok(()), |message| ports::reply(os, message))
}

fn unlist(os: &mut Context, object: Object) -> bool {
    let was_listed = os.replace(object.is_listed(), false);
    if was_listed {
        lists::remove(os, object.node());
    }
    was_listed
}

fn attempt_removal(os: &mut Context, object: Object) -> Result<bool> {
    let removed = os.get(object.users()) <= 1 && unlist(os, object);
    if removed {
        release(os, object)?;
    }
    Ok(removed)
}

/// The reply names the object once its last user has gone, or NULL if another task removed it first.
fn remove(os: &mut Context, object: Object, message: Ptr<Message>) -> Result<()> {
    let removed = unlist(os, object);
    if !message.is_null() {
        os.set(message.node().name(), Text(if removed { object.cast() } else { Ptr::NULL }));
        if removed {
            os.set(object.removal(), message);
        } else {
            ports::reply(os, message)?;
        }
    }
    release(os, object)
}
