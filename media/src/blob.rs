//! Bytes that are read on demand: from a file, from memory, or worked out from another blob.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{MediaError, Result};

/// A named run of bytes with random access. Clones share what is open.
#[derive(Clone)]
pub(crate) struct Blob {
    pub name: String,
    pub len: u64,
    /// Whether it is audio from a lossy format, which no longer has the exact samples of the CD.
    pub is_lossy: bool,
    /// Where it starts in `inner`.
    start: u64,
    inner: Arc<dyn ReadAt>,
}

/// Supplies the bytes of a [`Blob`]. A read gives the same bytes whatever was read before.
pub(crate) trait ReadAt: Send + Sync + RefUnwindSafe + UnwindSafe {
    /// The range is never empty, and lies inside the blob.
    fn read(&self, offset: u64, into: &mut [u8]) -> Result<()>;

    /// Compares all of it with a checksum, if there is one that reads do not look at.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Whether a read costs as much as reading everything before it.
    fn is_sequential(&self) -> bool {
        false
    }
}

impl Blob {
    pub fn new(name: &str, len: u64, inner: impl ReadAt + 'static) -> Self {
        Self { name: name.to_owned(), len, is_lossy: false, start: 0, inner: Arc::new(inner) }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let metadata = fs::metadata(path).map_err(|error| MediaError::io(&name, &error))?;
        // Opening a named pipe would wait for ever.
        if !metadata.is_file() {
            return Err(MediaError::new(name, "not a regular file"));
        }
        let file = File::open(path).map_err(|error| MediaError::io(&name, &error))?;
        Ok(Self::new(&name, metadata.len(), HostFile { name: name.clone(), file: Mutex::new(file) }))
    }

    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self::new(name, bytes.len() as u64, bytes)
    }

    /// The same bytes under another name.
    pub fn named(&self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self.clone() }
    }

    /// As much of this range as it has.
    pub fn slice(&self, range: Range<u64>) -> Self {
        let start = range.start.min(self.len);
        Self { start: self.start + start, len: range.end.clamp(start, self.len) - start, ..self.clone() }
    }

    pub fn read_exact_at(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        match into.len() as u64 {
            0 => Ok(()),
            count if count > self.len.saturating_sub(offset) => {
                Err(self.error(format!("cut short: it ends after {} bytes", self.len)))
            }
            _ => self.inner.read(self.start + offset, into),
        }
    }

    /// Up to `limit` bytes from `offset`: fewer where the blob ends first.
    pub fn read_up_to(&self, offset: u64, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.len.saturating_sub(offset).min(limit) as usize];
        self.read_exact_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    pub fn check(&self) -> Result<()> {
        self.inner.check()
    }

    pub fn is_sequential(&self) -> bool {
        self.inner.is_sequential()
    }

    /// A stream of its bytes, for libraries that need one.
    pub fn reader(&self) -> Reader {
        Reader { blob: self.clone(), position: 0 }
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> MediaError {
        MediaError::new(&self.name, cause)
    }
}

/// Locks state that is only ever a cache or a position, and so stays usable after a panic elsewhere.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct HostFile {
    name: String,
    file: Mutex<File>,
}

impl ReadAt for HostFile {
    fn read(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        let mut file = lock(&self.file);
        let outcome = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(into));
        outcome.map_err(|error| MediaError::io(&self.name, &error))
    }
}

impl ReadAt for Vec<u8> {
    fn read(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        into.copy_from_slice(&self[offset as usize..][..into.len()]);
        Ok(())
    }
}

pub(crate) struct Reader {
    pub blob: Blob,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.blob.len.saturating_sub(self.position).min(into.len() as u64);
        let outcome = self.blob.read_exact_at(self.position, &mut into[..count as usize]);
        outcome.map_err(|error| io::Error::other(error.cause()))?;
        self.position += count;
        Ok(count as usize)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(delta) => self.blob.len.checked_add_signed(delta),
            SeekFrom::Current(delta) => self.position.checked_add_signed(delta),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// An unsigned number of up to eight bytes, high byte first.
pub(crate) fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}
