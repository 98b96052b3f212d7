//! Rectangles, and how one picture's pixels lie on another's.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::Serialize;

use crate::Image;

/// A rectangle of pixels. As text it is `X,Y,WIDTH,HEIGHT`, or `WIDTHxHEIGHT+X+Y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Rect {
    /// The first column.
    pub x: usize,
    /// The first row.
    pub y: usize,
    /// Columns.
    pub width: usize,
    /// Rows.
    pub height: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

pub(super) const SIDES: [Side; 4] = [Side::Top, Side::Bottom, Side::Left, Side::Right];

impl Side {
    pub fn is_row(self) -> bool {
        matches!(self, Self::Top | Self::Bottom)
    }
}

impl Rect {
    pub(super) fn of(image: &Image) -> Self {
        Self::spanning(0..image.width, 0..image.height)
    }

    pub(super) fn spanning(columns: Range<usize>, rows: Range<usize>) -> Self {
        Self { x: columns.start, y: rows.start, width: columns.len(), height: rows.len() }
    }

    /// Where a standard display of 320x256, or 320x200 for NTSC, lies in a picture that has the size of our frames.
    pub(super) fn standard_display(image: &Image) -> Option<Self> {
        match (image.width, image.height) {
            (752, 574) => Some(Self { x: 74, y: 36, width: 640, height: 512 }),
            (752, 484) => Some(Self { x: 74, y: 46, width: 640, height: 400 }),
            _ => None,
        }
    }

    pub(super) fn columns(self) -> Range<usize> {
        self.x..self.x.saturating_add(self.width)
    }

    pub(super) fn rows(self) -> Range<usize> {
        self.y..self.y.saturating_add(self.height)
    }

    pub(super) fn area(self) -> usize {
        self.width * self.height
    }

    pub(super) fn contains(self, x: usize, y: usize) -> bool {
        self.columns().contains(&x) && self.rows().contains(&y)
    }

    pub(super) fn points(self) -> impl Iterator<Item = (usize, usize)> {
        self.rows().flat_map(move |y| self.columns().map(move |x| (x, y)))
    }

    pub(super) fn within(self, other: Self) -> Self {
        let common = |a: Range<usize>, b: Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        Self::spanning(common(self.columns(), other.columns()), common(self.rows(), other.rows()))
    }

    /// The smallest rectangle that holds `bounds` and one more pixel.
    pub(super) fn including(bounds: Option<Self>, x: usize, y: usize) -> Option<Self> {
        let old = bounds.unwrap_or(Self { x, y, width: 1, height: 1 });
        let grown = |range: Range<usize>, at: usize| range.start.min(at)..range.end.max(at + 1);
        Some(Self::spanning(grown(old.columns(), x), grown(old.rows(), y)))
    }

    /// The outermost line on one side, and the rest.
    pub(super) fn split(self, side: Side) -> (Self, Self) {
        let Self { x, y, width, height } = self;
        match side {
            Side::Top => (Self { height: 1, ..self }, Self { y: y + 1, height: height - 1, ..self }),
            Side::Bottom => (Self { y: y + height - 1, height: 1, ..self }, Self { height: height - 1, ..self }),
            Side::Left => (Self { width: 1, ..self }, Self { x: x + 1, width: width - 1, ..self }),
            Side::Right => (Self { x: x + width - 1, width: 1, ..self }, Self { width: width - 1, ..self }),
        }
    }

    /// The lines between an inner rectangle and this one, on one side.
    pub(super) fn room(self, inner: Self, side: Side) -> usize {
        match side {
            Side::Top => inner.y.saturating_sub(self.y),
            Side::Bottom => self.rows().end.saturating_sub(inner.rows().end),
            Side::Left => inner.x.saturating_sub(self.x),
            Side::Right => self.columns().end.saturating_sub(inner.columns().end),
        }
    }

