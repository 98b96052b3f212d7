//! The structures and constants of layers.library.

use spellbound_amiga::exec::{List, SignalSemaphore};
use spellbound_amiga::{Ptr, layout};

use crate::graphics::raster_types::{BitMap, RastPort, Rectangle, Region};

pub const LAYERSIMPLE: u16 = 1;
pub const LAYERSMART: u16 = 2;
pub const LAYERSUPER: u16 = 4;
pub const LAYERUPDATING: u16 = 0x10;
pub const LAYERBACKDROP: u16 = 0x40;
pub const LAYERREFRESH: u16 = 0x80;

pub const NEWLAYERINFO_CALLED: u16 = 1;

/// In place of a backfill hook: leave the pixels as they are. NULL clears them.
pub const LAYERS_NOBACKFILL: Ptr = Ptr::at(1);

layout! {
    Layer[160] {
        0 front: Ptr<Layer>,
        4 back: Ptr<Layer>,
        8 clip_rect: Ptr<ClipRect>,
        12 rp: Ptr<RastPort>,
        16 bounds: Rectangle,
        28 priority: u16,
        30 flags: u16,
        32 super_bit_map: Ptr<BitMap>,
        36 super_clip_rect: Ptr<ClipRect>,
        40 window: Ptr,
        44 scroll_x: i16,
        46 scroll_y: i16,
        64 tiles: Ptr<ClipRect>,
        68 layer_info: Ptr<LayerInfo>,
        72 lock: SignalSemaphore,
        118 back_fill: Ptr,
        126 clip_region: Ptr<Region>,
        134 width: i16,
        136 height: i16,
        156 damage_list: Ptr<Region>,
    }

    ClipRect[40] {
        0 next: Ptr<ClipRect>,
        8 lobs: Ptr<Layer>,
        12 bit_map: Ptr<BitMap>,
        16 bounds: Rectangle,
        24 tile: Ptr<ClipRect>,
    }

    /// `Layer_Info`.
    LayerInfo[102] {
        0 top_layer: Ptr<Layer>,
        24 lock: SignalSemaphore,
        70 gs_head: List,
        88 flags: u16,
        90 fatten_count: i8,
        91 lock_layers_count: i8,
        94 blank_hook: Ptr,
    }

    /// What a backfill hook is told.
    BackFillMessage[20] {
        0 layer: Ptr<Layer>,
        4 bounds: Rectangle,
        12 offset_x: i32,
        16 offset_y: i32,
    }
}
