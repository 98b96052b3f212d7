//! Two folders of frames.

use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use spellbound_picture::compare::{Options, compare};

use super::request::Request;
use super::summary::Summary;
use crate::claims::Purpose;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::{self, Kind, OutputFile};
use crate::picture::is_picture;
use crate::setting::Setting;

const EXTENSIONS: [&str; 10] = ["png", "bmp", "ppm", "pgm", "pbm", "jpg", "jpeg", "iff", "ilbm", "lbm"];

/// The result of [`folders`]. It displays as a verdict, and a line for each frame that differs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FolderComparison {
    /// Whether every frame has a counterpart that it equals.
    pub equal: bool,
    /// How many pixels were compared in all.
    pub compared: usize,
    /// How many of those differ. Every pixel of an unpaired frame does.
    pub differing: usize,
    /// The pairs, in order.
    pub frames: Vec<FramePair>,
    /// The paths of the frames that have no counterpart.
    pub unpaired: Vec<String>,
}

/// A frame of the first folder against its counterpart in the second.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FramePair {
    /// Their paths.
    pub files: [String; 2],
    /// How they compare. Its pictures have the names of the folders.
    #[serde(flatten)]
    pub summary: Summary,
}

/// Compares the pictures in two folders. They are paired by name if any name is in both, and otherwise in order.
pub fn folders(context: &Context, request: &Request, folders: [&Path; 2]) -> Result<FolderComparison> {
    let options = request.options(context)?;
    let diff_setting = context.setting(Setting::Diff);
    if request.report.is_some() {
        let report = context.setting(Setting::Report);
        return Err(Error::input(format!("{report} shows one pair of pictures; for folders, use {diff_setting}")));
    }
    let (pairs, unpaired) = pair_up([list(context, request, folders[0])?, list(context, request, folders[1])?]);
    pairs.iter().flatten().chain(&unpaired).for_each(|path| context.note_input(path, Purpose::Input));
    if let Some(diff) = &request.diff {
        output::make_folder(diff)?;
        if folders.iter().any(|folder| fs::canonicalize(folder).ok() == fs::canonicalize(diff).ok()) {
            let cause = format!("it is one of the folders being compared; name another for {diff_setting}");
            return Err(Error::about(diff, cause));
        }
    }
    let frames = compare_pairs(context, request, options, folders, &pairs);
    context.end_progress();
    let frames = frames?;
    let pixels = |path: &PathBuf| Ok(request.load(context, path)?.pixels().len());
    let unpaired_pixels = unpaired.iter().map(pixels).sum::<Result<usize>>()?;
    let compared = unpaired_pixels + frames.iter().map(|pair| pair.summary.compared).sum::<usize>();
    let differing = unpaired_pixels + frames.iter().map(|pair| pair.summary.differing).sum::<usize>();
    let unpaired = unpaired.iter().map(|path| path.display().to_string()).collect();
    Ok(FolderComparison { equal: differing == 0, compared, differing, frames, unpaired })
}

fn compare_pairs(
    context: &Context,
    request: &Request,
    mut options: Options,
    folders: [&Path; 2],
    pairs: &[[PathBuf; 2]],
) -> Result<Vec<FramePair>> {
    let (names, given) = (folders.map(Path::to_string_lossy), options.placement);
    let (mut frames, mut settled) = (Vec::new(), None);
    for paths in pairs {
        context.show_progress("comparing", frames.len() as u64, pairs.len() as u64);
        let (first, second) = (request.load(context, &paths[0])?, request.load(context, &paths[1])?);
        // One program made each folder, so the alignment of the first equal pair holds for all. A later frame that
        // would fit only somewhere else has moved, and that is a difference.
        let sizes = [&first, &second].map(|picture| (picture.width(), picture.height()));
        options.placement = given.or(settled.filter(|&(known, _)| known == sizes).map(|(_, axes)| axes));
        let found = compare(&first, &second, &options).map_err(|error| Error::about(&paths[0], error))?;
        if settled.is_none() && found.is_equal() && found.alignment.found {
            settled = Some((sizes, found.alignment.axes));
        }
        if let Some(folder) = request.diff.as_ref().filter(|_| !found.is_equal()) {
            let path = folder.join(paths[0].file_name().unwrap_or_default()).with_extension("png");
            OutputFile::check(context, &path, Kind::Picture, Setting::Diff)?.write(&found.diff(&first).to_png())?;
        }
        let files = paths.each_ref().map(|path| path.display().to_string());
        frames.push(FramePair { files, summary: Summary::new(&found, &options, [&names[0], &names[1]]) });
    }
    Ok(frames)
}

impl Display for FolderComparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (count, unpaired) = (self.frames.len(), self.unpaired.len());
        let unequal = self.frames.iter().filter(|pair| !pair.summary.equal).count();
        match self.equal {
            true => writeln!(f, "equal: {count} frames, {} pixels compared", self.compared)?,
            false => writeln!(f, "different: {unequal} of {count} frames differ, and {unpaired} have no counterpart")?,
        }
        let settled = self.frames.iter().position(|pair| pair.summary.equal && pair.summary.aligned);
        for (index, FramePair { files: [first, second], summary }) in self.frames.iter().enumerate() {
            if settled == Some(index) {
                f.write_str(&summary.describe_alignment())?;
            } else if !summary.equal {
                writeln!(f, "{first} and {second}: {}", summary.describe_count())?;
            }
        }
        self.unpaired.iter().try_for_each(|path| writeln!(f, "{path} has no counterpart"))
    }
}

/// The pictures in a folder, in the order of the numbers in their names.
fn list(context: &Context, request: &Request, folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(|error| Error::unreadable(folder, &error))?;
    paths.retain(|path| {
        let named = path.extension().is_some_and(|found| EXTENSIONS.iter().any(|it| found.eq_ignore_ascii_case(it)));
        let is_frame = named || request.planes.is_some() || is_picture(context, path);
        path.is_file() && is_frame && !stem(path).starts_with('.')
    });
    paths.sort_by_cached_key(|path| (natural_order(&stem(path)), path.clone()));
    if paths.is_empty() { Err(Error::about(folder, "there are no pictures in this folder")) } else { Ok(paths) }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A key by which `shot9` comes before `shot10`.
fn natural_order(name: &str) -> Vec<u8> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padding = |run: &[u8]| if run[0].is_ascii_digit() { 20_usize.saturating_sub(run.len()) } else { 0 };
    runs.flat_map(|run| std::iter::repeat_n(b'0', padding(run)).chain(run.iter().copied())).collect()
}

/// Returns the pairs, and the paths that are left over.
fn pair_up([first, mut second]: [Vec<PathBuf>; 2]) -> (Vec<[PathBuf; 2]>, Vec<PathBuf>) {
    let key = |path: &PathBuf| natural_order(&stem(path));
    let namesake = |path: &PathBuf, among: &[PathBuf]| among.binary_search_by_key(&key(path), key).ok();
    let by_name = first.iter().any(|path| namesake(path, &second).is_some());
    let (mut pairs, mut unpaired) = (Vec::new(), Vec::new());
    for path in first {
        match if by_name { namesake(&path, &second) } else { second.first().map(|_| 0) } {
            Some(index) => pairs.push([path, second.remove(index)]),
            None => unpaired.push(path),
        }
    }
    unpaired.append(&mut second);
    (pairs, unpaired)
}
