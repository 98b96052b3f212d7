//! The structures, methods and attributes of BOOPSI. Intuition's own types come with them.

use spellbound_amiga::exec::List;
use spellbound_amiga::{Ptr, Text, layout};

use crate::graphics::raster_types::RastPort;
pub use crate::intuition::gadgets::types::*;
pub use crate::intuition::types::*;
use crate::utility::tags::{TAG_USER, TagItem};

pub const CLF_INLIST: u32 = 1;

pub const OM_NEW: u32 = 0x101;
pub const OM_DISPOSE: u32 = 0x102;
pub const OM_SET: u32 = 0x103;
pub const OM_GET: u32 = 0x104;
pub const OM_ADDTAIL: u32 = 0x105;
pub const OM_REMOVE: u32 = 0x106;
pub const OM_NOTIFY: u32 = 0x107;
pub const OM_UPDATE: u32 = 0x108;
pub const OM_ADDMEMBER: u32 = 0x109;
pub const OM_REMMEMBER: u32 = 0x10A;
pub const OPUF_INTERIM: u32 = 1;

pub const IM_DRAW: u32 = 0x202;
pub const IM_HITTEST: u32 = 0x203;
pub const IM_ERASE: u32 = 0x204;
pub const IM_DRAWFRAME: u32 = 0x206;
pub const IM_FRAMEBOX: u32 = 0x207;
pub const IM_HITFRAME: u32 = 0x208;
pub const IM_ERASEFRAME: u32 = 0x209;

pub const IDS_NORMAL: u32 = 0;
pub const IDS_SELECTED: u32 = 1;
pub const IDS_DISABLED: u32 = 2;
pub const IDS_INACTIVENORMAL: u32 = 5;
pub const IDS_INACTIVESELECTED: u32 = 6;
pub const IDS_INACTIVEDISABLED: u32 = 7;
pub const IDS_SELECTEDDISABLED: u32 = 8;

pub const CUSTOMIMAGEDEPTH: i16 = -1;
pub const FRAMEF_SPECIFY: u32 = 1;

pub const IA_DUMMY: u32 = TAG_USER + 0x2_0000;
pub const IA_LEFT: u32 = IA_DUMMY + 0x01;
pub const IA_WIDTH: u32 = IA_DUMMY + 0x03;
pub const IA_HEIGHT: u32 = IA_DUMMY + 0x04;
pub const IA_SUPPORTS_DISABLE: u32 = IA_DUMMY + 0x1A;

pub const TEXTPEN: u32 = 2;
pub const SHINEPEN: u32 = 3;
pub const SHADOWPEN: u32 = 4;
pub const FILLPEN: u32 = 5;
pub const FILLTEXTPEN: u32 = 6;
pub const BACKGROUNDPEN: u32 = 7;

layout! {
    /// `IClass`. It starts with a hook, whose node links the public classes.
    Class[52] {
        8 entry: Ptr,
        24 superclass: Ptr<Class>,
        28 id: Text,
        32 inst_offset: u16,
        34 inst_size: u16,
        40 subclass_count: u32,
        44 object_count: u32,
        48 flags: u32,
    }

    /// `_Object`, which lies just below an object. It starts with a `MinNode`.
    ObjectHeader[12] {
        8 class: Ptr<Class>,
    }

    /// Room for the message of any method.
    Msg[32] {
        0 method_id: u32,
    }

    /// `opUpdate`, and `opSet`, which lacks the flags.
    OpUpdate[16] {
        4 attr_list: Ptr<TagItem>,
        8 g_info: Ptr<GadgetInfo>,
        12 flags: u32,
    }

    OpGet[12] {
        4 attr_id: u32,
        8 storage: Ptr<u32>,
    }

    OpAddTail[8] {
        4 list: Ptr<List>,
    }

    OpMember[8] {
        4 object: Ptr,
    }

    ImpDraw[24] {
        4 rast_port: Ptr<RastPort>,
        8 offset: i16,
        12 state: u32,
        16 draw_info: Ptr<DrawInfo>,
        20 dimensions: i16,
    }

    ImpErase[16] {
        4 rast_port: Ptr<RastPort>,
        8 offset: i16,
        12 dimensions: i16,
    }

    ImpHitTest[12] {
        4 point: i16,
        8 dimensions: i16,
    }

    ImpFrameBox[20] {
        4 contents_box: Ptr<IBox>,
        8 frame_box: Ptr<IBox>,
        16 flags: u32,
    }
}
