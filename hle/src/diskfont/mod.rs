//! diskfont.library: fonts from the media, and fonts scaled from others.
//!
//! A font that it loads or scales is a segment list that starts with a `DiskFontHeader`. It stays on graphics.library's
//! list when it is closed, until memory runs low.

pub mod avail_fonts;
mod fallback;
pub mod font_contents;
pub mod font_file;
pub mod open_disk_font;
mod scale;
pub mod types;

use spellbound_amiga::exec::Library;

use self::types::{DiskFontBase, DiskFontHeader, TFE1_UNLOADABLE};
use crate::dos::load_seg;
use crate::exec::mem_handlers::{MEM_ALL_DONE, MEM_DID_NOTHING};
use crate::exec::{self, lists};
use crate::graphics::raster_types::TextFont;
use crate::graphics::{font, gfx};
use crate::modules::{Module, Start, library};
use crate::prelude::*;

pub static DISKFONT: Module = Module {
    base_size: DiskFontBase::SIZE,
    parts: &[&[exec::rom_library::ENTRIES, ENTRIES, avail_fonts::ENTRIES, open_disk_font::ENTRIES, scale::ENTRIES]],
    start: Start::Disk,
    init,
    ..library(38, "diskfont.library", 1, "")
};

declare! {
    routines of DISKFONT {
        0 FlushFonts() -> i32 = flush_fonts;
    }
}

fn init(os: &mut Context, base: Ptr<Library>) -> Result<()> {
    let handler = base.cast::<DiskFontBase>().mem_handler();
    os.set(handler.node().name(), DISKFONT.name_in_rom());
    os.set(handler.code(), FlushFonts.address());
    lists::enqueue(os, os.sys().mem_handlers(), handler.node())
}

/// Puts a font on the system's list, as one that may be unloaded. Without the memory for that, it is unloaded now.
fn publish(os: &mut Context, header: Ptr<DiskFontHeader>, tags: Ptr) -> Result<Option<Ptr<TextFont>>> {
    let font = header.font();
    font::extend_font(os, font, tags)?;
    let Some(extension) = font::extension(os, font) else {
        return load_seg::unload(os, os.get(header.segment())).map(|()| None);
    };
    os.set_bits(extension.flags1(), TFE1_UNLOADABLE);
    font::add_font(os, font).map(|()| Some(font))
}

/// The low-memory handler.
fn flush_fonts(os: &mut Context) -> Result<i32> {
    let mut answer = MEM_DID_NOTHING;
    for font in lists::nodes::<TextFont>(os, gfx(os).text_fonts())? {
        let is_ours = font::extension(os, font).is_some_and(|it| os.get(it.flags1()) & TFE1_UNLOADABLE != 0);
        if is_ours && os.get(font.accessors()) == 0 {
            font::rem_font(os, font)?;
            load_seg::unload(os, os.get(types::header_of(font).segment()))?;
            answer = MEM_ALL_DONE;
        }
    }
    Ok(answer)
}
