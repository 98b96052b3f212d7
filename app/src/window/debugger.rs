//! The window while the debugger has the machine. It shows the picture, and its controls work during a run.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvTimeoutError};
use spellbound_debug::History;
use spellbound_driver::Error;
use spellbound_driver::debug::ScriptLine;
use spellbound_emu::Machine;

use super::input_queue::InputQueue;
use super::messages::{Message, Request, Status, WindowLink};
use super::pacer::Pacer;
use super::player::Player;
use crate::controls::Command;
use crate::debug::{self, PromptOptions, Window, WindowRequest};
use crate::streams;

struct DebuggerWindow<'a, 'screen> {
    screen: &'a WindowLink<'screen>,
    requests: &'a Receiver<Request>,
    inputs: &'a mut InputQueue,
    media: &'a str,
    /// Only during a run.
    pacer: Option<Pacer>,
    fast: bool,
}

impl Player<'_> {
    /// Opens the debugger's prompt in the terminal.
    ///
    /// The game goes on from where the user leaves it. With no terminal there is nobody to ask, so it stays paused.
    pub(super) fn debug(&mut self, requests: &Receiver<Request>) -> Result<(), Error> {
        streams::say(format_args!("the debugger has the machine, after {} frames", self.machine.frames()));
        self.notify("Paused; see the terminal");
        let (was_paused, has_terminal) = (std::mem::replace(&mut self.paused, true), io::stdin().is_terminal());
        self.show();
        if self.session.is_recording() {
            streams::say("warning: what is done in the debugger is not recorded, so the recording may not replay");
        }
        let (screen, inputs, media) = (&self.screen, &mut self.inputs, &self.media);
        let window = RefCell::new(DebuggerWindow { screen, requests, inputs, media, pacer: None, fast: false });
        let commands = if has_terminal { Vec::new() } else { ScriptLine::split("tasks") };
        let prompt = PromptOptions { commands, window: Some(&window), ..PromptOptions::default() };
        *self.machine = debug::prompt(self.machine, self.session, prompt)?.history.into_machine();
        self.paused = was_paused || !has_terminal;
        self.show();
        Ok(())
    }
}

impl DebuggerWindow<'_, '_> {
    /// Returns whether the request is to stop.
    fn handle(&mut self, request: Request) -> bool {
        match request {
            Request::Input(input) => self.inputs.push(input, self.pacer.is_none()),
            Request::FastForward(fast) => self.fast = fast,
            Request::Command(Command::Debugger | Command::Pause) => return true,
            _ => self.screen.send(Message::Notice("The debugger has the machine; quit it first".into())),
        }
        false
    }

    fn send_status(&self, paused_at: Option<u64>) {
        self.screen.send(Message::Status(Status { media: self.media.into(), paused_at }));
    }
}

impl Window for DebuggerWindow<'_, '_> {
    fn frame_ended(&mut self, history: &mut History) -> Option<WindowRequest> {
        let now = Instant::now();
        if self.pacer.is_none() {
            self.send_status(None);
        }
        let pacer = self.pacer.get_or_insert_with(|| Pacer::new(now));
        let due = if self.fast { now } else { now + pacer.wait(history.machine().frame_rate(), now) };
        self.screen.show(history.machine().picture());
        loop {
            match self.requests.recv_deadline(due).map(|request| self.handle(request)) {
                Ok(true) => return Some(WindowRequest::Interrupt),
                Ok(false) => {}
                Err(RecvTimeoutError::Disconnected) => return Some(WindowRequest::Close),
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        for input in self.inputs.for_next_frame() {
            history.edit(move |machine| machine.input(input));
        }
        None
    }

    fn show_paused(&mut self, machine: &Machine) {
        self.pacer = None;
        while let Ok(request) = self.requests.try_recv() {
            self.handle(request);
        }
        self.screen.show(machine.picture());
        self.send_status(Some(machine.frames()));
    }
}
