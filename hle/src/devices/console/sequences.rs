//! The control sequences, under the autodoc's names.

use super::grid::MAX_CELLS;
use super::parser::{Parameter, Sequence};
use super::terminal::{Effect, Terminal};

const ICH: u8 = b'@';
const CUU: u8 = b'A';
const CUD: u8 = b'B';
const CUF: u8 = b'C';
const CUB: u8 = b'D';
const CNL: u8 = b'E';
const CPL: u8 = b'F';
const CUP: u8 = b'H';
const CHT: u8 = b'I';
const ED: u8 = b'J';
const EL: u8 = b'K';
const IL: u8 = b'L';
const DL: u8 = b'M';
const DCH: u8 = b'P';
const SU: u8 = b'S';
const SD: u8 = b'T';
const CTC: u8 = b'W';
const CBT: u8 = b'Z';
const HVP: u8 = b'f';
const TBC: u8 = b'g';
const SM: u8 = b'h';
const RM: u8 = b'l';
const SGR: u8 = b'm';
const DSR: u8 = b'n';
const SET_PAGE_LENGTH: u8 = b't';
const SET_LINE_LENGTH: u8 = b'u';
const SET_LEFT_OFFSET: u8 = b'x';
const SET_TOP_OFFSET: u8 = b'y';
const SET_RAW_EVENTS: u8 = b'{';
const RESET_RAW_EVENTS: u8 = b'}';
/// These three follow a space.
const SET_CURSOR_RENDITION: u8 = b'p';
const WINDOW_STATUS_REQUEST: u8 = b'q';
const SET_DEFAULT_SGR: u8 = b's';

const DSR_CPR: usize = 6;
const CTC_HSETTAB: usize = 0;
const CTC_HCLRTAB: usize = 2;
const CTC_HCLRTABSALL: usize = 5;
const TBC_HCLRTAB: usize = 0;
const TBC_HCLRTABSALL: usize = 3;
pub const M_LNM: usize = 20;
const IECLASS_MAX: usize = 0x15;

impl Terminal {
    pub(super) fn perform(&mut self, sequence: &Sequence) -> Option<Effect> {
        let (count, blank) = (sequence.count(0) as i32, self.blank());
        let (x, y, function) = (self.x, self.y, sequence.final_byte);
        match function {
            _ if sequence.has_space => return self.perform_after_space(sequence),
            ICH => self.grid.shift_cells(y, x, count, blank),
            DCH => self.grid.shift_cells(y, x, -count, blank),
            IL => self.grid.shift_rows(y, count, blank),
            DL => self.grid.shift_rows(y, -count, blank),
            SU => self.grid.shift_rows(0, -count, blank),
            SD => self.grid.shift_rows(0, count, blank),
            CUU => self.move_down(-count),
            CUD => self.move_down(count),
            CUF => self.move_across(count),
            CUB => self.move_across(-count),
            CNL | CPL => {
                self.x = 0;
                self.move_down(if function == CNL { count } else { -count });
            }
            CUP | HVP => self.move_to(sequence.count(1) - 1, sequence.count(0) - 1),
            CHT => (0..sequence.count(0).min(MAX_CELLS)).for_each(|_| self.tab_forward()),
            CBT => (0..sequence.count(0).min(MAX_CELLS)).for_each(|_| self.tab_back()),
            // Whatever the parameter, an Amiga erases only from the cursor on.
            ED | EL => {
                self.grid.fill(y, x..self.grid.columns(), blank);
                if function == ED {
                    self.erase_rows(y + 1);
                }
            }
            DSR if sequence.number(0) == Some(DSR_CPR) => return Some(Effect::Report(format!("{};{}R", y + 1, x + 1))),
            SET_PAGE_LENGTH | SET_LINE_LENGTH | SET_LEFT_OFFSET | SET_TOP_OFFSET => {
                let (page, number) = (&mut self.settings.page, sequence.number(0).map(|number| number as u16));
                match function {
                    SET_PAGE_LENGTH => page.rows = number.filter(|&rows| rows > 0),
                    SET_LINE_LENGTH => page.columns = number.filter(|&columns| columns > 0),
                    SET_LEFT_OFFSET => page.left = number,
                    _ => page.top = number,
                }
                return Some(Effect::Layout);
            }
            _ => sequence.parameters.iter().for_each(|&parameter| self.select(function, parameter)),
        }
        None
    }

    /// The functions that take a list.
    fn select(&mut self, function: u8, Parameter { prefix, number }: Parameter) {
        let (settings, column) = (&mut self.settings, self.x as u8);
        match (function, prefix, number.unwrap_or(0)) {
            (SGR, None, number) => settings.rendition.select(number, settings.default_rendition),
            (SGR, Some(b'>'), pen @ ..8) => {
                settings.background = pen as u8;
                self.planes |= settings.background;
            }
            (SM | RM, None, M_LNM) => settings.line_feed_returns = function == SM,
            (SM | RM, Some(b'>'), 1) => settings.scrolls = function == SM,
            (SM | RM, Some(b'?'), 7) => settings.wraps = function == SM,
            (CTC, None, CTC_HSETTAB) => self.set_tab(),
            (CTC, None, CTC_HCLRTAB) | (TBC, None, TBC_HCLRTAB) => settings.tabs.retain(|&tab| tab != column),
            (CTC, None, CTC_HCLRTABSALL) | (TBC, None, TBC_HCLRTABSALL) => settings.tabs.clear(),
            (SET_RAW_EVENTS, None, class @ ..=IECLASS_MAX) => settings.raw_events |= 1 << class,
            (RESET_RAW_EVENTS, None, class @ ..=IECLASS_MAX) => settings.raw_events &= !(1 << class),
            _ => {}
        }
    }

    fn perform_after_space(&mut self, sequence: &Sequence) -> Option<Effect> {
        match sequence.final_byte {
            SET_CURSOR_RENDITION => self.settings.shows_cursor = sequence.number(0) != Some(0),
            SET_DEFAULT_SGR => self.settings.default_rendition = self.settings.rendition,
            WINDOW_STATUS_REQUEST => {
                return Some(Effect::Report(format!("1;1;{};{} r", self.grid.rows.len(), self.grid.columns())));
            }
            _ => {}
        }
        None
    }
}
