//! The display data fetch sequencer: which bitplane, if any, has each slot.
//!
//! `DDFSTRT` starts a run of fetch units. `DDFSTOP`, or the hard limit, makes the next unit to begin the last one.
//! Planes are fetched in groups, plane 1 last. A group begins every `period` slots:
//!
//! ```text
//!                      16-bit fetch   32-bit   64-bit        group
//! lores                     8           16       32          period 8 or more:  8 4 6 2 7 3 5 1
//! hires                     4            8       16          period 4:          4 2 3 1
//! superhires                2            4        8          period 2:          2 1
//! ```

use serde::{Deserialize, Serialize};

const HARD_START: usize = 0x18;
const HARD_STOP: usize = 0xd8;

/// All that the sequencer depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FetchSetup {
    pub start: u8,
    pub stop: u8,
    pub planes: u8,
    pub period: u8,
    /// Bitplane DMA is on and the beam is inside the vertical window.
    pub enabled: bool,
    /// Alice remembers a `DDFSTRT` match until `DDFSTOP` matches. The first Agnus acts on it at once or not at all.
    pub remembers_start: bool,
}

/// One bitplane fetch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fetch {
    /// Counted from 0.
    pub plane: u8,
    /// The plane's last fetch of the run, which adds the modulo.
    pub last: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sequencer {
    pub running: bool,
    counter: u8,
    stop_requested: bool,
    last_unit: bool,
    may_start: bool,
    start_matched: bool,
    was_enabled: bool,
}

impl Sequencer {
    #[inline]
    pub fn step(&mut self, hpos: usize, setup: &FetchSetup) -> Option<Fetch> {
        self.compare(hpos, setup);
        if !self.running {
            return None;
        }
        let unit = setup.period.max(8);
        self.counter &= unit - 1;
        self.last_unit |= self.counter == 0 && self.stop_requested;
        let order: &[u8] = match setup.period {
            2 => &[1, 0],
            4 => &[3, 1, 2, 0],
            _ => &[7, 3, 5, 1, 6, 2, 4, 0],
        };
        let plane = order.get(usize::from(self.counter & (setup.period - 1))).filter(|&&plane| plane < setup.planes);
        let fetch = plane.map(|&plane| Fetch { plane, last: self.last_unit && self.counter + setup.period >= unit });
        self.counter += 1;
        if self.last_unit && self.counter >= 8 {
            self.halt();
            self.may_start &= setup.remembers_start;
        }
        fetch
    }

    /// Whether the run takes the slot at `hpos`, which has just been stepped, from the sprites. The first Agnus shuts
    /// them out one slot before a run starts.
    pub fn shuts_out_sprites(mut self, hpos: usize, setup: &FetchSetup) -> bool {
        let was_running = self.running;
        if !setup.remembers_start {
            self.step(hpos + 1, setup);
        }
        was_running || self.running
    }

    fn compare(&mut self, hpos: usize, setup: &FetchSetup) {
        let at_start = hpos == usize::from(setup.start);
        self.may_start |= hpos == HARD_START;
        if hpos == usize::from(setup.stop) {
            self.start_matched = false;
            self.stop_requested |= self.running;
        }
        self.start_matched |= at_start;
        if !setup.enabled {
            self.halt();
        } else if self.may_start {
            let switched_on = !self.was_enabled && hpos.is_multiple_of(2);
            let late = setup.remembers_start && self.start_matched && (hpos == HARD_START || switched_on);
            self.running |= at_start || late;
        }
        if hpos.is_multiple_of(2) {
            self.was_enabled = setup.enabled;
        }
        if hpos == HARD_STOP {
            self.stop_requested |= self.running;
            self.may_start &= !setup.remembers_start;
        }
    }

    fn halt(&mut self) {
        *self = Self { running: false, counter: 0, stop_requested: false, last_unit: false, ..*self };
    }
}
