//! An extended attribute that says which kind of output a file is, since the content of a log or a copy cannot.
//!
//! Where the file system has no such attributes, no file is marked, and the rule that reads them refuses more.

use std::path::Path;

use super::kind::Kind;

#[cfg(unix)]
const ATTRIBUTE: &str = "user.spellbound.output";

#[cfg(unix)]
pub fn set(path: &Path, kind: Kind) {
    xattr::set(path, ATTRIBUTE, format!("{kind:?}").as_bytes()).ok();
}

#[cfg(unix)]
pub fn is_set(path: &Path, kind: Kind) -> bool {
    xattr::get(path, ATTRIBUTE).ok().flatten().is_some_and(|value| value == format!("{kind:?}").as_bytes())
}

#[cfg(not(unix))]
pub fn set(_: &Path, _: Kind) {}

#[cfg(not(unix))]
pub fn is_set(_: &Path, _: Kind) -> bool {
    false
}
