//! Text that every crate reads and writes alike. It serves the other crates, and is no part of the stable API.

mod decode;

use std::fmt::Display;

pub(crate) use decode::decode_lossy;
pub use decode::{NotText, decode, decode_script, utf16_order};

/// Names from a disc or a guest may hold control characters, which must not reach a terminal.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, "?")
}

/// A control character, or one of Unicode's that break a line or turn its direction.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Two digits for each byte, in lower case.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Such as `1 step` or `2 steps`.
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { "s" })
}

/// Whether it may be the name of a label, a field, a block or a variable.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Decimal, or hexadecimal after `0x` or `$`.
pub fn number(text: &str) -> Option<u32> {
    let hex = ["0x", "0X", "$"].iter().find_map(|prefix| text.strip_prefix(prefix));
    hex.map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16)).ok()
}

/// As [`number`], with a minus sign if need be.
pub fn signed_number(text: &str) -> Option<i64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    number(digits).map(|magnitude| sign * i64::from(magnitude))
}

/// The line that a byte lies in, from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
