//! What a session needs when somebody is playing it.

use std::path::{Path, PathBuf};

use spellbound_emu::{Input, Machine};

use super::Session;
use crate::error::{Error, Result};
use crate::output::{self, Kind, OutputFile};
use crate::state;

impl Session {
    /// The user does something, between two frames.
    pub fn input(&mut self, machine: &mut Machine, input: Input) -> Result<()> {
        machine.input(input);
        self.record_input(machine.frames(), input)
    }

    pub(crate) fn record_input(&mut self, frame: u64, input: Input) -> Result<()> {
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.record(frame, input))
    }

    /// The machine has gone back to the start of this frame, and will go on differently.
    pub(crate) fn forget_input_after(&mut self, frame: u64) -> Result<()> {
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.go_back(frame))
    }

    /// Adds input that has been scheduled to the recording, if there is one.
    pub(crate) fn record_scheduled(&mut self, frame: u64, input: Input) {
        self.recorder.iter_mut().for_each(|recorder| recorder.schedule(frame, input));
    }

    /// The machine has been put back to a snapshot, so the guest has the saves of that time.
    pub(crate) fn resume_saves(&mut self, machine: &Machine) {
        self.saves.resume(machine);
    }

    /// Keeps the latest second of sound for [`Session::take_sound`].
    pub(crate) fn hold_sound(&mut self) {
        self.held_sound = Some(Vec::new());
    }

    /// The sound that has been passed on since the last call, in the session of a [`Play`](crate::play::Play).
    pub fn take_sound(&mut self) -> Vec<[i16; 2]> {
        self.held_sound.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The sound that was last passed on.
    pub fn sound(&self) -> &[[i16; 2]] {
        &self.sound
    }

    /// Whether the input is being recorded.
    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// What the player should be told of the saves since the last call.
    pub fn take_save_notices(&mut self) -> Vec<String> {
        self.saves.take_notices()
    }

    /// Loads a state. What the guest has written is stored first, since the state may not have it.
    pub fn load_state(&mut self, machine: &mut Machine, path: &Path) -> Result<()> {
        self.store_saves(machine)?;
        state::load_quietly(&self.context, machine, path)?;
        self.saves.resume(machine);
        Ok(())
    }

    /// Writes a state to one of the slots beside the game's saves, and returns its path. `given` is the input that this
    /// copy of the machine has had, and the recorded one has not.
    pub(crate) fn save_slot(&mut self, machine: &Machine, slot: usize, given: &[Input]) -> Result<PathBuf> {
        let path = self.slot_path(slot)?;
        path.parent().map_or(Ok(()), output::make_folder)?;
        state::save(machine, &OutputFile::check(&self.context, &path, Kind::State, "the quick state")?)?;
        if !self.options.disks.is_empty() {
            self.saves.note_places()?;
        }
        self.recorder.iter_mut().for_each(|recorder| recorder.set_bookmark(slot, machine.frames(), given));
        Ok(path)
    }

    /// Loads a slot's state. A recording goes back with the machine, so that it still replays as one run.
    pub(crate) fn load_slot(&mut self, machine: &mut Machine, slot: usize) -> Result<()> {
        let path = self.slot_path(slot)?;
        if !path.exists() {
            let place = if slot == 0 { String::new() } else { format!(" in slot {slot}") };
            return Err(Error::input(format!("no state has been saved for this media{place}")));
        }
        if self.recorder.as_ref().is_some_and(|recorder| !recorder.has_bookmark(slot)) {
            return Err(Error::input("a recording can go back only to a state that was saved during it"));
        }
        self.load_state(machine, &path)?;
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.return_to_bookmark(slot))
    }

    /// The notes file for the labels that a player types.
    pub(crate) fn labels_path(&self) -> Result<PathBuf> {
        Ok(self.saves.folder()?.join("notes").join("notes.toml"))
    }

    pub(crate) fn slot_path(&self, slot: usize) -> Result<PathBuf> {
        let name = if slot == 0 { "quick.state".into() } else { format!("slot-{slot}.state") };
        Ok(self.saves.folder()?.join("states").join(name))
    }
}
