//! What becomes of a step in Paula's output: it passes the board's filters, and loses all that 44.1 kHz cannot hold.
//!
//! The tables are made with IEEE arithmetic and the `libm` crate, never the platform's, so every host has the same
//! bits.

use std::f64::consts::{PI, TAU};
use std::sync::OnceLock;

use super::SAMPLE_RATE;

/// Samples that a step takes to settle.
pub const SAMPLES: usize = 64;
/// Points in the table to each sample.
const PHASES: usize = 64;
/// The band limit is a windowed sinc of this many samples, which delays Paula by half of them.
const SINC_SAMPLES: usize = 32;
const BAND_LIMIT_HZ: f64 = 20_000.0;

/// Ohms times farads in the fixed low-pass filter: 4.4 kHz in the A500, and 34 kHz in the AGA machines.
const A500_RC: f64 = 360.0 * 100e-9;
const AGA_RC: f64 = 680.0 * 6.8e-9;
/// The filter that follows the power LED is a Sallen-Key low-pass at 3.1 kHz, with two equal resistors.
const LED_R: f64 = 10e3;
const LED_C: [f64; 2] = [6.8e-9, 3.9e-9];

#[derive(Clone, Copy)]
pub struct Filters {
    pub a500: bool,
    pub led: bool,
}

/// The output less its final level after a step of 1, by the fraction of a sample and then by whole samples.
pub struct StepResponse(Vec<[f32; SAMPLES]>);

impl StepResponse {
    pub fn of(filters: Filters) -> &'static Self {
        static TABLES: [[OnceLock<StepResponse>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
        TABLES[usize::from(filters.a500)][usize::from(filters.led)].get_or_init(|| Self::new(filters))
    }

    fn new(filters: Filters) -> Self {
        let mut curve = band_limited_step();
        one_pole(&mut curve, if filters.a500 { A500_RC } else { AGA_RC });
        if filters.led {
            sallen_key(&mut curve);
        }
        let row = |phase: usize| std::array::from_fn(|sample| (curve[sample * PHASES + phase] - 1.0) as f32);
        Self((0..=PHASES).map(row).collect())
    }

    /// The values for a step that comes this fraction of a sample, above 0 and up to 1, before the first of them.
    pub fn error(&self, lead: f32) -> impl Iterator<Item = f32> {
        let place = lead * PHASES as f32;
        let phase = (place as usize).min(PHASES - 1);
        let weight = place - phase as f32;
        self.0[phase].iter().zip(&self.0[phase + 1]).map(move |(early, late)| early + (late - early) * weight)
    }
}

/// The integral of a sinc under a Blackman window.
fn band_limited_step() -> Vec<f64> {
    const POINTS: usize = SINC_SAMPLES * PHASES;
    let mut curve = vec![0.0];
    for point in 0..POINTS {
        let from_middle = (point as f64 + 0.5) / POINTS as f64 - 0.5;
        let window = 0.42 + 0.5 * libm::cos(TAU * from_middle) + 0.08 * libm::cos(4.0 * PI * from_middle);
        let angle = TAU * BAND_LIMIT_HZ / SAMPLE_RATE as f64 * from_middle * SINC_SAMPLES as f64;
        curve.push(curve[point] + window * libm::sin(angle) / angle);
    }
    let total = curve[POINTS];
    curve.resize(SAMPLES * PHASES + 1, total);
    curve.iter().map(|value| value / total).collect()
}

/// What stands for `s` in the bilinear transform. At the table's 2.8 MHz the transform bends nothing that can be heard.
const S: f64 = 2.0 * (SAMPLE_RATE as usize * PHASES) as f64;

/// 1 / (1 + sRC).
fn one_pole(curve: &mut [f64], rc: f64) {
    recur(curve, [1.0, 1.0, 0.0], [1.0 + S * rc, 1.0 - S * rc, 0.0]);
}

/// 1 / (1 + 2sRC₂ + s²R²C₁C₂).
fn sallen_key(curve: &mut [f64]) {
    let (first, second) = (2.0 * S * LED_R * LED_C[1], S * S * LED_R * LED_R * LED_C[0] * LED_C[1]);
    recur(curve, [1.0, 2.0, 1.0], [1.0 + first + second, 2.0 - 2.0 * second, 1.0 - first + second]);
}

/// Runs a difference equation with these weights for its inputs and its outputs, newest first.
fn recur(curve: &mut [f64], b: [f64; 3], a: [f64; 3]) {
    let (mut x, mut y) = ([0.0; 2], [0.0; 2]);
    for value in curve {
        let output = (b[0] * *value + b[1] * x[0] + b[2] * x[1] - a[1] * y[0] - a[2] * y[1]) / a[0];
        (x, y) = ([*value, x[0]], [output, y[0]]);
        *value = output;
    }
}
