//! Two folders of frames.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use spellbound_picture::PictureFile;
use spellbound_picture::compare::Options;

use super::{CompareOptions, words, write_diff};
use crate::host::context;
use crate::picture::load;
use spellbound_driver::Error;
use spellbound_driver::Purpose;
use spellbound_driver::Setting;
use spellbound_driver::output::{self, Kind, OutputFile};

const EXTENSIONS: [&str; 10] = ["png", "bmp", "ppm", "pgm", "pbm", "jpg", "jpeg", "iff", "ilbm", "lbm"];

/// Returns the exit status.
pub fn compare(options: &CompareOptions, mut rules: Options, folders: [&Path; 2]) -> Result<u8, Error> {
    let (pairs, unpaired) = pair_up([frames(folders[0], options)?, frames(folders[1], options)?]);
    pairs.iter().flatten().chain(&unpaired).for_each(|path| context().note_input(path, Purpose::Input));
    if let Some(diff) = &options.diff {
        output::make_folder(diff)?;
        if folders.iter().any(|folder| fs::canonicalize(folder).ok() == fs::canonicalize(diff).ok()) {
            return Err(Error::about(diff, "it is one of the folders being compared; name another for --diff"));
        }
    }
    let (given, mut settled) = (rules.placement, None);
    let (mut text, mut entries, mut compared, mut differing, mut unequal) = (String::new(), Vec::new(), 0, 0, 0);
    for [path_a, path_b] in &pairs {
        context().show_progress("comparing", entries.len() as u64, pairs.len() as u64);
        let (a, b) = (options.load(path_a)?, options.load(path_b)?);
        // One program made each folder, so a frame that would fit only somewhere else has moved.
        let sizes = [&a, &b].map(|picture| (picture.width(), picture.height()));
        rules.placement = given.or(settled.filter(|&(known, _)| known == sizes).map(|(_, axes)| axes));
        let found =
            spellbound_picture::compare::compare(&a, &b, &rules).map_err(|error| Error::about(path_a, error))?;
        if settled.is_none() && found.is_equal() && found.alignment.found {
            settled = Some((sizes, found.alignment.axes));
            text += &words::alignment(&found, &folders.map(|folder| folder.display().to_string()));
        }
        if !found.is_equal() {
            _ = writeln!(text, "{} and {}: {}", path_a.display(), path_b.display(), words::count(&found));
            let name = Path::new(path_a.file_name().unwrap_or_default()).with_extension("png");
            let diff = options.diff.as_ref().map(|folder| folder.join(name));
            let diff = OutputFile::check_option(context(), diff.as_deref(), Kind::Picture, Setting::Diff)?;
            write_diff(diff.as_ref(), &found, &a)?;
            unequal += 1;
        }
        (compared, differing) = (compared + found.compared, differing + found.differing);
        let mut entry = words::json(&found);
        entry["files"] = json!([path_a, path_b].map(|path| path.display().to_string()));
        entries.push(entry);
    }
    for path in &unpaired {
        let pixels = options.load(path)?.pixels().len();
        (compared, differing) = (compared + pixels, differing + pixels);
        _ = writeln!(text, "{} has no counterpart", path.display());
    }
    let verdict = match differing {
        0 => format!("equal: {} frames, {compared} pixels compared\n", pairs.len()),
        _ => format!(
            "different: {unequal} of {} frames differ, and {} have no counterpart\n",
            pairs.len(),
            unpaired.len()
        ),
    };
    let unpaired: Vec<_> = unpaired.iter().map(|path| path.display().to_string()).collect();
    let json = json!({"equal": differing == 0, "compared": compared, "differing": differing, "frames": entries, "unpaired": unpaired});
    options.print(verdict + &text, &json)?;
    Ok((differing > 0).into())
}

/// The pictures in a folder, in the order of the numbers in their names.
fn frames(folder: &Path, options: &CompareOptions) -> Result<Vec<PathBuf>, Error> {
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(|error| Error::about(folder, format!("cannot be read: {error}")))?;
    paths.retain(|path| {
        let named = path.extension().is_some_and(|found| EXTENSIONS.iter().any(|it| found.eq_ignore_ascii_case(it)));
        let is_frame = named || options.planes.is_some() || PictureFile::recognises(&load::head(path));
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

/// By name if the folders have a name in common, and otherwise in order.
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
