//! Chip RAM, as the DMA channels see it.

use educe::Educe;
use serde::{Deserialize, Serialize};

use crate::memory::Memory;

/// How much one bitplane or sprite fetch brings: a two-bit field of `FMODE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FetchWidth(u8);

impl FetchWidth {
    pub fn of_bitplanes(fmode: u16) -> Self {
        Self(fmode as u8 & 3)
    }

    pub fn of_sprites(fmode: u16) -> Self {
        Self((fmode >> 2) as u8 & 3)
    }

    /// 1, 2 or 4.
    pub fn words(self) -> usize {
        1 << self.0.div_ceil(2)
    }

    pub fn bytes(self) -> u32 {
        2 * self.words() as u32
    }
}

/// What a 16-bit write leaves in a 64-bit data register.
#[inline(always)]
pub(crate) fn repeated(word: u16) -> u64 {
    u64::from(word) * 0x0001_0001_0001_0001
}

/// Four words as one fetch, the first highest.
#[inline(always)]
pub(crate) fn joined(words: [u16; 4]) -> u64 {
    words.into_iter().fold(0, |data, word| data << 16 | u64::from(word))
}

/// The reverse.
#[inline(always)]
pub(crate) fn split(data: u64) -> [u16; 4] {
    [48, 32, 16, 0].map(|place| (data >> place) as u16)
}

/// The RAM repeats through the address space, because Agnus decodes no more address lines than it needs.
#[derive(Educe, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
#[serde(transparent)]
pub(crate) struct ChipRam {
    pub words: Memory<u16>,
}

impl ChipRam {
    pub fn new(bytes: u32) -> Self {
        Self { words: Memory::new(bytes as usize / 2) }
    }

    pub fn has_size(&self, bytes: u32) -> bool {
        2 * self.words.len() == bytes as usize
    }

    #[inline(always)]
    pub fn mask(&self) -> u32 {
        2 * self.words.len() as u32 - 1
    }

    #[inline(always)]
    pub fn index(&self, address: u32) -> usize {
        (address as usize / 2) & (self.words.len() - 1)
    }

    #[inline(always)]
    pub fn word(&self, address: u32) -> u16 {
        self.words[self.index(address)]
    }

    /// The long that holds this address.
    #[inline(always)]
    pub fn long(&self, address: u32) -> u32 {
        let longs = self.words.as_chunks::<2>().0;
        let [high, low] = longs[(address as usize / 4) & (longs.len() - 1)];
        u32::from(high) << 16 | u32::from(low)
    }

    #[inline(always)]
    pub fn set_word(&mut self, address: u32, value: u16) {
        self.words.set(self.index(address), value);
    }

    /// The words that fetches from this address on would bring, in fours and with some to spare, unless they wrap or
    /// repeat.
    #[inline(always)]
    pub fn contiguous_words(&self, address: u32, width: FetchWidth, words: usize) -> Option<&[[u16; 4]]> {
        let is_plain = width.0 != 2 && address & (width.bytes() - 2) == 0;
        self.words[self.index(address)..].as_chunks().0.get(..words.div_ceil(4)).filter(|_| is_plain)
    }

    /// One fetch, first pixel in bit 63. Alice forms the later addresses by setting bits, not by adding, so a
    /// misaligned pointer repeats words; so does page mode without the 32-bit bus.
    #[inline(always)]
    pub fn fetch(&self, address: u32, width: FetchWidth) -> u64 {
        let word = |offset: u32, place: u32| u64::from(self.word(address | offset)) << place;
        match width.0 {
            0 => word(0, 48),
            1 => word(0, 48) | word(2, 32),
            2 => word(0, 48) | word(0, 32),
            _ if address & 6 == 0 => joined(self.words.as_chunks().0[self.index(address) / 4]),
            _ => word(0, 48) | word(2, 32) | word(4, 16) | word(6, 0),
        }
    }
}
