//! Work that the window has done on the machine's thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use spellbound_debug::Past;
use spellbound_debug::debugger::Stop;
use spellbound_driver::Result;
use spellbound_driver::play::Play;

use crate::signals;

pub type Work = Box<dyn FnOnce(&mut Play, &Ticket) -> Result<Option<Stop>> + Send>;

pub struct Job {
    pub ticket: Arc<Ticket>,
    pub work: Work,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JobKind {
    /// It reads the machine, and takes no time.
    Look,
    /// It runs the past again. It waits for all other jobs, and gives way to those that move the machine.
    Question,
    /// It pauses the machine, and may move or change it.
    Move,
    /// It changes only what the debugger knows, such as a breakpoint or a label.
    Note,
}

/// What both threads know of a job.
pub struct Ticket {
    pub kind: JobKind,
    /// What it is doing, such as `Following the pixel`.
    pub label: &'static str,
    pub started: OnceLock<Instant>,
    /// The frames that it has run.
    pub frames: AtomicU64,
    /// The most that it will run, or 0 if that is not known.
    pub total: AtomicU64,
    is_cancelled: AtomicBool,
    has_given_way: AtomicBool,
    /// All tickets share it.
    is_closing: Arc<AtomicBool>,
}

impl Ticket {
    pub fn new(kind: JobKind, label: &'static str, is_closing: &Arc<AtomicBool>) -> Arc<Self> {
        let (started, frames, total, is_cancelled, has_given_way) = Default::default();
        Arc::new(Self {
            kind,
            label,
            started,
            frames,
            total,
            is_cancelled,
            has_given_way,
            is_closing: is_closing.clone(),
        })
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Stops it for now. A question that is still wanted is asked again.
    pub fn give_way(&self) {
        self.has_given_way.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    pub fn has_given_way(&self) -> bool {
        self.has_given_way.load(Relaxed)
    }

    pub fn must_stop(&self) -> bool {
        self.is_cancelled() || self.has_given_way() || self.is_closing.load(Relaxed) || signals::is_caught()
    }

    pub fn elapsed(&self) -> Duration {
        self.started.get().map_or(Duration::ZERO, Instant::elapsed)
    }

    /// Counts a frame, and says whether to go on.
    pub fn frame_done(&self) -> bool {
        self.frames.fetch_add(1, Relaxed);
        !self.must_stop()
    }

    /// The past from one frame on, for a question about a later one. It shows its progress here, and can be stopped.
    pub fn past<'a>(&'a self, play: &'a Play, first: u64, frame: u64) -> Past<'a> {
        play.debugger.past_between(first, frame).with_progress(|_| self.frame_done())
    }
}
