//! What every panel is given, and what they ask of one another.

use std::sync::Arc;

use spellbound_debug::blits::BlitStart;
use spellbound_debug::debugger::Stop;
use spellbound_driver::Result;
use spellbound_driver::play::PlayDebugger;
use spellbound_emu::{Agent, Picture};
use spellbound_picture::compare::Rect;

use crate::window::link::Link;
use crate::window::messages::Status;

/// Questions about a frame look this far back unless the user asks for more: half a minute.
pub const LOOK_BACK_FRAMES: u64 = 1500;

/// Tells one frame from any other: the boot, the revision of its history, and its number.
pub type FrameKey = (u64, u64, u64);

#[derive(Clone)]
pub struct Pinned {
    pub frame: u64,
    pub picture: Arc<Picture>,
    pub crop: Option<Rect>,
}

#[derive(Default)]
pub struct Focus {
    /// The frame that stays on show while the machine is taken back to the code that drew it.
    pub pinned: Option<Pinned>,
    /// Expressions for the code and the memory to show next.
    pub code: Option<String>,
    pub memory: Option<String>,
    /// A line for the prompt to run.
    pub command: Option<String>,
    pub wants_capture: bool,
}

pub struct Shared<'a> {
    pub link: &'a Link,
    pub status: &'a Status,
    pub focus: &'a mut Focus,
    /// The timeline is being dragged, so a frame is not worth asking about.
    pub is_scrubbing: bool,
}

impl Shared<'_> {
    /// The frame that is on show, and its picture.
    pub fn shown(&self) -> (u64, Arc<Picture>) {
        let present = || (self.status.timeline.present.saturating_sub(1), self.status.picture.clone());
        self.focus.pinned.as_ref().map_or_else(present, |it| (it.frame, it.picture.clone()))
    }

    pub fn frame(&self) -> u64 {
        self.shown().0
    }

    /// There is none while frames are going by.
    pub fn frame_key(&self) -> Option<FrameKey> {
        let is_still =
            (self.status.is_paused || self.status.has_fault) && !self.is_scrubbing && !self.status.is_rewinding;
        (is_still || self.focus.pinned.is_some())
            .then(|| (self.status.game.number, self.status.timeline.revision, self.frame()))
    }

    pub fn crop(&self) -> Option<Rect> {
        self.focus.pinned.as_ref().map_or(self.status.crop, |pinned| pinned.crop)
    }

    pub fn pin(&mut self) {
        let (frame, picture) = self.shown();
        self.focus.pinned = Some(Pinned { frame, picture, crop: self.crop() });
    }

    /// Moves the machine, and keeps the frame on show.
    pub fn go(&self, step: impl FnOnce(&mut PlayDebugger) -> Option<Stop> + Send + 'static) {
        self.link.go(|play, _| Ok(step(&mut play.debugger)));
    }

    /// Takes the machine to the instruction that started a blit. If the Copper did, its list is shown in memory.
    pub fn go_to_blit(&mut self, started: &BlitStart) {
        let (frame, blit) = (started.frame, started.blit.id);
        self.pin();
        self.go(move |debugger| {
            debugger.seek_blit(frame, blit);
            None
        });
        if let Agent::Copper(address) = started.blit.by {
            self.focus.memory = Some(format!("${address:06x}"));
        }
    }

    /// Changes what the debugger knows.
    pub fn note<T>(
        &self,
        change: impl FnOnce(&mut PlayDebugger) -> spellbound_debug::debugger::Result<T> + Send + 'static,
    ) {
        self.link.note(|play| Result::Ok(change(&mut play.debugger).map(drop)?));
    }
}
