//! Fast RAM, as Zorro II boards that a ROM configures one after another at $E80000.
//!
//! Each byte of a board's description is read as two nibbles, at the top of two words. All but the first are inverted.

use serde::{Deserialize, Serialize};

const PAGE: u32 = 0x1_0000;
const PAGES: usize = 256;
/// Where the 8 MB of expansion space starts.
const FIRST_PAGE: usize = 0x20;

const ERT_ZORROII: u8 = 0xc0;
const ERTF_MEMLIST: u8 = 0x20;
const ERFF_MEMSPACE: u8 = 0x80;
const PRODUCT: u8 = 1;
/// The number that Commodore set aside for boards that are not sold.
const MANUFACTURER: [u8; 2] = 2011u16.to_be_bytes();
const EC_INTERRUPT: u32 = 0x40;
const EC_BASE_HIGH: u32 = 0x48;
const EC_BASE_LOW: u32 = 0x4a;
const EC_SHUTUP: u32 = 0x4c;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Expansion {
    /// 64 KB pages of fast RAM. There is a board for each bit of the number. The smallest comes first, because AROS
    /// lays a smaller board over a larger one.
    pages: u8,
    /// The RAM is in place from power-on, for an OS that configures nothing.
    wired: bool,
    /// The pages on the boards that have been configured or shut up.
    configured: u8,
    base_low: u8,
    /// For each page of the address space, the page of RAM that answers there.
    map: Vec<Option<u8>>,
}

impl Expansion {
    pub fn new(bytes: u32, wired: bool) -> Self {
        let pages = (bytes / PAGE) as u8;
        let mut expansion = Self { pages, wired, configured: 0, base_low: 0, map: vec![None; PAGES] };
        if wired {
            expansion.place(FIRST_PAGE, pages);
        }
        expansion
    }

    /// The boards leave the memory map, and keep what they hold.
    pub fn reset(&mut self) {
        *self = Self::new(u32::from(self.pages) * PAGE, self.wired);
    }

    /// The index of the word of fast RAM at an address.
    #[inline(always)]
    pub fn word_at(&self, address: u32) -> Option<usize> {
        let page = (*self.map.get((address / PAGE) as usize)?)?;
        Some((u32::from(page) * PAGE + address % PAGE) as usize / 2)
    }

    /// The size of the board whose turn it is, as a power of two in pages.
    fn board(&self) -> Option<u32> {
        Some(self.pages - self.configured).filter(|&left| left != 0).map(u8::trailing_zeros)
    }

    pub fn is_configuring(&self) -> bool {
        self.board().is_some()
    }

    pub fn read(&self, address: u32) -> u16 {
        let (Some(size), offset) = (self.board(), address & 0x7e) else { return 0 };
        let byte = match offset & !2 {
            0x00 => ERT_ZORROII | ERTF_MEMLIST | ((size as u8 + 1) % 8),
            0x04 => !PRODUCT,
            0x08 => !ERFF_MEMSPACE,
            0x10 => !MANUFACTURER[0],
            0x14 => !MANUFACTURER[1],
            EC_INTERRUPT => 0,
            _ => !0,
        };
        u16::from(if offset & 2 == 0 { byte >> 4 } else { byte & 15 }) << 12
    }

    pub fn write(&mut self, address: u32, value: u16) {
        let (Some(size), nibble) = (self.board(), (value >> 12) as u8) else { return };
        match address & 0x7e {
            EC_BASE_LOW => self.base_low = nibble,
            EC_BASE_HIGH => self.place(usize::from(nibble << 4 | self.base_low), 1 << size),
            EC_SHUTUP => self.configured += 1 << size,
            _ => {}
        }
    }

    /// Puts the next pages of RAM at this page of the address space.
    fn place(&mut self, base: usize, pages: u8) {
        for (entry, page) in self.map[base..].iter_mut().zip(0..pages) {
            *entry = Some(self.configured + page);
        }
        (self.configured, self.base_low) = (self.configured + pages, 0);
    }

    pub fn is_valid(&self, fast_ram_words: usize) -> bool {
        self.pages <= 128
            && fast_ram_words == usize::from(self.pages) * PAGE as usize / 2
            && self.configured <= self.pages
            && self.base_low < 16
            && self.map.len() == PAGES
            && self.map.iter().flatten().all(|&page| page < self.pages)
    }
}
