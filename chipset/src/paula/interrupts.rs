//! `INTENA`, `INTREQ`, and the level that they put on the CPU's IPL pins.

use serde::{Deserialize, Serialize};

use crate::hardware::{ColourClock, MAX_TIME};
use crate::registers::{int, set_or_clear};

/// Colour clocks from a change of request to the first bus cycle whose sample of the pins shows it. Paula's encoder
/// takes one, and the CPU's synchroniser, which wants the same level in two of its clocks, takes the other.
pub(crate) const PIN_DELAY: ColourClock = 2;
/// The level of each request bit. Bit 14 has no source but a write, and the master enable is its own enable too.
const LEVELS: [u8; 15] = [1, 1, 1, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Interrupts {
    pub intena: u16,
    pub intreq: u16,
    /// Requests that a CIA is holding, which come straight back when cleared.
    held: u16,
    /// The latest levels, newest first, each with the time from which the pins show it.
    levels: [(ColourClock, u8); 4],
}

impl Interrupts {
    pub fn write_intena(&mut self, value: u16, now: ColourClock) {
        self.intena = set_or_clear(self.intena, value);
        self.encode(now);
    }

    pub fn write_intreq(&mut self, value: u16, now: ColourClock) {
        self.intreq = set_or_clear(self.intreq, value);
        self.raise(self.held, now);
    }

    pub fn raise(&mut self, requests: u16, now: ColourClock) {
        self.intreq |= requests;
        self.encode(now);
    }

    /// Sets the state of the INT2 or INT6 line.
    pub fn hold(&mut self, request: u16, asserted: bool, now: ColourClock) {
        self.held = if asserted { self.held | request } else { self.held & !request };
        self.raise(self.held, now);
    }

    fn encode(&mut self, now: ColourClock) {
        let pending = if self.intena & int::INTEN != 0 { self.intena & self.intreq } else { 0 };
        let level = pending.checked_ilog2().map_or(0, |bit| LEVELS[bit as usize]);
        if level != self.levels[0].1 {
            self.levels.rotate_right(1);
            self.levels[0] = (now + PIN_DELAY, level);
        }
    }

    #[inline(always)]
    pub fn level_at(&self, time: ColourClock) -> u8 {
        self.levels.iter().find(|&&(from, _)| from <= time).unwrap_or(&self.levels[3]).1
    }

    /// When the pins will show, or began to show, the present level.
    #[inline(always)]
    pub fn settles_at(&self) -> ColourClock {
        self.levels[0].0
    }

    pub fn is_valid(&self) -> bool {
        (self.intena | self.intreq | self.held) < 0x8000
            && self.levels.iter().all(|&(from, level)| from < MAX_TIME && level < 7)
    }
}
