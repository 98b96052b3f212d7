//! Where a viewport lies on the display.

use std::ops::Range;

use super::modes::Mode;
use super::types::*;
use super::{color_map, monitors};
use crate::prelude::*;

/// The lores positions between the horizontal blanks that Denise's window comparators can reach.
const VISIBLE: Range<i32> = 0x5C..0x1C7;

pub struct ViewGeometry {
    pub mode: Mode,
    /// The position of the viewport's top left pixel, in superhires pixels and lines, whether or not it shows.
    pub origin: [i32; 2],
    /// The part that shows, in superhires pixels.
    pub window: Range<i32>,
    pub lines: Range<i32>,
    /// The column and row of the viewport at which that part starts.
    pub clipped: [i32; 2],
}

pub fn view_origin(os: &Context, view: Ptr<View>) -> [i32; 2] {
    let offsets = view.non_null().map(|view| [os.get(view.dx_offset()), os.get(view.dy_offset())]);
    let [x, y] = offsets.unwrap_or([STANDARD_VIEW_X, STANDARD_VIEW_Y]);
    [4 * i32::from(x), y.into()]
}

fn display_clip(os: &Context, view_port: Ptr<ViewPort>) -> Option<[i32; 4]> {
    let extra = color_map::extended_map(os, view_port).and_then(|map| os.get(map.vpe()).non_null());
    let extra = extra.or_else(|| monitors::look_up(os, view_port.cast()).map(Ptr::cast))?;
    Some(monitors::read_rectangle(os, extra.display_clip())).filter(|clip| clip[2] > clip[0] && clip[3] > clip[1])
}

impl ViewGeometry {
    pub fn of(os: &Context, view: Ptr<View>, view_port: Ptr<ViewPort>) -> Self {
        let mode = Mode::of_view_port(os, view_port);
        let (width, rows) = (mode.pixel_width(), mode.rows_per_line());
        let [view_x, view_y] = view_origin(os, view);
        let fields = [view_port.dx_offset(), view_port.dy_offset(), view_port.d_width(), view_port.d_height()];
        let [x, y, columns, height] = fields.map(|field| i32::from(os.get(field)));
        let [min_x, min_y, max_x, max_y] = display_clip(os, view_port).unwrap_or([x, y, x + columns, y + height]);

        let across = |column: i32| (view_x + column * width).clamp(4 * VISIBLE.start, 4 * VISIBLE.end);
        let visible = monitors::of_view(os, view).visible_lines();
        let line = |row: i32| view_y + row.div_euclid(rows);
        let down = |row: i32| line(row).clamp(visible.start, visible.end);
        let origin = [view_x + x * width, line(y)];
        let window = across(x.max(min_x))..across((x + columns).min(max_x + 1));
        let lines = down(y.max(min_y))..down((y + height).min(max_y + 1) + rows - 1 - y.rem_euclid(rows));
        let clipped = [(window.start - origin[0]) / width, (lines.start - origin[1]) * rows];
        Self { mode, origin, window, lines, clipped }
    }

    pub fn is_empty(&self) -> bool {
        self.window.is_empty() || self.lines.is_empty()
    }
}
