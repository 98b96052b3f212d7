//! What a `NewScreen` and its tags ask for.

use super::types::*;
use crate::graphics::modes::{self, Mode, Overscan};
use crate::graphics::monitors;
use crate::graphics::raster_types::{BitMap, TextAttr};
use crate::graphics::types::{HIRES, SUPERHIRES};
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

const SA_DUMMY: u32 = TAG_USER + 32;
const SA_LEFT: u32 = SA_DUMMY + 0x01;
const SA_DEPTH: u32 = SA_DUMMY + 0x05;
const SA_DETAIL_PEN: u32 = SA_DUMMY + 0x06;
const SA_BLOCK_PEN: u32 = SA_DUMMY + 0x07;
const SA_TITLE: u32 = SA_DUMMY + 0x08;
pub const SA_COLORS: u32 = SA_DUMMY + 0x09;
pub const SA_ERROR_CODE: u32 = SA_DUMMY + 0x0A;
const SA_FONT: u32 = SA_DUMMY + 0x0B;
const SA_SYS_FONT: u32 = SA_DUMMY + 0x0C;
pub const SA_TYPE: u32 = SA_DUMMY + 0x0D;
pub const SA_BIT_MAP: u32 = SA_DUMMY + 0x0E;
pub const SA_PUB_NAME: u32 = SA_DUMMY + 0x0F;
pub const SA_PUB_SIG: u32 = SA_DUMMY + 0x10;
pub const SA_PUB_TASK: u32 = SA_DUMMY + 0x11;
const SA_DISPLAY_ID: u32 = SA_DUMMY + 0x12;
const SA_D_CLIP: u32 = SA_DUMMY + 0x13;
const SA_OVERSCAN: u32 = SA_DUMMY + 0x14;
const SA_SHOW_TITLE: u32 = SA_DUMMY + 0x16;
pub const SA_BEHIND: u32 = SA_DUMMY + 0x17;
const SA_QUIET: u32 = SA_DUMMY + 0x18;
const SA_AUTO_SCROLL: u32 = SA_DUMMY + 0x19;
const SA_PENS: u32 = SA_DUMMY + 0x1A;
pub const SA_COLOR_MAP_ENTRIES: u32 = SA_DUMMY + 0x1C;
pub const SA_PARENT: u32 = SA_DUMMY + 0x1D;
pub const SA_DRAGGABLE: u32 = SA_DUMMY + 0x1E;
pub const SA_EXCLUSIVE: u32 = SA_DUMMY + 0x1F;
pub const SA_SHARE_PENS: u32 = SA_DUMMY + 0x20;
pub const SA_BACK_FILL: u32 = SA_DUMMY + 0x21;
pub const SA_INTERLEAVED: u32 = SA_DUMMY + 0x22;
pub const SA_COLORS32: u32 = SA_DUMMY + 0x23;
pub const SA_VIDEO_CONTROL: u32 = SA_DUMMY + 0x24;
pub const SA_FRONT_CHILD: u32 = SA_DUMMY + 0x25;
pub const SA_BACK_CHILD: u32 = SA_DUMMY + 0x26;
pub const SA_LIKE_WORKBENCH: u32 = SA_DUMMY + 0x27;
pub const SA_MINIMIZE_ISG: u32 = SA_DUMMY + 0x29;

/// Why a screen does not open, numbered as `OSERR_` numbers them.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    NoMonitor = 1,
    NoChips,
    NoMemory,
    NoChipMemory,
    NameTaken,
    UnknownMode,
    TooDeep,
}

impl Refusal {
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoMonitor => "its monitor is neither PAL nor NTSC",
            Self::NoChips => "its mode needs AGA",
            Self::NoMemory => "there is not enough memory",
            Self::NoChipMemory => "there is not enough chip RAM",
            Self::NameTaken => "another public screen has its name",
            Self::UnknownMode => "there is no such mode",
            Self::TooDeep => "its mode cannot show that many bitplanes",
        }
    }
}

pub struct ScreenSpec {
    pub id: u32,
    pub mode: Mode,
    /// Left, top, width and height.
    pub bounds: [i32; 4],
    /// Left, top, right and bottom.
    pub clip: [i32; 4],
    pub depth: u8,
    pub flags: u16,
    pub detail_pen: u8,
    pub block_pen: u8,
    pub title: Text,
    pub font: Ptr<TextAttr>,
    pub bitmap: Option<Ptr<BitMap>>,
    /// The pens that it names, if it wants the three-dimensional look.
    pub pens: Option<Vec<u16>>,
}

/// A field of a structure that may be absent, unless a tag replaces it.
pub fn field<T: Value, S>(os: &Context, tags: &Tags, tag: u32, structure: Ptr<S>, at: Ptr<T>) -> Option<T> {
    tags.get(tag).or_else(|| structure.non_null().map(|_| os.get(at)))
}

fn mode_of(os: &Context, id: u32) -> std::result::Result<Mode, Refusal> {
    const OTHER_MONITORS: std::ops::Range<u32> = 0x3_0000..0xB_0000;
    let unknown = if OTHER_MONITORS.contains(&id) { Refusal::NoMonitor } else { Refusal::UnknownMode };
    let mode = Mode::of_id(os.hardware, id).ok_or(unknown)?;
    if mode.is_available(os.hardware) { Ok(mode) } else { Err(Refusal::NoChips) }
}

