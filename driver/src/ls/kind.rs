//! What a file's first bytes say that it is.

use std::fmt;

use serde::{Serialize, Serializer};
use spellbound_media::{latin1, rnc};

/// How much of a file decides its kind.
pub(super) const HEAD_LEN: usize = 512;

const SIGNATURES: [(&[u8], &str); 13] = [
    (b"\0\0\x03\xF3", "hunk"),
    (b"\0\0\x03\xE7", "hunk object"),
    (b"\0\0\x03\xFA", "hunk object"),
    (b"AmSp", "AmSp"),
    (b"AmIc", "AmIc"),
    (b"AmBk", "AmBk"),
    (b"PP20", "PowerPacker"),
    (b"IMP!", "Imploder"),
    (b"CrM!", "CrunchMania"),
    (b"CrM2", "CrunchMania"),
    (b"XPKF", "XPK"),
    (b"\xE3\x10\0\x01", "icon"),
    (b"\x89PNG", "PNG"),
];

/// The kind of a file. It is displayed and serialised as a short name, such as `hunk` or `IFF ILBM`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// An IFF file with this form type.
    Iff(String),
    /// A file that is packed with this method of RNC.
    Rnc(u8),
    /// Another format that starts with a signature, by its name.
    Signed(&'static str),
    /// It has no bytes.
    Empty,
    /// Latin-1 text.
    Text,
    /// Anything else.
    Data,
}

impl FileKind {
    pub(super) fn of(head: &[u8]) -> Self {
        let is_text = |byte: &u8| matches!(byte, b'\t' | b'\n' | 0x0C | b'\r' | 0x1B | 0x20..=0x7E | 0x9B | 0xA0..);
        let is_id = |id: &&[u8]| id.iter().all(|byte| (0x20..=0x7E).contains(byte));
        let is_group =
            [b"FORM", b"LIST", b"CAT "].iter().any(|id| head.starts_with(*id)) && !head.iter().take(8).all(is_text);
        if let Some(form) = head.get(8..12).filter(is_id).filter(|_| is_group) {
            Self::Iff(latin1::decode(form).trim_end().into())
        } else if let Some(method) = rnc::method(head) {
            Self::Rnc(method)
        } else if let Some((_, kind)) = SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
            Self::Signed(kind)
        } else if head.is_empty() {
            Self::Empty
        } else if head.iter().all(is_text) && head.iter().filter(|byte| !byte.is_ascii()).count() * 2 < head.len() {
            Self::Text
        } else {
            Self::Data
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Iff(form) => f.pad(&format!("IFF {form}")),
            Self::Rnc(method) => f.pad(&format!("RNC{method}")),
            Self::Signed(name) => f.pad(name),
            Self::Empty => f.pad("empty"),
            Self::Text => f.pad("text"),
            Self::Data => f.pad("data"),
        }
    }
}

impl Serialize for FileKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
