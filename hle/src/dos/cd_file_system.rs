//! The read-only file system of `CD0:`, over the user's media.

use std::collections::HashMap;
use std::ops::Range;

use spellbound_amiga::dos::ID_DOS_DISK;
use spellbound_media::{Entry, Media, MediaError, Volume};

use super::errors::{DosError, DosResult, Failure};
use super::file_system::{FileInfo, FileSystem, Notes, Usage, split_path};
use crate::call::step_id;
use crate::devices::cd::read::SECTOR_SIZE;
use crate::prelude::*;

/// Shorter reads are served from one host read of this size.
const WINDOW: u32 = 8 * SECTOR_SIZE;

/// The user's media as a file system. Each directory is read once, so a folder's entries keep their order.
#[derive(Clone)]
pub struct Disc {
    /// What the user called the media.
    pub origin: String,
    volume: Volume,
    listings: HashMap<String, Vec<Entry>>,
    sectors: u32,
    /// The last host read: the file's path, the offset and the bytes.
    window: (String, u32, Vec<u8>),
}

impl From<MediaError> for Failure {
    fn from(error: MediaError) -> Self {
        Self::Fault(error.into())
    }
}

impl Disc {
    pub fn new(media: &Media) -> Self {
        let (origin, volume) = (media.name().into(), media.volume().clone());
        let sectors = media.disc().and_then(|disc| disc.tracks().first()).map_or(1, |track| track.sectors);
        Self { origin, volume, sectors, listings: HashMap::new(), window: Default::default() }
    }

    /// Where a file or directory lies, in bytes, if the media is a disc.
    pub fn extent(&mut self, path: &str) -> DosResult<Option<Range<u64>>> {
        let entry = self.entry(path)?;
        Ok(self.volume.extent(&entry))
    }

    fn describe(&self, entry: &Entry) -> FileInfo {
        let sector = self.volume.extent(entry).map(|extent| (extent.start / u64::from(SECTOR_SIZE)) as u32);
        FileInfo {
            name: latin1::decode(entry.name()),
            is_directory: entry.is_directory(),
            size: entry.size(),
            key: sector.unwrap_or_else(|| step_id(&latin1::decode(&entry.path()))),
            notes: Notes {
                date: entry.date(),
                protection: entry.protection(),
                comment: latin1::decode(entry.comment()),
                owner: 0,
            },
        }
    }

    fn read_from_host(&mut self, path: &str, offset: u32, length: u32) -> DosResult<Vec<u8>> {
        let file = self.entry(path)?;
        let mut bytes = vec![0; length.min(file.size().saturating_sub(offset)) as usize];
        self.volume.read_at(&file, offset, &mut bytes)?;
        Ok(bytes)
    }

    fn listing(&mut self, directory: &str) -> DosResult<&[Entry]> {
        if !self.listings.contains_key(directory) {
            let entry = self.entry(directory)?;
            self.listings.insert(directory.into(), self.volume.list(&entry)?);
        }
        Ok(&self.listings[directory])
    }

    /// Finds a name in a directory. Where names differ only in case, an exact match is preferred.
    fn child(&mut self, directory: &str, name: &str) -> DosResult<Option<&Entry>> {
        let name = latin1::encode(name);
        let matches = self.listing(directory)?.iter().filter(|entry| latin1::same_name(entry.name(), &name));
        Ok(matches.min_by_key(|entry| entry.name() != name))
    }

    fn entry(&mut self, path: &str) -> DosResult<Entry> {
        let Some((directory, name)) = split_path(path) else { return Ok(self.volume.root()) };
        Ok(self.child(directory, name)?.ok_or(DosError::ObjectNotFound)?.clone())
    }
}

impl FileSystem for Disc {
    fn info(&mut self, path: &str) -> DosResult<FileInfo> {
        self.entry(path).map(|entry| self.describe(&entry))
    }

    fn lookup(&mut self, directory: &str, name: &str) -> DosResult<Option<FileInfo>> {
        Ok(self.child(directory, name)?.cloned().map(|entry| self.describe(&entry)))
    }

    fn next_entry(&mut self, directory: &str, key: u32) -> DosResult<Option<(u32, FileInfo)>> {
        let entry = self.listing(directory)?.get(key as usize).cloned();
        Ok(entry.map(|entry| (key + 1, self.describe(&entry))))
    }

    fn read(&mut self, path: &str, offset: u32, length: u32) -> DosResult<Vec<u8>> {
        let within = offset % WINDOW;
        if length > WINDOW - within {
            return self.read_from_host(path, offset, length);
        } else if self.window.0 != path || self.window.1 != offset - within {
            self.window = (path.into(), offset - within, self.read_from_host(path, offset - within, WINDOW)?);
        }
        let rest = self.window.2.get(within as usize..).unwrap_or_default();
        Ok(rest[..rest.len().min(length as usize)].into())
    }

    fn is_writable(&self) -> bool {
        false
    }

    fn usage(&mut self) -> Usage {
        Usage { block_size: SECTOR_SIZE, blocks: self.sectors, used: self.sectors, dos_type: ID_DOS_DISK }
    }
}
