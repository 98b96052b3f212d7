//! FileSystem.resource: the list in which `Mount` looks for the file system of a DOS type.

use spellbound_amiga::dos::Segment;
use spellbound_amiga::exec::{Library, List, Node};

use crate::exec::{lists, memory};
use crate::modules::{Module, resource};
use crate::prelude::*;

pub static FILE_SYSTEM: Module = Module { init, ..resource(18, "FileSystem.resource", "") };

/// `DOS\0` to `DOS\5`.
const DOS_TYPES: std::ops::RangeInclusive<u32> = 0x444F_5300..=0x444F_5305;
/// An entry supplies `dn_SegList` and `dn_GlobalVec`.
const PATCH_FLAGS: u32 = 0x180;
const RTS: u16 = 0x4E75;

layout! {
    FileSysResource[32] {
        0 node: Node,
        14 creator: Text,
        18 entries: List,
    }

    FileSysEntry[62] {
        0 node: Node,
        14 dos_type: u32,
        18 version: u32,
        22 patch_flags: u32,
        54 seg_list: Bptr<Segment>,
        58 global_vec: i32,
    }
}

fn init(os: &mut Context, base: Ptr<Library>) -> Result<()> {
    let (resource, creator) = (base.cast::<FileSysResource>(), FILE_SYSTEM.id_in_rom());
    os.clear(resource.creator(), Library::SIZE - Node::SIZE);
    os.set(resource.creator(), creator);
    lists::new_list(os, resource.entries());
    // Some versions of Mount insist on code, though dos.library serves the volumes itself.
    let segment = memory::require::<Segment>(os, Segment::SIZE)?;
    os.set(segment.code().cast(), RTS);
    for dos_type in DOS_TYPES {
        let entry = memory::require::<FileSysEntry>(os, FileSysEntry::SIZE)?;
        os.set(entry.node().name(), creator);
        os.set(entry.dos_type(), dos_type);
        os.set(entry.version(), u32::from(FILE_SYSTEM.version) << 16 | 1);
        os.set(entry.patch_flags(), PATCH_FLAGS);
        os.set(entry.seg_list(), segment.bptr());
        os.set(entry.global_vec(), -1);
        lists::add_tail(os, resource.entries(), entry.node());
    }
    Ok(())
}
