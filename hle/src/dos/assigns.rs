//! Assigns: names for one directory, for several, or for a path that is followed later.

use spellbound_amiga::dos::*;

use super::dos_list::{self, chain};
use super::errors::{DosError, DosResult, allocate, done, store};
use super::paths::{self, Object};
use super::{boot, file_ops, locks};
use crate::diagnosis;
use crate::diagnosis::Shortfall;
use crate::exec::alloc_vec::free_vec;
use crate::names::same_name;
use crate::prelude::*;

type Lock = Bptr<FileLock>;

declare! {
    functions {
        -612 AssignLock(name: Text = D1, lock: Lock = D2) -> DosBool = |os, name, lock| named(os, name, lock, assign);
        -618 AssignLate(name: Text = D1, path: Text = D2) -> DosBool = |os, name, to| by_path(os, name, to, DLT_LATE);
        -624 AssignPath(name: Text = D1, path: Text = D2) -> DosBool
            = |os, name, path| by_path(os, name, path, DLT_NONBINDING);
        -630 AssignAdd(name: Text = D1, lock: Lock = D2) -> DosBool = |os, name, lock| named(os, name, lock, add);
        -636 RemAssignList(name: Text = D1, lock: Lock = D2) -> DosBool = |os, name, it| named(os, name, it, subtract);
    }
}

const MAX_NAME_LEN: usize = 30;
const MAX_REPORTS: usize = 16;

fn named(
    os: &mut Context,
    name: Text,
    lock: Lock,
    act: fn(&mut Context, &str, Lock) -> DosResult<()>,
) -> DosResult<DosBool> {
    done(act(os, &os.text(name), lock))
}

fn by_path(os: &mut Context, name: Text, path: Text, kind: i32) -> DosResult<DosBool> {
    done(defer(os, &os.text(name), &os.text(path), kind))
}

pub fn check_name(name: &str) -> DosResult<()> {
    let is_valid = (1..=MAX_NAME_LEN).contains(&name.chars().count()) && !name.contains(':');
    if is_valid { Ok(()) } else { Err(DosError::InvalidComponentName.into()) }
}

/// Whether the user gave an assign of this name in the options.
pub fn is_in_options(os: &Context, name: &str) -> bool {
    os.options.assigns.iter().any(|(given, _)| same_name(given.trim_end_matches(':'), name))
}

fn extras(os: &Context, entry: Ptr<DosList>) -> Result<Vec<Ptr<AssignList>>> {
    chain(os.get(entry.assign_list()), |extra| os.get(extra.next()))
}

/// The locks of an assign that is bound, in the order in which they are searched.
pub fn locks_of(os: &Context, entry: Ptr<DosList>) -> Result<Vec<Lock>> {
    Ok([os.get(entry.lock())].into_iter().chain(extras(os, entry)?.iter().map(|extra| os.get(extra.lock()))).collect())
}

/// Removes any assign of this name, so that a new one can be made. It fails if a device has the name.
fn cancel(os: &mut Context, name: &str) -> DosResult<()> {
    check_name(name)?;
    let Some(entry) = dos_list::find(os, name)? else { return Ok(()) };
    if os.get(entry.kind()) == DLT_DEVICE {
        return Err(DosError::ObjectExists.into());
    } else if dos_list::is_assign(os, entry) {
        dos_list::unlink(os, entry)?;
        locks_of(os, entry)?.into_iter().try_for_each(|lock| locks::unlock(os, lock))?;
        extras(os, entry)?.into_iter().try_for_each(|extra| free_vec(os, extra))?;
        free_vec(os, os.get(entry.assign_name()).0)?;
        dos_list::free(os, entry)?;
    }
    Ok(())
}

/// Makes an assign, which then owns the lock. A lock of zero removes the assign.
pub fn assign(os: &mut Context, name: &str, lock: Lock) -> DosResult<()> {
    let port = locks::object(os, lock)?.port;
    cancel(os, name)?;
    if !lock.is_null() {
        let entry = dos_list::add_new(os, DLT_DIRECTORY, name, port)?;
        os.set(entry.lock(), lock);
    }
    Ok(())
}

pub fn assign_to(os: &mut Context, name: &str, directory: Object) -> DosResult<()> {
    let lock = locks::lock(os, directory, SHARED_LOCK)?;
    assign(os, name, lock).inspect_err(|_| drop(locks::unlock(os, lock)))
}

