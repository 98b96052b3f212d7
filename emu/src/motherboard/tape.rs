//! One lap of a loop that only reads, recorded as its bus cycles so that it can be run again without the CPU.

use super::Motherboard;
use super::map::CHIP_SPACE;
use super::pins::Size;

/// A lap with more reads than this is doing work, not waiting.
const MOST_READS: usize = 32;

#[derive(Clone, Copy)]
struct Read {
    /// CPU clocks since the read before, or since the start of the lap.
    gap: u64,
    address: u32,
    size: Size,
    value: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Off,
    Recording,
    /// The CPU is being given the answers to reads that have already been made for it.
    Feeding,
}

#[derive(Clone, Default)]
pub(super) struct Tape {
    mode: Mode,
    reads: Vec<Read>,
    /// CPU clocks from the last read to the end of the lap.
    tail: u64,
    /// When the last read ended.
    mark: u64,
    /// The CPU has done something besides reading since the recording began.
    pub spoilt: bool,
    /// The reads of an unfinished lap, as the clock at the end of each and its value.
    made: Vec<(u64, u32)>,
    /// How many of those the CPU has been given.
    fed: usize,
}

impl Tape {
    #[inline(always)]
    pub fn in_use(&self) -> bool {
        self.mode != Mode::Off
    }

    #[inline(always)]
    pub fn feeding(&self) -> bool {
        self.mode == Mode::Feeding
    }
}

impl Motherboard {
    /// Sends every read the slow way while the tape, the ROM overlay or the journal needs to see it.
    pub(super) fn choose_read_path(&mut self) {
        let seen = self.overlay || self.tape.in_use() || self.chipset.watch().cpu_reads;
        self.chip_read_limit = if seen { 0 } else { CHIP_SPACE };
    }

    fn set_tape_mode(&mut self, mode: Mode) {
        self.tape.mode = mode;
        self.choose_read_path();
    }

    pub fn start_recording(&mut self) {
        self.tape.reads.clear();
        (self.tape.mark, self.tape.spoilt) = (self.clock.cpu, false);
        self.set_tape_mode(Mode::Recording);
    }

    /// Ends the recording, and says whether the lap did nothing but a few reads.
    pub fn stop_recording(&mut self) -> bool {
        let whole = self.tape.mode == Mode::Recording && !self.tape.spoilt;
        self.tape.tail = self.clock.cpu.saturating_sub(self.tape.mark);
        self.set_tape_mode(Mode::Off);
        whole
    }

    pub(super) fn read_with_tape(&mut self, address: u32, size: Size) -> u32 {
        if self.tape.feeding()
            && let Some(&(end, value)) = self.tape.made.get(self.tape.fed)
        {
            (self.clock.cpu, self.tape.fed) = (end, self.tape.fed + 1);
            if self.tape.fed == self.tape.made.len() {
                self.set_tape_mode(Mode::Off);
            }
            return value;
        }
        let gap = self.clock.cpu - self.tape.mark;
        let value = self.read_anywhere(address, size);
        self.tape.mark = self.clock.cpu;
        self.tape.reads.push(Read { gap, address, size, value });
        if self.tape.spoilt || self.tape.reads.len() > MOST_READS {
            self.set_tape_mode(Mode::Off);
        }
        value
    }

    /// Runs the recorded lap again and again, for as long as every read gives the same value and neither the frame nor
    /// the interrupt level can change. `steady_since` is the CPU clock from which the level must have held.
    ///
    /// It leaves the clock at the start of the lap that it could not finish. The CPU runs that one, and is handed the
    /// reads already made. Returns the number of whole laps.
    #[inline(never)]
    pub fn replay(&mut self, steady_since: u64) -> u64 {
        let since = self.clock.colour_clocks(steady_since);
        let mut laps = 0;
        loop {
            let start = self.clock.cpu;
            self.tape.made.clear();
            if !self.replay_lap(since) {
                (self.clock.cpu, self.tape.fed) = (start, 0);
                self.set_tape_mode(if self.tape.made.is_empty() { Mode::Off } else { Mode::Feeding });
                return laps;
            }
            laps += 1;
        }
    }

    #[inline(always)]
    fn replay_lap(&mut self, since: u64) -> bool {
        let steady = |board: &mut Self| {
            !board.chipset.wants_attention()
                && board.chipset.stays_undisturbed(since, board.clock.colour_clocks(board.clock.cpu))
        };
        for index in 0..self.tape.reads.len() {
            let read = self.tape.reads[index];
            self.clock.cpu += read.gap;
            if !steady(self) {
                return false;
            }
            let value = self.read_anywhere(read.address, read.size);
            self.tape.made.push((self.clock.cpu, value));
            if value != read.value {
                return false;
            }
        }
        self.clock.cpu += self.tape.tail;
        steady(self)
    }
}
