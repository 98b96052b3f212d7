//! The structures and tags of `libraries/reqtools.h`. Fields past a structure's public size are ours.

use spellbound_amiga::exec::{Library, SignalSemaphore};
use spellbound_amiga::{Ptr, Text, layout};

use crate::graphics::raster_types::TextAttr;
use crate::utility::tags::TAG_USER;

pub const RT_FILEREQ: u32 = 0;
pub const RT_FONTREQ: u32 = 2;
pub const RT_SCREENMODEREQ: u32 = 3;

pub const RT_WINDOW: u32 = TAG_USER + 1;
pub const RT_IDCMP_FLAGS: u32 = TAG_USER + 2;
pub const RT_PUB_SCR_NAME: u32 = TAG_USER + 6;
pub const RT_SCREEN: u32 = TAG_USER + 7;
pub const RT_REQ_HANDLER: u32 = TAG_USER + 8;
pub const RT_WAIT_POINTER: u32 = TAG_USER + 10;
pub const RT_UNDERSCORE: u32 = TAG_USER + 11;
pub const RT_SHARE_IDCMP: u32 = TAG_USER + 12;
pub const RT_LOCK_WINDOW: u32 = TAG_USER + 13;
pub const RT_TEXT_ATTR: u32 = TAG_USER + 15;
pub const RT_INTUI_MSG_FUNC: u32 = TAG_USER + 16;
pub const RTEZ_REQ_TITLE: u32 = TAG_USER + 20;

// A string's requester shares these with a number's.
pub const RTGL_MIN: u32 = TAG_USER + 30;
pub const RTGL_MAX: u32 = TAG_USER + 31;
pub const RTGL_WIDTH: u32 = TAG_USER + 32;
pub const RTGL_SHOW_DEFAULT: u32 = TAG_USER + 33;
pub const RTGL_GAD_FMT: u32 = TAG_USER + 34;
pub const RTGL_GAD_FMT_ARGS: u32 = TAG_USER + 35;
pub const RTGL_TEXT_FMT: u32 = TAG_USER + 38;
pub const RTGL_TEXT_FMT_ARGS: u32 = TAG_USER + 39;
pub const RTGS_ALLOW_EMPTY: u32 = TAG_USER + 80;

// The font and screen mode requesters share the flags, the height, the text and the filter.
pub const RTFI_FLAGS: u32 = TAG_USER + 40;
pub const RTFI_HEIGHT: u32 = TAG_USER + 41;
pub const RTFI_OK_TEXT: u32 = TAG_USER + 42;
pub const RTFI_VOLUME_REQUEST: u32 = TAG_USER + 43;
pub const RTFI_FILTER_FUNC: u32 = TAG_USER + 44;
pub const RTFI_ALLOW_EMPTY: u32 = TAG_USER + 45;
pub const RTFI_DIR: u32 = TAG_USER + 50;
pub const RTFI_MATCH_PAT: u32 = TAG_USER + 51;

pub const RTFO_MIN_HEIGHT: u32 = TAG_USER + 61;
pub const RTFO_MAX_HEIGHT: u32 = TAG_USER + 62;
pub const RTFO_FONT_NAME: u32 = TAG_USER + 63;
pub const RTFO_FONT_HEIGHT: u32 = TAG_USER + 64;
pub const RTFO_FONT_STYLE: u32 = TAG_USER + 65;
pub const RTFO_FONT_FLAGS: u32 = TAG_USER + 66;

pub const RTSC_MODE_FROM_SCREEN: u32 = TAG_USER + 80;
pub const RTSC_DISPLAY_ID: u32 = TAG_USER + 81;
pub const RTSC_DISPLAY_WIDTH: u32 = TAG_USER + 82;
pub const RTSC_DISPLAY_HEIGHT: u32 = TAG_USER + 83;
pub const RTSC_DISPLAY_DEPTH: u32 = TAG_USER + 84;
pub const RTSC_OVERSCAN_TYPE: u32 = TAG_USER + 85;
pub const RTSC_AUTO_SCROLL: u32 = TAG_USER + 86;
pub const RTSC_PROPERTY_FLAGS: u32 = TAG_USER + 90;
pub const RTSC_PROPERTY_MASK: u32 = TAG_USER + 91;
/// The first and the last of six limits, which are in the same order as asl.library's.
pub const RTSC_MIN_WIDTH: u32 = TAG_USER + 92;
pub const RTSC_MAX_DEPTH: u32 = TAG_USER + 97;

pub const FREQF_MULTISELECT: u32 = 1;
pub const FREQF_SAVE: u32 = 1 << 1;
pub const FREQF_NOFILES: u32 = 1 << 3;
pub const FREQF_PATGAD: u32 = 1 << 4;
pub const FREQF_FIXEDWIDTH: u32 = 1 << 5;
pub const FREQF_STYLE: u32 = 1 << 10;
pub const SCREQF_SIZEGADS: u32 = 1 << 13;
pub const SCREQF_DEPTHGAD: u32 = 1 << 14;
pub const SCREQF_NONSTDMODES: u32 = 1 << 15;
pub const SCREQF_GUIMODES: u32 = 1 << 16;
pub const SCREQF_AUTOSCROLLGAD: u32 = 1 << 18;
pub const SCREQF_OVERSCANGAD: u32 = 1 << 19;

pub const REQPOS_POINTER: u32 = 0;
pub const REQPOS_CENTERWIN: u32 = 1;
pub const REQPOS_CENTERSCR: u32 = 2;
pub const REQPOS_TOPLEFTWIN: u32 = 3;

pub const OK_TEXT_SIZE: u32 = 32;

layout! {
    /// `libraries` are Intuition, graphics, dos, gadtools and utility.
    ReqToolsBase[236] {
        42 libraries: Ptr<Library>,
        82 prefs: ReqToolsPrefs,
    }

    ReqToolsPrefs[150] {
        0 size: u32,
        4 semaphore: SignalSemaphore,
    }

    /// `rtFileRequester`, `rtFontRequester` and `rtScreenModeRequester`, which differ from offset 16 to 24.
    Request[608] {
        8 flags: u32,
        16 dir: Text,
        20 match_pat: Text,
        16 attr: TextAttr,
        16 display_id: u32,
        20 display_width: u16,
        22 display_height: u16,
        28 sharing: Sharing,
        50 req_height: u16,
        52 display_depth: u16,
        54 overscan_type: u16,
        56 auto_scroll: u32,
        60 kind: u32,
        64 name: u8,
        320 pattern: u8,
        576 ok_text: u8,
    }

    ReqInfo[40] {
        8 width: u32,
        12 title: Text,
        24 sharing: Sharing,
    }

    /// How a requester treats the program's window.
    Sharing[16] {
        0 wait_pointer: u32,
        4 lock_window: u32,
        8 share_idcmp: u32,
        12 intui_msg_func: u32,
    }

    FileList[12] {
        0 next: Ptr<FileList>,
        4 length: u32,
        8 name: Text,
    }
}
