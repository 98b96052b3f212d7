//! Moving, sizing and stacking windows. Each change is made before the call returns.

use super::call_queue::{CallQueue, lvo};
use super::idcmp::{self, Notification};
use super::types::*;
use super::{
    INTUITION, check_window, gadgets, mouse, read_box, refresh, remake_display, title_bar, window_borders, windows,
    write_box,
};
use crate::layers::types::Layer;
use crate::prelude::*;

declare! {
    functions {
        -168 MoveWindow(window: Ptr<Window> = A0, dx: i16 = D0, dy: i16 = D1) -> ()
            = |os, window, dx, dy| change_by(os, window, [dx, dy, 0, 0]);
        -288 SizeWindow(window: Ptr<Window> = A0, dx: i16 = D0, dy: i16 = D1) -> ()
            = |os, window, dx, dy| change_by(os, window, [0, 0, dx, dy]);
        -306 WindowToBack(window: Ptr<Window> = A0) -> () = |os, it| restack(os, it, lvo::BehindLayer, Ptr::NULL);
        -312 WindowToFront(window: Ptr<Window> = A0) -> () = |os, it| restack(os, it, lvo::UpfrontLayer, Ptr::NULL);
        -318 WindowLimits(window: Ptr<Window> = A0, min_w: u16 = D0, min_h: u16 = D1, max_w: u16 = D2, max_h: u16 = D3)
            -> bool = |os, window, min_w, min_h, max_w, max_h| window_limits(os, window, [min_w, min_h, max_w, max_h]);
        -480 MoveWindowInFrontOf(window: Ptr<Window> = A0, behind: Ptr<Window> = A1) -> ()
            = |os, window, behind| restack(os, window, lvo::MoveLayerInFrontOf, behind);
        -486 ChangeWindowBox(window: Ptr<Window> = A0, left: i16 = D0, top: i16 = D1, width: i16 = D2, height: i16 = D3)
            -> () = |os, it, left, top, width, height| change(os, it, [left, top, width, height].map(i32::from));
        -504 ZipWindow(window: Ptr<Window> = A0) -> () = zip_window;
    }
    routines of INTUITION {
        3 AnnounceBox(window: Ptr<Window> = A0) -> () = |os, window| announce(os, window, IDCMP_CHANGEWINDOW);
        4 AnnounceSize(window: Ptr<Window> = A0) -> () = |os, window| announce(os, window, IDCMP_NEWSIZE);
        107 ChangeBox(window: Ptr<Window> = A0, left: i16 = D0, top: i16 = D1, width: i16 = D2, height: i16 = D3) -> ()
            = |os, window, left, top, width, height| {
                if_open(os, window, |os| change(os, window, [left, top, width, height].map(i32::from)))
            };
        108 Zoom(window: Ptr<Window> = A0) -> () = |os, it| if_open(os, it, |os| zip_window(os, it));
        109 Raise(window: Ptr<Window> = A0) -> ()
            = |os, it| if_open(os, it, |os| restack(os, it, lvo::UpfrontLayer, Ptr::NULL));
        110 Lower(window: Ptr<Window> = A0) -> ()
            = |os, it| if_open(os, it, |os| restack(os, it, lvo::BehindLayer, Ptr::NULL));
    }
}

/// The code of an `IDCMP_CHANGEWINDOW` that tells of a change of depth.
const CWCODE_DEPTH: u16 = 1;

/// Runs an action that the user asked for, unless the program has closed the window meanwhile.
fn if_open(
    os: &mut Context,
    window: Ptr<Window>,
    action: impl FnOnce(&mut Context) -> Result<Flow<()>>,
) -> Result<Flow<()>> {
    if check_window(os, window).is_ok() { action(os) } else { Ok(Flow::Done(())) }
}

/// Zero if the top border has no room for a title. Border gadgets may make the border itself taller.
pub fn title_height(os: &Context, window: Ptr<Window>) -> i32 {
    let (screen, top) = (os.get(window.screen()), borders(os, window)[1]);
    let text = i32::from(os.get(screen.bar_height())) - 1;
    if top < text { 0 } else { top.min(text + i32::from(os.get(screen.w_bor_top()))) }
}

/// Left, top, right and bottom.
pub fn borders(os: &Context, window: Ptr<Window>) -> [i32; 4] {
    [0, 1, 2, 3].map(|i| os.get(window.borders().index(i)).into())
}

fn inner_box(os: &Context, window: Ptr<Window>) -> [i32; 4] {
    let ([x, y, width, height], [left, top, right, bottom]) = (read_box(os, window.bounds()), borders(os, window));
    [x + left, y + top, (width - left - right).max(1), (height - top - bottom).max(1)]
}

/// The box of the layer that the program draws in.
pub fn layer_box(os: &Context, window: Ptr<Window>) -> [i32; 4] {
    if os.get(window.flags()) & WFLG_GIMMEZEROZERO != 0 { inner_box(os, window) } else { read_box(os, window.bounds()) }
}

pub fn note_inner_size(os: &mut Context, window: Ptr<Window>) {
    let [_, _, width, height] = inner_box(os, window);
    os.set(window.gzz_width(), width as i16);
    os.set(window.gzz_height(), height as i16);
}

/// From back to front.
fn layers(os: &Context, window: Ptr<Window>) -> Vec<Ptr<Layer>> {
    [window.border_layer(), window.layer()].into_iter().filter_map(|field| os.get(field).non_null()).collect()
}

