//! What a `NewWindow` and its tags ask for.

use super::boopsi::system_art::Glyph;
use super::new_screen::field;
use super::types::*;
use super::{check_screen, pub_screens, read_box, remake_display, system_gadgets, write_box};
use crate::graphics::raster_types::BitMap;
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

const WA_DUMMY: u32 = TAG_USER + 99;
pub const WA_LEFT: u32 = WA_DUMMY + 0x01;
const WA_DETAIL_PEN: u32 = WA_DUMMY + 0x05;
const WA_BLOCK_PEN: u32 = WA_DUMMY + 0x06;
pub const WA_IDCMP: u32 = WA_DUMMY + 0x07;
pub const WA_FLAGS: u32 = WA_DUMMY + 0x08;
const WA_GADGETS: u32 = WA_DUMMY + 0x09;
const WA_CHECKMARK: u32 = WA_DUMMY + 0x0A;
pub const WA_TITLE: u32 = WA_DUMMY + 0x0B;
const WA_SCREEN_TITLE: u32 = WA_DUMMY + 0x0C;
pub const WA_CUSTOM_SCREEN: u32 = WA_DUMMY + 0x0D;
const WA_SUPER_BIT_MAP: u32 = WA_DUMMY + 0x0E;
pub const WA_MIN_WIDTH: u32 = WA_DUMMY + 0x0F;
const WA_INNER_WIDTH: u32 = WA_DUMMY + 0x13;
pub const WA_PUB_SCREEN_NAME: u32 = WA_DUMMY + 0x15;
const WA_PUB_SCREEN: u32 = WA_DUMMY + 0x16;
pub const WA_PUB_SCREEN_FALL_BACK: u32 = WA_DUMMY + 0x17;
pub const WA_ZOOM: u32 = WA_DUMMY + 0x1A;
const WA_MOUSE_QUEUE: u32 = WA_DUMMY + 0x1B;
pub const WA_BACK_FILL: u32 = WA_DUMMY + 0x1C;
const WA_RPT_QUEUE: u32 = WA_DUMMY + 0x1D;
const WA_SMART_REFRESH: u32 = WA_DUMMY + 0x2A;
pub const WA_AUTO_ADJUST: u32 = WA_DUMMY + 0x2D;
pub const WA_MENU_HELP: u32 = WA_DUMMY + 0x2F;
pub const WA_AMIGA_KEY: u32 = WA_DUMMY + 0x31;
pub const WA_NOTIFY_DEPTH: u32 = WA_DUMMY + 0x32;
pub const WA_POINTER: u32 = WA_DUMMY + 0x34;
pub const WA_BUSY_POINTER: u32 = WA_DUMMY + 0x35;

/// The tags that stand for flags, from `WA_DUMMY`.
const SWITCHES: [(u32, u32); 15] = [
    (0x1E, WFLG_SIZEGADGET),
    (0x1F, WFLG_DRAGBAR),
    (0x20, WFLG_DEPTHGADGET),
    (0x21, WFLG_CLOSEGADGET),
    (0x22, WFLG_BACKDROP),
    (0x23, WFLG_REPORTMOUSE),
    (0x24, WFLG_NOCAREREFRESH),
    (0x25, WFLG_BORDERLESS),
    (0x26, WFLG_ACTIVATE),
    (0x27, WFLG_RMBTRAP),
    (0x29, WFLG_SIMPLE_REFRESH),
    (0x2B, WFLG_SIZEBRIGHT),
    (0x2C, WFLG_SIZEBBOTTOM),
    (0x2E, WFLG_GIMMEZEROZERO),
    (0x30, WFLG_NEWLOOKMENUS),
];

/// The flags that only Intuition sets.
const STATE_FLAGS: u32 =
    WFLG_WINDOWACTIVE | WFLG_MENUSTATE | WFLG_WINDOWREFRESH | WFLG_VISITOR | WFLG_ZOOMED | WFLG_HASZOOM;

/// A public screen mode: windows that ask for the Workbench open on the default public screen.
const SHANGHAI: u16 = 1;

pub struct WindowPlacement {
    /// NULL if it is not open.
    pub screen: Ptr<Screen>,
    pub is_visitor: bool,
    pub is_workbench: bool,
}

pub struct WindowSpec<'a> {
    pub new: Ptr<NewWindow>,
    pub tags: &'a Tags,
}

