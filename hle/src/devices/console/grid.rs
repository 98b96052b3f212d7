//! A console's character cells, and what has changed in them since they were last drawn.
//!
//! A cell's dirty flag moves with it. So any number of changes can be drawn at once: first the shifts, in order, and
//! then the dirty cells. Pixels that a program drew itself are moved by the shifts, and are otherwise left alone.

use std::ops::Range;

use crate::prelude::*;

/// The most rows or columns.
pub const MAX_CELLS: usize = 255;
/// Beyond this many, drawing every cell again is the cheaper way.
const MAX_SHIFTS: usize = 32;

/// The pens and the algorithmic style that a cell is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    pub foreground: u8,
    pub background: u8,
    pub style: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// Zero where nothing has been written.
    pub character: u8,
    pub look: Look,
    pub is_dirty: bool,
}

impl Cell {
    pub fn blank(background: u8) -> Self {
        Self { character: 0, look: Look { background, ..Look::default() }, is_dirty: true }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// Its text goes on in the next row.
    pub wraps: bool,
    /// Some cell may be dirty.
    pub is_dirty: bool,
}

impl Row {
    fn new(mut cells: Vec<Cell>, columns: usize, blank: Cell, wraps: bool) -> Self {
        cells.resize(columns, blank);
        Self { cells, wraps, is_dirty: true }
    }

    /// The cells up to the last one that has been written.
    pub fn used(&self) -> &[Cell] {
        &self.cells[..self.cells.iter().rposition(|cell| cell.character != 0).map_or(0, |last| last + 1)]
    }
}

/// A move of pixels. A positive distance is down or to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shift {
    /// Moves the rows from `top` down.
    Rows { top: u8, by: i16 },
    /// Moves a row's cells from column `left` on.
    Cells { row: u8, left: u8, by: i16 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grid {
    pub rows: Vec<Row>,
    pub shifts: Vec<Shift>,
}

/// Moves items by a distance, and gives the places that they have left.
fn slide<T>(items: &mut [T], by: i32) -> Range<usize> {
    let distance = (by.unsigned_abs() as usize).min(items.len());
    if by > 0 {
        items.rotate_right(distance);
        0..distance
    } else {
        items.rotate_left(distance);
        items.len() - distance..items.len()
    }
}

impl Grid {
    /// A grid of one cell, which is not marked for drawing.
    pub fn new() -> Self {
        let blank = Cell { is_dirty: false, ..Cell::blank(0) };
        Self { rows: vec![Row::new(Vec::new(), 1, blank, false)], shifts: Vec::new() }
    }

    pub fn columns(&self) -> usize {
        self.rows[0].cells.len()
    }

    pub fn is_valid(&self) -> bool {
        let is_size = |count| (1..=MAX_CELLS).contains(&count);
        is_size(self.rows.len())
            && is_size(self.columns())
            && self.rows.iter().all(|it| it.cells.len() == self.columns())
    }

    pub fn is_dirty(&self) -> bool {
        self.rows.iter().any(|row| row.is_dirty)
    }

    pub fn fill(&mut self, row: usize, columns: Range<usize>, cell: Cell) {
        let row = &mut self.rows[row];
        row.wraps &= columns.end < row.cells.len();
        row.cells[columns].fill(cell);
        row.is_dirty = true;
    }

    /// Has the cells drawn again for which this holds, given their column and row.
    pub fn invalidate(&mut self, is_spoiled: impl Fn(usize, usize) -> bool) {
        for (y, row) in self.rows.iter_mut().enumerate() {
            row.cells.iter_mut().enumerate().for_each(|(x, cell)| cell.is_dirty |= is_spoiled(x, y));
            row.is_dirty = true;
        }
    }

    pub fn invalidate_all(&mut self) {
        self.shifts.clear();
        self.invalidate(|_, _| true);
    }

    pub fn shift_rows(&mut self, top: usize, by: i32, blank: Cell) {
        let (columns, vacated) = (self.columns(), slide(&mut self.rows[top..], by));
        let distance = vacated.len() as i16 * by.signum() as i16;
        vacated.for_each(|row| self.fill(top + row, 0..columns, blank));
        match self.shifts.last_mut() {
            Some(Shift::Rows { top: same, by: sum }) if *same == top as u8 && sum.signum() == distance.signum() => {
                *sum = sum.saturating_add(distance);
            }
            _ => self.note(Shift::Rows { top: top as u8, by: distance }),
        }
    }

    pub fn shift_cells(&mut self, row: usize, left: usize, by: i32, blank: Cell) {
        let vacated = slide(&mut self.rows[row].cells[left..], by);
        self.fill(row, left + vacated.start..left + vacated.end, blank);
        self.note(Shift::Cells { row: row as u8, left: left as u8, by: vacated.len() as i16 * by.signum() as i16 });
    }

    fn note(&mut self, shift: Shift) {
        self.shifts.push(shift);
        if self.shifts.len() > MAX_SHIFTS {
            self.invalidate_all();
        }
    }

    /// Changes the size and leaves every cell where it is.
    pub fn crop(&mut self, columns: usize, rows: usize, background: u8) {
        let blank = Cell { is_dirty: false, ..Cell::blank(background) };
        self.rows.resize(rows, Row::new(Vec::new(), 0, blank, false));
        self.rows.iter_mut().for_each(|row| row.cells.resize(columns, blank));
    }

    /// Changes the size and breaks the lines afresh. It gives the cursor's new column and row, which stays in view.
    pub fn reflow(&mut self, columns: usize, rows: usize, background: u8, (x, y): (usize, usize)) -> (usize, usize) {
        let (blank, mut line, mut offset, mut cursor) = (Cell::blank(background), Vec::new(), None, (0, 0));
        let old = std::mem::take(&mut self.rows);
        for (index, row) in old.iter().enumerate() {
            offset = offset.or((index == y).then_some(line.len() + x));
            if row.wraps && index + 1 < old.len() {
                line.extend(&row.cells);
                continue;
            }
            line.extend(row.used());
            if let Some(offset) = offset.take() {
                cursor = (offset % columns, self.rows.len() + offset / columns);
                line.resize(line.len().max(offset + 1), blank);
            }
            let count = line.len().div_ceil(columns).max(1);
            let mut parts = line.chunks(columns).map(<[Cell]>::to_vec);
            self.rows
                .extend((1..=count).map(|n| Row::new(parts.next().unwrap_or_default(), columns, blank, n < count)));
            line.clear();
        }
        let lost = (cursor.1 + 1).saturating_sub(rows);
        self.rows.drain(..lost);
        self.crop(columns, rows, background);
        (cursor.0, cursor.1 - lost)
    }
}
