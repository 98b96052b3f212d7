//! The structures and constants of gadgets, from `intuition.h`, `cghooks.h`, `sghooks.h` and `gadgetclass.h`.

use spellbound_amiga::{Ptr, layout};

use crate::devices::input_events::InputEvent;
use crate::graphics::raster_types::{RastPort, TextFont};
use crate::intuition::types::{DrawInfo, Gadget, IBox, Requester, Screen, Window};
use crate::layers::types::Layer;

pub const GFLG_GADGHIGHBITS: u16 = 0x0003;
pub const GFLG_GADGHCOMP: u16 = 0x0000;
pub const GFLG_GADGHBOX: u16 = 0x0001;
pub const GFLG_GADGHIMAGE: u16 = 0x0002;
pub const GFLG_GADGHNONE: u16 = 0x0003;
pub const GFLG_GADGIMAGE: u16 = 0x0004;
pub const GFLG_RELBOTTOM: u16 = 0x0008;
pub const GFLG_RELRIGHT: u16 = 0x0010;
pub const GFLG_RELWIDTH: u16 = 0x0020;
pub const GFLG_RELHEIGHT: u16 = 0x0040;
pub const GFLG_SELECTED: u16 = 0x0080;
pub const GFLG_DISABLED: u16 = 0x0100;
pub const GFLG_TABCYCLE: u16 = 0x0200;
pub const GFLG_STRINGEXTEND: u16 = 0x0400;
pub const GFLG_IMAGEDISABLE: u16 = 0x0800;
pub const GFLG_LABELMASK: u16 = 0x3000;
pub const GFLG_LABELSTRING: u16 = 0x1000;
pub const GFLG_LABELIMAGE: u16 = 0x2000;
pub const GFLG_RELSPECIAL: u16 = 0x4000;
pub const GFLG_EXTENDED: u16 = 0x8000;

pub const GACT_RELVERIFY: u16 = 0x0001;
pub const GACT_IMMEDIATE: u16 = 0x0002;
pub const GACT_ENDGADGET: u16 = 0x0004;
pub const GACT_FOLLOWMOUSE: u16 = 0x0008;
pub const GACT_RIGHTBORDER: u16 = 0x0010;
pub const GACT_LEFTBORDER: u16 = 0x0020;
pub const GACT_TOPBORDER: u16 = 0x0040;
pub const GACT_BOTTOMBORDER: u16 = 0x0080;
pub const GACT_TOGGLESELECT: u16 = 0x0100;
pub const GACT_STRINGCENTER: u16 = 0x0200;
pub const GACT_STRINGRIGHT: u16 = 0x0400;
pub const GACT_LONGINT: u16 = 0x0800;
pub const GACT_ALTKEYMAP: u16 = 0x1000;
pub const GACT_BOOLEXTEND: u16 = 0x2000;
pub const GACT_STRINGEXTEND: u16 = 0x2000;
pub const GACT_ACTIVEGADGET: u16 = 0x4000;

pub const GTYP_GTYPEMASK: u16 = 0x0007;
pub const GTYP_BOOLGADGET: u16 = 1;
pub const GTYP_PROPGADGET: u16 = 3;
pub const GTYP_STRGADGET: u16 = 4;
pub const GTYP_CUSTOMGADGET: u16 = 5;
pub const GTYP_SYSTYPEMASK: u16 = 0x00F0;
pub const GTYP_CLOSE: u16 = 0x0080;
pub const GTYP_REQGADGET: u16 = 0x1000;
pub const GTYP_GZZGADGET: u16 = 0x2000;
pub const GTYP_SYSGADGET: u16 = 0x8000;

pub const GMORE_BOUNDS: u32 = 1;
pub const GMORE_GADGETHELP: u32 = 2;

pub const BOOLMASK: u16 = 1;

pub const AUTOKNOB: u16 = 0x0001;
pub const FREEHORIZ: u16 = 0x0002;
pub const FREEVERT: u16 = 0x0004;
pub const PROPBORDERLESS: u16 = 0x0008;
pub const PROPNEWLOOK: u16 = 0x0010;
pub const KNOBHIT: u16 = 0x0100;
pub const MAXBODY: u16 = 0xFFFF;
pub const MAXPOT: u16 = 0xFFFF;

pub const SGM_REPLACE: u32 = 1 << 0;
pub const SGM_FIXEDFIELD: u32 = 1 << 1;
pub const SGM_NOFILTER: u32 = 1 << 2;
pub const SGM_LONGINT: u32 = 1 << 6;
pub const SGM_EXITHELP: u32 = 1 << 7;

