//! The structures and constants of iffparse.library, with the private fields that follow the public ones.

use spellbound_amiga::exec::{IOStdReq, List, MsgPort};
use spellbound_amiga::{Ptr, layout};

use crate::utility::Hook;

pub type Iff = Ptr<IFFHandle>;
pub type Chunk = Ptr<ContextNode>;
pub type Item = Ptr<LocalContextItem>;

pub const IFFF_WRITE: u32 = 1;
pub const IFFF_FSEEK: u32 = 2;
pub const IFFF_RSEEK: u32 = 4;
pub const IFFF_RESERVED: u32 = 0xFFFF_0000;
/// Private: the stream is open, and its outermost chunk is yet to come.
pub const IFFF_NEWFILE: u32 = 1 << 16;
/// Private: the current chunk's end has been announced, and the next step leaves it.
pub const IFFF_PAUSE: u32 = 1 << 17;
/// Private: the stream's hook has had `IFFCMD_INIT`, and is owed `IFFCMD_CLEANUP`.
pub const IFFF_OPEN: u32 = 1 << 18;

pub const IFFERR_EOF: i32 = -1;
pub const IFFERR_EOC: i32 = -2;
pub const IFFERR_NOSCOPE: i32 = -3;
pub const IFFERR_NOMEM: i32 = -4;
pub const IFFERR_READ: i32 = -5;
pub const IFFERR_WRITE: i32 = -6;
pub const IFFERR_SEEK: i32 = -7;
pub const IFFERR_MANGLED: i32 = -8;
pub const IFFERR_SYNTAX: i32 = -9;
pub const IFFERR_NOTIFF: i32 = -10;
pub const IFFERR_NOHOOK: i32 = -11;
pub const IFF_RETURN2CLIENT: i32 = -12;

pub const IFFLCI_PROP: u32 = u32::from_be_bytes(*b"prop");
pub const IFFLCI_COLLECTION: u32 = u32::from_be_bytes(*b"coll");
pub const IFFLCI_ENTRYHANDLER: u32 = u32::from_be_bytes(*b"enhd");
pub const IFFLCI_EXITHANDLER: u32 = u32::from_be_bytes(*b"exhd");

pub const IFFPARSE_SCAN: u32 = 0;
pub const IFFPARSE_RAWSTEP: u32 = 2;

pub const IFFSLI_ROOT: u32 = 1;
pub const IFFSLI_TOP: u32 = 2;
pub const IFFSLI_PROP: u32 = 3;

pub const IFFSIZE_UNKNOWN: u32 = u32::MAX;

pub const IFFCMD_INIT: u32 = 0;
pub const IFFCMD_CLEANUP: u32 = 1;
pub const IFFCMD_READ: u32 = 2;
pub const IFFCMD_WRITE: u32 = 3;
pub const IFFCMD_SEEK: u32 = 4;
pub const IFFCMD_ENTRY: u32 = 5;
pub const IFFCMD_EXIT: u32 = 6;
pub const IFFCMD_PURGELCI: u32 = 7;

/// The size of `skipped`.
pub const SKIP_SIZE: u32 = 256;

layout! {
    IFFParseBase[76] {
        36 dos_hook: Hook,
        56 clip_hook: Hook,
    }

    /// `root` is the default context, which is not on the stack. A stream that cannot seek is read into `skipped`, and
    /// its output is held back in `held` while the size of the chunk `holder` is unknown.
    IFFHandle[348] {
        0 stream: u32,
        4 flags: u32,
        8 depth: i32,
        12 stack: List,
        28 hook: Ptr<Hook>,
        32 root: ContextNode,
        72 holder: Chunk,
        76 held: Ptr,
        80 held_capacity: u32,
        84 held_length: u32,
        88 held_position: u32,
        92 skipped: u8,
    }

    IFFStreamCmd[12] {
        0 command: u32,
        4 buffer: Ptr,
        8 length: u32,
    }

    ContextNode[40] {
        8 id: u32,
        12 kind: u32,
        16 size: u32,
        20 scan: u32,
        24 items: List,
    }

    /// Its data follows it.
    LocalContextItem[24] {
        8 id: u32,
        12 kind: u32,
        16 ident: u32,
        20 purge: Ptr<Hook>,
    }

    StoredProperty[8] {
        0 size: u32,
        4 data: Ptr,
    }

    CollectionItem[12] {
        0 next: Ptr<CollectionItem>,
        4 contents: StoredProperty,
    }

    /// The data of a handler's item.
    ChunkHandler[12] {
        0 hook: Ptr<Hook>,
        4 object: Ptr,
        8 action: u32,
    }

    ClipboardHandle[120] {
        0 request: IOStdReq,
        48 clip_id: u32,
        52 port: MsgPort,
        86 satisfy_port: MsgPort,
    }
}
