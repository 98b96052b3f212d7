//! Holds the machine to its own frame rate.

use std::time::{Duration, Instant};

/// Lateness up to this is made up by running faster. Beyond it, as after a suspend, the lost time is let go.
const MAX_CATCH_UP: Duration = Duration::from_millis(100);

pub struct Pacer {
    /// When the last frame was due to end. Counting from here, not from when it did, keeps errors from adding up.
    due: Instant,
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self { due: now }
    }

    /// How long to wait, now that a frame has been run.
    pub fn wait(&mut self, frames_per_second: f64, now: Instant) -> Duration {
        self.due += Duration::from_secs_f64(frames_per_second.max(1.0).recip());
        if now > self.due + MAX_CATCH_UP {
            self.due = now;
        }
        self.due.saturating_duration_since(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The waits, in milliseconds, after frames that end at these times.
    fn waits<const N: usize>(ends: [u64; N]) -> [u128; N] {
        let start = Instant::now();
        let mut pacer = Pacer::new(start);
        ends.map(|end| pacer.wait(50.0, start + Duration::from_millis(end)).as_millis())
    }

    #[test]
    fn a_late_frame_is_made_up() {
        assert_eq!(waits([5, 26, 75, 78, 83]), [15, 14, 0, 2, 17]);
    }

    #[test]
    fn a_long_stall_is_not_raced_through() {
        assert_eq!(waits([5, 5000, 5005]), [15, 0, 15]);
    }
}
