//! The functions that work on any object, and how Intuition itself invokes a method.

use spellbound_amiga::exec::{List, Node};

use super::types::*;
use super::{MethodResult, classes, done, pointer, root};
use crate::exec::lists;
use crate::intuition::INTUITION;
use crate::intuition::call_queue::{CallQueue, QueuedCall};
use crate::prelude::*;
use crate::utility::tags::TagItem;

declare! {
    functions {
        -636 NewObjectA(class: Ptr<Class> = A0, id: Text = A1, tags: Ptr = A2) -> Bits = new_object;
        -642 DisposeObject(object: Ptr = A0) -> u32 = dispose_object;
        -648 SetAttrsA(object: Ptr = A0, tags: Ptr = A1) -> u32
            = |os, object, tags: Ptr| invoke(os, object, &[OM_SET, tags.raw(), 0]);
        -654 GetAttr(attribute: Bits = D0, object: Ptr = A0, storage: Ptr = A1) -> u32
            = |os, Bits(attribute), object, storage: Ptr| invoke(os, object, &[OM_GET, attribute, storage.raw()]);
        -666 NextObject(cursor: Ptr<Ptr<Node>> = A0) -> Ptr = next_object;
    }
    routines of INTUITION {
        420 DoMethod(object: Ptr = A2) -> u32 = do_method;
        422 FreeObject(object: Ptr = A0) -> () = root::dispose;
    }
    steps {
        MethodAnswered(message_size: u32) -> u32 = method_answered;
    }
}

pub fn header_of<T>(object: Ptr<T>) -> Ptr<ObjectHeader> {
    object.before(ObjectHeader::SIZE)
}

pub fn class_of<T>(os: &Context, object: Ptr<T>) -> Ptr<Class> {
    os.get(header_of(object).class())
}

/// The objects that `OM_ADDTAIL` has put on a list.
pub fn members<T>(os: &Context, list: Ptr<List>) -> Result<Vec<Ptr<T>>> {
    Ok(lists::nodes::<ObjectHeader>(os, list)?.into_iter().map(|header| header.index(1).cast()).collect())
}

fn dispatcher(os: &Context, class: Ptr<Class>) -> Result<Ptr> {
    let entry = class.non_null().and_then(|class| os.get(class.entry()).non_null());
    entry.ok_or_else(|| Fault::misuse(format!("{class:?} is not a BOOPSI class with a dispatcher")))
}

fn write_message(os: &mut Context, at: Ptr<Msg>, words: &[u32]) {
    words.iter().zip(0..).for_each(|(&word, index)| os.set(at.method_id().index(index), word));
}

/// Calls a class's dispatcher with a message on the stack. `MethodAnswered` ends the function with its result.
fn coerce<R>(os: &mut Context, class: Ptr<Class>, object: Ptr, words: &[u32]) -> Result<Flow<R>> {
    let (entry, size) = (dispatcher(os, class)?, 4 * words.len() as u32);
    let message = os.reserve(size);
    write_message(os, message, words);
    let call = Call::to(entry).with(Reg::A0, class).with(Reg::A2, object).with(Reg::A1, message);
    Ok(Flow::Call(call, crate::call::Step::resume(MethodAnswered(size))))
}

/// Ends a function with the result of a method. NULL answers 0 to all of them.
pub fn invoke<T>(os: &mut Context, object: Ptr<T>, words: &[u32]) -> MethodResult {
    if object.is_null() { done(0) } else { coerce(os, class_of(os, object), object.cast(), words) }
}

fn method_answered(os: &mut Context, message_size: u32) -> u32 {
    os.release(message_size);
    os.returned.d0()
}

/// Builds a message that lasts until the queue has run.
pub fn message(os: &mut Context, calls: &mut CallQueue, words: &[u32]) -> Result<Ptr<Msg>> {
    let message = calls.scratch(os)?;
    write_message(os, message, words);
    Ok(message)
}

/// Queues the call of a method.
pub fn queue<'a, T>(
    os: &mut Context,
    calls: &'a mut CallQueue,
    object: Ptr<T>,
    words: &[u32],
) -> Result<&'a mut QueuedCall> {
    let message = message(os, calls, words)?;
    Ok(queue_message(calls, object, message))
}

pub fn queue_message<T>(calls: &mut CallQueue, object: Ptr<T>, message: Ptr<Msg>) -> &mut QueuedCall {
    calls.add(DoMethod.address()).with(Reg::A2, object).with(Reg::A1, message)
}

/// Adds `OM_SET`, `OM_NOTIFY` or `OM_UPDATE`, with a tag list of its own, since a receiver may change it.
pub fn queue_attributes<T>(
    os: &mut Context,
    calls: &mut CallQueue,
    object: Ptr<T>,
    method: u32,
    tags: &[(u32, u32)],
    (info, flags): (Ptr<GadgetInfo>, u32),
) -> Result<()> {
    let list = tag_list(os, calls, tags)?;
    queue(os, calls, object, &[method, list.raw(), info.raw(), flags]).map(drop)
}

/// Builds a tag list that lasts until the queue has run.
pub fn tag_list(os: &mut Context, calls: &mut CallQueue, tags: &[(u32, u32)]) -> Result<Ptr> {
    let list = calls.scratch_bytes(os, TagItem::SIZE * (tags.len() as u32 + 1))?;
    write_message(os, list.cast(), &tags.iter().flat_map(|&(tag, data)| [tag, data]).collect::<Vec<_>>());
    Ok(list)
}

/// `OM_DISPOSE` for an object that owns the objects on a list.
pub fn dispose_with_members<T>(os: &mut Context, object: Ptr<T>, list: Ptr<List>) -> MethodResult {
    let mut calls = CallQueue::default();
    for member in members::<u8>(os, list)? {
        queue(os, &mut calls, member, &[OM_REMOVE])?;
        queue(os, &mut calls, member, &[OM_DISPOSE])?;
    }
    calls.routine(&FreeObject, object);
    calls.run(os, 1)
}

fn do_method(os: &mut Context, object: Ptr) -> MethodResult {
    if object.is_null() {
        return done(0);
    }
    let class = class_of(os, object);
    os.set_reg(Reg::A0, class);
    dispatcher(os, class).map(Flow::Jump)
}

fn new_object(os: &mut Context, class: Ptr<Class>, id: Text, tags: Ptr) -> Result<Flow<Bits>> {
    match if class.is_null() { classes::require(os, id)? } else { class }.non_null() {
        Some(class) => coerce(os, class, class.cast(), &[OM_NEW, tags.raw(), 0]),
        None => Ok(Flow::Done(Bits(0))),
    }
}

fn dispose_object(os: &mut Context, object: Ptr) -> MethodResult {
    if pointer::is_headerless(object) {
        return pointer::dispose_headerless(os, object.cast()).and_then(|()| done(0));
    }
    invoke(os, object, &[OM_DISPOSE])
}

fn next_object(os: &mut Context, cursor: Ptr<Ptr<Node>>) -> Ptr {
    let node = os.get(cursor);
    let Some(next) = node.non_null().and_then(|node| os.get(node.succ()).non_null()) else { return Ptr::NULL };
    os.set(cursor, next);
    node.after(ObjectHeader::SIZE)
}
