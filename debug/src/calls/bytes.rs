//! Bytes of the guest's memory, as records and results hold them.

use std::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Bytes, which are binary in a recording and hexadecimal in JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    /// Reads pairs of hexadecimal digits. Spaces between the digits do not matter.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits: Vec<_> = text.chars().filter(|it| *it != ' ').map(|it| it.to_digit(16)).collect::<Option<_>>()?;
        let (pairs, odd) = digits.as_chunks();
        odd.is_empty().then(|| Self(pairs.iter().map(|[high, low]| (high << 4 | low) as u8).collect()))
    }
}

impl fmt::Display for Bytes {
    /// A batch writes millions of bytes, and `{:02x}` would take longer than its calls do.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut digits = [[0; 2]; 64];
        self.0.chunks(digits.len()).try_for_each(|bytes| {
            for (pair, byte) in digits.iter_mut().zip(bytes) {
                *pair = [byte >> 4, byte & 15].map(|nibble| b"0123456789abcdef"[usize::from(nibble)]);
            }
            out.write_str(str::from_utf8(digits[..bytes.len()].as_flattened()).map_err(|_| fmt::Error)?)
        })
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() { out.collect_str(self) } else { out.serialize_bytes(&self.0) }
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(BytesVisitor)
    }
}

struct BytesVisitor;

impl Visitor<'_> for BytesVisitor {
    type Value = Bytes;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("bytes, or pairs of hexadecimal digits")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Bytes, E> {
        Ok(Bytes(bytes.into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Bytes, E> {
        Bytes::from_hex(text).ok_or_else(|| E::invalid_value(Unexpected::Other("other text"), &self))
    }
}
