//! The two ends of the line between the window and the emulation thread.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crossbeam_channel::{Receiver, Sender, unbounded};
use spellbound_debug::debugger::Stop;
use spellbound_driver::Result;
use spellbound_driver::play::Play;

use super::job::{Job, JobKind, Ticket, Work};
use super::messages::{Message, Request, Status};

#[derive(Default)]
struct Latest {
    status: Option<Status>,
    /// The job in hand, unless it is a quick one.
    job: Option<Arc<Ticket>>,
}

/// The emulation thread's way to the window.
#[derive(Clone)]
pub struct WindowLink {
    messages: Sender<Message>,
    latest: Arc<Mutex<Latest>>,
    wake: Arc<dyn Fn() + Send + Sync>,
    /// It stops every job.
    pub is_closing: Arc<AtomicBool>,
}

/// The window's way to the emulation thread, which ends once this is dropped.
pub struct Link {
    requests: Sender<Request>,
    pub messages: Receiver<Message>,
    window: WindowLink,
    /// The jobs that have not ended.
    tickets: RefCell<Vec<Weak<Ticket>>>,
}

/// `wake` has the window drawn again.
pub fn connect(wake: impl Fn() + Send + Sync + 'static) -> (Link, WindowLink, Receiver<Request>) {
    let ((requests, taken), (sent, messages)) = (unbounded(), unbounded());
    let window =
        WindowLink { messages: sent, latest: Arc::default(), wake: Arc::new(wake), is_closing: Arc::default() };
    (Link { requests, messages, window: window.clone(), tickets: RefCell::default() }, window, taken)
}

impl WindowLink {
    pub fn send(&self, message: Message) {
        self.messages.send(message).ok();
        (self.wake)();
    }

    pub fn show(&self, status: Status) {
        self.latest().status = Some(status);
        (self.wake)();
    }

    pub fn show_job(&self, ticket: Option<Arc<Ticket>>) {
        self.latest().job = ticket;
        (self.wake)();
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Link {
    pub fn send(&self, request: Request) {
        let is_urgent = match &request {
            Request::Job(job) => matches!(job.ticket.kind, JobKind::Move | JobKind::Note),
            Request::Input(_) | Request::Volume(_) | Request::Pause(true) | Request::Study(true) => false,
            _ => true,
        };
        if is_urgent {
            self.unfinished(JobKind::Question).iter().for_each(|ticket| ticket.give_way());
        }
        self.requests.send(request).ok();
    }

    pub fn start(&self, kind: JobKind, label: &'static str, work: Work) -> Weak<Ticket> {
        let ticket = Ticket::new(kind, label, &self.window.is_closing);
        let weak = Arc::downgrade(&ticket);
        self.send(Request::Job(Job { ticket, work }));
        self.tickets.borrow_mut().retain(|ticket| ticket.strong_count() > 0);
        self.tickets.borrow_mut().push(weak.clone());
        weak
    }

    /// Pauses the machine, and has it moved or changed.
    pub fn go(&self, work: impl FnOnce(&mut Play, &Ticket) -> Result<Option<Stop>> + Send + 'static) {
        self.go_slowly("Running", work);
    }

    /// As [`Link::go`], with other words for its progress.
    pub fn go_slowly(
        &self,
        label: &'static str,
        work: impl FnOnce(&mut Play, &Ticket) -> Result<Option<Stop>> + Send + 'static,
    ) {
        self.start(JobKind::Move, label, Box::new(work));
    }

    /// Pauses the machine where it had run this many frames.
    pub fn seek_frame(&self, frames: u64) {
        self.go(move |play, _| {
            play.debugger.seek_frame(frames);
            Ok(None)
        });
    }

    /// Changes what the debugger knows, and leaves the machine running if it is.
    pub fn note(&self, work: impl FnOnce(&mut Play) -> Result<()> + Send + 'static) {
        self.start(JobKind::Note, "", Box::new(|play, _| work(play).map(|()| None)));
    }

    pub fn is_moving(&self) -> bool {
        !self.unfinished(JobKind::Move).is_empty()
    }

    /// Whether a command of the debugger has been running frames, so that what the panels show is out of date.
    pub fn is_running_on(&self) -> bool {
        self.job().is_some_and(|job| job.kind == JobKind::Move && job.frames.load(Ordering::Relaxed) > 0)
    }

    /// The status, if there is a new one.
    pub fn take_status(&self) -> Option<Status> {
        self.window.latest().status.take()
    }

    /// The job that the emulation thread is busy with.
    pub fn job(&self) -> Option<Arc<Ticket>> {
        self.window.latest().job.clone()
    }

    fn unfinished(&self, kind: JobKind) -> Vec<Arc<Ticket>> {
        self.tickets.borrow().iter().filter_map(Weak::upgrade).filter(|ticket| ticket.kind == kind).collect()
    }
}
