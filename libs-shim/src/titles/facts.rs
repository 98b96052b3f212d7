//! Reads the facts of libraries, programs, objects and animations off a volume, in a manifest's own terms.

use std::f64::consts::TAU;

use spellbound_media::hunk::{self, HunkFile, HunkKind};
use spellbound_media::{latin1, rnc};

use super::files::{Files, cause};
use super::hashes::sha256;
use super::manifest::{Animation, Library, Objects, Program};
use crate::anim;
use crate::x3g::Group;

/// Open, Close, Expunge and one that is reserved.
const STANDARD_VECTORS: usize = 4;
/// Entries in a whole turn.
pub(super) const TURN: usize = 512;

pub(super) type SineTable = [i16; TURN];

pub(super) fn hunks(files: &Files, path: &str) -> Result<HunkFile, String> {
    hunk::parse(path, &files.read(path)?).map_err(cause)
}

pub(super) fn library(path: &str, file: &HunkFile) -> Result<Library, String> {
    let tag = file.residents().into_iter().next().ok_or("it has no resident tag")?;
    Ok(Library {
        path: path.into(),
        id: Some(latin1::decode(tag.id_string.trim_ascii())),
        version: Some(tag.version),
        base_size: tag.base_size,
        exports: tag.exports.len().checked_sub(STANDARD_VECTORS),
    })
}

pub(super) fn program(path: &str, file: &HunkFile) -> Program {
    let of = |kind| file.hunks.iter().filter(move |hunk| hunk.kind == kind);
    Program {
        path: path.into(),
        code_hunks: Some(of(HunkKind::Code).count()),
        data_hunks: Some(of(HunkKind::Data).count()),
        bss_hunks: Some(of(HunkKind::Bss).count()),
        code_bytes: Some(of(HunkKind::Code).map(|hunk| hunk.data.len()).sum()),
        relocations: Some(file.hunks.iter().map(|hunk| hunk.relocations.len()).sum()),
    }
}

pub(super) fn sine_table(file: &HunkFile, offset: usize) -> Result<SineTable, String> {
    let bytes = file.hunks[0].data.get(offset..).and_then(<[u8]>::first_chunk::<{ 2 * TURN }>);
    let bytes = bytes.ok_or_else(|| format!("its first hunk has no room for a table at {offset:#x}"))?;
    Ok(std::array::from_fn(|n| i16::from_be_bytes([bytes[2 * n], bytes[2 * n + 1]])))
}

/// How many entries are the rounded sine in 2.14 fixed point. The others may be one away.
pub(super) fn exact_sines(table: &SineTable) -> Result<usize, String> {
    let error = |n: usize| (f64::from(table[n]) - (16384.0 * (TAU * n as f64 / TURN as f64).sin()).round()).abs();
    match (0..TURN).find(|&n| error(n) > 1.0) {
        Some(n) => Err(format!("entry {n} is {} away from the sine", error(n))),
        None => Ok((0..TURN).filter(|&n| error(n) == 0.0).count()),
    }
}

pub(super) fn objects(files: &Files) -> Result<Objects, String> {
    let paths = files.ending_in(&[".x3g", ".x3d"]);
    let count = |path: &String| {
        let group = files.read(path).and_then(|bytes| Group::parse(&bytes).map_err(|error| error.to_string()));
        group.map(|group| group.objects.len()).map_err(|cause| format!("{path}: {cause}"))
    };
    Ok(Objects { files: paths.len(), objects: paths.iter().map(count).sum::<Result<_, _>>()? })
}

/// Each packed `FORM ANIM` of the `.sty` bundles and `.asp` files, named for its place, and any error in its first frame.
pub(super) fn animations(files: &Files) -> Vec<(Animation, Option<&'static str>)> {
    let mut found = Vec::new();
    for path in files.ending_in(&[".sty", ".asp"]) {
        let streams = files.read(&path).and_then(|bytes| rnc::streams(&path, &bytes).map_err(cause));
        for stream in streams.iter().flatten().filter(|stream| anim::is_animation(&stream.contents)) {
            let frame = anim::first_frame(&stream.contents);
            let animation = Animation {
                name: format!("{path}+{:#x}", stream.packed.start),
                sha256: sha256(&stream.contents),
                work_area_sha256: frame.as_ref().ok().map(|frame| sha256(&frame.work_area)),
                picture_sha256: frame.as_ref().ok().map(|frame| sha256(&frame.ppm)),
            };
            found.push((animation, frame.err()));
        }
    }
    found
}
