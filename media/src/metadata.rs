//! What AmigaDOS keeps about a file beside its name and contents, and how host folders hold that.
//!
//! FS-UAE and Amiberry write a character that some host forbids in a name as `%` and two hex digits. They put the rest
//! in a sidecar file, `NAME.uaem`, of one line:
//!
//! ```text
//! -s--rwed 1994-04-15 09:00:00.00 The comment
//! ```

use unicode_normalization::UnicodeNormalization;

use crate::date::DateStamp;
use crate::latin1;

pub(crate) const SIDECAR_SUFFIX: &str = ".uaem";
pub(crate) const MAX_SIDECAR_LEN: u64 = 1024;
const MAX_COMMENT_LEN: usize = 79;
/// From bit 7 down.
const PROTECTION_LETTERS: &[u8; 8] = b"hsparwed";
/// The bits of `rwed`, which are set to forbid what they stand for.
const INVERTED_BITS: u32 = 0x0F;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Metadata {
    pub date: DateStamp,
    /// As in `fib_Protection`.
    pub protection: u32,
    pub comment: Vec<u8>,
}

impl From<DateStamp> for Metadata {
    fn from(date: DateStamp) -> Self {
        Self { date, ..Self::default() }
    }
}

impl Metadata {
    pub fn new(date: DateStamp, protection: u32, comment: &[u8]) -> Self {
        Self { date, protection, comment: comment.iter().copied().take(MAX_COMMENT_LEN).collect() }
    }

    /// Reads a sidecar file, unless it is something else.
    pub fn from_sidecar(bytes: &[u8]) -> Option<Self> {
        let text = latin1::decode_either(bytes);
        let mut fields = text.lines().next()?.splitn(4, ' ');
        let letters: &[u8; 8] = fields.next()?.as_bytes().try_into().ok()?;
        let shown = letters.iter().zip(PROTECTION_LETTERS).try_fold(0, |bits, (letter, wanted)| match letter {
            b'-' => Some(bits << 1),
            _ => letter.eq_ignore_ascii_case(wanted).then_some(bits << 1 | 1),
        })?;
        let numbers = fields.next()?.split('-').chain(fields.next()?.split([':', '.']));
        let numbers: Vec<u16> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let [year, month, day, hour, minute, second, hundredths] = numbers[..] else { return None };
        let fields_of_date = [year.saturating_sub(1900), month, day, hour, minute, second];
        let mut date = DateStamp::from_iso(fields_of_date.map(|field| field.min(255) as u8));
        date.tick += u32::from(hundredths.min(99)) / 2;
        let comment = unescape(fields.next().unwrap_or_default(), |_, _| true);
        Some(Self::new(date, shown ^ INVERTED_BITS, &latin1::encode(&comment)))
    }
}

/// Protection bits as the `List` command shows them, such as `-s--rwed`.
pub fn protection_letters(protection: u32) -> String {
    let shown = |(bit, &letter): (u32, &u8)| {
        if (protection ^ INVERTED_BITS) >> bit & 1 == 1 { char::from(letter) } else { '-' }
    };
    (0..8).rev().zip(PROTECTION_LETTERS).map(shown).collect()
}

/// The AmigaDOS name that a host's file name stands for. macOS stores an accent apart from its letter.
///
/// Only the escapes that an emulator would write are undone, so a download called `My%20Game` keeps its name.
pub(crate) fn guest_name(host: &str) -> Vec<u8> {
    if host.is_ascii() && !host.contains('%') {
        return latin1::file_name(host);
    }
    let is_escaped = |byte: u8, is_last: bool| match byte {
        b'.' | b' ' => is_last,
        _ => b"%\\*?\"|<>".contains(&byte) || (1..0x20).contains(&byte),
    };
    latin1::file_name(&unescape(&host.nfc().collect::<String>(), is_escaped))
}

/// `is_escaped` gets the byte that an escape spells, and whether the text ends there.
fn unescape(text: &str, is_escaped: impl Fn(u8, bool) -> bool) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('%') {
        let digits = after.get(..2).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let byte = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        let byte = byte.filter(|&byte| is_escaped(byte, after.len() == 2));
        plain.extend(before.chars().chain([byte.map_or('%', char::from)]));
        rest = if byte.is_some() { &after[2..] } else { after };
    }
    plain + rest
}
