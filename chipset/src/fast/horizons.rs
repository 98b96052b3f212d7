//! Horizons: the times before which nothing of a certain kind can happen, so that the fast path need not test for it.
//!
//! A horizon may be too near, but never too far. Under the exact stepper every horizon stays at zero.

use crate::chipset::Chipset;
use crate::hardware::{ColourClock, NEVER, Stepping};
use crate::registers::dma;

#[derive(Clone, Default)]
pub(crate) struct Horizons {
    /// Slots before this have no event, and no disk, audio or sprite fetch.
    pub channels: ColourClock,
    /// As `channels`, and the Copper has no turn: they go to refresh, bitplanes, the Blitter and the CPU.
    pub slots: ColourClock,
    /// As `slots`, and the Blitter wants none of them: the slot table alone says which are free.
    pub bus: ColourClock,
    /// Slots before this raise no interrupt and end no frame.
    pub interrupts: ColourClock,
    /// The blit cannot end before this. It is [`NEVER`] if the Blitter is off the bus.
    pub blit_end: ColourClock,
}

impl Horizons {
    /// The Copper's next turn is at this time, or later.
    #[inline(always)]
    pub fn copper_turn_at(&mut self, turn: ColourClock) {
        self.slots = turn.min(self.channels);
        self.bus = if self.blit_end == NEVER { self.slots } else { 0 };
        self.interrupts = self.slots.min(self.blit_end);
    }
}

impl Chipset {
    /// Recomputes the horizons. Call it after anything that could bring one nearer.
    #[inline]
    pub(crate) fn update_horizons(&mut self) {
        if self.stepping == Stepping::Exact {
            return;
        }
        let hpos = self.beam.hpos(self.now);
        let mut channels = self.events.next();
        if hpos < 64 {
            let sprites = if self.dmacon.enables(dma::SPREN) { self.sprite_channels.wanted_slots() } else { 0 };
            let wanted = (sprites | self.audio.wanted_slots() | self.wanted_disk_slots()) >> hpos;
            if wanted != 0 {
                channels = channels.min(self.now + ColourClock::from(wanted.trailing_zeros()));
            }
        }
        self.horizons.channels = channels;
        self.horizons.blit_end = match self.blitter_has_bus() {
            true => self.now + self.blitter.min_cycles_left().saturating_sub(self.deferred_blit.cycles as u64),
            false => NEVER,
        };
        self.update_copper_horizon();
    }

    /// Does the same more cheaply, when `channels` and the end of the blit are known to have come no nearer.
    #[inline(always)]
    pub(super) fn update_copper_horizon(&mut self) {
        let turn = (self.dmacon.enables(dma::COPEN))
            .then(|| self.copper.next_activity(self.beam.hpos(self.now), &self.beam, self.blit_holds_copper()))
            .flatten();
        self.horizons.copper_turn_at(turn.map_or(NEVER, |turn| self.beam.line_start + turn as ColourClock));
    }
}
