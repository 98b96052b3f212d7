//! The track records, such as
//! `TRACK:2 TYPE:AUDIO SUBTYPE:NONE FRAMES:900 PREGAP:150 PGTYPE:VAUDIO PGSUB:NONE POSTGAP:0`.
//!
//! A V before the gap's type says that the gap is stored, and counted in FRAMES. Samples are big-endian.

use super::{FRAME, TRACK_PADDING, damaged, not_a_cd, read_part};
use crate::blob::{Blob, big_endian};
use crate::disc::{Disc, Layout, SectorRun, TocBuilder, TrackPlan};
use crate::error::Result;

const MAX_RECORDS: usize = 1000;
const MAX_RECORD_BYTES: u64 = 256;

pub(super) struct Stored {
    plan: TrackPlan,
    frames: u64,
    /// How many of them are the gap.
    gap: u64,
}

/// Each record of the chain starts with a tag, flags, a length of three bytes and the next record's offset.
pub(super) fn read(blob: &Blob, mut offset: u64) -> Result<Vec<Stored>> {
    let mut tracks = Vec::new();
    for _ in 0..MAX_RECORDS {
        if offset == 0 {
            tracks.sort_by_key(|track: &Stored| track.plan.number);
            return if tracks.is_empty() { Err(not_a_cd(blob)) } else { Ok(tracks) };
        }
        let head = read_part(blob, offset, 16, "its list of tracks")?;
        if matches!(&head[..4], b"CHT2" | b"CHTR") {
            let len = big_endian(&head[5..8]).min(MAX_RECORD_BYTES);
            let text = read_part(blob, offset + 16, len, "its list of tracks")?;
            let text = String::from_utf8_lossy(&text);
            let text = text.trim_end_matches('\0');
            tracks
                .push(parse(text).ok_or_else(|| damaged(blob, format!("\"{text}\" is not a track that can be read")))?);
        }
        offset = big_endian(&head[8..]);
    }
    Err(damaged(blob, format!("its list of tracks loops, or has more than {MAX_RECORDS} records")))
}

fn parse(text: &str) -> Option<Stored> {
    let field = |name: &str| text.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix(':'));
    let count = |name| field(name).map_or(Some(0), |value| value.parse::<u32>().ok());
    let layout = match field("TYPE")? {
        "AUDIO" => Layout::AUDIO,
        "MODE1" => Layout::MODE1_2048,
        "MODE1_RAW" => Layout::MODE1_2352,
        "MODE2_FORM1" => Layout::MODE2_2048,
        "MODE2" | "MODE2_FORM_MIX" => Layout::MODE2_2336,
        "MODE2_RAW" => Layout::MODE2_2352,
        name => Layout::from_name(name)?,
    };
    let (frames, pregap, postgap) = (count("FRAMES")?, count("PREGAP")?, count("POSTGAP")?);
    let gap = if field("PGTYPE").is_some_and(|kind| kind.starts_with('V')) { pregap } else { 0 };
    let number = field("TRACK")?.parse().ok().filter(|number| (1..=99).contains(number))?;
    let plan = TrackPlan { number, layout: layout.with_subchannels(), pregap: pregap - gap, postgap };
    (gap <= frames).then_some(Stored { plan, frames: frames.into(), gap: gap.into() })
}

pub(super) fn lay_out(tracks: &[Stored], frames: Blob) -> Result<Disc> {
    let (mut toc, mut first, held) = (TocBuilder::default(), 0, frames.len / FRAME as u64);
    for (number, track) in (1..).zip(tracks) {
        if track.plan.number != number {
            return Err(damaged(&frames, format!("track {number} is missing, or another is listed twice")));
        } else if first + track.frames > held {
            return Err(damaged(&frames, format!("its {held} frames end before track {number} does")));
        }
        for (skip, sectors, is_gap) in [(0, track.gap, true), (track.gap, track.frames - track.gap, false)] {
            let start = (first + skip) * FRAME as u64;
            let blob = frames.slice(start..start + sectors * FRAME as u64);
            toc.add(track.plan, SectorRun { blob, sectors, is_gap, big_endian: true })
                .map_err(|cause| frames.error(cause))?;
        }
        first += track.frames.next_multiple_of(TRACK_PADDING);
    }
    toc.finish(&frames.name)
}
