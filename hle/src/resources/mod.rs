//! The resources of the ROM, each under its own name.

pub mod battclock;
pub mod card;
pub mod cia;
pub mod disk;
pub mod file_system;
pub mod misc;
pub mod potgo;

use serde::{Deserialize, Serialize};

use crate::devices::{ramdrive, timer};

/// What the resources, timer.device and ramdrive.device keep outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub clock: timer::clock::Clock,
    pub timer: timer::State,
    #[serde(default)]
    pub battery: battclock::State,
    #[serde(default)]
    pub ram_drives: ramdrive::Units,
}
