//! The order and positions of the screens, and the view that shows them.

use super::call_queue::CallQueue;
use super::new_screen::{SA_BACK_CHILD, SA_FRONT_CHILD, SA_PARENT};
use super::types::*;
use super::{INTUITION, base, check_screen, mouse, patches, pointer, read_box, screens, switch};
use crate::graphics::modes::{Mode, Monitor};
use crate::graphics::types::{LACE, SPRITES, VP_HIDE, View, ViewPort};
use crate::graphics::{load_view, monitors, mrg_cop, viewports};
use crate::modules::GRAPHICS;
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    functions {
        -162 MoveScreen(screen: Ptr<Screen> = A0, dx: i16 = D0, dy: i16 = D1) -> ()
            = |os, screen, dx, dy| screen_position(os, screen, Bits(0), [dx, dy, 0, 0]);
        -246 ScreenToBack(screen: Ptr<Screen> = A0) -> () = |os, screen| screen_depth(os, screen, Bits(SDEPTH_TOBACK));
        -252 ScreenToFront(screen: Ptr<Screen> = A0) -> () = |os, screen| screen_depth(os, screen, Bits(0));
        -294 ViewAddress() -> Ptr<View> = |os: &mut Context| base(os).view_lord();
        -300 ViewPortAddress(window: Ptr<Window> = A0) -> Ptr<ViewPort>
            = |os: &mut Context, window: Ptr<Window>| os.get(window.screen()).view_port();
        -378 MakeScreen(screen: Ptr<Screen> = A0) -> u32 = |os: &mut Context, screen| {
            let mut calls = CallQueue::default();
            let result = make_screen(os, screen, &mut calls)?;
            calls.run(os, result)
        };
        -384 RemakeDisplay() -> u32 = |os| await_frame(os, remake);
        -390 RethinkDisplay() -> u32 = |os| await_frame(os, rethink);
        -786 ScreenDepth(screen: Ptr<Screen> = A0, flags: Bits = D0) -> () = screen_depth;
        -792 ScreenPosition(screen: Ptr<Screen> = A0, flags: Bits = D0, x1: i16 = D1, y1: i16 = D2, x2: i16 = D3,
            y2: i16 = D4)
            -> () = |os, screen, flags, x1, y1, x2, y2| screen_position(os, screen, flags, [x1, y1, x2, y2]);
    }
    routines of INTUITION {
        1 Rearrange() -> u32 = |os| await_frame(os, rethink);
    }
}

pub const SDEPTH_TOBACK: u32 = 1;
const SDEPTH_INFAMILY: u32 = 2;
const SPOS_ABSOLUTE: u32 = 1;
const SPOS_MAKEVISIBLE: u32 = 2;
pub const SPOS_FORCEDRAG: u32 = 4;
/// The least number of blank lines above a screen.
const GAP: i32 = 3;

pub fn mode_of(os: &Context, screen: Ptr<Screen>) -> Mode {
    Mode::of_view_port(os, screen.view_port())
}

pub fn bounds(os: &Context, screen: Ptr<Screen>) -> [i32; 4] {
    read_box(os, screen.left_edge().cast())
}

/// Makes this the order of the screens, from front to back.
pub fn link(os: &mut Context, screens: &[Ptr<Screen>]) {
    let mut field = base(os).first_screen();
    for &screen in screens {
        os.set(field, screen);
        field = screen.next();
    }
    os.set(field, Ptr::NULL);
}

/// The screen that a screen is attached to, or else itself.
fn head_of_family(os: &Context, screen: Ptr<Screen>) -> Ptr<Screen> {
    os.get(screen.parent()).non_null().unwrap_or(screen)
}

pub fn are_kin(os: &Context, screen: Ptr<Screen>, other: Ptr<Screen>) -> bool {
    head_of_family(os, screen) == head_of_family(os, other)
}

