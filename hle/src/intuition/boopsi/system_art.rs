//! The system's images. They are our own drawings, which scale to any box.

use super::painter::{Painter, inset, is_selected};
use super::types::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glyph {
    Depth,
    Zoom,
    Size,
    Close,
    ScreenDepth,
    Left,
    Up,
    Right,
    Down,
    Check,
    Mx,
    MenuCheck,
    AmigaKey,
}

impl Glyph {
    /// From a value of `SYSIA_Which`.
    pub fn of(which: u32) -> Option<Self> {
        use Glyph::*;
        match which {
            0..=3 => Some([Depth, Zoom, Size, Close][which as usize]),
            5 => Some(ScreenDepth),
            10..=17 => Some([Left, Up, Right, Down, Check, Mx, MenuCheck, AmigaKey][which as usize - 10]),
            _ => None,
        }
    }

    /// The usual width and height, which programs' layouts rely on. Only the images in menus follow the font.
    pub fn size(self, is_lores: bool, font_height: i32) -> [i32; 2] {
        let for_font = |width: i32| [width * font_height / 8, font_height];
        let [hires, lores] = match self {
            Self::Depth | Self::Zoom => [[24, 11], [18, 11]],
            Self::Size => [[18, 10], [13, 11]],
            Self::Close => [[20, 11], [15, 11]],
            Self::ScreenDepth => [[23, 11], [17, 11]],
            Self::Left | Self::Right => [[16, 10], [16, 11]],
            Self::Up | Self::Down => [[18, 11], [13, 11]],
            Self::Check => [[26, 11]; 2],
            Self::Mx => [[17, 9]; 2],
            Self::MenuCheck => [for_font(15), for_font(9)],
            Self::AmigaKey => [for_font(23), for_font(14)],
        };
        if is_lores { lores } else { hires }
    }
}

/// A box, whose points are given in sixteenths of its width and height.
#[derive(Clone, Copy)]
struct Grid([i32; 4]);

impl Grid {
    fn point(self, [x, y]: [i32; 2]) -> [i32; 2] {
        let [left, top, width, height] = self.0;
        [left + (x * (width - 1) + 8) / 16, top + (y * (height - 1) + 8) / 16]
    }

    /// From one corner to the other.
    fn area(self, from: [i32; 2], to: [i32; 2]) -> [i32; 4] {
        let ([left, top], [right, bottom]) = (self.point(from), self.point(to));
        [left, top, right - left + 1, bottom - top + 1]
    }

    /// A line through the points, two pixels wide.
    fn stroke(self, painter: &mut Painter, pen: u32, points: &[[i32; 2]]) {
        for shift in [0, 1] {
            let points: Vec<_> = points.iter().map(|&point| self.point(point)).map(|[x, y]| [x - shift, y]).collect();
            painter.lines(pen, &points);
        }
    }

    /// A little window.
    fn pane(self, painter: &mut Painter, pen: u32, from: [i32; 2], to: [i32; 2]) {
        painter.fill(SHADOWPEN, self.area(from, to));
        painter.fill(pen, inset(self.area(from, to), [1, 1]));
    }
}

/// Draws an image in one of the `IDS_` states.
pub fn paint(painter: &mut Painter, glyph: Glyph, state: u32, area: [i32; 4]) {
    let (grid, selected) = (Grid(area), is_selected(state));
    if area[2] < 3 || area[3] < 3 {
        return;
    }
    match glyph {
        Glyph::Check => {
            painter.fill(BACKGROUNDPEN, area);
            painter.bevel(false, 2, area);
            if selected {
                grid.stroke(painter, TEXTPEN, &[[5, 8], [7, 12], [12, 3]]);
            }
        }
        Glyph::Mx => paint_radio_button(painter, selected, area),
        Glyph::MenuCheck => {
            painter.fill(BARBLOCKPEN, area);
            grid.stroke(painter, BARDETAILPEN, &[[3, 8], [6, 14], [13, 2]]);
        }
        Glyph::AmigaKey => {
            let [left, top, width, height] = area;
            painter.fill(BARBLOCKPEN, area);
            painter.fill(BARDETAILPEN, [left + 1, top, width - 2, height]);
            painter.fill(BARDETAILPEN, [left, top + 1, width, height - 2]);
            grid.stroke(painter, BARBLOCKPEN, &[[4, 14], [9, 2], [12, 14]]);
            painter.lines(BARBLOCKPEN, &[grid.point([6, 10]), grid.point([11, 10])]);
        }
        _ => paint_border_gadget(painter, glyph, state, grid),
    }
}

fn paint_radio_button(painter: &mut Painter, selected: bool, area: [i32; 4]) {
    let [left, top, width, height] = area;
    let [upper, lower] = if selected { [SHADOWPEN, SHINEPEN] } else { [SHINEPEN, SHADOWPEN] };
    painter.fill(BACKGROUNDPEN, area);
    painter.fill(upper, [left + 2, top, width - 4, 1]);
    painter.fill(upper, [left, top + 1, 2, height - 2]);
    painter.fill(lower, [left + 2, top + height - 1, width - 4, 1]);
    painter.fill(lower, [left + width - 2, top + 1, 2, height - 2]);
    if selected {
        painter.fill(FILLPEN, inset(area, [4, 2]));
    }
}

fn paint_border_gadget(painter: &mut Painter, glyph: Glyph, state: u32, grid: Grid) {
    let is_inactive = matches!(state, IDS_INACTIVENORMAL | IDS_INACTIVESELECTED | IDS_INACTIVEDISABLED);
    let ground = if is_inactive || glyph == Glyph::ScreenDepth { BACKGROUNDPEN } else { FILLPEN };
    let face = if is_inactive { BACKGROUNDPEN } else { SHINEPEN };
    painter.fill(ground, grid.0);
    painter.bevel(is_selected(state), 1, grid.0);
    match glyph {
        Glyph::Depth | Glyph::ScreenDepth => {
            grid.pane(painter, BACKGROUNDPEN, [3, 3], [10, 10]);
            grid.pane(painter, face, [6, 6], [13, 13]);
        }
        Glyph::Zoom => {
            grid.pane(painter, ground, [3, 3], [13, 13]);
            grid.pane(painter, face, [3, 3], [8, 8]);
        }
        Glyph::Close => grid.pane(painter, face, [6, 5], [10, 11]),
        Glyph::Size => painter.lines(SHADOWPEN, &[[3, 12], [13, 12], [13, 3], [3, 12]].map(|point| grid.point(point))),
        Glyph::Left => grid.stroke(painter, SHADOWPEN, &[[11, 4], [5, 8], [11, 12]]),
        Glyph::Right => grid.stroke(painter, SHADOWPEN, &[[5, 4], [11, 8], [5, 12]]),
        Glyph::Up => grid.stroke(painter, SHADOWPEN, &[[4, 11], [8, 5], [12, 11]]),
        _ => grid.stroke(painter, SHADOWPEN, &[[4, 5], [8, 11], [12, 5]]),
    }
}
