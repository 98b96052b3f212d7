//! Floppy disk images.

mod adf;
mod dms;
mod tree;

pub use adf::Adf;
pub(crate) use tree::Tree;

use crate::blob::Blob;
use crate::error::Result;
use crate::format::FloppyFormat;

/// Reads an image and the directories on it.
pub(crate) fn open(format: FloppyFormat, blob: &Blob, warnings: &mut Vec<String>) -> Result<Tree> {
    let sectors = match format {
        FloppyFormat::Adf => blob.clone(),
        FloppyFormat::Dms => dms::unpack(blob)?,
    };
    Ok(Tree::read(Adf::from_blob(&sectors, warnings)?, sectors.len, warnings))
}
