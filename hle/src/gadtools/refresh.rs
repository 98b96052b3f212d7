//! Drawing gadgets at a program's request.

use super::gadget::{Gt, GtGadget};
use super::{GADTOOLS, canvas};
use crate::graphics::chain;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::gadget_info::GadgetPlace;
use crate::intuition::gadgets::render::RefreshGList;
use crate::intuition::gadgets::types::{GTYP_CUSTOMGADGET, GTYP_GTYPEMASK};
use crate::intuition::refresh::{BeginRefresh, EndRefresh};
use crate::intuition::types::{Gadget, Requester, Window};
use crate::intuition::{INTUITION, check_window};
use crate::prelude::*;

declare! {
    functions {
        -84 GT_RefreshWindow(window: Ptr<Window> = A0) -> ()
            = |os, window| refresh_window(os, window, CallQueue::default());
        -90 GT_BeginRefresh(window: Ptr<Window> = A0) -> () = begin_refresh;
        -96 GT_EndRefresh(window: Ptr<Window> = A0, complete: u16 = D0) -> () = end_refresh;
    }
    routines of GADTOOLS {
        1 RedrawGadget(gadget: Gt = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2,
            is_full_redraw: bool = D0) -> ()
            = |os, gadget, window, requester, is_full_redraw|
                redraw(os, gadget, GadgetPlace { window, requester }, is_full_redraw);
    }
}

/// Adds the drawing of a gadget as it will be when the calls before have been made.
pub fn queue(calls: &mut CallQueue, gadget: Gt, place: GadgetPlace, is_full_redraw: bool) {
    let queued = calls.add(RedrawGadget.address()).with(Reg::A0, gadget).with(Reg::D0, is_full_redraw);
    queued.with(Reg::A1, place.window).with(Reg::A2, place.requester);
}

fn is_custom(os: &Context, gadget: Gt) -> bool {
    os.get(gadget.public().kind()) & GTYP_GTYPEMASK == GTYP_CUSTOMGADGET
        && os.get(gadget.public().mutual_exclude()) == gadget.hook()
}

fn redraw(os: &mut Context, gadget: Gt, place: GadgetPlace, is_full_redraw: bool) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if check_window(os, place.window).is_err() || GtGadget::recognise(os, gadget).is_none() {
        return Ok(Flow::Done(()));
    }
    if is_custom(os, gadget) {
        let info = place.info(os, gadget.public(), &mut calls)?;
        canvas::paint_locked(os, &mut calls, gadget, info, is_full_redraw)?;
    } else {
        let queued = calls.call(os, &INTUITION, RefreshGList).with(Reg::A0, gadget);
        queued.with(Reg::A1, place.window).with(Reg::A2, place.requester).data([1]);
    }
    calls.run(os, ())
}

/// Intuition has drawn the classic gadgets, and a program may have drawn on them since.
fn refresh_window(os: &mut Context, window: Ptr<Window>, mut calls: CallQueue) -> Result<Flow<()>> {
    if !window.is_null() {
        check_window(os, window)?;
        let all = chain(os, os.get(window.first_gadget()), Gadget::next)?;
        for gadget in
            all.into_iter().filter_map(|gadget| GtGadget::recognise(os, gadget)).filter(|&it| is_custom(os, it))
        {
            queue(&mut calls, gadget, GadgetPlace::window(window), true);
        }
    }
    calls.run(os, ())
}

fn begin_refresh(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    calls.call(os, &INTUITION, BeginRefresh).with(Reg::A0, window);
    refresh_window(os, window, calls)
}

fn end_refresh(os: &mut Context, window: Ptr<Window>, complete: u16) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    calls.call(os, &INTUITION, EndRefresh).with(Reg::A0, window).with(Reg::D0, complete);
    calls.run(os, ())
}
