//! iffparse.library.
//!
//! Nearly every function may have to call a hook: the stream's, a chunk's handler, or an item's purge hook. So each is
//! a [`job`]: a list of small operations on the caller's stack, any of which may end with a call. All else is in the
//! handle, whose context stack has the current chunk at its head.

mod clipboard;
mod context;
mod handle;
mod handlers;
pub mod ids;
mod job;
mod parse_iff;
mod stream;
mod types;
mod write;

use spellbound_amiga::exec::Library;

use self::types::IFFParseBase;
use crate::exec::rom_library;
use crate::modules::{Module, Start, library};
use crate::prelude::*;

pub static IFFPARSE: Module = Module {
    base_size: IFFParseBase::SIZE,
    parts: &[&[
        rom_library::ENTRIES,
        clipboard::ENTRIES,
        context::ENTRIES,
        handle::ENTRIES,
        handlers::ENTRIES,
        ids::ENTRIES,
        job::ENTRIES,
        parse_iff::ENTRIES,
        stream::ENTRIES,
        write::ENTRIES,
    ]],
    start: Start::Disk,
    init,
    ..library(39, "iffparse.library", 1, "-96 (private)")
};

fn base(os: &Context) -> Ptr<IFFParseBase> {
    os.base(&IFFPARSE).cast()
}

fn init(os: &mut Context, _: Ptr<Library>) -> Result<()> {
    os.set(base(os).dos_hook().entry(), stream::DosStream.address());
    os.set(base(os).clip_hook().entry(), clipboard::ClipStream.address());
    Ok(())
}
