//! The ROM's resources, timer.device and ramdrive.device.

pub mod battery;
pub mod card;
pub mod cia;
pub mod clock;
pub mod file_system;
pub mod misc;
pub mod potgo;
pub mod ramdrive;
pub mod timer;

use serde::{Deserialize, Serialize};

use crate::modules::Module;

/// Slots 13 to 18 and 44 to 47.
pub static MODULES: &[&Module] = &[
    &cia::CIAA,
    &cia::CIAB,
    &potgo::POTGO_RESOURCE,
    &misc::MISC,
    &timer::TIMER,
    &file_system::FILE_SYSTEM,
    &battery::BATTCLOCK,
    &battery::BATTMEM,
    &card::CARD,
    &ramdrive::RAMDRIVE,
];

/// What the resources keep outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub clock: clock::Clock,
    pub timer: timer::State,
    #[serde(default)]
    pub battery: battery::State,
    #[serde(default)]
    pub ram_drives: ramdrive::Units,
}
