//! Playing frames, giving input and going back.

use std::path::PathBuf;

use spellbound_debug::History;
use spellbound_debug::debugger::{Debugger, Host};
use spellbound_emu::{Input, Machine};

use super::brought::Brought;
use crate::debug::{self, Interpreter, Output, SessionHost};
use crate::error::Result;
use crate::session::Session;

/// The front end's host, which is asked whether to stop while the debugger runs the machine.
pub struct FrontEnd(Box<dyn Host>);

impl Host for FrontEnd {
    fn frame_ended(&mut self, history: &mut History) {
        self.0.frame_ended(history);
    }

    fn take_interrupt(&mut self) -> bool {
        self.0.take_interrupt()
    }

    fn is_closing(&self) -> bool {
        self.0.is_closing()
    }
}

/// The debugger of a [`Play`].
pub type PlayDebugger = Debugger<SessionHost<Session, FrontEnd>>;

/// A machine, its session and its past.
pub struct Play {
    /// For looking, stepping and moving in time.
    pub debugger: PlayDebugger,
    interpreter: Interpreter,
    pub(super) brought: Brought,
}

/// The release of a press, or the press of a release.
pub fn opposite(input: Input) -> Option<Input> {
    match input {
        Input::Pad(button, pressed) => Some(Input::Pad(button, !pressed)),
        Input::SecondPad(button, pressed) => Some(Input::SecondPad(button, !pressed)),
        Input::Key(key, pressed) => Some(Input::Key(key, !pressed)),
        Input::Mouse(button, pressed) => Some(Input::Mouse(button, !pressed)),
        _ => None,
    }
}

impl Play {
    /// History begins at the machine's present moment.
    pub fn new(machine: Machine, mut session: Session, front_end: Box<dyn Host>) -> Self {
        session.hold_sound();
        let interpreter = Interpreter::new(session.context());
        let mut debugger = debug::configure(session, machine, FrontEnd(front_end));
        debugger.keep_timeline();
        let mut play = Self { debugger, interpreter, brought: Brought::default() };
        play.read_labels().unwrap_or_else(|error| play.session().context().warn(error));
        play
    }

    /// The machine as it is now.
    pub fn machine(&self) -> &Machine {
        self.debugger.machine()
    }

    /// The session.
    pub fn session(&mut self) -> &mut Session {
        self.debugger.host_mut().session()
    }

    /// See [`Session::is_over`]. It is also over once an output has failed while the debugger ran.
    pub fn is_over(&mut self) -> bool {
        let (machine, host) = self.debugger.observer();
        host.has_failed() || host.session().is_over(machine)
    }

    /// Plays a frame, or the rest of one. If the machine has been further, that is forgotten.
    pub fn run_frame(&mut self) -> Result<()> {
        self.forget_future()?;
        self.debugger.play_frame(|machine, host| host.session().run_frame(machine))
    }

    /// The user does something. A recording has it at the start of the frame, so give it between two.
    pub fn input(&mut self, input: Input) -> Result<()> {
        self.forget_future()?;
        self.debugger.edit(move |machine| machine.input(input));
        let frame = self.machine().frames();
        self.session().record_input(frame, input)
    }

    /// Adds floppy disks to those that the game has, unless they are among them, and returns the number of the first,
    /// counting from 0. It puts none in a drive.
    pub fn add_disks(&mut self, paths: &[PathBuf]) -> Result<u8> {
        self.forget_future()?;
        let (machine, host) = self.debugger.observer();
        let (floppies, first) = host.session().add_disks(machine, paths)?;
        self.brought.floppies.grow_to(floppies);
        self.forget_future().map(|()| first)
    }

    /// Releases and presses whatever it takes for just these to be held, as is needed after a jump in time.
    pub fn hold(&mut self, presses: &[Input]) -> Result<()> {
        let held = self.machine().held();
        let releases = held.iter().filter(|press| !presses.contains(press)).filter_map(|&press| opposite(press));
        let changes = releases.chain(presses.iter().copied().filter(|press| !held.contains(press)));
        changes.into_iter().try_for_each(|input| self.input(input))
    }

    /// Goes back by some frames, but not beyond the start of the timeline. Returns whether it has moved.
    pub fn rewind(&mut self, frames: u64) -> Result<bool> {
        self.store_saves()?;
        let timeline = self.debugger.timeline();
        let goal = timeline.present.saturating_sub(frames).max(timeline.first);
        if goal < timeline.present {
            self.debugger.seek_frame(goal);
        }
        Ok(goal < timeline.present)
    }

    /// See [`Session::store_saves`].
    pub fn store_saves(&mut self) -> Result<()> {
        let (machine, host) = self.debugger.observer();
        host.session().store_saves(machine)
    }

    /// Runs a line of the debugger's prompt. Returns whether it asks to leave the debugger.
    pub fn execute(&mut self, line: &str, output: &mut dyn Output) -> Result<bool> {
        self.interpreter.execute(&mut self.debugger, line, output)?;
        let has_quit = self.interpreter.has_quit(&self.debugger);
        if has_quit {
            self.interpreter = Interpreter::new(self.interpreter.context());
        }
        Ok(has_quit)
    }

    /// Gives the machine and the session back for [`Session::finish`], with any failure of an output.
    pub fn into_parts(mut self) -> (Machine, Session, Result<()>) {
        let (forgotten, notes) = (self.forget_future(), self.debugger.notes().clone());
        self.session().set_notes(notes);
        let (history, host) = self.debugger.into_parts();
        let (session, outcome) = host.into_session();
        (history.into_machine(), session, outcome.and(forgotten))
    }

    /// From now on the machine has all that the player has brought.
    pub(super) fn give_brought(&mut self) {
        let brought = self.brought.clone();
        self.debugger.edit(move |machine| brought.give(machine));
    }

    /// A recording goes back with the machine, so that it still replays as one run.
    fn forget_future(&mut self) -> Result<()> {
        if self.debugger.history().is_replaying || self.machine().floppy_counts().1 < self.brought.floppies.count() {
            self.give_brought();
        }
        let frames = self.machine().frames();
        self.session().forget_input_after(frames)
    }
}
