//! The Blitter: its registers, and the cycles of a blit from start to finish.
//!
//! It makes one cycle in each slot that the other channels leave free. An idle cycle needs such a slot too, but leaves
//! the bus to the CPU. Results go through a one-word pipeline, so D writes the word before the one just read:
//!
//! ```text
//! write   start    first word    later words    flush
//! W .     - -      A0 B0 C0 -    A1 B1 C1 D0    .  D1  .
//!                                         |        |   the interrupt is requested
//!                                         |        the Copper's wait is over
//!                                         BBUSY falls
//! ```
//!
//! A `.` is any slot, free or not. Those delays are events, which `bus/blitter.rs` runs.

mod area;
mod control;
mod cost;
mod fast;
mod fill;
mod line;
mod minterm;
mod peek;
mod sequence;

use serde::{Deserialize, Serialize};

use crate::hardware::ColourClock;
use crate::ram::ChipRam;
use crate::registers::*;
use control::{Bltcon0, Bltcon1};
pub(crate) use fast::BlitPlan;
use minterm::Minterm;
use sequence::{Cycle, Sequence};

/// Without `BLTPRI`, the Blitter gives way to a CPU that has waited this many slots.
pub(crate) const MAX_CPU_WAIT: ColourClock = 3;
/// The slots between a write to a size register and the first that the blit can use.
pub(crate) const START_DELAY: ColourClock = 1;
/// The slots between the last word's last cycle and the first in which its result can be written.
pub(crate) const FLUSH_DELAY: ColourClock = 1;

