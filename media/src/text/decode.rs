//! From the bytes of a text file to its text. `chardetng` tells the encoding, and `encoding_rs` decodes it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::line_at;
use crate::latin1;

/// The detector's hint that Windows Latin text is the likeliest.
const WESTERN_DOMAIN: &[u8] = b"uk";
/// Ctrl-Z ends a DOS text file, and some tools pad with NULs.
const PADDING: [char; 2] = ['\u{1A}', '\0'];

/// Why some bytes are no text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    /// A control character that no editor, and no Amiga console, has a use for.
    #[error("it is not text: line {line} has the control character ${code:02X}")]
    Control {
        /// From 1.
        line: usize,
        /// The character's number.
        code: u32,
    },
    /// Bytes that spell nothing in the encoding that the file starts in.
    #[error("it is not text: it starts as {0}, but is damaged or cut short")]
    Malformed(&'static str),
}

/// A text file in UTF-8, UTF-16 or Windows Latin, with or without a byte-order mark, with every line ending as `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let encoding = encoding_of(bytes);
    let (text, is_malformed) = encoding.decode_without_bom_handling(unmarked(bytes));
    let mut text = with_line_feeds(&text);
    // A file of nothing but padding has lost its content, and must not pass for an empty one.
    if let length @ 1.. = text.trim_end_matches(PADDING).len() {
        text.truncate(length);
    }
    match text.char_indices().find(|(_, c)| matches!(c, '\0'..='\u{6}' | '\u{10}'..='\u{1A}' | '\u{1C}'..='\u{1F}')) {
        Some((offset, found)) => Err(NotText::Control { line: line_at(&text, offset), code: found.into() }),
        None if is_malformed => Err(NotText::Malformed(encoding.name())),
        None => Ok(text),
    }
}

/// As [`decode`], for what may be cut short or be no text at all.
pub(crate) fn decode_lossy(bytes: &[u8]) -> String {
    with_line_feeds(&encoding_of(bytes).decode_without_bom_handling(unmarked(bytes)).0).replace(PADDING, "")
}

/// A script of the guest's, in Latin-1. One that was written on an Amiga stays as it is, with any CR inside a line.
pub fn decode_script(bytes: &[u8]) -> String {
    let (encoding, bytes) = (encoding_of(bytes), unmarked(bytes));
    let text = match [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding) {
        true => latin1::decode(&latin1::encode(&encoding.decode_without_bom_handling(bytes).0.replace('\u{FEFF}', ""))),
        false => latin1::decode(bytes),
    };
    let text = text.trim_end_matches(PADDING);
    if text.contains('\n') { text.into() } else { text.replace('\r', "\n") }
}

/// The byte order of text that starts like this, if it is UTF-16.
pub fn utf16_order(start: &[u8]) -> Option<&'static Encoding> {
    match (Encoding::for_bom(start), start) {
        (Some((marked, _)), _) => Some(marked).filter(|marked| *marked != UTF_8),
        // The detector has no candidate for UTF-16, which `iconv -t UTF-16LE` writes without a mark.
        (None, [1..=0x7F, 0, ..]) => Some(UTF_16LE),
        (None, [0, 1..=0x7F, ..]) => Some(UTF_16BE),
        (None, _) => None,
    }
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    utf16_order(bytes).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(unmarked(bytes), true);
        // Even with the hint, short Western text such as `©®` can score better in another legacy encoding.
        if detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow) == UTF_8 { UTF_8 } else { WINDOWS_1252 }
    })
}

fn unmarked(bytes: &[u8]) -> &[u8] {
    &bytes[Encoding::for_bom(bytes).map_or(0, |(_, length)| length)..]
}

/// Files that were joined have a byte-order mark at the start of each part.
fn with_line_feeds(text: &str) -> String {
    text.replace('\u{FEFF}', "").replace("\r\n", "\n").replace('\r', "\n")
}
