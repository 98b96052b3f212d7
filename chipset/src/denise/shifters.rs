//! The bitplane shifters.
//!
//! Writing `BPL1DAT` moves all the data registers to a second set. The odd and the even planes each go from there
//! into their shifters when the beam's position, modulo the length of a fetch, equals their scroll value.

use serde::{Deserialize, Serialize};

use super::control::Control;
use super::trace::FetchLog;
use super::{LINE_BUFFER, LINE_START, SHIFT_DELAY};
use crate::hardware::Stepping;

/// The plane bits of playfield 1 and of playfield 2.
pub(super) const PLAYFIELDS: [u8; 2] = [0x55, 0xaa];

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Shifters {
    /// `BPL1DAT` to `BPL8DAT`.
    pub latches: [u64; 8],
    /// The plane bits at each position.
    #[serde(with = "serde_big_array::BigArray")]
    pub line: [u8; LINE_BUFFER],
    /// Where `BPL1DAT` was first written on this line. Until then there is only border.
    pub first_data: usize,
    /// The line is known to change only between whole lores pixels.
    #[serde(skip)]
    pub all_lores: bool,
    /// The second set of data registers.
    pub waiting: [u64; 8],
    /// Whether each playfield has data there that has yet to go into its shifters.
    pub armed: [bool; 2],
    /// The comparators have seen the positions before this one.
    pub compared: usize,
    /// Present during a DMA trace.
    #[serde(skip)]
    pub fetch_log: Option<Box<FetchLog>>,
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
            fetch_log: None,
        }
    }

    pub fn next_line(&mut self) {
        if let Some(used) = self.line.get_mut(self.first_data..) {
            used.fill(0);
        }
        self.all_lores = true;
        (self.first_data, self.armed, self.compared) = (usize::MAX, [false; 2], LINE_START);
    }

    #[inline]
    pub fn arm(&mut self, x: usize, control: &Control, stepping: Stepping) {
        self.advance(x, control, stepping);
        (self.waiting, self.armed) = (self.latches, [true; 2]);
        self.first_data = self.first_data.min(x);
        if let Some(fetch_log) = &mut self.fetch_log {
            fetch_log.arm(&self.latches);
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
                    if let Some(fetch_log) = &mut self.fetch_log {
                        fetch_log.shift_playfield(playfield, x..x + length, width, control.planes());
                    }
                    for (offset, bits) in self.line[x..x + length].iter_mut().enumerate() {
                        let bit = |plane: usize| ((self.waiting[plane] >> (63 - offset / width)) as u8 & 1) << plane;
                        *bits = *bits & !mask | (0..control.planes()).map(bit).sum::<u8>() & mask;
                    }
                }
            }
        }
    }

    pub fn is_valid(&self) -> bool {
        (LINE_START..LINE_BUFFER).contains(&self.compared)
    }
}
