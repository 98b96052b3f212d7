//! The list of fonts, and a rastport's font and style.

use super::raster_types::*;
use super::types::GfxBase;
use super::weigh_ta_match::Attributes;
use super::{gfx, rom_font};
use crate::dos::file_part::file_part;
use crate::exec::{lists, memory};
use crate::names::same_name;
use crate::prelude::*;
use crate::utility::tags;

type Font = Ptr<TextFont>;

declare! {
    functions {
        -66 SetFont(rp: Ptr<RastPort> = A1, font: Font = A0) -> () = set_font;
        -72 OpenFont(attributes: Ptr<TextAttr> = A0) -> Font = open_font;
        -78 CloseFont(font: Font = A1) -> () = close_font;
        -84 AskSoftStyle(rp: Ptr<RastPort> = A1) -> u8 = ask_soft_style;
        -90 SetSoftStyle(rp: Ptr<RastPort> = A1, style: u8 = D0, enable: u8 = D1) -> u8 = set_soft_style;
        -474 AskFont(rp: Ptr<RastPort> = A1, attributes: Ptr<TextAttr> = A0) -> () = ask_font;
        -480 AddFont(font: Font = A1) -> () = add_font;
        -486 RemFont(font: Font = A1) -> () = rem_font;
        -816 ExtendFont(font: Font = A0, tags: Ptr = A1) -> bool = extend_font;
        -822 StripFont(font: Font = A0) -> () = strip_font;
    }
}

const NT_FONT: u8 = 12;
const TFE_MATCHWORD: u16 = 0xDFE7;

/// Lists the ROM's fonts. The first is the default.
pub fn init(os: &mut Context, gfx: Ptr<GfxBase>) -> Result<()> {
    for face in &rom_font::FACES {
        let font = memory::require::<TextFont>(os, TextFont::SIZE)?;
        face.describe(os, font);
        os.set(font.message().node().kind(), NT_FONT);
        lists::add_tail(os, gfx.text_fonts(), font.cast());
        extend_font(os, font, Ptr::NULL)?;
    }
    let first = os.get(gfx.text_fonts().head()).cast::<TextFont>();
    os.set(first.accessors(), 1);
    os.set(gfx.default_font(), first);
    Ok(())
}

pub fn default_font(os: &Context) -> Font {
    os.get(gfx(os).default_font())
}

/// A rastport that has no font is treated as having the default.
pub fn font_of(os: &Context, rp: Ptr<RastPort>) -> Font {
    os.get(rp.font()).non_null().unwrap_or_else(|| default_font(os))
}

pub fn set_font(os: &mut Context, rp: Ptr<RastPort>, font: Font) {
    os.set(rp.font(), font);
    os.set(rp.algo_style(), 0);
    if !font.is_null() {
        os.set(rp.tx_height(), os.get(font.y_size()));
        os.set(rp.tx_width(), os.get(font.x_size()));
        os.set(rp.tx_baseline(), os.get(font.baseline()));
    }
}

/// The fonts in memory that have this name. A path before it is left aside, as `OpenDiskFont` takes one.
pub fn named(os: &Context, name: &str) -> Result<Vec<(Attributes, Font)>> {
    let mut fonts = lists::nodes::<TextFont>(os, gfx(os).text_fonts())?;
    fonts.retain(|font| same_name(file_part(&os.text(os.get(font.message().node().name()))), file_part(name)));
    fonts.into_iter().map(|font| Ok((Attributes::of_font(os, font)?, font))).collect()
}

/// Opens the font of this name that matches best, as `WeighTAMatch` judges it.
pub fn open_font(os: &mut Context, attributes: Ptr<TextAttr>) -> Result<Font> {
    let (fonts, wanted) = (named(os, &os.text(os.get(attributes.name())))?, Attributes::read(os, attributes)?);
    let best = fonts.into_iter().filter(|(font, _)| !wanted.refuses(font)).min_by_key(|(font, _)| wanted.rank(font));
    let Some((_, font)) = best else { return Ok(Ptr::NULL) };
    os.add(font.accessors(), 1);
    Ok(font)
}

pub fn close_font(os: &mut Context, font: Font) {
    if !font.is_null() {
        os.set(font.accessors(), os.get(font.accessors()).saturating_sub(1));
    }
}

fn ask_soft_style(os: &mut Context, rp: Ptr<RastPort>) -> u8 {
    !os.get(font_of(os, rp).style())
}

pub fn set_soft_style(os: &mut Context, rp: Ptr<RastPort>, style: u8, enable: u8) -> u8 {
    let soft = ask_soft_style(os, rp);
    let style = os.get(rp.algo_style()) & !(enable & soft) | style & enable & soft;
    os.set(rp.algo_style(), style);
    style | !soft
}

pub fn ask_font(os: &mut Context, rp: Ptr<RastPort>, attributes: Ptr<TextAttr>) {
    let font = font_of(os, rp);
    os.set(attributes.name(), os.get(font.message().node().name()));
    os.set(attributes.y_size(), os.get(font.y_size()));
    // The caller's structure has no room for tags.
    os.set(attributes.style(), os.get(font.style()) & !FSF_TAGGED);
    os.set(attributes.flags(), os.get(font.flags()));
}

/// A diskfont.library from the media looks at the extension of every font on the list.
pub fn add_font(os: &mut Context, font: Font) -> Result<()> {
    os.set(font.message().node().kind(), NT_FONT);
    os.set(font.accessors(), 0);
    os.clear_bits(font.flags(), FPF_REMOVED);
    lists::add_head(os, gfx(os).text_fonts(), font.cast());
    extend_font(os, font, Ptr::NULL).map(drop)
}

pub fn rem_font(os: &mut Context, font: Font) -> Result<()> {
    if lists::nodes(os, gfx(os).text_fonts())?.contains(&font) {
        lists::remove(os, font.cast());
        os.set_bits(font.flags(), FPF_REMOVED);
    }
    strip_font(os, font)
}

pub fn extension(os: &Context, font: Font) -> Option<Ptr<TextFontExtension>> {
    let extension = os.get(font.extension()).non_null()?;
    (os.get(extension.match_word()) == TFE_MATCHWORD && os.get(extension.back_ptr()) == font).then_some(extension)
}

/// A copy of the tags follows the extension.
pub fn extend_font(os: &mut Context, font: Font, list: Ptr) -> Result<bool> {
    if extension(os, font).is_some() {
        return Ok(true);
    }
    let items = tags::items(os, list.cast())?;
    let size = TextFontExtension::SIZE + 8 * (items.len() as u32 + 1);
    let Some(extension) = crate::exec::alloc_vec::allocate_own_vec::<TextFontExtension>(os, size)? else {
        return Ok(false);
    };
    let copy = extension.after::<u32>(TextFontExtension::SIZE);
    for (item, index) in items.into_iter().zip(0..) {
        os.write_block(copy.index(2 * index).cast(), &os.read_block(item.cast(), 8)?);
    }
    os.set(extension.match_word(), TFE_MATCHWORD);
    os.set(extension.back_ptr(), font);
    os.set(extension.tags(), copy);
    let reply_port = os.replace(font.extension(), extension);
    os.set(extension.orig_reply_port(), reply_port.cast());
    Ok(true)
}

fn strip_font(os: &mut Context, font: Font) -> Result<()> {
    let Some(extension) = extension(os, font) else { return Ok(()) };
    os.set(font.extension(), os.get(extension.orig_reply_port()).cast());
    crate::exec::alloc_vec::free_vec(os, extension)
}
