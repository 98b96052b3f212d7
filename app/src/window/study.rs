//! Looking into the paused machine from the window. This runs on the emulation thread, and may take as long as it
//! likes: the window goes on showing the picture.

use spellbound_debug::Past;
use spellbound_debug::why::explain;
use spellbound_emu::{Input, Machine};

use super::player::Player;
use crate::failure::Failure;
use crate::streams;

/// How far back a click looks: half a minute.
const REMEMBERED_FRAMES: u64 = 1500;

/// The last stretch of play, to be run again when a pixel is clicked.
pub struct Hindsight {
    past: Past<'static>,
    /// Where the last frame left the machine.
    moment: u64,
}

impl Hindsight {
    pub fn new(machine: &Machine) -> Self {
        Self { past: Past::new(machine), moment: machine.moment() }
    }

    /// Call when the machine has been given input.
    pub fn note_input(&mut self, machine: &Machine, input: Input) {
        self.up_to(machine).note_input(machine, input);
    }

    /// Has `run` run the machine for a frame.
    pub fn during<T>(&mut self, machine: &mut Machine, run: impl FnOnce(&mut Machine) -> T) -> T {
        self.up_to(machine).note_recent(machine, REMEMBERED_FRAMES);
        let outcome = run(machine);
        self.moment = machine.moment();
        outcome
    }

    /// It starts afresh if anything else has moved the machine, such as a state or another disc.
    fn up_to(&mut self, machine: &Machine) -> &mut Past<'static> {
        if machine.moment() != self.moment {
            *self = Self::new(machine);
        }
        &mut self.past
    }
}

impl Player<'_> {
    /// The debugger's key: opens its prompt in the terminal.
    pub(super) fn debug(&mut self, orders: &crossbeam_channel::Receiver<super::Order>) -> Result<(), Failure> {
        streams::say(format_args!("the debugger has the machine, after {} frames", self.machine.frames()));
        self.notify("Paused; see the terminal");
        self.visit_debugger(orders)
    }

    /// A click on a pixel, in the coordinates of `--screenshot`.
    pub(super) fn explain_pixel(&mut self, x: usize, y: usize) -> Result<(), Failure> {
        let Some(frame) = self.machine.frames().checked_sub(1) else { return Ok(()) };
        self.notify("Looking back...");
        match explain(self.hindsight.up_to(self.machine), frame, x, y) {
            Ok(found) => {
                self.report(found.summary());
                found.lines().iter().skip(1).for_each(|line| _ = streams::log(format_args!("  {line}")));
                let drawer = found.drawn_by().and_then(|writer| writer.blit.as_ref());
                if let Some(started) = drawer {
                    let by = if let spellbound_emu::Agent::Copper(_) = started.blit.by { " by the Copper" } else { "" };
                    self.notify(format_args!("Blit {}{by} at {}", started.blit.id, started.place.location));
                }
            }
            Err(error) => self.report(format_args!("pixel {x},{y} of frame {frame}: {error}")),
        }
        Ok(())
    }
}
