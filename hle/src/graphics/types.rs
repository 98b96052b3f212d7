//! The structures and constants of graphics.library.

use spellbound_amiga::exec::{Interrupt, Library, List, Message, Node, SignalSemaphore, Task};
use spellbound_amiga::{Ptr, layout};

use super::raster_types::{BitMap, Rectangle, TextFont};

pub const DISPLAY_NTSC: u16 = 1;
pub const DISPLAY_PAL: u16 = 4;
pub const DISPLAY_REALLY_PAL: u16 = 16;
/// `ChipRevBits0` with Alice and Lisa in use.
pub const CHIPREV_AA: u8 = 0x1F;

// The modes of a view or a viewport.
pub const LACE: u16 = 0x0004;
pub const SUPERHIRES: u16 = 0x0020;
pub const PFBA: u16 = 0x0040;
pub const EXTRA_HALFBRITE: u16 = 0x0080;
pub const DUALPF: u16 = 0x0400;
pub const HAM: u16 = 0x0800;
pub const VP_HIDE: u16 = 0x2000;
pub const SPRITES: u16 = 0x4000;
pub const HIRES: u16 = 0x8000;

// A colour map's `Flags`.
pub const COLORMAP_TRANSPARENCY: u8 = 0x01;
pub const COLORPLANE_TRANSPARENCY: u8 = 0x02;
pub const BORDER_BLANKING: u8 = 0x04;
pub const BORDER_NOTRANSPARENCY: u8 = 0x08;
pub const VIDEOCONTROL_BATCH: u8 = 0x10;
pub const USER_COPPER_CLIP: u8 = 0x20;
pub const BORDERSPRITES: u8 = 0x40;

// Its `AuxFlags`.
pub const CMAF_FULLPALETTE: u8 = 1;
pub const CMAF_NO_INTERMED_UPDATE: u8 = 2;
pub const CMAF_NO_COLOR_LOAD: u8 = 4;
pub const CMAF_DUALPF_DISABLE: u8 = 8;

pub const COLORMAP_TYPE_V39: u8 = 2;
pub const INVALID_ID: u32 = !0;

/// The view position at which a standard display starts.
pub const STANDARD_VIEW_X: i16 = 0x81;
pub const STANDARD_VIEW_Y: i16 = 0x2C;

