//! The preferences: the pointer, the first colours of every screen and the position of the view.

use super::call_queue::CallQueue;
use super::idcmp::{self, Notification};
use super::types::*;
use super::{base, remake_display};
use crate::devices::timer::clock;
use crate::devices::timer::clock::MICROS;
use crate::graphics::color_map;
use crate::graphics::color_map::Rgb;
use crate::graphics::types::{STANDARD_VIEW_X, STANDARD_VIEW_Y};
use crate::prelude::*;

declare! {
    functions {
        -102 DoubleClick(seconds: u32 = D0, micros: u32 = D1, later_seconds: u32 = D2, later_micros: u32 = D3) -> bool
            = |os, s, m, later_s, later_m| double_click(os, [[s, m], [later_s, later_m]]);
        -126 GetDefPrefs(buffer: Ptr = A0, size: i16 = D0) -> Ptr = get_def_prefs;
        -132 GetPrefs(buffer: Ptr = A0, size: i16 = D0) -> Ptr = get_prefs;
        -324 SetPrefs(buffer: Ptr = A0, size: i16 = D0, inform: u16 = D1) -> Ptr = set_prefs;
    }
}

const ARROW: [&str; 12] = [
    "22",
    "232",
    "2132",
    "21132",
    "211132",
    "2111132",
    "21111132",
    "211112222",
    "212112",
    "2222112",
    "....212",
    ".....22",
];
const POINTER_COLOURS: [u16; 3] = [0xE44, 0x000, 0xEEC];
const FIRST_COLOURS: [u16; 4] = [0xAAA, 0x000, 0xFFF, 0x68B];
const LAST_COLOURS: [u16; 4] = [0xE44, 0x5D5, 0x04D, 0xE90];
const BAUD_9600: u16 = 5;

pub fn init(os: &mut Context) {
    write_defaults(os, base(os).preferences());
}

fn write_defaults(os: &mut Context, at: Ptr<Preferences>) {
    os.clear(at, Preferences::SIZE);
    os.set(at.font_height(), 8);
    os.set(at.baud_rate(), BAUD_9600);
    for (time, micros) in [(at.key_rpt_speed(), 50_000), (at.key_rpt_delay(), 600_000), (at.double_click(), 1_500_000)]
    {
        clock::write_micros(os, time.cast(), micros);
    }
    super::pointer::write_picture(os, at.pointer_matrix(), &ARROW);
    // The arrow's tip is its first pixel.
    os.set(at.x_offset(), 1);
    (0..).zip(POINTER_COLOURS).for_each(|(i, colour)| os.set(at.color17().index(i), colour));
    (0..).zip(FIRST_COLOURS).for_each(|(i, colour)| os.set(at.color0().index(i), colour));
    os.set(at.pointer_ticks(), 1);
    os.set(at.view_init_x(), STANDARD_VIEW_X);
    os.set(at.view_init_y(), STANDARD_VIEW_Y);
    os.set(at.enable_cli(), 1);
    os.set(at.wb_width(), !0);
    os.set(at.wb_height(), !0);
    os.set(at.wb_depth(), 2);
}

/// Gives a screen the preferred colours: its first four, its last four and the pointer's.
pub fn colour(os: &mut Context, screen: Ptr<Screen>) {
    let (preferences, pens) = (base(os).preferences(), 1 << os.get(screen.draw_info().depth()).clamp(2, 8));
    let first = (0..4).map(|i| (i, os.get(preferences.color0().index(i.into()))));
    let pointer = (0..3).map(|i| (17 + i, os.get(preferences.color17().index(i.into()))));
    for (pen, colour) in (pens - 4..).zip(LAST_COLOURS).chain(first).chain(pointer).collect::<Vec<_>>() {
        color_map::change(os, screen.view_port(), pen, Rgb::of_rgb4(colour));
    }
}

fn copy(os: &mut Context, from: Ptr, to: Ptr, size: i16) -> Result<()> {
    let bytes = os.read_block(from, Preferences::SIZE.min(size.max(0) as u32))?;
    os.write_block(to, &bytes);
    Ok(())
}

fn get_prefs(os: &mut Context, buffer: Ptr, size: i16) -> Result<Ptr> {
    copy(os, base(os).preferences().cast(), buffer, size).map(|()| buffer)
}

fn get_def_prefs(os: &mut Context, buffer: Ptr, size: i16) -> Result<Ptr> {
    let defaults = os.reserve(Preferences::SIZE);
    write_defaults(os, defaults);
    os.release(Preferences::SIZE);
    copy(os, defaults.cast(), buffer, size).map(|()| buffer)
}

fn set_prefs(os: &mut Context, buffer: Ptr, size: i16, inform: u16) -> Result<Flow<Ptr>> {
    let (preferences, view, mut calls) = (base(os).preferences(), base(os).view_lord(), CallQueue::default());
    copy(os, buffer, preferences.cast(), size)?;
    os.set(view.dx_offset(), STANDARD_VIEW_X + i16::from(os.get(preferences.view_x_offset())));
    os.set(view.dy_offset(), STANDARD_VIEW_Y + i16::from(os.get(preferences.view_y_offset())));
    if let Some(workbench) = os.state.intuition.workbench.non_null() {
        colour(os, workbench);
    }
    if os.get(crate::graphics::gfx(os).acti_view()) == view {
        remake_display::remake(os, &mut calls)?;
    }
    for window in os.state.intuition.windows.keys().copied().filter(|_| inform != 0).collect::<Vec<_>>() {
        idcmp::send(os, window, Notification::of(IDCMP_NEWPREFS))?;
    }
    calls.run(os, buffer)
}

pub fn double_click(os: &mut Context, times: [[u32; 2]; 2]) -> bool {
    let [first, second] = times.map(|[seconds, micros]| u64::from(seconds) * MICROS + u64::from(micros));
    first.abs_diff(second) <= clock::read_micros(os, base(os).preferences().double_click().cast())
}
