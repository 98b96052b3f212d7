//! The structures and constants of bitmaps, rastports, fonts and regions.

use spellbound_amiga::exec::Message;
use spellbound_amiga::{Ptr, Text, layout};

use super::gels::types::GelsInfo;
use crate::layers::types::Layer;

pub const BMF_CLEAR: u32 = 1;
pub const BMF_DISPLAYABLE: u32 = 2;
pub const BMF_INTERLEAVED: u32 = 4;
pub const BMF_STANDARD: u32 = 8;

pub const JAM1: u8 = 0;
pub const JAM2: u8 = 1;
pub const COMPLEMENT: u8 = 2;
pub const INVERSVID: u8 = 4;

pub const FRST_DOT: u16 = 1;
pub const AREAOUTLINE: u16 = 8;

pub const FSF_UNDERLINED: u8 = 1;
pub const FSF_BOLD: u8 = 2;
pub const FSF_ITALIC: u8 = 4;
pub const FSF_EXTENDED: u8 = 8;
pub const FSF_COLORFONT: u8 = 0x40;
pub const FSF_TAGGED: u8 = 0x80;

pub const FPF_ROMFONT: u8 = 1;
pub const FPF_DISKFONT: u8 = 2;
pub const FPF_REVPATH: u8 = 4;
pub const FPF_TALLDOT: u8 = 8;
pub const FPF_WIDEDOT: u8 = 0x10;
pub const FPF_DESIGNED: u8 = 0x40;
pub const FPF_REMOVED: u8 = 0x80;

layout! {
    /// Both corners are inside it.
    Rectangle[8] {
        0 min_x: i16,
        2 min_y: i16,
        4 max_x: i16,
        6 max_y: i16,
    }

    BitMap[40] {
        0 bytes_per_row: u16,
        2 rows: u16,
        4 flags: u8,
        5 depth: u8,
        6 pad: u16,
        8 planes: Ptr,
    }

    RastPort[100] {
        0 layer: Ptr<Layer>,
        4 bit_map: Ptr<BitMap>,
        8 area_ptrn: Ptr<u16>,
        12 tmp_ras: Ptr<TmpRas>,
        16 area_info: Ptr<AreaInfo>,
        20 gels_info: Ptr<GelsInfo>,
        24 mask: u8,
        25 fg_pen: u8,
        26 bg_pen: u8,
        27 aol_pen: u8,
        28 draw_mode: u8,
        29 area_pt_sz: i8,
        30 lin_pat_cnt: u8,
        32 flags: u16,
        34 line_ptrn: u16,
        36 cp_x: i16,
        38 cp_y: i16,
        40 minterms: u8,
        52 font: Ptr<TextFont>,
        56 algo_style: u8,
        57 tx_flags: u8,
        58 tx_height: u16,
        60 tx_width: u16,
        62 tx_baseline: u16,
        64 tx_spacing: i16,
    }

    TmpRas[8] {
        0 ras_ptr: Ptr,
        4 size: u32,
    }

    AreaInfo[24] {
        0 vctr_tbl: Ptr<i16>,
        4 vctr_ptr: Ptr<i16>,
        8 flag_tbl: Ptr,
        12 flag_ptr: Ptr,
        16 count: i16,
        18 max_count: i16,
        20 first_x: i16,
        22 first_y: i16,
    }

    TextAttr[8] {
        0 name: Text,
        4 y_size: u16,
        6 style: u8,
        7 flags: u8,
    }

    TextFont[52] {
        0 message: Message,
        14 extension: Ptr<TextFontExtension>,
        20 y_size: u16,
        22 style: u8,
        23 flags: u8,
        24 x_size: u16,
        26 baseline: u16,
        28 bold_smear: u16,
        30 accessors: u16,
        32 lo_char: u8,
        33 hi_char: u8,
        34 char_data: Ptr,
        38 modulo: u16,
        40 char_loc: Ptr<u32>,
        44 char_space: Ptr<i16>,
        48 char_kern: Ptr<i16>,
    }

    ColorTextFont[96] {
        52 flags: u16,
        54 depth: u8,
        55 fg_color: u8,
        58 plane_pick: u8,
        59 plane_on_off: u8,
        60 color_font_colors: Ptr,
        64 char_data: Ptr,
    }

    TextFontExtension[24] {
        0 match_word: u16,
        3 flags1: u8,
        4 back_ptr: Ptr<TextFont>,
        8 orig_reply_port: Ptr,
        12 tags: Ptr<u32>,
    }

    /// `TextExtent`.
    Extent[12] {
        0 width: i16,
        2 height: u16,
        4 extent: Rectangle,
    }

    Region[12] {
        0 bounds: Rectangle,
        8 region_rectangle: Ptr<RegionRectangle>,
    }

    /// Its bounds are relative to the top left corner of its region's.
    RegionRectangle[16] {
        0 next: Ptr<RegionRectangle>,
        4 prev: Ptr<RegionRectangle>,
        8 bounds: Rectangle,
    }

    BitScaleArgs[48] {
        0 src_x: u16,
        2 src_y: u16,
        4 src_width: u16,
        6 src_height: u16,
        8 x_src_factor: u16,
        10 y_src_factor: u16,
        12 dest_x: u16,
        14 dest_y: u16,
        16 dest_width: u16,
        18 dest_height: u16,
        20 x_dest_factor: u16,
        22 y_dest_factor: u16,
        24 src_bit_map: Ptr<BitMap>,
        28 dest_bit_map: Ptr<BitMap>,
    }
}
