//! What a handler does for each type of packet.

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::MsgPort;

use super::errors::{DosError, DosResult};
use super::file_ops::Attribute;
use super::files::{self, FileId};
use super::handlers::file_system;
use super::paths::{self, Found, Object};
use super::{date_stamp, dos_list, examine, file_ops, floppy_volumes, handlers, locks, ram_drive, read_write, volumes};
use crate::prelude::*;

const ACTION_CURRENT_VOLUME: i32 = 7;
const ACTION_LOCATE_OBJECT: i32 = 8;
const ACTION_RENAME_DISK: i32 = 9;
const ACTION_FREE_LOCK: i32 = 15;
const ACTION_DELETE_OBJECT: i32 = 16;
const ACTION_RENAME_OBJECT: i32 = 17;
const ACTION_MORE_CACHE: i32 = 18;
const ACTION_COPY_DIR: i32 = 19;
const ACTION_SET_PROTECT: i32 = 21;
const ACTION_CREATE_DIR: i32 = 22;
const ACTION_EXAMINE_OBJECT: i32 = 23;
const ACTION_EXAMINE_NEXT: i32 = 24;
pub const ACTION_DISK_INFO: i32 = 25;
const ACTION_INFO: i32 = 26;
const ACTION_FLUSH: i32 = 27;
const ACTION_SET_COMMENT: i32 = 28;
const ACTION_PARENT: i32 = 29;
const ACTION_INHIBIT: i32 = 31;
const ACTION_SET_DATE: i32 = 34;
const ACTION_SAME_LOCK: i32 = 40;
pub const ACTION_READ: i32 = 82;
const ACTION_WRITE: i32 = 87;
const ACTION_END: i32 = 1007;
const ACTION_SEEK: i32 = 1008;
const ACTION_FORMAT: i32 = 1020;
const ACTION_SET_FILE_SIZE: i32 = 1022;
const ACTION_FH_FROM_LOCK: i32 = 1026;
const ACTION_IS_FILESYSTEM: i32 = 1027;
const ACTION_CHANGE_MODE: i32 = 1028;
const ACTION_COPY_DIR_FH: i32 = 1030;
const ACTION_PARENT_FH: i32 = 1031;
const ACTION_EXAMINE_FH: i32 = 1034;
const ACTION_SET_OWNER: i32 = 1036;

/// The value of `dp_Res1` when this action fails.
pub fn failure(action: i32) -> u32 {
    if matches!(action, ACTION_READ | ACTION_WRITE | ACTION_SEEK | ACTION_SET_FILE_SIZE) { u32::MAX } else { 0 }
}

/// The object that a packet's lock is on. A lock of zero stands for the root of the handler's volume.
fn locked(os: &Context, port: Ptr<MsgPort>, lock: u32) -> DosResult<Object> {
    if lock == 0 { Ok(Object::root(port)) } else { locks::object(os, Bptr::from_raw(lock)) }
}

fn named(os: &mut Context, port: Ptr<MsgPort>, lock: u32, name: u32) -> DosResult<Found> {
    let name = os.bstr(Bptr::from_raw(name));
    paths::walk(os, if name.starts_with(':') { Object::root(port) } else { locked(os, port, lock)? }, &name)
}

fn bptr<T>(raw: u32) -> Ptr<T> {
    Bptr::from_raw(raw).ptr()
}

