//! Finding files by the names that people type, and reading files of any size.

use std::collections::VecDeque;

use super::{Entry, Volume};
use crate::error::Result;
use crate::latin1;

/// A program's volume is its folder, which may be a whole home directory. A search opens no more directories once it
/// has seen this many entries. The identity of a saved state's media depends on the number.
const MAX_SEARCHED: usize = 20_000;
const CHUNK_SIZE: usize = 1 << 20;

impl Volume {
    /// Every file, the nearest to the root first. Unlike [`Volume::walk`] this never fails: it skips a directory that
    /// cannot be read, and stops early in a huge folder.
    pub fn search(&self) -> impl Iterator<Item = Entry> {
        let (mut waiting, mut seen) = (VecDeque::from([self.root()]), 1);
        std::iter::from_fn(move || {
            loop {
                let entry = waiting.pop_front()?;
                if !entry.is_directory() {
                    return Some(entry);
                } else if seen < MAX_SEARCHED {
                    let children = self.list(&entry).unwrap_or_default();
                    seen += children.len();
                    waiting.extend(children);
                }
            }
        })
    }

    /// The files that have this name in any letter case, the nearest to the root first.
    pub fn files_named(&self, name: &str) -> impl Iterator<Item = Entry> + use<'_> {
        let name = latin1::encode(name);
        self.search().filter(move |file| latin1::same_name(file.name(), &name))
    }

    /// The file or directory at a path from the root as a user types it: it may follow a device or volume name, and may
    /// have `.` steps and backslashes.
    pub fn resolve(&self, path: &str) -> Result<Option<Entry>> {
        let path = path.rsplit(':').next().unwrap_or(path);
        let steps: Vec<_> = path.split(['/', '\\']).filter(|step| *step != ".").collect();
        match self.find(latin1::encode(path))? {
            None => self.find(latin1::encode(&steps.join("/"))),
            found => Ok(found),
        }
    }

    /// The file at a path, as [`Volume::resolve`] takes it. A name alone finds its file in any directory.
    pub fn find_file(&self, name: &str) -> Result<Option<Entry>> {
        let at_path = self.resolve(name)?.filter(|entry| !entry.is_directory());
        let path = name.rsplit(':').next().unwrap_or(name).trim_start_matches("./");
        Ok(at_path.or_else(|| if path.contains('/') { None } else { self.files_named(path).next() }))
    }

    /// Every file below a directory in the order of [`Volume::walk`], or `top` itself if it is a file.
    pub fn files(&self, top: &Entry) -> Result<Vec<Entry>> {
        Ok(self.walk(top)?.into_iter().chain([top.clone()]).filter(|entry| !entry.is_directory()).collect())
    }

    /// A file of any size, a megabyte at a time.
    pub fn chunks(&self, file: &Entry) -> impl Iterator<Item = Result<Vec<u8>>> {
        (0..file.size()).step_by(CHUNK_SIZE).map(|offset| {
            let mut chunk = vec![0; CHUNK_SIZE.min((file.size() - offset) as usize)];
            self.read_at(file, offset, &mut chunk).map(|_| chunk)
        })
    }
}
