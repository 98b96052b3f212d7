//! Archives. The reader of each format fills one tree of names, and says how each file is unpacked.
//!
//! A zip's files are unpacked as they are read. All other archives are unpacked into memory when they are opened.

mod deflate;
mod lha;
mod lzx;
mod sevenzip;
mod stream;
mod tree;
mod zip;

pub(crate) use tree::Archive;

use crate::blob::Blob;
use crate::error::Result;
use crate::format::ArchiveFormat;

/// The most that all the archives of some media may unpack into memory. It has room for an 80-minute CD.
pub(crate) const MAX_MEMORY: u64 = 832 << 20;
/// The limit for the Amiga's own formats, which are slower to unpack and never hold a CD.
const MAX_AMIGA_ARCHIVE: u64 = 256 << 20;
/// How much a decoder's dictionary may take, beyond any room that the files leave.
const DICTIONARY_ROOM: u64 = 128 << 20;

impl Archive {
    /// `room` is how much it may unpack into memory.
    pub fn read(format: ArchiveFormat, blob: &Blob, room: u64) -> Result<Self> {
        let mut archive = match format {
            ArchiveFormat::Zip => zip::read(blob),
            ArchiveFormat::Lha => lha::read(blob, room.min(MAX_AMIGA_ARCHIVE)),
            ArchiveFormat::Lzx => lzx::read(blob, room.min(MAX_AMIGA_ARCHIVE)),
            ArchiveFormat::SevenZip => sevenzip::read(blob, room),
            ArchiveFormat::Stream(compression) => stream::read(compression, blob, room),
        }?;
        if !matches!(format, ArchiveFormat::Lha | ArchiveFormat::Lzx) {
            archive.adopt_host_conventions();
        }
        Ok(archive)
    }
}
