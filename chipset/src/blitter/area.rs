//! Area mode: masks, shifts and modulos.

use super::control::Bltcon0;
use super::fill::fill;
use super::{Blitter, Channel};
use crate::ram::ChipRam;

impl Channel {
    /// The address of this word. The pointer moves on to the next.
    #[inline(always)]
    fn advance(&mut self, row_end: bool, direction: i32) -> u32 {
        let address = self.pointer;
        self.pointer =
            address.wrapping_add_signed(if row_end { direction * (2 + i32::from(self.modulo)) } else { direction * 2 });
        address
    }
}

/// The barrel shifter moves right, or left in descending mode, and brings in bits of the word before.
#[inline(always)]
fn shift(old: u16, new: u16, by: u32, direction: i32) -> u16 {
    (u32::from(old) << 16 | u32::from(new)).rotate_right(by.wrapping_mul(direction as u32)) as u16
}

impl Blitter {
    #[inline(always)]
    pub(super) fn fetch_a(&mut self, ram: &ChipRam, row_end: bool) {
        self.a.data = ram.word(self.a.advance(row_end, self.bltcon1.direction()));
    }

    #[inline(always)]
    pub(super) fn fetch_b(&mut self, ram: &ChipRam, row_end: bool) {
        let word = ram.word(self.b.advance(row_end, self.bltcon1.direction()));
        self.load_b(word);
    }

    #[inline(always)]
    pub(super) fn load_b(&mut self, word: u16) {
        self.b_shifted = shift(self.b_old, word, self.bltcon1.bsh(), self.bltcon1.direction());
        (self.b.data, self.b_old) = (word, word);
    }

    #[inline(always)]
    pub(super) fn fetch_c(&mut self, ram: &ChipRam, row_end: bool) {
        self.c.data = ram.word(self.c.advance(row_end, self.bltcon1.direction()));
    }

    /// The address of the word that waits for a D cycle. D runs a word behind, so its row ends as the others' begins.
    #[inline(always)]
    pub(super) fn advance_d(&mut self) -> u32 {
        self.d.advance(self.words_left == self.width, self.bltcon1.direction())
    }

    /// Makes a D cycle. Returns the address and the word to write, if there is one.
    #[inline(always)]
    pub(super) fn write_d(&mut self) -> Option<(u32, u16)> {
        let word = self.output.take()?;
        let address = self.advance_d();
        self.output_enabled().then_some((address, word))
    }

    /// Passes the word's result on to D, and counts the word.
    #[inline(always)]
    pub(super) fn finish_word(&mut self, row_end: bool) {
        let result = self.result.take().unwrap_or_else(|| self.combine(self.bltcon0, row_end));
        self.output = self.bltcon0.use_d().then_some(result);
        self.count_words(1, row_end);
    }

    /// Works out the result for the sources just read.
    #[inline(always)]
    pub(super) fn combine(&mut self, bltcon0: Bltcon0, row_end: bool) -> u16 {
        let direction = self.bltcon1.direction();
        let mut a = self.a.data;
        if self.words_left == self.width {
            a &= self.first_word_mask;
        }
        if row_end {
            a &= self.last_word_mask;
        }
        let a_shifted = shift(std::mem::replace(&mut self.a_old, a), a, bltcon0.ash(), direction);
        let mut result = self.minterm.apply(a_shifted, self.b_shifted, self.c.data);
        if self.bltcon1.fills() {
            result = fill(result, &mut self.fill_carry, self.bltcon1.inclusive_fill());
        }
        // With no channel on, nothing clocks the result register, and the zero flag stays set.
        self.nonzero |= result != 0 && bltcon0.uses_any();
        result
    }

    #[inline(always)]
    pub(super) fn count_words(&mut self, count: u16, row_end: bool) {
        self.words_left -= count;
        if row_end {
            self.words_left = self.width;
            self.rows_left -= 1;
            self.fill_carry = self.bltcon1.fill_carry_in();
        }
    }
}
