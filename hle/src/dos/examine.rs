//! `Examine` and `ExNext`.

use spellbound_amiga::dos::*;

use super::errors::{DosError, DosResult, done};
use super::file_system::FileInfo;
use super::files::File;
use super::paths::Object;
use super::{date_stamp, files, locks};
use crate::prelude::*;

type Fib = Ptr<FileInfoBlock>;

declare! {
    functions {
        -102 Examine(lock: Bptr<FileLock> = D1, fib: Fib = D2) -> DosBool = examine_lock;
        -108 ExNext(lock: Bptr<FileLock> = D1, fib: Fib = D2) -> DosBool = ex_next;
        -390 ExamineFH(file: File = D1, fib: Fib = D2) -> DosBool = examine_fh;
    }
}

const NAME_CAPACITY: u8 = 108;
const COMMENT_CAPACITY: u8 = 80;
const BLOCK_SIZE: u32 = 512;

pub fn entry_type(info: &FileInfo) -> i32 {
    if info.is_directory { ST_USERDIR } else { ST_FILE }
}

/// Fills in a `FileInfoBlock`. `key` goes in `fib_DiskKey`, from which `ExNext` goes on.
pub fn fill(os: &mut Context, fib: Fib, key: u32, info: &FileInfo) {
    os.set(fib.disk_key(), key);
    os.set(fib.dir_entry_type(), entry_type(info));
    os.set(fib.entry_type(), entry_type(info));
    os.write_text(fib.file_name(), NAME_CAPACITY.into(), &info.name);
    os.set(fib.protection(), info.notes.protection);
    os.set(fib.size(), info.size);
    os.set(fib.num_blocks(), info.size.div_ceil(BLOCK_SIZE));
    date_stamp::write_date(os, fib.date(), info.notes.date);
    os.write_text(fib.comment(), COMMENT_CAPACITY.into(), &info.notes.comment);
    os.set(fib.owner(), info.notes.owner);
}

/// Converts the name and the comment to BCPL strings, which is how a handler returns them in a packet.
pub fn convert_to_bcpl(os: &mut Context, fib: Fib) {
    for (field, capacity) in [(fib.file_name(), NAME_CAPACITY), (fib.comment(), COMMENT_CAPACITY)] {
        os.write_bstr(field.bptr(), capacity, &os.text(Text(field)));
    }
}

pub fn examine(os: &mut Context, object: &Object, fib: Fib) -> DosResult<()> {
    let info = object.info(os)?;
    fill(os, fib, if info.is_directory { 0 } else { info.key }, &info);
    if object.path.is_empty() {
        os.set(fib.dir_entry_type(), ST_ROOT);
        os.set(fib.entry_type(), ST_ROOT);
    }
    Ok(())
}

/// The entry that follows `key`, and its own key.
pub fn next(os: &mut Context, directory: &Object, key: u32) -> DosResult<(u32, FileInfo)> {
    if !directory.info(os)?.is_directory {
        return Err(DosError::ObjectWrongType.into());
    }
    Ok(directory.next_entry(os, key)?.ok_or(DosError::NoMoreEntries)?)
}

pub fn examine_next(os: &mut Context, directory: &Object, fib: Fib) -> DosResult<()> {
    next(os, directory, os.get(fib.disk_key())).map(|(key, info)| fill(os, fib, key, &info))
}

fn examine_lock(os: &mut Context, lock: Bptr<FileLock>, fib: Fib) -> DosResult<DosBool> {
    done(examine(os, &locks::object(os, lock)?, fib))
}

fn examine_fh(os: &mut Context, file: File, fib: Fib) -> DosResult<DosBool> {
    let object = files::object(os, files::id(os, file))?;
    done(examine(os, &object, fib))
}

fn ex_next(os: &mut Context, lock: Bptr<FileLock>, fib: Fib) -> DosResult<DosBool> {
    done(examine_next(os, &locks::object(os, lock)?, fib))
}
