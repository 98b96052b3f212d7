//! Spotting a polling loop, so that its laps can be run on the bus alone.
//!
//! A lap that writes nothing and leaves the CPU exactly as it found it will repeat for as long as its reads give the
//! same values and no interrupt comes. Its bus cycles are still made one by one, since they take slots from the
//! Blitter; it is the instructions between them that are skipped.

use spellbound_cpu::{Bus, Cpu, Fingerprint};

use crate::motherboard::Motherboard;

/// The most laps let by between two looks, when looking keeps failing.
const MOST_PATIENCE: u32 = 255;
/// A few replays come to nothing wherever a wait is short.
const MOST_FRUITLESS: u32 = 8;

/// The start of a lap.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Head {
    cpu: Fingerprint,
    level: u8,
}

#[derive(Clone, Default)]
pub(crate) struct Polling {
    /// The lap being recorded, the clock from which the interrupt level must hold, and the instructions before it.
    recording: Option<(Head, u64, u64)>,
    /// The lap on the tape, which is known to lead back to itself.
    known: Option<Head>,
    /// The instructions in that lap.
    length: u64,
    patience: u32,
    /// Replays in a row that have not finished a lap.
    fruitless: u32,
    /// Laps run without the CPU.
    pub skipped: u64,
}

impl Polling {
    /// The CPU has just branched back to the start of a short loop.
    pub fn at_loop_head(&mut self, cpu: &mut Cpu, board: &mut Motherboard) {
        if board.bus_busy() {
            // What is left of that cycle would make this lap unlike the next.
            self.interrupted(board);
            return self.lose_patience(board);
        }
        let sampled_at = board.clock().saturating_sub(cpu.sample_age());
        let head = Head { level: board.interrupt_level(sampled_at), cpu: cpu.fingerprint() };
        if let Some((start, since, instructions)) = self.recording.take() {
            if !(board.stop_recording() && start == head && board.undisturbed_since(since)) {
                return self.lose_patience(board);
            }
            (self.known, self.length) = (Some(head), cpu.instructions() - instructions);
        }
        if self.known == Some(head) {
            let laps = board.replay(sampled_at);
            self.skipped += laps;
            cpu.count_instructions(laps * self.length);
            (self.patience, self.fruitless) = if laps > 0 { (0, 0) } else { (self.patience, self.fruitless + 1) };
            if self.fruitless > MOST_FRUITLESS {
                // Its reads keep changing in bits that it ignores.
                self.fruitless = MOST_FRUITLESS;
                return self.lose_patience(board);
            }
            board.watch_loops(Some(cpu.pc()), self.patience + 4);
        } else {
            (self.recording, self.known) = (Some((head, sampled_at, cpu.instructions())), None);
            board.start_recording();
            board.watch_loops(None, 1);
        }
    }

    fn lose_patience(&mut self, board: &mut Motherboard) {
        self.patience = (2 * self.patience + 1).min(MOST_PATIENCE);
        board.watch_loops(None, self.patience + 1);
    }

    pub fn forget_lap(&mut self) {
        self.known = None;
    }

    /// The CPU has stopped for some other reason, so a lap in progress is no polling lap.
    pub fn interrupted(&mut self, board: &mut Motherboard) {
        if self.recording.take().is_some() {
            board.stop_recording();
        }
    }
}
