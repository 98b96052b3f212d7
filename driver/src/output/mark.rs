//! An extended attribute that says which kind of output a file is, since the content of a log or a copy cannot.
//!
//! The mark of a finished file has its size and time, so that it lapses when anything else changes the file.

use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use super::kind::Kind;

/// Marks a finished file. A file system with no attributes leaves it unmarked.
pub fn set(path: &Path, kind: Kind) {
    finished(path, kind).iter().for_each(|value| attribute::set(path, value));
}

/// Marks a file that is still being written. The mark stays so if the process is killed.
pub fn set_growing(path: &Path, kind: Kind) {
    attribute::set(path, &format!("{kind:?}"));
}

pub fn is_set(path: &Path, kind: Kind) -> bool {
    attribute::get(path).is_some_and(|value| value == format!("{kind:?}") || Some(value) == finished(path, kind))
}

fn finished(path: &Path, kind: Kind) -> Option<String> {
    let file = fs::metadata(path).ok()?;
    Some(format!("{kind:?} {} {}", file.len(), file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos()))
}

#[cfg(unix)]
mod attribute {
    use std::path::Path;

    const NAME: &str = "user.spellbound.output";

    pub fn set(path: &Path, value: &str) {
        xattr::set(path, NAME, value.as_bytes()).ok();
    }

    pub fn get(path: &Path) -> Option<String> {
        String::from_utf8(xattr::get(path, NAME).ok()??).ok()
    }
}

#[cfg(not(unix))]
mod attribute {
    use std::path::Path;

    pub fn set(_: &Path, _: &str) {}

    pub fn get(_: &Path) -> Option<String> {
        None
    }
}
