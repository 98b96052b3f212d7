//! What a session needs when somebody is playing it.

use std::path::Path;

use spellbound_emu::{Input, Machine};

use super::Session;
use crate::failure::Failure;
use crate::input::recorder::Recorder;

impl Session {
    /// The user does something, between two frames.
    pub fn input(&mut self, machine: &mut Machine, input: Input) -> Result<(), Failure> {
        machine.input(input);
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.record(machine.frames(), input))
    }

    /// The sound that was last passed on.
    pub fn sound(&self) -> &[[i16; 2]] {
        &self.sound
    }

    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }

    pub fn save_folder(&self) -> Result<&Path, Failure> {
        self.saves.folder()
    }

    /// What the player should be told of the saves since the last call.
    pub fn take_save_notices(&mut self) -> Vec<String> {
        self.saves.take_notices()
    }

    /// What the guest has written is stored first, since the state may not have it.
    pub fn load_state(&mut self, machine: &mut Machine, path: &Path) -> Result<(), Failure> {
        self.store_saves(machine)?;
        crate::state::load(machine, path)?;
        self.saves.resume(machine);
        Ok(())
    }
}
