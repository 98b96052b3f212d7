//! The bitplane shifters.
//!
//! Writing `BPL1DAT` moves all the data registers to a second set. The odd and the even planes each go from there
//! into their shifters when the beam's position, modulo the length of a fetch, equals their scroll value.

use serde::{Deserialize, Serialize};

use super::chunky::{Planar, Row};
use super::control::Control;
use super::feed::Feed;
use super::{LINE_BUFFER, LINE_START, LORES, SHIFT_DELAY};
use crate::hardware::Stepping;
use crate::ram::split;

/// The plane bits of playfield 1 and of playfield 2.
pub(super) const PLAYFIELDS: [u8; 2] = [0x55, 0xaa];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Shifters {
    /// `BPL1DAT` to `BPL8DAT`.
    pub latches: [u64; 8],
    /// The plane bits at each position.
    #[serde(with = "serde_big_array::BigArray")]
    pub line: [u8; LINE_BUFFER],
    /// Where `BPL1DAT` was first written on this line. Until then there is only border, and no sprite.
    pub first_data: usize,
    /// The line is known to change only between whole lores pixels.
    #[serde(skip)]
    pub all_lores: bool,
    waiting: [u64; 8],
    armed: [bool; 2],
    /// The comparators have seen the positions before this one.
    pub compared: usize,
    /// Present during a survey.
    #[serde(skip)]
    pub feed: Option<Box<Feed>>,
}

impl Shifters {
    pub fn new() -> Self {
        Self {
            latches: [0; 8],
            line: [0; LINE_BUFFER],
            first_data: usize::MAX,
            all_lores: true,
            waiting: [0; 8],
            armed: [false; 2],
            compared: LINE_START,
            feed: None,
        }
    }

    pub fn next_line(&mut self) {
        if self.first_data != usize::MAX {
            self.line.fill(0);
        }
        self.all_lores = true;
        (self.first_data, self.armed, self.compared) = (usize::MAX, [false; 2], LINE_START);
    }

    #[inline]
    pub fn arm(&mut self, x: usize, control: &Control, stepping: Stepping) {
        self.advance(x, control, stepping);
        (self.waiting, self.armed) = (self.latches, [true; 2]);
        self.first_data = self.first_data.min(x);
        if let Some(feed) = &mut self.feed {
            feed.arm(&self.latches);
        }
    }

    /// Runs the scroll comparators up to `end`.
    #[inline(always)]
    pub fn advance(&mut self, end: usize, control: &Control, stepping: Stepping) {
        if end > self.compared && self.armed != [false; 2] {
            match stepping {
                Stepping::Exact => self.compare_each(end, control),
                Stepping::Fast => self.compare_ahead(end, control),
            }
        }
        self.compared = self.compared.max(end);
    }

    #[inline(never)]
    fn compare_each(&mut self, end: usize, control: &Control) {
        let (width, length) = (control.bplcon0.pixel_width(), control.fetch_length());
        for x in self.compared..end {
            for (playfield, mask) in PLAYFIELDS.into_iter().enumerate() {
                if self.armed[playfield] && (x - SHIFT_DELAY) % length == control.scroll(playfield) % length {
                    (self.armed[playfield], self.all_lores) = (false, false);
                    if let Some(feed) = &mut self.feed {
                        feed.shift_playfield(playfield, x..x + length, width, control.planes());
                    }
                    for (offset, bits) in self.line[x..x + length].iter_mut().enumerate() {
                        let bit = |plane: usize| ((self.waiting[plane] >> (63 - offset / width)) as u8 & 1) << plane;
                        *bits = *bits & !mask | (0..control.planes()).map(bit).sum::<u8>() & mask;
                    }
                }
            }
        }
    }

    /// Where each playfield's comparator next matches.
    #[inline(always)]
    fn matches(&self, control: &Control) -> [usize; 2] {
        let wait = |playfield: usize| (control.scroll(playfield) + SHIFT_DELAY).wrapping_sub(self.compared);
        [0, 1].map(|playfield| self.compared + (wait(playfield) & (control.fetch_length() - 1)))
    }

    #[inline(never)]
    fn compare_ahead(&mut self, end: usize, control: &Control) {
        let matches = self.matches(control);
        let due = [0, 1].map(|playfield| matches[playfield] < end && std::mem::take(&mut self.armed[playfield]));
        let words = control.fetch_pixels() / 16;
        let waiting = self.waiting.map(|data| [split(data)]);
        let rows = waiting.each_ref().map(|row| &row[..]);
        self.convert(matches, due, &rows[..control.planes()], words, control);
    }

    /// As arming `count` times from `x` on, a fetch's length apart, and then running the comparators up to the next time.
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

    pub fn is_valid(&self) -> bool {
        (LINE_START..LINE_BUFFER).contains(&self.compared)
    }
}
