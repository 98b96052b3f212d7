//! The structures and tags of `libraries/asl.h`. Fields past a structure's public size are ours.

use spellbound_amiga::dos::FileLock;
use spellbound_amiga::exec::Node;
use spellbound_amiga::{Bptr, Ptr, Text, layout};

use crate::graphics::raster_types::TextAttr;
use crate::intuition::types::IBox;
use crate::utility::tags::TAG_USER;

pub const ASL_TB: u32 = TAG_USER + 0x8_0000;

// These mean the same to every kind of requester.
pub const ASL_TITLE_TEXT: u32 = ASL_TB + 1;
pub const ASL_WINDOW: u32 = ASL_TB + 2;
pub const ASL_LEFT_EDGE: u32 = ASL_TB + 3;
pub const ASL_WIDTH: u32 = ASL_TB + 5;
pub const ASL_HEIGHT: u32 = ASL_TB + 6;
pub const ASL_HOOK_FUNC: u32 = ASL_TB + 7;
pub const ASL_POSITIVE_TEXT: u32 = ASL_TB + 18;
pub const ASL_NEGATIVE_TEXT: u32 = ASL_TB + 19;
pub const ASL_FUNC_FLAGS: u32 = ASL_TB + 20;
pub const ASL_SCREEN: u32 = ASL_TB + 40;
pub const ASL_PUB_SCREEN_NAME: u32 = ASL_TB + 41;
pub const ASL_PRIVATE_IDCMP: u32 = ASL_TB + 42;
pub const ASL_SLEEP_WINDOW: u32 = ASL_TB + 43;
pub const ASL_FILTER_FUNC: u32 = ASL_TB + 49;
pub const ASL_TEXT_ATTR: u32 = ASL_TB + 51;
pub const ASL_USER_DATA: u32 = ASL_TB + 52;
pub const ASL_INTUI_MSG_FUNC: u32 = ASL_TB + 70;

// Settings for reqtools.library, which a program's tag list cannot reach.
/// What hooks are given in place of the requester. With it, a file's filter gets a `FileInfoBlock`.
pub const OWNER: u32 = 1;
pub const IS_CENTRED: u32 = 2;
pub const STARTS_WITH_VOLUMES: u32 = 3;
/// Narrower screen modes are left out.
pub const MIN_MODE_WIDTH: u32 = 4;

/// The flags that turn `ASL_HookFunc` on, for files and for fonts.
pub const FRF_INTUIFUNC: u32 = 1 << 6;
pub const FRF_FILTERFUNC: u32 = 1 << 7;

/// The size of each buffer for a name, a path or a pattern.
pub const TEXT_SIZE: u32 = 256;

layout! {
    FileRequester[824] {
        4 file: Text,
        8 drawer: Text,
        22 bounds: IBox,
        32 num_args: u32,
        36 arg_list: Ptr<WbArg>,
        40 user_data: u32,
        52 pattern: Text,
        56 buffers: u8,
    }

    FontRequester[300] {
        8 attr: TextAttr,
        16 front_pen: u8,
        17 back_pen: u8,
        18 draw_mode: u8,
        20 user_data: u32,
        24 bounds: IBox,
        32 t_attr: TextAttr,
        44 name: u8,
    }

    ScreenModeRequester[48] {
        0 display_id: u32,
        4 display_width: u32,
        8 display_height: u32,
        12 display_depth: u16,
        14 overscan_type: u16,
        16 auto_scroll: u16,
        18 bit_map_width: u32,
        22 bit_map_height: u32,
        26 bounds: IBox,
        36 info_left_edge: i16,
        38 info_top_edge: i16,
        44 user_data: u32,
    }

    /// It holds a `DimensionInfo`. Each overscan is a `Rectangle`.
    DisplayMode[106] {
        0 node: Node,
        18 display_id: u32,
        30 max_depth: u16,
        48 max_overscan: i16,
        56 video_overscan: i16,
        64 text_overscan: i16,
        72 standard_overscan: i16,
        102 property_flags: u32,
    }

    /// Buttons are numbered from 1.
    PromptRequester[276] {
        0 bounds: IBox,
        8 user_data: u32,
        12 button: u32,
        20 text: u8,
    }

    WbArg[8] {
        0 lock: Bptr<FileLock>,
        4 name: Text,
    }
}
