//! The display modes of the PAL and NTSC monitors.

use std::ops::Range;

use super::types::*;
use crate::config::Hardware;
use crate::prelude::*;

pub const MONITOR_ID_MASK: u32 = 0xFFFF_1000;
const NTSC_MONITOR_ID: u32 = 0x0001_1000;
const PAL_MONITOR_ID: u32 = 0x0002_1000;
/// The bits of a viewport's modes that are part of a mode ID.
const KEY_BITS: u16 = HIRES | SUPERHIRES | LACE | HAM | EXTRA_HALFBRITE | DUALPF | PFBA;
/// A `DisplayInfoHandle` is opaque to programs. Ours is the mode ID with this bit set.
const HANDLE: u32 = 1 << 30;

pub const DI_AVAIL_NOCHIPS: u16 = 1;
pub const DIPF_IS_LACE: u32 = 0x01;
pub const DIPF_IS_DUALPF: u32 = 0x02;
pub const DIPF_IS_PF2PRI: u32 = 0x04;
pub const DIPF_IS_HAM: u32 = 0x08;
const DIPF_IS_ECS: u32 = 0x10;
const DIPF_IS_PAL: u32 = 0x20;
pub const DIPF_IS_WB: u32 = 0x100;
pub const DIPF_IS_EXTRAHALFBRITE: u32 = 0x1000;
const DIPF_IS_AA: u32 = 0x1_0000;
/// The `DIPF_` flags of every mode: SPRITES, GENLOCK, DRAGGABLE, BEAMSYNC, SPRITES_ATT, SPRITES_CHNG_PRI and DBUFFER.
const EVERY_MODE: u32 = 0x18_2AC0;
/// The `DIPF_` flags that AGA adds: SPRITES_CHNG_RES, SPRITES_BORDER and SPRITES_CHNG_BASE.
const EVERY_AGA_MODE: u32 = 0x4_C000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Monitor {
    Ntsc,
    Pal,
}

impl Monitor {
    pub fn natural(hardware: &Hardware) -> Self {
        if hardware.ntsc { Self::Ntsc } else { Self::Pal }
    }

    /// The monitor that a mode ID names. The default monitor is the machine's own.
    pub fn of_id(hardware: &Hardware, id: u32) -> Option<Self> {
        match id & MONITOR_ID_MASK {
            0 | 0x1000 => Some(Self::natural(hardware)),
            NTSC_MONITOR_ID => Some(Self::Ntsc),
            PAL_MONITOR_ID => Some(Self::Pal),
            _ => None,
        }
    }

    fn choose<T>(self, ntsc: T, pal: T) -> T {
        if self == Self::Ntsc { ntsc } else { pal }
    }

    pub fn id(self) -> u32 {
        self.choose(NTSC_MONITOR_ID, PAL_MONITOR_ID)
    }

    pub fn name(self) -> &'static str {
        self.choose("NTSC", "PAL")
    }

    pub fn nominal_rows(self) -> i32 {
        self.choose(200, 256)
    }

    pub fn total_rows(self) -> u16 {
        self.choose(262, 312)
    }

    /// The first line of maximum overscan.
    pub fn min_row(self) -> u16 {
        self.choose(21, 29)
    }

    /// The lines on which bitplanes can be shown.
    pub fn visible_lines(self) -> Range<i32> {
        self.choose(21, 26)..self.total_rows().into()
    }

    pub fn beamcon0(self) -> u16 {
        self.choose(0, 0x20)
    }

    /// The height of a line, where a lores pixel is 44 wide.
    pub fn line_ticks(self) -> i32 {
        self.choose(52, 44)
    }
}

/// The kinds of display clip, numbered as `OSCAN_` numbers them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overscan {
    Text = 1,
    Standard,
    Max,
    Video,
}

