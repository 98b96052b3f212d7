//! The pins of the two controller ports.

use spellbound_amiga::cia::{CIAA_DDRA, CIAA_PRA};
use spellbound_amiga::custom::ptr::{JOY0DAT, POTGOR};

use crate::prelude::*;
use crate::resources::potgo;

/// How long a pin is given to settle, in 7 MHz clocks.
const SETTLE: u32 = 40;

/// Port 0 or 1.
#[derive(Clone, Copy)]
pub struct Port(pub u32);

/// The three buttons that have a pin each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buttons {
    pub left: bool,
    pub right: bool,
    pub middle: bool,
}

impl Port {
    /// Pin 6, in CIA-A's port A.
    fn fire(self) -> u8 {
        0x40 << self.0
    }

    /// Pin 5's bit in POTGO and POTGOR. The next bit makes it an output.
    fn pin5(self) -> u16 {
        0x0100 << (4 * self.0)
    }

    fn pin9(self) -> u16 {
        self.pin5() << 2
    }

    /// The vertical counter in the high byte, and the horizontal one in the low.
    pub fn counters(self, os: &Context) -> u16 {
        os.get(JOY0DAT.index(self.0))
    }

    /// Up, down, left and right, from bit 3 to bit 0.
    pub fn directions(self, os: &Context) -> u8 {
        let counters = self.counters(os);
        let changes = counters ^ counters >> 1;
        ((changes >> 8 & 1) << 3 | (changes & 1) << 2 | (counters >> 9 & 1) << 1 | counters >> 1 & 1) as u8
    }

    pub fn buttons(self, os: &Context) -> Buttons {
        let pots = os.get(POTGOR);
        let left = os.get(CIAA_PRA) & self.fire() == 0;
        Buttons { left, right: pots & self.pin9() == 0, middle: pots & self.pin5() == 0 }
    }

    /// Drives pins 5 and 9 high, so that buttons can pull them low.
    pub fn pull_up(self, os: &mut Context) {
        self.drive_pots(os, 0xF * self.pin5());
    }

    fn drive_pots(self, os: &mut Context, bits: u16) {
        potgo::write_potgo(os, bits, 0xF * self.pin5());
        os.board().spend(SETTLE);
    }

    /// The buttons of a CD32 pad, if there is one: blue, red, yellow, green, forward, reverse and play, from bit 6
    /// down.
    ///
    /// With pin 5 low the pad is a shift register, clocked by pin 6 and read on pin 9. After the buttons come a high
    /// bit and a low one, which nothing else sends.
    pub fn pad_buttons(self, os: &mut Context) -> Option<u8> {
        os.set_bits(CIAA_DDRA, self.fire());
        os.clear_bits(CIAA_PRA, self.fire());
        self.drive_pots(os, 0xE * self.pin5());
        let mut low = 0_u16;
        for _ in 0..9 {
            low = low << 1 | u16::from(os.get(POTGOR) & self.pin9() == 0);
            os.set_bits(CIAA_PRA, self.fire());
            os.clear_bits(CIAA_PRA, self.fire());
            os.board().spend(SETTLE);
        }
        os.clear_bits(CIAA_DDRA, self.fire());
        self.pull_up(os);
        (low & 3 == 1).then_some((low >> 2) as u8)
    }
}
