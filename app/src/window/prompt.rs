//! The window while the debugger has the machine. It shows the picture, and its controls work during a run.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvTimeoutError};
use spellbound_debug::History;
use spellbound_emu::Machine;

use super::backlog::Backlog;
use super::pacer::Pacer;
use super::player::Player;
use super::{Message, Order, Screen, Status};
use crate::controls::Command;
use crate::debug::{self, Visit, Window, Wish};
use crate::streams;
use spellbound_driver::Error;

struct Onlooker<'a, 'screen> {
    screen: &'a Screen<'screen>,
    orders: &'a Receiver<Order>,
    backlog: &'a mut Backlog,
    media: &'a str,
    /// Only during a run.
    pacer: Option<Pacer>,
    fast: bool,
}

impl Player<'_> {
    /// The game goes on from where the user leaves it. With no terminal there is nobody to ask, so it stays paused.
    pub(super) fn visit_debugger(&mut self, orders: &Receiver<Order>) -> Result<(), Error> {
        let (was_paused, has_terminal) = (std::mem::replace(&mut self.paused, true), io::stdin().is_terminal());
        self.show();
        if self.session.recorder().is_some() {
            streams::say("warning: what is done in the debugger is not recorded, so the recording may not replay");
        }
        let (screen, backlog, media) = (&self.screen, &mut self.backlog, &self.media);
        let onlooker = RefCell::new(Onlooker { screen, orders, backlog, media, pacer: None, fast: false });
        let commands = if has_terminal { Vec::new() } else { vec![("tasks".into(), String::new())] };
        let visit = Visit { commands, window: Some(&onlooker), ..Visit::default() };
        *self.machine = debug::visit(self.machine, self.session, visit)?.history.into_machine();
        self.paused = was_paused || !has_terminal;
        self.show();
        Ok(())
    }
}

impl Onlooker<'_, '_> {
    /// Says whether the order is to stop.
    fn obey(&mut self, order: Order) -> bool {
        match order {
            Order::Input(input) => self.backlog.push(input, self.pacer.is_none()),
            Order::FastForward(fast) => self.fast = fast,
            Order::Command(Command::Debugger | Command::Pause) => return true,
            _ => self.screen.send(Message::Notice("The debugger has the machine; quit it first".into())),
        }
        false
    }

    fn send_status(&self, paused_at: Option<u64>) {
        self.screen.send(Message::Status(Status { media: self.media.into(), paused_at }));
    }
}

impl Window for Onlooker<'_, '_> {
    fn frame_ended(&mut self, history: &mut History) -> Wish {
        let now = Instant::now();
        if self.pacer.is_none() {
            self.send_status(None);
        }
        let pacer = self.pacer.get_or_insert_with(|| Pacer::new(now));
        let due = if self.fast { now } else { now + pacer.wait(history.machine().frame_rate(), now) };
        self.screen.show(history.machine().picture());
        loop {
            match self.orders.recv_deadline(due).map(|order| self.obey(order)) {
                Ok(true) => return Wish::Interrupt,
                Ok(false) => {}
                Err(RecvTimeoutError::Disconnected) => return Wish::Close,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        for input in self.backlog.for_next_frame() {
            history.edit(move |machine| machine.input(input));
        }
        Wish::GoOn
    }

    fn rest(&mut self, machine: &Machine) {
        self.pacer = None;
        while let Ok(order) = self.orders.try_recv() {
            self.obey(order);
        }
        self.screen.show(machine.picture());
        self.send_status(Some(machine.frames()));
    }
}
