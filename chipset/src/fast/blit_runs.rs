//! Blits in runs. While the CPU is off the bus or waits behind `BLTPRI`, the Blitter has every free slot up to the next
//! horizon, so its cycles are run together.

use super::RamRange;
use crate::chipset::Chipset;
use crate::hardware::ColourClock;

/// A shorter run does not repay the cost of setting up whole words.
const MIN_SLOTS_FOR_WORDS: ColourClock = 7;

impl Chipset {
    /// Gives the Blitter every free slot before `end`, which is within the horizon, or until it finishes. If the CPU
    /// waits, it also stops after an idle cycle, and then returns true.
    #[inline(always)]
    pub(super) fn run_blitter_until(&mut self, end: ColourClock, cpu_waits: bool) -> bool {
        if self.deferred_blit.planned
            && let Some(left_idle) = self.count_blitter_until(end, cpu_waits)
        {
            return left_idle;
        }
        if cpu_waits { self.make_cycles_until::<true>(end) } else { self.make_cycles_until::<false>(end) }
    }

    /// Does that cycle by cycle or word by word. It also stops once the rest of the blit can be deferred.
    #[inline(never)]
    fn make_cycles_until<const CPU_WAITS: bool>(&mut self, end: ColourClock) -> bool {
        // Whole words are tried once, at the first chance.
        let mut by_words = end - self.now >= MIN_SLOTS_FOR_WORDS;
        loop {
            if (by_words || self.deferred_blit.may_plan) && self.blitter.at_word() {
                if self.deferred_blit.may_plan && self.blitter.is_steady() {
                    self.plan_blit();
                    return false;
                } else if by_words && self.blitter.pipeline_is_full() && (!CPU_WAITS || self.blitter.keeps_bus()) {
                    self.run_blitter_words(end);
                    if !self.blitter.running() {
                        self.end_last_word();
                        return false;
                    }
                    by_words = false;
                }
            }
            let slot = self.now + self.slot_table.wait(self.beam.hpos(self.now));
            if slot >= end {
                self.now = end;
                return false;
            }
            self.now = slot + 1;
            if !self.blitter_cycle() && CPU_WAITS {
                return true;
            } else if !self.blitter.running() {
                return false;
            }
        }
    }

    #[inline(never)]
    fn run_blitter_words(&mut self, end: ColourClock) {
        let (slots, each) = (self.beam.hpos(self.now)..self.beam.hpos(end), self.blitter.word_slots());
        if slots.is_empty() || self.journal.watch.sees_blitter_words() {
            return;
        }
        let Some(max_words) = self.slot_table.free_among(slots.clone()).checked_div(each) else { return };
        let unfetched = match self.slot_table.has_deferred_before(slots.end) {
            true => self.unfetched_around(self.blitter.next_write()),
            false => RamRange::ALL,
        };
        let made = self.blitter.run_words(max_words, &mut self.ram, unfetched);
        if made > 0 {
            self.now = self.after_free_slots(slots.start, made * each);
        }
    }

    /// The time just after the next `count` free slots from `hpos` on.
    #[inline(always)]
    pub(super) fn after_free_slots(&self, hpos: usize, count: usize) -> ColourClock {
        self.beam.line_start + self.slot_table.last_free(hpos, count) as ColourClock + 1
    }
}
