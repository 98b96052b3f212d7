//! The part of a frame that a game uses, which is what a player wants to fill the screen.

use std::ops::Range;

use spellbound_amiga::custom::{DIWSTOP, DIWSTRT};
use spellbound_emu::{Machine, Picture};
use spellbound_picture::compare::Rect;
use spellbound_picture::rows;

/// The lores position of a frame's first column.
const FIRST_POSITION: usize = 0x5c;
/// A standard display, of 320 pixels by 200 lines at least, starts at this lores position and line.
const STANDARD_START: [usize; 2] = [0x81, 0x2c];
const MIN_SIZE: [usize; 2] = [640, 400];
/// A new display window must be seen this many times running, so that a passing one does not make the picture jump.
const SETTLED: u8 = 3;

/// Columns, and rows.
type Area = [Range<usize>; 2];

/// Follows a machine's display. The area is the standard part of the display window, with any detail that has shown
/// outside it. It only grows for as long as the window stays the same.
#[derive(Default)]
pub struct Crop {
    size: [usize; 2],
    area: Option<Area>,
    /// The window that `area` is for, and the one that has been seen lately, with how often.
    window: Area,
    latest: (Area, u8),
}

impl Crop {
    /// Looks at the frame that has just ended. Every few frames is often enough.
    pub fn follow(&mut self, machine: &mut Machine, picture: &Picture) {
        let size = [picture.width(), picture.height()];
        if self.size != size {
            *self = Self { size, ..Self::default() };
        }
        // Lines of vertical blanking and of a standard display. Other scan rates are left whole.
        let (first_line, lines) = match size {
            [752, 574] => (26, 256),
            [752, 484] => (21, 200),
            _ => return,
        };
        let Some(detail) = detail(picture) else { return };
        let column = |position: usize| (2 * position.saturating_sub(FIRST_POSITION)).min(size[0]);
        let row = |line: usize| (2 * line.saturating_sub(first_line)).min(size[1]);
        let [[top, left], [bottom, right]] =
            [DIWSTRT, DIWSTOP].map(|register| machine.chip_register(register).to_be_bytes().map(usize::from));
        let bottom = if bottom < 0x80 { bottom + 0x100 } else { bottom };
        let window = [column(left)..column(right + 0x100), row(top)..row(bottom)];
        let [x, y] = STANDARD_START;
        let standard = [column(x)..column(x + 320), row(y)..row(y + lines)];

        self.latest = (window.clone(), if self.latest.0 == window { self.latest.1.saturating_add(1) } else { 1 });
        if self.area.is_none() || self.window != window && self.latest.1 >= SETTLED {
            (self.area, self.window) = (None, window.clone());
        }
        self.area = Some([0, 1].map(|axis| {
            let is_whole = window[axis].len() >= MIN_SIZE[axis];
            let base = if is_whole { overlap(&window[axis], &standard[axis]) } else { standard[axis].clone() };
            // The Copper's changes of colour show in the side borders, and are not part of the display.
            let detail = if is_whole && axis == 0 { overlap(&detail[0], &window[0]) } else { detail[axis].clone() };
            union(&self.area.as_ref().map_or(base, |area| area[axis].clone()), &detail)
        }));
    }

    /// The area, in the pixels of a screenshot. There is none until something has shown.
    pub fn area(&self) -> Option<Rect> {
        let [columns, rows] = self.area.as_ref()?;
        Some(Rect { x: columns.start, y: rows.start, width: columns.len(), height: rows.len() })
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// It is widened to whole lores pixels and lines.
fn union(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    if b.is_empty() { a.clone() } else { a.start.min(b.start) & !1..a.end.max(b.end).next_multiple_of(2) }
}

/// The bounds of all that lies between the colours with which rows begin and end.
fn detail(picture: &Picture) -> Option<Area> {
    let of_row = |y: usize| Some([rows::detail(picture.row(y))?, y..y + 2]);
    (0..picture.height()).step_by(2).filter_map(of_row).reduce(|a, b| [0, 1].map(|axis| union(&a[axis], &b[axis])))
}
