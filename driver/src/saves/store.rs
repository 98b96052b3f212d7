//! Putting one save in its file without erasing what another instance, or a later run, has put there.

use std::collections::BTreeMap;
use std::fs;

use spellbound_emu::{Merged, merge_saves};

use super::game::mark;
use super::home::Home;
use super::versions::{Version, VersionKind, Versions};
use crate::error::Result;
use crate::setting::Command;

/// A save that a guest has made.
pub struct Change {
    pub name: String,
    pub bytes: Vec<u8>,
    /// What the guest had before, if it had anything that we know of.
    pub base: Option<Vec<u8>>,
    /// Names one unbroken stretch of play: a run, up to the loading of a state.
    pub author: String,
    /// What the save that it replaces is kept as, unless that is another's.
    pub replaces: VersionKind,
}

/// A version that was kept because parts of it gave way.
struct Displaced {
    version: Version,
    author: Option<String>,
    conflicts: Vec<String>,
}

#[derive(Default)]
pub struct Store {
    displaced: BTreeMap<String, Displaced>,
}

impl Store {
    /// Returns what to tell the user, if another's save had to give way.
    pub fn write(&mut self, home: &Home, change: &Change) -> Result<Option<String>> {
        let (_deferral, _lock, file) = (home.context.host().defer_exit(), home.open()?, home.file(&change.name));
        let (versions, theirs) = (Versions::of(&home.folder, file), home.folder.read(file)?);
        let Merged { bytes, conflicts } = match &theirs {
            Some(theirs) if Some(theirs) != change.base.as_ref() && *theirs != change.bytes => {
                merge_saves(&change.name, change.base.as_deref(), &change.bytes, theirs)
                    .unwrap_or_else(|| Merged { bytes: change.bytes.clone(), conflicts: vec![file.into()] })
            }
            _ => Merged { bytes: change.bytes.clone(), conflicts: Vec::new() },
        };
        if bytes != change.bytes {
            versions.add(&change.bytes, VersionKind::Unmerged)?;
        }
        if theirs.as_ref() == Some(&bytes) {
            return Ok(None);
        }
        let kind = if conflicts.is_empty() { change.replaces } else { VersionKind::Kept };
        let author = theirs.filter(|_| kind == VersionKind::Kept).and_then(|theirs| author_of(&versions, &theirs));
        let Some(version) = versions.replace(&bytes, kind)? else { return Ok(None) };
        // A failure to note the author is ignored: it only means that more versions are kept than need be.
        fs::write(versions.author_file(), format!("{} {}", mark(&bytes, 8), change.author)).ok();
        if kind != VersionKind::Kept {
            return Ok(None);
        }
        let notice = format!(
            "{} held a save that this run had not seen; {} keeps it as {file}@{}",
            versions.current().display(),
            home.context.command(Command::ListSaves),
            version.number
        );
        let new = Displaced { version, author: author.filter(|author| *author != change.author), conflicts };
        // Two instances that save by turns would fill the disk, so only the other's latest version is kept.
        let outdated = self.displaced.remove(file);
        let outdated = outdated
            .filter(|old| old.author.is_some() && (&old.author, &old.conflicts) == (&new.author, &new.conflicts));
        self.displaced.insert(file.into(), new);
        Ok(match outdated {
            Some(old) => {
                fs::remove_file(old.version.path).ok();
                None
            }
            None => Some(notice),
        })
    }
}

fn author_of(versions: &Versions, bytes: &[u8]) -> Option<String> {
    let note = fs::read_to_string(versions.author_file()).ok()?;
    Some(note.strip_prefix(&mark(bytes, 8))?.trim().to_owned())
}
