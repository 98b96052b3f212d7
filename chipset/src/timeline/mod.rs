//! Time: who has each slot, and how the chipset catches up with the CPU.
//!
//! `slot` runs one slot in hardware priority, and the exact stepper is nothing else. The fast path calls it only where
//! `horizons` says that something happens, and covers the time between with `runs`.

mod events;
mod horizons;
mod owed;
mod runs;
mod slot;

pub(crate) use events::{Event, Events};
pub(crate) use horizons::Horizons;
pub(crate) use owed::Owed;

use crate::chipset::Chipset;
use crate::hardware::{ColourClock, Stepping};
use crate::paula::PIN_DELAY;

/// Without BLTPRI, the Blitter gives way to a CPU that has waited this many slots.
const CPU_PATIENCE: ColourClock = 3;

impl Chipset {
    /// Runs every slot before `time`, with the CPU off the bus.
    #[inline(always)]
    pub fn run_until(&mut self, time: ColourClock) {
        if time <= self.horizons.bus {
            self.now = self.now.max(time);
        } else {
            self.run_busy_until(time);
            self.catch_up_blit();
        }
    }

    #[inline(never)]
    fn run_busy_until(&mut self, time: ColourClock) {
        self.run_slots_until(time);
    }

    #[inline(always)]
    fn run_slots_until(&mut self, time: ColourClock) {
        while self.now < time {
            if self.now >= self.horizons.slots {
                self.run_slot(false);
            } else if self.blitter_has_bus() {
                self.run_blitter_until(time.min(self.horizons.slots), false);
            } else {
                self.now = time.min(self.horizons.slots);
            }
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

    /// The same, for an access within the long at this address. See [`Chipset::put_off_blits`].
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
        if self.owed.planned && self.count_claim(time) {
            self.catch_up_blit_at(address);
            return self.now - 1;
        }
        self.contend_slot_by_slot(time, address)
    }

    #[inline(never)]
    fn contend_slot_by_slot(&mut self, time: ColourClock, address: u32) -> ColourClock {
        self.run_slots_until(time);
        loop {
            let starved = self.now - time >= CPU_PATIENCE;
            let free = if self.now >= self.horizons.slots {
                let free = self.run_slot(starved);
                self.survey_claim(free)
            } else if self.blitter_has_bus() && self.dmacon.blitter_priority() {
                self.run_blitter_until(self.horizons.slots, true)
            } else {
                self.run_quiet_slot(starved)
            };
            if free {
                self.catch_up_blit_at(address);
                return self.now - 1;
            }
        }
    }

    /// The level on the CPU's IPL pins at the time `sampled`, once everything before `time` that affects it has run.
    #[inline(always)]
    pub fn interrupt_level(&mut self, sampled: ColourClock, time: ColourClock) -> u8 {
        if time > self.horizons.interrupts {
            self.run_busy_until(time);
        }
        self.interrupts.level_at(sampled)
    }

    /// Whether the pins have had one level since `since`, and no slot before `until` can raise an interrupt or end the
    /// frame. It may say no when it does not know, as the exact stepper always does for a time to come.
    #[inline(always)]
    pub fn undisturbed(&self, since: ColourClock, until: ColourClock) -> bool {
        self.interrupts.settles_at() <= since && until <= self.horizons.interrupts
    }

    /// As [`Chipset::undisturbed`], but it runs slots before `until` to find out. It stops where a CPU that had been
    /// running meanwhile could not yet have noticed a change.
    #[inline(always)]
    pub fn stays_undisturbed(&mut self, since: ColourClock, until: ColourClock) -> bool {
        self.undisturbed(since, until) || self.run_while_undisturbed(since, until)
    }

    #[inline(never)]
    fn run_while_undisturbed(&mut self, since: ColourClock, until: ColourClock) -> bool {
        while self.stepping == Stepping::Fast && self.interrupts.settles_at() <= since {
            let known = self.now.max(self.horizons.interrupts);
            let next = until.min(known + PIN_DELAY);
            if self.may_want_attention_before(next) {
                return false;
            } else if until <= known {
                return true;
            }
            self.run_busy_until(next);
        }
        false
    }

    /// For a time a few slots beyond the horizon. Unlike an interrupt, the wish for attention has no delay.
    #[inline(always)]
    fn may_want_attention_before(&self, time: ColourClock) -> bool {
        let watch = &self.journal.watch;
        let may_end_blit = self.blitter.running() && !(self.blitter_has_bus() && time <= self.horizons.blit_end);
        self.beam.vpos == 0 || watch.sees_dma_accesses() || watch.blits && (may_end_blit || self.copper.danger)
    }

    /// Runs with the CPU stopped, until its pins change or the frame ends. Returns that time, at least `time + 1`.
    pub fn sleep(&mut self, mut time: ColourClock) -> ColourClock {
        let (level, frame) = (self.interrupts.level_at(time), self.frames());
        while self.interrupts.level_at(time) == level && self.frames() == frame {
            let changing = self.interrupts.settles_at() > time;
            time = if changing { time } else { time.max(self.horizons.interrupts) } + 1;
            self.run_busy_until(time);
        }
        time
    }
}
