//! Blanking that one picture has where the other still shows its border.

use super::colour::{at, distance, is_dark_grey};
use super::geometry::{Grid, Rect, SIDES, Side};
use super::margins::typical_colour;
use crate::Image;

/// A filter smears the edge of the blanking over this many lines.
const SMEAR: usize = 3;

/// The cells that are left once such lines are taken off each side. Only plain border is ever given up.
pub(super) fn trim(pictures: [&Image; 2], grid: &Grid, tolerance: u32, resampled: Option<usize>) -> Rect {
    let mut cells = grid.whole();
    let same_size = Rect::of(pictures[0]) == Rect::of(pictures[1]);
    for (side, blanked) in SIDES.into_iter().flat_map(|side| [(side, 0), (side, 1)]) {
        // Pictures of one size come from one program, but for the last line, which not every frame has.
        if same_size && (side != Side::Bottom || Rect::standard_display(pictures[0]).is_none()) {
            continue;
        }
        let (own, other, start) = (pictures[blanked], pictures[1 - blanked], cells);
        let has_margin = Rect::of(own).room(grid.pixels(blanked, cells), side) > 0;
        let surround = typical_colour(own, Rect::of(own).split(side).0);
        let is_blank = |colour: u32| {
            distance(colour, 0) <= tolerance || (has_margin && colour == surround && is_dark_grey(colour))
        };
        let mut smear = if resampled == Some(blanked) && has_margin { SMEAR } else { 0 };
        while cells.width > 1 && cells.height > 1 && !(same_size && start.height - cells.height == 2) {
            let (line, rest) = cells.split(side);
            let (ours, theirs) = (grid.pixels(blanked, line), grid.pixels(1 - blanked, line));
            if !is_border(other, grid.pixels(1 - blanked, start), theirs, side, tolerance) {
                break;
            }
            let colour = typical_colour(own, ours);
            let shown = theirs.points().any(|(x, y)| distance(at(other, x, y), colour) > tolerance);
            match (is_blank(colour) && shown, smear) {
                (true, _) => {}
                (false, 1..) => smear -= 1,
                (false, 0) => break,
            }
            cells = rest;
        }
        if same_size && start.height - cells.height == 1 {
            cells = start;
        }
    }
    cells
}

/// Whether a line lies outside the display, and has no detail: a border changes colour only from row to row.
/// Grey chequers are no detail here; they are checked with the margins.
fn is_border(image: &Image, overlap: Rect, line: Rect, side: Side, tolerance: u32) -> bool {
    let (x, y) = (image.width / 8, image.height / 8);
    let display = Rect::standard_display(image).unwrap_or(Rect::spanning(x..image.width - x, y..image.height - y));
    let outermost = overlap.split(side).0;
    let plain = |(x, y): (usize, usize)| {
        let like = if side.is_row() { line.x + line.width / 2 } else { outermost.x };
        let pair = [x, like].map(|x| at(image, x, y));
        distance(pair[0], pair[1]) <= tolerance || pair.into_iter().all(is_dark_grey)
    };
    line.within(display).area() == 0 && line.points().all(plain)
}
