//! The memory map, and access to its memories with no time taken.

use super::Motherboard;
use crate::config::Model;
use spellbound_amiga::GuestMemory;
use spellbound_cpu::ADDRESS_MASK;

pub(super) const CHIP_SPACE: u32 = 0x20_0000;
pub(crate) const MAX_FAST_RAM: u32 = 8 << 20;
const SLOW_RAM: u32 = 0xc0_0000;
pub(crate) const EXTENDED_ROM: u32 = 0xe0_0000;
/// Where a 256 KB extended ROM lies, as in the CDTV.
const CARTRIDGE: u32 = 0xf0_0000;
pub(crate) const ROM: u32 = 0xf8_0000;
const ROM_SPACE: u32 = 0x8_0000;

/// What answers at an address. A memory comes with the index of the word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Region {
    Chip,
    /// Outside chip RAM's reach, but on its bus.
    Slow(usize),
    Fast(usize),
    Rom(usize),
    ExtendedRom(usize),
    Custom,
    Cia,
    Akiko,
    Gayle,
    /// The Zorro board whose turn it is to be configured.
    Autoconfig,
    Nothing,
}

/// Reads with no side effect and no time taken.
impl GuestMemory for Motherboard {
    fn read_u8(&self, address: u32) -> u8 {
        self.peek_byte(address & ADDRESS_MASK)
    }

    fn read_u16(&self, address: u32) -> u16 {
        match address % 2 {
            0 => self.peek(address & ADDRESS_MASK),
            _ => u16::from_be_bytes([self.read_u8(address), self.read_u8(address.wrapping_add(1))]),
        }
    }
}

impl Motherboard {
    #[inline(always)]
    pub(super) fn region(&self, address: u32) -> Region {
        let word = |base: u32| (address - base) as usize / 2;
        // The A500's Gary decodes loosely, so the CIAs and the custom registers repeat in the space around them.
        let gary = self.model == Model::A500;
        let extended_bytes = 2 * self.extended_rom.len() as u32;
        match address >> 16 {
            0xdf => Region::Custom,
            0x00..=0x1f => Region::Chip,
            0x20..=0x9f | 0xe9..=0xef => self.expansion.word_at(address).map_or(Region::Nothing, Region::Fast),
            0xb8 if self.model == Model::Cd32 => Region::Akiko,
            0xbf => Region::Cia,
            0xa0..=0xbe if gary => Region::Cia,
            0xc0..=0xd7 if word(SLOW_RAM) < self.slow_ram.len() => Region::Slow(word(SLOW_RAM)),
            0xc0..=0xd7 | 0xde if gary => Region::Custom,
            // Kickstart takes this mirror as the end of slow RAM.
            0xc0..=0xcf if self.model == Model::Cd32 => Region::Custom,
            0xda | 0xde if self.model == Model::A1200 => Region::Gayle,
            0xe0..=0xe7 if extended_bytes == ROM_SPACE => Region::ExtendedRom(word(EXTENDED_ROM)),
            0xe8 if self.expansion.is_configuring() => Region::Autoconfig,
            0xf0..=0xf3 if extended_bytes == ROM_SPACE / 2 => Region::ExtendedRom(word(CARTRIDGE)),
            0xf8..=0xff => Region::Rom(word(ROM) & (self.rom.len() - 1)),
            _ => Region::Nothing,
        }
    }

    /// As [`Motherboard::region`], with the ROM overlay, which only reads see.
    #[inline(always)]
    pub(super) fn region_to_read(&self, address: u32) -> Region {
        self.region(if address < ROM_SPACE && self.overlay { address + ROM } else { address })
    }

    /// A word of memory. Anything else reads as zero.
    #[inline(always)]
    pub(super) fn load(&self, region: Region, address: u32) -> u16 {
        match region {
            Region::Chip => self.chipset.read_ram(address),
            Region::Slow(index) => self.slow_ram[index],
            Region::Fast(index) => self.fast_ram[index],
            Region::Rom(index) => self.rom[index],
            Region::ExtendedRom(index) => self.extended_rom[index],
            _ => 0,
        }
    }

    /// Changes the bits in `lanes` of a word of RAM. Anything else ignores it.
    #[inline(always)]
    pub(super) fn store(&mut self, region: Region, address: u32, value: u16, lanes: u16) {
        let value = self.load(region, address) & !lanes | value & lanes;
        match region {
            Region::Chip => self.chipset.write_ram(address, value),
            Region::Slow(index) => self.slow_ram.set(index, value),
            Region::Fast(index) => self.fast_ram.set(index, value),
            _ => {}
        }
    }

    /// Whether an access at this address does more than read or write memory.
    pub fn is_device(&self, address: u32) -> bool {
        matches!(
            self.region(address),
            Region::Custom | Region::Cia | Region::Akiko | Region::Gayle | Region::Autoconfig
        )
    }

    pub fn is_ram(&self, address: u32) -> bool {
        matches!(self.region(address), Region::Chip | Region::Slow(_) | Region::Fast(_))
    }

    /// The word of memory that holds this address, with no side effect.
    pub fn peek(&self, address: u32) -> u16 {
        self.load(self.region_to_read(address), address)
    }

    /// The byte of memory at this address, with no side effect.
    pub fn peek_byte(&self, address: u32) -> u8 {
        byte_of(self.peek(address), address)
    }

    /// Writes a word of RAM with no time taken.
    pub fn poke(&mut self, address: u32, value: u16) {
        self.store(self.region(address), address, value, 0xffff);
    }

    /// Writes a byte of RAM with no time taken.
    pub fn poke_byte(&mut self, address: u32, value: u8) {
        self.store(self.region(address), address, on_both_lanes(value), lane_of(address));
    }
}

/// The data lines that carry the byte at this address.
#[inline(always)]
pub(super) fn lane_of(address: u32) -> u16 {
    0xff00 >> (8 * (address & 1))
}

#[inline(always)]
pub(super) fn byte_of(word: u16, address: u32) -> u8 {
    (word >> (8 * (!address & 1))) as u8
}

/// The CPU puts a byte on both halves of the bus. The custom chips have no byte strobes, and take both.
#[inline(always)]
pub(super) fn on_both_lanes(byte: u8) -> u16 {
    u16::from(byte) * 0x0101
}
