//! An OFS or FFS volume on a floppy disk, and how long it takes.

use std::collections::VecDeque;

use spellbound_amiga::exec::Task;
use spellbound_media::DateStamp;
use spellbound_media::ffs::{self, BLOCK_SIZE, Blocks, Header};

use super::errors::{DosError, DosResult, Failure};
use super::file_system::{FileInfo, FileSystem, Notes, Usage, split_path};
use crate::board::Board;
use crate::devices::trackdisk::LABEL_SIZE;
use crate::devices::trackdisk::drive::Mechanism;
use crate::prelude::*;

/// Blocks that are used again without going to the disk.
const BUFFERS: usize = 128;
const ID_NOT_REALLY_DOS: u32 = 0x4E44_4F53;

/// A disk as its handler sees it, for the length of one request.
pub struct FloppyFiles<'a> {
    pub board: &'a mut dyn Board,
    pub disk: u8,
    /// The drive's timing, which is absent when reads take no time.
    pub pace: Option<Pace<'a>>,
}

pub struct Pace<'a> {
    pub unit: u8,
    pub mechanism: &'a mut Mechanism,
    /// The numbers of the buffered blocks, the least recently used first.
    pub buffers: &'a mut VecDeque<u32>,
    pub task: Ptr<Task>,
    /// Who must wait for the drive, and until when.
    pub due: &'a mut Option<(Ptr<Task>, u64)>,
}

impl FloppyFiles<'_> {
    fn touch(&mut self, block: u32, to_change: bool) {
        let Some(Pace { unit, mechanism, buffers, task, due }) = &mut self.pace else { return };
        if buffers.iter().rposition(|&held| held == block).and_then(|index| buffers.remove(index)).is_none() {
            let sectors = self.board.floppy(self.disk).sectors_per_track;
            mechanism.visit(self.board, *unit, block / sectors, sectors, to_change);
            **due = Some((*task, mechanism.free_at));
        }
        buffers.drain(..buffers.len().saturating_sub(BUFFERS));
        buffers.push_back(block);
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut Volume<'_, '_>) -> Done<T>) -> DosResult<T> {
        let disk = self.disk;
        ffs::FileSystem::open(self).and_then(|mut files| work(&mut files)).map_err(|error| failure(disk, error))
    }
}

type Volume<'a, 'b> = ffs::FileSystem<&'a mut FloppyFiles<'b>>;
type Done<T> = std::result::Result<T, ffs::Error>;

impl Blocks for &mut FloppyFiles<'_> {
    fn count(&self) -> u32 {
        160 * self.board.floppy(self.disk).sectors_per_track
    }

    fn read(&mut self, block: u32) -> Option<[u8; BLOCK_SIZE]> {
        // Block 0 costs nothing, because the handler read its DOS type when the disk went in.
        if block != 0 {
            self.touch(block, false);
        }
        self.board.read_sector(self.disk, block)?.last_chunk().copied()
    }

    fn write(&mut self, block: u32, bytes: &[u8; BLOCK_SIZE]) -> bool {
        let is_allowed = !self.board.floppy(self.disk).protected;
        if is_allowed {
            self.touch(block, true);
            self.board.write_sector(self.disk, block, &[&[0; LABEL_SIZE], &bytes[..]].concat());
        }
        is_allowed
    }
}

fn failure(disk: u8, error: ffs::Error) -> Failure {
    Failure::Dos(match error {
        ffs::Error::NotDos => DosError::NotADosDisk,
        ffs::Error::Full => DosError::DiskFull,
        ffs::Error::Protected => DosError::DiskWriteProtected,
        ffs::Error::BadName => DosError::InvalidComponentName,
        ffs::Error::Exists => DosError::ObjectExists,
        ffs::Error::NotFound => DosError::ObjectNotFound,
        ffs::Error::WrongType => DosError::ObjectWrongType,
        ffs::Error::NotEmpty => DosError::DirectoryNotEmpty,
        ffs::Error::Linked => DosError::ObjectInUse,
        _ => return Fault::bad_input(format!("floppy disk {}: {error}; try another image of it", disk + 1)).into(),
    })
}

