//! A play in progress. Its position is a function of the time, which is counted in samples since power-on.

use std::ops::Range;

use serde::{Deserialize, Serialize};

const SECTOR_SAMPLES: i64 = 588;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Play {
    first: i64,
    end: i64,
    /// At the time `since`, the play is at this sample of the disc.
    anchor: i64,
    since: u64,
    /// Sectors moved for each one played. Zero is a pause.
    pace: i8,
}

impl Play {
    pub fn new(sectors: Range<u32>, since: u64, pace: i8) -> Self {
        let [first, end] = [sectors.start, sectors.end.max(sectors.start)].map(|at| i64::from(at) * SECTOR_SAMPLES);
        Self { first, end, anchor: first, since, pace }
    }

    /// The same play, starting in another of its sectors.
    pub fn starting_at(self, sector: u32) -> Self {
        Self { anchor: i64::from(sector) * SECTOR_SAMPLES, ..self }
    }

    /// Searching plays a sector's worth of sound at normal pitch and then jumps.
    fn place(&self, time: u64) -> i64 {
        let elapsed = if self.pace == 0 { 0 } else { time.saturating_sub(self.since) as i64 };
        self.anchor + (elapsed - elapsed % SECTOR_SAMPLES) * i64::from(self.pace) + elapsed % SECTOR_SAMPLES
    }

    pub fn with_pace(self, time: u64, pace: i8) -> Self {
        if self.over(time) {
            self
        } else {
            Self { anchor: self.place(time), since: self.since.max(time), pace, ..self }
        }
    }

    /// It has run off either end.
    pub fn over(&self, time: u64) -> bool {
        time >= self.since && !(self.first..self.end).contains(&self.place(time))
    }

    pub fn sector(&self, time: u64) -> u32 {
        (self.place(time).clamp(self.first, self.end) / SECTOR_SAMPLES) as u32
    }

    /// The sector and the sample in it that are heard at this time, if any are.
    pub fn sounding(&self, time: u64) -> Option<(u32, usize)> {
        let heard = self.pace != 0 && time >= self.since && !self.over(time);
        heard.then(|| (self.sector(time), (self.place(time) % SECTOR_SAMPLES) as usize))
    }

    pub fn is_valid(&self) -> bool {
        let disc = 0..=i64::from(u32::MAX) * SECTOR_SAMPLES;
        [self.first, self.end, self.anchor].iter().all(|sample| disc.contains(sample)) && self.first <= self.end
    }
}
