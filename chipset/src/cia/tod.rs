//! The 8520's 24-bit event counter, which the Amiga feeds with vertical or horizontal sync.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tod {
    count: u32,
    alarm: u32,
    /// Reading the top byte freezes what is read until the bottom byte is.
    frozen: Option<u32>,
    /// Writing the top byte stops the count until the bottom byte is written.
    stopped: bool,
}

impl Tod {
    /// Counts one pulse, and says whether the alarm goes off.
    pub fn pulse(&mut self) -> bool {
        if !self.stopped {
            self.count = (self.count + 1) & 0xff_ffff;
        }
        !self.stopped && self.count == self.alarm
    }

    pub fn read(&mut self, byte: u8) -> u8 {
        let value = self.frozen.unwrap_or(self.count);
        match byte {
            0 => self.frozen = None,
            2 => self.frozen = Some(value),
            _ => {}
        }
        (value >> (8 * byte)) as u8
    }

    /// Writes a byte of the count or the alarm, and says whether that made them meet.
    pub fn write(&mut self, byte: u8, value: u8, to_alarm: bool) -> bool {
        let met = self.count == self.alarm;
        let target = if to_alarm { &mut self.alarm } else { &mut self.count };
        *target = *target & !(0xff << (8 * byte)) | u32::from(value) << (8 * byte);
        if !to_alarm && byte != 1 {
            self.stopped = byte == 2;
        }
        !met && self.count == self.alarm
    }

    pub fn is_valid(&self) -> bool {
        self.count <= 0xff_ffff
    }
}
