//! The labels and comments that a player types, which are kept without being asked.

use std::path::PathBuf;

use spellbound_debug::Notes;

use super::game::Play;
use crate::error::{Error, Result};
use crate::text_file::{TextKind, read_text};
use crate::{notes, output};

impl Play {
    /// Gives an instruction this label and this comment, in place of any that the player gave it before. An empty one
    /// is taken away. Follow it with [`Play::keep_labels`].
    pub fn annotate(&mut self, address: u32, label: &str, comment: &str) -> Result<()> {
        let shown = |play: &Self| -> Result<(String, String)> {
            let line = play.debugger.listing(address, 1)?.remove(0);
            Ok((line.label.unwrap_or_default(), line.instruction.comment.unwrap_or_default()))
        };
        let (label, comment, before) = (label.trim(), comment.trim(), self.debugger.notes().clone());
        if label != shown(self)?.0 && self.debugger.names().iter().any(|name| name == label) {
            return Err(Error::input(format!(
                "{label} already names something else; choose another, or remove it there"
            )));
        }
        // A name that is refused must not cost the old one.
        if !label.is_empty() {
            before.clone().label(self.machine(), address, label, None).map_err(Error::input)?;
        }
        self.forget_label(address, before)?;
        let (old_label, old_comment) = shown(self)?;
        if !label.is_empty() && label != old_label {
            self.debugger.set_label(address, label, None)?;
        }
        if !comment.is_empty() && comment != old_comment {
            self.debugger.set_comment(address, comment)?;
        }
        match label.is_empty() && !old_label.is_empty() {
            true => Err(Error::input(format!("{old_label} stays, since it is the program's or a notes file's own"))),
            false => Ok(()),
        }
    }

    fn forget_label(&mut self, address: u32, mut notes: Notes) -> Result<()> {
        let (path, context) = (self.session().labels_path()?, self.session().context().clone());
        if path.is_file() {
            notes::remove(&context, &mut notes, &path, self.machine(), address)?;
            self.debugger.set_notes(notes);
        }
        Ok(())
    }

    /// Adds any new labels and comments to a notes file beside the game's saves, and returns its path if there were
    /// some. Every later [`Play`] of the game reads it.
    pub fn keep_labels(&mut self) -> Result<Option<PathBuf>> {
        if self.debugger.notes().unsaved().is_empty() {
            return Ok(None);
        }
        let (path, mut notes) = (self.session().labels_path()?, self.debugger.notes().clone());
        path.parent().map_or(Ok(()), output::make_folder)?;
        notes::save(self.session().context(), &mut notes, &path)?;
        self.debugger.set_notes(notes);
        Ok(Some(path))
    }

    pub(super) fn read_labels(&mut self) -> Result<()> {
        let Some(path) = self.session().labels_path().ok().filter(|path| path.is_file()) else { return Ok(()) };
        let (text, mut notes) =
            (read_text(self.session().context(), &path, TextKind::NOTES)?, self.debugger.notes().clone());
        notes.add(&path.display().to_string(), text.as_bytes()).map_err(Error::input)?;
        self.debugger.set_notes(notes);
        Ok(())
    }
}
