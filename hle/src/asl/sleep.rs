//! Keeping input from a program's window while it shows the busy pointer.

use crate::intuition::boopsi::objects::tag_list;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::requester::{EndRequest, Request};
use crate::intuition::new_window::WA_BUSY_POINTER;
use crate::intuition::types::*;
use crate::intuition::{INTUITION, pointer};
use crate::prelude::*;

layout! {
    /// The window's own pointer, and the empty requester that blocks its input.
    Sleep[128] {
        0 pointer: Ptr,
        4 pointer_object: Ptr<PointerObject>,
        8 is_blocked: Ptr,
        16 blocker: Requester,
    }
}

pub fn queue_busy_pointer(os: &mut Context, calls: &mut CallQueue, window: Ptr<Window>) -> Result<()> {
    let busy = tag_list(os, calls, &[(WA_BUSY_POINTER, 1)])?;
    calls.call(os, &INTUITION, pointer::SetWindowPointerA).with(Reg::A0, window).with(Reg::A1, busy);
    Ok(())
}

pub fn queue_sleep(os: &mut Context, calls: &mut CallQueue, sleep: Ptr<Sleep>, window: Ptr<Window>) -> Result<()> {
    os.set(sleep.pointer(), os.get(window.pointer()));
    os.set(sleep.pointer_object(), os.get(window.pointer_object()));
    queue_busy_pointer(os, calls, window)?;
    calls.call(os, &INTUITION, Request).with(Reg::A0, sleep.blocker()).with(Reg::A1, window).store(sleep.is_blocked());
    Ok(())
}

pub fn queue_wake(os: &mut Context, calls: &mut CallQueue, sleep: Ptr<Sleep>, window: Ptr<Window>) {
    os.set(window.pointer(), os.get(sleep.pointer()));
    os.set(window.pointer_object(), os.get(sleep.pointer_object()));
    if !os.get(sleep.is_blocked()).is_null() {
        calls.call(os, &INTUITION, EndRequest).with(Reg::A0, sleep.blocker()).with(Reg::A1, window);
    }
}
