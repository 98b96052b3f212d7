//! An image that is opened by itself, and the numbered audio files that may lie beside it.

use std::collections::BTreeMap;

use super::layout::SYNC;
use super::{Disc, Layout, RAW_BYTES, SectorRun, SynthesisedTrack, TocBuilder, TrackPlan, ccd, cue, mds};
use crate::audio::{self, AudioFile};
use crate::blob::Blob;
use crate::error::{MediaError, Result};
use crate::locate::{Item, OpenLog, names};

const GAP: u32 = SynthesisedTrack::PREGAP;
/// How many neighbouring cue sheets are read to see whether one names the image.
const MAX_SHEETS: usize = 16;

pub(crate) fn open(item: &Item, blob: &Blob, layout: Layout, log: &mut OpenLog) -> Result<Disc> {
    let (name, mut toc) = (&blob.name, TocBuilder::of_image(blob, layout)?);
    let neighbours = item.parent().children();
    for extension in ["ccd", "mds"] {
        let Some(control) = item.namesake(&neighbours, extension) else { continue };
        let listed = match extension {
            "ccd" => ccd::toc(control, blob, layout, log),
            _ => log.open(control).map_err(|it| it.cause().to_owned()).and_then(|it| mds::toc(&it, blob, log)),
        };
        match listed {
            Ok(toc) => return toc.finish(name),
            Err(cause) => log.warn(format!(
                "{name}: \"{}\" is not used, so the disc may lack its audio tracks: {cause}",
                control.name
            )),
        }
    }
    if let Some((sheet, tracks)) = sheet_that_names(item, &neighbours) {
        if tracks > 1 {
            log.warn(format!("{name}: opened alone, it has one track; open \"{}\" to get all {tracks}", sheet.name));
        }
        return toc.finish(name);
    }
    let files = audio_files(item, &neighbours).unwrap_or_else(|doubt| {
        log.warn(format!("{name}: the audio files beside it are not used: {doubt}; write a cue sheet"));
        Vec::new()
    });
    let mut used = Vec::new();
    for (number, file) in (2..).zip(files) {
        let stored = log.open(file)?;
        let mut samples = match audio::open(&stored, true, log)? {
            AudioFile::Raw => stored,
            AudioFile::Decoded(samples) => samples,
            AudioFile::Unsupported(advice) => {
                log.warn(format!("{name}: \"{}\" {advice}; the disc ends before track {number}", file.name));
                break;
            }
        };
        let mut plan = TrackPlan::new(number, Layout::AUDIO);
        // Two seconds part the data from the sound. A file that starts with that much silence holds them.
        if number == 2 {
            plan.pregap = GAP;
            let gap = u64::from(GAP) * RAW_BYTES as u64;
            if samples.len > gap && samples.read_up_to(0, gap)?.iter().all(|&byte| byte == 0) {
                samples = samples.slice(gap..samples.len);
            }
        }
        toc.add(plan, SectorRun::whole(samples, Layout::AUDIO))
            .map_err(|cause| MediaError::new(file.label(), cause))?;
        used.push(&file.name);
    }
    match used[..] {
        [] => warn_of_unread_tracks(item, &neighbours, blob, layout, log),
        [only] => log.warn(format!("{name}: no cue sheet names it, so \"{only}\" is taken as track 2")),
        [first, .., last] => log.warn(format!(
            "{name}: no cue sheet names it, so \"{first}\" to \"{last}\" are taken as tracks 2 to {}",
            used.len() + 1
        )),
    }
    toc.finish(name)
}

/// An image with no table of contents may still hold a whole disc, or have one in a format that we do not read.
fn warn_of_unread_tracks(item: &Item, neighbours: &[Item], blob: &Blob, layout: Layout, log: &mut OpenLog) {
    let name = &blob.name;
    if let Some(other) = item.namesake(neighbours, "toc") {
        let advice = "so any audio tracks that it lists are missing; convert the dump to a cue sheet";
        log.warn(format!("{name}: \"{}\" is not read, {advice}", other.name));
    } else if let Some(sectors) = audio_after_volume(blob, layout) {
        let advice = "but nothing says where its tracks start, so the disc has none; put its cue sheet beside it";
        log.warn(format!("{name}: the {sectors} sectors after its files look like audio, {advice}"));
    }
}

