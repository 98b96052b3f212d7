//! Repairing what a change of layers has uncovered. Intuition draws the borders and gadgets, and the program the rest.

use super::call_queue::{CallQueue, lvo};
use super::idcmp::{self, Notification};
use super::title_bar::DrawBar;
use super::types::*;
use super::window_borders::{DrawBorders, DrawFrame};
use super::{INTUITION, check_window, screens, windows_of};
use crate::layers::layer_info::{LockLayerInfo, UnlockLayerInfo};
use crate::layers::types::{LAYERREFRESH, LAYERUPDATING, Layer};
use crate::prelude::*;

declare! {
    functions {
        -354 BeginRefresh(window: Ptr<Window> = A0) -> () = begin_refresh;
        -366 EndRefresh(window: Ptr<Window> = A0, complete: u16 = D0) -> () = end_refresh;
        -798 ScrollWindowRaster(
            window: Ptr<Window> = A1, dx: i16 = D0, dy: i16 = D1, x1: i16 = D2, y1: i16 = D3, x2: i16 = D4, y2: i16 = D5
        ) -> () = |os, window, dx, dy, x1, y1, x2, y2| scroll_window_raster(os, window, [dx, dy, x1, y1, x2, y2]);
    }
    routines of INTUITION {
        7 Repair(screen: Ptr<Screen> = A0) -> () = repair;
        101 RepairLocked(screen: Ptr<Screen> = A0) -> () = repair_locked;
        102 AskForRefresh(window: Ptr<Window> = A0) -> () = ask_for_refresh;
    }
}

fn is_damaged(os: &Context, layer: Ptr<Layer>) -> bool {
    !layer.is_null() && os.get(layer.flags()) & (LAYERREFRESH | LAYERUPDATING) == LAYERREFRESH
}

/// Runs a drawing routine within a layer's damage, which is then forgotten if the drawing was `complete`.
fn queue_update(
    os: &mut Context,
    layer: Ptr<Layer>,
    complete: bool,
    calls: &mut CallQueue,
    draw: impl FnOnce(&mut CallQueue),
) {
    if complete {
        os.clear_bits(layer.flags(), LAYERREFRESH);
    }
    calls.layers(os, lvo::BeginUpdate).with(Reg::A0, layer);
    draw(calls);
    calls.layers(os, lvo::EndUpdate).with(Reg::A0, layer).data([complete.into()]);
}

/// No layer can be deleted while the screen's list of them is locked.
fn repair(os: &mut Context, screen: Ptr<Screen>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    let is_open = screens(os)?.contains(&screen);
    if is_open && crate::layers::arrange::layers(os, screen.layer_info())?.into_iter().any(|it| is_damaged(os, it)) {
        calls.layers(os, LockLayerInfo).with(Reg::A0, screen.layer_info());
        calls.routine(&RepairLocked, screen);
        calls.layers(os, UnlockLayerInfo).with(Reg::A0, screen.layer_info());
    }
    calls.run(os, ())
}

fn repair_locked(os: &mut Context, screen: Ptr<Screen>) -> Result<Flow<()>> {
    let (bar, mut calls) = (os.get(screen.bar_layer()), CallQueue::default());
    if is_damaged(os, bar) {
        queue_update(os, bar, true, &mut calls, |calls| calls.routine(&DrawBar, screen));
    }
    for window in windows_of(os, screen)? {
        let (border, layer) = (os.get(window.border_layer()), os.get(window.layer()));
        if is_damaged(os, border) {
            queue_update(os, border, true, &mut calls, |calls| calls.routine(&DrawBorders, window));
        }
        if is_damaged(os, layer) {
            queue_update(os, layer, false, &mut calls, |calls| calls.routine(&DrawFrame, window));
            calls.routine(&AskForRefresh, window);
        }
    }
    calls.run(os, ())
}

fn ask_for_refresh(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if check_window(os, window).is_ok() {
        let cares = os.get(window.flags()) & WFLG_NOCAREREFRESH == 0;
        if !cares {
            crate::devices::console::window_event(os, window, IDCMP_REFRESHWINDOW, 0, Ptr::NULL)?;
        }
        if !(cares && idcmp::send(os, window, Notification::of(IDCMP_REFRESHWINDOW))?) {
            queue_update(os, os.get(window.layer()), true, &mut calls, |_| ());
        }
    }
    calls.run(os, ())
}

fn begin_refresh(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    check_window(os, window)?;
    let (layer, mut calls) = (os.get(window.layer()), CallQueue::default());
    if os.get(window.flags()) & WFLG_WINDOWREFRESH == 0 {
        os.set_bits(window.flags(), WFLG_WINDOWREFRESH);
        calls.layers(os, LockLayerInfo).with(Reg::A0, os.get(layer.layer_info()));
    }
    calls.layers(os, lvo::BeginUpdate).with(Reg::A0, layer);
    calls.run(os, ())
}

fn end_refresh(os: &mut Context, window: Ptr<Window>, complete: u16) -> Result<Flow<()>> {
    check_window(os, window)?;
    let (layer, mut calls) = (os.get(window.layer()), CallQueue::default());
    if complete != 0 {
        os.clear_bits(layer.flags(), LAYERREFRESH);
    }
    calls.layers(os, lvo::EndUpdate).with(Reg::A0, layer).data([complete.into()]);
    queue_unlock(os, window, &mut calls);
    calls.run(os, ())
}

/// Gives up the lock that `BeginRefresh` took, if it has been called.
pub fn queue_unlock(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) {
    let (is_refreshing, info) =
        (os.get(window.flags()) & WFLG_WINDOWREFRESH != 0, os.get(window.screen()).layer_info());
    if is_refreshing && os.get(info.lock().owner()) == os.this_task() {
        os.clear_bits(window.flags(), WFLG_WINDOWREFRESH);
        calls.layers(os, UnlockLayerInfo).with(Reg::A0, info);
    }
}

fn scroll_window_raster(os: &mut Context, window: Ptr<Window>, arguments: [i16; 6]) -> Result<Flow<()>> {
    check_window(os, window)?;
    let mut calls = CallQueue::default();
    calls.draw(os, lvo::ScrollRasterBF, os.get(window.rast_port())).data(arguments.map(i32::from));
    calls.routine(&Repair, os.get(window.screen()));
    calls.run(os, ())
}
