//! Nero images: the sectors, then chunks that describe them, then a footer that says where the chunks start.
//!
//! A session that was written at once has a `DAOX` chunk, and one written track by track an `ETN2`. Their offsets have
//! 64 bits. The older `DAOI` and `ETNF` are the same with 32. Numbers are big-endian.

use std::fmt::Display;

use super::{Disc, Layout, SectorRun, SynthesisedTrack, TocBuilder, TrackKind, TrackPlan};
use crate::blob::{Blob, big_endian};
use crate::error::{MediaError, Result};
use crate::locate::OpenLog;

const FOOTER_LEN: u64 = 12;
const MAX_CHUNKS_LEN: u64 = 1 << 20;
/// What comes before the tracks in a disc-at-once chunk, and before the offsets in each track.
const DAO_HEADER_LEN: usize = 22;
const DAO_TRACK_HEAD_LEN: usize = 18;

/// A track, with the offsets in the file of its stored gap, its start and its end.
struct Stored {
    layout: Option<Layout>,
    offsets: [u64; 3],
    unstored_gap: u32,
}

/// Where the chunks start, if the file has a footer.
pub(crate) fn chunks_offset(blob: &Blob) -> Result<Option<u64>> {
    Ok(match blob.read_up_to(blob.len.saturating_sub(FOOTER_LEN), FOOTER_LEN)?[..] {
        [b'N', b'E', b'R', b'5', ref offset @ ..] | [_, _, _, _, b'N', b'E', b'R', b'O', ref offset @ ..] => {
            Some(big_endian(offset))
        }
        _ => None,
    })
}

pub(super) fn open(blob: &Blob, log: &mut OpenLog) -> Result<Disc> {
    let start = chunks_offset(blob)?.ok_or_else(|| damaged(blob, "the list of tracks at its end is missing"))?;
    let chunks = blob.read_up_to(start, MAX_CHUNKS_LEN)?;
    let (mut rest, mut sessions) = (&chunks[..], Vec::new());
    while !rest.starts_with(b"END!") {
        let cut_short = || damaged(blob, "its list of tracks does not end");
        let (head, after) = rest.split_at_checked(8).ok_or_else(cut_short)?;
        let (body, after) = after.split_at_checked(big_endian(&head[4..]) as usize).ok_or_else(cut_short)?;
        match &head[..4] {
            b"DAOX" => sessions.push(disc_at_once(body, 8)),
            b"DAOI" => sessions.push(disc_at_once(body, 4)),
            b"ETN2" => sessions.push(track_at_once(body, 8)),
            b"ETNF" => sessions.push(track_at_once(body, 4)),
            _ => {}
        }
        rest = after;
    }
    if sessions.len() > 1 {
        log.warn(format!("{}: it lists several sessions, and only the first is read", blob.name));
    }
    let mut toc = TocBuilder::default();
    for (number, track) in (1..=99).zip(sessions.first().ok_or_else(|| damaged(blob, "it lists no track"))?) {
        let layout = track.layout.ok_or_else(|| damaged(blob, format!("the mode of track {number} is unknown")))?;
        let [gap, first, end] = track.offsets;
        if ![gap, first, end, start].is_sorted() {
            return Err(damaged(blob, format!("track {number} lies outside its sectors")));
        }
        let plan = TrackPlan { pregap: track.unstored_gap, ..TrackPlan::new(number, layout) };
        for (range, is_gap) in [(gap..first, true), (first..end, false)] {
            let run = SectorRun { is_gap, ..SectorRun::whole(blob.slice(range), layout) };
            toc.add(plan, run).map_err(|cause| damaged(blob, cause))?;
        }
    }
    toc.finish(&blob.name)
}

fn damaged(blob: &Blob, cause: impl Display) -> MediaError {
    blob.error(format!("this Nero image is cut short or damaged: {cause}"))
}

/// Each track has its ISRC, its sector size, its mode, three more bytes and the three offsets.
fn disc_at_once(body: &[u8], width: usize) -> Vec<Stored> {
    let track = |fields: &[u8]| Stored {
        layout: mode(fields[14]).and_then(|it| Layout::with_stride(it.kind, big_endian(&fields[12..14]))),
        offsets: [0, 1, 2].map(|index| big_endian(&fields[DAO_TRACK_HEAD_LEN + index * width..][..width])),
        unstored_gap: 0,
    };
    body.get(DAO_HEADER_LEN..).unwrap_or_default().chunks_exact(DAO_TRACK_HEAD_LEN + 3 * width).map(track).collect()
}

/// Each track has its offset, its length, a longword of mode, one of address, and a spare field. A drive puts a gap of
/// two seconds between tracks that are written one by one.
fn track_at_once(body: &[u8], width: usize) -> Vec<Stored> {
    let track = |fields: &[u8]| {
        let (start, len) = (big_endian(&fields[..width]), big_endian(&fields[width..2 * width]));
        let offsets = [start, start, start.saturating_add(len)];
        Stored { layout: mode(fields[2 * width + 3]), offsets, unstored_gap: SynthesisedTrack::PREGAP }
    };
    body.chunks_exact(3 * width + 8).map(track).collect()
}

fn mode(code: u8) -> Option<Layout> {
    let (kind, stride) = match code {
        0x00 => (TrackKind::Mode1, 2048),
        0x02 => (TrackKind::Mode2, 2048),
        0x03 => (TrackKind::Mode2, 2336),
        0x05 => (TrackKind::Mode1, 2352),
        0x06 => (TrackKind::Mode2, 2352),
        0x07 => (TrackKind::Audio, 2352),
        0x0F => (TrackKind::Mode1, 2448),
        0x10 => (TrackKind::Audio, 2448),
        0x11 => (TrackKind::Mode2, 2448),
        _ => return None,
    };
    Layout::with_stride(kind, stride)
}