impl WindowSpec<'_> {
    fn get<T: Value>(&self, os: &Context, tag: u32, at: Ptr<T>) -> Option<T> {
        field(os, self.tags, tag, self.new, at)
    }

    pub fn idcmp_flags(&self, os: &Context) -> u32 {
        self.get(os, WA_IDCMP, self.new.idcmp_flags()).unwrap_or(0)
    }

    pub fn super_bit_map(&self, os: &Context) -> Option<Ptr<BitMap>> {
        let flags = self.get(os, WA_FLAGS, self.new.flags()).unwrap_or(0);
        let is_wanted = flags & WFLG_SUPER_BITMAP != 0 || self.tags.get::<u32>(WA_SUPER_BIT_MAP).is_some();
        self.get(os, WA_SUPER_BIT_MAP, self.new.bit_map()).filter(|_| is_wanted).and_then(Ptr::non_null)
    }

    fn flags(&self, os: &Context) -> u32 {
        let given = self.get(os, WA_FLAGS, self.new.flags()).unwrap_or(0) & !STATE_FLAGS;
        let given = given & !WFLG_SUPER_BITMAP | self.super_bit_map(os).map_or(0, |_| WFLG_SUPER_BITMAP);
        let mut flags = SWITCHES.into_iter().fold(given, |flags, (tag, bit)| {
            self.tags.get(WA_DUMMY + tag).map_or(flags, |on| if on { flags | bit } else { flags & !bit })
        });
        if self.tags.get(WA_SMART_REFRESH) == Some(true) {
            flags &= !WFLG_SIMPLE_REFRESH;
        }
        if flags & (WFLG_SIZEGADGET | WFLG_SIZEBBOTTOM) == WFLG_SIZEGADGET {
            flags |= WFLG_SIZEBRIGHT;
        }
        let has_both = flags & WFLG_SIZEGADGET != 0 && flags & WFLG_DEPTHGADGET != 0;
        flags | if has_both || self.tags.get::<u32>(WA_ZOOM).is_some_and(|zoom| zoom != 0) { WFLG_HASZOOM } else { 0 }
    }

    /// Where it is to open.
    pub fn place(&self, os: &Context) -> Result<WindowPlacement> {
        let (tags, new) = (self.tags, self.new);
        let old_kind = new.non_null().map_or(PUBLICSCREEN, |new| os.get(new.kind()) & SCREENTYPE);
        let old_screen = new.non_null().filter(|_| old_kind != WBENCHSCREEN).map(|new| os.get(new.screen()));
        let (custom, name) = (tags.get(WA_CUSTOM_SCREEN).and_then(Ptr::non_null), tags.get::<Text>(WA_PUB_SCREEN_NAME));
        let public = tags.get(WA_PUB_SCREEN);
        if let Some(screen) = custom.or(public).or(old_screen.filter(|_| name.is_none())).and_then(Ptr::non_null) {
            let is_visitor = custom.is_none() && (old_kind == PUBLICSCREEN || public.is_some());
            return check_screen(os, screen).map(|()| WindowPlacement { screen, is_visitor, is_workbench: false });
        }
        let is_old = old_kind == WBENCHSCREEN && name.is_none() && public.is_none();
        if is_old && os.state.intuition.public_modes & SHANGHAI == 0 {
            return Ok(WindowPlacement { screen: os.state.intuition.workbench, is_visitor: true, is_workbench: true });
        }
        let mut name = name.unwrap_or_default();
        let is_absent = !pub_screens::means_workbench(os, name) && pub_screens::named(os, name)?.is_null();
        if is_absent && tags.get(WA_PUB_SCREEN_FALL_BACK) == Some(true) {
            name = Text::default();
        }
        Ok(WindowPlacement {
            screen: pub_screens::named(os, name)?,
            is_visitor: true,
            is_workbench: pub_screens::means_workbench(os, name),
        })
    }

    /// Fills in a window, and says whether it fits on its screen.
    pub fn describe(&self, os: &mut Context, window: Ptr<Window>, screen: Ptr<Screen>) -> bool {
        let (new, tags) = (self.new, self.tags);
        os.set(window.screen(), screen);
        os.set(window.flags(), self.flags(os));
        os.set(window.title(), self.get(os, WA_TITLE, new.title()).unwrap_or_default());
        os.set(window.screen_title(), tags.get(WA_SCREEN_TITLE).unwrap_or(os.get(screen.default_title())));
        os.set(window.first_gadget(), self.get(os, WA_GADGETS, new.first_gadget()).unwrap_or_default());
        os.set(window.check_mark(), self.get(os, WA_CHECKMARK, new.check_mark()).unwrap_or_default());
        os.set(window.font(), os.get(screen.draw_info().font()));
        os.set(window.mouse_queue(), tags.get(WA_MOUSE_QUEUE).unwrap_or(5));
        os.set(window.repeat_queue(), tags.get(WA_RPT_QUEUE).unwrap_or(3));
        for (i, tag) in (0..).zip([WA_DETAIL_PEN, WA_BLOCK_PEN]) {
            let pen = self.get(os, tag, new.detail_pen().index(i)).filter(|&pen| pen != 0xFF);
            os.set(window.detail_pen().index(i), pen.unwrap_or(os.get(screen.detail_pen().index(i))));
        }
        let borders = borders(os, window);
        let size = self.bounds(os, screen, borders).map_or([0; 2], |[_, _, width, height]| [width, height]);
        let borders = super::gadgets::layout::widen_borders(os, window, size, borders);
        os.write_block(window.borders(), &borders);

        let Some(bounds) = self.bounds(os, screen, borders) else { return false };
        write_box(os, window.bounds(), bounds);
        for i in 0..4 {
            // A limit that the window already breaks is ignored.
            let size = bounds[2 + i as usize % 2] as u16;
            let is_sound = |&limit: &u16| limit != 0 && if i < 2 { limit <= size } else { limit >= size };
            let limit = self.get(os, WA_MIN_WIDTH + i, new.limits().index(i)).filter(is_sound);
            os.set(window.limits().index(i), limit.unwrap_or(size));
        }
        // It zooms to its smallest size, or to its largest if it opens at the smallest.
        let limits = [0, 1, 2, 3].map(|i| i32::from(os.get(window.limits().index(i))));
        let room = remake_display::bounds(os, screen);
        let (smallest, largest) = ([limits[0], limits[1]], [limits[2].min(room[2]), limits[3].min(room[3])]);
        let [width, height] = if smallest == bounds[2..] { largest } else { smallest };
        let zoom = tags.get(WA_ZOOM).and_then(Ptr::non_null).map(|zoom| read_box(os, zoom));
        write_box(os, window.zoom(), zoom.unwrap_or([bounds[0], bounds[1], width, height]));
        true
    }

    /// A window that is described by tags alone is made to fit.
    fn bounds(&self, os: &Context, screen: Ptr<Screen>, borders: [u8; 4]) -> Option<[i32; 4]> {
        let adjusts = self.tags.get(WA_AUTO_ADJUST).unwrap_or(self.new.is_null());
        let given = |i: u32| self.get(os, WA_LEFT + i, self.new.bounds().left().index(i)).map(i32::from);
        let [across, down] = [0, 1].map(|i| {
            let (axis, corner) = (i as usize, given(i).unwrap_or(0));
            let room = remake_display::bounds(os, screen)[axis + 2].max(1);
            let frame = i32::from(borders[axis]) + i32::from(borders[axis + 2]);
            let inner = self.tags.get::<i16>(WA_INNER_WIDTH + i).map(|inner| i32::from(inner) + frame);
            let size = inner.or(given(i + 2)).filter(|&size| size > 0).unwrap_or(room - corner);
            let fitted = size.clamp(1, room);
            let place = (corner.clamp(0, room - fitted), fitted);
            (adjusts || place == (corner, size)).then_some(place)
        });
        across.zip(down).map(|((left, width), (top, height))| [left, top, width, height])
    }
}

