//! Time: how the chipset catches up with the CPU.
//!
//! These calls are the only ones that move time on. Each hands its slots to the [`exact`] stepper or to the
//! [`fast`](crate::fast) path. The fast path's quick tests come first, and always fail under the exact stepper.

mod events;

pub(crate) use events::{Event, Events};

use crate::chipset::Chipset;
use crate::exact;
use crate::hardware::{ColourClock, Stepping};

impl Chipset {
    /// Runs every slot before `time`, with the CPU off the bus.
    #[inline(always)]
    pub fn run_until(&mut self, time: ColourClock) {
        if time <= self.horizons.bus {
            self.now = self.now.max(time);
        } else {
            self.run_slots_until(time);
            self.catch_up_blit();
        }
    }

    #[inline(never)]
    pub(crate) fn run_slots_until(&mut self, time: ColourClock) {
        match self.stepping {
            Stepping::Exact => exact::run_until(self, time),
            Stepping::Fast => self.run_fast_until(time),
        }
    }

    /// Gives the CPU the first free slot from `time` on, and runs up to and including it. Returns that slot.
    ///
    /// `time` must not be before [`Chipset::now`].
    #[inline(always)]
    pub fn claim_slot(&mut self, time: ColourClock) -> ColourClock {
        let slot = self.claim_slot_at(time, 0);
        self.catch_up_blit();
        slot
    }

    /// As [`Chipset::claim_slot`], for an access within the long at this address. A [deferred](Chipset::defer_blits)
    /// blit is caught up only if it could touch that long.
    #[inline(always)]
    pub fn claim_slot_at(&mut self, time: ColourClock, address: u32) -> ColourClock {
        let slot = time + self.slot_table.wait(self.beam.hpos(time));
        if slot < self.horizons.bus {
            self.now = slot + 1;
            slot
        } else {
            self.contend_for_slot(time, address)
        }
    }

    #[inline(never)]
    fn contend_for_slot(&mut self, time: ColourClock, address: u32) -> ColourClock {
        match self.stepping {
            Stepping::Exact => exact::claim_slot(self, time),
            Stepping::Fast => self.claim_slot_fast(time, address),
        }
    }

    /// The level on the CPU's IPL pins at the time `sampled`, once everything before `time` that affects it has run.
    #[inline(always)]
    pub fn interrupt_level(&mut self, sampled: ColourClock, time: ColourClock) -> u8 {
        if time > self.horizons.interrupts {
            self.run_slots_until(time);
        }
        self.interrupts.level_at(sampled)
    }

    /// Runs with the CPU stopped, until its IPL pins change or the frame ends. Returns that time, at least `time + 1`.
    pub fn sleep(&mut self, mut time: ColourClock) -> ColourClock {
        let (level, frame) = (self.interrupts.level_at(time), self.frames());
        while self.interrupts.level_at(time) == level && self.frames() == frame {
            let changing = self.interrupts.settles_at() > time;
            time = if changing { time } else { time.max(self.horizons.interrupts) } + 1;
            self.run_slots_until(time);
        }
        time
    }
}
