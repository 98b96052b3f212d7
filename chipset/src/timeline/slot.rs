//! One DMA slot, given out in hardware priority:
//!
//! ```text
//! slot   01 03 05   07 09 0B   0D 0F 11 13   15 17 ... 31 33   18 ... DF    last
//!        refresh    disk       audio         sprites           bitplanes    refresh
//! ```
//!
//! Then come the Copper, the Blitter and last the CPU. A bitplane run that starts early takes the sprites' slots.

use crate::agnus::Fetch;
use crate::blitter::BlitterCycle;
use crate::chipset::Chipset;
use crate::copper::{Copper, CopperCycle};
use crate::hardware::Stepping;
use crate::journal::{Access, Agent, Happening};
use crate::registers::dma;

impl Chipset {
    /// Runs the slot at `now`, and says whether it was left for the CPU.
    #[inline(always)]
    pub(super) fn run_slot(&mut self, cpu_starved: bool) -> bool {
        if self.now >= self.horizons.channels {
            self.run_any_slot(cpu_starved)
        } else if self.copper.is_fetching() && Copper::has_even_turns(self.beam.hpos(self.now), &self.beam) {
            self.run_copper_fetch();
            false
        } else {
            self.run_copper_slot(cpu_starved)
        }
    }

    #[inline(never)]
    fn run_any_slot(&mut self, cpu_starved: bool) -> bool {
        if self.now >= self.events.next() {
            self.run_events();
        }
        let hpos = self.beam.hpos(self.now);
        self.now += 1;

        let fixed = match self.stepping {
            Stepping::Exact => self.bitplane_slot(hpos) | self.beam.is_refresh(hpos),
            Stepping::Fast => self.slot_table.wait(hpos) != 0,
        };
        let is_odd_and_early = hpos < 64 && hpos % 2 == 1;
        let by_channels =
            fixed | (is_odd_and_early && self.disk_slot(hpos) | self.audio_slot(hpos) | self.sprite_slot(hpos));
        let by_copper = by_channels | self.copper_slot(hpos, !by_channels);
        let taken = by_copper || self.blitter_slot(cpu_starved);

        match self.stepping {
            Stepping::Exact => {
                self.denise.draw_until(self.now);
                self.survey_slot(hpos, [fixed, by_channels, by_copper, taken]);
            }
            Stepping::Fast => self.look_ahead(),
        }
        !taken
    }

    /// The same, where the fast path knows that there is no event, and no disk, audio or sprite fetch.
    #[inline(never)]
    fn run_copper_slot(&mut self, cpu_starved: bool) -> bool {
        let hpos = self.beam.hpos(self.now);
        self.now += 1;
        let fixed = self.slot_table.wait(hpos) != 0;
        let taken = fixed | self.copper_slot(hpos, !fixed) || self.blitter_slot(cpu_starved);
        if self.now < self.horizons.channels {
            self.look_ahead_to_copper();
        } else {
            self.look_ahead();
        }
        !taken
    }

    /// The same, where the Copper fetches unless a bitplane does.
    #[inline(always)]
    fn run_copper_fetch(&mut self) {
        let free = self.slot_table.wait(self.beam.hpos(self.now)) == 0;
        self.now += 1;
        if free {
            self.catch_up_blit_for(|chips| chips.copper.pc());
            if let CopperCycle::Moved(register, value) = self.copper.fetch(&self.ram) {
                self.copper_move(register, value);
            }
        }
        if self.now < self.horizons.channels {
            // If it has just stopped, that turn does nothing.
            self.horizons.copper_turn_at(self.now + 1);
        } else {
            self.look_ahead();
        }
    }

    fn bitplane_slot(&mut self, hpos: usize) -> bool {
        let fetch = self.sequencer.step(hpos, &self.bitplanes.setup(self.dmacon));
        if let Some(fetch @ Fetch { plane, .. }) = fetch {
            self.survey_plane(plane);
            let data = self.bitplanes.fetch(fetch, &self.ram, self.beam.vpos);
            self.denise.load_plane(plane.into(), data, self.now);
        }
        fetch.is_some()
    }

