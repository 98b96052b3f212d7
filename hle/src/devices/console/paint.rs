//! Drawing what has changed in a console's cells.

use super::con_unit::ConsoleUnit;
use super::grid::{Cell, Look, Shift};
use crate::graphics::blit::{Blit, BlitInput, COPY};
use crate::graphics::canvas::Canvas;
use crate::graphics::raster_types::{COMPLEMENT, FSF_UNDERLINED, JAM1};
use crate::graphics::rastport::Pens;
use crate::graphics::rectangles::{Rect, Shape};
use crate::graphics::{draw_job, rastport, text};
use crate::intuition::types::WFLG_WINDOWACTIVE;
use crate::prelude::*;

/// The most that drawing costs the CPU at a time, in 7 MHz clocks. On an Amiga the Blitter does the rest meanwhile.
const MAX_PAINT_CLOCKS: u32 = 6000;
/// The cursor complements the first two planes, which makes pen 3 of the background.
const CURSOR_PLANES: u8 = 3;
const GHOST: [u16; 2] = [0xAAAA, 0x5555];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    left: i16,
    top: i16,
    width: u8,
    height: u8,
    /// In a window that is not active, it covers only every other pixel.
    is_ghosted: bool,
}

impl Cursor {
    pub fn area(self) -> Rect {
        Rect::sized(self.left, self.top, self.width, self.height)
    }

    fn toggle(self, os: &mut Context, canvas: &Canvas) -> Result<()> {
        let pens = Pens { mode: COMPLEMENT, ..Pens::plain(0) };
        for piece in canvas.within(self.area())? {
            let row = |y: i32| GHOST[y as usize & 1].rotate_right(piece.offset.0 as u32 & 1);
            let pattern = BlitInput::Pattern(vec![row(piece.area.top), row(piece.area.top + 1)]);
            let source = if self.is_ghosted { pattern } else { BlitInput::solid(true) };
            for plane in piece.planes(CURSOR_PLANES) {
                piece.blit(plane, source.clone(), pens.minterm(plane)).run_on_host(os);
            }
        }
        Ok(())
    }
}

fn fill(os: &mut Context, canvas: &Canvas, area: Rect, pen: u8) -> Result<()> {
    for piece in canvas.within(area)? {
        for plane in piece.planes(canvas.mask) {
            piece.blit(plane, BlitInput::solid(pen >> plane & 1 != 0), COPY).run_on_host(os);
        }
    }
    Ok(())
}

/// Scrolls the pixels of an area, and gives the parts that must be redrawn because their source was hidden.
fn scroll(os: &mut Context, canvas: &Canvas, area: Rect, (dx, dy): (i32, i32), planes: u8) -> Result<Shape> {
    let Some(target) = area.meet(area.moved(dx, dy)) else { return Ok(Shape::default()) };
    let (mut blits, mut copied) = (Vec::<Blit>::new(), Vec::new());
    for from in canvas.within(target.moved(-dx, -dy))? {
        for to in canvas.within(from.area.moved(dx, dy))? {
            let source = |plane| BlitInput::Memory(from.window(plane, to.area.left - dx, to.area.top - dy));
            let both = to.planes(planes).zip(from.planes(planes));
            blits.extend(both.map(|(plane, _)| to.blit(plane, source(plane), COPY)));
            copied.push(to.area);
        }
    }
    blits.iter_mut().for_each(|blit| blit.fetch(os));
    blits.into_iter().for_each(|blit| blit.run_on_host(os));
    Ok(Shape::from(target).without(&copied.into_iter().collect()))
}

impl ConsoleUnit {
    fn wanted_cursor(&self, os: &Context) -> Option<Cursor> {
        let cell = self.geometry.cells(self.terminal.x, self.terminal.y, 1, 1);
        self.terminal.settings.shows_cursor.then(|| Cursor {
            left: cell.left as i16,
            top: cell.top as i16,
            width: cell.width() as u8,
            height: cell.height() as u8,
            is_ghosted: os.get(self.window.flags()) & WFLG_WINDOWACTIVE == 0,
        })
    }

    /// Whether the window is there, and nobody has locked its layer.
    pub fn may_paint(&self, os: &Context) -> bool {
        self.has_window(os) && os.get(os.get(self.window.layer()).lock().queue_count()) == -1
    }

    /// Whether the next drawing will move the whole page.
    pub fn is_scrolling(&self) -> bool {
        matches!(self.terminal.grid.shifts[..], [Shift::Rows { top: 0, .. }, ..])
    }

    /// The window's pixels, less its border.
    fn canvas(&self, os: &Context) -> Result<Canvas> {
        let whole = Canvas::of(os, os.get(self.window.rast_port()))?;
        let inside = Rect { left: 0, top: 0, ..self.geometry.area() };
        let inside = self.cursor.map_or(self.geometry.area(), |it| it.area().hull(self.geometry.area())).meet(inside);
        let pieces = whole.within(inside.unwrap_or_default())?;
        Ok(Canvas { rp: self.base.rast_port(), pieces, mask: u8::MAX, ..whole })
    }