fn announce(os: &mut Context, window: Ptr<Window>, class: u32) -> Result<()> {
    idcmp::send(os, window, Notification::of(class)).map(drop)
}

fn change_by(os: &mut Context, window: Ptr<Window>, changes: [i16; 4]) -> Result<Flow<()>> {
    let now = read_box(os, window.bounds());
    change(os, window, std::array::from_fn(|i| now[i] + i32::from(changes[i])))
}

/// The window stays on its screen, and keeps to its limits if the user could size it.
pub fn allowed(os: &Context, window: Ptr<Window>, mut new: [i32; 4]) -> [i32; 4] {
    let (room, borders) = (remake_display::bounds(os, os.get(window.screen())), borders(os, window));
    for i in 0..2 {
        if os.get(window.flags()) & WFLG_SIZEGADGET != 0 {
            let [least, most] = [i, i + 2].map(|limit| i32::from(os.get(window.limits().index(limit as u32))));
            new[i + 2] = new[i + 2].min(most).max(least);
        }
        let is_gzz = os.get(window.flags()) & WFLG_GIMMEZEROZERO != 0;
        new[i + 2] = new[i + 2].min(room[i + 2]).max(borders[i] + borders[i + 2] + i32::from(is_gzz)).max(1);
        new[i] = new[i].min(room[i + 2] - new[i + 2]).max(0);
    }
    new
}

fn change(os: &mut Context, window: Ptr<Window>, wanted: [i32; 4]) -> Result<Flow<()>> {
    check_window(os, window)?;
    let (screen, old, new) = (os.get(window.screen()), read_box(os, window.bounds()), allowed(os, window, wanted));
    let was_inner = layer_box(os, window);
    let (mut calls, is_resized) = (CallQueue::default(), new[2..] != old[2..]);
    if is_resized {
        gadgets::layout::queue_erasure(os, window, &mut calls)?;
        window_borders::erase(os, window, &mut calls);
    }
    write_box(os, window.bounds(), new);
    note_inner_size(os, window);
    mouse::move_by(os, [0, 0])?;
    for layer in layers(os, window) {
        let (new, old) = if layer == os.get(window.layer()) { (layer_box(os, window), was_inner) } else { (new, old) };
        let changes: [i32; 4] = std::array::from_fn(|i| new[i] - old[i]);
        calls.layers(os, lvo::MoveSizeLayer).with(Reg::A0, layer).data(changes);
    }
    gadgets::requester::queue_following(os, window, &mut calls)?;
    if is_resized {
        gadgets::layout::queue_new_size(os, window, &mut calls)?;
        calls.routine(&window_borders::DrawFrame, window);
        calls.routine(&AnnounceSize, window);
    }
    calls.routine(&AnnounceBox, window);
    calls.routine(&refresh::Repair, screen);
    calls.run(os, ())
}

fn zip_window(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    check_window(os, window)?;
    let (now, mut other) = (read_box(os, window.bounds()), read_box(os, window.zoom()));
    // A corner of −1, −1 asks for a change of size alone, every time.
    let is_size_only = other[..2] == [-1, -1];
    if is_size_only {
        other[..2].copy_from_slice(&now[..2]);
    }
    write_box(os, window.zoom(), if is_size_only { [-1, -1, now[2], now[3]] } else { now });
    os.set(window.flags(), os.get(window.flags()) ^ WFLG_ZOOMED);
    change(os, window, other)
}

fn restack(os: &mut Context, window: Ptr<Window>, action: i16, behind: Ptr<Window>) -> Result<Flow<()>> {
    // Published programs pass the NULL of a window that they have yet to open, so Kickstart must survive it.
    if window.is_null() {
        return Ok(Flow::Done(()));
    }
    check_window(os, window)?;
    let (screen, mut layers, mut calls) = (os.get(window.screen()), layers(os, window), CallQueue::default());
    if action != lvo::UpfrontLayer {
        layers.reverse();
    }
    for layer in layers {
        match action {
            lvo::MoveLayerInFrontOf => {
                check_window(os, behind)?;
                calls.layers(os, action).with(Reg::A0, layer).with(Reg::A1, os.get(behind.layer()))
            }
            _ => calls.layers(os, action).with(Reg::A1, layer),
        };
    }
    calls.routine(&gadgets::requester::StackRequesters, window);
    title_bar::queue_bar_depth(os, screen, &mut calls);
    if windows::extras(os, window).notify_depth {
        idcmp::queue(
            os,
            &mut calls,
            window,
            Notification { code: CWCODE_DEPTH, ..Notification::of(IDCMP_CHANGEWINDOW) },
        );
    }
    calls.routine(&refresh::Repair, screen);
    calls.run(os, ())
}

/// Zero leaves a limit alone, and one that the window already breaks is refused.
fn window_limits(os: &mut Context, window: Ptr<Window>, limits: [u16; 4]) -> bool {
    let size = read_box(os, window.bounds());
    let mut all_taken = true;
    for (i, limit) in limits.into_iter().enumerate().filter(|&(_, limit)| limit != 0) {
        let size = size[2 + i % 2];
        match if i < 2 { i32::from(limit) <= size } else { i32::from(limit) >= size } {
            true => os.set(window.limits().index(i as u32), limit),
            false => all_taken = false,
        }
    }
    all_taken
}
