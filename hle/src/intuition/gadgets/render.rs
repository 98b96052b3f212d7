//! Refreshing gadgets.

use super::gadget_info::GadgetPlace;
use super::types::*;
use super::{active, gadget_info, is_open, list, methods};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::types::*;
use crate::intuition::{INTUITION, check_window, switch};
use crate::prelude::*;

declare! {
    functions {
        -174 OffGadget(gadget: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2) -> ()
            = |os, gadget, window, requester| enable(os, gadget, window, requester, false);
        -186 OnGadget(gadget: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2) -> ()
            = |os, gadget, window, requester| enable(os, gadget, window, requester, true);
        -222 RefreshGadgets(first: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2) -> ()
            = |os, first, window, requester| refresh_g_list(os, first, window, requester, WHOLE_REQUESTER);
        -432 RefreshGList(
            first: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2, count: i16 = D0
        ) -> () = refresh_g_list;
    }
    routines of INTUITION {
        204 DrawGadget(
            gadget: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2, redraw: u32 = D0
        ) -> () = draw_gadget;
    }
}

/// As a count: the rest of a window's gadgets, or all of a requester's.
pub const WHOLE_REQUESTER: i16 = -2;

pub fn queue_gadget(calls: &mut CallQueue, place: GadgetPlace, gadget: Ptr<Gadget>, redraw: u32) {
    let call = calls.add(DrawGadget.address()).with(Reg::A0, gadget).with(Reg::D0, redraw);
    call.with(Reg::A1, place.window).with(Reg::A2, place.requester);
}

/// The first gadget wins where several are hit, so it is drawn last.
pub fn queue_list(
    os: &Context,
    place: GadgetPlace,
    first: Ptr<Gadget>,
    count: i16,
    calls: &mut CallQueue,
) -> Result<()> {
    let first = if count == WHOLE_REQUESTER && !place.requester.is_null() { os.get(place.list()) } else { first };
    for gadget in list::take(os, first, count as u16)?.into_iter().rev() {
        queue_gadget(calls, place, gadget, GREDRAW_REDRAW);
    }
    Ok(())
}

fn draw_gadget(
    os: &mut Context,
    gadget: Ptr<Gadget>,
    window: Ptr<Window>,
    requester: Ptr<Requester>,
    redraw: u32,
) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    let info = GadgetPlace { window, requester }.info(os, gadget, &mut calls)?;
    gadget_info::with_rast_port(os, info, &mut calls, |os, calls, rast_port| {
        let message = methods::queue::<GpRender>(os, calls, gadget, info, GM_RENDER)?;
        os.set(message.rast_port(), rast_port);
        os.set(message.redraw(), redraw);
        Ok(())
    })?;
    calls.run(os, ())
}

fn refresh_g_list(
    os: &mut Context,
    first: Ptr<Gadget>,
    window: Ptr<Window>,
    requester: Ptr<Requester>,
    count: i16,
) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if !window.is_null() && !first.is_null() {
        check_window(os, window)?;
        queue_list(os, GadgetPlace::of(os, first, window, requester), first, count, &mut calls)?;
    }
    calls.run(os, ())
}

fn enable(
    os: &mut Context,
    gadget: Ptr<Gadget>,
    window: Ptr<Window>,
    requester: Ptr<Requester>,
    on: bool,
) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    switch(os, gadget.flags(), GFLG_DISABLED, !on);
    if !on && active::current(os).is_some_and(|active| active.gadget == gadget) {
        active::abort(os, &mut calls)?;
    }
    if is_open(os, window) {
        queue_list(os, GadgetPlace::of(os, gadget, window, requester), gadget, WHOLE_REQUESTER, &mut calls)?;
    }
    calls.run(os, ())
}
