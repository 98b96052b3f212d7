//! Resident tags, as `exec/resident.h` lays them out, and the function tables that they lead to.

use spellbound_amiga::exec::{self, AutoInit, LIB_VECTSIZE, RTC_MATCHWORD, RTF_AUTOINIT};
use spellbound_amiga::{Field, Ptr, Structure};
use std::collections::HashMap;

use super::{HunkFile, Relocation};
use crate::blob::big_endian;

/// A library's offsets are 16 bits, and each function takes six bytes.
const MAX_EXPORTS: usize = 0x8000 / LIB_VECTSIZE as usize;
const MAX_TAGS: usize = 64;
const MAX_STRING: usize = 256;

/// A place in a load file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The hunk's number.
    pub hunk: usize,
    /// From the start of the hunk.
    pub offset: u32,
}

/// The tag that makes a load file a library or a device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resident {
    /// Where the tag is.
    pub location: Location,
    /// `rt_Flags`.
    pub flags: u8,
    /// `rt_Version`.
    pub version: u8,
    /// `rt_Type`: 9 for a library, 3 for a device.
    pub node_type: u8,
    /// `rt_Pri`.
    pub priority: i8,
    /// `rt_Name`, in Latin-1.
    pub name: Vec<u8>,
    /// `rt_IdString`, with any line ending that it has.
    pub id_string: Vec<u8>,
    /// The code that initialises the module.
    pub init: Option<Location>,
    /// The size of its base, if exec builds that (`RTF_AUTOINIT`).
    pub base_size: Option<u32>,
    /// The functions at offsets -6, -12 and so on, from Open. `None` is one that does not point into the file. It is
    /// empty without `RTF_AUTOINIT`, since only running the code would tell.
    pub exports: Vec<Option<Location>>,
}

impl HunkFile {
    /// Its resident tags, in file order.
    pub fn residents(&self) -> Vec<Resident> {
        let relocations = || {
            let all =
                self.hunks.iter().enumerate().flat_map(|(hunk, it)| it.relocations.iter().map(move |it| (hunk, it)));
            let place = |hunk, it: &Relocation| (Location { hunk, offset: it.offset }, it.target);
            all.filter(|(_, it)| !it.pc_relative).map(move |(hunk, it)| place(hunk, it))
        };
        let file = Linked { file: self, targets: relocations().collect() };
        // A tag's second field points at the tag itself.
        let starts = relocations()
            .filter_map(|(field, _)| file.pointer(field).filter(|tag| tag.field(exec::Resident::match_tag) == field));
        let mut tags: Vec<_> = starts.filter(|&tag| file.number(tag, 2) == Some(RTC_MATCHWORD.into())).collect();
        tags.sort_by_key(|tag| (tag.hunk, tag.offset));
        tags.dedup();
        tags.into_iter().take(MAX_TAGS).filter_map(|tag| file.resident(tag)).collect()
    }
}

impl Location {
    /// A field of the structure that is here.
    fn field<S: Structure, T>(self, field: Field<S, T>) -> Self {
        Self { offset: field(*Ptr::at(self.offset)).address(), ..self }
    }

    fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }
}

struct Linked<'a> {
    file: &'a HunkFile,
    /// The hunk that each relocated longword points into.
    targets: HashMap<Location, usize>,
}

impl Linked<'_> {
    fn resident(&self, tag: Location) -> Option<Resident> {
        let [flags, version, node_type, priority] = self.number(tag.field(exec::Resident::flags), 4)?.to_be_bytes();
        let init = self.pointer(tag.field(exec::Resident::init));
        let table = init.filter(|_| flags & RTF_AUTOINIT != 0);
        Some(Resident {
            location: tag,
            flags,
            version,
            node_type,
            priority: priority as i8,
            name: self.string(tag.field(exec::Resident::name)),
            id_string: self.string(tag.field(exec::Resident::id_string)),
            init: table.map_or(init, |table| self.pointer(table.field(AutoInit::init))),
            base_size: table.and_then(|table| self.number(table, 4)),
            exports: table
                .and_then(|table| self.pointer(table.field(AutoInit::vectors)))
                .map_or(Vec::new(), |it| self.functions(it)),
        })
    }

    /// Pointers or, after a word of -1, words that count from the table. Either list ends with -1.
    fn functions(&self, table: Location) -> Vec<Option<Location>> {
        let is_relative = self.number(table, 2) == Some(0xFFFF);
        let function = |index: u32| match is_relative {
            true => {
                let word = self.number(table.plus(2 + 2 * index), 2).filter(|&word| word != 0xFFFF)?;
                let function = table.plus(word as i16 as u32);
                Some(self.number(function, 2).map(|_| function))
            }
            false => {
                let field = table.plus(4 * index);
                self.number(field, 4).filter(|&long| long != u32::MAX).map(|_| self.pointer(field))
            }
        };
        (0..MAX_EXPORTS as u32).map_while(function).collect()
    }

    fn bytes(&self, at: Location) -> &[u8] {
        self.file.hunks.get(at.hunk).and_then(|hunk| hunk.data.get(at.offset as usize..)).unwrap_or_default()
    }

    fn number(&self, at: Location, len: usize) -> Option<u32> {
        Some(big_endian(self.bytes(at).get(..len)?) as u32)
    }

    fn pointer(&self, field: Location) -> Option<Location> {
        Some(Location { hunk: *self.targets.get(&field)?, offset: self.number(field, 4)? })
    }

    fn string(&self, field: Location) -> Vec<u8> {
        let bytes = self.pointer(field).map_or(&[][..], |at| self.bytes(at));
        bytes.iter().copied().take(MAX_STRING).take_while(|&byte| byte != 0).collect()
    }
}
