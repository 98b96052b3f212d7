//! The monitor: the part of each field that is not blanked, kept at hires width.

use std::ops::Range;
use std::sync::OnceLock;

use educe::Educe;
use serde::{Deserialize, Serialize};

use super::LINE_START;
use crate::agnus::{Beam, Raster};
use crate::hardware::VideoStandard;
use crate::memory::Memory;

/// Lores $5C to $1D4, the positions between one horizontal blank of a television and the next.
const VISIBLE: Range<usize> = 4 * 0x5c..4 * 0x1d4;
const WIDTH: usize = (VISIBLE.end - VISIBLE.start) / 2;
/// A line with fewer slots is scanned so much faster that a superhires pixel is as wide as a television's hires one.
const SLOW_LINE: u16 = 192;

/// What a monitor shows of a frame.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct VisibleArea {
    /// The first position of a line, and the one after the last.
    left: usize,
    right: usize,
    /// From one position that is kept to the next, as a power of two.
    shift: u32,
    first_line: u16,
    rows: usize,
}

impl VisibleArea {
    fn of(raster: &Raster) -> Self {
        let (positions, shift) = match raster.blanking {
            Some((start, stop)) if raster.slots < SLOW_LINE => {
                let line = 8 * usize::from(raster.slots);
                let [start, stop] = [start, stop].map(|slot| 8 * usize::from(slot));
                (stop.clamp(LINE_START, line / 2)..line + start.min(LINE_START), 0)
            }
            _ => (VISIBLE, 1),
        };
        let first_line = raster.last_blank_line + 1;
        Self {
            left: positions.start,
            right: positions.end,
            shift,
            first_line,
            rows: (raster.lines - first_line).into(),
        }
    }

    fn width(&self) -> usize {
        (self.right - self.left) >> self.shift
    }
}

/// A whole frame: hires pixels across, border included. Lines are doubled, or woven from two fields when interlaced.
///
/// At a doubled scan rate, such as DblPAL's, each superhires pixel is there twice.
#[derive(Clone)]
pub struct Picture {
    width: usize,
    /// Every row, or every second one.
    rows: Vec<u32>,
    /// For a picture whose lines are doubled. That is left to whoever shows it, who may be on another thread.
    doubled: Option<OnceLock<Vec<u32>>>,
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        let is_doubled_alike = self.doubled.is_some() == other.doubled.is_some();
        self.width == other.width
            && if is_doubled_alike { self.rows == other.rows } else { self.pixels() == other.pixels() }
    }
}

impl Eq for Picture {}

impl Picture {
    /// Pixels in a row: 752 for PAL and NTSC.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows: 574 for PAL and 484 for NTSC.
    pub fn height(&self) -> usize {
        self.rows.len() / self.width * if self.doubled.is_some() { 2 } else { 1 }
    }

    /// One row of [`Picture::pixels`], which is quicker to get. Both rows of a doubled line are the same slice.
    pub fn row(&self, y: usize) -> &[u32] {
        &self.rows[(y >> u8::from(self.doubled.is_some())) * self.width..][..self.width]
    }

    /// The pixels as 0x00RRGGBB, row by row.
    pub fn pixels(&self) -> &[u32] {
        let double = || self.rows.chunks(self.width).flat_map(|row| [row; 2]).collect::<Vec<_>>().concat();
        self.doubled.as_ref().map_or(&self.rows, |doubled| doubled.get_or_init(double))
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.width(), self.height())
    }
}

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
struct Field {
    pixels: Memory<u32>,
    raster: Raster,
    #[serde(skip)]
    visible: VisibleArea,
    long: bool,
    interlaced: bool,
}

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(super) struct Screen {
    pub frames: u64,
    /// The field being drawn, the last whole one, and the one before that.
    fields: [Field; 3],
    /// The row being drawn, unless the beam is in vertical blanking.
    row: Option<usize>,
    /// The frame has had more lines than the screen has rows.
    #[serde(default)]
    overran: bool,
}

impl Field {
    fn new(raster: Raster) -> Self {
        let visible = VisibleArea::of(&raster);
        Self { pixels: Memory::new(visible.width() * visible.rows), raster, visible, long: true, interlaced: false }
    }
}