    /// Brings the window up to date. Its layer must be free, or the caller's.
    pub fn paint(&mut self, os: &mut Context) -> Result<()> {
        if !self.has_window(os) || !self.terminal.grid.is_dirty() && self.cursor == self.wanted_cursor(os) {
            return Ok(());
        }
        draw_job::finish_blit(os);
        let (debt, canvas) = (os.debt.get(), self.canvas(os)?);
        self.cursor.take().map_or(Ok(()), |cursor| cursor.toggle(os, &canvas))?;
        self.shift_pixels(os, &canvas)?;
        let (columns, rows) = (self.terminal.grid.columns(), self.terminal.grid.rows.len());
        if std::mem::take(&mut self.terminal.clears_margins) {
            let (area, page) = (self.geometry.area(), self.terminal.settings.page);
            let cells = self.geometry.cells(0, 0, columns, rows);
            // A program that has made the page smaller has its own use for the rest of the window.
            let right = if page.columns.is_some() { cells.right } else { area.right };
            let bottom = if page.rows.is_some() { cells.bottom } else { area.bottom };
            for &margin in Shape::from(Rect { right, bottom, ..area }).without(&cells.into()).rects() {
                fill(os, &canvas, margin, self.terminal.settings.background)?;
            }
        }
        (0..rows).try_for_each(|y| self.paint_row(os, &canvas, y))?;
        self.cursor = self.wanted_cursor(os);
        self.cursor.map_or(Ok(()), |cursor| cursor.toggle(os, &canvas))?;
        os.debt.set(os.debt.get().min(debt.saturating_add(MAX_PAINT_CLOCKS)));
        Ok(())
    }

    fn shift_pixels(&mut self, os: &mut Context, canvas: &Canvas) -> Result<()> {
        let (geometry, (width, height)) = (self.geometry, self.geometry.cell_size());
        let page = geometry.cells(0, 0, self.terminal.grid.columns(), self.terminal.grid.rows.len());
        for shift in std::mem::take(&mut self.terminal.grid.shifts) {
            let (area, distance) = match shift {
                Shift::Rows { top, by } => {
                    (Rect { top: geometry.cells(0, top.into(), 1, 1).top, ..page }, (0, i32::from(by) * height))
                }
                Shift::Cells { row, left, by } => {
                    let first = geometry.cells(left.into(), row.into(), 1, 1);
                    (Rect { right: page.right, ..first }, (i32::from(by) * width, 0))
                }
            };
            self.shifted_at = os.now();
            let lost = scroll(os, canvas, area, distance, self.terminal.planes)?;
            let shown = lost.and(&canvas.pieces.iter().map(|piece| piece.area).collect());
            if self.is_mapped() && !shown.is_empty() {
                self.terminal.grid.invalidate_all();
                break;
            }
            shown.rects().iter().try_for_each(|&part| fill(os, canvas, part, self.terminal.settings.background))?;
        }
        Ok(())
    }

    fn paint_row(&mut self, os: &mut Context, canvas: &Canvas, y: usize) -> Result<()> {
        let row = &mut self.terminal.grid.rows[y];
        if !std::mem::take(&mut row.is_dirty) {
            return Ok(());
        }
        let mut cells = row.cells.clone();
        row.cells.iter_mut().for_each(|cell| cell.is_dirty = false);
        for (_, Cell { look, .. }) in cells.iter_mut().enumerate().filter(|&(x, _)| self.is_selected(x, y)) {
            look.background ^= CURSOR_PLANES;
        }
        let (mut x, mut texts) = (0, Vec::new());
        for run in cells.chunk_by(|a, b| (a.is_dirty, a.look) == (b.is_dirty, b.look)) {
            let (area, look) = (self.geometry.cells(x, y, run.len(), 1), run[0].look);
            let is_visible = |cell: &Cell| cell.character > b' ' || look.style & FSF_UNDERLINED != 0;
            if run[0].is_dirty && area.meet(self.geometry.area()).is_some() {
                fill(os, canvas, area, look.background)?;
                let characters: Vec<_> = run.iter().map(|cell| cell.character).collect();
                texts.extend(run.iter().any(is_visible).then_some((area, look, characters)));
            }
            x += run.len();
        }
        // Bold and italics reach into the next cell, so all the backgrounds come first.
        texts.into_iter().try_for_each(|(area, look, characters)| self.draw_text(os, canvas, area, look, &characters))
    }

    fn draw_text(&self, os: &mut Context, canvas: &Canvas, area: Rect, look: Look, characters: &[u8]) -> Result<()> {
        let (rp, (width, _)) = (canvas.rp, self.geometry.cell_size());
        rastport::set_ab_pen_dr_md(os, rp, look.foreground, look.background, JAM1);
        os.set(rp.algo_style(), look.style);
        let baseline = (area.top + i32::from(os.get(rp.tx_baseline()))) as i16;
        // The characters of a proportional font get a cell each.
        let is_fixed = os.get(os.get(rp.font()).char_space()).is_null();
        for (part, index) in characters.chunks(if is_fixed { characters.len() } else { 1 }).zip(0..) {
            rastport::move_to(os, rp, (area.left + index * width) as i16, baseline);
            text::write(os, canvas, part)?;
        }
        Ok(())
    }
}
