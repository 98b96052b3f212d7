//! Proportional fonts, from the space on.
//!
//! ```text
//! "CHAR"  count.w  version.w  widest.w  planes.w  { for each plane: width.b  7 rows }...
//! ```

use super::{Bank, File, MAX_PLANES, Planes, Result, Sprite, refuse};

const HEADER: usize = 12;
const ROWS: usize = 7;

/// The glyphs, and where the last ends.
pub(super) fn bank(file: &mut File) -> Result<(Bank, usize)> {
    let head = file.words(4, 4, "the font's header")?;
    let (count, depth) = (head[0], head[3]);
    if !(1..=MAX_PLANES).contains(&depth) {
        return refuse(10, format!("a font has 1 to {MAX_PLANES} planes, not {depth}"));
    }
    let record = depth * (1 + ROWS);
    let glyph = |n: usize| {
        let offset = HEADER + n * record;
        let width = usize::from(file.take(offset, record, "a glyph")?[0]).min(8);
        let colours = (0..depth).map(|plane| Some(offset + plane * (1 + ROWS) + 1)).collect();
        let glyph = Sprite { number: usize::from(b' ') + n, offset, width, height: ROWS, ..Sprite::default() };
        file.fill(glyph, &Planes { row_bytes: 1, colours, mask: None })
    };
    let sprites = (0..count).map(glyph).collect::<Result<_>>()?;
    Ok((Bank { offset: 0, sprites, palette: None }, HEADER + count * record))
}