pub const GM_HITTEST: u32 = 0;
pub const GM_RENDER: u32 = 1;
pub const GM_GOACTIVE: u32 = 2;
pub const GM_HANDLEINPUT: u32 = 3;
pub const GM_GOINACTIVE: u32 = 4;
pub const GM_HELPTEST: u32 = 5;
pub const GM_LAYOUT: u32 = 6;

pub const GMR_GADGETHIT: u32 = 4;
pub const GMR_HELPHIT: u32 = !0;
pub const GMR_MEACTIVE: u32 = 0;
pub const GMR_NOREUSE: u32 = 1 << 1;
pub const GMR_REUSE: u32 = 1 << 2;
pub const GMR_VERIFY: u32 = 1 << 3;
pub const GMR_NEXTACTIVE: u32 = 1 << 4;
pub const GMR_PREVACTIVE: u32 = 1 << 5;

pub const GREDRAW_TOGGLE: u32 = 0;
pub const GREDRAW_REDRAW: u32 = 1;
pub const GREDRAW_UPDATE: u32 = 2;

layout! {
    ExtGadget[56] {
        0 gadget: Gadget,
        44 more_flags: u32,
        48 bounds: IBox,
    }

    /// The domain's corner is in the window's coordinates. It is the origin of the gadget's own.
    GadgetInfo[58] {
        0 screen: Ptr<Screen>,
        4 window: Ptr<Window>,
        8 requester: Ptr<Requester>,
        12 rast_port: Ptr<RastPort>,
        16 layer: Ptr<Layer>,
        20 domain: IBox,
        28 detail_pen: u8,
        29 block_pen: u8,
        30 draw_info: Ptr<DrawInfo>,
    }

    BoolInfo[10] {
        0 flags: u16,
        2 mask: Ptr,
    }

    PropInfo[22] {
        0 flags: u16,
        2 horiz_pot: u16,
        4 vert_pot: u16,
        6 horiz_body: u16,
        8 vert_body: u16,
        10 c_width: u16,
        12 c_height: u16,
        14 h_pot_res: u16,
        16 v_pot_res: u16,
        18 left_border: u16,
        20 top_border: u16,
    }

    StringInfo[36] {
        0 buffer: Ptr,
        4 undo_buffer: Ptr,
        8 buffer_pos: i16,
        10 max_chars: i16,
        12 disp_pos: i16,
        14 undo_pos: i16,
        16 num_chars: i16,
        18 disp_count: i16,
        20 c_left: i16,
        22 c_top: i16,
        24 extension: Ptr<StringExtend>,
        28 long_int: i32,
        32 alt_key_map: Ptr,
    }

    /// Each pair of pens is for the text and then its background.
    StringExtend[36] {
        0 font: Ptr<TextFont>,
        4 pens: u8,
        6 active_pens: u8,
        8 initial_modes: u32,
        12 edit_hook: Ptr,
        16 work_buffer: Ptr,
    }

    SGWork[44] {
        0 gadget: Ptr<Gadget>,
        4 string_info: Ptr<StringInfo>,
        8 work_buffer: Ptr,
        12 prev_buffer: Ptr,
        16 modes: u32,
        20 event: Ptr<InputEvent>,
        24 code: u16,
        26 buffer_pos: i16,
        28 num_chars: i16,
        30 actions: u32,
        34 long_int: i32,
        38 gadget_info: Ptr<GadgetInfo>,
        42 edit_op: u16,
    }

    /// How every `GM_` message starts.
    GpMessage[8] {
        0 method: u32,
        4 info: Ptr<GadgetInfo>,
    }

    /// Also for `GM_HELPTEST`. The mouse's x and y count from the gadget's corner.
    GpHitTest[12] {
        0 method: u32,
        4 info: Ptr<GadgetInfo>,
        8 mouse: i16,
    }

    GpRender[16] {
        0 method: u32,
        4 info: Ptr<GadgetInfo>,
        8 rast_port: Ptr<RastPort>,
        12 redraw: u32,
    }

    /// For `GM_GOACTIVE` and `GM_HANDLEINPUT`. The event is NULL after `ActivateGadget` or a tab.
    GpInput[24] {
        0 method: u32,
        4 info: Ptr<GadgetInfo>,
        8 event: Ptr<InputEvent>,
        12 termination: Ptr<u32>,
        16 mouse: i16,
        20 tablet_data: Ptr,
    }

    GpGoInactive[12] {
        0 method: u32,
        4 info: Ptr<GadgetInfo>,
        8 abort: u32,
    }

    GpLayout[12] {
        0 method: u32,
        4 info: Ptr<GadgetInfo>,
        8 initial: u32,
    }
}
