//! What dos.library needs from anything that holds files.

use serde::{Deserialize, Serialize};
use spellbound_media::DateStamp;

use super::errors::{DosError, DosResult};

/// A file or a directory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FileInfo {
    /// The name in its stored letter case. The root has the volume's name.
    pub name: String,
    pub is_directory: bool,
    pub size: u32,
    /// A number that is unique on its volume. On a CD it is the first sector.
    pub key: u32,
    pub notes: Notes,
}

/// What can be set on a file or a directory without touching its contents.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    #[serde(with = "StoredDate")]
    pub date: DateStamp,
    pub protection: u32,
    pub comment: String,
    pub owner: u32,
}

/// How full a volume is.
pub struct Usage {
    pub block_size: u32,
    pub blocks: u32,
    pub used: u32,
    pub dos_type: u32,
}

/// A tree of files, read-only unless the methods that change it are provided.
///
/// A path is stored names joined by `/`, and the root's is empty. dos.library resolves devices, assigns and parent
/// steps, and checks locks, before it asks.
pub trait FileSystem {
    fn info(&mut self, path: &str) -> DosResult<FileInfo>;

    /// One name in a directory, in any letter case.
    fn lookup(&mut self, directory: &str, name: &str) -> DosResult<Option<FileInfo>>;

    /// The entry of a directory that follows the one with `key`, and its own key. The first follows key 0.
    fn next_entry(&mut self, directory: &str, key: u32) -> DosResult<Option<(u32, FileInfo)>>;

    /// Up to `length` bytes: fewer only at the end of the file.
    fn read(&mut self, path: &str, offset: u32, length: u32) -> DosResult<Vec<u8>>;

    fn usage(&mut self) -> Usage;

    fn is_writable(&self) -> bool;

    /// Makes an empty file or directory, in place of any file of that name.
    fn create(&mut self, _path: &str, _is_directory: bool, _date: DateStamp) -> DosResult<()> {
        Err(DosError::DiskWriteProtected.into())
    }

    fn write(&mut self, _path: &str, _offset: u32, _bytes: &[u8], _date: DateStamp) -> DosResult<()> {
        Err(DosError::DiskWriteProtected.into())
    }

    fn resize(&mut self, _path: &str, _size: u32) -> DosResult<()> {
        Err(DosError::DiskWriteProtected.into())
    }

    fn annotate(&mut self, _path: &str, _notes: Notes) -> DosResult<()> {
        Err(DosError::DiskWriteProtected.into())
    }

    fn relabel(&mut self, _name: &str) -> DosResult<()> {
        Err(DosError::DiskWriteProtected.into())
    }

    /// Removes everything.
    fn format(&mut self, _dos_type: u32) -> DosResult<()> {
        Err(DosError::DiskWriteProtected.into())
    }

    fn delete(&mut self, _path: &str) -> DosResult<()> {
        Err(DosError::DiskWriteProtected.into())
    }

    fn rename(&mut self, _from: &str, _to: &str) -> DosResult<()> {
        Err(DosError::DiskWriteProtected.into())
    }
}

pub fn join(directory: &str, name: &str) -> String {
    if directory.is_empty() { name.into() } else { format!("{directory}/{name}") }
}

/// The directory and the name. The root has neither.
pub fn split_path(path: &str) -> Option<(&str, &str)> {
    (!path.is_empty()).then(|| path.rsplit_once('/').unwrap_or(("", path)))
}

/// The rest of `path` after `ancestor`, if `path` is that directory or lies below it.
pub fn below<'a>(path: &'a str, ancestor: &str) -> Option<&'a str> {
    path.strip_prefix(ancestor).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "DateStamp")]
struct StoredDate {
    days: u32,
    minute: u32,
    tick: u32,
}
