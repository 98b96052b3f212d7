//! Holds a disc to every fact of its manifest.

use spellbound_media::{Media, MediaError};

use super::check::{Check, Comparison, Finding, Verdict};
use super::files::{self, Files};
use super::manifest::{Animation, Library, Manifest, Math, Model, Program};
use super::releases::Images;
use super::tracks::Tracks;
use super::{Catalogue, Evidence, Identity, Progress, calls, facts};

/// Which disc some media is, and what holds of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification<'a> {
    /// `None` if no manifest fits.
    pub identity: Option<Identity<'a>>,
    /// The first is whether the pressing is known.
    pub checks: Vec<Check>,
}

/// Identifies the media, reading all of it, and makes each check that applies. The error is for directories that cannot
/// be walked: a file or track that cannot be read only fails its check.
pub fn verify<'a>(catalogue: &'a Catalogue, media: &Media, progress: Progress) -> Result<Verification<'a>, MediaError> {
    let (files, mut tracks) = (Files::of(media.volume())?, media.disc().map(Tracks::of));
    let likely = catalogue.identify(media);
    let by = |evidence| move |manifest| Identity { manifest, evidence };
    let confirmed =
        tracks.as_mut().and_then(|tracks| catalogue.confirm(likely.map(|it| it.manifest), tracks, progress));
    let images = Images::of(media);
    let found = [
        confirmed.or_else(|| catalogue.confirm_images(&images)).map(by(Evidence::Hash)),
        likely,
        catalogue.copied_to(&files).map(by(Evidence::Files)),
        catalogue.identify_release(media).map(by(Evidence::Name)),
    ];
    let identity = found.into_iter().flatten().min_by_key(|identity| identity.evidence);
    let mut checks = vec![Check::new("pressing", pressing(identity))];
    let Some(Identity { manifest, evidence }) = identity.filter(|it| it.evidence != Evidence::Name) else {
        return Ok(Verification { identity, checks });
    };
    match tracks.as_mut().filter(|_| evidence != Evidence::Files) {
        Some(tracks) => {
            let count = manifest.track_count.map(|whole| track_count(tracks.disc.tracks().len(), whole));
            let each = manifest.tracks.iter().map(|listed| tracks.check(listed, progress));
            checks.extend(count.into_iter().chain(each).map(|check| Check { is_of_tracks: true, ..check }));
        }
        None if !manifest.medium.is_cd() && evidence == Evidence::Hash => checks.extend(images.check(manifest)),
        None if !manifest.medium.is_cd() => {}
        None => checks.push(Check::not_applicable("tracks", "this is not an image of the disc itself")),
    }
    let facts = file_facts(manifest, &files, evidence, progress);
    checks
        .extend(facts.into_iter().map(|check| if evidence == Evidence::Hash { blame_manifest(check) } else { check }));
    checks.extend(
        manifest.math.iter().flat_map(|math| math.models.iter().map(|&model| call(media, &files, math, model))),
    );
    Ok(Verification { identity, checks })
}

fn pressing(identity: Option<Identity>) -> Finding {
    let identity = identity.ok_or("no manifest fits it, so it is unverified")?;
    let reason = match identity.evidence {
        Evidence::Hash if !identity.manifest.medium.is_cd() => "its file's hash",
        Evidence::Hash => "its data track's hash",
        Evidence::Layout => "its volume's name and layout",
        Evidence::Length => "its length",
        Evidence::Files => "their names and sizes",
        Evidence::Name => return Err(format!("{}, so it is unverified", identity.name())),
    };
    Ok(format!("{}, by {reason}", identity.name()))
}

fn track_count(held: usize, whole: usize) -> Check {
    if held < whole {
        return Check::not_applicable("tracks", format!("the image has only {held} of the disc's {whole}"));
    }
    Check::new("tracks", Comparison::default().fact("count", Some(held), Some(whole)).finding())
}

/// Turns a failure into a warning. The files of a track with the right hash are right, so the manifest or our reader is not.
fn blame_manifest(check: Check) -> Check {
    if check.verdict != Verdict::Failed {
        return check;
    }
    let why = format!("warning: the disc is good, so the manifest or our reader is wrong: {}", check.detail);
    Check { blames_manifest: true, ..Check::not_applicable(check.name, why) }
}

