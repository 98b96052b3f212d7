//! A requester's window, and what is opened and closed with it.

use spellbound_amiga::dos::FileLock;
use spellbound_amiga::exec::Library;

use super::dialog::Dialog;
use super::fonts::FPF_PROPORTIONAL;
use super::sleep::{self, Sleep};
use super::types::*;
use super::{Kind, layout};
use crate::gadtools::GADTOOLS;
use crate::graphics::font;
use crate::graphics::raster_types::{TextAttr, TextFont};
use crate::intuition::boopsi::objects::tag_list;
use crate::intuition::orders::Orders;
use crate::intuition::types::*;
use crate::intuition::{INTUITION, imagery, read_box, write_box};
use crate::modules::EXEC;
use crate::prelude::*;
use crate::utility::tags::TAG_USER;

pub const DEFAULT_BOX: [i32; 4] = [30, 20, 318, 178];

const WA_DUMMY: u32 = TAG_USER + 99;
const WA_LEFT: u32 = WA_DUMMY + 0x01;
const WA_IDCMP: u32 = WA_DUMMY + 0x07;
const WA_FLAGS: u32 = WA_DUMMY + 0x08;
const WA_TITLE: u32 = WA_DUMMY + 0x0B;
const WA_CUSTOM_SCREEN: u32 = WA_DUMMY + 0x0D;
const WA_MIN_WIDTH: u32 = WA_DUMMY + 0x0F;

const FLAGS: u32 = WFLG_DRAGBAR
    | WFLG_DEPTHGADGET
    | WFLG_CLOSEGADGET
    | WFLG_SIZEGADGET
    | WFLG_SIZEBBOTTOM
    | WFLG_ACTIVATE
    | WFLG_RMBTRAP;
const GADGET_CLASSES: u32 =
    IDCMP_GADGETUP | IDCMP_GADGETDOWN | IDCMP_MOUSEMOVE | IDCMP_MOUSEBUTTONS | IDCMP_INTUITICKS | IDCMP_REFRESHWINDOW;
const WINDOW_CLASSES: u32 = IDCMP_CLOSEWINDOW | IDCMP_NEWSIZE | IDCMP_RAWKEY | IDCMP_VANILLAKEY | IDCMP_ACTIVEWINDOW;
/// The height of the bottom border, which holds the size gadget.
const SIZE_BORDER: i32 = 11;

const CLOSE_LIBRARY: i16 = -414;
const OPEN_LIBRARY: i16 = -552;
const CLOSE_WINDOW: i16 = -72;
const SCREEN_TO_BACK: i16 = -246;
const SCREEN_TO_FRONT: i16 = -252;
const UNLOCK_PUB_SCREEN: i16 = -516;
const OPEN_WINDOW_TAG_LIST: i16 = -606;
pub const FREE_GADGETS: i16 = -36;
const GET_VISUAL_INFO_A: i16 = -126;
const FREE_VISUAL_INFO: i16 = -132;

layout! {
    Resources[192] {
        0 window: Ptr<Window>,
        4 locked_screen: Ptr<Screen>,
        8 visual_info: Ptr,
        12 first_gadget: Ptr<Gadget>,
        16 last_gadget: Ptr<Gadget>,
        20 font: Ptr<TextFont>,
        24 text_attr: TextAttr,
        32 diskfont: Ptr<Library>,
        36 drawer_lock: Bptr<FileLock>,
        40 edit_hook: Ptr,
        48 edit_entry: Ptr,
        60 raised_screen: Ptr<Screen>,
        64 sleep: Sleep,
    }
}

/// The font asked for or the screen's, if its characters have one width and the form fits on the screen with it.
fn choose_font(os: &mut Context, dialog: &Dialog, screen: Ptr<Screen>, room: [i32; 2]) -> Result<Ptr<TextFont>> {
    let asked = imagery::find_font(os, dialog.requester.pointer(ASL_TEXT_ATTR).unwrap_or_default())?;
    let font = asked.unwrap_or(os.get(screen.draw_info().font()));
    let least = layout::least_size(&dialog.form, cell(os, font));
    let is_fit = os.get(font.flags()) & FPF_PROPORTIONAL == 0 && least[0] <= room[0] && least[1] <= room[1];
    Ok(if is_fit { font } else { font::default_font(os) })
}

/// The width and height of a character.
pub fn cell(os: &Context, font: Ptr<TextFont>) -> [i32; 2] {
    [font.x_size(), font.y_size()].map(|size| os.get(size).clamp(1, 255).into())
}