layout! {
    GfxBase[544] {
        0 library: Library,
        34 acti_view: Ptr<View>,
        38 copinit: Ptr,
        42 cia: Ptr<Library>,
        50 lof_list: Ptr,
        54 shf_list: Ptr,
        58 blthd: Ptr<BltNode>,
        62 blttl: Ptr<BltNode>,
        74 vbsrv: Interrupt,
        96 timsrv: Interrupt,
        118 bltsrv: Interrupt,
        140 text_fonts: List,
        154 default_font: Ptr<TextFont>,
        158 modes: u16,
        164 system_bplcon0: u16,
        166 sprite_reserved: u8,
        170 blit_lock: i16,
        174 blit_wait_q: List,
        188 blit_owner: Ptr<Task>,
        192 tof_wait_q: List,
        206 display_flags: u16,
        208 simple_sprites: Ptr<Ptr<SimpleSprite>>,
        212 max_display_row: u16,
        214 max_display_column: u16,
        216 normal_display_rows: u16,
        218 normal_display_columns: u16,
        220 normal_dpmx: u16,
        222 normal_dpmy: u16,
        232 micros_per_line: u16,
        234 min_display_column: u16,
        236 chip_rev_bits0: u8,
        237 mem_type: u8,
        350 current_tot_rows: u16,
        352 current_tot_cclks: u16,
        380 current_monitor: Ptr<MonitorSpec>,
        384 monitor_list: List,
        398 default_monitor: Ptr<MonitorSpec>,
        402 monitor_list_semaphore: Ptr<SignalSemaphore>,
        412 acti_view_cpr_semaphore: Ptr<SignalSemaphore>,
        416 util_base: Ptr<Library>,
        420 exec_base: Ptr,
        444 sprite_width: u16,
        456 layers_base: Ptr<Library>,
        488 natural_monitor: Ptr<MonitorSpec>,
        496 ext_sprites: u8,
        500 vb_counter: u32,
        504 hash_table_semaphore: Ptr<SignalSemaphore>,
        508 chunky_to_planar: Ptr,
    }

    View[18] {
        0 view_port: Ptr<ViewPort>,
        4 lof_cpr_list: Ptr<CprList>,
        8 shf_cpr_list: Ptr<CprList>,
        12 dy_offset: i16,
        14 dx_offset: i16,
        16 modes: u16,
    }

    ViewPort[40] {
        0 next: Ptr<ViewPort>,
        4 color_map: Ptr<ColorMap>,
        8 dsp_ins: Ptr<CopList>,
        12 spr_ins: Ptr<CopList>,
        16 clr_ins: Ptr<CopList>,
        20 u_cop_ins: Ptr<UCopList>,
        24 d_width: i16,
        26 d_height: i16,
        28 dx_offset: i16,
        30 dy_offset: i16,
        32 modes: u16,
        34 sprite_priorities: u8,
        36 ras_info: Ptr<RasInfo>,
    }

    RasInfo[12] {
        0 next: Ptr<RasInfo>,
        4 bit_map: Ptr<BitMap>,
        8 rx_offset: i16,
        10 ry_offset: i16,
    }

    ColorMap[52] {
        0 flags: u8,
        1 kind: u8,
        2 count: u16,
        4 color_table: Ptr<u16>,
        8 vpe: Ptr<ViewPortExtra>,
        12 low_color_bits: Ptr<u16>,
        16 transparency_plane: u8,
        17 sprite_resolution: i8,
        18 sprite_res_default: i8,
        19 aux_flags: u8,
        20 vp: Ptr<ViewPort>,
        24 normal_display_info: Ptr,
        28 coerce_display_info: Ptr,
        32 batch_items: Ptr,
        36 vp_mode_id: u32,
        40 pal_extra: Ptr<PaletteExtra>,
        44 sprite_base_even: u16,
        46 sprite_base_odd: u16,
        48 bp_0_base: u16,
        50 bp_1_base: u16,
    }

    PaletteExtra[68] {
        0 semaphore: SignalSemaphore,
        48 n_free: u16,
        52 n_shared: u16,
        54 ref_cnt: Ptr<u16>,
        62 view_port: Ptr<ViewPort>,
        66 sharable_colors: u16,
    }

    /// A block of intermediate Copper instructions.
    CopList[38] {
        0 next: Ptr<CopList>,
        8 view_port: Ptr<ViewPort>,
        12 cop_ins: Ptr<CopIns>,
        16 cop_ptr: Ptr<CopIns>,
        20 cop_l_start: Ptr<u16>,
        24 cop_s_start: Ptr<u16>,
        28 count: u16,
        30 max_count: u16,
    }

    CopIns[6] {
        0 op_code: u16,
        2 next_list: Ptr<CopList>,
        2 v_wait_pos: i16,
        2 dest_addr: u16,
        4 h_wait_pos: u16,
        4 dest_data: u16,
    }

    UCopList[12] {
        0 next: Ptr<UCopList>,
        4 first_cop_list: Ptr<CopList>,
        8 cop_list: Ptr<CopList>,
    }

    DBufInfo[84] {
        8 safe_message: Message,
        40 disp_message: Message,
    }

    SimpleSprite[12] {
        0 pos_ctl_data: Ptr<u16>,
        4 height: u16,
        6 x: i16,
        8 y: i16,
        10 num: i16,
    }

    ExtSprite[16] {
        0 simple: SimpleSprite,
        12 word_width: u16,
        14 flags: u16,
    }

    /// `bltnode`: a queued blit.
    BltNode[18] {
        0 next: Ptr<BltNode>,
        4 function: Ptr,
        8 stat: u8,
        12 beam_sync: i16,
        14 cleanup: Ptr,
    }

    ExtendedNode[28] {
        0 node: Node,
        14 subsystem: u8,
        15 subtype: u8,
        16 library: Ptr<GfxBase>,
        24 associate: Ptr,
    }

    ViewExtra[34] {
        28 monitor: Ptr<MonitorSpec>,
    }

    ViewPortExtra[66] {
        28 display_clip: Rectangle,
    }

    MonitorSpec[160] {
        0 node: Node,
        24 flags: u16,
        26 ratio_h: i32,
        30 ratio_v: i32,
        34 total_rows: u16,
        36 total_color_clocks: u16,
        38 denise_max_display_column: u16,
        40 beam_con0: u16,
        42 min_row: u16,
        48 open_count: u16,
        62 x_offset: u16,
        66 legal_view: Rectangle,
        82 denise_min_display_column: u16,
        88 display_info_data_base: List,
        102 semaphore: SignalSemaphore,
    }

    /// `cprlist`: a finished Copper list.
    CprList[10] {
        0 next: Ptr<CprList>,
        4 start: Ptr,
        8 max_count: i16,
    }
}
