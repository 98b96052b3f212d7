//! What a blit costs, worked out from its registers.

use super::control::{Bltcon0, Bltcon1};
use super::sequence::Sequence;
use super::{Blitter, FLUSH_DELAY, START_DELAY};
use crate::journal::{Agent, Blit};
use crate::registers::BLTSIZE;

impl Default for Blit {
    fn default() -> Self {
        Blitter::default().describe(0, Agent::Cpu, BLTSIZE, 1 << 6 | 1)
    }
}

impl Blit {
    /// The slots from the write that starts it to its end, if nobody else wants one; and how many of those it takes
    /// the bus in.
    pub fn slots(&self) -> (u64, u64) {
        let (bltcon0, bltcon1) = (Bltcon0(self.bltcon0), Bltcon1(self.bltcon1));
        let words = u64::from(self.height) * if bltcon1.line() { 1 } else { u64::from(self.width) };
        let word = Sequence::for_word(bltcon0, bltcon1);
        let (cycles, idle) = (word.len() as u64, u64::from(word.idle_cycles().count_ones()));
        (START_DELAY + FLUSH_DELAY + Sequence::OVERHEAD + words * cycles, words * (cycles - idle))
    }
}