pub fn order_open(os: &mut Context, orders: &mut Orders, dialog: &Dialog, screen: Ptr<Screen>) -> Result<()> {
    let (resources, room) = (dialog.resources, [screen.width(), screen.height()].map(|size| i32::from(os.get(size))));
    let [left, right, top] =
        [screen.w_bor_left(), screen.w_bor_right(), screen.w_bor_top()].map(|it| i32::from(os.get(it)));
    let borders = [left + right, top + i32::from(os.get(os.get(screen.font()).y_size())) + 1 + SIZE_BORDER];
    let font = choose_font(os, dialog, screen, [room[0] - borders[0], room[1] - borders[1]])?;
    os.add(font.accessors(), 1);
    os.set(resources.font(), font);
    os.set(resources.text_attr().name(), os.get(font.message().node().name()));
    os.set(resources.text_attr().y_size(), os.get(font.y_size()));
    os.set(resources.text_attr().flags(), os.get(font.flags()));
    os.set(resources.edit_entry(), super::input::EditKey.address());

    let (wanted, inner) = (read_box(os, dialog.requester.bounds()), layout::least_size(&dialog.form, cell(os, font)));
    let least = [0, 1].map(|i| (inner[i] + borders[i]).min(room[i]));
    let size = [0, 1].map(|i| wanted[2 + i].clamp(least[i], room[i]));
    let wanted = [0, 1].map(|i| if dialog.requester.is_on(IS_CENTRED) { (room[i] - size[i]) / 2 } else { wanted[i] });
    let corner = [0, 1].map(|i| wanted[i].min(room[i] - size[i]).max(0));
    let title = dialog.requester.pointer::<u8>(ASL_TITLE_TEXT).unwrap_or_default();
    let mut tags = vec![(WA_CUSTOM_SCREEN, screen.raw()), (WA_TITLE, title.raw()), (WA_FLAGS, FLAGS)];
    tags.push((WA_IDCMP, GADGET_CLASSES | WINDOW_CLASSES));
    tags.extend((WA_LEFT..).zip([corner, size].concat().into_iter().map(Value::raw)));
    tags.extend((WA_MIN_WIDTH..).zip([least, room].concat().into_iter().map(Value::raw)));
    let tags = tag_list(os, orders, &tags)?;

    if let Some(parent) = dialog.parent(os).filter(|_| dialog.requester.is_on(ASL_SLEEP_WINDOW)) {
        sleep::order_sleep(os, orders, resources.sleep(), parent)?;
    }
    if dialog.requester.kind == Kind::Font {
        let open = orders.call(os, &EXEC, OPEN_LIBRARY).with(Reg::A1, crate::diskfont::DISKFONT.name_in_rom());
        open.data([0]).store(resources.diskfont());
    }
    let visual_info = orders.call(os, &GADTOOLS, GET_VISUAL_INFO_A);
    visual_info.with(Reg::A0, screen).with(Reg::A1, 0).store(resources.visual_info());
    orders.call(os, &INTUITION, OPEN_WINDOW_TAG_LIST).with(Reg::A0, 0).with(Reg::A1, tags).store(resources.window());
    if os.get(os.base(&INTUITION).cast::<IntuitionBase>().first_screen()) != screen {
        os.set(resources.raised_screen(), screen);
        orders.call(os, &INTUITION, SCREEN_TO_FRONT).with(Reg::A0, screen);
    }
    Ok(())
}

pub fn order_close(os: &mut Context, orders: &mut Orders, dialog: &Dialog) {
    let resources = dialog.resources;
    if let Some(screen) = os.get(resources.raised_screen()).non_null() {
        orders.call(os, &INTUITION, SCREEN_TO_BACK).with(Reg::A0, screen);
    }
    if let Some(window) = dialog.window(os).non_null() {
        write_box(os, dialog.requester.bounds(), read_box(os, window.bounds()));
        orders.call(os, &INTUITION, CLOSE_WINDOW).with(Reg::A0, window);
    }
    orders.call(os, &GADTOOLS, FREE_GADGETS).with(Reg::A0, os.get(resources.first_gadget()));
    orders.call(os, &GADTOOLS, FREE_VISUAL_INFO).with(Reg::A0, os.get(resources.visual_info()));
    if let Some(font) = os.get(resources.font()).non_null() {
        font::close_font(os, font);
        if let Some(parent) = dialog.parent(os).filter(|_| dialog.requester.is_on(ASL_SLEEP_WINDOW)) {
            sleep::order_wake(os, orders, resources.sleep(), parent);
        }
    }
    if let Some(diskfont) = os.get(resources.diskfont()).non_null() {
        orders.call(os, &EXEC, CLOSE_LIBRARY).with(Reg::A1, diskfont);
    }
    if let Some(screen) = os.get(resources.locked_screen()).non_null() {
        orders.call(os, &INTUITION, UNLOCK_PUB_SCREEN).with(Reg::A0, 0).with(Reg::A1, screen);
    }
}
