//! The files in which media is passed around, which is what published lists of dumps have hashes of.

use std::fmt;

use crate::blob::Blob;
use crate::error::Result;

/// Larger files are CDs, whose dumps are known by the hashes of their tracks.
const MAX_LEN: u64 = 64 << 20;

/// A floppy image or an archive that some media was opened from.
#[derive(Clone)]
pub struct ImageFile(Blob);

impl ImageFile {
    pub(crate) fn new(blob: &Blob) -> Option<Self> {
        (blob.len <= MAX_LEN).then(|| Self(blob.clone()))
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.0.len
    }

    /// All its bytes.
    pub fn read(&self) -> Result<Vec<u8>> {
        self.0.read_up_to(0, MAX_LEN)
    }
}

impl fmt::Debug for ImageFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ImageFile({:?})", self.0.name)
    }
}
