//! What a program asked for in vain.

use std::fmt;

use crate::dos::file_part;
use crate::prelude::*;

/// How programs say that they give up, in English and German.
const COMPLAINTS: [&str; 12] = [
    "fail",
    "error",
    "can't",
    "cannot",
    "couldn't",
    "could not",
    "unable",
    "not enough",
    "out of",
    "fehler",
    "kein",
    "zu wenig",
];

/// Something that the machine or the media lacked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shortfall {
    /// The library of this name.
    Library(String),
    /// The device of this name.
    Device(String),
    /// A later version of a library.
    Version {
        /// The library.
        name: String,
        /// The version that was asked for.
        wanted: u16,
        /// The version that there is.
        found: u16,
        /// Whether that is the built-in one.
        is_built_in: bool,
    },
    /// The file at this path, for `LoadSeg`.
    LoadFile(String),
    /// The font of this name.
    Font(String),
    /// The volume of this name.
    Volume(String),
    /// A block of memory.
    Memory {
        /// Its size in bytes.
        size: u32,
        /// Whether it had to be chip RAM.
        is_chip: bool,
    },
}

/// The part of AmigaOS, or the add-on, that a library or device belongs to, if the built-in OS leaves that out.
pub fn left_out(path: &str) -> Option<&'static str> {
    let name = file_part::file_part(path).to_lowercase();
    Some(match name.rsplit_once('.')? {
        ("datatypes", "library") | (_, "datatype") => "Datatypes",
        ("translator", "library") | ("narrator", "device") => "speech",
        ("rexxsyslib" | "rexxsupport", "library") => "ARexx",
        ("muimaster", "library") | (_, "mui" | "mcc" | "mcp") => "MUI",
        _ => return None,
    })
}

impl Shortfall {
    /// The name that was asked for, without its directory. Memory has none.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Library(name) | Self::Device(name) | Self::Version { name, .. } => Some(file_part::file_part(name)),
            Self::LoadFile(path) | Self::Font(path) => Some(file_part::file_part(path)),
            Self::Volume(name) => Some(name),
            Self::Memory { .. } => None,
        }
    }

    /// Whether a line that the program printed is about this, or says that something has failed.
    pub(super) fn is_mentioned_in(&self, line: &str) -> bool {
        let word = self.name().map_or("mem", |name| name.split_once('.').map_or(name, |(stem, _)| stem));
        let line = line.to_lowercase();
        line.contains(&word.to_lowercase()) || COMPLAINTS.iter().any(|complaint| line.contains(complaint))
    }
}

/// What did not happen, as in `it could not open foo.library`.
impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Self::Library(name) | Self::Device(name) => match left_out(name) {
                Some(part) => format!("open {name} (the built-in OS leaves out {part})"),
                None => format!("open {name}"),
            },
            Self::Version { name, wanted, found, .. } => format!("open version {wanted} of {name} (it is {found})"),
            Self::LoadFile(path) => format!("load the absent file {path}"),
            Self::Font(name) => format!("open the font {name}"),
            Self::Volume(name) => format!("find the volume {name}:"),
            Self::Memory { size, is_chip } => {
                format!("allocate {size} bytes of {}memory", if *is_chip { "chip " } else { "" })
            }
        };
        write!(f, "it could not {}", spellbound_media::text::printable(&text))
    }
}
