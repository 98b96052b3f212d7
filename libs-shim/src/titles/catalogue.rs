//! The manifests that are known, and which of them a disc is.

use std::collections::HashMap;

use spellbound_media::{Disc, Media, Volume, latin1};

use super::Progress;
use super::files::{self, Files};
use super::manifest::Manifest;
use super::releases::{self, Images};
use super::tracks::{self, GAP, Tracks};

pub(super) const BUILT_IN: [&str; 8] = [
    include_str!("../../manifests/demo.toml"),
    include_str!("../../manifests/liberation-rev-3.toml"),
    include_str!("../../manifests/liberation-rev-2.toml"),
    include_str!("../../manifests/liberation-rev-1.toml"),
    include_str!("../../manifests/liberation-first.toml"),
    include_str!("../../manifests/liberation-floppy.toml"),
    include_str!("../../manifests/liberation-whdload-cd32.toml"),
    include_str!("../../manifests/liberation-whdload-floppy.toml"),
];

/// Manifests. Of those that fit a disc equally well, the last that was added counts.
#[derive(Clone, Debug)]
pub struct Catalogue(Vec<Manifest>);

/// Why a disc is taken for a manifest's, from the best reason to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// Its data track, or the file that it came in, has the hash. Only [`verify`](super::verify) reads enough to know.
    Hash,
    /// It has the volume's name, and whatever is known of the length and of the marked files' sizes.
    Layout,
    /// Its data track has the length, and no more is known without reading it.
    Length,
    /// It is a folder or another image, but has most of the files at their sizes. Only `verify` looks for this.
    Files,
    /// It has only the volume's name or its files' names, so it is some other pressing of the title.
    Name,
}

/// Which disc some media is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Identity<'a> {
    /// What is known of it.
    pub manifest: &'a Manifest,
    /// How that was decided.
    pub evidence: Evidence,
}

impl Catalogue {
    /// The demo disc, and Liberation's four pressings, its floppy disks and its two WHDLoad packs.
    pub fn built_in() -> Self {
        Self(BUILT_IN.iter().map(|text| Manifest::parse(text).expect("a test parses the built-in manifests")).collect())
    }

    /// Adds a user's manifest.
    pub fn add(&mut self, manifest: Manifest) {
        self.0.insert(0, manifest);
    }

    /// Recognises a disc by its descriptor and directories, so that neither its size nor a changed file matters.
    pub fn identify(&self, media: &Media) -> Option<Identity<'_>> {
        let (disc, volume) = (media.disc()?, media.volume());
        let weigh = |manifest| Some(Identity { manifest, evidence: evidence(manifest, disc, volume)? });
        let fitting: Vec<_> = self.0.iter().filter(|manifest| manifest.medium.is_cd()).filter_map(weigh).collect();
        let best = fitting.iter().map(|identity| identity.evidence).min()?;
        let is_better = |rival: &Identity, first: &Identity| {
            best == Evidence::Layout && fits_better(rival.manifest, first.manifest, volume)
        };
        let equals = fitting.into_iter().filter(|identity| identity.evidence == best);
        equals.reduce(|first, rival| if is_better(&rival, &first) { rival } else { first })
    }

    /// Recognises the title of floppy disks or of an install by its files' names.
    pub fn identify_release(&self, media: &Media) -> Option<&Manifest> {
        self.0.iter().find(|manifest| releases::resembles(manifest, media))
    }

    /// The manifest that has the hash of a floppy image or an archive.
    pub(super) fn confirm_images(&self, images: &Images) -> Option<&Manifest> {
        self.0.iter().find(|manifest| images.confirm(manifest))
    }

    /// The manifest that has the hash of this disc's data track. `likely` is tried first.
    pub(super) fn confirm<'a>(
        &'a self,
        likely: Option<&'a Manifest>,
        tracks: &mut Tracks,
        progress: Progress,
    ) -> Option<&'a Manifest> {
        let disc = tracks.disc;
        let mut candidates = likely.into_iter().chain(&self.0).filter(|manifest| has_length(manifest, disc));
        candidates.find(|manifest| manifest.data_track().is_some_and(|track| tracks.has_hash_of(track, progress)))
    }

    /// The first manifest whose marked files are here at their sizes, with most of its others.
    pub(super) fn copied_to(&self, files: &Files) -> Option<&Manifest> {
        self.0.iter().filter(|manifest| manifest.medium.is_cd() || !manifest.marks.is_empty()).find(|manifest| {
            let sized = || manifest.files.iter().filter(|listed| listed.size.is_some());
            let here = sized().filter(|listed| files.listed(listed).map(|file| file.size()) == listed.size);
            2 * here.count() > sized().count() && has_marks(manifest, files.volume)
        })
    }
}