pub fn add(os: &mut Context, screen: Ptr<Screen>, tags: &Tags, behind: bool) -> Result<()> {
    let mut all = screens(os)?;
    os.set(screen.parent(), tags.get(SA_PARENT).filter(|parent| all.contains(parent)).unwrap_or_default());
    all.push(screen);
    link(os, &all);
    let to_back = u32::from(behind);
    reorder(os, screen, to_back | SDEPTH_INFAMILY)?;
    for &(tag, child) in tags.0.iter().rev().filter(|(_, child)| all.contains(&Ptr::at(*child))) {
        if tag == SA_FRONT_CHILD || tag == SA_BACK_CHILD {
            os.set(Ptr::<Screen>::at(child).parent(), screen);
            reorder(os, Ptr::at(child), u32::from(tag == SA_BACK_CHILD) | SDEPTH_INFAMILY)?;
        }
    }
    if os.get(screen.parent()).is_null() {
        reorder(os, screen, to_back)?;
    }
    if os.get(base(os).active_screen()).is_null() {
        os.set(base(os).active_screen(), screen);
    }
    Ok(())
}

/// Moves a screen's family to the front or the back, or the screen within its family.
fn reorder(os: &mut Context, screen: Ptr<Screen>, flags: u32) -> Result<()> {
    let (all, head, to_back) = (screens(os)?, head_of_family(os, screen), flags & SDEPTH_TOBACK != 0);
    let is_kin = |&other: &Ptr<Screen>| head_of_family(os, other) == head;
    let (mut family, mut rest): (Vec<_>, Vec<_>) = all.iter().copied().partition(is_kin);
    let place = if flags & SDEPTH_INFAMILY != 0 {
        family.sort_by_key(|&other| (other == screen) == to_back);
        all.iter().position(is_kin).unwrap_or(0)
    } else {
        usize::from(to_back) * rest.len()
    };
    rest.splice(place..place, family);
    link(os, &rest);
    Ok(())
}

fn screen_depth(os: &mut Context, screen: Ptr<Screen>, Bits(flags): Bits) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    restack(os, screen, flags, &mut calls)?;
    calls.run(os, ())
}

pub fn restack(os: &mut Context, screen: Ptr<Screen>, flags: u32, calls: &mut CallQueue) -> Result<()> {
    if !screen.is_null() {
        check_screen(os, screen)?;
        reorder(os, screen, flags)?;
        rethink(os, calls)?;
    }
    Ok(())
}

fn screen_position(os: &mut Context, screen: Ptr<Screen>, Bits(flags): Bits, given: [i16; 4]) -> Result<Flow<()>> {
    check_screen(os, screen)?;
    let mut calls = CallQueue::default();
    position(os, screen, flags, given.map(i32::from), &mut calls)?;
    calls.run(os, ())
}

/// The user drags a screen. A child that cannot be dragged takes its parent along, and an exclusive screen stays put.
pub fn drag(os: &mut Context, screen: Ptr<Screen>, [dx, dy]: [i32; 2], calls: &mut CallQueue) -> Result<()> {
    let moved = if os.get(screen.is_fixed()) != 0 { head_of_family(os, screen) } else { screen };
    let dy = dy * mode_of(os, moved).rows_per_line() / mode_of(os, screen).rows_per_line();
    let clip = monitors::read_rectangle(os, moved.display_clip());
    let dx = if bounds(os, moved)[2] > clip[2] + 1 - clip[0] { dx } else { 0 };
    if os.get(moved.is_exclusive()) != 0 { Ok(()) } else { position(os, moved, 0, [dx, dy, 0, 0], calls) }
}

pub fn position(
    os: &mut Context,
    screen: Ptr<Screen>,
    flags: u32,
    given: [i32; 4],
    calls: &mut CallQueue,
) -> Result<()> {
    if os.get(screen.is_fixed()) != 0 && flags & SPOS_FORCEDRAG == 0 {
        return Ok(());
    }
    let now = bounds(os, screen);
    let clip = monitors::read_rectangle(os, screen.display_clip());
    let [left, top] = [0, 1].map(|i| {
        let wanted = match flags & (SPOS_ABSOLUTE | SPOS_MAKEVISIBLE) {
            0 => now[i] + given[i],
            SPOS_ABSOLUTE => given[i],
            _ => now[i].min(clip[i + 2] - given[i + 2]).max(clip[i] - given[i]),
        };
        // A screen can be pulled down out of its clip, but not sideways or up.
        let flush = clip[i + 2] + 1 - now[i + 2];
        wanted.min(if i == 0 { clip[0].max(flush) } else { clip[3] }).max(clip[i].min(flush))
    });
    os.set(screen.left_edge(), left as i16);
    os.set(screen.top_edge(), top as i16);
    let rows = mode_of(os, screen).rows_per_line();
    for child in screens(os)? {
        if os.get(child.parent()) == screen {
            os.add(child.top_edge(), (top - now[1]) * mode_of(os, child).rows_per_line() / rows);
        }
    }
    rethink(os, calls).map(drop)
}