/// What the Blitter did with a slot.
pub(crate) enum BlitterCycle {
    Idle,
    Read,
    Write(u32, u16),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Channel {
    pointer: u32,
    modulo: i16,
    data: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Blitter {
    /// The number of the present blit, or of the last.
    pub id: u64,
    bltcon0: Bltcon0,
    bltcon1: Bltcon1,
    #[serde(skip)]
    minterm: Minterm,
    first_word_mask: u16,
    last_word_mask: u16,
    a: Channel,
    b: Channel,
    c: Channel,
    d: Channel,
    bltsizv: u16,
    width: u16,
    /// Words left in this row and rows left in the blit, the present ones included.
    words_left: u16,
    rows_left: u16,
    /// The cycles still to make for the present word.
    cycles: Sequence,
    /// The cycles of a whole word, as the control registers now stand.
    #[serde(skip)]
    word_cycles: Sequence,
    /// The words before, whose bits the barrel shifters bring in.
    a_old: u16,
    b_old: u16,
    b_shifted: u16,
    fill_carry: bool,
    dot_on_row: bool,
    /// The present word's result, from its last fetch to its last cycle.
    #[serde(default)]
    result: Option<u16>,
    /// The result of the word before, which waits for a D cycle.
    output: Option<u16>,
    /// The size has been written, and has yet to reach the counters.
    starting: bool,
    nonzero: bool,
    #[serde(skip)]
    aga: bool,
}

impl Blitter {
    pub fn new(aga: bool) -> Self {
        let mut blitter = Self { aga, ..Self::default() };
        blitter.decode_control();
        blitter
    }

    /// It wants a slot for its next cycle.
    #[inline(always)]
    pub fn running(&self) -> bool {
        !self.cycles.is_empty()
    }

    /// The counters have yet to run out.
    #[inline(always)]
    fn has_words_left(&self) -> bool {
        self.rows_left > 0
    }

    /// BBUSY. The first Agnus drops it before the flush; Alice waits for the last write.
    #[inline(always)]
    pub fn busy(&self) -> bool {
        self.starting || self.has_words_left() || self.aga && self.output.is_some()
    }

    /// BBUSY and BZERO.
    #[inline]
    pub fn status(&self) -> u16 {
        (if self.busy() { dma::BBUSY } else { 0 }) | (if self.nonzero { 0 } else { dma::BZERO })
    }

    /// A size register has been written, which sets BBUSY at once. The value follows after [`START_DELAY`].
    pub fn request_start(&mut self) {
        self.starting = true;
    }

    /// Call [`FLUSH_DELAY`] after the counters have run out. The last result, if there is one, gets its D cycle.
    pub fn flush(&mut self) {
        if !self.has_words_left() && self.output.is_some() {
            self.cycles = Sequence::FLUSH;
        }
    }

    /// Only the write of the last word is left.
    #[inline(always)]
    pub fn is_flushing(&self) -> bool {
        self.running() && !self.has_words_left()
    }

    pub fn write(&mut self, register: u16, value: u16) {
        match register {
            BLTCON0 | BLTCON0L | BLTCON1 => {
                match register {
                    BLTCON0 => self.bltcon0.0 = value,
                    BLTCON0L => self.bltcon0.0 = self.bltcon0.0 & 0xff00 | value & 0xff,
                    _ => self.write_bltcon1(Bltcon1(value)),
                }
                self.decode_control();
            }
            BLTAFWM => self.first_word_mask = value,
            BLTALWM => self.last_word_mask = value,
            BLTCPTH..=BLTDPTL => set_pointer_half(&mut self.channel((register - BLTCPTH) / 4).pointer, register, value),
            BLTCMOD..=BLTDMOD => self.channel((register - BLTCMOD) / 2).modulo = value as i16 & !1,
            BLTCDAT => self.c.data = value,
            // B is shifted as it is loaded, so the shift must be set first. A is shifted as it is used.
            BLTBDAT => self.load_b(value),
            BLTADAT => self.a.data = value,
            BLTSIZE | BLTSIZH => self.start(self.size(register, value)),
            BLTSIZV => self.bltsizv = value,
            _ => {}
        }
    }

    /// The cycles of a word come from one bit that goes round a shift register, and a fill without C adds a stage to
    /// it. Ending the fill drops that stage and the bit with it, so the blit stays busy until the next one starts.
    fn write_bltcon1(&mut self, new: Bltcon1) {
        let had_stage = Sequence::has_fill_cycle(self.bltcon0, self.bltcon1);
        if had_stage && !new.fills() && self.has_words_left() && !self.cycles.is_starting() {
            self.cycles = Sequence::default();
        }
        self.bltcon1 = new;
    }

    /// The channels in the order of their registers.
    fn channel(&mut self, index: u16) -> &mut Channel {
        match index {
            0 => &mut self.c,
            1 => &mut self.b,
            2 => &mut self.a,
            _ => &mut self.d,
        }
    }

    fn decode_control(&mut self) {
        self.minterm = Minterm::new(self.bltcon0.0 as u8);
        self.word_cycles = Sequence::for_word(self.bltcon0, self.bltcon1);
    }

    /// The width and height that a write to `BLTSIZE` or `BLTSIZH` gives.
    fn size(&self, register: u16, value: u16) -> (u16, u16) {
        match register {
            BLTSIZE => (size_field(value, 6), size_field(value >> 6, 10)),
            _ => (size_field(value, 11), size_field(self.bltsizv, 15)),
        }
    }

    fn start(&mut self, (width, height): (u16, u16)) {
        // A blit that is cut short loses the word in its pipeline.
        self.output = self.output.filter(|_| !self.has_words_left());
        (self.width, self.words_left, self.rows_left) = (width, width, height);
        (self.a_old, self.b_old, self.result) = (0, 0, None);
        (self.starting, self.nonzero, self.dot_on_row) = (false, false, false);
        self.fill_carry = self.bltcon1.fill_carry_in();
        self.cycles = Sequence::START;
    }

    /// Makes the next cycle. The caller carries out a write.
    #[inline(always)]
    pub fn step(&mut self, ram: &ChipRam) -> BlitterCycle {
        let mut made = BlitterCycle::Read;
        let cycle = self.cycles.pop();
        match cycle {
            Cycle::Idle => made = BlitterCycle::Idle,
            Cycle::A => self.fetch_a(ram, self.words_left == 1),
            Cycle::B => self.fetch_b(ram, self.words_left == 1),
            Cycle::C => self.fetch_c(ram, self.words_left == 1),
            Cycle::D => made = self.write_d().map_or(BlitterCycle::Idle, |(to, word)| BlitterCycle::Write(to, word)),
            Cycle::LineB => self.fetch_texture(ram),
            Cycle::LineC => self.c.data = ram.word(self.c.pointer),
            Cycle::LineBlank => {}
            Cycle::LineD => made = self.plot().map_or(BlitterCycle::Read, |(to, word)| BlitterCycle::Write(to, word)),
            Cycle::LineNoD => {
                self.plot();
                made = BlitterCycle::Idle;
            }
            Cycle::Begin => {
                self.cycles = self.word_cycles;
                made = BlitterCycle::Idle;
            }
        }
        if self.cycles.at_word_end() {
            self.finish_word(self.words_left == 1);
            self.next_word();
        } else if matches!(cycle, Cycle::A | Cycle::B | Cycle::C) && !self.cycles.fetches_next() {
            self.result = Some(self.combine(self.bltcon0, self.words_left == 1));
        }
        made
    }

    #[inline(always)]
    fn next_word(&mut self) {
        self.cycles = self.word_cycles;
        if self.rows_left == 0 {
            (self.cycles, self.b_old) = (Sequence::default(), 0);
        }
    }

    /// Whether results reach memory. DOFF exists only after OCS.
    fn output_enabled(&self) -> bool {
        !(self.aga && self.bltcon1.doff())
    }

    pub fn restore_derived(&mut self, aga: bool) {
        self.aga = aga;
        self.decode_control();
    }

    pub fn is_valid(&self) -> bool {
        match self.rows_left {
            0 => self.cycles.is_flushing(),
            _ => (1..=self.width).contains(&self.words_left),
        }
    }
}

/// A size of 0 stands for the largest.
fn size_field(value: u16, bits: u32) -> u16 {
    (value.wrapping_sub(1) & ((1 << bits) - 1)) + 1
}
