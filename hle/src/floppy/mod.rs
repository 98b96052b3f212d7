//! Floppy drives: trackdisk.device, disk.resource and the strap that runs a boot block. `dos::floppies` has the volumes.
//!
//! As with the CD, data comes from the disk at once and the caller waits for as long as the drive would have taken. The
//! motor and the head are moved through CIA-B, so a loader that takes the hardware over finds them where they should be.

pub mod mechanism;
mod resource;
pub mod strap;
pub mod trackdisk;
mod transfer;

use crate::modules::Module;

/// Slots 19 and 34.
pub static MODULES: &[&Module] = &[&resource::DISK_RESOURCE, &trackdisk::TRACKDISK];

pub const UNITS: usize = 4;
pub const LABEL_SIZE: usize = 16;
pub const SECTOR_SIZE: usize = 512;

/// What is kept of the drives outside guest memory.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct State {
    pub mechanisms: [mechanism::Mechanism; UNITS],
    units: [trackdisk::UnitState; UNITS],
    /// The `DiscResourceUnit` that last gave the hardware back.
    last_driver: u32,
}
