//! The audio output: Paula and the CD drive, mixed at 44.1 kHz.
//!
//! Paula's output is a staircase. Each step in it is replaced by the curve that the filters make of a step, so nothing
//! aliases and a level that is held comes out exactly. The drive's samples are added as they are.

mod step;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::cd::Drive;
use crate::hardware::{ColourClock, Generation, Hardware};
use step::{Filters, StepResponse};

/// Samples in a second of the sound that [`Chipset::take_sound`](crate::Chipset::take_sound) gives.
pub const SAMPLE_RATE: u64 = 44_100;

/// Times here are colour clocks multiplied by [`SAMPLE_RATE`], in which a sample's length is a whole number.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mixer {
    pub samples: Vec<[i16; 2]>,
    sample_length: u64,
    /// The number since power-on of the sample in progress.
    number: u64,
    a500: bool,
    level: [i32; 2],
    /// How far the next samples are from `level`, because steps have yet to settle.
    unsettled: VecDeque<[f32; 2]>,
}

impl Mixer {
    pub fn new(hardware: Hardware, now: ColourClock) -> Self {
        let sample_length = hardware.video.colour_clock_rate().into();
        Self {
            samples: Vec::new(),
            sample_length,
            number: now * SAMPLE_RATE / sample_length,
            a500: hardware.generation == Generation::Ocs,
            level: [0; 2],
            unsettled: VecDeque::new(),
        }
    }

    /// Mixes the samples that end by `now`. The drive's orders may not have changed since the last call.
    pub fn run_until(&mut self, now: ColourClock, drive: &mut Drive) {
        while (self.number + 1) * self.sample_length <= now * SAMPLE_RATE {
            let (unsettled, disc) = (self.unsettled.pop_front().unwrap_or_default(), drive.sound(self.number));
            let mix = |side: usize| {
                let sum = (self.level[side] + disc[side]) as f32 + unsettled[side];
                (sum + 0.5f32.copysign(sum)) as i16
            };
            self.samples.push([mix(0), mix(1)]);
            self.number += 1;
        }
    }

    /// Paula's level changes at `now`, which has been mixed up to.
    pub fn step_to(&mut self, level: [i32; 2], led_on: bool, now: ColourClock) {
        if level == self.level {
            return;
        }
        let height = [0, 1].map(|side| (level[side] - self.level[side]) as f32);
        let to_sample_end = (self.sample_length - now * SAMPLE_RATE % self.sample_length) as f32;
        let response = StepResponse::of(Filters { a500: self.a500, led: led_on });
        self.unsettled.resize(step::SAMPLES, [0.0; 2]);
        for (sample, share) in self.unsettled.iter_mut().zip(response.error(to_sample_end / self.sample_length as f32))
        {
            *sample = [sample[0] + share * height[0], sample[1] + share * height[1]];
        }
        self.level = level;
    }

    pub fn is_valid(&self, rate: u64, now: ColourClock) -> bool {
        self.sample_length == rate
            && self.number.abs_diff(now * SAMPLE_RATE / rate) <= 1
            && self.level.iter().all(|level| level.unsigned_abs() <= 1 << 16)
    }
}
