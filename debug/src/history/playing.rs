//! The history of a game that is being played, and that can be rewound frame by frame.

use serde::Serialize;
use spellbound_emu::Machine;

use super::History;
use super::keyframes::Keyframes;

/// Whole snapshots serve only the past that the keyframes no longer reach, so they can be few. They have one part in
/// this many of the memory.
const SNAPSHOT_SHARE: usize = 4;
const SNAPSHOT_INTERVAL: u64 = 500;

/// The stretch of a history in which any frame is reached at once. Places in it are counts of frames since power-on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Timeline {
    /// Its start.
    pub first: u64,
    /// Where the machine is, which may be before the start.
    pub present: u64,
    /// The furthest that the machine has been.
    pub last: u64,
    /// It grows whenever the history is edited or begins again.
    pub revision: u64,
    /// What its keyframes take.
    pub bytes: usize,
}

impl History {
    /// As [`History::with_limit`], with most of the memory given to keyframes of the latest frames.
    pub fn for_play(mut machine: Machine, bytes: usize) -> Self {
        let mut keyframes = Keyframes::with_limit(bytes - bytes / SNAPSHOT_SHARE);
        keyframes.offer(&mut machine);
        Self { keyframes, ..Self::with_limit(machine, bytes / SNAPSHOT_SHARE) }
    }

    /// Begins again, as a history of the same kind, with another machine.
    pub fn begin_again(&mut self, machine: Machine) {
        let begin = if self.keyframes.limit == 0 { Self::with_limit } else { Self::for_play };
        *self = Self { revision: self.revision + 1, ..begin(machine, Self::MEMORY_LIMIT) };
    }

    /// Records a frame, or the rest of one, for which `run` runs the machine. What lay ahead is forgotten.
    pub fn play_frame<T>(&mut self, run: impl FnOnce(&mut Machine) -> T) -> T {
        if self.is_replaying() {
            self.edit(|_| ());
        }
        let frames = self.machine.frames();
        if self.snapshots.before_frame(frames).frames() + SNAPSHOT_INTERVAL <= frames {
            self.snapshots.keep(&self.machine);
        }
        let outcome = run(&mut self.machine);
        self.latest = self.machine.moment();
        if self.machine.frames() > frames {
            self.frame_starts.push(self.latest);
            self.keyframes.offer(&mut self.machine);
        }
        outcome
    }

    /// How far the frames reach that can be jumped to at once.
    pub fn timeline(&self) -> Timeline {
        let last = self.first_frame() + self.frame_starts.len() as u64 - 1;
        let first = self.keyframes.first_frame().unwrap_or(self.first_frame());
        Timeline { first, present: self.machine.frames(), last, revision: self.revision, bytes: self.keyframes.bytes }
    }

    /// The moment at which this many frames had run, or else the nearest that has been reached.
    pub fn moment_of_frame(&self, frames: u64) -> u64 {
        self.start_of_frame(frames.max(self.first_frame())).unwrap_or(self.latest)
    }

    /// Whether the machine has yet to take a step of its frame.
    pub fn is_between_frames(&self) -> bool {
        self.frame_starts.binary_search(&self.machine.moment()).is_ok()
    }

    /// The moment of the last snapshot or keyframe that is no later than this one.
    pub(super) fn restart_point(&self, moment: u64) -> u64 {
        self.snapshots.before(moment).moment().max(self.keyframes.before(moment).map_or(0, |it| it.moment()))
    }

    /// A copy of that snapshot or keyframe.
    pub(super) fn copy_of_restart_point(&self, moment: u64) -> Machine {
        let mut machine = self.snapshots.before(moment).clone();
        if let Some(keyframe) = self.keyframes.before(moment).filter(|it| it.moment() > machine.moment()) {
            machine.restore(keyframe);
        }
        machine
    }
}
