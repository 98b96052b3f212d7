//! A floppy disk. An ADF file has every sector's data, in order, and nothing else.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use spellbound_amiga::RawTrack;

use crate::blob::{Blob, ReadAt};
use crate::error::{MediaError, Result};
use crate::ffs::BLOCK_SIZE;

const CYLINDER: usize = 2 * 11 * BLOCK_SIZE;
const DOUBLE_DENSITY: usize = 80 * CYLINDER;
const MAX_CYLINDERS: usize = 84;
pub(crate) const MAX_LEN: u64 = (2 * MAX_CYLINDERS * CYLINDER) as u64;
const BOOT_BLOCK: usize = 2 * BLOCK_SIZE;
const BOOT_CODE: usize = 12;
const SIZES: &str = "an ADF has 901120 bytes, or 1802240 at high density";

/// A floppy disk's image, whatever the format of its file. Clones share it.
#[derive(Clone, PartialEq, Eq)]
pub struct Adf {
    name: String,
    bytes: Arc<[u8]>,
    raw_tracks: Arc<BTreeMap<u8, RawTrack>>,
    /// The blocks that no raw track has a good sector for.
    unreadable: Arc<BTreeSet<u64>>,
}

impl Adf {
    /// An image of 880 or 1760 KB, or of up to four cylinders more. One that ends early is padded with zeros.
    pub fn from_bytes(name: &str, mut bytes: Vec<u8>) -> Result<Self> {
        validate_length(name, bytes.len() as u64)?;
        let density = if bytes.len() > MAX_CYLINDERS * CYLINDER { 2 } else { 1 };
        bytes.resize(bytes.len().max(density * DOUBLE_DENSITY).next_multiple_of(density * CYLINDER), 0);
        Ok(Self { name: name.into(), bytes: bytes.into(), raw_tracks: Arc::default(), unreadable: Arc::default() })
    }

    pub(super) fn with_raw_tracks(self, raw_tracks: BTreeMap<u8, RawTrack>, unreadable: BTreeSet<u64>) -> Self {
        Self { raw_tracks: raw_tracks.into(), unreadable: unreadable.into(), ..self }
    }

    pub(crate) fn from_blob(blob: &Blob, warnings: &mut Vec<String>) -> Result<Self> {
        validate_length(&blob.name, blob.len)?;
        let adf = Self::from_bytes(&blob.name, blob.read_up_to(0, blob.len)?)?;
        if !adf.bytes.starts_with(b"DOS") && !has_a_disks_length(blob.len as usize) {
            let cause = format!("it does not start with DOS, it has {} bytes, and {SIZES}", blob.len);
            return Err(blob.error(format!("cut short, or not a floppy image: {cause}")));
        }
        if blob.len < adf.bytes.len() as u64 {
            warnings.push(format!("{} ends after {} bytes; the rest of the disk reads as zeros", adf.name, blob.len));
        }
        Ok(adf)
    }

    /// Whether a file that is nothing else should be taken for one. A game's data disk may start with anything.
    pub(crate) fn is_likely(head: &[u8], extension: &str, len: u64) -> bool {
        matches!(head, [b'D', b'O', b'S', 0..=7, ..])
            || extension == "adf"
            || [DOUBLE_DENSITY as u64, 2 * DOUBLE_DENSITY as u64].contains(&len) && extension != "iso"
    }

    /// The path or name that it was opened by, for messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its sectors. One that a raw track lacks is zeros.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The tracks that are more than their sectors, by number. Only an IPF or an extended ADF can have any.
    pub fn raw_tracks(&self) -> impl Iterator<Item = (u8, &RawTrack)> {
        self.raw_tracks.iter().map(|(&number, track)| (number, track))
    }

    /// What tells it from other disks: its sectors, and then any raw tracks.
    pub fn identity(&self) -> Cow<'_, [u8]> {
        let mut bytes = Cow::from(self.bytes());
        for track in self.raw_tracks.values() {
            bytes.to_mut().extend(track.words().iter().flat_map(|word| word.to_be_bytes()));
        }
        bytes
    }

    /// Whether a track has 22 sectors, not 11.
    pub fn is_high_density(&self) -> bool {
        self.bytes.len() >= 2 * DOUBLE_DENSITY
    }

    /// What the second longword of a boot block must be for a ROM to run it.
    pub fn boot_checksum(block: &[u8; BOOT_BLOCK]) -> u32 {
        let longs = block.as_chunks().0.iter().enumerate().filter(|&(index, _)| index != 1);
        !longs.fold(0, |sum: u32, (_, &long)| {
            let (sum, carry) = sum.overflowing_add(u32::from_be_bytes(long));
            sum + u32::from(carry)
        })
    }

    /// Why a ROM would not boot from a disk that starts with these bytes.
    #[doc(alias = "validate")]
    pub fn boot_flaw(start: &[u8]) -> Option<String> {
        let Some(block) = start.first_chunk::<BOOT_BLOCK>().filter(|block| block.starts_with(b"DOS")) else {
            return Some("its boot block does not start with DOS".into());
        };
        let (found, wanted) = (u32::from_be_bytes(block.as_chunks().0[1]), Self::boot_checksum(block));
        if block[BOOT_CODE..].iter().all(|&byte| byte == 0) {
            return Some("its boot block has no code".into());
        }
        (found != wanted).then(|| format!("its boot block's checksum is ${found:08x}, not ${wanted:08x}"))
    }
}

impl ReadAt for Adf {
    fn read(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        let blocks = offset / BLOCK_SIZE as u64..(offset + into.len() as u64).div_ceil(BLOCK_SIZE as u64);
        if let Some(block) = self.unreadable.range(blocks).next() {
            return Err(MediaError::new(&self.name, format!("block {block} is not on its track")));
        }
        into.copy_from_slice(&self.bytes[offset as usize..][..into.len()]);
        Ok(())
    }
}

impl fmt::Debug for Adf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Adf({:?}, {} bytes)", self.name, self.bytes.len())
    }
}

/// A game's data disk may hold anything, so its length is all that tells it from a file that is no disk.
fn has_a_disks_length(len: usize) -> bool {
    [1, 2].iter().any(|density| (density * DOUBLE_DENSITY..=density * MAX_CYLINDERS * CYLINDER).contains(&len))
}

fn validate_length(name: &str, len: u64) -> Result<()> {
    if len < BOOT_BLOCK as u64 {
        Err(MediaError::new(name, format!("cut short, or not a floppy image: it has {len} bytes, and {SIZES}")))
    } else if len > MAX_LEN {
        Err(MediaError::new(name, format!("too large for a floppy image: it has {len} bytes, and {SIZES}")))
    } else {
        Ok(())
    }
}
