//! The structures and constants of console.device.

use spellbound_amiga::exec::{CMD_NONSTD, MsgPort};
use spellbound_amiga::{Ptr, layout};

use crate::graphics::raster_types::{RastPort, TextFont};
use crate::intuition::types::Window;
use crate::keymap::KeyMap;

pub const CONU_LIBRARY: i32 = -1;
pub const CONU_STANDARD: i32 = 0;
pub const CONU_CHARMAP: i32 = 1;
pub const CONU_SNIPMAP: i32 = 3;
pub const CONFLAG_NODRAW_ON_NEWSIZE: u32 = 1;

pub const CD_ASKKEYMAP: u16 = CMD_NONSTD;
pub const CD_SETKEYMAP: u16 = CMD_NONSTD + 1;
pub const CD_ASKDEFAULTKEYMAP: u16 = CMD_NONSTD + 2;
pub const CD_SETDEFAULTKEYMAP: u16 = CMD_NONSTD + 3;

layout! {
    /// The rastport past its public size is ours, so that drawing leaves the window's own as it is.
    ConUnit[396] {
        0 port: MsgPort,
        34 window: Ptr<Window>,
        38 x_cp: i16,
        40 y_cp: i16,
        42 x_max: i16,
        44 y_max: i16,
        46 x_r_size: i16,
        48 y_r_size: i16,
        50 x_r_origin: i16,
        52 y_r_origin: i16,
        54 x_r_extant: i16,
        56 y_r_extant: i16,
        58 x_min_shrink: i16,
        60 y_min_shrink: i16,
        62 x_ccp: i16,
        64 y_ccp: i16,
        66 key_map: KeyMap,
        98 tab_stops: u16,
        258 mask: u8,
        259 fg_pen: u8,
        260 bg_pen: u8,
        261 aol_pen: u8,
        262 draw_mode: u8,
        276 font: Ptr<TextFont>,
        280 algo_style: u8,
        282 tx_height: u16,
        284 tx_width: u16,
        286 tx_baseline: u16,
        290 modes: u8,
        293 raw_events: u8,
        296 rast_port: RastPort,
    }
}
