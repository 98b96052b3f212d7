//! Whole rows. A row's words are read together, combined eight at a time, and written together.

use std::ops::Range;

use crate::blitter::control::Bltcon0;
use crate::blitter::fill::fill;
use crate::blitter::minterm::Minterm;
use crate::blitter::{Blitter, Channel};
use crate::fast::RamRange;
use crate::ram::ChipRam;

/// Words in a 128-bit vector of the host.
const LANES: usize = 8;
/// The most words that are made at once.
pub(super) const MAX_ROW_WORDS: usize = 32;

/// A channel's words in the order of their addresses, from index 1. The spare place at each end is for the word
/// that the barrel shifter brings in: the low end when ascending, and the high end when descending.
type Words = [u16; MAX_ROW_WORDS + 2];

/// Some words of one row.
#[derive(Clone, Copy)]
struct Row {
    count: usize,
    descending: bool,
    is_ended: bool,
}

impl Row {
    /// The places in [`Words`] of the word before the first, of the first, of the one before the last and of the last.
    #[inline(always)]
    fn places(self) -> [usize; 4] {
        let count = self.count;
        if self.descending { [count + 1, count, 2, 1] } else { [0, 1, count - 1, count] }
    }

    /// The indices in RAM of a channel's words, if [`MAX_ROW_WORDS`] words can be read from the lowest.
    #[inline(always)]
    fn cells(self, channel: &Channel, ram: &ChipRam) -> Option<Range<usize>> {
        let start = ram.index(channel.pointer).checked_sub(if self.descending { self.count - 1 } else { 0 })?;
        (start + MAX_ROW_WORDS <= ram.words.len()).then_some(start..start + self.count)
    }

    /// A source's words. It is `None` if the real Blitter would read one of them after D had written it, either as the
    /// `pending` word or among the `written` ones.
    #[inline(always)]
    fn read(self, channel: &Channel, written: &Range<usize>, pending: usize, ram: &ChipRam) -> Option<Words> {
        let cells = self.cells(channel, ram)?;
        let lag = if self.descending {
            cells.start.wrapping_sub(written.start)
        } else {
            written.start.wrapping_sub(cells.start)
        };
        let mut words = [0; _];
        words[1..=MAX_ROW_WORDS].copy_from_slice(&ram.words[cells.start..][..MAX_ROW_WORDS]);
        (!(1..self.count).contains(&lag) && !cells.contains(&pending)).then_some(words)
    }

    /// The barrel shifter, for the words from this one on.
    #[inline(always)]
    fn shift(self, words: &Words, from: usize, by: u32) -> [u16; LANES] {
        let (words, by) = if self.descending { (&words[from + 1..], 16 - by) } else { (&words[from..], by) };
        let (left, right, mut shifted) = (&words[..LANES], &words[1..=LANES], [0; LANES]);
        for lane in 0..LANES {
            shifted[lane] = left[lane].unbounded_shl(16 - by) | right[lane].unbounded_shr(by);
        }
        shifted
    }

    #[inline(always)]
    fn advance(self, channel: &mut Channel, words: usize, with_modulo: bool) {
        let bytes = 2 * words as i32 + if with_modulo { i32::from(channel.modulo) } else { 0 };
        channel.pointer = channel.pointer.wrapping_add_signed(if self.descending { -bytes } else { bytes });
    }
}

impl Minterm {
    /// [`Minterm::apply`] for several words, in a form that compiles to vector instructions.
    #[inline(always)]
    fn apply_to_lanes(&self, a: [u16; LANES], b: [u16; LANES], c: &[u16]) -> [u16; LANES] {
        let pick = |by: u16, clear: u16, set: u16| clear ^ (by & (clear ^ set));
        let ([clear, set], c, mut results) = (self.0, &c[..LANES], [0; LANES]);
        for lane in 0..LANES {
            let by_c = |ab: u32| pick(c[lane], (clear >> (16 * ab)) as u16, (set >> (16 * ab)) as u16);
            results[lane] = pick(a[lane], pick(b[lane], by_c(0), by_c(1)), pick(b[lane], by_c(2), by_c(3)));
        }
        results
    }
}

