//! What a scan finds.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

/// The result of [`scan`](super::scan).
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Scan {
    /// Every load file, libraries included.
    pub programs: Vec<Program>,
    /// The libraries, devices and resources, by name.
    #[serde(serialize_with = "as_list")]
    pub modules: BTreeMap<String, Module>,
    /// Files in a packer's data format. A program inside one is not seen.
    pub packed_files: Vec<String>,
}

fn as_list<S: Serializer>(modules: &BTreeMap<String, Module>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(modules.values())
}

/// One load file.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Program {
    /// Its path from the volume's root.
    pub path: String,
    /// How many instructions call a library.
    pub calls: usize,
    /// The LVO of each call whose library could not be told.
    pub unattributed: Vec<i16>,
    /// Why some or all of its code was not seen.
    pub limits: Vec<Limit>,
}

/// Why some of a program's code was not seen. It displays, and serialises, as a phrase.
#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Limit {
    /// The file cannot be read or parsed, for this reason.
    #[strum(to_string = "not scanned: {0}")]
    Unreadable(String),
    /// It has the entropy of packed data, and few calls.
    #[strum(to_string = "probably packed, so only its unpacker is seen")]
    Packed,
    /// It has overlays.
    #[strum(to_string = "its overlays are not scanned")]
    Overlays,
    /// The scan gave up after millions of instructions.
    #[strum(to_string = "too tangled to follow to the end")]
    TooComplex,
}

impl Serialize for Limit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A library, device or resource that some program uses.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Module {
    /// Such as `dos.library`.
    pub name: String,
    /// Where it would come from.
    #[serde(rename = "source")]
    pub supplier: Supplier,
    /// Its file, if it comes from the media.
    pub path: Option<String>,
    /// The paths of the programs that use it.
    pub users: Vec<String>,
    /// Its name is in them, but none is seen to open or call it.
    pub only_named: bool,
    /// The functions that are called, in the order of its jump table.
    pub functions: Vec<Function>,
}

/// Who supplies a [`Module`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Supplier {
    /// The built-in OS.
    BuiltIn,
    /// A file of the media.
    Media,
    /// Nobody, so opening it fails.
    Missing,
}

/// A function that is called.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Function {
    /// Its LVO.
    pub offset: i16,
    /// Its name, which is known only in a built-in module.
    pub name: Option<&'static str>,
    /// The built-in module lacks it, so calling it stops the run.
    pub missing: bool,
    /// The base in A6 was inferred, and not traced to the call that opened it.
    pub guess: bool,
}
