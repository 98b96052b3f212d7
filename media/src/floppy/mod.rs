//! Floppy disk images. Each reader gives an [`Adf`].

mod adf;
mod dms;
mod extended;
mod ipf;
mod tracks;

use std::path::Path;

pub use adf::Adf;
pub(crate) use adf::MAX_LEN;

use crate::blob::Blob;
use crate::error::Result;
use crate::ffs::{self, BLOCK_SIZE, Tree};
use crate::format::FloppyFormat;
use crate::latin1;
use crate::volume::Volume;

/// A disk, and what its file system lacks.
#[derive(Clone, Debug)]
pub(crate) struct Floppy {
    pub adf: Adf,
    /// Why no file is listed, for a disk that may well have no files.
    pub unlisted: Option<String>,
    /// Whether its volume has links or long names.
    pub is_extended: bool,
}

/// Reads an image and the directories on it. A disk with no file system that we know has an empty volume, named after
/// the image.
pub(crate) fn open(format: FloppyFormat, blob: &Blob, warnings: &mut Vec<String>) -> Result<(Floppy, Volume)> {
    let adf = match format {
        FloppyFormat::Adf => Adf::from_blob(blob, warnings),
        FloppyFormat::Dms => Adf::from_blob(&dms::unpack(blob)?, warnings),
        FloppyFormat::ExtendedAdf => tracks::assemble(blob, extended::read(blob)?),
        FloppyFormat::Ipf => tracks::assemble(blob, ipf::read(blob)?),
    }?;
    let (name, mut unlisted) = (&blob.name, None);
    let size = ffs::floppy_blocks((adf.bytes().len() / BLOCK_SIZE) as u32);
    let image = Blob::new(name, u64::from(size) * BLOCK_SIZE as u64, adf.clone());
    let tree = Tree::read(&image, warnings).unwrap_or_else(|_| {
        match unknown_file_system(adf.bytes()) {
            Some(cause) => warnings.push(format!("{name}: {cause}, so its files cannot be listed or opened")),
            None => {
                let cause = "it has no file system that we know, as is usual for a disk with a loader of its own";
                unlisted = Some(format!("{name}: no files are listed: {cause}"));
            }
        }
        Tree::empty(&image, &latin1::encode(&Path::new(name).file_stem().unwrap_or_default().to_string_lossy()))
    });
    Ok((Floppy { adf, unlisted, is_extended: tree.has_links || tree.has_long_names }, Volume::from_ffs(tree)))
}

/// What keeps the files from being listed, if the image shows that it has some.
fn unknown_file_system(bytes: &[u8]) -> Option<String> {
    let root = &bytes[ffs::floppy_blocks((bytes.len() / BLOCK_SIZE) as u32) as usize / 2 * BLOCK_SIZE..][..BLOCK_SIZE];
    let has_root = root.starts_with(&[0, 0, 0, 2]) && root.ends_with(&[0, 0, 0, 1]);
    let (mark, version) = (&bytes[..3], bytes[3]);
    Some(match mark {
        b"DOS" if has_root && version <= ffs::LAST_KIND => "the root block of its file system is damaged".into(),
        b"PFS" | b"PDS" | b"AFS" | b"SFS" | b"muF" => {
            format!("its file system, {}\\{version}, is not one that we read", latin1::decode(mark))
        }
        b"DOS" if has_root => format!("its file system, DOS\\{version}, is not one that we read"),
        _ if has_root => "it has a file system, but its boot block does not say which".into(),
        _ if bytes[54..].starts_with(b"FAT") => "its file system, FAT, is not one that we read".into(),
        _ => return None,
    })
}
