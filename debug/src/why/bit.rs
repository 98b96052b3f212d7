//! A bit of memory at a point in time, and what a write can do to it.

use spellbound_emu::{Agent, ShownBit};

use super::write_log::Write;

/// A bit of a word, as it was at some time.
#[derive(Clone, Copy)]
pub struct Bit {
    pub address: u32,
    pub bit: u8,
    /// Only writes before this colour clock can have set the bit.
    pub time: u64,
    /// The same limit for the CPU's writes, as a [moment](spellbound_emu::Machine::moment), because the times of its
    /// accesses outside chip RAM are not exact.
    moment: u64,
}

impl Bit {
    pub fn read_by_dma(address: u32, bit: u8, time: u64) -> Self {
        Self { address, bit, time, moment: u64::MAX }
    }

    /// `address` is that of a byte, and `bit` is from 0 to 7.
    pub fn read_by_cpu(address: u32, bit: u8, time: u64, moment: u64) -> Self {
        Self { address: address & !1, bit: bit + if address & 1 == 0 { 8 } else { 0 }, time: time + 1, moment }
    }

    pub fn is(&self, address: u32, bit: u8) -> bool {
        (self.address, self.bit) == (address, bit)
    }

    pub fn is_set_by(&self, write: &Write) -> bool {
        let by_cpu = matches!(write.by, Agent::Cpu | Agent::Os);
        write.bits >> self.bit & 1 != 0 && write.time < self.time && (!by_cpu || write.sequence < self.moment)
    }
}

impl From<ShownBit> for Bit {
    fn from(shown: ShownBit) -> Self {
        Self::read_by_dma(shown.address, shown.bit, shown.time)
    }
}

/// What a write did for one bit.
#[derive(Clone, Copy)]
pub enum Dataflow {
    /// It put back the bit that it had read there.
    Kept(Bit),
    /// It pushed a register's bit, which had been loaded from this bit of memory.
    Pushed(Bit),
    /// It pushed a register's bit that did not come from memory.
    PushedNew,
    /// It gave the bit a value, perhaps from another bit of memory.
    Made(How, Option<Bit>),
}

/// How a writer made a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum How {
    /// From one other bit, whatever was there before.
    Copied,
    /// From another bit and what was there before, as when painting through a mask.
    Combined,
    /// By filling from an outline.
    Filled,
    /// From no bit in memory: a constant, a line or a calculation.
    Drawn,
}
