//! Hardfiles: images of one hard disk partition, or of a whole disk with its partition table.

mod rdb;

use crate::blob::Blob;
use crate::error::Result;
use crate::ffs::{self, BLOCK_SIZE, Blocks, FileSystem, Tree};
use crate::volume::Volume;
use crate::{floppy, latin1};

const BLOCK: u64 = BLOCK_SIZE as u64;

/// An OFS or FFS volume of a hardfile. Clones share the open file.
#[derive(Clone)]
pub struct Partition {
    device: String,
    image: Blob,
    volume: Volume,
    fingerprint: [u8; 32],
}

impl Partition {
    /// The name that AmigaDOS mounts it by, such as `DH0`.
    pub fn device(&self) -> &str {
        &self.device
    }

    /// Its files.
    pub fn volume(&self) -> &Volume {
        &self.volume
    }

    /// How many blocks it has.
    pub fn blocks(&self) -> u32 {
        (&self.image).count()
    }

    /// A block, unless it cannot be read.
    pub fn read_block(&self, block: u32) -> Option<[u8; BLOCK_SIZE]> {
        (&self.image).read(block)
    }

    /// A hash of its directories. It changes when a file is written, and is the same in every container.
    pub fn fingerprint(&self) -> [u8; 32] {
        self.fingerprint
    }

    fn open(device: String, image: Blob, warnings: &mut Vec<String>) -> std::result::Result<Self, String> {
        if image.len / BLOCK > ffs::MAX_BLOCKS.into() {
            return Err("too large: a volume can have 16 GB".into());
        }
        let tree = Tree::read(&image, warnings).map_err(|_| match (&image).read(0) {
            Some([b'D', b'O', b'S', 0..=ffs::LAST_KIND, ..]) => {
                "its root block is missing, so it is cut short or damaged".into()
            }
            Some([a, b, c, version, ..]) if [a, b, c].iter().all(u8::is_ascii_alphabetic) => {
                format!("its file system, {}\\{version}, is not one that we read", latin1::decode(&[a, b, c]))
            }
            _ => "it is not formatted".to_owned(),
        })?;
        Ok(Self { device, image, fingerprint: tree.fingerprint(), volume: Volume::from_ffs(tree) })
    }
}

impl std::fmt::Debug for Partition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Partition({:?}, {:?})", self.device, self.volume)
    }
}

/// Whether a file that starts with `head` is a hardfile. A plain one differs from an ADF only in its size, and so in
/// where its root block is.
pub(crate) fn is_likely(blob: &Blob, head: &[u8], extension: &str) -> bool {
    let is_floppy = || {
        let size = u64::from(ffs::floppy_blocks(blob.count())) * BLOCK;
        FileSystem::open(&blob.read_up_to(0, size).unwrap_or_default()[..]).is_ok()
    };
    // A game's disk may have a stray root block anywhere, so in a file of its size only the exact middle counts.
    let has_volume = || match blob.len {
        _ if !head.starts_with(b"DOS") => false,
        ..=floppy::MAX_LEN => !is_floppy() && FileSystem::open(blob).is_ok(),
        _ => plain_volume(blob).is_some(),
    };
    rdb::find(head).is_some() || extension == "hdf" || has_volume()
}

/// The partitions that can be read. The one that boots comes first.
pub(crate) fn open(blob: &Blob, warnings: &mut Vec<String>) -> Result<Vec<Partition>> {
    let Some(table) = rdb::find(&blob.read_up_to(0, rdb::SEARCHED_LEN)?) else {
        let partition = Partition::open("DH0".into(), plain_volume(blob).unwrap_or(blob.clone()), warnings);
        return Ok(vec![partition.map_err(|cause| blob.error(format!("this hardfile cannot be used: {cause}")))?]);
    };
    let (mut partitions, mut refusals) = (Vec::new(), Vec::new());
    for rdb::Listed { device, image, is_cut_short, .. } in rdb::partitions(blob, table)? {
        match image.and_then(|image| Partition::open(device.clone(), image, warnings)) {
            Ok(partition) => partitions.push(partition),
            // Another partition must not boot in the place of one that is lost.
            Err(cause) if is_cut_short && partitions.is_empty() => return Err(blob.error(format!("{device}: {cause}"))),
            Err(cause) => refusals.push(format!("{device}: is not mounted: {cause}")),
        }
    }
    if partitions.is_empty() {
        let cause = refusals.first().map_or("its partition table is empty", String::as_str);
        return Err(blob.error(format!("this hardfile cannot be used: {cause}")));
    }
    warnings.extend(refusals.iter().map(|refusal| format!("{}: {refusal}", blob.name)));
    Ok(partitions)
}

/// The blocks of a plain hardfile's volume. Its root block is in the middle of them, but an emulator leaves out the
/// part of a cylinder at the file's end, and the file does not say how large a cylinder is.
fn plain_volume(blob: &Blob) -> Option<Blob> {
    const MAX_CYLINDER: u64 = 4096;
    let blocks = blob.len / BLOCK;
    let smaller = (blocks.saturating_sub(MAX_CYLINDER)..blocks).rev().filter(|count| count % 2 == 0);
    let mut images = [blocks].into_iter().chain(smaller).map(|count| blob.slice(0..count * BLOCK));
    images.find(|image| FileSystem::open(image).is_ok())
}
