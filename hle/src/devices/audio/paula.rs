//! A channel's registers.

use spellbound_amiga::custom;
use spellbound_amiga::custom::ptr::{ADKCON, DMACON, INTENA, INTREQ, INTREQR};
use spellbound_amiga::custom::{SETCLR, int};

use super::{Channel, Request};
use crate::prelude::*;

const AUD0: Ptr<AudChannel> = Ptr::at(custom::BASE + 0x0A0);
const INTB_AUD0: u32 = int::AUD0.ilog2();

layout! {
    AudChannel[16] {
        0 location: Ptr,
        4 words: u16,
        6 period: u16,
        8 volume: u16,
    }
}

impl Channel {
    fn registers(self) -> Ptr<AudChannel> {
        AUD0.index(self.0)
    }

    pub fn interrupt(self) -> u32 {
        INTB_AUD0 + self.0
    }

    /// Writes a block's address and length, which Paula latches when the channel starts or at the end of the present
    /// cycle.
    pub fn load(self, os: &mut Context, write: Request) {
        os.set(self.registers().location(), os.get(write.data()));
        os.set(self.registers().words(), (os.get(write.length()) / 2) as u16);
    }

    pub fn set_period(self, os: &mut Context, period: u16) {
        os.set(self.registers().period(), period);
    }

    pub fn set_volume(self, os: &mut Context, volume: u16) {
        os.set(self.registers().volume(), volume);
    }

    /// Stops the channel from modulating the next one.
    pub fn detach(self, os: &mut Context) {
        os.set(ADKCON, 0x11 << self.0);
    }

    /// Reads and clears the channel's interrupt request, which says that a cycle has begun.
    pub fn take_request(self, os: &mut Context) -> bool {
        let request = os.get(INTREQR) & 1 << self.interrupt();
        os.set(INTREQ, request);
        request != 0
    }

    /// Turns DMA off. The interrupt request is left set, so that the channel goes idle at the end of the present word.
    pub fn switch_off(self, os: &mut Context) {
        os.set(DMACON, self.bit() as u16);
        os.set(INTENA, 1 << self.interrupt());
        os.set(INTREQ, SETCLR | 1 << self.interrupt());
    }
}

/// Starts a set of channels in step.
pub fn switch_on(os: &mut Context, set: u32) {
    let requests = (set << INTB_AUD0) as u16;
    os.set(INTREQ, requests);
    os.set(INTENA, SETCLR | requests);
    os.set(DMACON, SETCLR | set as u16);
}