/// Makes an assign to a path that is resolved later. `kind` is `DLT_LATE` or `DLT_NONBINDING`.
pub fn defer(os: &mut Context, name: &str, path: &str, kind: i32) -> DosResult<()> {
    cancel(os, name)?;
    let path = store(os, &latin1::encode(path))?;
    let entry = dos_list::add_new(os, kind, name, Ptr::NULL)?;
    os.set(entry.assign_name(), Text(path));
    Ok(())
}

fn bound(os: &mut Context, name: &str) -> DosResult<Ptr<DosList>> {
    let entry = dos_list::find(os, name)?.filter(|&entry| dos_list::is_assign(os, entry));
    let entry = entry.ok_or(DosError::ObjectNotFound)?;
    directories(os, entry, 0)?;
    if os.get(entry.kind()) == DLT_DIRECTORY { Ok(entry) } else { Err(DosError::ObjectWrongType.into()) }
}

/// Adds a directory to a multiple assign, which then owns the lock.
pub fn add(os: &mut Context, name: &str, lock: Lock) -> DosResult<()> {
    let entry = bound(os, name)?;
    let link = extras(os, entry)?.last().map_or(entry.assign_list(), |last| last.next());
    let extra = allocate::<AssignList>(os, AssignList::SIZE)?;
    os.set(extra.lock(), lock);
    os.set(link, extra);
    Ok(())
}

/// Removes the directory that `lock` is on from a multiple assign. The caller keeps the lock.
pub fn subtract(os: &mut Context, name: &str, lock: Lock) -> DosResult<()> {
    let (entry, unwanted) = (bound(os, name)?, locks::object(os, lock)?);
    let (mut held, extras) = (locks_of(os, entry)?, extras(os, entry)?);
    let index = held.iter().position(|&lock| locks::object(os, lock).is_ok_and(|object| object == unwanted));
    let removed = held.remove(index.ok_or(DosError::ObjectNotFound)?);
    let Some((&last, kept)) = extras.split_last() else { return cancel(os, name) };
    for (field, lock) in [entry.lock()].into_iter().chain(kept.iter().map(|extra| extra.lock())).zip(held) {
        os.set(field, lock);
    }
    os.set(kept.last().map_or(entry.assign_list(), |extra| extra.next()), Ptr::NULL);
    os.set(entry.task(), locks::object(os, os.get(entry.lock()))?.port);
    free_vec(os, last)?;
    Ok(locks::unlock(os, removed)?)
}

/// The directories that an assign stands for. A late assign is bound now. `depth` counts the assigns that led here.
pub fn directories(os: &mut Context, entry: Ptr<DosList>, depth: u32) -> DosResult<Vec<Object>> {
    let kind = os.get(entry.kind());
    if kind == DLT_DIRECTORY {
        return locks_of(os, entry)?.into_iter().map(|lock| locks::object(os, lock)).collect();
    }
    let path = os.text(os.get(entry.assign_name()));
    let found = paths::resolve_nested(os, &path, depth + 1)?;
    let directory = match found.info {
        None if boot::is_made_on_demand(&path) => file_ops::make_directory(os, found)?,
        _ => found.existing()?.0,
    };
    if kind == DLT_LATE {
        let lock = locks::lock(os, directory.clone(), SHARED_LOCK)?;
        os.set(entry.kind(), DLT_DIRECTORY);
        os.set(entry.task(), directory.port);
        os.set(entry.lock(), lock);
        let path = os.replace(entry.assign_name(), Text::default());
        free_vec(os, path.0)?;
    }
    Ok(vec![directory])
}

/// Where Kickstart would put up a requester, tells the user once how to supply the volume.
pub fn report_missing_volume(os: &mut Context, error: DosError) {
    let Some(name) = os.state.dos.missing_volume.take_if(|_| error == DosError::DeviceNotMounted) else { return };
    if super::floppy_volumes::disk_named(os, &name).is_some() {
        return;
    }
    diagnosis::note(os, Shortfall::Volume(name.clone()));
    let reported = &mut os.state.dos.reported_volumes;
    if reported.len() < MAX_REPORTS && reported.insert(name.to_lowercase()) {
        os.advise(format!("there is no volume {name}:"), [Advice::AssignVolume(name)]);
    }
}
