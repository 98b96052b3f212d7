//! Extended ADF images, in which a track is either its sectors or its raw MFM. Numbers are big-endian.
//!
//! ```text
//! UAE-1ADF  0: u16  tracks: u16    for each track: 0: u16  type: u16  bytes: u32  bits: u32    the tracks
//! UAE--ADF                         for each of 160 tracks: sync word: u16  bytes: u16          the tracks
//! ```
//!
//! In the older form, a track with a sync word is raw, and its data is what follows that word.

use std::fmt::Display;

use spellbound_amiga::{RawTrack, mfm};

use super::tracks::{MAX_CELLS, MAX_TRACKS, Track, Tracks};
use crate::blob::{Blob, big_endian};
use crate::error::Result;
use crate::ffs::BLOCK_SIZE;

/// More than the longest tracks on every cylinder take.
const MAX_LEN: u64 = 16 << 20;
const OLD_TRACKS: u64 = 160;

pub(super) fn read(blob: &Blob) -> Result<Tracks> {
    let damaged = |cause: &dyn Display| blob.error(format!("this extended ADF is cut short or damaged: {cause}"));
    let part = |offset: u64, len: u64| {
        let bytes = blob.read_up_to(offset, len)?;
        if (bytes.len() as u64) < len { Err(damaged(&format!("it ends after {} bytes", blob.len))) } else { Ok(bytes) }
    };
    if blob.len > MAX_LEN {
        return Err(blob.error(format!("too large for an extended ADF, at {} bytes", blob.len)));
    }
    let head = part(0, 12)?;
    let is_old = head.starts_with(b"UAE--");
    let (start, count, entry_len) = if is_old { (8, OLD_TRACKS, 4) } else { (12, big_endian(&head[10..]), 12) };
    if count > MAX_TRACKS.into() {
        return Err(damaged(&format!("it has {count} tracks, and a disk has at most {MAX_TRACKS}")));
    }
    let (mut tracks, mut offset) = (Tracks::new(), start + count * entry_len);
    for (number, entry) in (0..).zip(part(start, count * entry_len)?.chunks(entry_len as usize)) {
        let len = big_endian(if is_old { &entry[2..] } else { &entry[4..8] });
        if len > u64::from(MAX_CELLS / 8) {
            return Err(damaged(&format!("track {number} has {len} bytes, which is more than a track can hold")));
        }
        let data = part(offset, len)?;
        offset += len;
        let track = match (is_old, entry) {
            _ if data.is_empty() => Track::Unformatted,
            (true, [0, 0, ..]) | (false, [_, _, _, 0, ..]) => {
                sectors(data, if is_old { len } else { big_endian(&entry[8..]) / 8 })
            }
            (true, _) => after_sync(&entry[..2], &data),
            (false, [_, _, _, 1, ..]) => match big_endian(&entry[8..]) {
                0 => Track::Unformatted,
                bits if bits <= 8 * len => Track::Raw(RawTrack::from_bytes(&data, bits as u32)),
                bits => return Err(damaged(&format!("track {number} has {bits} bits in {len} bytes"))),
            },
            _ => return Err(damaged(&format!("track {number} is of the unknown type {}", entry[3]))),
        };
        tracks.insert(number, track);
    }
    Ok(tracks)
}

/// A track may have more room in the file than its sectors take. `used` is how much they do.
fn sectors(mut data: Vec<u8>, used: u64) -> Track {
    data.truncate(BLOCK_SIZE * if used == 22 * BLOCK_SIZE as u64 { 22 } else { 11 });
    Track::Sectors(data)
}

/// The older form has only what a loader reads, so a gap fills the rest of the turn.
fn after_sync(sync: &[u8], data: &[u8]) -> Track {
    const GAP: u8 = 0xAA;
    let mut bytes = [sync, data].concat();
    bytes.resize(bytes.len().max(2 * mfm::track_words(11)), GAP);
    Track::Raw(RawTrack::from_bytes(&bytes, 8 * bytes.len() as u32))
}
