//! The beam counters.

use serde::{Deserialize, Serialize};

use super::{Raster, RasterControl};
use crate::hardware::{ColourClock, Generation, Hardware, VideoStandard};
use crate::registers::VPOSW;

/// `VHPOSR` runs this many slots ahead of the slot numbers in the manual's DMA chart.
const READ_LEAD: usize = 5;
const ALICE_ID: u16 = 0x23;
/// The counters cannot be written once a frame has lasted this many slots, two PAL frames, so that every frame ends.
const MAX_STRETCHED_FRAME: ColourClock = 2 * 313 * 227;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Beam {
    /// When slot 0 of this line began.
    pub line_start: ColourClock,
    pub vpos: u16,
    /// LOF: this frame has the extra line.
    pub long_frame: bool,
    /// `BPLCON0`'s LACE: long and short frames alternate.
    pub interlace: bool,
    pub raster: Raster,
    /// What it asks for takes over with the next frame.
    pub control: RasterControl,
    /// Slots in this line.
    length: u16,
    /// The lines that writes to the counter have passed over in this frame, less those that they have repeated.
    #[serde(default)]
    skipped: i16,
    /// When this frame began.
    #[serde(default)]
    frame_start: ColourClock,
    #[serde(skip)]
    pub agnus_id: u16,
}

impl Beam {
    pub fn new(hardware: Hardware) -> Self {
        let chip = if hardware.generation == Generation::Aga { ALICE_ID } else { 0x00 };
        let ntsc = if hardware.video == VideoStandard::Ntsc { 0x10 } else { 0x00 };
        let raster = Raster::of(hardware.video);
        Self {
            line_start: 0,
            vpos: 0,
            long_frame: true,
            interlace: false,
            raster,
            control: RasterControl::new(hardware.video),
            length: raster.slots,
            skipped: 0,
            frame_start: 0,
            agnus_id: chip | ntsc,
        }
    }

    #[inline(always)]
    pub fn hpos(&self, time: ColourClock) -> usize {
        (time - self.line_start) as usize
    }

    #[inline(always)]
    pub fn line_length(&self) -> usize {
        self.length.into()
    }

    /// The lines that this frame has had before this one. It is `vpos`, unless that has been written.
    #[inline(always)]
    pub fn row(&self) -> u16 {
        self.vpos.wrapping_sub(self.skipped as u16)
    }

    /// LOL: this line has the extra slot.
    #[inline(always)]
    fn long_line(&self) -> bool {
        self.length > self.raster.slots
    }

    /// Whether a beam that has been deserialised is one that could have been reached.
    pub fn is_valid(&self) -> bool {
        let Raster { slots, long_lines, .. } = self.raster;
        self.raster.is_emulated()
            && self.control.is_valid()
            && (slots..=slots + u16::from(long_lines)).contains(&self.length)
            && self.vpos <= 0x7ff
    }

    pub fn line_end(&self) -> ColourClock {
        self.line_start + self.line_length() as ColourClock
    }

    /// Memory refresh has three slots at the start of the line and the last one.
    #[inline(always)]
    pub fn is_refresh(&self, hpos: usize) -> bool {
        matches!(hpos, 1 | 3 | 5) || hpos == self.line_length() - 1
    }

    /// A counter that has been set beyond the end of the frame runs on until it overflows.
    pub fn on_last_line(&self) -> bool {
        if self.vpos < self.raster.lines {
            self.vpos + 1 >= self.raster.lines - u16::from(!self.long_frame)
        } else {
            self.vpos >= self.max_vpos()
        }
    }

    fn max_vpos(&self) -> u16 {
        if self.agnus_id & ALICE_ID != 0 { 0x7ff } else { 0x1ff }
    }

    /// Loads the counters from `VPOSW` or `VHPOSW`, before the slot at `now`.
    pub fn write_position(&mut self, register: u16, value: u16, now: ColourClock) {
        if now.abs_diff(self.frame_start) > MAX_STRETCHED_FRAME {
            return;
        }
        let row = self.row();
        if register == VPOSW {
            self.vpos = (value << 8 | self.vpos & 0xff) & self.max_vpos();
            // It also clears LOL, unless the line has reached its extra slot.
            if self.hpos(now) < self.raster.slots.into() {
                self.length = self.raster.slots;
            }
        } else {
            self.vpos = self.vpos & !0xff | value >> 8;
            // A position that the line does not have, or that lies in its first `READ_LEAD` slots, starts it again.
            let hpos = Some(usize::from(value & 0xff)).filter(|&hpos| hpos < self.line_length()).unwrap_or(0);
            self.line_start = now.saturating_sub(hpos.saturating_sub(READ_LEAD) as ColourClock);
        }
        self.skipped = self.vpos.wrapping_sub(row) as i16;
    }

    fn following_vpos(&self) -> u16 {
        if self.on_last_line() { 0 } else { self.vpos + 1 }
    }

    pub fn next_line(&mut self) {
        let was_long = self.long_line();
        self.line_start = self.line_end();
        self.vpos = self.following_vpos();
        if self.vpos == 0 {
            (self.skipped, self.frame_start) = (0, self.line_start);
            self.long_frame ^= self.interlace;
            self.raster = self.control.raster().unwrap_or_else(|standard| standard);
        }
        self.length = self.raster.slots + u16::from(self.raster.long_lines && !was_long);
    }

    /// The mean length of a frame in colour clocks.
    pub fn frame_length(&self) -> f64 {
        let line = f64::from(self.raster.slots) + if self.raster.long_lines { 0.5 } else { 0.0 };
        let missing = if self.interlace { 0.5 } else { f64::from(u8::from(!self.long_frame)) };
        line * (f64::from(self.raster.lines) - missing)
    }

    /// `VPOSR` and `VHPOSR` as one long, read in the slot at `time`. The line number follows the wrap two slots late.
    #[inline]
    pub fn position_registers(&self, time: ColourClock) -> u32 {
        let (ahead, length) = (self.hpos(time) + READ_LEAD, self.line_length());
        let vpos = if ahead >= length + 2 { self.following_vpos() } else { self.vpos };
        let hpos = if ahead >= length { ahead - length } else { ahead };
        let flags = u16::from(self.long_frame) << 15 | self.agnus_id << 8 | u16::from(self.long_line()) << 7;
        u32::from(flags) << 16 | u32::from(vpos) << 8 | hpos as u32
    }
}
