//! Tracks, hashed in a way that does not depend on their container.

use std::collections::HashMap;

use spellbound_media::{Disc, Lba, SynthesisedTrack, Track, TrackKind};

use super::check::{Check, Comparison, Finding};
use super::files::cause;
use super::hashes::{Hasher, Hashes};
use super::{Progress, manifest};

pub(super) const GAP: u32 = SynthesisedTrack::PREGAP;

/// The hashes of a track. Either set is absent if the image cannot give it.
#[derive(Clone)]
pub(super) struct TrackHashes {
    /// Of whole sectors, as Redump hashes them.
    pub raw: Option<Hashes>,
    /// Of 2048 bytes from each, as an ISO file holds them.
    pub user_data: Option<Hashes>,
}

/// A disc's tracks. Their hashes are cached, since pressings of one length are tried in turn.
pub(super) struct Tracks<'a> {
    pub disc: &'a Disc,
    known: HashMap<(u8, u32), Result<TrackHashes, String>>,
}

pub(super) fn data_track(disc: &Disc) -> Option<&Track> {
    disc.tracks().iter().find(|track| track.kind != TrackKind::Audio)
}

/// The length that the ISO 9660 descriptor gives its volume.
pub(super) fn volume_sectors(disc: &Disc) -> Option<u32> {
    const DESCRIPTOR: u32 = 16;
    const BIG_ENDIAN_SPACE_SIZE: usize = 84;
    let sector = disc.read_data(Lba(data_track(disc)?.start.0 + DESCRIPTOR)).ok()?;
    sector[BIG_ENDIAN_SPACE_SIZE..].first_chunk().copied().map(u32::from_be_bytes)
}

impl<'a> Tracks<'a> {
    pub fn of(disc: &'a Disc) -> Self {
        Self { disc, known: HashMap::new() }
    }

    /// Whether the listed data track has a hash, and is this disc's.
    pub fn has_hash_of(&mut self, listed: &manifest::Track, progress: Progress) -> bool {
        let has_hash = listed.sha1.is_some() || listed.sha256.is_some() || listed.user_data_sha1.is_some();
        has_hash && data_track(self.disc).is_some_and(|track| self.compare(track, listed, progress).is_ok())
    }

    pub fn check(&mut self, listed: &manifest::Track, progress: Progress) -> Check {
        let (disc, name) = (self.disc, format!("track {}", listed.number));
        match disc.tracks().iter().find(|track| track.number == listed.number) {
            None if listed.audio => Check::not_applicable(name, "the image does not have it"),
            None => Check::new(name, Err("it is missing".into())),
            Some(track) if (track.kind == TrackKind::Audio) != listed.audio => {
                Check::new(name, Err(format!("it should be {}", if listed.audio { "audio" } else { "data" })))
            }
            Some(track) if disc.is_lossy(track) => {
                Check::not_applicable(name, "it is MP3, Vorbis or resampled, so its samples are not the disc's")
            }
            Some(track) => Check::new(name, self.compare(track, listed, progress)),
        }
    }

    /// A data track is right if either its raw sectors or its user data are: one of them is rebuilt from the other.
    fn compare(&mut self, track: &Track, listed: &manifest::Track, progress: Progress) -> Finding {
        let gap = listed.sectors.checked_sub(track.sectors);
        if listed.audio && gap != Some(track.pregap) && gap != Some(GAP) {
            return Err(format!("{} sectors, not {}", track.pregap + track.sectors, listed.sectors));
        }
        let (sha1, sha256, cooked) = (listed.sha1.as_ref(), listed.sha256.as_ref(), listed.user_data_sha1.as_ref());
        if sha1.is_none() && sha256.is_none() && cooked.is_none() {
            let length = Some(track.sectors).filter(|_| !listed.audio).unwrap_or(listed.sectors);
            return Comparison::default().fact("sectors", Some(length), Some(listed.sectors)).finding();
        }
        let TrackHashes { raw, user_data } = self.hashes(track, listed.sectors, progress)?;
        let raw = raw.filter(|_| sha1.is_some() || sha256.is_some());
        let raw = raw.map(|it| Comparison::default().hash("SHA-1", &it.sha1, sha1).hash("SHA-256", &it.sha256, sha256));
        let user_data = user_data.filter(|_| cooked.is_some());
        let user_data = user_data.map(|it| Comparison::default().hash("user data SHA-1", &it.sha1, cooked));
        let findings: Vec<_> = raw.into_iter().chain(user_data).map(Comparison::finding).collect();
        let right: Vec<_> = findings.iter().flatten().cloned().collect();
        let wrong: Vec<_> = findings.into_iter().filter_map(Result::err).collect();
        match (right.is_empty(), wrong.is_empty()) {
            (false, _) => Ok(format!("{} sectors, {}", listed.sectors, right.join(", "))),
            (_, true) => Err(format!("only {} of its {} sectors can be read", track.sectors, listed.sectors)),
            _ if listed.audio => Err(wrong.join("; ") + "; a rip made with another drive offset differs too"),
            _ => Err(wrong.join("; ")),
        }
    }

    /// Hashes this many sectors, which for sound end with the track and for data start with it. Rips differ in whether they
    /// keep a gap, or the sectors after the volume's end, so those count as zeros where the image lacks them.
    pub fn hashes(&mut self, track: &Track, sectors: u32, progress: Progress) -> Result<TrackHashes, String> {
        let disc = self.disc;
        self.known.entry((track.number, sectors)).or_insert_with(|| read(disc, track, sectors, progress)).clone()
    }
}

fn read(disc: &Disc, track: &Track, sectors: u32, progress: Progress) -> Result<TrackHashes, String> {
    let (name, is_audio) = (format!("track {}", track.number), track.kind == TrackKind::Audio);
    let (mut raw, mut user_data) = (Some(Hasher::default()), (!is_audio).then(Hasher::default));
    let (start, end) = (i64::from(track.start.0), i64::from(track.start.0 + track.sectors));
    let first = if is_audio { end - i64::from(sectors) } else { start };
    for done in 0..sectors {
        if done % 256 == 0 {
            progress(&name, done.into(), sectors.into());
        }
        let at = first + i64::from(done);
        let lba = (start - i64::from(track.pregap)..end).contains(&at).then_some(Lba(at as u32));
        match (lba, &mut raw) {
            (Some(lba), Some(raw)) => raw.add(&disc.read_raw(lba).map_err(cause)?),
            (None, Some(raw)) if is_audio => raw.add(&[0; 2352]),
            _ => raw = None,
        }
        user_data = user_data.and_then(|mut hasher| {
            hasher.add(&lba.map_or(Ok([0; 2048]), |lba| disc.read_data(lba)).ok()?);
            Some(hasher)
        });
    }
    Ok(TrackHashes { raw: raw.map(Hasher::finish), user_data: user_data.map(Hasher::finish) })
}
