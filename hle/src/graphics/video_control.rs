//! `VideoControl`: reading and changing the settings of a colour map.

use super::color_map::TRANSPARENT;
use super::types::*;
use super::viewports;
use crate::prelude::*;
use crate::utility::tags;
use crate::utility::tags::{TAG_USER, TagItem};

declare! {
    functions {
        -708 VideoControl(map: Ptr<ColorMap> = A0, tags: Ptr<TagItem> = A1) -> bool = video_control;
    }
}

// Tags are given without `TAG_USER`.
const VTAG_CHROMA_PEN_CLR: u32 = 0x08;
const VTAG_CHROMA_PEN_SET: u32 = 0x09;
const VTAG_ATTACH_CM_SET: u32 = 0x0B;
const VTAG_NEXTBUF_CM: u32 = 0x0C;
const VTAG_CHROMA_PEN_GET: u32 = 0x19;
const VTAG_BATCH_ITEMS_ADD: u32 = 0x1F;
const VTAG_VPMODEID_CLR: u32 = 0x22;
const VTAG_IMMEDIATE: u32 = 0x37;
const MAX_BUFFERS: usize = 256;

/// A switch's tags to set, clear and get it, and its bit. A bit above the eighth is one of `AuxFlags`.
const SWITCHES: [([u32; 3], u16); 8] = [
    ([0x01, 0x00, 0x15], COLORMAP_TRANSPARENCY as u16),
    ([0x03, 0x02, 0x16], COLORPLANE_TRANSPARENCY as u16),
    ([0x05, 0x04, 0x17], BORDER_BLANKING as u16),
    ([0x07, 0x06, 0x18], BORDER_NOTRANSPARENCY as u16),
    ([0x0E, 0x0D, 0x1C], VIDEOCONTROL_BATCH as u16),
    ([0x24, 0x25, 0x23], USER_COPPER_CLIP as u16),
    ([0x2F, 0x30, 0x2E], BORDERSPRITES as u16),
    ([0x38, 0x3A, 0x39], (CMAF_FULLPALETTE as u16) << 8),
];

/// A `VC_` tag, whose query is the next tag; its bit of `AuxFlags`; and the value that sets the bit.
const OPTIONS: [(u32, u8, bool); 3] =
    [(0x80, CMAF_NO_INTERMED_UPDATE, false), (0x82, CMAF_NO_COLOR_LOAD, true), (0x84, CMAF_DUALPF_DISABLE, true)];

enum ColorMapField {
    Byte(Ptr<i8>),
    Word(Ptr<u16>),
    Long(Ptr<u32>),
    /// A field of three bits in a viewport's `SpritePriorities`, starting at this bit.
    Priority(Ptr<ViewPort>, u8),
}

/// Each field's tags to set and get it.
fn fields(os: &Context, map: Ptr<ColorMap>) -> [([u32; 2], ColorMapField); 15] {
    use ColorMapField::*;
    [
        ([0x0A, 0x1A], Byte(map.transparency_plane().cast())),
        ([VTAG_ATTACH_CM_SET, 0x1B], Long(map.vp().cast())),
        ([0x10, 0x0F], Long(map.normal_display_info().cast())),
        ([0x12, 0x11], Long(map.coerce_display_info().cast())),
        ([0x14, 0x13], Long(map.vpe().cast())),
        ([0x1E, 0x1D], Long(map.batch_items().cast())),
        ([0x21, 0x20], Long(map.vp_mode_id())),
        ([0x2A, 0x26], Word(map.bp_0_base())),
        ([0x2B, 0x27], Word(map.bp_1_base())),
        ([0x2C, 0x28], Word(map.sprite_base_even())),
        ([0x2D, 0x29], Word(map.sprite_base_odd())),
        ([0x31, 0x32], Byte(map.sprite_resolution())),
        ([0x33, 0x34], Priority(os.get(map.vp()), 0)),
        ([0x35, 0x36], Priority(os.get(map.vp()), 3)),
        ([0x3B, 0x3C], Byte(map.sprite_res_default())),
    ]
}

impl ColorMapField {
    fn get(&self, os: &Context) -> u32 {
        match *self {
            Self::Byte(at) => os.get(at).raw(),
            Self::Word(at) => os.get(at).into(),
            Self::Long(at) => os.get(at),
            Self::Priority(view_port, shift) => (os.get(view_port.sprite_priorities()) >> shift & 7).into(),
        }
    }

