//! pointerclass: a bitmap and its hot spot, for `WA_Pointer`.

use super::types::*;
use super::{Method, MethodResult, root};
use crate::exec::memory;
use crate::intuition::pointer::forget;
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

const POINTERA_BIT_MAP: u32 = TAG_USER + 0x3_9001;
const POINTERA_OFFSETS: [u32; 2] = [TAG_USER + 0x3_9002, TAG_USER + 0x3_9003];
const POINTERA_X_RESOLUTION: u32 = TAG_USER + 0x3_9005;

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    match method.id {
        OM_NEW => return root::create(os, method, init),
        OM_DISPOSE => forget(os, method.object.cast()),
        _ => {}
    }
    root::dispatch(os, method)
}

fn init(os: &mut Context, object: Ptr<PointerObject>, tags: &Tags) -> Result<bool> {
    let bitmap = tags.get(POINTERA_BIT_MAP).unwrap_or_default();
    os.set(object.bit_map(), bitmap);
    os.set(object.x_resolution(), tags.get(POINTERA_X_RESOLUTION).unwrap_or(0));
    (0..).zip(POINTERA_OFFSETS).for_each(|(i, tag)| os.set(object.offsets().index(i), tags.get(tag).unwrap_or(0)));
    Ok(!bitmap.is_null())
}

/// Whether this is a pointer object from a state that was saved before there were classes. Such an object has no
/// header, so it lies at a multiple of 8, where one with a 12-byte header cannot.
pub fn is_headerless(object: Ptr) -> bool {
    !object.is_null() && object.address().is_multiple_of(8)
}

pub fn dispose_headerless(os: &mut Context, object: Ptr<PointerObject>) -> Result<()> {
    forget(os, object);
    memory::free(os, object, PointerObject::SIZE)
}
