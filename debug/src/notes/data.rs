//! Typed data that has been read from the guest.

use std::fmt;

use serde::Serialize;
use spellbound_media::text::counted;

/// The contents of a variable, read according to its type. It is displayed as in C: `{x = 100, y = -40}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Data {
    /// An integer, with its sign if its type has one.
    Number(i64),
    /// A pointer, which has not been followed.
    Pointer(u32),
    /// The start of a string, with control characters spelt out.
    Text(String),
    /// This many bytes that have no type.
    Bytes(u32),
    /// A record.
    Record {
        /// The name and contents of each field.
        fields: Vec<(String, Self)>,
        /// Whether there are more fields than are given.
        truncated: bool,
    },
    /// An array.
    Array {
        /// The contents of each element.
        elements: Vec<Self>,
        /// Whether there are, or may be, more elements than are given.
        truncated: bool,
    },
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut parts, truncated): (Vec<_>, _) = match self {
            Self::Number(number) => return write!(f, "{number}"),
            Self::Pointer(address) => return write!(f, "${address:06x}"),
            Self::Text(text) => return write!(f, "\"{text}\""),
            Self::Bytes(count) => return f.write_str(&counted(*count, "byte")),
            Self::Record { fields, truncated } => {
                (fields.iter().map(|(name, data)| format!("{name} = {data}")).collect(), truncated)
            }
            Self::Array { elements, truncated } => (elements.iter().map(Self::to_string).collect(), truncated),
        };
        parts.extend(truncated.then(|| "...".into()));
        write!(f, "{{{}}}", parts.join(", "))
    }
}