impl ScreenSpec {
    pub fn read(os: &Context, new: Ptr<NewScreen>, tags: &Tags) -> std::result::Result<Self, Refusal> {
        let like_workbench = tags.get(SA_LIKE_WORKBENCH) == Some(true);
        let old_modes = if like_workbench { HIRES } else { new.non_null().map_or(0, |new| os.get(new.view_modes())) };
        // To the original chips this bit means nothing, and programs leave it set.
        let old_modes = if os.hardware.aga { old_modes } else { old_modes & !SUPERHIRES };
        let id = tags.get(SA_DISPLAY_ID).unwrap_or(modes::key_of(old_modes).into());
        // Programs pass a viewport's modes for an ID, with bits such as SPRITES.
        let id = if id < 0x1_0000 { modes::key_of(id as u16).into() } else { id };
        let mode = mode_of(os, id)?;

        let is_public = tags.get::<u32>(SA_PUB_NAME).is_some_and(|name| name != 0);
        let kind = if is_public { PUBLICSCREEN } else { CUSTOMSCREEN };
        let mut flags = field(os, tags, SA_TYPE, new, new.kind()).unwrap_or(kind) | SHOWTITLE;
        flags |= new.non_null().map_or(0, |new| os.get(new.kind()) & !SCREENTYPE);
        let switches = [SA_SHOW_TITLE, SA_BEHIND, SA_QUIET, SA_AUTO_SCROLL, SA_SHARE_PENS];
        for (tag, bit) in switches.into_iter().zip([SHOWTITLE, SCREENBEHIND, SCREENQUIET, AUTOSCROLL, PENSHARED]) {
            flags = tags.get(tag).map_or(flags, |on| if on { flags | bit } else { flags & !bit });
        }
        let old_bitmap = new.non_null().filter(|_| flags & CUSTOMBITMAP != 0).map(|new| os.get(new.custom_bit_map()));
        let bitmap = tags.get(SA_BIT_MAP).or(old_bitmap).and_then(Ptr::non_null);
        flags = flags & !CUSTOMBITMAP | bitmap.map_or(0, |_| CUSTOMBITMAP);
        flags |= if mode.has(HIRES) { SCREENHIRES } else { 0 };

        let depth = field(os, tags, SA_DEPTH, new, new.depth()).unwrap_or(1 + i16::from(like_workbench));
        let deepest = if mode.has(HIRES) || os.hardware.aga { mode.max_depth(os.hardware) } else { 6 };
        let depth = u8::try_from(depth).ok().filter(|&depth| depth <= deepest).ok_or(Refusal::TooDeep)?;

        let pen = |list: Ptr<u16>, i| Some(os.get(list.index(i))).filter(|&pen| pen != !0);
        let pens = tags.get(SA_PENS).and_then(Ptr::non_null);
        let pens = pens.map(|list| (0..NUMDRIPENS as u32).map_while(|i| pen(list, i)).collect());
        let has_system_font = tags.get::<u32>(SA_SYS_FONT).is_some();
        let (bounds, clip) = place(os, new, tags, mode);
        Ok(Self {
            id,
            mode,
            bounds,
            clip,
            depth: depth.max(1),
            flags,
            detail_pen: field(os, tags, SA_DETAIL_PEN, new, new.detail_pen()).unwrap_or(0),
            block_pen: field(os, tags, SA_BLOCK_PEN, new, new.block_pen()).unwrap_or(1),
            title: field(os, tags, SA_TITLE, new, new.default_title()).unwrap_or_default(),
            font: field(os, tags, SA_FONT, new, new.font()).filter(|_| !has_system_font).unwrap_or_default(),
            bitmap,
            pens: pens.or(like_workbench.then(Vec::new)),
        })
    }
}

/// The screen's box and its display clip. Without a clip, as much of it shows as maximum overscan allows.
fn place(os: &Context, new: Ptr<NewScreen>, tags: &Tags, mode: Mode) -> ([i32; 4], [i32; 4]) {
    let own = tags.get(SA_D_CLIP).and_then(Ptr::non_null).map(|clip| monitors::read_rectangle(os, clip));
    let named = own.or(tags.get(SA_OVERSCAN).and_then(Overscan::numbered).map(|kind| mode.clip(kind)));
    let clip = named.unwrap_or(mode.clip(Overscan::Text));
    let given = |i: usize| field(os, tags, SA_LEFT + i as u32, new, new.bounds().left().index(i as u32)).map(i32::from);
    let corner = [0, 1].map(|i| given(i).unwrap_or(clip[i]));
    let size = [0, 1].map(|i| given(i + 2).filter(|&size| size > 0).unwrap_or(clip[i + 2] + 1 - corner[i]));
    let size = size.map(|size| size.clamp(1, i16::MAX.into()));
    let most = mode.clip(Overscan::Max);
    let grown = std::array::from_fn(|i| match i {
        0 | 1 => clip[i].min(corner[i]).max(most[i]),
        _ => clip[i].max(corner[i - 2] + size[i - 2] - 1).min(most[i]),
    });
    ([corner[0], corner[1], size[0], size[1]], named.unwrap_or(grown))
}

impl ScreenSpec {
    /// The pens of the screen's `DrawInfo`.
    pub fn draw_pens(&self) -> [u16; NUMDRIPENS] {
        let (detail, block) = (u16::from(self.detail_pen), u16::from(self.block_pen));
        let mut pens = match self.pens {
            Some(_) if self.depth > 1 => [0, 1, 1, 2, 1, 3, 1, 0, 2, 1, 2, 1],
            _ => [detail, block, 1, 1, 1, 1, 0, 0, 1, detail, block, block],
        };
        pens.iter_mut().zip(self.pens.iter().flatten()).for_each(|(pen, &named)| *pen = named);
        // PEN_C0 to PEN_C3 count down from the last colour.
        pens.map(|pen| if pen > 0xFF { pen & ((1 << self.depth) - 1) } else { pen })
    }
}
