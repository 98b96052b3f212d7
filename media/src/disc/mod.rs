//! A CD: a table of tracks, and sectors that are read on demand.

pub(crate) mod ccd;
pub(crate) mod chd;
pub(crate) mod cue;
mod damage;
mod image;
mod layout;
pub(crate) mod mds;
pub(crate) mod nrg;
mod sector;
mod synthesised;
mod toc;

use std::fmt;
use std::sync::Arc;

use damage::Damage;
pub(crate) use layout::{Layout, no_volume};
pub use synthesised::SynthesisedTrack;
use toc::{SectorRun, TocBuilder, TrackPlan};

use crate::blob::Blob;
use crate::error::{MediaError, Result};
use crate::format::DiscFormat;
use crate::locate::{Item, OpenLog};

/// User data in a Mode 1 or Mode 2 Form 1 sector.
pub(crate) const DATA_BYTES: usize = 2048;
/// A whole sector: 588 stereo samples, or data with its header and error correction.
const RAW_BYTES: usize = 2352;
/// A CD's addresses end at 100 minutes.
const MAX_SECTORS: u32 = 100 * 60 * 75;

/// A logical block address. Track 1 starts at 0, which is 00:02:00 in disc time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lba(pub u32);

/// What a track holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrackKind {
    /// CD-ROM data.
    Mode1,
    /// CD-ROM XA data.
    Mode2,
    /// Sound.
    Audio,
}

/// One row of the table of contents.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Track {
    /// From 1 to 99.
    pub number: u8,
    /// Data or sound.
    pub kind: TrackKind,
    /// Where index 1 is.
    pub start: Lba,
    /// Sectors of the gap before `start`, whether the image stores them or not. Track 1's lies before LBA 0 and is 0.
    pub pregap: u32,
    /// Sectors from `start` to the next track's gap or the lead-out.
    pub sectors: u32,
}

/// A run of sectors that one file stores in one layout. Gaps between spans are silence.
struct Span {
    start: u32,
    sectors: u32,
    /// It starts with the first sector.
    blob: Blob,
    layout: Layout,
    /// Audio samples are stored high byte first.
    big_endian: bool,
}

/// A CD. Clones share its open files.
#[derive(Clone)]
pub struct Disc(Arc<Contents>);

struct Contents {
    name: String,
    tracks: Vec<Track>,
    spans: Vec<Span>,
    damage: Damage,
}

/// Opens the disc whose image or table of contents is `item`, which `blob` holds.
pub(crate) fn open(format: DiscFormat, item: &Item, blob: &Blob, log: &mut OpenLog) -> Result<Disc> {
    match format {
        DiscFormat::Image(layout) => image::open(item, blob, layout, log),
        DiscFormat::CueSheet => cue::open(item, blob, log),
        DiscFormat::Chd => chd::open(blob),
        DiscFormat::Nero => nrg::open(blob, log),
        DiscFormat::Mds => {
            let image = log.open(&image_beside(item, "an MDS file", &["mdf", "iso", "bin", "img"])?)?;
            let toc = mds::toc(blob, &image, log)
                .map_err(|cause| blob.error(format!("this MDS file is of no use: {cause}")))?;
            toc.finish(&blob.name)
        }
        DiscFormat::CloneCd => {
            let item = image_beside(item, "a CloneCD control file", &["img", "bin"])?;
            let blob = log.open(&item)?;
            image::open(&item, &blob, Layout::of_image(&blob)?, log)
        }
    }
}

/// The image that has the name of a table of contents, and one of these extensions.
fn image_beside(toc: &Item, what: &str, extensions: &[&str]) -> Result<Item> {
    let neighbours = toc.parent().children();
    let image = extensions.iter().find_map(|extension| toc.namesake(&neighbours, extension));
    let lost =
        || MediaError::new(toc.label(), format!("{what} needs the .{} of the same name beside it", extensions[0]));
    image.cloned().ok_or_else(lost)
}

impl Disc {
    fn new(name: String, tracks: Vec<Track>, spans: Vec<Span>) -> Self {
        Self(Arc::new(Contents { name, tracks, spans, damage: Damage::default() }))
    }

