//! The Rigid Disk Block and its chain of partitions, as `devices/hardblocks.h` lays them out.

use std::cmp::Reverse;
use std::ops::Range;

use crate::blob::Blob;
use crate::error::Result;
use crate::ffs::{BLOCK_SIZE, Blocks};
use crate::latin1;

/// The table is in one of the first 16 blocks.
pub(super) const SEARCHED_LEN: u64 = 16 * BLOCK_SIZE as u64;
const MAX_PARTITIONS: usize = 32;
const END_OF_LIST: u32 = u32::MAX;
const BOOTABLE: u32 = 1;
const NO_MOUNT: u32 = 2;

/// Fields, counted in longwords: those of every block, of the table, of a partition, and of its `DosEnvec`.
const SUMMED_LONGS: usize = 1;
const BLOCK_BYTES: usize = 4;
const PARTITION_LIST: usize = 7;
const NEXT: usize = 4;
const FLAGS: usize = 5;
const DRIVE_NAME: usize = 9;
const SIZE_BLOCK: usize = 33;
const SURFACES: usize = 35;
const SECTORS_PER_BLOCK: usize = 36;
const BLOCKS_PER_TRACK: usize = 37;
const RESERVED: usize = 38;
const LOW_CYL: usize = 41;
const HIGH_CYL: usize = 42;
const BOOT_PRI: usize = 47;

pub(super) struct Listed {
    pub device: String,
    /// Its blocks, or why they cannot be used.
    pub image: std::result::Result<Blob, String>,
    pub is_cut_short: bool,
    /// `None` if it is not bootable.
    priority: Option<i32>,
}

struct Block([u8; BLOCK_SIZE]);

/// The number of the table's block.
pub(super) fn find(head: &[u8]) -> Option<u32> {
    let mut blocks = head.chunks(BLOCK_SIZE).take(SEARCHED_LEN as usize / BLOCK_SIZE);
    blocks.position(|block| block.starts_with(b"RDSK")).map(|number| number as u32)
}

/// The partitions that a ROM would mount, with the highest boot priority first.
pub(super) fn partitions(blob: &Blob, table: u32) -> Result<Vec<Listed>> {
    let table = Block::read(blob, table, b"RDSK")?;
    if table.get(BLOCK_BYTES) != BLOCK_SIZE as u32 {
        return Err(blob.error(format!(
            "this hardfile has sectors of {} bytes, and only 512 is supported",
            table.get(BLOCK_BYTES)
        )));
    }
    let (mut listed, mut next) = (Vec::new(), table.get(PARTITION_LIST));
    for count in 0.. {
        if next == END_OF_LIST {
            break;
        } else if count == MAX_PARTITIONS {
            return Err(
                blob.error(format!("this hardfile's partition table loops, or has over {MAX_PARTITIONS} partitions"))
            );
        }
        let block = Block::read(blob, next, b"PART")?;
        next = block.get(NEXT);
        if block.get(FLAGS) & NO_MOUNT == 0 {
            let name = &block.0[4 * DRIVE_NAME + 1..][..block.0[4 * DRIVE_NAME].min(31).into()];
            let device = if name.is_empty() {
                format!("DH{count}")
            } else {
                latin1::decode(&latin1::file_name(&latin1::decode(name)))
            };
            let priority = (block.get(FLAGS) & BOOTABLE != 0).then(|| block.get(BOOT_PRI) as i32);
            let is_cut_short = block.range().end > blob.len;
            listed.push(Listed { device, image: block.image_in(blob), is_cut_short, priority });
        }
    }
    listed.sort_by_key(|partition| Reverse(partition.priority));
    Ok(listed)
}

impl Block {
    fn read(mut blob: &Blob, number: u32, id: &[u8; 4]) -> Result<Self> {
        let is_good = |block: &Self| {
            let summed = block.0.as_chunks().0.iter().take(block.get(SUMMED_LONGS) as usize);
            block.0.starts_with(id) && summed.fold(0, |sum: u32, &long| sum.wrapping_add(u32::from_be_bytes(long))) == 0
        };
        let damaged = format!("this hardfile's partition table is cut short or damaged in block {number}");
        blob.read(number).map(Self).filter(is_good).ok_or_else(|| blob.error(damaged))
    }

    fn get(&self, field: usize) -> u32 {
        u32::from_be_bytes(self.0.as_chunks().0[field])
    }

    /// The bytes of the disk that a partition has.
    fn range(&self) -> Range<u64> {
        let get = |field| u64::from(self.get(field));
        let cylinder = (get(SURFACES) * get(BLOCKS_PER_TRACK)).saturating_mul(BLOCK_SIZE as u64);
        get(LOW_CYL).saturating_mul(cylinder)..(get(HIGH_CYL) + 1).saturating_mul(cylinder)
    }

    fn image_in(&self, blob: &Blob) -> std::result::Result<Blob, String> {
        let get = |field| u64::from(self.get(field));
        let block_size = (4 * get(SIZE_BLOCK)).saturating_mul(get(SECTORS_PER_BLOCK).max(1));
        let range = self.range();
        if block_size != BLOCK_SIZE as u64 {
            Err(format!("it has blocks of {block_size} bytes, and only 512 is supported"))
        } else if get(RESERVED) != 2 {
            Err(format!("it has {} reserved blocks, and only 2 is supported", get(RESERVED)))
        } else if range.end > blob.len {
            Err(format!("the file is cut short: it has {} bytes, and the partition ends at {}", blob.len, range.end))
        } else {
            Ok(blob.slice(range))
        }
    }
}
