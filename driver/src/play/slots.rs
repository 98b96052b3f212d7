//! The states that are kept beside a game's saves.

use std::path::PathBuf;
use std::time::SystemTime;

use spellbound_emu::{Input, StatePreview};

use super::game::{Play, opposite};
use crate::error::{Error, Result};
use crate::{advice, state};

/// How many slots there are. Slot 0 is the quick state.
pub const SLOTS: usize = 9;

/// What a slot holds.
#[derive(Clone, Debug)]
pub struct SlotContents {
    /// Its picture and its time.
    pub preview: StatePreview,
    /// When it was saved.
    pub saved: Option<SystemTime>,
}

impl Play {
    /// Writes the machine's state to a slot, and returns the file's path.
    ///
    /// The keyboard only sends changes, so a key that is down now is released in the state, or it would stick.
    pub fn save_slot(&mut self, slot: usize) -> Result<PathBuf> {
        if self.machine().fault().is_some() {
            return Err(Error::input(
                "a game that has stopped is not saved, since it could not go on; rewind it first",
            ));
        }
        let mut machine = self.machine().clone();
        let keys = machine.held().into_iter().filter(|press| matches!(press, Input::Key(..)));
        let releases: Vec<_> = keys.filter_map(opposite).collect();
        releases.iter().for_each(|&release| machine.input(release));
        self.session().save_slot(&machine, slot, &releases)
    }

    /// Goes on from a slot's state, where history begins again. Follow it with [`Play::hold`].
    ///
    /// Floppy disks that the state had after the game's present ones are added, if they are where they were.
    pub fn load_slot(&mut self, slot: usize) -> Result<()> {
        self.store_saves()?;
        let mut machine = self.debugger.observer().0.clone();
        self.brought.give(&mut machine);
        if let Some(contents) = (machine.floppy_counts().1 > 0).then(|| self.slot(slot)).transpose()?.flatten() {
            let (own, names) = (machine.floppy_names(), contents.preview.floppy_names);
            if self.brought.floppies.count() > 0 && !own.starts_with(&names) && !names.starts_with(&own) {
                let remedy = "open the game again, and load it before you add any";
                return Err(Error::input(format!("that state was saved with other floppy disks; {remedy}")));
            }
            if let lacked @ [_, ..] = &self.session().disks_lacked(&machine, &names)[..] {
                let (floppies, _) = self.session().add_disks(&machine, lacked)?;
                self.brought.floppies.grow_to(floppies);
                self.brought.give(&mut machine);
            }
        }
        self.session().load_slot(&mut machine, slot)?;
        self.debugger.replace_machine(machine);
        Ok(())
    }

    /// What is in a slot, if anything is.
    pub fn slot(&mut self, slot: usize) -> Result<Option<SlotContents>> {
        let (path, context) = (self.session().slot_path(slot)?, self.session().context().clone());
        let Ok(file) = path.metadata() else { return Ok(None) };
        let preview = self.machine().preview_state(&state::read(&context, &path)?);
        let preview = preview.map_err(|error| Error::about(&path, advice::state_error(&context, &error)))?;
        Ok(Some(SlotContents { preview, saved: file.modified().ok() }))
    }
}
