//! A requester's window, and what is opened and closed with it.

use spellbound_amiga::dos::FileLock;
use spellbound_amiga::exec::Library;

use super::dialog::Dialog;
use super::fonts::FPF_PROPORTIONAL;
use super::sleep::{self, Sleep};
use super::types::*;
use super::{RequesterKind, layout};
use crate::exec::libraries::{CloseLibrary, OpenLibrary};
use crate::gadtools::GADTOOLS;
use crate::gadtools::visual::{FreeVisualInfo, GetVisualInfoA};
use crate::graphics::font;
use crate::graphics::raster_types::{TextAttr, TextFont};
use crate::intuition::boopsi::objects::tag_list;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::new_window::{WA_CUSTOM_SCREEN, WA_FLAGS, WA_IDCMP, WA_LEFT, WA_MIN_WIDTH, WA_TITLE};
use crate::intuition::pub_screens::UnlockPubScreen;
use crate::intuition::remake_display::{ScreenToBack, ScreenToFront};
use crate::intuition::types::*;
use crate::intuition::windows::{CloseWindow, OpenWindowTagList};
use crate::intuition::{INTUITION, imagery, read_box, write_box};
use crate::modules::EXEC;
use crate::prelude::*;

pub const DEFAULT_BOX: [i32; 4] = [30, 20, 318, 178];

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

pub const FREE_GADGETS: i16 = -36;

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

pub fn queue_open(os: &mut Context, calls: &mut CallQueue, dialog: &Dialog, screen: Ptr<Screen>) -> Result<()> {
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
    let tags = tag_list(os, calls, &tags)?;

    if let Some(parent) = dialog.parent(os).filter(|_| dialog.requester.is_on(ASL_SLEEP_WINDOW)) {
        sleep::queue_sleep(os, calls, resources.sleep(), parent)?;
    }
    if dialog.requester.kind == RequesterKind::Font {
        let open = calls.call(os, &EXEC, OpenLibrary).with(Reg::A1, crate::diskfont::DISKFONT.name_in_rom());
        open.data([0]).store(resources.diskfont());
    }
    let visual_info = calls.call(os, &GADTOOLS, GetVisualInfoA);
    visual_info.with(Reg::A0, screen).with(Reg::A1, 0).store(resources.visual_info());
    calls.call(os, &INTUITION, OpenWindowTagList).with(Reg::A0, 0).with(Reg::A1, tags).store(resources.window());
    if os.get(os.base(&INTUITION).cast::<IntuitionBase>().first_screen()) != screen {
        os.set(resources.raised_screen(), screen);
        calls.call(os, &INTUITION, ScreenToFront).with(Reg::A0, screen);
    }
    Ok(())
}

pub fn queue_close(os: &mut Context, calls: &mut CallQueue, dialog: &Dialog) {
    let resources = dialog.resources;
    if let Some(screen) = os.get(resources.raised_screen()).non_null() {
        calls.call(os, &INTUITION, ScreenToBack).with(Reg::A0, screen);
    }
    if let Some(window) = dialog.window(os).non_null() {
        write_box(os, dialog.requester.bounds(), read_box(os, window.bounds()));
        calls.call(os, &INTUITION, CloseWindow).with(Reg::A0, window);
    }
    calls.call(os, &GADTOOLS, FREE_GADGETS).with(Reg::A0, os.get(resources.first_gadget()));
    calls.call(os, &GADTOOLS, FreeVisualInfo).with(Reg::A0, os.get(resources.visual_info()));
    if let Some(font) = os.get(resources.font()).non_null() {
        font::close_font(os, font);
        if let Some(parent) = dialog.parent(os).filter(|_| dialog.requester.is_on(ASL_SLEEP_WINDOW)) {
            sleep::queue_wake(os, calls, resources.sleep(), parent);
        }
    }
    if let Some(diskfont) = os.get(resources.diskfont()).non_null() {
        calls.call(os, &EXEC, CloseLibrary).with(Reg::A1, diskfont);
    }
    if let Some(screen) = os.get(resources.locked_screen()).non_null() {
        calls.call(os, &INTUITION, UnlockPubScreen).with(Reg::A0, 0).with(Reg::A1, screen);
    }
}
