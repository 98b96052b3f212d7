//! How the Blitter is wired: to chip RAM, to its interrupt and to the journal.

use crate::blitter::{BlitterCycle, FLUSH_DELAY, START_DELAY};
use crate::chipset::Chipset;
use crate::hardware::NEVER;
use crate::journal::{Access, Agent, Happening};
use crate::registers::{dma, int};
use crate::timeline::Event;

impl Chipset {
    /// Whether a blit is under way and its DMA is on.
    #[inline(always)]
    pub(crate) fn blitter_has_bus(&self) -> bool {
        self.blitter.running() && self.dmacon.enables(dma::BLTEN)
    }

    /// Whether a Copper instruction that waits for the Blitter must go on waiting.
    #[inline(always)]
    pub(crate) fn blit_holds_copper(&self) -> bool {
        self.blitter.busy() || self.events.due(Event::BlitterFlush) != NEVER
    }

    /// Whether a blit has made its last word, and has yet to request its interrupt.
    pub(crate) fn blit_is_ending(&self) -> bool {
        self.events.due(Event::BlitterFlush).min(self.events.due(Event::BlitterDone)) != NEVER
    }

    /// A size register is written.
    pub(crate) fn request_blit(&mut self, by: Agent, register: u16, value: u16) {
        self.catch_up_blit();
        if self.journal.watch.blits {
            self.record(Happening::BlitStarted(self.blitter.describe(self.blits, by, register, value)));
        }
        self.blits += 1;
        self.blitter.request_start();
        self.events.delay_write(self.now + START_DELAY, register, value);
    }

    /// Runs the Blitter's next cycle, and returns whether that used the bus.
    #[inline(always)]
    pub(crate) fn blitter_cycle(&mut self) -> bool {
        if self.journal.watch.blitter_reads {
            self.record_blitter_read();
        }
        let is_flush = self.blitter.is_flushing();
        let cycle = self.blitter.step(&self.ram);
        if let BlitterCycle::Write(address, word) = cycle {
            self.write_by_dma(Agent::Blitter(self.blitter.id), address, word);
        }
        if !self.blitter.running() {
            if is_flush { self.end_flush() } else { self.end_last_word() }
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

    /// Call when the counters have run out, in the slot just run.
    #[cold]
    pub(crate) fn end_last_word(&mut self) {
        self.events.schedule(Event::BlitterFlush, self.now + FLUSH_DELAY);
        self.update_horizons();
    }

    /// The last result has come through the pipeline. The interrupt follows in a slot, and the first Agnus requests it
    /// even if the write is held up.
    pub(crate) fn begin_flush(&mut self) {
        self.events.schedule(Event::BlitterFlush, NEVER);
        self.blitter.flush();
        if !(self.is_aga() && self.blitter.is_flushing()) {
            self.events.schedule(Event::BlitterDone, self.now + 1);
        }
    }

    #[cold]
    fn end_flush(&mut self) {
        // Whichever comes last, the write or the interrupt, ends the blit.
        if self.is_aga() {
            self.interrupts.raise(int::BLIT, self.now);
        }
        if self.events.due(Event::BlitterDone) == NEVER {
            self.record_blit_end();
        }
        self.update_horizons();
    }

    pub(crate) fn request_blitter_interrupt(&mut self) {
        self.events.schedule(Event::BlitterDone, NEVER);
        self.interrupts.raise(int::BLIT, self.now);
        if !self.blitter.running() {
            self.record_blit_end();
        }
    }

    fn record_blit_end(&mut self) {
        if self.journal.watch.blits {
            self.record(Happening::BlitEnded(self.blitter.id));
        }
    }
}
