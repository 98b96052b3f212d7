//! The 24C08: a kilobyte of EEPROM on an I²C bus that the CPU drives by hand.
//!
//! ```text
//! write   START | 1010 x BB 0 | A | address | A | up to 16 bytes, each then A | STOP     BB is the 256-byte block
//! read    START | 1010 x BB 1 | A | bytes, each then the master's A           | STOP
//! ```

use serde::{Deserialize, Serialize};

use crate::hardware::MAX_TIME;

/// Bytes in the CD32's EEPROM.
pub const EEPROM_SIZE: usize = 1024;
const PAGE: usize = 16;

/// What the byte on the bus is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    Idle,
    Device,
    Address,
    Write,
    Read,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Eeprom {
    pub memory: Vec<u8>,
    /// Writes that have changed the memory, since power-on.
    pub changes: u64,
    /// Bytes of the page being written. They are programmed at the STOP.
    page: [Option<u8>; PAGE],
    address: usize,
    phase: Phase,
    shifter: u8,
    /// Clock pulses begun in this byte. The ninth is the acknowledgement.
    pulses: u8,
    pulls_low: bool,
    scl: bool,
    sda: bool,
}

impl Default for Eeprom {
    fn default() -> Self {
        Self {
            memory: vec![0; EEPROM_SIZE],
            changes: 0,
            page: [None; PAGE],
            address: 0,
            phase: Phase::Idle,
            shifter: 0,
            pulses: 0,
            pulls_low: false,
            scl: true,
            sda: true,
        }
    }
}

impl Eeprom {
    /// The levels of SCL and SDA.
    pub fn lines(&self) -> (bool, bool) {
        (self.scl, self.sda)
    }

    /// Sets the clock, and drives or releases the data line. If both change, the data does so while the clock is low.
    pub fn drive(&mut self, scl: bool, sda: Option<bool>) {
        if self.scl && !scl {
            self.clock_falls();
        }
        let level = sda.unwrap_or(!self.pulls_low);
        if scl && !self.scl {
            self.clock_rises(level);
        } else if scl && level != self.sda {
            self.start_or_stop(level);
        }
        (self.scl, self.sda) = (scl, level);
    }

    fn start_or_stop(&mut self, stop: bool) {
        let page = std::mem::take(&mut self.page);
        if stop {
            let cells = &mut self.memory[self.address / PAGE * PAGE..][..PAGE];
            let programmed: [u8; PAGE] = std::array::from_fn(|at| page[at].unwrap_or(cells[at]));
            self.changes += u64::from(programmed != *cells);
            cells.copy_from_slice(&programmed);
        }
        (self.phase, self.pulses, self.pulls_low) = (if stop { Phase::Idle } else { Phase::Device }, 0, false);
    }

    fn clock_rises(&mut self, bit: bool) {
        self.pulses += 1;
        if self.pulses <= 8 {
            self.shifter = self.shifter << 1 | u8::from(bit);
        } else if self.phase == Phase::Read && bit && !self.pulls_low {
            self.phase = Phase::Idle;
        }
    }

    fn clock_falls(&mut self) {
        if self.pulses == 8 {
            return self.pulls_low = self.take_byte();
        }
        if self.pulses == 9 {
            (self.pulses, self.shifter) = (0, self.memory[self.address]);
        }
        self.pulls_low = self.phase == Phase::Read && self.shifter & 0x80 == 0;
    }

    /// Returns whether the byte is acknowledged.
    fn take_byte(&mut self) -> bool {
        let (byte, phase) = (usize::from(self.shifter), self.phase);
        (self.phase, self.address) = match phase {
            Phase::Device if byte >> 4 == 0b1010 => {
                (if byte & 1 == 0 { Phase::Address } else { Phase::Read }, (byte >> 1 & 3) << 8 | self.address & 0xff)
            }
            Phase::Idle | Phase::Device => (Phase::Idle, self.address),
            Phase::Address => (Phase::Write, self.address & !0xff | byte),
            Phase::Write => {
                self.page[self.address % PAGE] = Some(self.shifter);
                (Phase::Write, self.address / PAGE * PAGE + (self.address + 1) % PAGE)
            }
            Phase::Read => (Phase::Read, (self.address + 1) % EEPROM_SIZE),
        };
        self.phase != Phase::Idle && phase != Phase::Read
    }

    pub fn is_valid(&self) -> bool {
        self.memory.len() == EEPROM_SIZE
            && self.address < EEPROM_SIZE
            && self.pulses <= 8 + u8::from(self.scl)
            && self.changes < MAX_TIME
    }
}
