//! The shape of a frame: a television standard's, or what `BEAMCON0` and Alice's counter limits make it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::hardware::VideoStandard;
use crate::registers::{BEAMCON0, HBSTOP, HBSTRT, HTOTAL, VBSTOP, VTOTAL};

const VARVBEN: u16 = 0x1000;
const LOLDIS: u16 = 0x0800;
const VARBEAMEN: u16 = 0x0080;
const PAL: u16 = 0x0020;

const TELEVISION_LINE: u16 = 227;
/// The slots in a line and the lines in a frame that are emulated. Every monitor's are among them.
const SLOTS: RangeInclusive<u16> = 64..=228;
const LINES: RangeInclusive<u16> = 64..=1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Raster {
    pub standard: VideoStandard,
    /// Slots in a short line.
    pub slots: u16,
    /// Every second line has a slot more.
    pub long_lines: bool,
    /// Lines in a long frame.
    pub lines: u16,
    /// The last line of vertical blanking, on which the sprites fetch their first control words.
    pub last_blank_line: u16,
    /// The slots in which horizontal blanking starts and stops, if the lines are programmed.
    pub blanking: Option<(u16, u16)>,
}

impl Raster {
    pub fn of(standard: VideoStandard) -> Self {
        let (long_lines, lines, last_blank_line) = match standard {
            VideoStandard::Pal => (false, 313, 25),
            VideoStandard::Ntsc => (true, 263, 20),
        };
        Self { standard, slots: TELEVISION_LINE, long_lines, lines, last_blank_line, blanking: None }
    }

    pub fn is_emulated(&self) -> bool {
        SLOTS.contains(&self.slots)
            && SLOTS.contains(&(self.slots + u16::from(self.long_lines)))
            && LINES.contains(&self.lines)
            && self.last_blank_line < self.lines / 2
    }
}

/// The registers that shape a frame. Those for the sync pulses are left out, since only a monitor can tell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RasterControl {
    beamcon0: u16,
    htotal: u16,
    hbstrt: u16,
    hbstop: u16,
    vtotal: u16,
    vbstop: u16,
}

impl RasterControl {
    pub fn new(standard: VideoStandard) -> Self {
        let beamcon0 = if standard == VideoStandard::Pal { PAL } else { 0 };
        Self { beamcon0, htotal: 0, hbstrt: 0, hbstop: 0, vtotal: 0, vbstop: 0 }
    }

    pub fn write(&mut self, register: u16, value: u16) {
        match register {
            BEAMCON0 => self.beamcon0 = value,
            HTOTAL => self.htotal = value & 0xff,
            HBSTRT => self.hbstrt = value & 0xff,
            HBSTOP => self.hbstop = value & 0xff,
            VTOTAL => self.vtotal = value & 0x7ff,
            VBSTOP => self.vbstop = value & 0x7ff,
            _ => {}
        }
    }

    /// The frame that is asked for. As an error, the standard's in place of one that is not emulated.
    pub fn raster(&self) -> Result<Raster, Raster> {
        let set = |bit: u16| self.beamcon0 & bit != 0;
        let standard = Raster::of(if set(PAL) { VideoStandard::Pal } else { VideoStandard::Ntsc });
        let mut raster = Raster { long_lines: standard.long_lines && !set(LOLDIS), ..standard };
        if set(VARBEAMEN) {
            // Each total is the counter's highest value, and a long frame has a line more.
            (raster.slots, raster.lines) = (self.htotal + 1, self.vtotal + 2);
            raster.blanking = Some((self.hbstrt, self.hbstop));
        }
        if set(VARVBEN) {
            raster.last_blank_line = self.vbstop;
        }
        if raster.is_emulated() { Ok(raster) } else { Err(standard) }
    }

    pub fn is_valid(&self) -> bool {
        self.htotal <= 0xff && self.vtotal <= 0x7ff
    }
}
