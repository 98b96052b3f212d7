//! Scaling a bitmap font, by repeating and dropping rows and columns.

use std::collections::BTreeMap;

use spellbound_amiga::dos::Segment;

use super::open_disk_font::{describe, with_dpi_tags};
use super::types::*;
use crate::context::ADDRESS_SPACE;
use crate::dos::load_seg;
use crate::exec::alloc_vec::allocate_own_vec;
use crate::graphics::font;
use crate::graphics::raster_types::*;
use crate::graphics::weigh_ta_match::Attributes;
use crate::prelude::*;

type Font = Ptr<TextFont>;
type Header = Ptr<DiskFontHeader>;

declare! {
    functions {
        -54 NewScaledDiskFont(source: Font = A0, request: Ptr<TextAttr> = A1) -> Header = new_scaled_disk_font;
    }
}

/// The return code, the header, and room for a colour font's fields and its `ColorFontColors`.
const HEAD_SIZE: u32 =
    RETURN_CODE.len() as u32 + DiskFontHeader::SIZE - TextFont::SIZE + ColorTextFont::SIZE + ColorFontColors::SIZE;
const MAX_COLOURS: u16 = 256;

#[derive(Clone, Copy)]
struct Ratio(u64, u64);

impl Ratio {
    /// Rounds to the nearest, and stays within a word.
    fn of(self, length: i32) -> i32 {
        let scaled = (2 * u128::from(length.unsigned_abs()) * u128::from(self.0) / u128::from(self.1)).div_ceil(2);
        scaled.min(i16::MAX as u128) as i32 * length.signum()
    }
}

/// The pixel of `old` under the centre of pixel `index` of `new`.
fn sample(index: u32, new: u32, old: u32) -> u32 {
    ((2 * u64::from(index) + 1) * u64::from(old) / (2 * u64::from(new))) as u32
}

/// Gives each glyph's new location, and the old column that each new one shows. Glyphs that shared columns still do.
fn lay_out(locations: &[u32], across: Ratio) -> Option<(Vec<u32>, Vec<u32>)> {
    let (mut placed, mut columns) = (BTreeMap::new(), Vec::new());
    for &location in locations {
        let (start, width) = (location >> 16, location & 0xFFFF);
        placed.entry(location).or_insert_with(|| {
            let (new_start, new_width) = (columns.len() as u32, (across.of(width as i32) as u32).max(width.min(1)));
            columns.extend((0..new_width).map(|x| start + sample(x, new_width, width)));
            new_start << 16 | new_width
        });
        u16::try_from(columns.len()).ok()?;
    }
    Some((locations.iter().map(|location| placed[location]).collect(), columns))
}

fn scale_row(row: &[u8], columns: &[u32], modulo: u32) -> Vec<u8> {
    let mut scaled = vec![0; modulo as usize];
    for (x, &column) in columns.iter().enumerate() {
        let bit = row.get(column as usize / 8).map_or(0, |byte| byte << (column % 8) & 0x80);
        scaled[x / 8] |= bit >> (x % 8);
    }
    scaled
}

fn new_scaled_disk_font(os: &mut Context, source: Font, request: Ptr<TextAttr>) -> Result<Header> {
    let wanted = Attributes::read(os, request)?;
    Ok(scaled(os, source, &wanted)?.unwrap_or_default())
}

