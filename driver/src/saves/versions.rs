//! Earlier versions of a save: `versions/NAME/NUMBER-KIND` in the game's folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;

use super::folder::{self, Folder};
use super::game::real_path;
use crate::error::{Error, Result};

/// This many are kept of each kind but [`VersionKind::Kept`].
const MAX_VERSIONS: usize = 5;

/// Why an earlier version is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VersionKind {
    /// The guest wrote over it in the course of a run.
    Recent,
    /// The guest wrote over it after leaving it alone for some time, so it is not from the middle of a save.
    Settled,
    /// A run started from it.
    Start,
    /// What a guest wrote, before another's saves were merged in.
    Unmerged,
    /// It gave way to a guest that had never seen it, or to a restore. It is never deleted.
    Kept,
}

impl VersionKind {
    const ALL: [Self; 5] = [Self::Recent, Self::Settled, Self::Start, Self::Unmerged, Self::Kept];

    /// Its name in a listing, and in the name of its file.
    pub fn word(self) -> &'static str {
        match self {
            Self::Recent => "recent",
            Self::Settled => "settled",
            Self::Start => "start",
            Self::Unmerged => "unmerged",
            Self::Kept => "kept",
        }
    }
}

pub struct Version {
    pub number: u32,
    pub kind: VersionKind,
    pub path: PathBuf,
}

/// The history of one save. Whoever changes it holds the folder's lock.
pub struct Versions {
    current: PathBuf,
    folder: PathBuf,
}

impl Versions {
    pub fn of(folder: &Folder, name: &str) -> Self {
        Self { current: folder.0.join(name), folder: folder.0.join("versions").join(name) }
    }

    /// The saves that have a history.
    pub fn names(folder: &Folder) -> Vec<String> {
        folder::list(&folder.0.join("versions")).unwrap_or_default()
    }

    /// The oldest first.
    pub fn list(&self) -> Vec<Version> {
        let parse = |name: String| {
            let (number, word) = name.split_once('-')?;
            let kind = VersionKind::ALL.into_iter().find(|kind| kind.word() == word)?;
            Some(Version { number: number.parse().ok()?, kind, path: self.folder.join(&name) })
        };
        let mut versions: Vec<_> =
            folder::list(&self.folder).unwrap_or_default().into_iter().filter_map(parse).collect();
        versions.sort_by_key(|version| version.number);
        versions
    }

    fn next(&self, kind: VersionKind) -> io::Result<Version> {
        fs::create_dir_all(&self.folder)?;
        let number = self.list().last().map_or(1, |last| last.number.saturating_add(1));
        Ok(Version { number, kind, path: self.folder.join(format!("{number}-{}", kind.word())) })
    }

    /// Makes these bytes the save. What it held becomes a version of this kind, which is returned.
    pub fn replace(&self, bytes: &[u8], kind: VersionKind) -> Result<Option<Version>> {
        // A link is followed, so that the file is replaced and not the link.
        let (target, mut displaced) = (real_path(&self.current), None);
        let keep_old = || {
            if target.is_file() {
                let version = self.next(kind)?;
                fs::hard_link(&target, &version.path).or_else(|_| folder::write(&version.path, &fs::read(&target)?))?;
                folder::sync_folder(&self.folder);
                displaced = Some(version);
            }
            Ok(())
        };
        folder::replace(&target, bytes, keep_old).map_err(|error| Error::unwritable(&self.current, error))?;
        self.prune(kind);
        Ok(displaced)
    }

    /// Adds a version, and leaves the save as it is.
    pub fn add(&self, bytes: &[u8], kind: VersionKind) -> Result<()> {
        let added = self.next(kind).and_then(|version| folder::write(&version.path, bytes));
        added.map(|()| self.prune(kind)).map_err(|error| Error::unwritable(&self.current, error))
    }

    fn prune(&self, kind: VersionKind) {
        let versions =
            self.list().into_iter().rev().filter(|version| version.kind == kind && kind != VersionKind::Kept);
        versions.skip(MAX_VERSIONS).for_each(|version| drop(fs::remove_file(version.path)));
    }

    /// The file that says who wrote the save last.
    pub fn author_file(&self) -> PathBuf {
        self.folder.join("author")
    }

    pub fn current(&self) -> &Path {
        &self.current
    }
}
