//! A disc's table of contents, and what a volume holds.

use serde::Serialize;
use spellbound_media::{Adf, Media, MediaError, Track, TrackKind, latin1};

use crate::context::Context;
use crate::media;

/// A whole disc, floppy or folder.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct MediaInfo {
    /// Its files, unless they cannot be counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volume: Option<VolumeInfo>,
    /// Why they cannot be.
    #[serde(skip)]
    pub volume_error: Option<MediaError>,
    /// The disk, if it is a floppy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floppy: Option<FloppyInfo>,
    /// The tracks, if it is a CD.
    #[serde(flatten)]
    pub toc: Option<Toc>,
}

/// A file system.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct VolumeInfo {
    /// The volume's name.
    pub name: String,
    /// How many files it has.
    pub files: usize,
    /// How many directories it has, not counting the root.
    pub directories: usize,
    /// The total size of the files.
    pub bytes: u64,
    /// The path of the script that it boots, if it has one.
    pub boot_script: Option<String>,
}

/// A floppy disk.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct FloppyInfo {
    /// Its size.
    pub bytes: usize,
    /// Whether its boot block is valid.
    pub bootable: bool,
    /// Why it is not.
    #[serde(skip)]
    pub boot_error: Option<String>,
}

/// A CD's table of contents.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Toc {
    /// The tracks, in order.
    pub tracks: Vec<TrackInfo>,
    /// The LBA after the last track.
    pub lead_out: u32,
}

/// One track of a CD.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct TrackInfo {
    /// Its number, from 1.
    pub number: u8,
    /// `audio`, `mode1` or `mode2`.
    pub kind: &'static str,
    /// Its LBA.
    pub start: u32,
    /// The sectors of the gap before it.
    pub pregap: u32,
    /// Its length.
    pub sectors: u32,
}

pub(super) fn inspect(context: &Context, media: &Media) -> MediaInfo {
    media::warn_if_unlisted(context, media);
    let (volume, volume_error) = volume(media).map_or_else(|error| (None, Some(error)), |volume| (Some(volume), None));
    let floppy = media.floppy().map(|disk| {
        let boot_error = Adf::boot_flaw(disk.bytes());
        FloppyInfo { bytes: disk.bytes().len(), bootable: boot_error.is_none(), boot_error }
    });
    let toc =
        media.disc().map(|disc| Toc { tracks: disc.tracks().iter().map(track).collect(), lead_out: disc.lead_out().0 });
    MediaInfo { volume, volume_error, floppy, toc }
}

fn volume(media: &Media) -> Result<VolumeInfo, MediaError> {
    let volume = media.volume();
    let entries = volume.walk(&volume.root())?;
    let directories = entries.iter().filter(|entry| entry.is_directory()).count();
    Ok(VolumeInfo {
        name: latin1::decode(volume.name()),
        files: entries.len() - directories,
        directories,
        bytes: entries.iter().map(|entry| u64::from(entry.size())).sum(),
        boot_script: media.boot_script().ok().map(|script| latin1::decode(&script.path())),
    })
}

fn track(&Track { number, kind, start, pregap, sectors, .. }: &Track) -> TrackInfo {
    let kind = match kind {
        TrackKind::Audio => "audio",
        TrackKind::Mode2 => "mode2",
        _ => "mode1",
    };
    TrackInfo { number, kind, start: start.0, pregap, sectors }
}
