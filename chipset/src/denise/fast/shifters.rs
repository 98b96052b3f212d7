//! The bitplane shifters, loaded where their comparators will match and not by testing each position.

use super::chunky::{Planar, Row};
use crate::denise::control::Control;
use crate::denise::shifters::{PLAYFIELDS, Shifters};
use crate::denise::{LORES, SHIFT_DELAY};
use crate::hardware::Stepping;
use crate::ram::split;

impl Shifters {
    /// Where each playfield's comparator next matches.
    #[inline(always)]
    fn matches(&self, control: &Control) -> [usize; 2] {
        let wait = |playfield: usize| (control.scroll(playfield) + SHIFT_DELAY).wrapping_sub(self.compared);
        [0, 1].map(|playfield| self.compared + (wait(playfield) & (control.fetch_length() - 1)))
    }

    #[inline(never)]
    pub fn compare_ahead(&mut self, end: usize, control: &Control) {
        let matches = self.matches(control);
        let due = [0, 1].map(|playfield| matches[playfield] < end && std::mem::take(&mut self.armed[playfield]));
        let words = control.fetch_pixels() / 16;
        let waiting = self.waiting.map(|data| [split(data)]);
        let rows = waiting.each_ref().map(|row| &row[..]);
        self.convert(matches, due, &rows[..control.planes()], words, control);
    }

    /// Has the effect of `count` writes of `BPL1DAT` from `x` on, one fetch's length apart, with the comparators run
    /// for the length of the last.
    #[inline(never)]
    pub fn shift_rows(&mut self, x: usize, rows: &[Row], count: usize, control: &Control) {
        self.advance(x, control, Stepping::Fast);
        self.convert(self.matches(control), [true; 2], rows, count * control.fetch_pixels() / 16, control);
        self.first_data = self.first_data.min(x);
        (self.armed, self.compared) = ([false; 2], x + count * control.fetch_length());
    }

    /// Puts the words of the playfields that are `due` into the line.
    #[inline(always)]
    fn convert(&mut self, places: [usize; 2], due: [bool; 2], rows: &[Row], words: usize, control: &Control) {
        let width = control.bplcon0.pixel_width();
        let mut put = |x: usize, mask: u8| {
            self.all_lores &= width == LORES && x.is_multiple_of(LORES);
            Planar { rows, words, width, mask }.convert(&mut self.line[x..]);
        };
        if due == [true; 2] && places[0] == places[1] {
            put(places[0], 0xff);
        } else {
            (0..2).filter(|&playfield| due[playfield]).for_each(|it| put(places[it], PLAYFIELDS[it]));
        }
    }
}
