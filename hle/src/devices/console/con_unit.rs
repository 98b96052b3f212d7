//! A console on a window: its layout, its streams and the `ConUnit` that programs see.

use std::collections::VecDeque;

use super::grid::MAX_CELLS;
use super::paint::Cursor;
use super::parser::CSI;
use super::sequences::M_LNM;
use super::snip::Selection;
use super::terminal::{Effect, MAX_TABS, Terminal};
use super::types::*;
use crate::devices::request_queue::Queue;
use crate::exec::alarms::Until;
use crate::exec::{alarms, io};
use crate::graphics::font;
use crate::graphics::raster_types::{INVERSVID, JAM2};
use crate::graphics::rectangles::Rect;
use crate::intuition::types::{WFLG_GIMMEZEROZERO, Window};
use crate::prelude::*;

/// Input beyond this many unread bytes is dropped.
const MAX_INPUT: usize = 1 << 16;
/// Only the end of a longer write is looked at, since all before it would scroll out of sight.
const MAX_WRITE: usize = 1 << 17;
/// The most times that one write redraws the window before its end, so that a flood of layout changes takes bounded
/// time.
const MAX_PAINTS: u32 = 64;
/// The cost of a character in 7 MHz clocks, which is a fraction of what a 68000 would need.
const CHARACTER_CLOCKS: u32 = 16;

/// Where the cells are, in the coordinates of the window's rastport.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConsoleGeometry {
    pub left: u16,
    pub top: u16,
    /// The first pixels of the window's border.
    pub right: u16,
    pub bottom: u16,
    pub cell_width: u8,
    pub cell_height: u8,
}

impl ConsoleGeometry {
    pub fn area(self) -> Rect {
        Rect { left: self.left.into(), top: self.top.into(), right: self.right.into(), bottom: self.bottom.into() }
    }

    pub fn cell_size(self) -> (i32, i32) {
        (self.cell_width.max(1).into(), self.cell_height.max(1).into())
    }

