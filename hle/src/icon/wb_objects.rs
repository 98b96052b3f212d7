//! `WBObject`s, which programs for Workbench 1.0 and 1.1 use in place of `DiskObject`s.

use super::types::*;
use super::{disk_objects, files, free_lists};
use crate::dos::errors::DosResult;
use crate::prelude::*;

declare! {
    functions {
        -30 GetWBObject(name: Text = A0) -> Ptr<WBObject> = get;
        -36 PutWBObject(name: Text = A0, object: Ptr<WBObject> = A1) -> u32 = put;
        -60 FreeWBObject(object: Ptr<WBObject> = A0) -> () = free;
        -66 AllocWBObject() -> Ptr<WBObject> = allocate;
    }
}

/// The fields that both have, and their sizes.
fn shared_fields(old: Ptr<WBObject>, new: Ptr<DiskObject>) -> [(Ptr, Ptr, u32); 9] {
    [
        (old.gadget(), new.gadget(), GADGET_SIZE),
        (old.kind(), new.kind(), 1),
        (old.default_tool().cast(), new.default_tool().cast(), 4),
        (old.tool_types().cast(), new.tool_types().cast(), 4),
        (old.current_x().cast(), new.current_x().cast(), 4),
        (old.current_y().cast(), new.current_y().cast(), 4),
        (old.drawer_data().cast(), new.drawer_data().cast(), 4),
        (old.tool_window().cast(), new.tool_window().cast(), 4),
        (old.stack_size().cast(), new.stack_size().cast(), 4),
    ]
}

fn copy(os: &mut Context, from: Ptr, to: Ptr, size: u32) -> Result<()> {
    os.read_block(from, size).map(|bytes| os.write_block(to, &bytes))
}

fn allocate(os: &mut Context) -> DosResult<Ptr<WBObject>> {
    free_lists::allocate_owner(os, WBObject::SIZE, Ptr::<WBObject>::NULL.free_list().address())
}

fn free(os: &mut Context, object: Ptr<WBObject>) -> Result<()> {
    object.non_null().map_or(Ok(()), |object| free_lists::free(os, object.free_list()))
}

fn get(os: &mut Context, name: Text) -> DosResult<Ptr<WBObject>> {
    let icon = files::load(os, &os.text(name))?;
    let object = allocate(os)?;
    let filled = free_lists::allocate(os, object.free_list(), DiskObject::SIZE, 0)
        .and_then(|new| disk_objects::fill(os, new.cast(), object.free_list(), &icon).map(|()| new.cast()));
    for (old, new, size) in shared_fields(object, filled.inspect_err(|_| drop(free(os, object)))?) {
        copy(os, new, old, size)?;
    }
    Ok(object)
}

fn put(os: &mut Context, name: Text, object: Ptr<WBObject>) -> DosResult<u32> {
    let temporary = disk_objects::allocate(os)?;
    for (old, new, size) in shared_fields(object, temporary) {
        copy(os, old, new, size)?;
    }
    let written = files::put_disk_object(os, name, temporary);
    disk_objects::free(os, temporary)?;
    written
}
