//! The structures and constants of intuition.library. Fields past a structure's public size are ours.

use spellbound_amiga::exec::{Library, List, Message, MsgPort, Node, SignalSemaphore, Task};
use spellbound_amiga::{Ptr, Text, layout};

use crate::graphics::raster_types::{BitMap, RastPort, Rectangle, TextAttr, TextFont};
use crate::graphics::types::{DBufInfo, RasInfo, View, ViewExtra, ViewPort, ViewPortExtra};
use crate::layers::types::{Layer, LayerInfo};

pub const SCREENTYPE: u16 = 0x000F;
pub const WBENCHSCREEN: u16 = 1;
pub const PUBLICSCREEN: u16 = 2;
pub const CUSTOMSCREEN: u16 = 15;
pub const SHOWTITLE: u16 = 0x0010;
pub const BEEPING: u16 = 0x0020;
pub const CUSTOMBITMAP: u16 = 0x0040;
pub const SCREENBEHIND: u16 = 0x0080;
pub const SCREENQUIET: u16 = 0x0100;
pub const SCREENHIRES: u16 = 0x0200;
pub const PENSHARED: u16 = 0x0400;
pub const NS_EXTENDED: u16 = 0x1000;
pub const AUTOSCROLL: u16 = 0x4000;
pub const PUBLIC_SCREEN_SIZE: u32 = 346;

pub const PSNF_PRIVATE: u16 = 1;
pub const MAXPUBSCREENNAME: u32 = 139;

pub const BARDETAILPEN: u32 = 9;
pub const BARBLOCKPEN: u32 = 10;
pub const BARTRIMPEN: u32 = 11;
pub const NUMDRIPENS: usize = 12;
pub const DRIF_NEWLOOK: u32 = 1;

pub const WFLG_SIZEGADGET: u32 = 0x1;
pub const WFLG_DRAGBAR: u32 = 0x2;
pub const WFLG_DEPTHGADGET: u32 = 0x4;
pub const WFLG_CLOSEGADGET: u32 = 0x8;
pub const WFLG_SIZEBRIGHT: u32 = 0x10;
pub const WFLG_SIZEBBOTTOM: u32 = 0x20;
pub const WFLG_SIMPLE_REFRESH: u32 = 0x40;
pub const WFLG_SUPER_BITMAP: u32 = 0x80;
pub const WFLG_BACKDROP: u32 = 0x100;
pub const WFLG_REPORTMOUSE: u32 = 0x200;
pub const WFLG_GIMMEZEROZERO: u32 = 0x400;
pub const WFLG_BORDERLESS: u32 = 0x800;
pub const WFLG_ACTIVATE: u32 = 0x1000;
pub const WFLG_WINDOWACTIVE: u32 = 0x2000;
pub const WFLG_MENUSTATE: u32 = 0x8000;
pub const WFLG_RMBTRAP: u32 = 0x1_0000;
pub const WFLG_NOCAREREFRESH: u32 = 0x2_0000;
pub const WFLG_NW_EXTENDED: u32 = 0x4_0000;
pub const WFLG_NEWLOOKMENUS: u32 = 0x20_0000;
pub const WFLG_WINDOWREFRESH: u32 = 0x100_0000;
pub const WFLG_VISITOR: u32 = 0x800_0000;
pub const WFLG_ZOOMED: u32 = 0x1000_0000;
pub const WFLG_HASZOOM: u32 = 0x2000_0000;

pub const IDCMP_SIZEVERIFY: u32 = 0x1;
pub const IDCMP_NEWSIZE: u32 = 0x2;
pub const IDCMP_REFRESHWINDOW: u32 = 0x4;
pub const IDCMP_MOUSEBUTTONS: u32 = 0x8;
pub const IDCMP_MOUSEMOVE: u32 = 0x10;
pub const IDCMP_GADGETDOWN: u32 = 0x20;
pub const IDCMP_GADGETUP: u32 = 0x40;
pub const IDCMP_MENUPICK: u32 = 0x100;
pub const IDCMP_CLOSEWINDOW: u32 = 0x200;
pub const IDCMP_RAWKEY: u32 = 0x400;
pub const IDCMP_MENUVERIFY: u32 = 0x2000;
pub const IDCMP_NEWPREFS: u32 = 0x4000;
pub const IDCMP_DISKINSERTED: u32 = 0x8000;
pub const IDCMP_ACTIVEWINDOW: u32 = 0x4_0000;
pub const IDCMP_INACTIVEWINDOW: u32 = 0x8_0000;
pub const IDCMP_DELTAMOVE: u32 = 0x10_0000;
pub const IDCMP_VANILLAKEY: u32 = 0x20_0000;
pub const IDCMP_INTUITICKS: u32 = 0x40_0000;
pub const IDCMP_MENUHELP: u32 = 0x100_0000;
pub const IDCMP_CHANGEWINDOW: u32 = 0x200_0000;