impl Blitter {
    /// Makes `count` words of this row, from 2 to [`MAX_ROW_WORDS`], with the pipeline full. It returns false, with
    /// nothing done, if they must be made one at a time, or would write outside `unfetched`.
    #[inline(never)]
    pub(super) fn run_row<const CHANNELS: u16>(
        &mut self,
        count: usize,
        ram: &mut ChipRam,
        unfetched: RamRange,
    ) -> bool {
        let descending = self.bltcon1.direction() < 0;
        let row = Row { count, descending, is_ended: count == usize::from(self.words_left) };
        self.make_row(self.control::<CHANNELS>(), row, ram, unfetched).is_some()
    }

    #[inline(always)]
    fn make_row(&mut self, control: Bltcon0, row: Row, ram: &mut ChipRam, unfetched: RamRange) -> Option<()> {
        // D's pointer is at the word that waits, and then moves on to the first of these.
        let (address, word, mut d) = (self.d.pointer, self.output.filter(|_| control.use_d())?, self.d);
        row.advance(&mut d, 1, self.words_left == self.width);
        let (written, pending) = (row.cells(&d, ram)?, ram.index(address));
        if !unfetched.contains(address, ram)
            || !unfetched.covers(RamRange { start: 2 * written.start as u32, length: 2 * row.count as u32 }, ram)
        {
            return None;
        }
        let source = |used: bool, channel: &Channel| match used {
            true => row.read(channel, &written, pending, ram),
            false => Some([channel.data; _]),
        };
        let mut a = source(control.use_a(), &self.a)?;
        let mut b = source(control.use_b(), &self.b)?;
        let c = source(control.use_c(), &self.c)?;

        let [before, first, _, last] = row.places();
        (self.a.data, self.b.data, self.c.data) = (a[last], b[last], c[last]);
        (a[before], b[before]) = (self.a_old, self.b_old);
        a[first] &= if self.words_left == self.width { self.first_word_mask } else { u16::MAX };
        a[last] &= if row.is_ended { self.last_word_mask } else { u16::MAX };
        self.a_old = a[last];

        let mut results = [0; MAX_ROW_WORDS];
        for from in (0..MAX_ROW_WORDS).step_by(LANES).take_while(|&from| from < row.count) {
            let a = row.shift(&a, from, control.ash());
            let b = if control.use_b() { row.shift(&b, from, self.bltcon1.bsh()) } else { [self.b_shifted; _] };
            results[from..][..LANES].copy_from_slice(&self.minterm.apply_to_lanes(a, b, &c[from + 1..]));
        }
        if control.use_b() {
            self.b_old = b[row.places()[2]];
            self.load_b(b[last]);
        }
        let results = &mut results[..row.count];
        if self.bltcon1.fills() {
            let (mut carry, inclusive) = (self.fill_carry, self.bltcon1.inclusive_fill());
            let each = |word: &mut u16| *word = fill(*word, &mut carry, inclusive);
            if row.descending {
                results.iter_mut().rev().for_each(each)
            } else {
                results.iter_mut().for_each(each)
            }
            self.fill_carry = carry;
        }
        self.nonzero = self.nonzero || !self.is_always_zero() && results.iter().any(|&word| word != 0);

        // The last result stays in the pipeline.
        ram.set_word(address, word);
        let skip = usize::from(row.descending);
        let cells = written.start + skip..written.end - 1 + skip;
        ram.words.range_mut(cells).copy_from_slice(&results[skip..][..row.count - 1]);
        row.advance(&mut d, row.count - 1, false);
        (self.d, self.output) = (d, Some(results[last - 1]));
        for (used, channel) in
            [(control.use_a(), &mut self.a), (control.use_b(), &mut self.b), (control.use_c(), &mut self.c)]
        {
            if used {
                row.advance(channel, row.count, row.is_ended);
            }
        }
        self.count_words(row.count as u16, row.is_ended);
        Some(())
    }
}
