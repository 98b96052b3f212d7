//! Alcohol 120% dumps. The `.mdf` holds the sectors, and the `.mds` says where each track is in it and on the disc.
//!
//! The header leads to a block for each session, and that to a block for each entry of the table of contents. Numbers
//! are little-endian.

use super::{Layout, SectorRun, TocBuilder, TrackKind, TrackPlan};
use crate::blob::{Blob, little_endian};
use crate::locate::OpenLog;

pub(crate) const MAGIC: &[u8] = b"MEDIA DESCRIPTOR";
const MAX_LEN: u64 = 1 << 20;
const ENTRY_LEN: u64 = 80;

/// Offsets in the header.
const VERSION: u64 = 16;
const MEDIUM: u64 = 18;
const SESSION_COUNT: u64 = 20;
const SESSIONS: u64 = 80;
/// In a session's block.
const ENTRY_COUNT: u64 = 10;
const ENTRIES: u64 = 20;
/// In an entry's block. The extra block has the sectors of the gap, and then those of the track.
const POINT: u64 = 4;
const EXTRA: u64 = 12;
const SECTOR_SIZE: u64 = 16;
const START_SECTOR: u64 = 36;
const START_OFFSET: u64 = 40;

/// The tracks of the first session. The error says why the descriptor is of no use.
pub(super) fn toc(descriptor: &Blob, image: &Blob, log: &mut OpenLog) -> Result<TocBuilder, String> {
    const FIRST_DVD_MEDIUM: u64 = 0x10;
    let bytes = descriptor.read_up_to(0, MAX_LEN).map_err(|error| error.cause().to_owned())?;
    let number = |at: u64, len: usize| {
        let field = bytes.get(at as usize..).and_then(|rest| rest.get(..len));
        field.map(little_endian).ok_or_else(|| "it is cut short or damaged".to_owned())
    };
    if !bytes.starts_with(MAGIC) {
        return Err("it is not an MDS file".into());
    } else if number(VERSION, 1)? != 1 {
        return Err("it is of version 2, which is encrypted".into());
    } else if number(MEDIUM, 2)? >= FIRST_DVD_MEDIUM {
        return Err("it describes a DVD".into());
    }
    let session = number(SESSIONS, 4)?;
    let (entries, count) = (number(session + ENTRIES, 4)?, number(session + ENTRY_COUNT, 1)?);
    // Where the track before ends, on the disc and in the image.
    let (mut toc, mut end, mut end_offset, mut expected) = (TocBuilder::default(), 0, 0, 1);
    for entry in (0..count).map(|index| entries + index * ENTRY_LEN) {
        let track @ 1..=99 = number(entry + POINT, 1)? as u8 else { continue };
        let kind = match number(entry, 1)? & 7 {
            1 => TrackKind::Audio,
            2 => TrackKind::Mode1,
            _ => TrackKind::Mode2,
        };
        let stride = number(entry + SECTOR_SIZE, 2)?;
        let layout =
            Layout::with_stride(kind, stride).ok_or(format!("its track {track} has sectors of {stride} bytes"))?;
        let (start, offset) = (number(entry + START_SECTOR, 4)?, number(entry + START_OFFSET, 8)?);
        let (pregap, sectors) = (number(number(entry + EXTRA, 4)?, 4)?, number(number(entry + EXTRA, 4)? + 4, 4)?);
        let gap = start.checked_sub(end).filter(|&gap| track == expected && (track > 1 || gap == 0));
        let gap = gap.ok_or(format!("its track {track} is out of place"))?;
        let run = |offset: u64, sectors: u64, is_gap| {
            let blob = image.slice(offset..offset.saturating_add(sectors * stride));
            SectorRun { sectors: blob.len / stride, blob, is_gap, big_endian: false }
        };
        let (mut plan, body) = (TrackPlan::new(track, layout), run(offset, sectors, false));
        let held = body.sectors;
        if held > 0 || track == 1 {
            if pregap > 0 && offset.checked_sub(end_offset) == Some(gap * stride) {
                toc.add(plan, run(end_offset, gap, true))?;
            } else {
                plan.pregap = gap as u32;
            }
            toc.add(plan, body)?;
        }
        if held < sectors {
            log.warn(format!("{} is cut short: it ends before the end of track {track}", image.name));
            break;
        }
        (end, end_offset, expected) = (start + sectors, offset + sectors * stride, track + 1);
    }
    if number(SESSION_COUNT, 2)? > 1 {
        log.warn(format!("{}: it lists several sessions, and only the first is read", descriptor.name));
    }
    Ok(toc)
}
