//! The fast path's work between events: blits in runs, and bitplane fetches put off until they could be observed.

use crate::chipset::Chipset;
use crate::hardware::{ColourClock, Stepping};
use crate::ram::Stretch;

/// A shorter run is not worth the setting up of whole words.
const FEWEST_SLOTS: ColourClock = 7;
/// A misaligned wide fetch reaches this far beyond the words that its pointer covers.
const FETCH_REACH: u32 = 8;

impl Chipset {
    /// Gives the Blitter every free slot before `end`, which is within the horizon, or until it finishes. If the CPU
    /// waits, it stops after an idle cycle too, and says so.
    #[inline(always)]
    pub(super) fn run_blitter_until(&mut self, end: ColourClock, cpu_waits: bool) -> bool {
        if self.owed.planned
            && let Some(left_idle) = self.count_blitter_until(end, cpu_waits)
        {
            return left_idle;
        }
        if cpu_waits { self.make_cycles_until::<true>(end) } else { self.make_cycles_until::<false>(end) }
    }

    /// The same, cycle by cycle or word by word. It also stops once the rest can be counted.
    #[inline(never)]
    fn make_cycles_until<const CPU_WAITS: bool>(&mut self, end: ColourClock) -> bool {
        // Whole words are tried once, at the first chance.
        let mut by_words = end - self.now >= FEWEST_SLOTS;
        loop {
            if (by_words || self.owed.may_plan) && self.blitter.at_word() {
                if self.owed.may_plan && self.blitter.is_steady() {
                    self.plan_blit();
                    return false;
                } else if by_words && self.blitter.pipeline_is_full() && (!CPU_WAITS || self.blitter.keeps_bus()) {
                    self.run_blitter_words(end);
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
        let Some(most) = self.slot_table.free_among(slots.clone()).checked_div(each) else { return };
        let unread = match self.slot_table.owes_before(slots.end) {
            true => self.unread_around(self.blitter.next_write()),
            false => Stretch::ALL,
        };
        let made = self.blitter.run_words(most, &mut self.ram, unread);
        if made > 0 {
            self.now = self.after_free_slots(slots.start, made * each);
        }
    }

    #[inline(always)]
    pub(super) fn after_free_slots(&self, hpos: usize, count: usize) -> ColourClock {
        self.beam.line_start + self.slot_table.last_free(hpos, count) as ColourClock + 1
    }

    /// Whether any of this stretch may yet be read by a bitplane fetch of this line.
    #[inline(always)]
    pub(super) fn may_be_fetched(&mut self, stretch: Stretch) -> bool {
        stretch.length != 0
            && self.slot_table.owes_before(usize::MAX)
            && !self.unread_around(stretch.start).covers(stretch, &self.ram)
    }

    /// The stretch around `address` that no more bitplane fetches of this line will read. It is empty if one may.
    #[inline(always)]
    fn unread_around(&mut self, address: u32) -> Stretch {
        if !self.slot_table.unread.contains(address, &self.ram) {
            self.slot_table.unread = self.find_unread(address).unwrap_or_default();
        }
        self.slot_table.unread
    }

    #[inline(never)]
    fn find_unread(&self, address: u32) -> Option<Stretch> {
        let reach = self.slot_table.longest_run()? * self.bitplanes.width().bytes() + FETCH_REACH;
        let behind = self.bitplanes.pointers.map(|pointer| address.wrapping_sub(pointer) & self.ram.mask());
        let (nearest, farthest) = behind.into_iter().fold((u32::MAX, 0), |(low, high), by| (by.min(low), by.max(high)));
        let room = nearest.checked_sub(reach)?;
        Some(Stretch { start: address.wrapping_sub(room), length: room + self.ram.mask() + 1 - farthest })
    }

    /// [`Chipset::run_slot`] for a slot within the horizon.
    #[inline(always)]
    pub(super) fn run_quiet_slot(&mut self, cpu_starved: bool) -> bool {
        let taken = self.slot_table.wait(self.beam.hpos(self.now)) != 0;
        self.now += 1;
        !(taken || self.blitter_slot(cpu_starved))
    }

    /// Carries out the bitplane fetches whose slots have passed.
    #[inline(always)]
    pub(crate) fn catch_up_fetches(&mut self) {
        if self.slot_table.owes_before(self.beam.hpos(self.now)) {
            self.run_fetches();
        }
    }

    #[inline(never)]
    fn run_fetches(&mut self) {
        let (fetches, groups) = self.slot_table.take_before(self.beam.hpos(self.now));
        let time = |hpos: u8| self.beam.line_start + ColourClock::from(hpos) + 1;
        let mut next = 0;
        while let Some(&(hpos, fetch)) = fetches.get(next) {
            if let Some(groups) = groups.filter(|groups| groups.from == next)
                && let Some(rows) = self.bitplanes.rows(groups, &self.ram)
                && self.denise.load_rows(&rows[..groups.planes], groups, self.bitplanes.width(), time(groups.slot))
            {
                self.bitplanes.skip(groups);
                next += groups.count * groups.planes;
            } else {
                let data = self.bitplanes.fetch(fetch, &self.ram, self.beam.vpos);
                self.denise.load_plane(fetch.plane.into(), data, time(hpos));
                next += 1;
            }
        }
    }

    /// Call before changing a word of chip RAM: a fetch that has been put off must see the old value.
    #[inline(always)]
    pub(crate) fn catch_up_fetches_of(&mut self, address: u32) {
        if !self.slot_table.unread.contains(address, &self.ram)
            && self.slot_table.owes_before(self.beam.hpos(self.now))
            && self.unread_around(address).length == 0
        {
            self.run_fetches();
        }
    }

    /// Call after changing anything that the sequencer depends on, with the fetches caught up.
    pub(crate) fn follow_fetch_setup(&mut self) {
        if self.stepping == Stepping::Fast {
            self.slot_table.change(self.beam.hpos(self.now), self.bitplanes.setup(self.dmacon), &self.beam);
        }
    }
}
