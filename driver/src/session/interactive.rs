//! What a session needs when somebody is playing it.

use std::path::Path;

use spellbound_emu::{Input, Machine};

use super::Session;
use crate::error::Result;
use crate::input::Recorder;

impl Session {
    /// The user does something, between two frames.
    pub fn input(&mut self, machine: &mut Machine, input: Input) -> Result<()> {
        machine.input(input);
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.record(machine.frames(), input))
    }

    /// The sound that was last passed on.
    pub fn sound(&self) -> &[[i16; 2]] {
        &self.sound
    }

    /// The recorder of input, if there is one.
    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }

    /// The game's folder of saves, in which other files may be kept too.
    pub fn save_folder(&self) -> Result<&Path> {
        self.saves.folder()
    }

    /// What the player should be told of the saves since the last call.
    pub fn take_save_notices(&mut self) -> Vec<String> {
        self.saves.take_notices()
    }

    /// Loads a state. What the guest has written is stored first, since the state may not have it.
    pub fn load_state(&mut self, machine: &mut Machine, path: &Path) -> Result<()> {
        self.store_saves(machine)?;
        crate::state::load(&self.context, machine, path)?;
        self.saves.resume(machine);
        Ok(())
    }
}