impl Screen {
    pub fn new(standard: VideoStandard) -> Self {
        Self { frames: 0, fields: std::array::from_fn(|_| Field::new(Raster::of(standard))), row: None, overran: false }
    }

    pub fn begin_line(&mut self, beam: &Beam) {
        if beam.row() == 0 {
            // A short frame never reaches the last row.
            let Field { pixels, visible, .. } = &mut self.fields[0];
            let drawn = self.row.map_or(if self.overran { visible.rows } else { 0 }, |row| row + 1);
            pixels.range_mut(visible.width() * drawn..pixels.len()).fill(0);
            self.fields.rotate_right(1);
            if self.fields[0].raster != beam.raster {
                self.fields[0] = Field::new(beam.raster);
            }
            self.frames += 1;
        }
        let field = &mut self.fields[0];
        (field.long, field.interlaced) = (beam.long_frame, beam.interlace);
        let row = beam.row().checked_sub(field.visible.first_line).map(usize::from);
        self.overran = row.is_some_and(|row| row >= field.visible.rows);
        self.row = row.filter(|_| !self.overran);
    }

    /// The first position that it shows.
    #[inline]
    pub fn left(&self) -> usize {
        self.fields[0].visible.left
    }

    /// Whether the screen has a pixel for every position, and not just for the even ones.
    #[inline]
    pub fn is_fine(&self) -> bool {
        self.fields[0].visible.shift == 0
    }

    /// The pixels among these positions, and the position of the first, on a screen that is not fine.
    #[inline]
    pub fn pixels(&mut self, positions: Range<usize>) -> (usize, &mut [u32]) {
        let column = |x: usize| (x.clamp(VISIBLE.start, VISIBLE.end) - VISIBLE.start).div_ceil(2);
        let (start, end) = (column(positions.start), column(positions.end));
        let pixels = match self.row {
            Some(row) => self.fields[0].pixels.range_mut(WIDTH * row + start..WIDTH * row + end),
            None => &mut [],
        };
        (VISIBLE.start + 2 * start, pixels)
    }

    /// The pixel at this position, if the screen has one there.
    pub fn pixel(&mut self, x: usize) -> Option<&mut u32> {
        let Field { pixels, visible, .. } = &mut self.fields[0];
        let row =
            self.row.filter(|_| (visible.left..visible.right).contains(&x) && x.trailing_zeros() >= visible.shift)?;
        let index = visible.width() * row + ((x - visible.left) >> visible.shift);
        pixels.range_mut(index..index + 1).first_mut()
    }

    pub fn fields(&mut self) -> [&mut Memory<u32>; 3] {
        self.fields.each_mut().map(|field| &mut field.pixels)
    }

    pub fn mark_clean(&mut self) {
        self.fields.iter_mut().for_each(|field| field.pixels.mark_clean());
    }

    pub fn restore_derived(&mut self) {
        for field in self.fields.iter_mut().filter(|field| field.raster.is_emulated()) {
            field.visible = VisibleArea::of(&field.raster);
        }
    }

    pub fn is_valid(&self) -> bool {
        let whole = |Field { pixels, raster, visible, .. }: &Field| {
            raster.is_emulated() && pixels.len() == visible.width() * visible.rows
        };
        self.fields.iter().all(whole) && self.row.is_none_or(|row| row < self.fields[0].visible.rows)
    }

    pub fn picture(&self) -> Picture {
        let [_, last, before] = &self.fields;
        let woven = last.interlaced && last.long != before.long && last.raster == before.raster;
        let (width, copies) = (last.visible.width(), 2 >> last.visible.shift);
        let mut rows = Vec::with_capacity((1 + usize::from(woven)) * copies * last.pixels.len());
        let mut push = |row: &[u32]| match copies {
            1 => rows.extend_from_slice(row),
            _ => rows.extend(row.iter().flat_map(|&pixel| [pixel; 2])),
        };
        if woven {
            let (upper, lower) = if last.long { (last, before) } else { (before, last) };
            upper.pixels.chunks(width).zip(lower.pixels.chunks(width)).flat_map(<[_; 2]>::from).for_each(push);
        } else {
            push(&last.pixels);
        }
        Picture { width: copies * width, rows, doubled: (!woven).then(OnceLock::new) }
    }
}