/// Whether a program has patched one of the three functions that put a view on show. If so, all three are called
/// through their vectors.
fn is_view_patched(os: &Context) -> bool {
    [viewports::MakeVPort, mrg_cop::MrgCop, load_view::LoadView]
        .into_iter()
        .any(|it| patches::is_patched(os, &GRAPHICS, it))
}

fn make_screen(os: &mut Context, screen: Ptr<Screen>, calls: &mut CallQueue) -> Result<u32> {
    let view = base(os).view_lord();
    if is_view_patched(os) {
        calls.graphics(os, viewports::MakeVPort).with(Reg::A0, view).with(Reg::A1, screen.view_port());
    }
    viewports::make_v_port(os, view, screen.view_port())
}

pub fn remake(os: &mut Context, calls: &mut CallQueue) -> Result<u32> {
    for screen in screens(os)? {
        make_screen(os, screen, calls)?;
    }
    rethink(os, calls)
}

/// Changes the display and waits for the frame that shows it.
fn await_frame(os: &mut Context, change: fn(&mut Context, &mut CallQueue) -> Result<u32>) -> Result<Flow<u32>> {
    let mut calls = CallQueue::default();
    let result = change(os, &mut calls)?;
    calls.graphics(os, load_view::WaitTOF);
    calls.run(os, result)
}

/// Cuts each screen off above those in front of it, and loads the view. Gives zero unless memory ran out.
pub fn rethink(os: &mut Context, calls: &mut CallQueue) -> Result<u32> {
    let (view, all) = (base(os).view_lord(), screens(os)?);
    let monitor = all.first().map_or(Monitor::natural(os.hardware), |&front| mode_of(os, front).monitor);
    let spec = monitors::spec(os, monitor);
    let is_new_monitor = os.replace(base(os).view_extra().monitor(), spec) != spec;
    os.set(view.modes(), SPRITES);
    os.set(view.view_port(), Ptr::NULL);
    // In lines from the view's origin.
    let mut limit = i32::from(i16::MAX);
    let mut result = viewports::MVP_OK;
    let front = all.first().copied().unwrap_or_default();
    for screen in all {
        let (view_port, [left, top, _, height]) = (screen.view_port(), bounds(os, screen));
        let rows = mode_of(os, screen).rows_per_line();
        let first_row = top.max(os.get(screen.display_clip().min_y()).into());
        let shown = height.min(limit * rows - top);
        let is_exclusive = [screen, front].into_iter().any(|it| os.get(it.is_exclusive()) != 0);
        let is_hidden = top + shown <= first_row || is_exclusive && !are_kin(os, screen, front);
        switch(os, view_port.modes(), VP_HIDE, is_hidden);
        let mut is_stale = is_new_monitor || os.get(view_port.dsp_ins()).is_null();
        let fields = [view_port.dx_offset(), view_port.dy_offset(), view_port.d_height()];
        for (field, value) in fields.into_iter().zip([left, top, if is_hidden { height } else { shown }]) {
            is_stale |= os.replace(field, value as i16) != value as i16;
        }
        if is_stale {
            result |= make_screen(os, screen, calls)?;
        }
        if !is_hidden {
            let above = os.replace(view.view_port(), view_port);
            os.set(view_port.next(), above);
            os.set_bits(view.modes(), os.get(view_port.modes()) & LACE);
            let gap = if os.get(screen.has_least_gap()) != 0 { 0 } else { GAP };
            limit = first_row.div_euclid(rows) - gap.max(viewports::calc_ivg(os, view, view_port) / rows);
        }
    }
    if is_view_patched(os) {
        calls.graphics(os, mrg_cop::MrgCop).with(Reg::A1, view);
        calls.graphics(os, load_view::LoadView).with(Reg::A1, view);
    } else {
        result |= u32::from(mrg_cop::mrg_cop(os, view)? == mrg_cop::MCOP_NO_MEM);
        load_view::load_view(os, view);
    }
    mouse::move_by(os, [0, 0])?;
    pointer::show(os)?;
    Ok(result)
}
