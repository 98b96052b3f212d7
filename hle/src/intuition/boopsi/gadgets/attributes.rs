//! The `GA_` attributes, which are the fields and flags of an `ExtGadget`.

use crate::intuition::boopsi::types::*;
use crate::intuition::{read_box, switch, write_box};
use crate::prelude::*;
use crate::utility::tags::TAG_USER;

const GA_DUMMY: u32 = TAG_USER + 0x3_0000;
/// It is followed by `GA_RelRight`, and then by such a pair for the top, the width and the height.
pub const GA_LEFT: u32 = GA_DUMMY + 1;
pub const GA_TOP: u32 = GA_DUMMY + 3;
pub const GA_WIDTH: u32 = GA_DUMMY + 5;
pub const GA_HEIGHT: u32 = GA_DUMMY + 7;
const GA_REL_HEIGHT: u32 = GA_DUMMY + 8;
pub const GA_TEXT: u32 = GA_DUMMY + 9;
pub const GA_IMAGE: u32 = GA_DUMMY + 10;
pub const GA_BORDER: u32 = GA_DUMMY + 11;
const GA_SELECT_RENDER: u32 = GA_DUMMY + 12;
const GA_HIGHLIGHT: u32 = GA_DUMMY + 13;
pub const GA_DISABLED: u32 = GA_DUMMY + 14;
const GA_GZZ_GADGET: u32 = GA_DUMMY + 15;
pub const GA_ID: u32 = GA_DUMMY + 16;
const GA_USER_DATA: u32 = GA_DUMMY + 17;
const GA_SPECIAL_INFO: u32 = GA_DUMMY + 18;
const GA_SELECTED: u32 = GA_DUMMY + 19;
const GA_END_GADGET: u32 = GA_DUMMY + 20;
pub const GA_IMMEDIATE: u32 = GA_DUMMY + 21;
pub const GA_REL_VERIFY: u32 = GA_DUMMY + 22;
const GA_FOLLOW_MOUSE: u32 = GA_DUMMY + 23;
const GA_RIGHT_BORDER: u32 = GA_DUMMY + 24;
const GA_LEFT_BORDER: u32 = GA_DUMMY + 25;
const GA_TOP_BORDER: u32 = GA_DUMMY + 26;
const GA_BOTTOM_BORDER: u32 = GA_DUMMY + 27;
const GA_TOGGLE_SELECT: u32 = GA_DUMMY + 28;
const GA_SYS_GADGET: u32 = GA_DUMMY + 29;
const GA_SYS_G_TYPE: u32 = GA_DUMMY + 30;
pub const GA_PREVIOUS: u32 = GA_DUMMY + 31;
const GA_NEXT: u32 = GA_DUMMY + 32;
pub const GA_DRAW_INFO: u32 = GA_DUMMY + 33;
pub const GA_INTUI_TEXT: u32 = GA_DUMMY + 34;
pub const GA_LABEL_IMAGE: u32 = GA_DUMMY + 35;
pub const GA_TAB_CYCLE: u32 = GA_DUMMY + 36;
const GA_GADGET_HELP: u32 = GA_DUMMY + 37;
const GA_BOUNDS: u32 = GA_DUMMY + 38;
const GA_REL_SPECIAL: u32 = GA_DUMMY + 39;

const RELATIVE: [u16; 4] = [GFLG_RELRIGHT, GFLG_RELBOTTOM, GFLG_RELWIDTH, GFLG_RELHEIGHT];

/// The field and the bit of an attribute that is true or false.
fn flag(gadget: Ptr<Gadget>, tag: u32) -> Option<(Ptr<u16>, u16)> {
    Some(match tag {
        GA_DISABLED => (gadget.flags(), GFLG_DISABLED),
        GA_SELECTED => (gadget.flags(), GFLG_SELECTED),
        GA_TAB_CYCLE => (gadget.flags(), GFLG_TABCYCLE),
        GA_REL_SPECIAL => (gadget.flags(), GFLG_RELSPECIAL),
        GA_GZZ_GADGET => (gadget.kind(), GTYP_GZZGADGET),
        GA_SYS_GADGET => (gadget.kind(), GTYP_SYSGADGET),
        GA_END_GADGET => (gadget.activation(), GACT_ENDGADGET),
        GA_IMMEDIATE => (gadget.activation(), GACT_IMMEDIATE),
        GA_REL_VERIFY => (gadget.activation(), GACT_RELVERIFY),
        GA_FOLLOW_MOUSE => (gadget.activation(), GACT_FOLLOWMOUSE),
        GA_RIGHT_BORDER => (gadget.activation(), GACT_RIGHTBORDER),
        GA_LEFT_BORDER => (gadget.activation(), GACT_LEFTBORDER),
        GA_TOP_BORDER => (gadget.activation(), GACT_TOPBORDER),
        GA_BOTTOM_BORDER => (gadget.activation(), GACT_BOTTOMBORDER),
        GA_TOGGLE_SELECT => (gadget.activation(), GACT_TOGGLESELECT),
        _ => return None,
    })
}

