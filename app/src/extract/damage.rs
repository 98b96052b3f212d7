//! Says which of the extracted files are damaged. They are written all the same, since the rest of each may be of use.

use spellbound_libs_shim::titles::Guard;
use spellbound_media::{Entry, FileCheck, Media};

use super::label;
use crate::host::context;

const SECTOR_SIZE: u64 = 2048;

/// Call once the files have been read. Returns whether one does not match the manifest of its disc.
pub fn report(media: &Media, guard: Option<&Guard>, files: &[Entry]) -> bool {
    let damaged = media.disc().map(|disc| disc.damaged_sectors()).unwrap_or_default();
    let start = |index: usize| damaged.get(index).map(|lba| u64::from(lba.0) * SECTOR_SIZE);
    let mut has_mismatch = false;
    for file in files {
        let extent = media.volume().extent(file).unwrap_or_default();
        let first = damaged.partition_point(|lba| u64::from(lba.0) < extent.start / SECTOR_SIZE);
        if !extent.is_empty() && start(first).is_some_and(|start| start < extent.end) {
            let (name, sector) = (label(media, file), damaged[first].0);
            context().warn(format_args!("{name} is damaged: its sector {sector} has a wrong checksum"));
        }
        if let Some(Err(cause)) = guard.map(|guard| guard.check(file)) {
            // The advice that follows is for a run.
            let cause = cause.rsplit_once(", and --").map_or(cause.as_str(), |(cause, _)| cause);
            context().warn(format_args!("{} {cause}", label(media, file)));
            has_mismatch = true;
        }
    }
    has_mismatch
}