/// How many sectors follow the ISO 9660 volume, if a sample of them is neither blank nor data.
fn audio_after_volume(blob: &Blob, layout: Layout) -> Option<u64> {
    /// The descriptor's sector, and where it has the volume's blocks and their size, high byte first.
    const DESCRIPTOR: u64 = 16;
    const VOLUME_BLOCKS: usize = 84;
    const BLOCK_SIZE: usize = 130;
    /// A track lasts four seconds at least.
    const MIN_SECTORS: u64 = 300;
    const SAMPLES: u64 = 8;
    let stride = layout.stride as u64;
    let sector = |lba: u64| blob.read_up_to(lba * stride, layout.size as u64).ok().filter(|it| it.len() == layout.size);
    let stored = sector(DESCRIPTOR)?;
    let descriptor = layout.user_data(&stored).ok()?;
    let blocks = u32::from_be_bytes(*descriptor[VOLUME_BLOCKS..].first_chunk()?);
    let end = u64::from(blocks) * u64::from(u16::from_be_bytes(*descriptor[BLOCK_SIZE..].first_chunk()?)) / 2048;
    let extra = (blob.len / stride).checked_sub(end).filter(|&extra| extra >= MIN_SECTORS)?;
    let is_audio_file = |sector: &Vec<u8>| !sector.starts_with(&SYNC) && sector.iter().any(|&byte| byte != sector[0]);
    let samples = (0..SAMPLES).filter_map(|sample| sector(end + extra * (2 * sample + 1) / (2 * SAMPLES)));
    (samples.filter(is_audio_file).count() > 1).then_some(extra)
}

fn sheet_that_names<'a>(image: &Item, neighbours: &'a [Item]) -> Option<(&'a Item, usize)> {
    let mut sheets: Vec<_> = neighbours.iter().filter(|item| names::extension(&item.name) == "cue").collect();
    let key = names::key(&image.name);
    sheets.sort_by_cached_key(|sheet| !key.starts_with(&names::key(&sheet.name)));
    sheets.into_iter().take(MAX_SHEETS).find_map(|sheet| {
        let (files, tracks) = cue::parts(sheet, neighbours);
        files.contains(image).then_some((sheet, tracks))
    })
}

/// Those that have the image's title or, if it is the only image, no title. The error says why their order is in doubt.
fn audio_files<'a>(image: &Item, neighbours: &'a [Item]) -> std::result::Result<Vec<&'a Item>, String> {
    let key = names::key(&image.name);
    let title = names::numbered(&image.name).filter(|own| own.number == 1).map_or(key.clone(), |own| own.title);
    let others = || neighbours.iter().filter(|item| !item.is_directory && *item != image);
    let is_alone = others().all(|item| !matches!(names::extension(&item.name).as_str(), "iso" | "img"));
    let mut tracks = BTreeMap::new();
    for item in others() {
        let Some(found) = names::numbered(&item.name) else { continue };
        let is_audio_file = names::is_audio_file(&item.name);
        let is_raw =
            found.says_track && found.number > 1 && matches!(names::extension(&item.name).as_str(), "bin" | "raw");
        let is_ours = found.title == title || found.title == key || (is_alone && found.title.is_empty());
        if (is_audio_file || is_raw)
            && is_ours
            && let Some((other, _)) = tracks.insert(found.number, (item, found.says_track))
        {
            return Err(format!("\"{}\" and \"{}\" have the same number", other.name, item.name));
        }
    }
    let first = match tracks.first_key_value() {
        // Some rippers count the audio tracks alone.
        Some((1, (_, true))) => 1,
        Some((2, _) | (3.., (_, true))) => 2,
        _ => return Ok(Vec::new()),
    };
    match (first..).zip(tracks.keys()).find(|(expected, number)| expected != *number) {
        Some((missing, _)) => Err(format!("number {missing} is missing")),
        None => Ok(tracks.into_values().map(|(item, _)| item).take(98).collect()),
    }
}