impl Overscan {
    pub fn numbered(number: u32) -> Option<Self> {
        [Self::Text, Self::Standard, Self::Max, Self::Video].into_iter().find(|&kind| kind as u32 == number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    pub monitor: Monitor,
    /// The mode's bits, as in `ViewPort.Modes`.
    pub key: u16,
}

fn keys() -> impl Iterator<Item = u16> {
    let sizes = [0, LACE].into_iter().flat_map(|lace| [0, HIRES, HIRES | SUPERHIRES].map(|width| lace | width));
    sizes.flat_map(|size| [0, HAM, EXTRA_HALFBRITE, DUALPF, DUALPF | PFBA].map(|colours| size | colours))
}

/// Every ID of the database, in the order of `NextDisplayInfo`.
pub fn ids() -> impl Iterator<Item = u32> {
    [0, NTSC_MONITOR_ID, PAL_MONITOR_ID].into_iter().flat_map(|monitor| keys().map(move |key| monitor | u32::from(key)))
}

pub fn handle_of(id: u32) -> Ptr {
    Ptr::at(id | HANDLE)
}

pub fn id_of(handle: Ptr) -> Option<u32> {
    (handle.address() & HANDLE != 0).then_some(handle.address() & !HANDLE)
}

/// The key of the mode that a viewport's modes ask for.
pub fn key_of(modes: u16) -> u16 {
    let width = if modes & SUPERHIRES != 0 { HIRES | SUPERHIRES } else { modes & HIRES };
    let colours = [HAM, DUALPF, EXTRA_HALFBRITE].into_iter().find(|&bit| modes & bit != 0).unwrap_or(0);
    width | modes & LACE | colours | if colours == DUALPF { modes & PFBA } else { 0 }
}

impl Mode {
    pub fn of_id(hardware: &Hardware, id: u32) -> Option<Self> {
        let key = (id & !MONITOR_ID_MASK) as u16;
        Some(Self { monitor: Monitor::of_id(hardware, id)?, key: keys().find(|&known| known == key)? })
    }

    /// What a viewport's modes and its colour map ask for between them.
    pub fn of_view_port(os: &Context, view_port: Ptr<ViewPort>) -> Self {
        let named = named_id(os, view_port).and_then(|id| Self::of_id(os.hardware, id));
        let monitor = named.filter(|mode| mode.is_available(os.hardware)).map(|mode| mode.monitor);
        let modes = os.get(view_port.modes()) & KEY_BITS | named.map_or(0, |mode| mode.key);
        Self { monitor: monitor.unwrap_or(Monitor::natural(os.hardware)), key: key_of(modes) }
    }

    pub fn id(self) -> u32 {
        self.monitor.id() | u32::from(self.key)
    }

    /// As in `PAL:High Res Laced`. It does not tell HAM and its kin from the plain mode.
    pub fn name(self) -> String {
        let width = ["Super-High", "High", "Low"][self.pixel_width().ilog2() as usize];
        format!("{}:{width} Res{}", self.monitor.name(), if self.has(LACE) { " Laced" } else { "" })
    }

    pub fn has(self, bit: u16) -> bool {
        self.key & bit != 0
    }

    /// In superhires pixels.
    pub fn pixel_width(self) -> i32 {
        4 >> (self.key & (HIRES | SUPERHIRES)).count_ones()
    }

    pub fn rows_per_line(self) -> i32 {
        1 + i32::from(self.has(LACE))
    }

    /// The width and height of a pixel in ticks.
    pub fn resolution(self) -> [i32; 2] {
        [11 * self.pixel_width(), self.monitor.line_ticks() / self.rows_per_line()]
    }

    fn needs_aga(self) -> bool {
        self.has(HIRES) && self.has(HAM | EXTRA_HALFBRITE)
    }

    pub fn is_available(self, hardware: &Hardware) -> bool {
        hardware.aga || !(self.needs_aga() || self.has(SUPERHIRES) || self.monitor != Monitor::natural(hardware))
    }

    pub fn max_depth(self, hardware: &Hardware) -> u8 {
        match (hardware.aga, self.pixel_width()) {
            _ if self.has(EXTRA_HALFBRITE) => 6,
            (true, _) => 8,
            (false, 4) if self.has(HAM | DUALPF) => 6,
            (false, 4) => 5,
            (false, width) => 2 * width as u8,
        }
    }

    /// The `DIPF_` flags.
    pub fn properties(self, hardware: &Hardware) -> u32 {
        let flags = [
            (DIPF_IS_LACE, self.has(LACE)),
            (DIPF_IS_DUALPF, self.has(DUALPF)),
            (DIPF_IS_PF2PRI, self.has(PFBA)),
            (DIPF_IS_HAM, self.has(HAM)),
            (DIPF_IS_EXTRAHALFBRITE, self.has(EXTRA_HALFBRITE)),
            (DIPF_IS_ECS, self.has(SUPERHIRES)),
            (DIPF_IS_AA, self.needs_aga()),
            (DIPF_IS_PAL, self.monitor == Monitor::Pal),
            (DIPF_IS_WB, !self.has(HAM | EXTRA_HALFBRITE | DUALPF)),
            (EVERY_AGA_MODE, hardware.aga),
        ];
        flags.into_iter().filter(|&(_, set)| set).fold(EVERY_MODE, |all, (flag, _)| all | flag)
    }

    /// Left, top, right and bottom, inclusive, in the mode's pixels from the view's origin.
    pub fn clip(self, overscan: Overscan) -> [i32; 4] {
        let line = |line: u16| i32::from(line) - i32::from(STANDARD_VIEW_Y);
        let (top, bottom) = (line(self.monitor.min_row()), line(self.monitor.total_rows()));
        let [left, top, right, bottom] = match overscan {
            Overscan::Text | Overscan::Standard => [0, 0, 320, self.monitor.nominal_rows()],
            Overscan::Max => [-36, top, 326, bottom],
            Overscan::Video => [-36, top, 332, bottom],
        };
        let (across, down) = (4 / self.pixel_width(), self.rows_per_line());
        [left * across, top * down, right * across - 1, bottom * down - 1]
    }

    pub fn nominal_size(self) -> [i32; 2] {
        let [_, _, right, bottom] = self.clip(Overscan::Text);
        [right + 1, bottom + 1]
    }
}

/// The mode ID that `VideoControl` has given a viewport's colour map.
pub fn named_id(os: &Context, view_port: Ptr<ViewPort>) -> Option<u32> {
    let map = super::color_map::extended_map(os, view_port)?;
    let set = Some(os.get(map.vp_mode_id())).filter(|&id| id != INVALID_ID);
    set.or_else(|| id_of(os.get(map.normal_display_info())))
}
