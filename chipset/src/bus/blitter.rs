//! How the Blitter is wired: to chip RAM, to its interrupt and to the journal.

use crate::blitter::BlitterCycle;
use crate::chipset::Chipset;
use crate::journal::{Access, Agent, Happening};
use crate::registers::{dma, int};

impl Chipset {
    /// Whether a blit is under way and its DMA is on.
    #[inline(always)]
    pub(crate) fn blitter_has_bus(&self) -> bool {
        self.blitter.running() && self.dmacon.enables(dma::BLTEN)
    }

    /// Runs the Blitter's next cycle, and returns whether that used the bus.
    #[inline(always)]
    pub(crate) fn blitter_cycle(&mut self) -> bool {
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
        self.interrupts.raise(int::BLIT, self.now);
        self.update_horizons();
    }
}
