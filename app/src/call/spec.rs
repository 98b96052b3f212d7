//! What a block holds: `w:1,2/zero:8/file:data.bin`.

use std::path::Path;

use spellbound_emu::call::read_file;
use spellbound_media::latin1;

use super::expression::Scope;

use crate::host::context;
use spellbound_driver::Purpose;
use spellbound_driver::output::Kind;

/// All the chip RAM of the largest machine.
const LARGEST_BLOCK: usize = 2 << 20;

/// The bytes in a value of kind `b`, `w` or `l`.
pub fn size_of(kind: &str) -> Option<usize> {
    match kind {
        "b" | "B" => Some(1),
        "w" | "W" => Some(2),
        "l" | "L" => Some(4),
        _ => None,
    }
}

pub fn bytes(spec: &str, scope: Scope) -> Result<Vec<u8>, String> {
    let (mut bytes, mut rest) = (Vec::with_capacity(64), Some(spec));
    while let Some(piece) = rest {
        let (kind, all) = piece.split_once(':').ok_or_else(|| not_a_piece(piece))?;
        let content;
        (content, rest) = match all.split_once('/') {
            Some((content, after)) if !matches!(kind, "file" | "media" | "text") => (content, Some(after)),
            _ => (all, None),
        };
        match (kind, size_of(kind)) {
            (_, Some(size)) => {
                for value in content.split(',') {
                    bytes.extend(&scope.sized(value, size)?.to_be_bytes()[4 - size..]);
                }
            }
            ("zero", _) => {
                let count = usize::try_from(scope.value(content)?).map_err(|_| "zero: needs a count of bytes")?;
                bytes.resize(bytes.len() + count.min(LARGEST_BLOCK + 1), 0);
            }
            ("hex", _) => bytes.extend(from_hex(content).ok_or("hex: needs pairs of hexadecimal digits")?),
            ("text", _) => bytes.extend(latin1::encode(content).into_iter().chain([0])),
            ("file", _) => {
                let read = context().read_file_as(
                    Path::new(content),
                    Purpose::Earlier(Kind::Memory),
                    LARGEST_BLOCK as u64 + 1,
                );
                bytes.extend(read.map_err(|failure| failure.to_string())?);
            }
            ("media", _) => {
                let media = scope.machine.media().ok_or("the machine has no media")?;
                bytes.extend(read_file(media, content).map_err(|error| error.to_string())?);
            }
            _ => return Err(not_a_piece(piece)),
        }
        if bytes.len() > LARGEST_BLOCK {
            return Err("it is larger than the 2 MB of chip RAM".into());
        }
    }
    Ok(bytes)
}

/// Spaces between the digits do not matter.
pub fn from_hex(text: &str) -> Option<Vec<u8>> {
    let digits: Vec<_> = text.chars().filter(|it| *it != ' ').map(|it| it.to_digit(16)).collect::<Option<_>>()?;
    let (pairs, odd) = digits.as_chunks();
    odd.is_empty().then(|| pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect())
}

fn not_a_piece(piece: &str) -> String {
    format!("{piece:?} does not start with b:, w:, l:, zero:, hex:, text:, file: or media:")
}
