//! Floppy disks, their drives, and Paula's disk controller.

mod controller;
mod disk;
mod drive;
mod drives;
mod signal;

pub(crate) use controller::DiskController;
pub use disk::Floppy;
pub use drives::FloppyDrives;

/// Colour clocks in one MFM bit cell, a little under two microseconds.
const CELL: u64 = 7;
