//! Comparing names.

use spellbound_media::latin1;

/// Compares names as AmigaDOS does, ignoring case.
pub fn same_name(a: &str, b: &str) -> bool {
    latin1::same_name(&latin1::encode(a), &latin1::encode(b))
}
