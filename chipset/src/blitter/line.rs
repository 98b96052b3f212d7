//! Line mode: Bresenham's algorithm, with the error term in the A pointer and one pixel for each row of `BLTSIZE`.

use super::Blitter;
use crate::ram::ChipRam;

impl Blitter {
    pub(super) fn fetch_texture(&mut self, ram: &ChipRam) {
        self.b.data = ram.word(self.b.pointer);
        self.b.pointer = self.b.pointer.wrapping_add_signed(self.b.modulo.into());
    }

    /// Works out one pixel and moves on to the next. Returns the word to write and its address, unless SING drops it.
    #[inline(always)]
    pub(super) fn plot(&mut self) -> Option<(u32, u16)> {
        let pixel = (self.a.data & self.first_word_mask) >> self.bltcon0.ash();
        let texture = (self.b.data >> self.bltcon1.bsh() & 1).wrapping_neg();
        self.bltcon1.decrement_bsh();
        let result = self.minterm.apply(pixel, texture, self.c.data);
        self.nonzero |= result != 0;
        let drawn = self.output_enabled() && !(self.bltcon1.sing() && self.dot_on_row);
        self.dot_on_row = true;
        self.step_line();
        // Only the first pixel goes where D points. The others follow C.
        let address = std::mem::replace(&mut self.d.pointer, self.c.pointer);
        self.rows_left -= 1;
        // A blit that has been turned into a line leaves no word in the pipeline.
        (self.result, self.output) = (None, None);
        self.next_word();
        drawn.then_some((address, result))
    }

    #[inline(always)]
    fn step_line(&mut self) {
        let control = self.bltcon1;
        self.step_along(control.sud(), control.aul());
        if !control.sign() {
            self.step_along(!control.sud(), control.sul());
        }
        if self.bltcon0.use_a() {
            let change = if control.sign() { self.b.modulo } else { self.a.modulo };
            self.a.pointer = self.a.pointer.wrapping_add_signed(change.into());
        }
        self.bltcon1.set_sign((self.a.pointer as i16) < 0);
    }

    #[inline(always)]
    fn step_along(&mut self, x_axis: bool, backwards: bool) {
        let direction = if backwards { -1 } else { 1 };
        let bytes = if x_axis {
            let bit = self.bltcon0.ash() as i32 + direction;
            self.bltcon0.set_ash(bit as u32 & 15);
            2 * (bit >> 4)
        } else {
            self.dot_on_row = false;
            direction * i32::from(self.c.modulo)
        };
        self.c.pointer = self.c.pointer.wrapping_add_signed(bytes);
    }
}