    #[inline]
    fn disk_slot(&mut self, hpos: usize) -> bool {
        let wanted = self.wanted_disk_slots() >> hpos & 1 != 0;
        if wanted {
            self.catch_up_blit();
            self.transfer_disk_word();
        }
        wanted
    }

    #[inline]
    fn audio_slot(&mut self, hpos: usize) -> bool {
        let wanted = self.audio.wanted_slots() >> hpos & 1 != 0;
        if wanted {
            self.catch_up_blit_for(|chips| chips.audio.pointer_at(hpos));
            self.change_audio(|audio, interrupts, ram, now| audio.fetch(hpos, ram, interrupts, now));
        }
        wanted
    }

    #[inline]
    fn sprite_slot(&mut self, hpos: usize) -> bool {
        let sequencer = match self.stepping {
            Stepping::Exact => self.sequencer,
            Stepping::Fast => self.slot_table.state_before(hpos + 1),
        };
        if sequencer.running || !self.dmacon.enables(dma::SPREN) {
            return false;
        }
        self.catch_up_blit_for(|chips| chips.sprite_channels.pointer_at(hpos));
        let fetched = self.sprite_channels.fetch(hpos, &self.beam, &self.ram, self.bitplanes.fmode);
        if let Some((sprite, register, data)) = fetched {
            self.catch_up_fetches();
            self.denise.write_sprite(sprite, register, data, self.now);
            self.survey_sprite(sprite, register);
        }
        fetched.is_some()
    }

    #[inline(always)]
    fn copper_slot(&mut self, hpos: usize, free: bool) -> bool {
        if !self.dmacon.enables(dma::COPEN) {
            return false;
        }
        self.catch_up_blit_for(|chips| chips.copper.pc());
        match self.copper.step(hpos, free, &self.beam, &self.ram, self.blitter.running()) {
            CopperCycle::Idle => false,
            CopperCycle::Took => true,
            CopperCycle::Moved(register, value) => {
                self.copper_move(register, value);
                true
            }
        }
    }

    #[inline(always)]
    fn copper_move(&mut self, register: u16, value: u16) {
        if !self.write_colour_unseen(register, value) {
            self.route_write(Agent::Copper(self.copper_pc().wrapping_sub(4)), register, value);
            if self.may_move_horizons(register) {
                self.horizons.channels = 0;
            }
        }
    }

    #[inline(always)]
    pub(super) fn blitter_has_bus(&self) -> bool {
        self.blitter.running() && self.dmacon.enables(dma::BLTEN)
    }

    /// Offers the Blitter a slot that is otherwise free, and says whether it used the bus.
    #[inline(always)]
    pub(super) fn blitter_slot(&mut self, cpu_starved: bool) -> bool {
        self.blitter_has_bus() && (!cpu_starved || self.dmacon.blitter_priority()) && self.offer_blitter_cycle()
    }

    #[inline(always)]
    fn offer_blitter_cycle(&mut self) -> bool {
        let counted = if self.owed.planned { self.count_blitter_cycle() } else { None };
        counted.unwrap_or_else(|| self.blitter_cycle())
    }

    #[inline(always)]
    pub(super) fn blitter_cycle(&mut self) -> bool {
        if self.journal.watch.blitter_reads {
            self.record_blitter_read();
        }
        let cycle = self.blitter.step(&self.ram);
        if let BlitterCycle::Write(address, word) = cycle {
            self.write_by_dma(Agent::Blitter(self.blitter.id), address, word);
        }
        if !self.blitter.running() {
            self.end_blit();
        }
        !matches!(cycle, BlitterCycle::Idle)
    }

    #[cold]
    fn record_blitter_read(&mut self) {
        if let Some(address) = self.blitter.next_read() {
            let (address, value) = (address & self.ram.mask() & !1, self.ram.word(address).into());
            self.record(Happening::Read(Access::new(Agent::Blitter(self.blitter.id), address, 2, value, value)));
        }
    }

    #[cold]
    fn end_blit(&mut self) {
        if self.journal.watch.blits {
            self.record(Happening::BlitEnded(self.blitter.id));
        }
        self.interrupts.raise(crate::registers::int::BLIT, self.now);
        self.look_ahead();
    }
}