pub fn find<B: Blocks>(files: &mut ffs::FileSystem<B>, path: &str) -> Done<Header> {
    let root = files.header(files.root())?;
    let mut names = path.split('/').filter(|name| !name.is_empty());
    names.try_fold(root, |directory, name| {
        files.lookup(directory.key, &latin1::encode(name))?.ok_or(ffs::Error::NotFound)
    })
}

/// The key of a path's directory, and its last name.
pub fn place<B: Blocks>(files: &mut ffs::FileSystem<B>, path: &str) -> Done<(u32, Vec<u8>)> {
    let (directory, name) = split_path(path).ok_or(ffs::Error::BadName)?;
    Ok((find(files, directory)?.key, latin1::encode(name)))
}

fn describe(header: Header) -> FileInfo {
    let Header { key, is_directory, size, date, protection, owner, .. } = header;
    let notes = Notes { date, protection, owner, comment: latin1::decode(&header.comment) };
    FileInfo { name: latin1::decode(&header.name), is_directory, size, key, notes }
}

impl FileSystem for FloppyFiles<'_> {
    fn info(&mut self, path: &str) -> DosResult<FileInfo> {
        self.with(|files| find(files, path).map(describe))
    }

    fn lookup(&mut self, directory: &str, name: &str) -> DosResult<Option<FileInfo>> {
        self.with(|files| {
            Ok(find(files, directory).and_then(|it| files.lookup(it.key, &latin1::encode(name)))?.map(describe))
        })
    }

    fn next_entry(&mut self, directory: &str, key: u32) -> DosResult<Option<(u32, FileInfo)>> {
        let next =
            self.with(|files| find(files, directory).and_then(|directory| files.next_entry(directory.key, key)))?;
        Ok(next.map(|(key, header)| (key, describe(header))))
    }

    fn read(&mut self, path: &str, offset: u32, length: u32) -> DosResult<Vec<u8>> {
        self.with(|files| find(files, path).and_then(|file| files.read(file.key, offset, length)))
    }

    fn usage(&mut self) -> Usage {
        let usage = self.with(|files| {
            let (blocks, used) = files.usage();
            Ok(Usage { block_size: files.data_size(), blocks, used, dos_type: files.dos_type() })
        });
        usage.unwrap_or(Usage { block_size: BLOCK_SIZE as u32, blocks: 0, used: 0, dos_type: ID_NOT_REALLY_DOS })
    }

    fn is_writable(&self) -> bool {
        !self.board.floppy(self.disk).protected
    }

    fn create(&mut self, path: &str, is_directory: bool, date: DateStamp) -> DosResult<()> {
        self.with(|files| place(files, path).and_then(|(within, name)| files.create(within, &name, is_directory, date)))
            .map(drop)
    }

    fn write(&mut self, path: &str, offset: u32, bytes: &[u8], date: DateStamp) -> DosResult<()> {
        self.with(|files| find(files, path).and_then(|file| files.write(file.key, offset, bytes, date)))
    }

    fn resize(&mut self, path: &str, size: u32) -> DosResult<()> {
        self.with(|files| find(files, path).and_then(|file| files.resize(file.key, size)))
    }

    fn annotate(&mut self, path: &str, notes: Notes) -> DosResult<()> {
        self.with(|files| {
            let mut header = find(files, path)?;
            (header.date, header.protection, header.owner) = (notes.date, notes.protection, notes.owner);
            header.comment = latin1::encode(&notes.comment);
            files.annotate(&header)
        })
    }

    fn relabel(&mut self, name: &str) -> DosResult<()> {
        self.with(|files| files.relabel(&latin1::encode(name)))
    }

    fn format(&mut self, dos_type: u32) -> DosResult<()> {
        let (disk, made) = (self.disk, ffs::FileSystem::format(self, dos_type as u8, b"Empty", DateStamp::default()));
        made.map(drop).map_err(|error| failure(disk, error))
    }

    fn delete(&mut self, path: &str) -> DosResult<()> {
        self.with(|files| place(files, path).and_then(|(directory, name)| files.delete(directory, &name)))
    }

    fn rename(&mut self, from: &str, to: &str) -> DosResult<()> {
        self.with(|files| {
            let ((directory, name), (new_directory, new_name)) = (place(files, from)?, place(files, to)?);
            files.rename(directory, &name, new_directory, &new_name)
        })
    }
}
