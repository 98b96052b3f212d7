//! rootclass: an object's memory, and its place on a list.

use super::objects::{class_of, header_of};
use super::types::*;
use super::{Method, MethodResult, classes, done};
use crate::exec::{lists, memory};
use crate::prelude::*;
use crate::utility::tags::Tags;

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let node = header_of(method.object).cast();
    match method.id {
        OM_NEW => return create(os, method, |_, _: Ptr, _| Ok(true)),
        OM_DISPOSE => dispose(os, method.object)?,
        OM_ADDTAIL => lists::add_tail(os, os.get(method.message.cast::<OpAddTail>().list()), node),
        OM_REMOVE => lists::remove(os, node),
        _ => return done(0),
    }
    done(1)
}

/// Answers `OM_NEW` with an object that `init` fills in from the attributes, or with NULL if that fails.
pub fn create<T>(
    os: &mut Context,
    method: Method,
    init: impl FnOnce(&mut Context, Ptr<T>, &Tags) -> Result<bool>,
) -> MethodResult {
    done(make(os, method, init)?)
}

pub fn make<T>(
    os: &mut Context,
    method: Method,
    init: impl FnOnce(&mut Context, Ptr<T>, &Tags) -> Result<bool>,
) -> Result<Ptr<T>> {
    let (class, tags) = (method.object.cast::<Class>(), method.tags(os)?);
    let size = ObjectHeader::SIZE + classes::instance_size(os, class);
    let Some(header) = memory::allocate_own::<ObjectHeader>(os, size)? else { return Ok(Ptr::NULL) };
    os.set(header.class(), class);
    os.add(class.object_count(), 1);
    let object = header.index(1).cast();
    if init(os, object, &tags)? { Ok(object) } else { dispose(os, object).map(|()| Ptr::NULL) }
}

pub fn dispose<T>(os: &mut Context, object: Ptr<T>) -> Result<()> {
    let class = class_of(os, object);
    os.add(class.object_count(), -1);
    memory::free(os, header_of(object), ObjectHeader::SIZE + classes::instance_size(os, class))
}
