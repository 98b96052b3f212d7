//! Whole words, and whole pixels of a line. When nothing can come between the cycles of one, they run as straight code.

use super::row::MAX_ROW_WORDS;
use crate::blitter::control::Bltcon0;
use crate::blitter::{Blitter, BlitterCycle};
use crate::fast::RamRange;
use crate::ram::ChipRam;

/// Fewer words than this do not repay the cost of setting up a row.
const MIN_ROW_WORDS: usize = 6;

impl Blitter {
    /// Whether its next cycle is the first of a word, or of a pixel in line mode.
    #[inline(always)]
    pub fn at_word(&self) -> bool {
        self.cycles == self.word_cycles && self.rows_left > 0 && self.result.is_none()
    }

    #[inline(always)]
    pub fn word_slots(&self) -> usize {
        self.word_cycles.len()
    }

    /// Whether a word has no idle cycle, so that the CPU gets no slot.
    #[inline(always)]
    pub fn keeps_bus(&self) -> bool {
        self.word_cycles.idle_cycles() == 0
    }

    /// Whether this is an area blit, and every D cycle from here on has a word to write.
    #[inline(always)]
    pub fn pipeline_is_full(&self) -> bool {
        !self.bltcon1.line() && self.output.is_some() == self.bltcon0.use_d() && self.output_enabled()
    }

    /// Where the next word will be written.
    pub fn next_write(&self) -> u32 {
        self.d.pointer
    }

    /// Makes this many cycles of a [plan](Blitter::plan).
    #[inline(always)]
    pub fn run_planned(&mut self, cycles: usize, ram: &mut ChipRam) {
        let (words, rest) = (cycles / self.word_slots(), cycles % self.word_slots());
        if self.bltcon1.line() {
            self.run_line_pixels(words, ram);
        } else {
            self.run_words(words, ram, RamRange::ALL);
        }
        for _ in 0..rest {
            if let BlitterCycle::Write(address, word) = self.step(ram) {
                ram.set_word(address, word);
            }
        }
    }

    /// Draws this many pixels of a line that does not use channel B.
    #[inline(never)]
    fn run_line_pixels(&mut self, pixels: usize, ram: &mut ChipRam) {
        let (draws, mut copy) = (self.bltcon0.use_c(), self.clone());
        for _ in 0..pixels {
            if draws {
                copy.c.data = ram.word(copy.c.pointer);
            }
            if let Some((address, word)) = copy.plot().filter(|_| draws) {
                ram.set_word(address, word);
            }
        }
        *self = copy;
    }

    /// Makes up to `max_words` words, and returns how many. It stops short of one that would write outside
    /// `unfetched`. The pipeline must be full.
    #[inline(always)]
    pub fn run_words(&mut self, max_words: usize, ram: &mut ChipRam, unfetched: RamRange) -> usize {
        // Each common set of channels gets code of its own, with the tests of `BLTCON0` compiled out.
        match self.bltcon0.0 >> 8 & 15 {
            0x1 => self.run_words_with::<0x1>(max_words, ram, unfetched),
            0x3 => self.run_words_with::<0x3>(max_words, ram, unfetched),
            0x9 => self.run_words_with::<0x9>(max_words, ram, unfetched),
            0xb => self.run_words_with::<0xb>(max_words, ram, unfetched),
            0xd => self.run_words_with::<0xd>(max_words, ram, unfetched),
            0xf => self.run_words_with::<0xf>(max_words, ram, unfetched),
            _ => self.run_words_with::<0>(max_words, ram, unfetched),
        }
    }

    #[inline(always)]
    fn run_words_with<const CHANNELS: u16>(
        &mut self,
        max_words: usize,
        ram: &mut ChipRam,
        unfetched: RamRange,
    ) -> usize {
        let mut made = 0;
        while made < max_words && self.rows_left > 0 {
            let is_narrow = usize::from(self.width) < MIN_ROW_WORDS;
            let count = if is_narrow {
                max_words - made
            } else {
                (max_words - made).min(self.words_left.into()).min(MAX_ROW_WORDS)
            };
            let as_row = !is_narrow && count >= MIN_ROW_WORDS && self.run_row::<CHANNELS>(count, ram, unfetched);
            let done = if as_row { count } else { self.run_word_by_word::<CHANNELS>(count, ram, unfetched) };
            made += done;
            if done < count {
                break;
            }
        }
        self.next_word();
        made
    }

    /// `BLTCON0`, with its channel bits as a constant. A `CHANNELS` of 0 means that they are not known.
    #[inline(always)]
    pub(super) fn control<const CHANNELS: u16>(&self) -> Bltcon0 {
        if CHANNELS == 0 { self.bltcon0 } else { Bltcon0(self.bltcon0.0 & 0xf0ff | CHANNELS << 8) }
    }

    #[inline(never)]
    fn run_word_by_word<const CHANNELS: u16>(
        &mut self,
        max_words: usize,
        ram: &mut ChipRam,
        unfetched: RamRange,
    ) -> usize {
        // Working on a copy lets the compiler keep the Blitter in the host's registers.
        let (control, mut copy, mut made) = (self.control::<CHANNELS>(), self.clone(), 0);
        let mut word = copy.output.unwrap_or_default();
        while made < max_words && (!control.use_d() || unfetched.contains(copy.d.pointer, ram)) {
            let row_end = copy.words_left == 1;
            if control.use_a() {
                copy.fetch_a(ram, row_end);
            }
            if control.use_b() {
                copy.fetch_b(ram, row_end);
            }
            if control.use_c() {
                copy.fetch_c(ram, row_end);
            }
            if control.use_d() {
                ram.set_word(copy.advance_d(), word);
            }
            word = copy.combine(control, row_end);
            copy.count_words(1, row_end);
            made += 1;
            if row_end && copy.rows_left == 0 {
                break;
            }
        }
        if control.use_d() {
            copy.output = Some(word);
        }
        *self = copy;
        made
    }
}