    /// The pixel of this rectangle that is nearest to another.
    pub(super) fn nearest(self, x: usize, y: usize) -> (usize, usize) {
        (x.clamp(self.x, self.x + self.width - 1), y.clamp(self.y, self.y + self.height - 1))
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}

impl FromStr for Rect {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<u16>> = text.split([',', 'x', '+']).map(|it| it.trim().parse().ok()).collect();
        let numbers: Vec<usize> = numbers.into_iter().flatten().map(usize::from).collect();
        match (text.contains('+'), &numbers[..]) {
            (false, &[x, y, width, height]) | (true, &[width, height, x, y]) if width.min(height) > 0 => {
                Ok(Self { x, y, width, height })
            }
            _ => Err("write X,Y,WIDTH,HEIGHT, such as 74,36,640,512"),
        }
    }
}

/// How the second picture lies on the first, in one direction: `second = first * scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// The second picture's pixels for each of the first's.
    pub scale: f64,
    /// Where the first picture starts, in the second's pixels.
    pub offset: f64,
}

/// The pixels of each picture, in one direction, that show one pixel of the coarser.
pub(super) type Cell = [Range<usize>; 2];

impl Axis {
    /// Pixel on pixel.
    pub const SAME: Self = Self { scale: 1.0, offset: 0.0 };

    /// The axis that puts two places of the first picture on two of the second.
    pub(super) fn through(first: [f64; 2], second: [f64; 2]) -> Self {
        let scale = (second[1] - second[0]) / (first[1] - first[0]);
        Self { scale, offset: second[0] - first[0] * scale }
    }

    pub(super) fn is_valid(&self) -> bool {
        (1.0 / 64.0..=64.0).contains(&self.scale) && self.offset.abs() <= 1e6
    }

    /// The same axis with the pictures exchanged.
    pub fn inverse(self) -> Self {
        Self { scale: 1.0 / self.scale, offset: 0.0 - self.offset / self.scale }
    }

    pub(super) fn at(self, place: f64) -> f64 {
        place * self.scale + self.offset
    }

    /// The second picture's pixel under the middle of one of the first's, if it has so many.
    pub(super) fn pixel(self, index: usize, length: usize) -> Option<usize> {
        // A middle can fall on a boundary, and rounding must not decide the side.
        let place = self.at(index as f64 + 0.5) + 1e-7;
        (place >= 0.0 && place < length as f64).then_some(place as usize)
    }

    /// What the pictures have in common. Each pixel of the finer belongs to the pixel of the coarser under its middle.
    pub(super) fn cells(self, lengths: [usize; 2]) -> Vec<Cell> {
        let (fine, coarse, axis) = if self.scale <= 1.0 { (0, 1, self) } else { (1, 0, self.inverse()) };
        let mut cells: Vec<Cell> = Vec::new();
        for index in 0..lengths[fine] {
            let Some(under) = axis.pixel(index, lengths[coarse]) else { continue };
            match cells.last_mut() {
                Some(cell) if cell[coarse].start == under => cell[fine].end += 1,
                _ => cells.push([0, 1].map(|side| if side == fine { index..index + 1 } else { under..under + 1 })),
            }
        }
        cells
    }
}

/// The cells that two pictures share.
pub(super) struct Grid {
    pub columns: Vec<Cell>,
    pub rows: Vec<Cell>,
}

impl Grid {
    pub fn new(pictures: [&Image; 2], [across, down]: [Axis; 2]) -> Self {
        Self { columns: across.cells(pictures.map(|it| it.width)), rows: down.cells(pictures.map(|it| it.height)) }
    }

    pub fn whole(&self) -> Rect {
        Rect::spanning(0..self.columns.len(), 0..self.rows.len())
    }

    /// One picture's pixels in a rectangle of cells.
    pub fn pixels(&self, picture: usize, cells: Rect) -> Rect {
        if cells.area() == 0 {
            return Rect::default();
        }
        let span = |all: &[Cell], some: Range<usize>| all[some.start][picture].start..all[some.end - 1][picture].end;
        Rect::spanning(span(&self.columns, cells.columns()), span(&self.rows, cells.rows()))
    }
}
