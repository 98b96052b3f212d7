//! What characters and control functions do to a console's cells. Nothing here touches the guest.

use super::grid::{Cell, Grid};
use super::parser::{Parser, Token};
use super::rendition::Rendition;
use crate::prelude::*;

const BEL: u8 = 0x07;
pub const BS: u8 = 0x08;
const HT: u8 = 0x09;
const LF: u8 = 0x0A;
const VT: u8 = 0x0B;
const FF: u8 = 0x0C;
const CR: u8 = 0x0D;
const SO: u8 = 0x0E;
const SI: u8 = 0x0F;
const IND: u8 = 0x84;
const NEL: u8 = 0x85;
const HTS: u8 = 0x88;
const RI: u8 = 0x8D;
const RIS: u8 = b'c';

/// `cu_TabStops` has one more place, for its end mark.
pub const MAX_TABS: usize = 79;
const TAB_WIDTH: usize = 8;

/// What the unit must do after a control function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Bell,
    /// Put this text in the read stream, after a CSI.
    Report(String),
    /// The [`Page`] has changed.
    Layout,
    /// The font is to be taken from the window again.
    Reset,
}

/// What a program has set in place of the sizes that follow from the window.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Page {
    pub rows: Option<u16>,
    pub columns: Option<u16>,
    /// In pixels from the window's corner.
    pub left: Option<u16>,
    pub top: Option<u16>,
}

/// All that RIS resets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub rendition: Rendition,
    pub default_rendition: Rendition,
    /// The pen of erased cells.
    pub background: u8,
    pub line_feed_returns: bool,
    pub scrolls: bool,
    pub wraps: bool,
    pub shows_cursor: bool,
    is_shifted_out: bool,
    /// Columns, in rising order.
    pub tabs: Vec<u8>,
    /// A bit for each class of input event that is reported.
    pub raw_events: u32,
    pub page: Page,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rendition: Rendition::default(),
            default_rendition: Rendition::default(),
            background: 0,
            line_feed_returns: true,
            scrolls: true,
            wraps: true,
            shows_cursor: true,
            is_shifted_out: false,
            tabs: (0..=u8::MAX).step_by(TAB_WIDTH).collect(),
            raw_events: 0,
            page: Page::default(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terminal {
    pub grid: Grid,
    pub x: usize,
    pub y: usize,
    pub settings: Settings,
    /// The bitplanes that text has used since the window was last cleared. Only they are scrolled.
    pub planes: u8,
    /// The strips beside and below the cells are to be erased too.
    pub clears_margins: bool,
    parser: Parser,
}

impl Terminal {
    pub fn new() -> Self {
        let (grid, settings, parser) = (Grid::new(), Settings::default(), Parser::default());
        Self { grid, x: 0, y: 0, settings, planes: 1, clears_margins: false, parser }
    }

    pub fn is_valid(&self) -> bool {
        self.grid.is_valid() && self.x < self.grid.columns() && self.y < self.grid.rows.len()
    }

    pub fn feed(&mut self, byte: u8) -> Option<Effect> {
        match self.parser.feed(byte)? {
            Token::Graphic(character) => self.put(character),
            Token::Control(BEL) => return Some(Effect::Bell),
            Token::Control(code) => self.control(code),
            Token::Escape(RIS) => {
                self.settings = Settings::default();
                self.clear();
                return Some(Effect::Reset);
            }
            Token::Escape(_) => {}
            Token::Sequence(sequence) => return self.perform(&sequence),
        }
        None
    }

    fn control(&mut self, code: u8) {
        match code {
            BS => self.move_across(-1),
            HT => self.tab_forward(),
            LF | NEL | IND => {
                if code == NEL || code == LF && self.settings.line_feed_returns {
                    self.x = 0;
                }
                self.move_down(1);
            }
            VT | RI => self.move_down(-1),
            FF => self.clear(),
            CR => self.x = 0,
            SO | SI => self.settings.is_shifted_out = code == SO,
            HTS => self.set_tab(),
            _ => {}
        }
    }

    fn put(&mut self, character: u8) {
        let character = if self.settings.is_shifted_out { character | 0x80 } else { character };
        let look = self.settings.rendition.look();
        self.planes |= look.foreground | look.background;
        self.grid.fill(self.y, self.x..self.x + 1, Cell { character, look, is_dirty: true });
        self.grid.rows[self.y].wraps |= self.settings.wraps && self.x + 1 == self.grid.columns();
        self.move_across(1);
    }

    pub(super) fn blank(&self) -> Cell {
        Cell::blank(self.settings.background)
    }

    fn clear(&mut self) {
        (self.x, self.y, self.planes, self.clears_margins) = (0, 0, 1 | self.settings.background, true);
        self.grid.shifts.clear();
        self.erase_rows(0);
    }

    pub(super) fn erase_rows(&mut self, top: usize) {
        (top..self.grid.rows.len()).for_each(|row| self.grid.fill(row, 0..self.grid.columns(), self.blank()));
    }

    /// With auto wrap the rows are one long line, which starts at the top left.
    pub(super) fn move_across(&mut self, by: i32) {
        let (columns, x) = (self.grid.columns() as i32, self.x as i32 + by);
        if !self.settings.wraps || (0..columns).contains(&x) {
            self.x = x.clamp(0, columns - 1) as usize;
        } else {
            let x = x.max(-(self.y as i32) * columns);
            self.x = x.rem_euclid(columns) as usize;
            self.move_down(x.div_euclid(columns));
        }
    }

    /// With auto scroll, the text moves in place of a cursor that has reached the top or the bottom.
    pub(super) fn move_down(&mut self, by: i32) {
        let wanted = self.y as i32 + by;
        self.y = wanted.clamp(0, self.grid.rows.len() as i32 - 1) as usize;
        if self.settings.scrolls && wanted != self.y as i32 {
            self.grid.shift_rows(0, self.y as i32 - wanted, self.blank());
        }
    }

    pub(super) fn move_to(&mut self, x: usize, y: usize) {
        (self.x, self.y) = (x.min(self.grid.columns() - 1), y.min(self.grid.rows.len() - 1));
    }

    pub(super) fn tab_forward(&mut self) {
        let next = self.settings.tabs.iter().map(|&tab| usize::from(tab)).find(|&tab| tab > self.x);
        self.move_to(next.unwrap_or(usize::MAX), self.y);
    }

    pub(super) fn tab_back(&mut self) {
        self.x = self.settings.tabs.iter().map(|&tab| usize::from(tab)).rfind(|&tab| tab < self.x).unwrap_or(0);
    }

    pub(super) fn set_tab(&mut self) {
        let (tabs, column) = (&mut self.settings.tabs, self.x as u8);
        if let (Err(place), ..MAX_TABS) = (tabs.binary_search(&column), tabs.len()) {
            tabs.insert(place, column);
        }
    }

    /// A console with a character map `reflows` its text. Any other knows only the pixels, which stay where they are.
    pub fn resize(&mut self, columns: usize, rows: usize, reflows: bool) {
        if reflows {
            (self.x, self.y) = self.grid.reflow(columns, rows, self.settings.background, (self.x, self.y));
        } else {
            self.grid.crop(columns, rows, self.settings.background);
            self.move_to(self.x, self.y);
        }
    }
}
