//! A `SPEC`, which says what bytes a block or a poke holds: `w:1,2/zero:8/file:data.bin`.

use std::path::Path;

use spellbound_debug::calls::Bytes;
use spellbound_emu::call::read_file;
use spellbound_media::latin1;

use super::values::Values;
use crate::claims::Purpose;
use crate::error::{Error, Result};
use crate::output::Kind;

/// All the chip RAM of the largest machine.
const MAX_BLOCK_SIZE: usize = 2 << 20;

/// The bytes in a value of kind `b`, `w` or `l`.
pub fn size_of(kind: &str) -> Option<usize> {
    match kind {
        "b" | "B" => Some(1),
        "w" | "W" => Some(2),
        "l" | "L" => Some(4),
        _ => None,
    }
}

/// The values of a list such as `1,-2,@p`.
pub fn list(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let item;
        (item, rest) = split_first(rest?, b',');
        Some(item)
    })
}

/// Splits at the first separator that is outside brackets and quotes, so that `w:(8/2)` is a division.
fn split_first(text: &str, separator: u8) -> (&str, Option<&str>) {
    let (mut depth, mut quote) = (0_usize, None);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'"' | b'\'' => quote = Some(byte),
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ if byte == separator && depth == 0 => return (&text[..at], Some(&text[at + 1..])),
            _ => {}
        }
    }
    (text, None)
}

impl Values<'_> {
    /// The bytes that a `SPEC` stands for.
    pub fn spec(self, spec: &str) -> Result<Vec<u8>> {
        let (mut bytes, mut rest) = (Vec::with_capacity(64), Some(spec));
        while let Some(piece) = rest {
            let (kind, all) = piece.split_once(':').ok_or_else(|| not_a_piece(piece))?;
            let content;
            (content, rest) =
                if matches!(kind, "file" | "media" | "text") { (all, None) } else { split_first(all, b'/') };
            match size_of(kind) {
                Some(size) => {
                    for value in list(content) {
                        bytes.extend(&self.sized(value, size)?.to_be_bytes()[4 - size..]);
                    }
                }
                None => bytes.extend(self.data(kind, content)?.ok_or_else(|| not_a_piece(piece))?),
            }
            if bytes.len() > MAX_BLOCK_SIZE {
                return Err(Error::input("it is larger than the 2 MB of chip RAM"));
            }
        }
        Ok(bytes)
    }

    /// The bytes of a piece that is no list of values, or nothing if there is no such kind of piece.
    fn data(self, kind: &str, content: &str) -> Result<Option<Vec<u8>>> {
        Ok(Some(match kind {
            "zero" => {
                let count = usize::try_from(self.value(content)?);
                vec![0; count.map_err(|_| Error::input("zero: needs a count of bytes"))?.min(MAX_BLOCK_SIZE + 1)]
            }
            "hex" => Bytes::from_hex(content).ok_or_else(|| Error::input("hex: needs pairs of hexadecimal digits"))?.0,
            "text" => latin1::encode(content).into_iter().chain([0]).collect(),
            "file" => {
                let purpose = Purpose::Earlier(Kind::Memory);
                self.context.read_file_as(Path::new(content), purpose, MAX_BLOCK_SIZE as u64 + 1)?
            }
            "media" => {
                let media = self.scope.machine.media().ok_or_else(|| Error::input("the machine has no media"))?;
                read_file(media, content).map_err(Error::input)?
            }
            _ => return Ok(None),
        }))
    }
}

fn not_a_piece(piece: &str) -> Error {
    Error::input(format!("{piece:?} does not start with b:, w:, l:, zero:, hex:, text:, file: or media:"))
}