    pub fn cells(self, x: usize, y: usize, columns: usize, rows: usize) -> Rect {
        let (width, height) = self.cell_size();
        let size = Rect::sized(x as i32 * width, y as i32 * height, columns as i32 * width, rows as i32 * height);
        size.moved(self.left.into(), self.top.into())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConsoleUnit {
    pub base: Ptr<ConUnit>,
    pub window: Ptr<Window>,
    /// The number and the flags that it was opened with.
    pub number: i32,
    pub flags: u32,
    pub terminal: Terminal,
    pub geometry: ConsoleGeometry,
    /// The read stream, and the requests that wait for it.
    pub input: VecDeque<u8>,
    pub readers: Queue,
    /// The cursor as it is now drawn.
    pub cursor: Option<Cursor>,
    pub selection: Option<Selection>,
    /// The colour clock at which pixels were last shifted.
    pub shifted_at: u64,
    pub wants_beep: bool,
    /// The close gadget has been clicked, and that has not been reported yet.
    pub wants_close: bool,
}

impl ConsoleUnit {
    pub fn new(os: &mut Context, base: Ptr<ConUnit>, window: Ptr<Window>, number: i32, flags: u32) -> Self {
        let mut unit = Self {
            base,
            window,
            number,
            flags,
            terminal: Terminal::new(),
            geometry: ConsoleGeometry::default(),
            input: VecDeque::new(),
            readers: Queue::default(),
            cursor: None,
            selection: None,
            shifted_at: 0,
            wants_beep: false,
            wants_close: false,
        };
        os.set(base.window(), window);
        unit.take_font(os);
        let (geometry, columns, rows) = unit.measure(os);
        unit.geometry = geometry;
        unit.terminal.resize(columns, rows, false);
        unit.publish(os);
        unit
    }

    pub fn is_mapped(&self) -> bool {
        self.number != CONU_STANDARD
    }

    /// A program may close the window before the device.
    pub fn has_window(&self, os: &Context) -> bool {
        crate::intuition::check_window(os, self.window).is_ok()
    }

    fn take_font(&self, os: &mut Context) {
        let (base, font) = (self.base, font::font_of(os, os.get(self.window.rast_port())));
        font::set_font(os, base.rast_port(), font);
        os.set(base.font(), font);
        os.set(base.tx_height(), os.get(font.y_size()));
        os.set(base.tx_width(), os.get(font.x_size()));
        os.set(base.tx_baseline(), os.get(font.baseline()));
    }

    /// The layout that fits the window, with the numbers of columns and rows.
    fn measure(&self, os: &Context) -> (ConsoleGeometry, usize, usize) {
        let (window, page) = (self.window, self.terminal.settings.page);
        let [left, top, right, bottom] = [0, 1, 2, 3].map(|side| u16::from(os.get(window.borders().index(side))));
        let [width, height] = [window.bounds().width(), window.bounds().height()].map(|it| os.get(it).max(0) as u16);
        let (x, y) = if os.get(window.flags()) & WFLG_GIMMEZEROZERO != 0 { (left, top) } else { (0, 0) };
        let [cell_width, cell_height] =
            [self.base.tx_width(), self.base.tx_height()].map(|size| os.get(size).clamp(1, u8::MAX.into()) as u8);
        let geometry = ConsoleGeometry {
            left: page.left.unwrap_or(left - x),
            top: page.top.unwrap_or(top - y),
            right: width.saturating_sub(right + x),
            bottom: height.saturating_sub(bottom + y),
            cell_width,
            cell_height,
        };
        let count = |given: Option<u16>, pixels: i32, size: u8| {
            given.map_or(pixels as usize / usize::from(size), usize::from).clamp(1, MAX_CELLS)
        };
        let area = geometry.area();
        (geometry, count(page.columns, area.width(), cell_width), count(page.rows, area.height(), cell_height))
    }

    /// Follows a change of the window's size. A console with a character map draws its text again.
    pub fn fit_window(&mut self, os: &Context) {
        if self.has_window(os) && self.lay_out(os, self.is_mapped()) && self.is_mapped() {
            self.cursor = None;
            self.terminal.clears_margins = true;
            if self.flags & CONFLAG_NODRAW_ON_NEWSIZE != 0 {
                self.terminal.move_to(0, 0);
                self.terminal.erase_rows(0);
            }
            self.terminal.grid.invalidate_all();
        }
    }

    /// Recomputes the layout, and says whether it has changed.
    fn lay_out(&mut self, os: &Context, reflows: bool) -> bool {
        let (grid, (geometry, columns, rows)) = (&self.terminal.grid, self.measure(os));
        let has_changed = (self.geometry, grid.columns(), grid.rows.len()) != (geometry, columns, rows);
        if has_changed {
            self.deselect();
            self.geometry = geometry;
            self.terminal.resize(columns, rows, reflows);
        }
        has_changed
    }

    /// Changes the cells, and leaves the final drawing to the caller. `may_paint` says whether the window may be drawn
    /// in on the way.
    pub fn write(&mut self, os: &mut Context, bytes: &[u8], may_paint: bool) -> Result<()> {
        if !self.has_window(os) {
            return Ok(());
        }
        self.fit_window(os);
        self.deselect();
        let bytes = &bytes[bytes.len().saturating_sub(MAX_WRITE)..];
        let mut paints_left = if may_paint { MAX_PAINTS } else { 0 };
        for &byte in bytes {
            match self.terminal.feed(byte) {
                None => {}
                Some(Effect::Bell) => self.wants_beep = true,
                Some(Effect::Report(report)) => self.report(os, &report)?,
                Some(Effect::Layout) => {
                    // The text written so far is drawn with the old layout before the new one takes effect.
                    if paints_left > 0 {
                        paints_left -= 1;
                        self.paint(os)?;
                    }
                    self.lay_out(os, false);
                }
                Some(Effect::Reset) => {
                    self.take_font(os);
                    self.lay_out(os, false);
                }
            }
        }
        os.charge(CHARACTER_CLOCKS * bytes.len() as u32);
        self.publish(os);
        Ok(())
    }

    /// Puts a control sequence in the read stream.
    pub fn report(&mut self, os: &mut Context, sequence: &str) -> Result<()> {
        self.receive(os, &[&[CSI], sequence.as_bytes()].concat())
    }

    pub fn receive(&mut self, os: &mut Context, bytes: &[u8]) -> Result<()> {
        if self.input.len() + bytes.len() <= MAX_INPUT {
            self.input.extend(bytes);
        }
        while let Some(request) = (!self.input.is_empty()).then(|| self.readers.pop()).flatten() {
            let count = self.input.len().min(os.get(request.length()) as usize);
            os.write_block(os.get(request.data()), &self.input.drain(..count).collect::<Vec<_>>());
            os.set(request.actual(), count as u32);
            io::complete(os, request, 0)?;
        }
        alarms::ring(os, |until| matches!(until, Until::Console(_)))
    }

    /// Brings the `ConUnit` up to date.
    pub fn publish(&self, os: &mut Context) {
        let (base, Terminal { grid, x, y, settings, .. }) = (self.base, &self.terminal);
        let (columns, rows, (width, height)) = (grid.columns(), grid.rows.len(), self.geometry.cell_size());
        let cells = self.geometry.cells(0, 0, columns, rows);
        for (first, pair) in [
            (base.x_cp(), [*x as i32, *y as i32]),
            (base.x_ccp(), [*x as i32, *y as i32]),
            (base.x_max(), [columns as i32 - 1, rows as i32 - 1]),
            (base.x_r_size(), [width, height]),
            (base.x_r_origin(), [cells.left, cells.top]),
            (base.x_r_extant(), [cells.right - 1, cells.bottom - 1]),
            (base.x_min_shrink(), [cells.right - 1, cells.bottom - 1]),
        ] {
            os.write_block(first.cast(), pair.map(|number| (number as i16).to_be_bytes()).as_flattened());
        }
        let tabs = settings.tabs.iter().take(MAX_TABS).map(|&tab| tab.into()).chain([u16::MAX]);
        os.write_block(base.tab_stops().cast(), &tabs.flat_map(u16::to_be_bytes).collect::<Vec<_>>());
        let (colours, is_reversed) = (settings.rendition.colours, settings.rendition.is_reversed);
        let mode = if is_reversed { JAM2 | INVERSVID } else { JAM2 };
        let pens = [self.terminal.planes, colours.foreground, colours.background, settings.background, mode];
        os.write_block(base.mask(), &pens);
        os.set(base.algo_style(), colours.style);
        let modes = [settings.line_feed_returns, settings.scrolls, settings.wraps].into_iter().zip(M_LNM..);
        let modes: u32 = modes.map(|(is_set, bit)| u32::from(is_set) << bit).sum();
        os.write_block(base.modes(), &modes.to_le_bytes()[..3]);
        os.write_block(base.raw_events(), &settings.raw_events.to_le_bytes()[..3]);
    }
}
