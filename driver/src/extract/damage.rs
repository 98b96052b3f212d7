//! Finds which of the extracted files are damaged. They are written all the same, since the rest of each may be of use.

use serde::Serialize;
use spellbound_libs_shim::titles::Guard;
use spellbound_media::{Entry, FileCheck, Media, latin1};

const SECTOR_SIZE: u64 = 2048;

/// Something that is wrong with a file that was extracted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Damage {
    /// One of its sectors has a wrong checksum.
    BadSector {
        /// The file's path on the media.
        path: String,
        /// The first such sector.
        sector: u32,
    },
    /// It does not match the manifest of its disc.
    Mismatch {
        /// The file's path on the media.
        path: String,
        /// How it differs, in words that follow its name.
        cause: String,
    },
}

/// Call once the files have been read, since a sector's checksum is compared only then.
pub(super) fn find(media: &Media, guard: Option<&Guard>, files: &[Entry]) -> Vec<Damage> {
    let (damaged, mut found) = (media.disc().map(|disc| disc.damaged_sectors()).unwrap_or_default(), Vec::new());
    for file in files {
        let (extent, path) = (media.volume().extent(file).unwrap_or_default(), latin1::decode(&file.path()));
        let first = damaged.get(damaged.partition_point(|lba| u64::from(lba.0) < extent.start / SECTOR_SIZE));
        if let Some(lba) = first.filter(|lba| !extent.is_empty() && u64::from(lba.0) * SECTOR_SIZE < extent.end) {
            found.push(Damage::BadSector { path: path.clone(), sector: lba.0 });
        }
        if let Some(Err(cause)) = guard.map(|guard| guard.check(file)) {
            found.push(Damage::Mismatch { path, cause });
        }
    }
    found
}
