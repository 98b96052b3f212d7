//! The emulation thread: runs frames at their own rate, and answers the window between them.

use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use spellbound_debug::RecentHistory;
use spellbound_driver::{Error, Session};
use spellbound_emu::{Controller, Input, Machine, Port};

use super::args::WindowArgs;
use super::input_queue::InputQueue;
use super::messages::{Message, Request, Status, WindowLink, name_of};
use super::pacer::Pacer;
use crate::controls::Command;
use crate::host::context;
use crate::speaker::Speaker;
use crate::streams;

/// How often a paused machine looks for Ctrl-C.
const PAUSED_WAKE: Duration = Duration::from_millis(100);
/// The least time between two pictures in fast forward.
const FAST_PICTURE: Duration = Duration::from_millis(20);

pub struct Player<'a> {
    pub(super) machine: &'a mut Machine,
    pub(super) session: &'a mut Session,
    pub(super) media: String,
    pub(super) history: RecentHistory,
    pub(super) screen: WindowLink<'a>,
    speaker: Option<Speaker>,
    ports: [Controller; 2],
    pub(super) inputs: InputQueue,
    pub(super) paused: bool,
    fast: bool,
    shown_at: Instant,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        machine: &'a mut Machine,
        session: &'a mut Session,
        options: &WindowArgs,
        ports: [Controller; 2],
        screen: WindowLink<'a>,
    ) -> Self {
        Self {
            history: RecentHistory::new(machine),
            media: name_of(session.options()),
            machine,
            session,
            screen,
            speaker: if options.mute { None } else { Speaker::open() },
            ports,
            inputs: InputQueue::default(),
            paused: options.paused,
            fast: false,
            shown_at: Instant::now(),
        }
    }

    /// Runs until the session is over or the window has gone.
    pub(super) fn run(mut self, requests: &Receiver<Request>) -> Result<(), Error> {
        // An input script plugs in its own controllers, so those of the settings are left out.
        if self.session.options().input.is_none() {
            self.plug_in();
        }
        self.show();
        let mut due = Instant::now();
        let mut pacer = Pacer::new(due);
        while !self.session.is_over(self.machine) {
            match requests.recv_deadline(if self.paused { Instant::now() + PAUSED_WAKE } else { due }) {
                Ok(Request::Command(Command::Debugger)) => self.debug(requests)?,
                Ok(request) => self.handle(request)?,
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) if self.paused => {}
                Err(RecvTimeoutError::Timeout) => {
                    self.run_frame()?;
                    let now = Instant::now();
                    due = if self.fast { now } else { now + pacer.wait(self.machine.frame_rate(), now) };
                }
            }
            for notice in self.session.take_save_notices() {
                self.notify(notice);
            }
        }
        Ok(())
    }

    fn plug_in(&mut self) {
        let usual = [(Port::One, Controller::Mouse), (Port::Two, Controller::Pad)];
        for ((port, _), controller) in usual.into_iter().zip(self.ports).filter(|(usual, wanted)| usual.1 != *wanted) {
            self.inputs.push(Input::Plug(port, controller), false);
        }
    }

    fn run_frame(&mut self) -> Result<(), Error> {
        for input in self.inputs.for_next_frame() {
            self.session.input(self.machine, input)?;
            self.history.record_input(self.machine, input);
        }
        self.history.record_frame(self.machine, |machine| self.session.run_frame(machine))?;
        if !self.fast && !self.paused {
            self.speaker.take_if(|speaker| !speaker.play(self.session.sound()));
        }
        if !self.fast || self.shown_at.elapsed() >= FAST_PICTURE {
            self.shown_at = Instant::now();
            self.screen.show(self.machine.picture());
        }
        Ok(())
    }

    fn handle(&mut self, request: Request) -> Result<(), Error> {
        match request {
            Request::Start => {}
            Request::Input(input) => self.inputs.push(input, self.paused),
            Request::FastForward(fast) => self.fast = fast,
            Request::Pixel(x, y) => self.explain_pixel(x, y)?,
            Request::Boot(path) => self.boot(&path)?,
            Request::Command(command) => {
                self.command(command)?;
                self.show();
            }
        }
        Ok(())
    }

    /// A file that cannot be written or read here is reported, and the game goes on.
    fn command(&mut self, command: Command) -> Result<(), Error> {
        let outcome = match command {
            Command::Screenshot => self.screenshot(),
            Command::SaveState => self.save_state(),
            Command::LoadState => self.load_state(),
            Command::NextFloppy => Ok(self.next_floppy()?),
            Command::Pause => {
                self.paused ^= true;
                return self.session.store_saves(self.machine);
            }
            Command::FrameAdvance => {
                return if std::mem::replace(&mut self.paused, true) { self.run_frame() } else { Ok(()) };
            }
            Command::Reset => {
                self.inputs.push(Input::Reset, false);
                self.notify("Reset");
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.report(outcome.unwrap_or_else(|failure| failure.to_string()));
        Ok(())
    }

    /// It does not wait in the queue, so that each of several presses moves on by one.
    fn next_floppy(&mut self) -> Result<String, Error> {
        let Some(input @ Input::Disk(_, Some(disk))) = self.machine.next_floppy() else {
            return Ok("There is no other floppy disk; give more with --disk".into());
        };
        self.session.input(self.machine, input)?;
        Ok(format!("Disk {} of {} goes into DF0:", disk + 1, self.machine.floppy_counts().1))
    }

    /// Switches on a new machine of the same kind. The files that belong to the old run end with it.
    fn boot(&mut self, path: &Path) -> Result<(), Error> {
        self.session.store_saves(self.machine)?;
        let sound = self.speaker.is_some();
        let options = self.session.options().for_other_media(path);
        match Session::start_with(context(), &options, |config| config.sound = sound) {
            Ok((machine, session)) => {
                let mut old_machine = std::mem::replace(self.machine, machine);
                if let Err(failure) = std::mem::replace(self.session, session).finish(&mut old_machine, Ok(())) {
                    self.report(failure);
                }
                (self.media, self.paused) = (name_of(&options), false);
                self.inputs = InputQueue::default();
                self.plug_in();
                self.show();
            }
            Err(failure) => self.report(failure),
        }
        Ok(())
    }

    /// Brings the window's picture and title up to date.
    pub(super) fn show(&self) {
        self.screen.show(self.machine.picture());
        let paused_at = self.paused.then(|| self.machine.frames());
        self.screen.send(Message::Status(Status { media: self.media.clone(), paused_at }));
    }

    /// Says it in the window.
    pub(super) fn notify(&self, text: impl Display) {
        self.screen.send(Message::Notice(text.to_string()));
    }

    /// Says it in the window and in the terminal.
    pub(super) fn report(&self, text: impl Display) {
        streams::say(&text);
        self.notify(text);
    }
}
