//! The samples that the device has yet to take, and the control that keeps their number steady.
//!
//! No two clocks agree. If the queue runs low the sound is stretched a little, and if it runs high it is squeezed.

use std::collections::VecDeque;

/// Seconds of sound to have in hand, besides the device's own buffer, when the next frame's arrives.
const RESERVE: f64 = 0.025;
/// Seconds beyond the target at which the oldest sound is dropped, as after the device has stalled.
const MAX_EXCESS: f64 = 0.15;
/// A twelfth of a semitone.
const MAX_STRETCH: f64 = 0.005;
/// The device takes its buffers at other times than frames come, so the queue's length is averaged over this many.
const SMOOTHING: f64 = 50.0;
/// When the sound runs out, the last sample is multiplied by this again and again, so that there is no click.
const FADE: f32 = 0.995;

pub struct Queue {
    samples: VecDeque<[f32; 2]>,
    rate: f64,
    /// The most that the device has taken at once.
    buffer: usize,
    /// The queue ran dry, and is left to fill.
    filling: bool,
    /// How far short of the target the queue has been lately, as a share of it.
    shortfall: f64,
    last: [f32; 2],
}

impl Queue {
    pub fn new(rate: u32) -> Self {
        Self { samples: VecDeque::new(), rate: rate.into(), buffer: 0, filling: true, shortfall: 0.0, last: [0.0; 2] }
    }

    fn target(&self) -> usize {
        self.buffer + (RESERVE * self.rate) as usize
    }

    /// What to multiply the next frame's number of samples by. Call it once a frame.
    pub fn stretch(&mut self) -> f64 {
        if !self.filling {
            self.shortfall += (1.0 - self.samples.len() as f64 / self.target() as f64 - self.shortfall) / SMOOTHING;
        }
        1.0 + MAX_STRETCH * (2.0 * self.shortfall).clamp(-1.0, 1.0)
    }

    pub fn push(&mut self, samples: &[[f32; 2]]) {
        self.filling &= self.samples.len() < self.target();
        if self.samples.len() > self.target() + (MAX_EXCESS * self.rate) as usize {
            self.samples.drain(..self.samples.len() - self.target());
        }
        self.samples.extend(samples);
    }

    pub fn pull(&mut self, count: usize) -> impl Iterator<Item = [f32; 2]> {
        self.buffer = self.buffer.max(count);
        (0..count).map(|_| {
            self.filling |= self.samples.is_empty();
            let next = if self.filling { None } else { self.samples.pop_front() };
            self.last = next.unwrap_or_else(|| self.last.map(|side| if side.abs() < 1e-6 { 0.0 } else { side * FADE }));
            self.last
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A low rate, since it is only time that matters.
    const RATE: u32 = 2000;

    #[test]
    fn a_device_whose_clock_is_off_gets_every_sample_for_ten_minutes() {
        for (error, buffer) in [(0.002, 33), (-0.002, 33), (0.0005, 90)] {
            let (mut queue, mut jitter) = (Queue::new(RATE), fastrand::Rng::with_seed(1));
            let (mut made, mut taken, mut heard) = (0.0f64, 0, 0.0);
            for frame in 0..30_000 {
                let now = f64::from(frame) / 50.0 + 0.008 * jitter.f64();
                while taken as f64 <= now * f64::from(RATE) * (1.0 + error) {
                    for [number, _] in queue.pull(buffer).filter(|pair| pair[0] != 0.0) {
                        assert_eq!(number, heard + 1.0, "clock error {error}, frame {frame}");
                        heard = number;
                    }
                    taken += buffer;
                }
                let before = made as u32;
                made += f64::from(RATE) / 50.0 * queue.stretch();
                queue.push(&(before..made as u32).map(|number| [number as f32 + 1.0; 2]).collect::<Vec<_>>());
            }
            assert!(made - f64::from(heard) < 0.13 * f64::from(RATE), "{made} {heard}");
        }
    }

    #[test]
    fn a_stalled_device_does_not_come_back_late_and_a_stalled_machine_fades_out() {
        let mut queue = Queue::new(RATE);
        (0..500).for_each(|_| queue.push(&[[0.5; 2]; 40]));
        let heard: Vec<_> = queue.pull(4000).map(|pair| pair[0]).collect();
        assert!((40..400).contains(&heard.iter().filter(|&&side| side == 0.5).count()));
        assert!(heard.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.01) && heard[3999] == 0.0);
    }
}
