//! The one reader of the text files that a user gives.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use spellbound_media::text::decode;

use crate::failure::Failure;

/// A kind of text file, with the most megabytes that one may have.
#[derive(Clone, Copy)]
pub struct TextKind {
    name: &'static str,
    max_megabytes: u64,
}

impl TextKind {
    #[cfg(feature = "desktop")]
    pub const CONTROLS: Self = Self { name: "a controls file", max_megabytes: 1 };
    pub const INPUT_SCRIPT: Self = Self { name: "an input script", max_megabytes: 256 };
    pub const MANIFEST: Self = Self { name: "a manifest", max_megabytes: 4 };
}

/// The file's text, with every line ending as `\n`.
pub fn read_text(path: &Path, kind: TextKind) -> Result<String, Failure> {
    let (TextKind { name, max_megabytes }, mut bytes) = (kind, Vec::new());
    let (max_bytes, unreadable) = (max_megabytes << 20, |error| Failure::unreadable(path, &error));
    let file = File::open(path).map_err(unreadable)?;
    // A pipe or a device has no size to ask for, so the reading is bounded too.
    if file.metadata().map_err(unreadable)?.len() > max_bytes
        || file.take(max_bytes + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > max_bytes
    {
        return Err(Failure::about(path, format_args!("too large for {name}, at over {max_megabytes} MB")));
    }
    decode(&bytes).map_err(|cause| Failure::about(path, format_args!("{cause}; {name} was expected")))
}