/// Whether setting an attribute may change how a gadget looks.
pub fn is_visible(tag: u32) -> bool {
    matches!(tag, GA_LEFT..=GA_DISABLED | GA_SELECTED | GA_INTUI_TEXT | GA_LABEL_IMAGE)
}

pub fn replace_bits(os: &mut Context, field: Ptr<u16>, mask: u16, bits: u16) {
    os.set(field, os.get(field) & !mask | bits & mask);
}

pub fn set(os: &mut Context, gadget: Ptr<Gadget>, tag: u32, data: u32) {
    let (extended, pointer) = (gadget.cast::<ExtGadget>(), Ptr::at(data));
    match tag {
        GA_LEFT..=GA_REL_HEIGHT => {
            let (index, is_relative) = ((tag - GA_LEFT) / 2, (tag - GA_LEFT) % 2 == 1);
            os.set(gadget.bounds().left().index(index), data as i16);
            switch(os, gadget.flags(), RELATIVE[index as usize], is_relative);
        }
        GA_TEXT => set_label(os, gadget, GFLG_LABELSTRING, pointer),
        GA_INTUI_TEXT => set_label(os, gadget, 0, pointer),
        GA_LABEL_IMAGE => set_label(os, gadget, GFLG_LABELIMAGE, pointer),
        GA_IMAGE | GA_BORDER => {
            os.set(gadget.gadget_render(), pointer);
            switch(os, gadget.flags(), GFLG_GADGIMAGE, tag == GA_IMAGE);
        }
        GA_SELECT_RENDER => {
            os.set(gadget.select_render(), pointer);
            if data != 0 {
                replace_bits(os, gadget.flags(), GFLG_GADGHIGHBITS, GFLG_GADGHIMAGE);
            }
        }
        GA_HIGHLIGHT => replace_bits(os, gadget.flags(), GFLG_GADGHIGHBITS, data as u16),
        GA_SYS_G_TYPE => replace_bits(os, gadget.kind(), GTYP_SYSTYPEMASK, data as u16),
        GA_ID => os.set(gadget.gadget_id(), data as u16),
        GA_USER_DATA => os.set(gadget.user_data(), pointer),
        GA_SPECIAL_INFO => os.set(gadget.special_info(), pointer),
        GA_NEXT => os.set(gadget.next(), pointer.cast()),
        GA_GADGET_HELP => switch(os, extended.more_flags(), GMORE_GADGETHELP, data != 0),
        GA_BOUNDS if data != 0 => {
            write_box(os, extended.bounds(), read_box(os, pointer.cast()));
            os.set_bits(extended.more_flags(), GMORE_BOUNDS);
        }
        _ => {
            if let Some((field, bit)) = flag(gadget, tag) {
                switch(os, field, bit, data != 0);
            }
        }
    }
}

fn set_label(os: &mut Context, gadget: Ptr<Gadget>, kind: u16, label: Ptr) {
    os.set(gadget.text(), label.cast());
    replace_bits(os, gadget.flags(), GFLG_LABELMASK, kind);
}

pub fn get(os: &Context, gadget: Ptr<Gadget>, tag: u32) -> Option<u32> {
    match tag {
        GA_LEFT..=GA_REL_HEIGHT => Some(os.get(gadget.bounds().left().index((tag - GA_LEFT) / 2)).raw()),
        GA_ID => Some(os.get(gadget.gadget_id()).into()),
        GA_USER_DATA => Some(os.get(gadget.user_data()).raw()),
        _ => flag(gadget, tag).map(|(field, bit)| (os.get(field) & bit != 0).into()),
    }
}
