//! A load file's hunks, and its resident tags with their exports.

use std::collections::HashMap;

use serde::Serialize;
use spellbound_amiga::exec::{NT_DEVICE, NT_LIBRARY, NT_RESOURCE};
use spellbound_media::hunk::{self, Hunk, HunkFile, HunkKind, Location, Memory, Resident};
use spellbound_media::{Entry, Media, latin1};

use crate::error::{Error, Result};

/// The four vectors that every library starts with, and the two more that a device has.
const STANDARD_VECTORS: [&str; 6] = ["Open", "Close", "Expunge", "Reserved", "BeginIO", "AbortIO"];
/// Thousands of exports may share one symbol, so a name is cut short before it is copied to each.
const MAX_SYMBOL_LEN: usize = 80;

/// A program, library or device.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct LoadFile {
    /// Its hunks, in order.
    pub hunks: Vec<HunkInfo>,
    /// How many relocations they have in all.
    pub relocations: usize,
    /// Whether it has overlays.
    pub overlaid: bool,
    /// Its resident tags.
    pub residents: Vec<ResidentInfo>,
}

/// One hunk.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct HunkInfo {
    /// `code`, `data` or `bss`.
    pub kind: &'static str,
    /// `any`, `chip`, `fast`, or its memory attributes in hex.
    pub memory: String,
    /// The bytes that it takes in memory.
    pub size: u32,
    /// The bytes that the file stores of it.
    pub stored: usize,
    /// How many relocations it has.
    pub relocations: usize,
    /// How many symbols it has.
    pub symbols: usize,
    /// Its name, if it has one.
    pub name: Option<String>,
}

/// A resident tag.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ResidentInfo {
    /// `rt_Name`.
    pub name: String,
    /// `rt_IdString`.
    pub id: String,
    /// `library`, `device`, `resource` or `module`.
    pub kind: &'static str,
    /// `rt_Version`.
    pub version: u8,
    /// `rt_Pri`.
    pub priority: i8,
    /// `rt_Flags`.
    pub flags: u8,
    /// Where the tag is.
    pub location: HunkOffset,
    /// Its initialisation code, if it has any.
    pub init: Option<HunkOffset>,
    /// The size of its base. There is none if its own code makes the base and the jump table.
    pub base_size: Option<u32>,
    /// Its jump table, starting with the standard vectors.
    pub exports: Vec<Export>,
    /// How many standard vectors a module of its kind has.
    #[serde(skip)]
    pub standard_vectors: usize,
}

/// One entry of a jump table.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Export {
    /// Its LVO.
    pub offset: i32,
    /// Its code, unless that is outside the file.
    pub location: Option<HunkOffset>,
    /// The name of a standard vector, or the file's symbol for the code.
    pub name: Option<String>,
}

/// A place in a load file.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct HunkOffset {
    /// The index of the hunk.
    pub hunk: usize,
    /// The offset from its start.
    pub offset: u32,
}

impl From<Location> for HunkOffset {
    fn from(Location { hunk, offset }: Location) -> Self {
        Self { hunk, offset }
    }
}

/// Gives `None` for anything but a load file.
pub(super) fn inspect(media: &Media, entry: &Entry) -> Result<Option<LoadFile>> {
    let volume = media.volume();
    if !volume.is_load_file(entry) {
        return Ok(None);
    }
    let name = format!("{}: {}", media.name(), latin1::decode(&entry.path()));
    let file = volume.read(entry).and_then(|bytes| hunk::parse(&name, &bytes)).map_err(Error::input)?;
    let symbols = symbols(&file);
    Ok(Some(LoadFile {
        hunks: file.hunks.iter().map(hunk).collect(),
        relocations: file.hunks.iter().map(|hunk| hunk.relocations.len()).sum(),
        overlaid: file.overlay.is_some(),
        residents: file.residents().iter().map(|tag| resident(tag, &symbols)).collect(),
    }))
}

fn hunk(hunk: &Hunk) -> HunkInfo {
    HunkInfo {
        kind: match hunk.kind {
            HunkKind::Code => "code",
            HunkKind::Data => "data",
            HunkKind::Bss => "bss",
        },
        memory: match hunk.memory {
            Memory::Any => "any".into(),
            Memory::Chip => "chip".into(),
            Memory::Fast => "fast".into(),
            Memory::Attributes(attributes) => format!("{attributes:#x}"),
        },
        size: hunk.size,
        stored: hunk.data.len(),
        relocations: hunk.relocations.len(),
        symbols: hunk.symbols.len(),
        name: hunk.name.as_deref().map(latin1::decode),
    }
}

fn symbols(file: &HunkFile) -> HashMap<Location, &[u8]> {
    let all = file.hunks.iter().enumerate().flat_map(|(hunk, it)| it.symbols.iter().map(move |symbol| (hunk, symbol)));
    all.map(|(hunk, it)| (Location { hunk, offset: it.offset }, &it.name[..it.name.len().min(MAX_SYMBOL_LEN)]))
        .collect()
}

fn resident(tag: &Resident, symbols: &HashMap<Location, &[u8]>) -> ResidentInfo {
    let (kind, standard) = match tag.node_type {
        NT_LIBRARY => ("library", &STANDARD_VECTORS[..4]),
        NT_DEVICE => ("device", &STANDARD_VECTORS[..]),
        NT_RESOURCE => ("resource", &[][..]),
        _ => ("module", &[][..]),
    };
    let export = |(index, &at): (usize, &Option<Location>)| {
        let symbol = at.and_then(|at| symbols.get(&at)).map(|name| latin1::decode(name));
        let name = standard.get(index).map(ToString::to_string).or(symbol);
        Export { offset: -6 * (index as i32 + 1), location: at.map(HunkOffset::from), name }
    };
    ResidentInfo {
        name: latin1::decode(&tag.name),
        id: latin1::decode(tag.id_string.trim_ascii_end()),
        kind,
        version: tag.version,
        priority: tag.priority,
        flags: tag.flags,
        location: tag.location.into(),
        init: tag.init.map(HunkOffset::from),
        base_size: tag.base_size,
        exports: tag.exports.iter().enumerate().map(export).collect(),
        standard_vectors: standard.len(),
    }
}
