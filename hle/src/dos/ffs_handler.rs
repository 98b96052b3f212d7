//! The handler of an OFS or FFS volume, whether a floppy disk or a hardfile holds it.

use spellbound_media::DateStamp;
use spellbound_media::ffs::{self, BLOCK_SIZE, Blocks, Header};

use super::errors::{DosError, DosResult, Failure};
use super::file_system::{FileInfo, FileSystem, Notes, Usage, split_path};
use crate::prelude::*;

const ID_NOT_REALLY_DOS: u32 = 0x4E44_4F53;

type Done<T> = std::result::Result<T, ffs::Error>;

/// The blocks of a volume, for the length of one request.
pub trait FfsDisk: Blocks + Sized {
    /// What messages call it.
    fn name(&self) -> String;

    /// Why it takes no writes, if it does not.
    fn refusal(&self) -> Option<DosError>;

    fn with<T>(&mut self, work: impl FnOnce(&mut ffs::FileSystem<&mut Self>) -> Done<T>) -> DosResult<T> {
        let done = ffs::FileSystem::open(&mut *self).and_then(|mut files| work(&mut files));
        done.map_err(|error| failure(self, error))
    }
}

fn failure(disk: &impl FfsDisk, error: ffs::Error) -> Failure {
    Failure::Dos(match error {
        ffs::Error::NotDos => DosError::NotADosDisk,
        ffs::Error::Full => DosError::DiskFull,
        ffs::Error::Protected => disk.refusal().unwrap_or(DosError::DiskWriteProtected),
        ffs::Error::BadName => DosError::InvalidComponentName,
        ffs::Error::Exists => DosError::ObjectExists,
        ffs::Error::NotFound => DosError::ObjectNotFound,
        ffs::Error::WrongType => DosError::ObjectWrongType,
        ffs::Error::NotEmpty => DosError::DirectoryNotEmpty,
        ffs::Error::Linked => DosError::ObjectInUse,
        _ => return Fault::bad_input(format!("{}: {error}; try another image of it", disk.name())).into(),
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

impl<D: FfsDisk> FileSystem for D {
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
        self.refusal() != Some(DosError::DiskWriteProtected)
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
        let made = ffs::FileSystem::format(&mut *self, dos_type as u8, b"Empty", DateStamp::default()).map(drop);
        made.map_err(|error| failure(self, error))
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