/// Left, top, right and bottom.
fn borders(os: &Context, window: Ptr<Window>) -> [u8; 4] {
    let (screen, flags) = (os.get(window.screen()), os.get(window.flags()));
    let edges = [screen.w_bor_left(), screen.w_bor_top(), screen.w_bor_right(), screen.w_bor_bottom()];
    let mut borders = edges.map(|edge| if flags & WFLG_BORDERLESS == 0 { os.get(edge) } else { 0 });
    let bar_gadgets = WFLG_DRAGBAR | WFLG_DEPTHGADGET | WFLG_CLOSEGADGET | WFLG_HASZOOM;
    if !os.get(window.title()).0.is_null() || flags & bar_gadgets != 0 {
        borders[1] = borders[1].saturating_add(os.get(screen.bar_height()).saturating_sub(1));
    }
    if flags & WFLG_SIZEGADGET != 0 {
        let [width, height] = system_gadgets::size(os, screen, Glyph::Size).map(|size| size as u8);
        if flags & WFLG_SIZEBBOTTOM != 0 {
            borders[3] = height;
        }
        if flags & (WFLG_SIZEBBOTTOM | WFLG_SIZEBRIGHT) != WFLG_SIZEBBOTTOM {
            borders[2] = width;
        }
    }
    borders
}
