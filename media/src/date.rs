//! File dates.

use std::time::{SystemTime, UNIX_EPOCH};

/// Days from 1970-01-01 to AmigaDOS's first day, 1978-01-01.
const AMIGA_EPOCH: i64 = 2922;
const SECONDS_PER_DAY: i64 = 86_400;

/// A date as AmigaDOS keeps it. Anything before 1978 is the zero stamp.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct DateStamp {
    /// Days since 1978-01-01.
    pub days: u32,
    /// Minutes since midnight.
    pub minute: u32,
    /// Fiftieths of a second since the minute began.
    pub tick: u32,
}

impl DateStamp {
    /// From a directory record: years since 1900, month, day, hour, minute, second. The Amiga has no time zones, so
    /// the recorded local time is kept.
    pub(crate) fn from_iso(fields: [u8; 6]) -> Self {
        let [year, month, day, hour, minute, second] = fields.map(i64::from);
        if !(1..=12).contains(&month) || !(1..=31).contains(&day) {
            return Self::default();
        }
        // Years that start in March put the leap day last.
        let (year, month) = if month > 2 { (1900 + year, month - 3) } else { (1899 + year, month + 9) };
        let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469;
        Self::from_unix(days * SECONDS_PER_DAY + hour * 3600 + minute * 60 + second)
    }

    pub(crate) fn from_host(time: SystemTime) -> Self {
        let seconds = time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs());
        Self::from_unix(seconds.min(1 << 40) as i64)
    }

    pub(crate) fn from_unix(seconds: i64) -> Self {
        let seconds = (seconds - AMIGA_EPOCH * SECONDS_PER_DAY).max(0);
        let in_day = (seconds % SECONDS_PER_DAY) as u32;
        Self { days: (seconds / SECONDS_PER_DAY) as u32, minute: in_day / 60, tick: in_day % 60 * 50 }
    }
}
