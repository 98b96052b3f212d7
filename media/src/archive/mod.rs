//! Archives. The reader of each format fills one tree of names, and says how each file is unpacked.

mod deflate;
mod lha;
mod tree;
mod zip;

pub(crate) use tree::Archive;

use crate::blob::Blob;
use crate::error::Result;
use crate::format::ArchiveFormat;

impl Archive {
    pub fn read(format: ArchiveFormat, blob: &Blob) -> Result<Self> {
        match format {
            ArchiveFormat::Zip => zip::read(blob),
            ArchiveFormat::Lha => lha::read(blob),
        }
    }
}
