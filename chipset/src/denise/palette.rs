//! The colour table, as 0x00RRGGBB.

use serde::{Deserialize, Serialize};

use super::control::Control;

/// Added to a colour number to get it at half brightness.
pub(super) const HALF_BRITE: u16 = 256;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Palette {
    #[serde(with = "serde_big_array::BigArray")]
    pub colours: [u32; 512],
}

impl Palette {
    pub fn new() -> Self {
        Self { colours: [0; 512] }
    }

    /// The entry that a write reaches, and its colours at full and half brightness. A write without LOCT fills both
    /// halves of each gun, which is the 4-bit value times 17.
    #[inline(always)]
    fn written(&self, register: usize, value: u16, control: &Control) -> (usize, [u32; 2]) {
        let (index, value) = (control.colour_bank() + register, u32::from(value));
        let guns = (value & 0xf00) << 8 | (value & 0x0f0) << 4 | value & 0x00f;
        let colour = if control.loct() { self.colours[index] & 0xf0f0f0 | guns } else { guns * 17 };
        (index, [colour, if control.aga { colour >> 1 & 0x7f7f7f } else { (guns >> 1 & 0x070707) * 17 }])
    }

    #[inline(always)]
    pub fn write(&mut self, register: usize, value: u16, control: &Control) {
        if !control.rdram() {
            let (index, [full, half]) = self.written(register, value, control);
            (self.colours[index], self.colours[index + usize::from(HALF_BRITE)]) = (full, half);
        }
    }

    /// Whether that write would change nothing.
    #[inline(always)]
    pub fn holds(&self, register: usize, value: u16, control: &Control) -> bool {
        let (index, [full, _]) = self.written(register, value, control);
        self.colours[index] == full
    }

    pub fn read(&self, register: usize, control: &Control) -> u16 {
        let guns = self.colours[control.colour_bank() + register] >> if control.loct() { 0 } else { 4 };
        (guns >> 8 & 0xf00 | guns >> 4 & 0x0f0 | guns & 0x00f) as u16
    }
}
