//! Paula: interrupts, the serial port and the audio channels' state machines.

mod audio;
mod interrupts;
mod serial;

pub(crate) use audio::Audio;
pub(crate) use interrupts::{Interrupts, PIN_DELAY};
pub(crate) use serial::Serial;
