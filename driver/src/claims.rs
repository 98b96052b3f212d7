//! Every file that a job reads or writes, so that no output takes one that serves another purpose.
//!
//! The functions that read a user's file note it here themselves, so that a command has no list of inputs to keep.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use spellbound_media::{Media, Start, Volume};

use crate::output::kind::Kind;
use crate::setting::Setting;

/// What a file is read as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// A part of the media.
    Media,
    /// The value of this setting.
    Setting(Setting),
    /// It is not read, but the front end's own output goes to it.
    Stream,
    /// Any other input.
    Input,
    /// What an output of this kind may bring up to date.
    Earlier(Kind),
}

/// What names an output. No two may write the same file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Writer {
    /// It is the value of this setting.
    Setting(Setting),
    /// Words for anything else, such as `the debugger`.
    Other(&'static str),
}

impl From<Setting> for Writer {
    fn from(setting: Setting) -> Self {
        Self::Setting(setting)
    }
}

impl From<&'static str> for Writer {
    fn from(name: &'static str) -> Self {
        Self::Other(name)
    }
}

/// Why an output cannot have a file.
pub enum Conflict {
    Media,
    Input,
    Stream,
    Named(Writer),
}

/// An output that takes its name only at the end of the job. Until then a nameless file holds its bytes.
pub struct Deferred {
    pub name: PathBuf,
    pub target: PathBuf,
    pub kind: Kind,
    pub writer: Writer,
    pub bytes: File,
}

/// Paths have their links resolved.
#[derive(Default)]
pub struct Claims {
    read: BTreeMap<PathBuf, Purpose>,
    written: BTreeMap<PathBuf, Writer>,
    /// Each knows which of the host's files its guest has read.
    volumes: Vec<Volume>,
    guarded_folders: Vec<PathBuf>,
    pub has_late_inputs: bool,
    pub deferred: Vec<Deferred>,
    /// The outputs that are in place and still being written.
    pub growing: Vec<(PathBuf, Kind)>,
}

impl Claims {
    pub fn note_input(&mut self, path: &Path, purpose: Purpose) {
        let Ok(path) = fs::canonicalize(path) else { return };
        let noted = self.read.entry(path).or_insert(purpose);
        // A file that is read for two purposes keeps the one that protects it more, or else the more specific one.
        *noted = match (*noted, purpose) {
            (Purpose::Earlier(old), Purpose::Earlier(new)) if old != new => Purpose::Input,
            (Purpose::Earlier(_), _) | (Purpose::Input, Purpose::Media | Purpose::Setting(_)) => purpose,
            (old, _) => old,
        };
    }

    pub fn note_media(&mut self, media: &Media) {
        media.host_files().iter().for_each(|path| self.note_input(path, Purpose::Media));
        let folders = media.volume().host_folders();
        // A lone program may lie in any folder of the user's, so outputs are still allowed there.
        if !matches!(media.start(), Start::Program(_)) {
            folders.iter().for_each(|folder| self.guard_folder(folder));
        }
        self.volumes.extend((!folders.is_empty()).then(|| media.volume().clone()));
    }

    /// Notes that the files in a folder are a game's, or its saves, whether or not this run reads them.
    pub fn guard_folder(&mut self, folder: &Path) {
        self.guarded_folders.extend(fs::canonicalize(folder));
    }

    pub fn is_guarded(&self, path: &Path) -> bool {
        self.guarded_folders.iter().any(|folder| path.starts_with(folder))
    }

    pub fn is_read_as(&self, path: &Path, kind: Kind) -> bool {
        self.read.get(path) == Some(&Purpose::Earlier(kind))
    }

    pub fn may_yet_be_read(&self, path: &Path) -> bool {
        self.has_late_inputs || self.volumes.iter().any(|volume| shows(volume, path))
    }

    /// Gives the file to this writer, or says why it cannot have it.
    pub fn claim(&mut self, path: &Path, kind: Kind, writer: Writer) -> Result<(), Conflict> {
        let has_read = |volume: &Volume| shows(volume, path) && volume.host_files_read().iter().any(|it| it == path);
        let by_guest = (path.exists() && self.volumes.iter().any(has_read)).then_some(Purpose::Media);
        match by_guest.into_iter().chain(entries(&self.read, path)).find(|it| *it != Purpose::Earlier(kind)) {
            Some(Purpose::Media) => return Err(Conflict::Media),
            Some(Purpose::Stream) => return Err(Conflict::Stream),
            Some(Purpose::Setting(setting)) => return Err(Conflict::Named(setting.into())),
            Some(Purpose::Input | Purpose::Earlier(_)) => return Err(Conflict::Input),
            None => {}
        }
        if let Some(other) = entries(&self.written, path).into_iter().find(|other| *other != writer) {
            return Err(Conflict::Named(other));
        }
        self.written.insert(path.to_owned(), writer);
        Ok(())
    }
}

fn shows(volume: &Volume, path: &Path) -> bool {
    volume.host_folders().iter().any(|folder| path.starts_with(folder))
}

/// The entries for this file, under any of its hard links.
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
