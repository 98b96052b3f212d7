//! What a read gets when nothing drives the data lines: they keep the last word that they carried.
//!
//! A buffer lies between the CPU's data bus and the chips', so there are two such words. Only the CPU's own cycles are
//! followed here. On a real machine DMA changes the chips' word too.

use serde::{Deserialize, Serialize};

use super::Motherboard;
use crate::config::Model;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct OpenBus {
    /// The last word that the CPU read. It is usually the prefetch.
    pub cpu: u16,
    /// The last word that the CPU read or wrote on the chip bus.
    pub chips: u16,
}

impl OpenBus {
    /// Notes a word that is read from the chip bus, and returns it.
    #[inline(always)]
    pub fn read_from_chips(&mut self, word: u16) -> u16 {
        (self.cpu, self.chips) = (word, word);
        word
    }
}

impl Motherboard {
    /// A word from an address at which nothing answers. A CD32 reads zero there.
    pub(super) fn unmapped_word(&self) -> u16 {
        if self.model == Model::Cd32 { 0 } else { self.open_bus.cpu }
    }

    /// Reads a custom register, in a slot that has been claimed.
    #[inline(always)]
    pub(super) fn read_custom(&mut self, address: u32) -> u16 {
        let word = self.chipset.read_register_as(self.master(), address as u16, self.open_bus.chips);
        self.open_bus.read_from_chips(word)
    }

    /// The word that a write puts on the chips' data lines. They have no byte strobes, so a register takes all of it.
    /// An AGA machine repeats a byte in the low half, but not in the high half.
    pub(super) fn word_for_register(&self, value: u16, lanes: u16) -> u16 {
        if self.wide && lanes == 0x00ff { value & lanes } else { value }
    }
}