impl Identity<'_> {
    /// The disc's name, with no more certainty than the evidence gives.
    pub fn name(&self) -> String {
        let Self { manifest, evidence } = self;
        match evidence {
            Evidence::Hash | Evidence::Layout => manifest.name(),
            Evidence::Length => format!("probably {}", manifest.name()),
            Evidence::Files => format!("a copy of the files of {}", manifest.name()),
            Evidence::Name => format!("an unknown pressing of {}", manifest.title),
        }
    }

    /// Whether the manifest has facts about files, and they apply to this disc.
    pub fn lists_files(&self) -> bool {
        self.evidence != Evidence::Name && !self.manifest.files.is_empty()
    }

    /// What the user should know if the image lacks audio tracks that the title needs.
    pub fn audio_warning(&self, media: &Media) -> Option<String> {
        let (held, whole) = (media.disc()?.tracks().len(), self.manifest.track_count?);
        let effect = self.manifest.without_audio.as_deref().unwrap_or("its music will be missing");
        (held < whole).then(|| {
            format!(
                "the image has {held} of the disc's {whole} tracks; without its audio tracks {effect}, so give a cue \
                 sheet or CHD that has them all"
            )
        })
    }
}

fn evidence(manifest: &Manifest, disc: &Disc, volume: &Volume) -> Option<Evidence> {
    let Some(name) = &manifest.volume else {
        return (has_length(manifest, disc) && has_marks(manifest, volume)).then_some(Evidence::Length);
    };
    let knows_length = manifest.data_track().is_some() || manifest.volume_sectors.is_some();
    latin1::same_name(&latin1::encode(name), volume.name()).then(|| {
        let fits = (!knows_length || has_length(manifest, disc)) && has_marks(manifest, volume);
        if fits { Evidence::Layout } else { Evidence::Name }
    })
}

/// A rip may end with the volume, or run on through the gap before track 2.
fn has_length(manifest: &Manifest, disc: &Disc) -> bool {
    let Some(held) = tracks::data_track(disc).map(|track| track.sectors) else { return false };
    let listed = manifest.data_track().map(|track| track.sectors);
    listed == Some(held)
        || match manifest.volume_sectors {
            Some(declared) => tracks::volume_sectors(disc) == Some(declared),
            None => listed.is_some_and(|listed| listed + GAP == held),
        }
}

fn has_marks(manifest: &Manifest, volume: &Volume) -> bool {
    let size = |path| Some(volume.find(files::plain(path)).ok()??.size());
    manifest.marked_files().all(|listed| size(&listed.path) == listed.size)
}

/// Pressings with one layout, such as a disc and a patched copy, are told apart by the smallest file on which their
/// manifests differ.
fn fits_better(rival: &Manifest, first: &Manifest, volume: &Volume) -> bool {
    let firsts: HashMap<_, _> = first.files.iter().map(|listed| (files::key(&listed.path), listed)).collect();
    let pairs = rival.files.iter().filter_map(|ours| Some((ours, *firsts.get(&files::key(&ours.path))?)));
    let differing = pairs.filter(|(ours, theirs)| ours.size != theirs.size || ours.sha256 != theirs.sha256);
    differing.min_by_key(|(ours, _)| ours.size.unwrap_or(u32::MAX)).is_some_and(|(ours, theirs)| {
        let Ok(Some(file)) = volume.find(files::plain(&ours.path)) else { return false };
        files::compare(volume, &file, theirs).is_err() && files::compare(volume, &file, ours).is_ok()
    })
}
