//! Makes a disk of the tracks of an image that describes them one by one.

use std::collections::{BTreeMap, BTreeSet};

use spellbound_amiga::{RawTrack, mfm};

use super::adf::Adf;
use crate::blob::Blob;
use crate::error::Result;
use crate::ffs::BLOCK_SIZE;

/// A drive's head reaches 84 cylinders.
pub(super) const MAX_TRACKS: u8 = 168;
const USUAL_TRACKS: u8 = 160;
/// Twice what a high-density track holds. A reader must refuse more before it allocates them.
pub(super) const MAX_CELLS: u32 = 2 * 16 * mfm::track_words(22) as u32;

/// What an image has of one track.
pub(super) enum Track {
    /// The data of AmigaDOS sectors, in order.
    Sectors(Vec<u8>),
    Raw(RawTrack),
    Unformatted,
}

/// By number, which is twice the cylinder plus the head.
pub(super) type Tracks = BTreeMap<u8, Track>;

/// If every track is a standard one, the disk is the same as its plain ADF. Otherwise all its raw tracks are kept,
/// since a copy protection may compare an unusual track with a usual one.
pub(super) fn assemble(blob: &Blob, mut tracks: Tracks) -> Result<Adf> {
    tracks.retain(|&number, track| number < USUAL_TRACKS || !matches!(track, Track::Unformatted));
    let sectors = |(&number, track): (&u8, &Track)| match track {
        Track::Sectors(data) => (number, data.chunks_exact(BLOCK_SIZE).map(Vec::from).enumerate().collect()),
        Track::Raw(raw) => (number, raw.sectors(number)),
        Track::Unformatted => (number, BTreeMap::new()),
    };
    let sectors: BTreeMap<_, BTreeMap<_, _>> = tracks.iter().map(sectors).collect();
    // Some games fit 12 sectors on a track, so that alone does not make a disk one of high density.
    let count = if sectors.values().any(|track| track.len() > 16) { 22 } else { 11 };
    let last = tracks.last_key_value().ok_or_else(|| blob.error("it has no tracks"))?.0;
    let mut bytes = vec![0; usize::from(last + 1) * count * BLOCK_SIZE];
    let mut unreadable = BTreeSet::new();
    for (&number, found) in &sectors {
        for (sector, block) in (0..count).zip(usize::from(number) * count..) {
            match found.get(&sector).and_then(|contents| contents.last_chunk::<BLOCK_SIZE>()) {
                Some(data) => bytes[block * BLOCK_SIZE..][..BLOCK_SIZE].copy_from_slice(data),
                None => drop(unreadable.insert(block as u64)),
            }
        }
    }
    bytes.resize(bytes.len().max(usize::from(USUAL_TRACKS) * count * BLOCK_SIZE), 0);
    let turn = 16 * mfm::track_words(count) as u32;
    let raw = |(number, track)| match track {
        Track::Sectors(_) => None,
        Track::Raw(raw) => Some((number, raw)),
        Track::Unformatted => Some((number, RawTrack::unformatted(turn))),
    };
    let mut raw: BTreeMap<_, _> = tracks.into_iter().filter_map(raw).collect();
    if let Some((number, track)) = raw.iter().find(|(_, track)| !track.is_valid(turn.into())) {
        return Err(blob.error(format!("track {number} has {} bits, which no drive could read", track.cells())));
    } else if raw.iter().all(|(&number, track)| track.is_standard(number, count)) {
        raw.clear();
    }
    Ok(Adf::from_bytes(&blob.name, bytes)?.with_raw_tracks(raw, unreadable))
}
