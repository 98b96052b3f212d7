//! Our own letters, in place of a font that the media lacks.

use super::types::MAXFONTNAME;
use super::{publish, scale};
use crate::dos::file_part::file_part;
use crate::graphics::font;
use crate::graphics::raster_types::*;
use crate::graphics::weigh_ta_match::Attributes;
use crate::names::same_name;
use crate::prelude::*;

/// Programs take it for granted that these are installed.
#[rustfmt::skip]
const WORKBENCH_FONTS: [&str; 12] = [
    "courier.font", "diamond.font", "emerald.font", "garnet.font", "helvetica.font", "opal.font", "ruby.font",
    "sapphire.font", "times.font", "CGTimes.font", "CGTriumvirate.font", "LetterGothic.font",
];

pub fn is_workbench_font(name: &str) -> bool {
    WORKBENCH_FONTS.iter().any(|font| same_name(font, file_part(name)))
}

/// What the stand-in for a request is like.
pub fn attributes(wanted: &Attributes) -> Attributes {
    Attributes { y_size: wanted.y_size, flags: FPF_DISKFONT | FPF_DESIGNED, ..Attributes::default() }
}

/// Makes the fallback font, and puts it on the system's list. Letters are about half as wide as a font is high, but
/// ours need at least eight pixels.
pub fn make(os: &mut Context, name: &str, wanted: &Attributes) -> Result<Option<Ptr<TextFont>>> {
    let topaz = font::named(os, "topaz.font")?.into_iter().rfind(|(font, _)| font.y_size == 8);
    let Some((_, topaz)) = topaz else { return Ok(None) };
    let (wanted, width) = (attributes(wanted), (wanted.y_size / 2).max(8));
    let shape = Attributes { dpi: Some(u32::from(width) << 16 | u32::from(wanted.y_size)), ..wanted };
    let Some(header) = scale::scaled(os, topaz, &shape)? else { return Ok(None) };
    os.write_text(header.name(), MAXFONTNAME, file_part(name));
    os.set(header.font().flags(), wanted.flags);
    os.notice(format!("OpenDiskFont: the font {name:?} is not on the disc; the built-in letters stand in for it"));
    publish(os, header, Ptr::NULL)
}
