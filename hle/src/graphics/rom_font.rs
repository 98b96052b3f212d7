//! The ROM's font, which stands in for topaz: our own letters in its two sizes.
//!
//! `glyphs.txt` draws the 8-point size, in blocks of a heading and eight rows. The heading gives the code of the first
//! glyph in hex. The 9-point size is the same with two columns doubled.
//!
//! Programs draw from the strike by hand, with its row length and the place of each glyph written into their code. So
//! it has a ROM's order: $20 to $7F, the glyph for what the font lacks, and then $A1 to $FF without the soft hyphen.

use super::raster_types::*;
use crate::prelude::*;

/// The name, then each face's tables, lie here in the ROM.
pub const ADDRESS: Ptr = Ptr::at(0xFE_0000);
const NAME: &[u8; 12] = b"topaz.font\0\0";
const FIRST: u8 = 32;
/// The last one is drawn for any character that the font lacks.
const GLYPHS: usize = 256 - FIRST as usize + 1;

/// The fonts of states from the first release point at tables here, in which every character has a place of its own.
const FIRST_RELEASE_OFFSETS: [u32; 2] = [0x10, 0x1000];

/// Which drawing each character is shown with. Some share one.
fn shown_as(glyph: usize) -> usize {
    match glyph + usize::from(FIRST) {
        0x80..=0x9F => GLYPHS - 1,
        0xA0 => (b' ' - FIRST).into(),
        0xAD => (b'-' - FIRST).into(),
        _ => glyph,
    }
}

/// The drawings of a strike from left to right, and each character's place among them.
fn arrange(shown_as: fn(usize) -> usize) -> (Vec<usize>, Vec<usize>) {
    let mut order = Vec::new();
    let places = (0..GLYPHS).map(shown_as).map(|drawing| {
        order.iter().position(|&placed| placed == drawing).unwrap_or_else(|| {
            order.push(drawing);
            order.len() - 1
        })
    });
    let places = places.collect();
    (order, places)
}

pub struct RomFace {
    /// From [`ADDRESS`] to its locations, which its strike follows.
    offset: u32,
    /// For each column of this size's glyphs, the column of the 8-point drawing that it copies.
    columns: &'static [usize],
    height: u16,
    style: u8,
}

pub static FACES: [RomFace; 2] = [
    RomFace { offset: 0x2000, columns: &[0, 1, 2, 3, 4, 5, 6, 7], height: 8, style: 0 },
    RomFace { offset: 0x3000, columns: &[0, 1, 2, 3, 3, 4, 5, 6, 7, 7], height: 9, style: FSF_EXTENDED },
];

/// Each glyph's rows.
fn drawings() -> Vec<[&'static [u8]; 8]> {
    let mut glyphs = vec![[&b"........"[..]; 8]; GLYPHS];
    let lines: Vec<_> = include_str!("glyphs.txt").lines().filter(|line| !line.is_empty()).collect();
    for block in lines.chunks(9) {
        let first = usize::from_str_radix(block[0], 16).expect("a block starts with a code") - usize::from(FIRST);
        for (y, line) in block[1..].iter().enumerate() {
            line.split(' ').zip(&mut glyphs[first..]).for_each(|(row, glyph)| glyph[y] = row.as_bytes());
        }
    }
    glyphs
}

impl RomFace {
    fn modulo(&self, drawings: usize) -> usize {
        (drawings * self.columns.len()).div_ceil(16) * 2
    }

    fn tables(&self, drawings: &[[&[u8]; 8]], (order, places): (Vec<usize>, Vec<usize>)) -> Vec<u8> {
        let (width, modulo) = (self.columns.len(), self.modulo(order.len()));
        let locations = places.iter().flat_map(|place| [place * width, width]).flat_map(|n| (n as u16).to_be_bytes());
        let mut strike = vec![0; modulo * usize::from(self.height)];
        for (y, row) in strike.chunks_mut(modulo).take(8).enumerate() {
            let is_set = |x: &usize| drawings[order[x / width]][y][self.columns[x % width]] == b'#';
            for x in (0..order.len() * width).filter(is_set) {
                row[x / 8] |= 0x80 >> (x % 8);
            }
        }
        locations.chain(strike).collect()
    }

    pub fn describe(&self, os: &mut Context, font: Ptr<TextFont>) {
        os.set(font.message().node().name(), Text(ADDRESS));
        os.set(font.y_size(), self.height);
        os.set(font.style(), self.style);
        os.set(font.flags(), FPF_ROMFONT | FPF_DESIGNED);
        os.set(font.x_size(), self.columns.len() as u16);
        os.set(font.baseline(), 6);
        os.set(font.bold_smear(), 1);
        os.set(font.lo_char(), FIRST);
        os.set(font.hi_char(), u8::MAX);
        os.set(font.char_loc(), ADDRESS.after(self.offset));
        os.set(font.char_data(), ADDRESS.after(self.offset + 4 * GLYPHS as u32));
        os.set(font.modulo(), self.modulo(arrange(shown_as).0.len()) as u16);
    }
}

pub fn image() -> Vec<u8> {
    let (mut image, drawings) = (NAME.to_vec(), drawings());
    let first_release = FACES.iter().zip(FIRST_RELEASE_OFFSETS).map(|(face, at)| (face, at, arrange(|glyph| glyph)));
    for (face, offset, layout) in first_release.chain(FACES.iter().map(|face| (face, face.offset, arrange(shown_as)))) {
        image.resize(offset as usize, 0);
        image.extend(face.tables(&drawings, layout));
    }
    image
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printable_character_of_latin_1_has_a_shape_of_its_own() {
        let drawings = drawings();
        assert!(drawings.as_flattened().iter().all(|row| row.len() == 8));
        let printable = (0x21..0x7F).chain(0xA1..=0x100).map(|code| drawings[code - usize::from(FIRST)]);
        let shapes: std::collections::BTreeSet<_> = printable.chain([drawings[0]]).collect();
        assert_eq!(shapes.len(), 94 + 96 + 1);
    }

    /// The checksum is that of the bytes at `ADDRESS` in the first release's ROM, up to the end of its tables.
    #[test]
    fn the_tables_that_old_states_point_at_do_not_change() {
        assert_eq!(crc32fast::hash(&image()[..0x1D6E]), 0xA1D2_6D7E);
    }
}