/// A font in one segment, with its extension. There is none if it would not fit in memory or in a strike.
pub fn scaled(os: &mut Context, source: Font, wanted: &Attributes) -> Result<Option<Header>> {
    let old = Attributes::of_font(os, source)?;
    let (height, old_height) = (u32::from(wanted.y_size), u32::from(old.y_size));
    let Some(last) = os.get(source.hi_char()).checked_sub(os.get(source.lo_char())) else { return Ok(None) };
    if height == 0 || old_height == 0 {
        return Ok(None);
    }
    let (glyphs, (wide, narrow)) = (u32::from(last) + 2, wanted.stretch(&old));
    let across = Ratio(u64::from(height) * wide, u64::from(old_height) * narrow);
    let mut locations: Vec<_> = (0..glyphs).map(|index| os.get(os.get(source.char_loc()).index(index))).collect();
    // A glyph that lies outside the strike is a table's missing last entry, and is left empty.
    let old_modulo = u32::from(os.get(source.modulo()));
    locations.iter_mut().filter(|it| (**it >> 16) + (**it & 0xFFFF) > 8 * old_modulo).for_each(|it| *it = 0);
    let Some((locations, columns)) = lay_out(&locations, across) else { return Ok(None) };

    let (colour, modulo) = (source.cast::<ColorTextFont>(), (columns.len() as u32).div_ceil(16) * 2);
    let is_colour = old.style & FSF_COLORFONT != 0;
    let palette = os.get(colour.color_font_colors()).cast::<ColorFontColors>().non_null().filter(|_| is_colour);
    let colours = palette.map_or(0, |palette| os.get(palette.count()).min(MAX_COLOURS));
    let depth = if is_colour { os.get(colour.depth()).min(8).into() } else { 1 };
    let size =
        u64::from(HEAD_SIZE + 8 * glyphs + 2 * u32::from(colours)) + u64::from(modulo * height) * u64::from(depth);
    let old_size = u64::from(old_modulo * old_height) * u64::from(depth);
    if size.max(old_size) > ADDRESS_SPACE.into() {
        return Ok(None);
    }
    let Some(segment) = allocate_own_vec::<Segment>(os, size as u32 + 4)? else { return Ok(None) };

    let (header, mut end) = (header_in(segment.code()), segment.code().index(HEAD_SIZE));
    let mut append = |os: &mut Context, bytes: &[u8]| {
        os.write_block(end, bytes);
        let next = end.index(bytes.len() as u32);
        std::mem::replace(&mut end, next)
    };
    let (font, new_colour) = (header.font(), header.font().cast::<ColorTextFont>());
    let fields = os.read_block(source.cast(), if is_colour { ColorTextFont::SIZE } else { TextFont::SIZE })?;
    os.write_block(font.cast(), &fields);
    let table = append(os, &locations.into_iter().flat_map(u32::to_be_bytes).collect::<Vec<_>>());
    os.set(font.char_loc(), table.cast());
    for field in [font.char_space(), font.char_kern()] {
        let Some(table) = os.get(field).non_null() else { continue };
        let words = (0..glyphs).flat_map(|index| (across.of(os.get(table.index(index)).into()) as i16).to_be_bytes());
        let words: Vec<_> = words.collect();
        let table = append(os, &words);
        os.set(field, table.cast());
    }
    if let Some(palette) = palette {
        let words = os.read_block(os.get(palette.color_table()), 2 * u32::from(colours))?;
        let (copy, table) = (font.after::<ColorFontColors>(ColorTextFont::SIZE), append(os, &words));
        os.set(copy.count(), colours);
        os.set(copy.color_table(), table);
        os.set(new_colour.color_font_colors(), copy.cast());
    }
    for plane in 0..depth {
        let field = if is_colour { new_colour.char_data().index(plane) } else { font.char_data() };
        let old_strike = os.read_block(os.get(field), old_modulo * old_height)?;
        let row = |y| &old_strike[(sample(y, height, old_height) * old_modulo) as usize..][..old_modulo as usize];
        let strike: Vec<_> = (0..height).flat_map(|y| scale_row(row(y), &columns, modulo)).collect();
        let strike = append(os, &strike);
        os.set(field, strike);
        if plane == 0 {
            os.set(font.char_data(), strike);
        }
    }
    os.charge_transfer(4 * size as u32);

    os.write_block(segment.code(), &RETURN_CODE);
    os.set(header.file_id(), DFH_ID);
    os.clear(font, font.y_size().address().wrapping_sub(font.address()));
    describe(os, header, segment.bptr(), &os.text(os.get(source.message().node().name())));
    os.set(font.modulo(), modulo as u16);
    os.set(font.accessors(), 0);
    scale_metrics(os, font, wanted.y_size, across);
    if with_dpi_tags(os, wanted.dpi.or(old.dpi), |os, tags| font::extend_font(os, font, tags))? {
        Ok(Some(header))
    } else {
        load_seg::unload(os, segment.bptr()).map(|()| None)
    }
}

fn scale_metrics(os: &mut Context, font: Font, height: u16, across: Ratio) {
    let down = Ratio(height.into(), os.replace(font.y_size(), height).max(1).into());
    let ascent = down.of(i32::from(os.get(font.baseline())) + 1) as u16;
    os.set(font.baseline(), ascent.clamp(1, height) - 1);
    for field in [font.x_size(), font.bold_smear()] {
        os.set(field, across.of(os.get(field).into()).max(1) as u16);
    }
    os.clear_bits(font.flags(), FPF_ROMFONT | FPF_DISKFONT | FPF_DESIGNED | FPF_REMOVED);
}
