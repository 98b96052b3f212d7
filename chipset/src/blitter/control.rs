//! The fields of `BLTCON0` and `BLTCON1`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Bltcon0(pub u16);

impl Bltcon0 {
    pub fn ash(self) -> u32 {
        u32::from(self.0 >> 12)
    }

    pub fn set_ash(&mut self, shift: u32) {
        self.0 = self.0 & 0x0fff | (shift as u16) << 12;
    }

    pub fn uses_any(self) -> bool {
        self.0 & 0x0f00 != 0
    }

    pub fn use_a(self) -> bool {
        self.0 & 0x0800 != 0
    }

    pub fn use_b(self) -> bool {
        self.0 & 0x0400 != 0
    }

    pub fn use_c(self) -> bool {
        self.0 & 0x0200 != 0
    }

    pub fn use_d(self) -> bool {
        self.0 & 0x0100 != 0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Bltcon1(pub u16);

impl Bltcon1 {
    pub fn bsh(self) -> u32 {
        u32::from(self.0 >> 12)
    }

    pub fn decrement_bsh(&mut self) {
        self.0 = self.0.wrapping_sub(0x1000);
    }

    pub fn doff(self) -> bool {
        self.0 & 0x80 != 0
    }

    pub fn line(self) -> bool {
        self.0 & 0x01 != 0
    }

    // Area mode.

    /// DESC, as 1 or -1.
    pub fn direction(self) -> i32 {
        1 - i32::from(self.0 & 0x02)
    }

    pub fn fill_carry_in(self) -> bool {
        self.0 & 0x04 != 0
    }

    /// IFE without EFE. With both, the fill is exclusive.
    pub fn inclusive_fill(self) -> bool {
        self.0 & 0x18 == 0x08
    }

    pub fn fills(self) -> bool {
        self.0 & 0x18 != 0
    }

    // Line mode gives the same bits other meanings.

    /// One pixel on each row.
    pub fn sing(self) -> bool {
        self.0 & 0x02 != 0
    }

    /// "Always up or left": the step that every pixel makes is backwards.
    pub fn aul(self) -> bool {
        self.0 & 0x04 != 0
    }

    /// "Sometimes up or left": the step that only some pixels make is backwards.
    pub fn sul(self) -> bool {
        self.0 & 0x08 != 0
    }

    /// "Sometimes up or down": x is the major axis.
    pub fn sud(self) -> bool {
        self.0 & 0x10 != 0
    }

    pub fn sign(self) -> bool {
        self.0 & 0x40 != 0
    }

    pub fn set_sign(&mut self, negative: bool) {
        self.0 = self.0 & !0x40 | u16::from(negative) << 6;
    }
}
