//! Listing the fonts that there are, and the sizes of one.

use spellbound_amiga::dos::FileLock;

use super::font_contents::{Contents, Size, dpi_tags};
use super::font_file::FontFile;
use super::open_disk_font::read_contents;
use super::types::*;
use crate::context::ADDRESS_SPACE;
use crate::dos::errors::{DosError, DosResult, split, store};
use crate::dos::{cd_timing, locks, paths};
use crate::exec::alloc_vec::free_vec;
use crate::exec::lists;
use crate::graphics::gfx;
use crate::graphics::raster_types::*;
use crate::graphics::weigh_ta_match::Attributes;
use crate::names::same_name;
use crate::prelude::*;

declare! {
    functions {
        -36 AvailFonts(buffer: Ptr<u16> = A0, size: i32 = D0, flags: Bits = D1) -> u32 = avail_fonts;
        -42 NewFontContents(directory: Bptr<FileLock> = A0, name: Text = A1) -> Ptr = new_font_contents;
        -48 DisposeFontContents(contents: Ptr = A1) -> () = free_vec;
    }
}

/// The header counts them in a word.
const MAX_FONTS: usize = u16::MAX as usize;

pub struct Available {
    /// `AFF_MEMORY`, `AFF_DISK`, or `AFF_MEMORY` with `AFF_SCALED`.
    pub kind: u32,
    pub name: String,
    pub attributes: Attributes,
}

/// `ruby` of `ruby.font`.
pub fn family(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(_, suffix)| same_name(suffix, "font")).map(|(family, _)| family)
}

/// The fonts that these `AFF_` flags ask for.
pub fn available(os: &mut Context, flags: u32) -> Result<Vec<Available>> {
    let mut fonts = Vec::new();
    if flags & AFF_MEMORY != 0 {
        for font in lists::nodes::<TextFont>(os, gfx(os).text_fonts())? {
            let attributes = Attributes::of_font(os, font)?;
            let kind = if attributes.is_constructed() { AFF_MEMORY | AFF_SCALED } else { AFF_MEMORY };
            if kind & !flags == 0 {
                let name = os.text(os.get(font.message().node().name())).chars().take(u8::MAX.into()).collect();
                fonts.push(Available { kind, name, attributes });
            }
        }
    }
    let directories = if flags & AFF_DISK != 0 { split(paths::starts(os, "FONTS:", 0))?.ok() } else { None };
    for directory in directories.unwrap_or_default() {
        for file in split(directory.list(os))?.unwrap_or_default() {
            if file.is_directory || family(&file.name).is_none() || fonts.len() >= MAX_FONTS {
                continue;
            }
            let contents = read_contents(os, &directory.child(&file.name))?;
            let contents = contents.filter(|contents| !contents.is_outline || flags & AFF_BITMAP == 0);
            fonts.extend(contents.unwrap_or_default().sizes.into_iter().map(|Size { attributes, .. }| {
                let attributes = Attributes { flags: attributes.flags | FPF_DISKFONT, ..attributes };
                Available { kind: AFF_DISK, name: file.name.clone(), attributes }
            }));
        }
    }
    fonts.truncate(MAX_FONTS);
    Ok(fonts)
}

/// The entries come first, and then each one's tags and name. Gives the bytes that the buffer lacks.
fn avail_fonts(os: &mut Context, buffer: Ptr<u16>, size: i32, Bits(flags): Bits) -> Result<Flow<u32>> {
    let (fonts, tagged, size) = (available(os, flags)?, flags & AFF_TAGGED != 0, size.max(0) as u32);
    let entry_size = AvailFont::SIZE + if tagged { 4 } else { 0 };
    let tags_of = |font: &Available| font.attributes.dpi.filter(|_| tagged).map(dpi_tags).unwrap_or_default();
    let name_size = |font: &Available| (font.name.chars().count() as u32 + 1).next_multiple_of(2);
    let needed = fonts.iter().fold(2, |sum, font| sum + entry_size + tags_of(font).len() as u32 + name_size(font));
    let listed = if needed <= size { &fonts[..] } else { &[] };
    if size >= 2 {
        os.set(buffer, listed.len() as u16);
    }
    let mut end = buffer.after::<u8>(2 + entry_size * listed.len() as u32);
    for (font, index) in listed.iter().zip(0..) {
        let (entry, tags) = (buffer.after::<AvailFont>(2 + entry_size * index), tags_of(font));
        let (name, attributes) = (end.index(tags.len() as u32), entry.attributes());
        os.write_block(end, &tags);
        os.write_text(name, name_size(font), &font.name);
        os.set(entry.kind(), font.kind as u16);
        os.set(attributes.name(), Text(name));
        os.set(attributes.y_size(), font.attributes.y_size);
        os.set(attributes.style(), font.attributes.style & !FSF_TAGGED | if tags.is_empty() { 0 } else { FSF_TAGGED });
        os.set(attributes.flags(), font.attributes.flags);
        if tagged {
            os.set(entry.after(AvailFont::SIZE), if tags.is_empty() { Ptr::NULL } else { end });
        }
        end = name.index(name_size(font));
    }
    os.charge_transfer(needed);
    Ok(cd_timing::answer(os, needed.saturating_sub(size)))
}

/// Files that are not fonts are passed over.
fn new_font_contents(os: &mut Context, directory: Bptr<FileLock>, name: Text) -> DosResult<Ptr> {
    let name = os.text(name);
    let family = family(&name).filter(|_| name.chars().count() < MAXFONTNAME as usize);
    let (family, fonts) = (family.ok_or(DosError::InvalidComponentName)?, locks::object(os, directory)?);
    let (directory, _) = paths::walk(os, fonts, family)?.existing()?;
    let mut contents = Contents::default();
    for file in directory.list(os)?.into_iter().filter(|file| !file.is_directory).take(MAX_FONTS) {
        let bytes = directory.child(&file.name).read(os, 0, ADDRESS_SPACE)?;
        if let Ok(attributes) = FontFile::parse(&bytes).and_then(|font| font.validate()) {
            contents.sizes.push(Size { file: format!("{family}/{}", file.name), attributes });
        }
    }
    contents.sizes.sort_by_key(|size| size.attributes.y_size);
    store(os, &contents.to_bytes())
}
