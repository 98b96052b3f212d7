//! The structures and constants of diskfont.library.

use spellbound_amiga::dos::Segment;
use spellbound_amiga::exec::{Interrupt, Node};
use spellbound_amiga::{Bptr, Ptr, layout};

use crate::graphics::raster_types::{TextAttr, TextFont};

pub const DFH_ID: u16 = 0x0F80;
pub const MAXFONTNAME: u32 = 32;
/// `MOVEQ #-1,D0` and `RTS` come before the header, in case someone runs the font.
pub const RETURN_CODE: [u8; 4] = [0x70, 0xFF, 0x4E, 0x75];

pub const AFF_MEMORY: u32 = 1;
pub const AFF_DISK: u32 = 2;
pub const AFF_SCALED: u32 = 4;
pub const AFF_BITMAP: u32 = 8;
pub const AFF_TAGGED: u32 = 1 << 16;

/// In the private `tfe_Flags1`: this library made the font, and may unload it.
pub const TFE1_UNLOADABLE: u8 = 1;

layout! {
    DiskFontBase[56] {
        34 mem_handler: Interrupt,
    }

    DiskFontHeader[106] {
        0 node: Node,
        14 file_id: u16,
        18 tag_list: Ptr,
        18 segment: Bptr<Segment>,
        22 name: u8,
        54 font: TextFont,
    }

    /// `AvailFonts`. A `TAvailFonts` goes on to the tags.
    AvailFont[10] {
        0 kind: u16,
        2 attributes: TextAttr,
    }

    ColorFontColors[8] {
        2 count: u16,
        4 color_table: Ptr,
    }
}

/// The header in a font's first hunk.
pub fn header_in(hunk: Ptr) -> Ptr<DiskFontHeader> {
    hunk.after(RETURN_CODE.len() as u32)
}

pub fn header_of(font: Ptr<TextFont>) -> Ptr<DiskFontHeader> {
    font.before(Ptr::<DiskFontHeader>::NULL.font().address())
}
