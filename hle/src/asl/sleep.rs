//! Keeping input from a program's window while it shows the busy pointer.

use crate::intuition::boopsi::objects::tag_list;
use crate::intuition::orders::Orders;
use crate::intuition::types::*;
use crate::intuition::{INTUITION, pointer};
use crate::prelude::*;
use crate::utility::tags::TAG_USER;

const WA_BUSY_POINTER: u32 = TAG_USER + 99 + 0x35;
const END_REQUEST: i16 = -120;
const REQUEST: i16 = -240;

layout! {
    /// The window's own pointer, and the empty requester that blocks its input.
    Sleep[128] {
        0 pointer: Ptr,
        4 pointer_object: Ptr<PointerObject>,
        8 is_blocked: Ptr,
        16 blocker: Requester,
    }
}

pub fn order_busy_pointer(os: &mut Context, orders: &mut Orders, window: Ptr<Window>) -> Result<()> {
    let busy = tag_list(os, orders, &[(WA_BUSY_POINTER, 1)])?;
    orders.call(os, &INTUITION, pointer::SetWindowPointerA).with(Reg::A0, window).with(Reg::A1, busy);
    Ok(())
}

pub fn order_sleep(os: &mut Context, orders: &mut Orders, sleep: Ptr<Sleep>, window: Ptr<Window>) -> Result<()> {
    os.set(sleep.pointer(), os.get(window.pointer()));
    os.set(sleep.pointer_object(), os.get(window.pointer_object()));
    order_busy_pointer(os, orders, window)?;
    orders.call(os, &INTUITION, REQUEST).with(Reg::A0, sleep.blocker()).with(Reg::A1, window).store(sleep.is_blocked());
    Ok(())
}

pub fn order_wake(os: &mut Context, orders: &mut Orders, sleep: Ptr<Sleep>, window: Ptr<Window>) {
    os.set(window.pointer(), os.get(sleep.pointer()));
    os.set(window.pointer_object(), os.get(sleep.pointer_object()));
    if !os.get(sleep.is_blocked()).is_null() {
        orders.call(os, &INTUITION, END_REQUEST).with(Reg::A0, sleep.blocker()).with(Reg::A1, window);
    }
}
