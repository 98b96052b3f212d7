//! The 8520's 24-bit event counter, which the Amiga feeds with vertical or horizontal sync.
//!
//! Its input was designed for the mains, and is filtered: an edge is counted about a third of a line after it comes.
//! The two figures for that are the ones that WinUAE's cycle-exact CIA uses.

use serde::{Deserialize, Serialize};

const MASK: u32 = 0xff_ffff;
/// The input is sampled in one E clock of this many.
const SAMPLE_PERIOD: u64 = 4;
/// E clocks from the sample that sees an edge to the count.
const FILTER_TICKS: u64 = 12;
/// The bits that have wrapped to zero a moment before the carry reaches the rest.
const EARLY_BITS: u32 = 0x0fff;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tod {
    count: u32,
    alarm: u32,
    /// Reading the top byte freezes what is read until the bottom byte is.
    frozen: Option<u32>,
    /// Writing the top byte stops the count until the bottom byte is written.
    stopped: bool,
    /// The E clock in which the edge that is in the filter will be counted.
    #[serde(default)]
    pub due: Option<u64>,
}

impl Tod {
    /// The input rises before this E clock. The edge before it must have been counted.
    pub fn rise_at(&mut self, tick: u64) {
        self.due = Some(tick.next_multiple_of(SAMPLE_PERIOD) + FILTER_TICKS);
    }

    /// Counts the edge that is in the filter, if there is one, and says whether the alarm goes off.
    pub fn count_edge(&mut self) -> bool {
        let rings = self.alarm_due().is_some();
        if self.due.take().is_some() && !self.stopped {
            self.count = (self.count + 1) & MASK;
        }
        rings
    }

    /// When the edge in the filter will set the alarm off, if it will. The comparator also sees the count on its way
    /// from $1FFF to $2000, as $1000.
    pub fn alarm_due(&self) -> Option<u64> {
        let in_carry = self.count & EARLY_BITS == EARLY_BITS && self.count & !EARLY_BITS == self.alarm;
        self.due.filter(|_| !self.stopped && (in_carry || (self.count + 1) & MASK == self.alarm))
    }

    /// The top byte does not freeze the count while the alarm is being set.
    pub fn read(&mut self, byte: u8, sets_alarm: bool) -> u8 {
        let value = self.frozen.unwrap_or(self.count);
        match byte {
            0 => self.frozen = None,
            2 if !sets_alarm => self.frozen = Some(value),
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

    /// `ticks` is the number of the next E clock. An edge is never announced more than a line ahead.
    pub fn is_valid(&self, ticks: u64) -> bool {
        self.count <= MASK && self.due.is_none_or(|due| (ticks..ticks + 64).contains(&due))
    }
}
