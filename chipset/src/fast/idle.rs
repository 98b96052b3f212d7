//! What lets the CPU run on, or skip an idle loop, without sampling its IPL pins after each instruction.

use crate::chipset::Chipset;
use crate::hardware::{ColourClock, Stepping};
use crate::paula::PIN_DELAY;

impl Chipset {
    /// Whether the IPL pins have had one level since `since`, and no slot before `until` can raise an interrupt or end
    /// the frame. It may say no when it does not know, as the exact stepper always does for a time to come.
    #[inline(always)]
    pub fn ipl_is_stable(&self, since: ColourClock, until: ColourClock) -> bool {
        self.interrupts.settles_at() <= since && until <= self.horizons.interrupts
    }

    /// The latest `until` for which [`Chipset::ipl_is_stable`] holds, if there is one.
    #[inline(always)]
    pub fn ipl_is_stable_until(&self, since: ColourClock) -> Option<ColourClock> {
        (self.interrupts.settles_at() <= since).then_some(self.horizons.interrupts)
    }

    /// As [`Chipset::ipl_is_stable`], but it runs slots before `until` to find out. It stops where a CPU that had been
    /// running meanwhile could not yet have noticed a change.
    #[inline(always)]
    pub fn ipl_stays_stable(&mut self, since: ColourClock, until: ColourClock) -> bool {
        self.ipl_is_stable(since, until) || self.run_while_ipl_is_stable(since, until)
    }

    #[inline(never)]
    fn run_while_ipl_is_stable(&mut self, since: ColourClock, until: ColourClock) -> bool {
        while self.stepping == Stepping::Fast && self.interrupts.settles_at() <= since {
            let known = self.now.max(self.horizons.interrupts);
            let next = until.min(known + PIN_DELAY);
            if self.may_request_pause_before(next) {
                return false;
            } else if until <= known {
                return true;
            }
            self.run_slots_until(next);
        }
        false
    }

    /// Whether running to `time`, which is a few slots beyond the horizon, could request a pause. An interrupt takes
    /// those slots to reach the CPU, but a pause takes effect at once.
    #[inline(always)]
    fn may_request_pause_before(&self, time: ColourClock) -> bool {
        let watch = &self.journal.watch;
        let is_blitting = self.blitter.running() || self.blit_is_ending();
        let may_end_blit = is_blitting && !(self.blitter_has_bus() && time <= self.horizons.blit_end);
        self.beam.row() == 0 || watch.sees_dma_accesses() || watch.blits && (may_end_blit || self.copper.danger)
    }
}
