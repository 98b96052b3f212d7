//! Sprite banks, after those of AMOS.
//!
//! ```text
//! "AmSp"  count.w  { words.w  rows.w  planes.w  x.w  y.w  plane...  [mask]  [pad] }...  [32 colours]
//! ```

use super::{Bank, File, Format, Planes, Result, Sprite};

/// In a sprite's width, this bit makes each row one byte shorter. In its x, it means that a mask follows the planes.
const FLAG: usize = 0x8000;
const COLOURS: usize = 32;

/// The banks that follow one another, and where the last ends.
pub(super) fn banks(file: &mut File) -> Result<(Vec<Bank>, usize)> {
    let bytes = file.bytes;
    let is_bank = |at: usize| bytes.get(at..).and_then(Format::of) == Some(Format::AmSp);
    let (mut banks, mut at) = (Vec::new(), 0);
    while is_bank(at) && banks.len() < super::MAX_SPRITES {
        let (offset, count) = (at, file.words(at + 4, 1, "the count of sprites")?[0]);
        at += 6;
        let sprites = (0..count).map(|number| sprite(file, &mut at, number)).collect::<Result<_>>()?;
        let colours = file.words(at, COLOURS, "the palette").ok().filter(|_| !is_bank(at));
        at += colours.as_ref().map_or(0, |_| 2 * COLOURS);
        let palette = colours.map(|words| words.into_iter().map(|word| word as u16 & 0xfff).collect());
        banks.push(Bank { offset, sprites, palette });
    }
    Ok((banks, at))
}

fn sprite(file: &mut File, at: &mut usize, number: usize) -> Result<Sprite> {
    let (offset, head) = (*at, file.words(*at, 5, "a sprite's header")?);
    let (words, height, depth, has_mask) = (head[0], head[1], head[2], head[3] & FLAG != 0);
    let row_bytes = (2 * (words & !FLAG)).saturating_sub(usize::from(words & FLAG != 0));
    let start = |plane: usize| offset + 10 + plane * row_bytes * height;
    let colours = (0..depth).map(|plane| Some(start(plane))).collect();
    *at = start(depth + usize::from(has_mask)).next_multiple_of(2);
    let sprite = Sprite { number, offset, width: 8 * row_bytes, height, ..Sprite::default() };
    file.fill(sprite, &Planes { row_bytes, colours, mask: has_mask.then(|| start(depth)) })
}