    /// A disc of one data track.
    pub(crate) fn from_image(blob: Blob, layout: Layout) -> Result<Self> {
        TocBuilder::of_image(&blob, layout)?.finish(&blob.name)
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    /// The tracks, in order. There is at least one.
    pub fn tracks(&self) -> &[Track] {
        &self.0.tracks
    }

    /// The first address after the last track.
    pub fn lead_out(&self) -> Lba {
        Lba(self.tracks().last().map_or(0, |track| track.start.0 + track.sectors))
    }

    /// The user data of a sector in a data track.
    pub fn read_data(&self, lba: Lba) -> Result<[u8; DATA_BYTES]> {
        let (mut stored, mut data) = ([0; RAW_BYTES], [0; DATA_BYTES]);
        match self.read_stored(lba, &mut stored)? {
            Some(span) => {
                let user_data = span.layout.user_data(&stored[..span.layout.size]);
                data.copy_from_slice(user_data.map_err(|cause| span.blob.error(format!("sector {} {cause}", lba.0)))?);
            }
            None if self.kind_at(lba) == Some(TrackKind::Audio) => return Err(self.error(lba, "is in an audio track")),
            None => {}
        }
        Ok(data)
    }

    /// A sector of an audio track: 588 pairs of little-endian 16-bit samples, left first.
    pub fn read_audio(&self, lba: Lba) -> Result<[u8; RAW_BYTES]> {
        let mut samples = [0; RAW_BYTES];
        let span = self.read_stored(lba, &mut samples)?;
        if self.kind_at(lba) != Some(TrackKind::Audio) {
            return Err(self.error(lba, "is in a data track"));
        }
        if span.is_some_and(|span| span.big_endian) {
            samples.chunks_exact_mut(2).for_each(<[u8]>::reverse);
        }
        Ok(samples)
    }

    /// All 2352 bytes of any sector, unscrambled. Audio is as [`Disc::read_audio`] gives it. Where the image holds only
    /// user data, the sync pattern, header and error correction are rebuilt, so every container gives the same bytes.
    pub fn read_raw(&self, lba: Lba) -> Result<[u8; RAW_BYTES]> {
        let Some(kind) = self.kind_at(lba).filter(|&kind| kind != TrackKind::Audio) else {
            return self.read_audio(lba);
        };
        let mut stored = [0; RAW_BYTES];
        Ok(match self.read_stored(lba, &mut stored)?.map_or(DATA_BYTES, |span| span.layout.size) {
            RAW_BYTES => stored,
            size => sector::build(lba, kind, &stored[..size]),
        })
    }

    /// A track as Redump stores and hashes it: the raw sectors of its gap, then its own. Each is read when asked for.
    pub fn raw_track(&self, track: &Track) -> impl ExactSizeIterator<Item = Result<[u8; RAW_BYTES]>> + use<'_> {
        (track.start.0 - track.pregap..track.start.0 + track.sectors).map(|lba| self.read_raw(Lba(lba)))
    }

    /// Whether a track comes from MP3, Vorbis or another sample rate, and so cannot have the CD's exact samples.
    pub fn is_lossy(&self, track: &Track) -> bool {
        self.span_at(track.start).is_some_and(|span| span.blob.is_lossy)
    }

    /// Compares the files that hold the data tracks with the checksums that a zip has for them. A read does not wait
    /// for that, since it takes unpacking the whole file.
    pub fn check_data_files(&self) -> Result<()> {
        self.0.spans.iter().filter(|span| span.layout.kind != TrackKind::Audio).try_for_each(|span| span.blob.check())
    }

    /// User data from a byte position, across as many sectors as it takes.
    pub(crate) fn read_bytes(&self, mut position: u64, mut into: &mut [u8]) -> Result<()> {
        while !into.is_empty() {
            let lba = Lba((position / DATA_BYTES as u64).try_into().unwrap_or(u32::MAX));
            let skip = (position % DATA_BYTES as u64) as usize;
            let (now, later) = into.split_at_mut(into.len().min(DATA_BYTES - skip));
            now.copy_from_slice(&self.read_data(lba)?[skip..][..now.len()]);
            position += now.len() as u64;
            into = later;
        }
        Ok(())
    }

    /// The name of the file that holds a sector, and whether that file ends in the middle of one.
    pub(crate) fn file_at(&self, lba: Lba) -> (&str, bool) {
        self.span_at(lba).map_or((self.name(), false), |span| {
            (&span.blob.name, !span.blob.len.is_multiple_of(span.layout.stride as u64))
        })
    }

    /// Reads a sector as it is stored, into zeroed memory. `None` is a gap that the image leaves out.
    fn read_stored(&self, lba: Lba, into: &mut [u8; RAW_BYTES]) -> Result<Option<&Span>> {
        if lba >= self.lead_out() {
            return Err(self.error(lba, "is past the end of the disc"));
        }
        let Some(span) = self.span_at(lba) else { return Ok(None) };
        let offset = u64::from(lba.0 - span.start) * span.layout.stride as u64;
        // Only the last sector of an audio file can be incomplete.
        let stored = span.blob.len.saturating_sub(offset).min(span.layout.size as u64) as usize;
        span.blob.read_exact_at(offset, &mut into[..stored])?;
        if span.layout.kind != TrackKind::Audio && sector::has_wrong_edc(&into[..span.layout.size]) {
            self.note_damage(lba);
        }
        Ok(Some(span))
    }

    fn span_at(&self, lba: Lba) -> Option<&Span> {
        self.0.spans.iter().find(|span| (span.start..span.start + span.sectors).contains(&lba.0))
    }

    fn kind_at(&self, lba: Lba) -> Option<TrackKind> {
        self.tracks().iter().find(|track| lba.0 < track.start.0 + track.sectors).map(|track| track.kind)
    }

    fn error(&self, lba: Lba, cause: &str) -> MediaError {
        MediaError::new(self.name(), format!("sector {} {cause}", lba.0))
    }
}

impl fmt::Debug for Disc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Disc").field("name", &self.name()).field("tracks", &self.tracks()).finish()
    }
}