/// Carries out a packet's action, and gives `dp_Res1`.
pub fn perform(os: &mut Context, port: Ptr<MsgPort>, packet: Ptr<DosPacket>) -> DosResult<u32> {
    let (port, action) = (floppy_volumes::addressed(os, port)?, os.get(packet.action()));
    let arguments @ [a, b, c, _] = [0, 1, 2, 3].map(|index| os.get(packet.args().index(index)));
    Ok(match action {
        ACTION_READ => read_write::read_buffer(os, FileId(a), Ptr::at(b), c as i32)?.raw(),
        ACTION_WRITE => read_write::write_buffer(os, FileId(a), Ptr::at(b), c as i32)?.raw(),
        ACTION_SEEK => read_write::seek(os, FileId(a), b as i32, c as i32)?.raw(),
        ACTION_SET_FILE_SIZE => read_write::set_size(os, FileId(a), b as i32, c as i32)?.raw(),
        ACTION_LOCATE_OBJECT => {
            let (object, _) = named(os, port, a, b)?.existing()?;
            locks::lock(os, object, c as i32)?.raw()
        }
        ACTION_CREATE_DIR => {
            let directory = named(os, port, a, b).and_then(|found| file_ops::make_directory(os, found))?;
            locks::lock(os, directory, EXCLUSIVE_LOCK)?.raw()
        }
        ACTION_COPY_DIR => locks::lock(os, locked(os, port, a)?, SHARED_LOCK)?.raw(),
        ACTION_PARENT => locks::lock_parent(os, locked(os, port, a)?)?.raw(),
        ACTION_COPY_DIR_FH => files::object(os, FileId(a)).and_then(|it| locks::lock(os, it, SHARED_LOCK))?.raw(),
        ACTION_PARENT_FH => files::object(os, FileId(a)).and_then(|it| locks::lock_parent(os, it))?.raw(),
        ACTION_SAME_LOCK => DosBool(locked(os, port, a)? == locked(os, port, b)?).raw(),
        ACTION_CHANGE_MODE => locks::change_mode(os, a as i32, Bits(b), c as i32)?.raw(),
        ACTION_CURRENT_VOLUME => dos_list::volume_of(os, port)?.bptr().raw(),
        ACTION_IS_FILESYSTEM => DosBool(handlers::has_files(os, port)).raw(),
        _ => perform_plain(os, port, action, arguments).map(|()| DosBool(true).raw())?,
    })
}

/// Carries out the actions whose only result is success or failure.
fn perform_plain(os: &mut Context, port: Ptr<MsgPort>, action: i32, [a, b, c, d]: [u32; 4]) -> DosResult<()> {
    let annotate = |os: &mut Context, note| named(os, port, b, c).and_then(|found| file_ops::annotate(os, found, note));
    let (comment, date) =
        (|os: &Context| os.bstr(Bptr::from_raw(d)), |os: &Context| date_stamp::read_date(os, Ptr::at(d)));
    match action {
        // The three actions that open a file have the same numbers as the modes of `Open`.
        MODE_READWRITE | MODE_OLDFILE | MODE_NEWFILE => {
            let stream = files::open_stream(os, port, &os.bstr(Bptr::from_raw(c)), action, |os| named(os, port, b, c))?;
            files::attach(os, Bptr::from_raw(a), stream)
        }
        ACTION_FH_FROM_LOCK => files::attach_lock(os, Bptr::from_raw(a), Bptr::from_raw(b)),
        ACTION_END => files::end(os, FileId(a)),
        ACTION_FREE_LOCK => Ok(locks::unlock(os, Bptr::from_raw(a))?),
        ACTION_EXAMINE_OBJECT | ACTION_EXAMINE_NEXT | ACTION_EXAMINE_FH => {
            let object = if action == ACTION_EXAMINE_FH { files::object(os, FileId(a)) } else { locked(os, port, a) }?;
            let examine = if action == ACTION_EXAMINE_NEXT { examine::examine_next } else { examine::examine };
            examine(os, &object, bptr(b)).map(|()| examine::convert_to_bcpl(os, bptr(b)))
        }
        ACTION_DELETE_OBJECT => named(os, port, a, b).and_then(|found| file_ops::delete(os, found)),
        ACTION_RENAME_OBJECT => {
            let (from, to) = (named(os, port, a, b)?, named(os, port, c, d)?);
            file_ops::rename(os, from, to, &os.bstr(Bptr::from_raw(d)))
        }
        ACTION_SET_PROTECT => annotate(os, Attribute::Protection(d)),
        ACTION_SET_OWNER => annotate(os, Attribute::Owner(d)),
        ACTION_SET_COMMENT => annotate(os, Attribute::Comment(comment(os))),
        ACTION_SET_DATE => annotate(os, Attribute::Date(date(os))),
        ACTION_DISK_INFO => volumes::describe(os, port, bptr(a)),
        ACTION_INFO => volumes::describe(os, port, bptr(b)),
        ACTION_RENAME_DISK => volumes::relabel(os, port, &os.bstr(Bptr::from_raw(a))),
        ACTION_FORMAT => volumes::format(os, port, &os.bstr(Bptr::from_raw(a)), b),
        ACTION_FLUSH | ACTION_INHIBIT | ACTION_MORE_CACHE => {
            if action == ACTION_FLUSH {
                super::partial_writes::accept(os, port);
            }
            ram_drive::save_changed(os);
            floppy_volumes::relist(os, port)?;
            file_system(os, port).map(drop)
        }
        _ => Err(DosError::ActionNotKnown.into()),
    }
}
