//! Deleting, renaming and creating files and directories, and setting their attributes.

use spellbound_amiga::dos::*;

use super::errors::{DosError, DosResult, done};
use super::file_system::{Notes, below};
use super::handlers::file_system;
use super::paths::{Found, Object};
use super::{date_stamp, file_part, locks, notify, paths, ram_drive, ram_memory};
use crate::names::same_name;
use crate::prelude::*;

declare! {
    functions {
        -72 DeleteFile(name: Text = D1) -> DosBool = delete_file;
        -78 Rename(from: Text = D1, to: Text = D2) -> DosBool = rename_file;
        -120 CreateDir(name: Text = D1) -> Bptr<FileLock> = create_dir;
        -180 SetComment(name: Text = D1, comment: Text = D2) -> DosBool
            = |os: &mut Context, name, comment| set(os, name, Attribute::Comment(os.text(comment)));
        -186 SetProtection(name: Text = D1, bits: Bits = D2) -> DosBool
            = |os, name, bits: Bits| set(os, name, Attribute::Protection(bits.0));
        -396 SetFileDate(name: Text = D1, date: Ptr<DateStamp> = D2) -> DosBool
            = |os: &mut Context, name, date| set(os, name, Attribute::Date(date_stamp::read_date(os, date)));
        -438 ReadLink(port: Ptr = D1, lock: Bptr = D2, path: Text = D3, buffer: Ptr = D4, size: u32 = D5) -> DosBool
            = |_, _, _, _, _, _| no_links();
        -444 MakeLink(name: Text = D1, target: Bits = D2, soft: bool = D3) -> DosBool = |_, _, _, _| no_links();
        -996 SetOwner(name: Text = D1, owner: Bits = D2) -> DosBool
            = |os, name, owner: Bits| set(os, name, Attribute::Owner(owner.0));
    }
}

const MAX_COMMENT_LEN: usize = 79;

pub enum Attribute {
    Comment(String),
    Protection(u32),
    Date(spellbound_media::DateStamp),
    Owner(u32),
    All(Notes),
}

/// The answer of a file system that has no links.
fn no_links() -> DosResult<DosBool> {
    Err(DosError::ActionNotKnown.into())
}

/// Call this after every change: it saves a RAM drive, and notifies the programs that asked.
pub fn announce(os: &mut Context, object: &Object) -> DosResult<()> {
    ram_drive::save_volume(os, object.port);
    Ok(notify::changed(os, object)?)
}

fn set(os: &mut Context, name: Text, note: Attribute) -> DosResult<DosBool> {
    done(paths::resolve_text(os, name).and_then(|found| annotate(os, found, note)))
}

pub fn annotate(os: &mut Context, found: Found, note: Attribute) -> DosResult<()> {
    let (object, info) = found.existing()?;
    let notes = match note {
        Attribute::Comment(text) if text.chars().count() > MAX_COMMENT_LEN => {
            return Err(DosError::CommentTooBig.into());
        }
        Attribute::Comment(comment) => Notes { comment, ..info.notes },
        Attribute::Protection(protection) => Notes { protection, ..info.notes },
        Attribute::Date(date) => Notes { date, ..info.notes },
        Attribute::Owner(owner) => Notes { owner, ..info.notes },
        Attribute::All(notes) => notes,
    };
    file_system(os, object.port)?.annotate(&object.path, notes)?;
    announce(os, &object)
}

fn create_dir(os: &mut Context, name: Text) -> DosResult<Bptr<FileLock>> {
    let directory = paths::resolve_text(os, name).and_then(|found| make_directory(os, found))?;
    locks::lock(os, directory, EXCLUSIVE_LOCK)
}

pub fn make_directory(os: &mut Context, found: Found) -> DosResult<Object> {
    let Found { object, info: None } = found else { return Err(DosError::ObjectExists.into()) };
    let date = date_stamp::now(os);
    ram_memory::change(os, object.port, |files| files.create(&object.path, true, date))?;
    announce(os, &object).map(|()| object)
}

fn delete_file(os: &mut Context, name: Text) -> DosResult<DosBool> {
    done(paths::resolve_text(os, name).and_then(|found| delete(os, found)))
}

pub fn delete(os: &mut Context, found: Found) -> DosResult<()> {
    let (object, info) = found.existing()?;
    if info.notes.protection & FIBF_DELETE != 0 {
        return Err(DosError::DeleteProtected.into());
    }
    let object = locks::claim(os, object, true)?.object;
    ram_memory::change(os, object.port, |files| files.delete(&object.path))?;
    announce(os, &object)
}

fn rename_file(os: &mut Context, from: Text, to: Text) -> DosResult<DosBool> {
    let (old, new) = (paths::resolve_text(os, from)?, paths::resolve_text(os, to)?);
    done(rename(os, old, new, &os.text(to)))
}

/// `typed` is the new path as the program gave it, from which the name takes its letter case.
pub fn rename(os: &mut Context, from: Found, to: Found, typed: &str) -> DosResult<()> {
    let ((from, _), Found { object: mut to, info: taken }) = (from.existing()?, to);
    if from.port != to.port {
        return Err(DosError::RenameAcrossDevices.into());
    } else if let Some(parent) = to.parent().filter(|_| from == to) {
        let name = file_part::file_part(typed.trim_end_matches('/'));
        if same_name(name, file_part::file_part(&from.path)) {
            to = parent.child(name);
        }
    } else if taken.is_some() {
        return Err(DosError::ObjectExists.into());
    } else if below(&to.path, &from.path).is_some() {
        return Err(DosError::ObjectInUse.into());
    }
    file_system(os, from.port)?.rename(&from.path, &to.path)?;
    for object in locks::all_held(os).map(|held| &mut held.object).filter(|object| object.port == from.port) {
        if let Some(rest) = below(&object.path, &from.path) {
            object.path = format!("{}{rest}", to.path);
        }
    }
    announce(os, &from).and_then(|()| announce(os, &to))
}
