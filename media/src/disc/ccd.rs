//! CloneCD dumps. The `.img` holds every sector from LBA 0, raw, and the `.ccd` the table of contents:
//!
//! ```text
//! [Entry 4]            [TRACK 2]
//! Session=1            MODE=0
//! Point=0x02           INDEX 0=322
//! Control=0x00         INDEX 1=472
//! PLBA=472
//! ```
//!
//! A point from 1 to 99 is a track. Only later versions have the `TRACK` sections, which give the gaps.

use std::collections::BTreeMap;

use super::{Layout, SectorRun, TocBuilder, TrackPlan};
use crate::blob::Blob;
use crate::error::MediaError;
use crate::locate::{Item, OpenLog};
use crate::text;

const MAX_BYTES: u64 = 1 << 20;
const LEAD_OUT: u32 = 0xA2;
/// The bit of an entry's control field.
const DATA_TRACK: u32 = 4;

/// The numbers of each section, with all names in upper case.
type Sections = BTreeMap<String, BTreeMap<String, u32>>;

struct Track {
    number: u8,
    is_data: bool,
    /// Indexes 0 and 1.
    gap: u32,
    start: u32,
}

struct Contents {
    /// Those of the first session, which is all that the CD32's drive reads.
    tracks: Vec<Track>,
    lead_out: Option<u32>,
    has_later_sessions: bool,
}

pub(crate) fn looks_like_one(head: &[u8]) -> bool {
    text::decode_lossy(head).trim_start().to_uppercase().starts_with("[CLONECD]")
}

/// The tracks of an image, as far as it holds them. The error says why the control file is of no use.
pub(super) fn toc(control: &Item, image: &Blob, layout: Layout, log: &mut OpenLog) -> Result<TocBuilder, String> {
    let cause = |error: MediaError| error.cause().to_owned();
    let blob = log.open(control).map_err(cause)?;
    if blob.len > MAX_BYTES {
        return Err(format!("it is too large, at {} bytes", blob.len));
    } else if layout.size != Layout::AUDIO.size {
        return Err("the image's sectors are not raw".into());
    }
    let text = text::decode(&blob.read_up_to(0, MAX_BYTES).map_err(cause)?).map_err(|error| error.to_string())?;
    let Contents { tracks, lead_out, has_later_sessions } = contents(&sections(&text))?;
    let (name, stride) = (&image.name, layout.stride as u64);
    let held = (image.len / stride).try_into().unwrap_or(u32::MAX);
    let end = lead_out.filter(|_| has_later_sessions).map_or(held, |end| end.min(held));
    let mut toc = TocBuilder::default();
    for (index, track) in tracks.iter().enumerate().filter(|(_, track)| track.start < end) {
        let next = tracks.get(index + 1).map_or(end, |next| next.gap.min(end));
        let stored = if track.is_data { layout } else { Layout { stride: layout.stride, ..Layout::AUDIO } };
        for (from, to, is_gap) in [(track.gap, track.start, true), (track.start, next, false)] {
            let blob = image.slice(u64::from(from) * stride..u64::from(to) * stride);
            let run = SectorRun { blob, sectors: (to - from).into(), is_gap, big_endian: false };
            toc.add(TrackPlan::new(track.number, stored), run)?;
        }
    }
    if let Some(lost) = tracks.iter().find(|track| track.start >= end) {
        log.warn(format!("{name} is cut short: it ends before track {} of \"{}\"", lost.number, control.name));
    } else if let Some(wanted) = lead_out.filter(|&wanted| wanted > held) {
        log.warn(format!("{name} is cut short: it has {held} sectors, and \"{}\" lists {wanted}", control.name));
    }
    if has_later_sessions {
        log.warn(format!("{name}: \"{}\" lists several sessions, and only the first is read", control.name));
    }
    Ok(toc)
}

fn sections(text: &str) -> Sections {
    let (mut sections, mut current) = (Sections::new(), String::new());
    for line in text.to_uppercase().lines().map(str::trim) {
        if let Some(name) = line.strip_prefix('[') {
            current = name.trim_end_matches(']').into();
        } else if let Some((key, value)) = line.split_once('=')
            && let Some(value) = text::number(value.trim())
        {
            sections.entry(current.clone()).or_default().insert(key.trim().into(), value);
        }
    }
    sections
}

fn contents(sections: &Sections) -> Result<Contents, String> {
    let mut found = Contents { tracks: Vec::new(), lead_out: None, has_later_sessions: false };
    for (name, entry) in sections.iter().filter(|(name, _)| name.starts_with("ENTRY")) {
        let field = |key: &str| entry.get(key).copied().ok_or_else(|| format!("its [{name}] has no {key}"));
        match field("POINT")? {
            _ if field("SESSION").is_ok_and(|session| session > 1) => found.has_later_sessions = true,
            LEAD_OUT => found.lead_out = Some(field("PLBA")?),
            point @ 1..=99 => {
                let (start, is_data) = (field("PLBA")?, field("CONTROL")? & DATA_TRACK != 0);
                let gap = sections.get(&format!("TRACK {point}")).and_then(|track| track.get("INDEX 0"));
                let gap = gap.map_or(start, |&gap| gap.min(start));
                found.tracks.push(Track { number: point as u8, is_data, gap, start });
            }
            _ => {}
        }
    }
    found.tracks.sort_by_key(|track| track.number);
    if !found.tracks.first().is_some_and(|first| first.is_data && first.start == 0) {
        return Err("it lists no data track at the start of the disc".into());
    } else if found.lead_out == Some(0) {
        return Err("it puts the lead-out at the start of the disc".into());
    }
    let is_astray = |pair: &&[Track]| pair[1].gap <= pair[0].start || pair[1].number != pair[0].number + 1;
    match found.tracks.windows(2).find(is_astray) {
        Some(pair) => Err(format!("its track {} does not follow track {}", pair[1].number, pair[0].number)),
        None => Ok(found),
    }
}
