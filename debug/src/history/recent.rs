//! The last stretch of a run that has no end, such as a game that is being played.

use spellbound_emu::{Input, Machine};

use super::Past;

/// Half a minute of PAL frames.
const REMEMBERED_FRAMES: u64 = 1500;

/// Remembers about the last half minute of a machine that somebody else owns, so that a pixel can be explained.
pub struct RecentHistory {
    past: Past<'static>,
    /// The moment at which the last frame left the machine.
    moment: u64,
}

impl RecentHistory {
    /// Begins at the machine's present moment.
    pub fn new(machine: &Machine) -> Self {
        Self { past: Past::new(machine), moment: machine.moment() }
    }

    /// Records input that the machine has just been given.
    pub fn record_input(&mut self, machine: &Machine, input: Input) {
        self.past(machine).record_input(machine, input);
    }

    /// Records the frame for which `run` runs the machine.
    pub fn record_frame<T>(&mut self, machine: &mut Machine, run: impl FnOnce(&mut Machine) -> T) -> T {
        self.past(machine).record_recent(machine, REMEMBERED_FRAMES);
        let outcome = run(machine);
        self.moment = machine.moment();
        outcome
    }

    /// The run up to now. It begins again if anything else has moved the machine, such as the loading of a state.
    pub fn past(&mut self, machine: &Machine) -> &mut Past<'static> {
        if machine.moment() != self.moment {
            *self = Self::new(machine);
        }
        &mut self.past
    }
}
