//! Locks, and the current directory.

use spellbound_amiga::dos::{EXCLUSIVE_LOCK, FileLock, MODE_NEWFILE, SHARED_LOCK};

use super::errors::{DosError, DosResult, done, set_io_err};
use super::paths::{self, Object};
use super::{dos_list, files, process};
use crate::exec::memory;
use crate::prelude::*;

declare! {
    functions {
        -84 Lock(name: Text = D1, mode: i32 = D2) -> Bptr<FileLock> = lock_name;
        -90 UnLock(lock: Bptr<FileLock> = D1) -> () = unlock;
        -96 DupLock(lock: Bptr<FileLock> = D1) -> Bptr<FileLock> = dup_lock;
        -126 CurrentDir(lock: Bptr<FileLock> = D1) -> Bptr<FileLock> = current_dir;
        -210 ParentDir(lock: Bptr<FileLock> = D1) -> Bptr<FileLock> = parent_dir;
        -402 NameFromLock(lock: Bptr<FileLock> = D1, buffer: Ptr = D2, size: u32 = D3) -> DosBool = name_from_lock;
        -450 ChangeMode(kind: i32 = D1, object: Bits = D2, mode: i32 = D3) -> DosBool = change_mode;
        -420 SameLock(first: Bptr<FileLock> = D1, second: Bptr<FileLock> = D2) -> i32 = same_lock;
    }
}

const CHANGE_LOCK: i32 = 0;
const LOCK_DIFFERENT: i32 = -1;
const LOCK_SAME: i32 = 0;
const LOCK_SAME_VOLUME: i32 = 1;

/// A shared or exclusive hold on a file or directory, by a lock or an open file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Held {
    pub object: Object,
    pub exclusive: bool,
}

pub fn all_held<'a>(os: &'a mut Context) -> impl Iterator<Item = &'a mut Held> {
    let dos = &mut os.state.dos;
    dos.locks.values_mut().chain(dos.files.values_mut().filter_map(|file| file.held()))
}

pub fn claim(os: &mut Context, object: Object, exclusive: bool) -> DosResult<Held> {
    if all_held(os).any(|held| held.object == object && (exclusive || held.exclusive)) {
        return Err(DosError::ObjectInUse.into());
    }
    Ok(Held { object, exclusive })
}

/// What a lock is on. Zero stands for the root of the boot volume.
pub fn object(os: &Context, lock: Bptr<FileLock>) -> DosResult<Object> {
    if lock.is_null() {
        return Ok(Object::root(os.state.dos.boot_handler));
    }
    Ok(os.state.dos.locks.get(&lock).ok_or(DosError::InvalidLock)?.object.clone())
}

pub fn lock(os: &mut Context, object: Object, mode: i32) -> DosResult<Bptr<FileLock>> {
    let held = claim(os, object, mode == EXCLUSIVE_LOCK)?;
    let key = held.object.info(os)?.key;
    let lock = memory::allocate_own::<FileLock>(os, FileLock::SIZE)?.ok_or(DosError::NoFreeStore)?;
    os.set(lock.key(), key);
    os.set(lock.access(), if held.exclusive { EXCLUSIVE_LOCK } else { SHARED_LOCK });
    os.set(lock.task(), held.object.port);
    os.set(lock.volume(), dos_list::volume_of(os, held.object.port)?.bptr());
    os.state.dos.locks.insert(lock.bptr(), held);
    Ok(lock.bptr())
}

fn lock_name(os: &mut Context, name: Text, mode: i32) -> DosResult<Bptr<FileLock>> {
    set_io_err(os, 0);
    let (object, _) = paths::find(os, &os.text(name))?;
    lock(os, object, mode)
}

pub fn unlock(os: &mut Context, lock: Bptr<FileLock>) -> Result<()> {
    match os.state.dos.locks.remove(&lock) {
        Some(_) => memory::free(os, lock.ptr(), FileLock::SIZE),
        None => Ok(()),
    }
}

pub fn dup_lock(os: &mut Context, original: Bptr<FileLock>) -> DosResult<Bptr<FileLock>> {
    if original.is_null() {
        return Ok(Bptr::NULL);
    }
    lock(os, object(os, original)?, SHARED_LOCK)
}

pub fn current_dir(os: &mut Context, lock: Bptr<FileLock>) -> Result<Bptr<FileLock>> {
    Ok(os.replace(process::require(os)?.current_dir(), lock))
}

/// Locks the parent directory. For the root the result is zero, with no error.
pub fn lock_parent(os: &mut Context, child: Object) -> DosResult<Bptr<FileLock>> {
    set_io_err(os, 0);
    child.parent().map_or(Ok(Bptr::NULL), |parent| lock(os, parent, SHARED_LOCK))
}

fn parent_dir(os: &mut Context, child: Bptr<FileLock>) -> DosResult<Bptr<FileLock>> {
    lock_parent(os, object(os, child)?)
}

pub fn change_mode(os: &mut Context, kind: i32, Bits(raw): Bits, mode: i32) -> DosResult<DosBool> {
    let exclusive = matches!(mode, EXCLUSIVE_LOCK | MODE_NEWFILE);
    let object = held_by(os, kind, raw)?.object.clone();
    if exclusive && all_held(os).filter(|held| held.object == object).count() > 1 {
        return Err(DosError::ObjectInUse.into());
    } else if kind == CHANGE_LOCK {
        os.set(Bptr::<FileLock>::from_raw(raw).ptr().access(), if exclusive { EXCLUSIVE_LOCK } else { SHARED_LOCK });
    }
    done(held_by(os, kind, raw).map(|held| held.exclusive = exclusive))
}

fn held_by<'a>(os: &'a mut Context, kind: i32, raw: u32) -> DosResult<&'a mut Held> {
    let held = match kind {
        CHANGE_LOCK => os.state.dos.locks.get_mut(&Bptr::from_raw(raw)),
        _ => files::open_file(os, files::id(os, Bptr::from_raw(raw)))?.held(),
    };
    Ok(held.ok_or(DosError::InvalidLock)?)
}

pub fn write_name(os: &mut Context, buffer: Ptr, size: u32, name: &str) -> DosResult<DosBool> {
    if os.write_text(buffer, size, name) { Ok(DosBool(true)) } else { Err(DosError::LineTooLong.into()) }
}

fn name_from_lock(os: &mut Context, lock: Bptr<FileLock>, buffer: Ptr, size: u32) -> DosResult<DosBool> {
    let name = if lock.is_null() { "SYS:".into() } else { object(os, lock)?.full_name(os)? };
    write_name(os, buffer, size, &name)
}

fn same_lock(os: &mut Context, first: Bptr<FileLock>, second: Bptr<FileLock>) -> DosResult<i32> {
    Ok(match (object(os, first)?, object(os, second)?) {
        (first, second) if first == second => LOCK_SAME,
        (first, second) if first.port == second.port => LOCK_SAME_VOLUME,
        _ => LOCK_DIFFERENT,
    })
}
