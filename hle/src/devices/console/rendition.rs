//! The colours and styles that SGR selects.

use super::grid::Look;
use crate::graphics::raster_types::{FSF_BOLD, FSF_ITALIC, FSF_UNDERLINED};
use crate::prelude::*;

/// The secondary colour of faint text.
const FAINT_PEN: u8 = 2;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rendition {
    pub colours: Look,
    pub is_reversed: bool,
    is_faint: bool,
    is_concealed: bool,
}

impl Default for Rendition {
    fn default() -> Self {
        let colours = Look { foreground: 1, background: 0, style: 0 };
        Self { colours, is_reversed: false, is_faint: false, is_concealed: false }
    }
}

impl Rendition {
    /// Applies one parameter of SGR. `default` is what aSDSS has stored.
    pub fn select(&mut self, parameter: usize, default: Self) {
        let Look { foreground, background, style } = &mut self.colours;
        match parameter {
            0 => *self = default,
            1 => *style |= FSF_BOLD,
            2 => self.is_faint = true,
            3 => *style |= FSF_ITALIC,
            4 => *style |= FSF_UNDERLINED,
            7 | 27 => self.is_reversed = parameter == 7,
            8 | 28 => self.is_concealed = parameter == 8,
            22 => (*style, self.is_faint) = (*style & !FSF_BOLD, false),
            23 => *style &= !FSF_ITALIC,
            24 => *style &= !FSF_UNDERLINED,
            30..=37 => (*foreground, self.is_faint) = (parameter as u8 - 30, false),
            39 => (*foreground, self.is_faint) = (default.colours.foreground, false),
            40..=47 => *background = parameter as u8 - 40,
            49 => *background = default.colours.background,
            _ => {}
        }
    }

    pub fn look(self) -> Look {
        let pens = (if self.is_faint { FAINT_PEN } else { self.colours.foreground }, self.colours.background);
        let (foreground, background) = if self.is_reversed { (pens.1, pens.0) } else { pens };
        Look { foreground: if self.is_concealed { background } else { foreground }, background, ..self.colours }
    }
}
