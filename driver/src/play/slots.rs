//! The states that are kept beside a game's saves.

use std::path::PathBuf;
use std::time::SystemTime;

use spellbound_emu::{Input, Picture};

use super::game::{Play, opposite};
use crate::error::{Error, Result};
use crate::{advice, state};

/// How many slots there are. Slot 0 is the quick state.
pub const SLOTS: usize = 9;

/// What a slot holds.
#[derive(Clone, Debug)]
pub struct SlotContents {
    /// The frame that was showing.
    pub picture: Picture,
    /// Seconds of emulated time since power-on.
    pub seconds: f64,
    /// When it was saved.
    pub saved: Option<SystemTime>,
}

impl Play {
    /// Writes the machine's state to a slot, and returns the file's path.
    ///
    /// The keyboard only sends changes, so a key that is down now is released in the state, or it would stick.
    pub fn save_slot(&mut self, slot: usize) -> Result<PathBuf> {
        let mut machine = self.machine().clone();
        let keys = machine.held().into_iter().filter(|press| matches!(press, Input::Key(..)));
        let releases: Vec<_> = keys.filter_map(opposite).collect();
        releases.iter().for_each(|&release| machine.input(release));
        self.session().save_slot(&machine, slot, &releases)
    }

    /// Goes on from a slot's state, where history begins again. Follow it with [`Play::hold`].
    pub fn load_slot(&mut self, slot: usize) -> Result<()> {
        self.store_saves()?;
        let mut machine = self.debugger.observer().0.clone();
        machine.add_floppies(&self.floppies);
        self.session().load_slot(&mut machine, slot)?;
        self.debugger.replace_machine(machine);
        Ok(())
    }

    /// What is in a slot, if anything is.
    pub fn slot(&mut self, slot: usize) -> Result<Option<SlotContents>> {
        let (path, context) = (self.session().slot_path(slot)?, self.session().context().clone());
        let Ok(file) = path.metadata() else { return Ok(None) };
        let mut machine = self.machine().clone();
        machine.add_floppies(&self.floppies);
        let loaded = machine.load_state(&state::read(&context, &path)?);
        loaded.map_err(|error| Error::about(&path, advice::state_error(&context, &error)))?;
        let seconds = machine.frames() as f64 / machine.frame_rate();
        Ok(Some(SlotContents { picture: machine.picture(), seconds, saved: file.modified().ok() }))
    }
}
