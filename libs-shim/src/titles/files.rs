//! A volume's files, found by a manifest's paths and held to its sizes and hashes.

use std::collections::HashMap;

use spellbound_media::{Entry, MediaError, Volume, latin1};

use super::check::{Comparison, Finding};
use super::hashes::{Hasher, Hashes};
use super::manifest::File;

/// Every file, with the tables that keep a look-up quick however many there are.
pub(super) struct Files<'a> {
    pub volume: &'a Volume,
    pub all: Vec<Entry>,
    by_path: HashMap<Vec<u8>, Vec<Entry>>,
    by_name: HashMap<Vec<u8>, Entry>,
}

impl<'a> Files<'a> {
    pub fn of(volume: &'a Volume) -> Result<Self, MediaError> {
        let all = volume.files(&volume.root())?;
        let (mut by_path, mut by_name) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for file in &all {
            by_path.entry(latin1::folded(&file.path())).or_default().push(file.clone());
            by_name.entry(latin1::folded(file.name())).or_insert_with(|| file.clone());
        }
        Ok(Self { volume, all, by_path, by_name })
    }

    /// The file at this path, in any letter case. An exact match comes first.
    pub fn at(&self, path: &str) -> Option<&Entry> {
        self.by_path.get(&key(path))?.iter().min_by_key(|file| file.path() != plain(path))
    }

    pub fn listed(&self, listed: &File) -> Option<&Entry> {
        self.at(&listed.path).or_else(|| self.by_name.get(&key(&listed.path)).filter(|_| listed.anywhere))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.volume.read(self.at(path).ok_or("it is missing")?).map_err(cause)
    }

    /// The paths of the files whose names have one of these endings, in any letter case.
    pub fn ending_in(&self, endings: &[&str]) -> Vec<String> {
        let paths = self.all.iter().map(|file| latin1::decode(&file.path()));
        paths.filter(|path| endings.iter().any(|ending| path.to_lowercase().ends_with(ending))).collect()
    }
}

/// A manifest's path as [`Entry::path`] gives it. It may have had a volume's name, or backslashes.
pub(super) fn plain(path: &str) -> Vec<u8> {
    latin1::encode(path.rsplit(':').next().unwrap_or(path).replace('\\', "/").trim_start_matches('/'))
}

/// What every spelling of a path has in common.
pub(super) fn key(path: &str) -> Vec<u8> {
    latin1::folded(&plain(path))
}

/// An error's text without the name of the media, which is the same for every check.
pub(super) fn cause(error: MediaError) -> String {
    error.cause().to_owned()
}

pub(super) fn hashes(volume: &Volume, file: &Entry) -> Result<Hashes, MediaError> {
    let mut hasher = Hasher::default();
    for chunk in volume.chunks(file) {
        hasher.add(&chunk?);
    }
    Ok(hasher.finish())
}

pub(super) fn compare(volume: &Volume, file: &Entry, listed: &File) -> Finding {
    let sized = Comparison::default().fact("size", Some(file.size()), listed.size);
    if listed.sha1.is_none() && listed.sha256.is_none() {
        return sized.finding();
    }
    let Hashes { sha1, sha256 } = hashes(volume, file).map_err(cause)?;
    sized.hash("SHA-1", &sha1, listed.sha1.as_ref()).hash("SHA-256", &sha256, listed.sha256.as_ref()).finding()
}