    fn set(&self, os: &mut Context, value: u32) {
        match *self {
            Self::Byte(at) => os.set(at, value as i8),
            Self::Word(at) => os.set(at, value as u16),
            Self::Long(at) => os.set(at, value),
            Self::Priority(view_port, _) if view_port.is_null() => {}
            Self::Priority(view_port, shift) => {
                os.clear_bits(view_port.sprite_priorities(), 7 << shift);
                os.set_bits(view_port.sprite_priorities(), (value as u8 & 7) << shift);
            }
        }
    }
}

fn switch<T: Value>(os: &mut Context, at: Ptr<T>, bit: T, on: bool) {
    if on { os.set_bits(at, bit) } else { os.clear_bits(at, bit) }
}

/// Obeys one tag, and says whether it is known. A tag that gets a setting becomes the tag that would restore it.
fn obey(os: &mut Context, map: Ptr<ColorMap>, item: Ptr<TagItem>) -> bool {
    let (tag, data) = (os.get(item.tag()).wrapping_sub(TAG_USER), os.get(item.data()));
    if let Some(&([set, clear, get], bit)) = SWITCHES.iter().find(|(tags, _)| tags.contains(&tag)) {
        let (at, bit) = if bit > 0xFF { (map.aux_flags(), (bit >> 8) as u8) } else { (map.flags(), bit as u8) };
        match tag == get {
            true => os.set(item.tag(), TAG_USER + if os.get(at) & bit != 0 { set } else { clear }),
            false => switch(os, at, bit, tag == set),
        }
    } else if let Some(&(set, bit, when)) = OPTIONS.iter().find(|option| option.0 == tag & !1) {
        match tag == set {
            true => switch(os, map.aux_flags(), bit, (data != 0) == when),
            false => os.set(Ptr::at(data), DosBool((os.get(map.aux_flags()) & bit != 0) == when)),
        }
    } else if let Some(([set, _], field)) = fields(os, map).into_iter().find(|(tags, _)| tags.contains(&tag)) {
        if tag == set {
            field.set(os, data);
        } else {
            os.set(item.tag(), TAG_USER + set);
            os.set(item.data(), field.get(os));
        }
        if tag == VTAG_ATTACH_CM_SET && data != 0 {
            os.set(Ptr::<ViewPort>::at(data).color_map(), map);
        }
    } else {
        let (pen, has_pen) = (os.get(map.color_table()).index(data), data < os.get(map.count()).into());
        match tag {
            VTAG_CHROMA_PEN_CLR | VTAG_CHROMA_PEN_SET if has_pen => switch(os, pen, TRANSPARENT, tag & 1 != 0),
            VTAG_CHROMA_PEN_GET if has_pen => {
                os.set(item.tag(), TAG_USER + VTAG_CHROMA_PEN_CLR + u32::from(os.get(pen) & TRANSPARENT != 0));
            }
            VTAG_BATCH_ITEMS_ADD => os.set(map.batch_items(), Ptr::at(data)),
            VTAG_VPMODEID_CLR => os.set(map.vp_mode_id(), INVALID_ID),
            // The Copper lists are changed at once, so the caller need not remake them.
            VTAG_IMMEDIATE if data != 0 => os.set(Ptr::at(data), 0_u32),
            VTAG_IMMEDIATE => {}
            _ => return false,
        }
    }
    true
}

/// As the autodoc specifies, it returns true on an error.
pub fn video_control(os: &mut Context, map: Ptr<ColorMap>, mut list: Ptr<TagItem>) -> Result<bool> {
    if map.is_null() || os.get(map.kind()) == 0 {
        return Ok(true);
    }
    let (mut failed, mut is_immediate) = (false, false);
    for _ in 0..MAX_BUFFERS {
        let items = tags::items(os, list)?;
        let next = items.iter().position(|item| os.get(item.tag()) == TAG_USER + VTAG_NEXTBUF_CM);
        for &item in &items[..next.unwrap_or(items.len())] {
            is_immediate |= os.get(item.tag()) == TAG_USER + VTAG_IMMEDIATE;
            failed |= !obey(os, map, item);
        }
        let Some(next) = next else { break };
        list = Ptr::at(os.get(items[next].data()));
    }
    if let Some(view_port) = os.get(map.vp()).non_null().filter(|_| is_immediate) {
        viewports::scroll_v_port(os, view_port);
    }
    Ok(failed)
}
