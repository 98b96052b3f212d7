//! The keyboard's controller. It shifts a code into CIA-A's serial port, and sends no other until the Amiga has
//! pulled the data line low and let it go.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::hardware::{ColourClock, MAX_TIME, NEVER};

/// Eight bits of 60 microseconds.
const CODE_TIME: ColourClock = 1700;
/// The keyboard gives up waiting after 143 milliseconds.
const HANDSHAKE_TIME: ColourClock = 507_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Keyboard {
    codes: VecDeque<u8>,
    /// The next code starts no earlier than this.
    free_at: ColourClock,
    line_held: bool,
}

impl Keyboard {
    pub fn push(&mut self, key: u8, pressed: bool, now: ColourClock) {
        if self.codes.is_empty() {
            self.free_at = self.free_at.max(now);
        }
        self.codes.push_back(key & 0x7f | u8::from(!pressed) << 7);
    }

    /// When the next code will have arrived.
    pub fn due(&self) -> ColourClock {
        if self.codes.is_empty() || self.line_held { NEVER } else { self.free_at + CODE_TIME }
    }

    /// The next code as the CIA receives it: inverted, with the release bit last.
    pub fn send(&mut self, now: ColourClock) -> Option<u8> {
        self.free_at = now + HANDSHAKE_TIME;
        self.codes.pop_front().map(|code| !code.rotate_left(1))
    }

    /// The Amiga holds the data line by making the serial port an output.
    pub fn hold_line(&mut self, held: bool, now: ColourClock) {
        if self.line_held && !held {
            self.free_at = now;
        }
        self.line_held = held;
    }

    pub fn is_valid(&self) -> bool {
        self.free_at < MAX_TIME
    }
}
