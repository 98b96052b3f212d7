//! Cue sheets: lays the files that a sheet names out as one disc.
//!
//! An INDEX counts sectors from the start of its own file, each as large as its own track's mode says. A gap that
//! INDEX 00 marks is in the file. A PREGAP or POSTGAP is not, and moves everything after it.

mod files;
mod sheet;

use std::fmt::Display;

use sheet::{Index, Sheet};

use super::{Disc, Layout, SectorRun, TocBuilder, TrackKind};
use crate::audio::{self, AudioFile};
use crate::blob::Blob;
use crate::error::{MediaError, Result};
use crate::locate::{Item, OpenLog};
use crate::text;

const MAX_SHEET_BYTES: u64 = 1 << 20;

pub(crate) fn looks_like_a_sheet(head: &[u8]) -> bool {
    names_a_track(&text::decode_lossy(head))
}

fn names_a_track(text: &str) -> bool {
    ["FILE", "TRACK"].iter().all(|word| text.lines().any(|line| sheet::command(line).0 == *word))
}

pub(crate) fn open(item: &Item, blob: &Blob, log: &mut OpenLog) -> Result<Disc> {
    let name = blob.name.as_str();
    let (sheet, ignored) = read(blob)?;
    for line in ignored.iter().take(3) {
        log.warn(format!("{name} line {line}: not a cue sheet command; ignored"));
    }
    let mut toc = TocBuilder::default();
    for (file, found) in sheet.files.iter().zip(files::locate(item, &item.parent().children(), &sheet)) {
        let (place, first) = (format!("{name} line {}", file.line), sheet.tracks[file.indexes[0].track].plan);
        let found = found.map_err(|cause| MediaError::new(&place, cause))?;
        if found.is_renamed {
            log.warn(format!("{place}: there is no \"{}\", so \"{}\" is used", file.name, found.item.name));
        }
        let named = |error| MediaError::new(&place, error);
        let mut stored = log.open(&found.item).map_err(named)?;
        let mut big_endian = file.format == "MOTOROLA";
        if first.layout.kind == TrackKind::Audio {
            let said_raw = matches!(file.format.as_str(), "" | "BINARY" | "MOTOROLA");
            match audio::open(&stored, said_raw, log).map_err(named)? {
                AudioFile::Raw => {}
                AudioFile::Decoded(samples) => (stored, big_endian) = (samples, false),
                // Its length is unknown, and so is every later address.
                AudioFile::Unsupported(advice) => {
                    log.warn(format!(
                        "{place}: \"{}\" {advice}; the disc ends before track {}",
                        file.name, first.number
                    ));
                    break;
                }
            }
        }
        add_file(&mut toc, &sheet, file, stored, big_endian).map_err(|(line, cause)| error_at(name, line, cause))?;
    }
    toc.finish(name)
}

/// The files that a sheet names, as far as they can be found among its `neighbours`, and its count of tracks.
pub(crate) fn parts(item: &Item, neighbours: &[Item]) -> (Vec<Item>, usize) {
    let Ok((sheet, _)) = item.open().and_then(|blob| read(&blob)) else { return (Vec::new(), 0) };
    (
        files::locate(item, neighbours, &sheet).into_iter().flatten().map(|found| found.item).collect(),
        sheet.tracks.len(),
    )
}

fn read(blob: &Blob) -> Result<(Sheet, Vec<usize>)> {
    if blob.len > MAX_SHEET_BYTES {
        return Err(blob.error(format!("too large for a cue sheet, at {} bytes", blob.len)));
    }
    // Rippers copy stray control characters from CD-Text into titles, so only a file with no tracks must be all text.
    let bytes = blob.read_up_to(0, MAX_SHEET_BYTES)?;
    let text = text::decode_lossy(&bytes);
    if !names_a_track(&text) {
        text::decode(&bytes).map_err(|cause| blob.error(format!("not a cue sheet: {cause}")))?;
    }
    let (sheet, ignored) = Sheet::parse(&text).map_err(|(line, cause)| error_at(&blob.name, line, cause))?;
    if sheet.tracks.is_empty() {
        return Err(blob.error("not a cue sheet: it has no FILE or TRACK line"));
    }
    Ok((sheet, ignored))
}

fn error_at(name: &str, line: usize, cause: impl Display) -> MediaError {
    MediaError::new(format!("{name} line {line}"), cause)
}

fn add_file(
    toc: &mut TocBuilder,
    sheet: &Sheet,
    file: &sheet::File,
    mut rest: Blob,
    big_endian: bool,
) -> std::result::Result<(), sheet::LineError> {
    let (indexes, len) = (indexes(sheet, file, &rest)?, rest.len);
    for (position, index) in indexes.iter().enumerate() {
        let plan = sheet.tracks[index.track].plan;
        let held = SectorRun::whole(rest.clone(), plan.layout).sectors;
        let following = indexes.get(position + 1);
        let sectors = following.map_or(held, |following| u64::from(following.sector - index.sector));
        if sectors > held || (held == 0 && !index.is_gap) {
            let at = following.filter(|_| held > 0 || index.is_gap).unwrap_or(index);
            let track = sheet.tracks[at.track].plan.number;
            return Err((at.line, format!("\"{}\" is cut short: its {len} bytes end before track {track}", file.name)));
        }
        let run = SectorRun { blob: rest.clone(), sectors, is_gap: index.is_gap, big_endian };
        toc.add(plan, run).map_err(|cause| (index.line, cause))?;
        rest = rest.slice(sectors * plan.layout.stride as u64..rest.len);
    }
    Ok(())
}

/// A file's indexes, so that they cover it from its first sector, checked against what it holds.
fn indexes(sheet: &Sheet, file: &sheet::File, blob: &Blob) -> std::result::Result<Vec<Index>, sheet::LineError> {
    let mut indexes = file.indexes.clone();
    let first = indexes[0];
    let track = &sheet.tracks[first.track];
    if first.track == 0
        && let Some(found) = Layout::detect(blob, 0).map_err(|error| (file.line, error.to_string()))?
    {
        if found.stride != track.plan.layout.stride || track.plan.layout.kind == TrackKind::Audio {
            let mode = if found.kind == TrackKind::Mode1 { 1 } else { 2 };
            let cause =
                format!("\"{}\" holds MODE{mode}/{} sectors; correct the track's mode", file.name, found.stride);
            return Err((track.line, cause));
        }
        // The volume starts with the file, even where the sheet counts the disc's first two seconds.
        indexes.iter_mut().filter(|index| index.track == 0).for_each(|index| index.sector = 0);
    }
    if indexes[0].sector > 0 {
        indexes.insert(0, Index { is_gap: true, sector: 0, ..first });
    }
    Ok(indexes)
}
