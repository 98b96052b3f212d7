//! What the player shares with the debugger's host, so that the window stays alive while a command runs the machine.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvTimeoutError};
use spellbound_debug::History;
use spellbound_debug::debugger::Host;

use crate::signals;
use crate::window::input_queue::InputQueue;
use crate::window::job::{JobKind, Ticket};
use crate::window::link::WindowLink;
use crate::window::messages::{Request, Status};
use crate::window::pacer::Pacer;

pub struct Desk {
    pub requests: Receiver<Request>,
    /// Those that came while a command was running.
    pub deferred: VecDeque<Request>,
    pub inputs: InputQueue,
    pub window: WindowLink,
    /// As it was last shown.
    pub status: Status,
    pub is_fast: bool,
    pub job: Option<Arc<Ticket>>,
    /// The job was typed in the terminal, so Ctrl-C stops the job and not the program.
    pub is_terminals: bool,
    /// Only while a job runs frames.
    pub pacer: Option<Pacer>,
}

pub struct DeskHost(pub Rc<RefCell<Desk>>);

/// Whether it can wait for the end of a run that may have none.
fn can_wait(request: &Request) -> bool {
    match request {
        Request::Job(job) => matches!(job.ticket.kind, JobKind::Look | JobKind::Question),
        other => matches!(other, Request::Volume(_) | Request::TerminalPrompt),
    }
}

impl Host for DeskHost {
    fn frame_ended(&mut self, history: &mut History) {
        let desk = &mut *self.0.borrow_mut();
        let Some(job) = desk.job.clone().filter(|job| job.kind == JobKind::Move) else { return };
        job.frame_done();
        let (now, picture) = (Instant::now(), history.machine().picture().into());
        desk.window.show(Status { picture, timeline: history.timeline(), is_paused: false, ..desk.status.clone() });
        let pacer = desk.pacer.get_or_insert_with(|| Pacer::new(now));
        let due = if desk.is_fast { now } else { now + pacer.wait(history.machine().frame_rate(), now) };
        loop {
            match desk.requests.recv_deadline(due) {
                Ok(Request::Input(input)) => desk.inputs.push(input, false),
                Ok(Request::FastForward(is_fast)) => desk.is_fast = is_fast,
                Ok(request) => {
                    if !can_wait(&request) {
                        job.cancel();
                    }
                    desk.deferred.push_back(request);
                }
                Err(RecvTimeoutError::Disconnected) => return job.cancel(),
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        for input in desk.inputs.for_next_frame() {
            history.edit(move |machine| machine.input(input));
        }
    }

    fn take_interrupt(&mut self) -> bool {
        let desk = self.0.borrow();
        desk.is_terminals && signals::take_ctrl_c() || desk.job.as_ref().is_some_and(|job| job.must_stop())
    }
}
