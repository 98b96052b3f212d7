//! Writes down every fact that a manifest can hold of a disc.

use spellbound_media::hunk::HunkFile;
use spellbound_media::{Disc, Media, TrackKind, latin1};

use super::files::{self, Files, cause};
use super::manifest::{Contents, File, Manifest, Math, Model, Track};
use super::tracks::{self, TrackHashes, Tracks};
use super::{Catalogue, Progress, calls, facts};

const MATH: &str = "libs/math.library";
/// The first entries of a sine table.
const FIRST_SINES: [u8; 6] = [0, 0, 0, 201, 1, 146];

/// The manifest of a disc as it is. A known title keeps its name and advice. The error says what cannot be read.
pub fn record(catalogue: &Catalogue, media: &Media, progress: Progress) -> Result<Manifest, String> {
    let disc = media.disc().ok_or("a manifest describes a CD, and this is not one")?;
    let (files, mut tracks) = (Files::of(media.volume()).map_err(cause)?, Tracks::of(disc));
    let (likely, volume) = (catalogue.identify(media).map(|it| it.manifest), latin1::decode(media.volume().name()));
    let confirmed = catalogue.confirm(likely, &mut tracks, progress);
    let known = confirmed.or(likely);
    let mut manifest = Manifest {
        pressing: confirmed.and_then(|it| it.pressing.clone()),
        volume: Some(volume.clone()),
        volume_sectors: tracks::volume_sectors(disc),
        track_count: known.and_then(|it| it.track_count).max(Some(disc.tracks().len())),
        without_audio: known.and_then(|it| it.without_audio.clone()),
        boot_frames: known.and_then(|it| it.boot_frames),
        contents: Some(Contents {
            files: files.all.len(),
            bytes: files.all.iter().map(|it| u64::from(it.size())).sum(),
        }),
        objects: facts::objects(&files).ok().filter(|objects| objects.files > 0),
        tracks: record_tracks(disc, &mut tracks, progress)?,
        animations: facts::animations(&files).into_iter().map(|(animation, _)| animation).collect(),
        ..Manifest::new(known.map_or(volume, |it| it.title.clone()))
    };
    let mut largest_program = 0;
    for (done, file) in (0..).zip(&files.all) {
        progress("files", done, files.all.len() as u64);
        let (path, hashes) = (latin1::decode(&file.path()), files::hashes(files.volume, file).map_err(cause)?);
        // A name that is used twice, or that a manifest cannot spell, could not be found again.
        if files.at(&path) != Some(file) {
            continue;
        }
        if let Some(hunks) = files.volume.is_load_file(file).then(|| facts::hunks(&files, &path).ok()).flatten() {
            match facts::library(&path, &hunks) {
                Ok(library) => manifest.libraries.push(library),
                Err(_) => manifest.programs.push(facts::program(&path, &hunks)),
            }
            if path.eq_ignore_ascii_case(MATH) {
                manifest.math = math(media, &path, &hunks);
            }
            if file.size() > largest_program {
                (largest_program, manifest.marks) = (file.size(), vec![path.clone()]);
            }
        }
        let (size, sha1, sha256) = (Some(file.size()), Some(hashes.sha1), Some(hashes.sha256));
        manifest.files.push(File { path, anywhere: false, size, sha1, sha256 });
    }
    Ok(manifest)
}

/// Lossy sound says nothing of the pressing, and is left out.
fn record_tracks(disc: &Disc, tracks: &mut Tracks, progress: Progress) -> Result<Vec<Track>, String> {
    let mut listed = Vec::new();
    for track in disc.tracks().iter().filter(|track| !disc.is_lossy(track)) {
        let audio = track.kind == TrackKind::Audio;
        let sectors = track.sectors + if audio { track.pregap } else { 0 };
        let TrackHashes { raw, user_data } = tracks.hashes(track, sectors, progress)?;
        let (sha1, sha256) = raw.map(|hashes| (hashes.sha1, hashes.sha256)).unzip();
        let user_data_sha1 = user_data.map(|hashes| hashes.sha1);
        listed.push(Track { number: track.number, audio, sectors, sha1, sha256, user_data_sha1 });
    }
    Ok(listed)
}

fn math(media: &Media, path: &str, hunks: &HunkFile) -> Option<Math> {
    let sine_offset = hunks.hunks[0].data.windows(FIRST_SINES.len()).position(|bytes| bytes == FIRST_SINES)?;
    let table = facts::sine_table(hunks, sine_offset).ok()?;
    let exact_sines = facts::exact_sines(&table).ok()?;
    let holds = |model: &Model| calls::compare(media, *model, &table).is_ok();
    let models = [Model::Rotate, Model::Project].into_iter().filter(holds).collect();
    Some(Math { path: path.into(), sine_offset, exact_sines, models })
}
