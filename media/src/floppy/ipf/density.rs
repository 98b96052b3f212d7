//! Changes of density. An IPF image does not store them: it names the copy protection, whose pattern is known.

use std::ops::Range;

use spellbound_amiga::Zone;

use super::stream::Result;

pub(super) const UNFORMATTED: u32 = 1;
const USUAL: u16 = 1000;

/// The zones of a track of `cells` cells, whose blocks have their data in these ranges. The first block starts `start`
/// cells after the index pulse, and `key` is the value that its gap is filled with.
pub(super) fn zones(density: u32, data: &[Range<usize>], cells: usize, start: usize, key: u32) -> Result<Vec<Zone>> {
    // The cell times of the blocks from the first on, and whether the gap before each block shares its time.
    let (times, has_gap): (Vec<u16>, _) = match density {
        0 | 2 => return Ok(Vec::new()),
        // Copylock in its older and newer forms, and on the Atari ST.
        3 => (vec![USUAL, USUAL, USUAL, USUAL, 945, 995, 1045], true),
        4 => (vec![945, 995, 1045], true),
        5 => (vec![USUAL, USUAL, USUAL, USUAL, USUAL, 1050], false),
        // Speedlock in its newer and older forms.
        6 => (vec![USUAL, 1100, 900], false),
        7 => (vec![USUAL, 1050], false),
        // Adam Brierley's two. In the second, each block spells one bit of a key.
        8 => (vec![USUAL, 1100, 1050, USUAL, 950, 900, 850], false),
        9 => (
            [USUAL].into_iter().chain((0..32).map(|bit| if key >> bit & 1 == 1 { 950 } else { 1050 })).collect(),
            false,
        ),
        _ => return Err(format!("has the unknown density {density}")),
    };
    let mut by_cell = vec![USUAL; cells];
    for (index, (block, time)) in data.iter().zip(times).enumerate() {
        by_cell[block.clone()].fill(time);
        match index.checked_sub(1) {
            Some(before) if has_gap => by_cell[data[before].end..block.start].fill(time),
            None if has_gap => by_cell[data[data.len() - 1].end..].fill(time),
            _ => {}
        }
    }
    by_cell.rotate_right(start);
    Ok(by_cell.chunk_by(u16::eq).map(|run| Zone { cells: run.len() as u32, cell_time: run[0] }).collect())
}