fn file_facts(manifest: &Manifest, files: &Files, evidence: Evidence, progress: Progress) -> Vec<Check> {
    let mut checks = Vec::new();
    if let Some(contents) = manifest.contents.as_ref().filter(|_| evidence != Evidence::Files) {
        let counted = Comparison::default().fact("files", Some(files.all.len()), Some(contents.files));
        let bytes = files.all.iter().map(|file| u64::from(file.size())).sum();
        checks.push(Check::new("contents", counted.fact("bytes", Some(bytes), Some(contents.bytes)).finding()));
    }
    if manifest.files.is_empty() {
        checks.push(Check::not_applicable("files", "nothing is known of this pressing's files"));
    }
    for (done, listed) in (0..).zip(&manifest.files) {
        progress("files", done, manifest.files.len() as u64);
        let file = files.listed(listed).ok_or_else(|| "it is missing".to_owned());
        checks.push(Check::new(&listed.path, file.and_then(|file| files::compare(files.volume, file, listed))));
    }
    checks.extend(manifest.libraries.iter().map(|it| Check::new(format!("{} tag", it.path), library(files, it))));
    checks.extend(manifest.programs.iter().map(|it| Check::new(format!("{} hunks", it.path), program(files, it))));
    checks.extend(manifest.math.iter().map(|it| Check::new(format!("{} sines", it.path), sines(files, it))));
    if let Some(listed) = &manifest.objects {
        let finding = facts::objects(files).and_then(|found| {
            let counted = Comparison::default().fact("files", Some(found.files), Some(listed.files));
            counted.fact("objects", Some(found.objects), Some(listed.objects)).finding()
        });
        checks.push(Check::new("objects", finding));
    }
    if !manifest.animations.is_empty() {
        let found = facts::animations(files);
        let check = |listed: &Animation| Check::new(format!("animation {}", listed.name), animation(&found, listed));
        checks.extend(manifest.animations.iter().map(check));
    }
    checks
}

fn library(files: &Files, listed: &Library) -> Finding {
    let found = facts::library(&listed.path, &facts::hunks(files, &listed.path)?)?;
    let quoted = |id: &Option<String>| id.as_ref().map(|id| format!("{:?}", id.trim()));
    Comparison::default()
        .fact("id", quoted(&found.id), quoted(&listed.id))
        .fact("version", found.version, listed.version)
        .fact("base size", found.base_size, listed.base_size)
        .fact("exports", found.exports, listed.exports)
        .finding()
}

fn program(files: &Files, listed: &Program) -> Finding {
    let found = facts::program(&listed.path, &facts::hunks(files, &listed.path)?);
    Comparison::default()
        .fact("code hunks", found.code_hunks, listed.code_hunks)
        .fact("data hunks", found.data_hunks, listed.data_hunks)
        .fact("BSS hunks", found.bss_hunks, listed.bss_hunks)
        .fact("code bytes", found.code_bytes, listed.code_bytes)
        .fact("relocations", found.relocations, listed.relocations)
        .finding()
}

fn sine_table(files: &Files, math: &Math) -> Result<facts::SineTable, String> {
    facts::sine_table(&facts::hunks(files, &math.path)?, math.sine_offset)
}

fn sines(files: &Files, math: &Math) -> Finding {
    let exact = facts::exact_sines(&sine_table(files, math)?)?;
    Comparison::default().fact("exact entries", Some(exact), Some(math.exact_sines)).finding()
}

fn animation(found: &[(Animation, Option<&str>)], listed: &Animation) -> Finding {
    let (found, error) = found.iter().find(|(it, _)| listed.sha256.starts(&it.sha256)).ok_or_else(|| {
        format!("none of the {} animations in .sty and .asp files has SHA-256 {}", found.len(), listed.sha256)
    })?;
    let mut comparison = Comparison::default().hash("SHA-256", &found.sha256, Some(&listed.sha256));
    for (what, found, listed) in [
        ("work area", &found.work_area_sha256, &listed.work_area_sha256),
        ("picture", &found.picture_sha256, &listed.picture_sha256),
    ] {
        if listed.is_some() {
            comparison = comparison.hash(what, found.as_ref().ok_or(error.unwrap_or_default())?, listed.as_ref());
        }
    }
    comparison.finding()
}

/// This check fails even on a disc that is known to be good, since it tests the emulator as much as the manifest.
fn call(media: &Media, files: &Files, math: &Math, model: Model) -> Check {
    let name = format!("{} {}", math.path, format!("{model:?}").to_lowercase());
    Check::new(name, sine_table(files, math).and_then(|table| calls::compare(media, model, &table)))
}
