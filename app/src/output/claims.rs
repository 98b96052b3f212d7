//! Every file that this process reads or writes, so that no output takes one that serves another purpose.
//!
//! The functions that read a user's file note it here themselves, so that a command has no list of inputs to keep.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use spellbound_media::{Media, Start, Volume};

use super::Kind;

/// What a file is read as.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Media,
    /// The value of this option.
    Option(&'static str),
    Input,
    /// What an output of this kind may bring up to date.
    Earlier(Kind),
}

/// Paths have their links resolved.
struct Claims {
    read: BTreeMap<PathBuf, Role>,
    /// With the option or command that writes each.
    written: BTreeMap<PathBuf, &'static str>,
    /// Each knows which of the host's files its guest has read.
    volumes: Vec<Volume>,
    guarded_folders: Vec<PathBuf>,
    has_late_inputs: bool,
}

fn claims() -> MutexGuard<'static, Claims> {
    static CLAIMS: Mutex<Claims> = Mutex::new(Claims {
        read: BTreeMap::new(),
        written: BTreeMap::new(),
        volumes: Vec::new(),
        guarded_folders: Vec::new(),
        has_late_inputs: false,
    });
    CLAIMS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn note_input(path: &Path, role: Role) {
    let Ok(path) = fs::canonicalize(path) else { return };
    let mut claims = claims();
    let noted = claims.read.entry(path).or_insert(role);
    // The more that a role forbids, or says, the more it counts.
    if *noted != role && matches!((*noted, role), (Role::Earlier(_), _) | (Role::Input, Role::Media | Role::Option(_)))
    {
        *noted = if matches!(role, Role::Earlier(_)) { Role::Input } else { role };
    }
}

pub fn note_media(media: &Media) {
    media.host_files().iter().for_each(|path| note_input(path, Role::Media));
    let folders = media.volume().host_folders();
    // The folder of a program is the user's own, and holds anything.
    if !matches!(media.start(), Start::Program(_)) {
        folders.iter().for_each(|folder| guard_folder(folder));
    }
    claims().volumes.extend((!folders.is_empty()).then(|| media.volume().clone()));
}

/// Notes that the files in a folder are a game's, or its saves, whether or not this run reads them.
pub fn guard_folder(folder: &Path) {
    claims().guarded_folders.extend(fs::canonicalize(folder));
}

/// Notes that the command may be told to read a file after it has opened its outputs, as a script or a prompt can.
pub fn expect_late_inputs() {
    claims().has_late_inputs = true;
}

pub(super) fn is_guarded(path: &Path) -> bool {
    claims().guarded_folders.iter().any(|folder| path.starts_with(folder))
}

pub(super) fn may_yet_be_read(path: &Path) -> bool {
    let claims = claims();
    claims.has_late_inputs || claims.volumes.iter().any(|volume| shows(volume, path))
}

fn shows(volume: &Volume, path: &Path) -> bool {
    volume.host_folders().iter().any(|folder| path.starts_with(folder))
}

/// Gives the file to this writer, or says why it cannot have it.
pub(super) fn claim(path: &Path, kind: Kind, writer: &'static str) -> Result<(), String> {
    let mut claims = claims();
    let has_read = |volume: &Volume| shows(volume, path) && volume.host_files_read().iter().any(|file| file == path);
    let by_guest = (path.exists() && claims.volumes.iter().any(has_read)).then_some(Role::Media);
    let mut roles = by_guest.into_iter().chain(entries(&claims.read, path));
    match roles.find(|role| *role != Role::Earlier(kind)) {
        Some(Role::Media) => return Err("it is part of the media being read".into()),
        Some(Role::Option(option)) => return Err(format!("{option} and {writer} both name it")),
        Some(Role::Input | Role::Earlier(_)) => return Err("it is one of the files being read".into()),
        None => {}
    }
    if let Some(other) = entries(&claims.written, path).into_iter().find(|other| *other != writer) {
        return Err(format!("{other} and {writer} both name it"));
    }
    claims.written.insert(path.to_owned(), writer);
    Ok(())
}

/// Those for this file, under any of its hard links.
fn entries<T: Copy>(map: &BTreeMap<PathBuf, T>, path: &Path) -> Vec<T> {
    match linked_inode(path) {
        None => map.get(path).copied().into_iter().collect(),
        inode => map.iter().filter(|(other, _)| linked_inode(other) == inode).map(|(_, value)| *value).collect(),
    }
}

/// The device and inode of a file that has several names.
#[cfg(unix)]
fn linked_inode(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().filter(|file| file.nlink() > 1).map(|file| (file.dev(), file.ino()))
}

/// A rename over one name leaves the file whole under its others.
#[cfg(not(unix))]
fn linked_inode(_: &Path) -> Option<(u64, u64)> {
    None
}