pub const MENUNULL: u16 = 0xFFFF;

layout! {
    IntuitionBase[460] {
        0 library: Library,
        34 view_lord: View,
        52 active_window: Ptr<Window>,
        56 active_screen: Ptr<Screen>,
        60 first_screen: Ptr<Screen>,
        68 mouse_y: i16,
        70 mouse_x: i16,
        72 seconds: u32,
        76 micros: u32,
        80 lock: SignalSemaphore,
        126 pub_screens: List,
        140 view_extra: ViewExtra,
        228 preferences: Preferences,
    }

    Screen[710] {
        0 next: Ptr<Screen>,
        4 first_window: Ptr<Window>,
        8 left_edge: i16,
        10 top_edge: i16,
        12 width: i16,
        14 height: i16,
        16 mouse_y: i16,
        18 mouse_x: i16,
        20 flags: u16,
        22 title: Text,
        26 default_title: Text,
        30 bar_height: u8,
        31 bar_v_border: u8,
        32 bar_h_border: u8,
        33 menu_v_border: u8,
        34 menu_h_border: u8,
        35 w_bor_top: u8,
        36 w_bor_left: u8,
        37 w_bor_right: u8,
        38 w_bor_bottom: u8,
        40 font: Ptr<TextAttr>,
        44 view_port: ViewPort,
        84 rast_port: RastPort,
        184 bit_map: BitMap,
        224 layer_info: LayerInfo,
        326 first_gadget: Ptr<Gadget>,
        330 detail_pen: u8,
        331 block_pen: u8,
        332 save_color0: u16,
        334 bar_layer: Ptr<Layer>,
        346 ras_info: RasInfo,
        358 real_bit_map: Ptr<BitMap>,
        362 own_bit_map: Ptr<BitMap>,
        366 parent: Ptr<Screen>,
        370 text_attr: TextAttr,
        378 draw_info: DrawInfo,
        428 pens: u16,
        452 pub_node: PubScreenNode,
        482 pub_name: u8,
        626 is_fixed: u8,
        627 is_exclusive: u8,
        628 has_least_gap: u8,
        644 view_port_extra: ViewPortExtra,
    }

    /// `ExtNewScreen`.
    NewScreen[36] {
        0 bounds: IBox,
        8 depth: i16,
        10 detail_pen: u8,
        11 block_pen: u8,
        12 view_modes: u16,
        14 kind: u16,
        16 font: Ptr<TextAttr>,
        20 default_title: Text,
        28 custom_bit_map: Ptr<BitMap>,
        32 extension: Ptr,
    }

    DrawInfo[50] {
        0 version: u16,
        2 num_pens: u16,
        4 pens: Ptr<u16>,
        8 font: Ptr<TextFont>,
        12 depth: u16,
        14 resolution: u16,
        18 flags: u32,
        22 check_mark: Ptr<Image>,
        26 amiga_key: Ptr<Image>,
    }

    PubScreenNode[30] {
        0 node: Node,
        14 screen: Ptr<Screen>,
        18 flags: u16,
        22 visitor_count: i16,
        24 sig_task: Ptr<Task>,
        28 sig_bit: u8,
    }

    ScreenBuffer[12] {
        0 bit_map: Ptr<BitMap>,
        4 d_buf_info: Ptr<DBufInfo>,
        8 own_bit_map: Ptr<BitMap>,
    }

    IBox[8] {
        0 left: i16,
        2 top: i16,
        4 width: i16,
        6 height: i16,
    }

    Window[160] {
        0 next: Ptr<Window>,
        4 bounds: IBox,
        12 mouse_y: i16,
        14 mouse_x: i16,
        16 limits: u16,
        24 flags: u32,
        28 menu_strip: Ptr<Menu>,
        32 title: Text,
        36 first_request: Ptr<Requester>,
        40 dm_request: Ptr,
        44 req_count: i16,
        46 screen: Ptr<Screen>,
        50 rast_port: Ptr<RastPort>,
        54 borders: u8,
        58 border_rast_port: Ptr<RastPort>,
        62 first_gadget: Ptr<Gadget>,
        66 parent: Ptr<Window>,
        74 pointer: Ptr,
        78 ptr_height: u8,
        79 ptr_width: u8,
        80 x_offset: i8,
        81 y_offset: i8,
        82 idcmp_flags: u32,
        86 user_port: Ptr<MsgPort>,
        90 window_port: Ptr<MsgPort>,
        98 detail_pen: u8,
        99 block_pen: u8,
        100 check_mark: Ptr,
        104 screen_title: Text,
        108 gzz_mouse_x: i16,
        110 gzz_mouse_y: i16,
        112 gzz_width: i16,
        114 gzz_height: i16,
        124 layer: Ptr<Layer>,
        128 font: Ptr<TextFont>,
        136 border_layer: Ptr<Layer>,
        140 own_port: Ptr<MsgPort>,
        144 pointer_object: Ptr<PointerObject>,
        148 zoom: IBox,
        156 mouse_queue: u16,
        158 repeat_queue: u16,
    }

    /// `ExtNewWindow`.
    NewWindow[52] {
        0 bounds: IBox,
        8 detail_pen: u8,
        9 block_pen: u8,
        10 idcmp_flags: u32,
        14 flags: u32,
        18 first_gadget: Ptr<Gadget>,
        22 check_mark: Ptr,
        26 title: Text,
        30 screen: Ptr<Screen>,
        34 bit_map: Ptr<BitMap>,
        38 limits: u16,
        46 kind: u16,
        48 extension: Ptr,
    }

    /// `ExtIntuiMessage`.
    IntuiMessage[60] {
        0 message: Message,
        20 class: u32,
        24 code: u16,
        26 qualifier: u16,
        28 i_address: Ptr,
        32 mouse_x: i16,
        34 mouse_y: i16,
        36 seconds: u32,
        40 micros: u32,
        44 window: Ptr<Window>,
        56 previous_keys: u32,
    }

    /// An object of `pointerclass`.
    PointerObject[12] {
        0 bit_map: Ptr<BitMap>,
        4 offsets: i16,
        8 x_resolution: u32,
    }

    Gadget[44] {
        0 next: Ptr<Gadget>,
        4 bounds: IBox,
        12 flags: u16,
        14 activation: u16,
        16 kind: u16,
        18 gadget_render: Ptr,
        22 select_render: Ptr,
        26 text: Ptr<IntuiText>,
        30 mutual_exclude: Ptr,
        34 special_info: Ptr,
        38 gadget_id: u16,
        40 user_data: Ptr,
    }

    Menu[30] {
        0 next: Ptr<Menu>,
        4 bounds: IBox,
        12 flags: u16,
        14 name: Text,
        18 first_item: Ptr<MenuItem>,
    }

    MenuItem[34] {
        0 next: Ptr<MenuItem>,
        4 bounds: IBox,
        12 flags: u16,
        14 mutual_exclude: u32,
        18 item_fill: Ptr,
        22 select_fill: Ptr,
        26 command: u8,
        28 sub_item: Ptr<MenuItem>,
        32 next_select: u16,
    }

    Requester[112] {
        0 older: Ptr<Requester>,
        4 bounds: IBox,
        12 rel_left: i16,
        16 first_gadget: Ptr<Gadget>,
        20 border: Ptr<Border>,
        24 text: Ptr<IntuiText>,
        28 flags: u16,
        30 back_fill: u8,
        32 layer: Ptr<Layer>,
        68 image_bit_map: Ptr<BitMap>,
        72 window: Ptr<Window>,
        76 image: Ptr<Image>,
    }

    IntuiText[20] {
        0 front_pen: u8,
        1 back_pen: u8,
        2 draw_mode: u8,
        4 left_edge: i16,
        6 top_edge: i16,
        8 font: Ptr<TextAttr>,
        12 text: Text,
        16 next: Ptr<IntuiText>,
    }

    Border[16] {
        0 left_edge: i16,
        2 top_edge: i16,
        4 front_pen: u8,
        5 back_pen: u8,
        6 draw_mode: u8,
        7 count: u8,
        8 xy: Ptr<i16>,
        12 next: Ptr<Border>,
    }

    Image[20] {
        0 bounds: IBox,
        8 depth: i16,
        10 image_data: Ptr,
        14 plane_pick: u8,
        15 plane_on_off: u8,
        16 next: Ptr<Image>,
    }

    Remember[12] {
        0 next: Ptr<Remember>,
        4 size: u32,
        8 memory: Ptr,
    }

    EasyStruct[20] {
        8 title: Text,
        12 text_format: Text,
        16 gadget_format: Text,
    }

    Preferences[232] {
        0 font_height: u8,
        2 baud_rate: u16,
        4 key_rpt_speed: u32,
        12 key_rpt_delay: u32,
        20 double_click: u32,
        28 pointer_matrix: u16,
        100 x_offset: i8,
        101 y_offset: i8,
        102 color17: u16,
        108 pointer_ticks: u16,
        110 color0: u16,
        118 view_x_offset: i8,
        119 view_y_offset: i8,
        120 view_init_x: i16,
        122 view_init_y: i16,
        124 enable_cli: u16,
        226 wb_width: u16,
        228 wb_height: u16,
        230 wb_depth: u8,
    }
}

impl Screen {
    pub fn display_clip(self) -> Ptr<Rectangle> {
        self.view_port_extra().display_clip()
    }
}
