//! Reading the custom registers.

use crate::chipset::Chipset;
use crate::input::Port;
use crate::registers::*;

/// What a register with no output reads as.
const UNDRIVEN: u16 = 0xffff;
const LISA_ID: u16 = 0x00f8;

impl Chipset {
    /// Reads the register at this offset from $DFF000, in the slot just run.
    #[inline(always)]
    pub fn read_register(&mut self, offset: u16) -> u16 {
        let beam = || self.beam.position_registers(self.now.saturating_sub(1));
        match offset & 0x1fe {
            DMACONR => self.dmacon.0 | self.blitter.status(),
            VPOSR => (beam() >> 16) as u16,
            VHPOSR => beam() as u16,
            register => self.read_rare_register(register),
        }
    }

    #[inline(never)]
    fn read_rare_register(&mut self, register: u16) -> u16 {
        match register {
            JOY0DAT => self.ports.joydat(Port::One),
            JOY1DAT => self.ports.joydat(Port::Two),
            CLXDAT => {
                self.catch_up_fetches();
                self.denise.read_clxdat(self.now)
            }
            ADKCONR => self.audio.adkcon,
            POT0DAT => self.ports.potdat(Port::One),
            POT1DAT => self.ports.potdat(Port::Two),
            DSKBYTR => self.read_dskbytr(),
            POTGOR => self.ports.potgor(),
            SERDATR => self.serial.serdatr(&self.interrupts),
            INTENAR => self.interrupts.intena,
            INTREQR => self.interrupts.intreq,
            DENISEID if self.is_aga() => LISA_ID,
            COLOR00..=COLOR31 => self.denise.read_colour(register).unwrap_or(UNDRIVEN),
            // A strobe acts on its address alone.
            COPJMP1 | COPJMP2 => {
                self.write_register(register, 0);
                UNDRIVEN
            }
            _ => UNDRIVEN,
        }
    }
}
