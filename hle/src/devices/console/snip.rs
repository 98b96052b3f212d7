//! Selecting text with the mouse in a unit of `CONU_SNIPMAP`.

use std::ops::Range;

use super::con_unit::ConsoleUnit;
use crate::devices::input_events::{IECODE_LBUTTON, IECODE_UP_PREFIX};
use crate::intuition::types::WFLG_GIMMEZEROZERO;
use crate::prelude::*;

/// Two places between cells, counted along the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    anchor: u16,
    end: u16,
    is_dragged: bool,
}

impl Selection {
    fn cells(self) -> Range<usize> {
        self.anchor.min(self.end).into()..self.anchor.max(self.end).into()
    }
}

impl ConsoleUnit {
    pub fn is_selected(&self, x: usize, y: usize) -> bool {
        self.selection.is_some_and(|it| it.cells().contains(&(y * self.terminal.grid.columns() + x)))
    }

    pub fn deselect(&mut self) {
        self.select(None);
    }

    fn select(&mut self, selection: Option<Selection>) {
        let [old, new] = [self.selection, selection].map(|it| it.map_or(0..0, Selection::cells));
        let columns = self.terminal.grid.columns();
        self.selection = selection;
        if old != new {
            self.terminal.grid.invalidate(|x, y| old.contains(&(y * columns + x)) != new.contains(&(y * columns + x)));
        }
    }

    /// Takes the code of a mouse event.
    pub fn track_mouse(&mut self, os: &Context, code: u16) {
        let window = self.window;
        let is_inner = os.get(window.flags()) & WFLG_GIMMEZEROZERO != 0;
        let fields =
            if is_inner { [window.gzz_mouse_x(), window.gzz_mouse_y()] } else { [window.mouse_x(), window.mouse_y()] };
        let ([x, y], area) = (fields.map(|field| i32::from(os.get(field))), self.geometry.area());
        let (grid, (width, height)) = (&self.terminal.grid, self.geometry.cell_size());
        let column = ((x - area.left + width / 2) / width).clamp(0, grid.columns() as i32);
        let row = ((y - area.top) / height).clamp(0, grid.rows.len() as i32 - 1);
        let end = (row * grid.columns() as i32 + column) as u16;
        if code == IECODE_LBUTTON {
            self.select(area.contains(x, y).then_some(Selection { anchor: end, end, is_dragged: true }));
        } else if let Some(selection) = self.selection.filter(|selection| selection.is_dragged) {
            self.select(Some(Selection { end, is_dragged: code != IECODE_LBUTTON | IECODE_UP_PREFIX, ..selection }));
        }
    }

    /// The selected text, with a line feed wherever a line ends within it.
    pub fn snip(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for (y, row) in self.terminal.grid.rows.iter().enumerate() {
            let selected = row.used().iter().enumerate().filter(|&(x, _)| self.is_selected(x, y));
            text.extend(selected.map(|(_, cell)| cell.character.max(b' ')));
            text.extend((!row.wraps && self.is_selected(row.cells.len() - 1, y)).then_some(b'\n'));
        }
        text
    }
}
