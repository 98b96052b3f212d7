//! Drawing gadgets at a program's request.

use super::gadget::{Gt, GtGadget};
use super::{GADTOOLS, canvas};
use crate::graphics::chain;
use crate::intuition::gadgets::gadget_info::Place;
use crate::intuition::gadgets::types::{GTYP_CUSTOMGADGET, GTYP_GTYPEMASK};
use crate::intuition::orders::Orders;
use crate::intuition::types::{Gadget, Requester, Window};
use crate::intuition::{INTUITION, check_window};
use crate::prelude::*;

declare! {
    functions {
        -84 GT_RefreshWindow(window: Ptr<Window> = A0) -> ()
            = |os, window| refresh_window(os, window, Orders::default());
        -90 GT_BeginRefresh(window: Ptr<Window> = A0) -> () = begin_refresh;
        -96 GT_EndRefresh(window: Ptr<Window> = A0, complete: u16 = D0) -> () = end_refresh;
    }
    routines of GADTOOLS {
        1 RedrawGadget(gadget: Gt = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2, whole: bool = D0) -> ()
            = |os, gadget, window, requester, whole| redraw(os, gadget, Place { window, requester }, whole);
    }
}

const LVO_BEGIN_REFRESH: i16 = -354;
const LVO_END_REFRESH: i16 = -366;
const LVO_REFRESH_G_LIST: i16 = -432;

/// Adds the drawing of a gadget as it will be when the calls before have been made.
pub fn order(orders: &mut Orders, gadget: Gt, place: Place, whole: bool) {
    let order = orders.add(RedrawGadget.address()).with(Reg::A0, gadget).with(Reg::D0, whole);
    order.with(Reg::A1, place.window).with(Reg::A2, place.requester);
}

fn is_custom(os: &Context, gadget: Gt) -> bool {
    os.get(gadget.public().kind()) & GTYP_GTYPEMASK == GTYP_CUSTOMGADGET
        && os.get(gadget.public().mutual_exclude()) == gadget.hook()
}

fn redraw(os: &mut Context, gadget: Gt, place: Place, whole: bool) -> Result<Flow<()>> {
    let mut orders = Orders::default();
    if check_window(os, place.window).is_err() || GtGadget::recognise(os, gadget).is_none() {
        return Ok(Flow::Done(()));
    }
    if is_custom(os, gadget) {
        let info = place.info(os, gadget.public(), &mut orders)?;
        canvas::paint_locked(os, &mut orders, gadget, info, whole)?;
    } else {
        let order = orders.call(os, &INTUITION, LVO_REFRESH_G_LIST).with(Reg::A0, gadget);
        order.with(Reg::A1, place.window).with(Reg::A2, place.requester).data([1]);
    }
    orders.run(os, ())
}

/// Intuition has drawn the classic gadgets, and a program may have drawn on them since.
fn refresh_window(os: &mut Context, window: Ptr<Window>, mut orders: Orders) -> Result<Flow<()>> {
    if !window.is_null() {
        check_window(os, window)?;
        let all = chain(os, os.get(window.first_gadget()), Gadget::next)?;
        for gadget in
            all.into_iter().filter_map(|gadget| GtGadget::recognise(os, gadget)).filter(|&it| is_custom(os, it))
        {
            order(&mut orders, gadget, Place::window(window), true);
        }
    }
    orders.run(os, ())
}

fn begin_refresh(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    let mut orders = Orders::default();
    orders.call(os, &INTUITION, LVO_BEGIN_REFRESH).with(Reg::A0, window);
    refresh_window(os, window, orders)
}

fn end_refresh(os: &mut Context, window: Ptr<Window>, complete: u16) -> Result<Flow<()>> {
    let mut orders = Orders::default();
    orders.call(os, &INTUITION, LVO_END_REFRESH).with(Reg::A0, window).with(Reg::D0, complete);
    orders.run(os, ())
}
