//! Sending messages to gadgets, for Intuition and for programs.

use super::boolean::BoolGadgetMethod;
use super::gadget_info::GadgetPlace;
use super::prop::PropGadgetMethod;
use super::string::StringGadgetMethod;
use super::types::*;
use super::{is_open, kind, list};
use crate::intuition::INTUITION;
use crate::intuition::boopsi::types::{OM_NEW, OM_NOTIFY, OM_SET, OM_UPDATE};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::types::*;
use crate::prelude::*;

declare! {
    functions {
        -660 SetGadgetAttrsA(
            gadget: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2, tags: Ptr = A3
        ) -> u32 = set_gadget_attrs;
        -810 DoGadgetMethodA(
            gadget: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2, message: Ptr<u32> = A3
        ) -> u32 = |os, gadget, window, requester, message| {
            do_gadget_method(os, gadget, window, requester, message, CallQueue::default())
        };
    }
}

/// Adds a call that gives a gadget a `GM_` message, and gives that message for the caller to complete.
pub fn queue<T: Layout>(
    os: &mut Context,
    calls: &mut CallQueue,
    gadget: Ptr<Gadget>,
    info: Ptr<GadgetInfo>,
    method: u32,
) -> Result<Ptr<T>> {
    let (message, hook) = (calls.scratch::<T>(os)?.cast::<GpMessage>(), os.get(gadget.mutual_exclude()));
    os.set(message.method(), method);
    os.set(message.info(), info);
    let has_info = !os.get(gadget.special_info()).is_null();
    let call = match kind(os, gadget) {
        GTYP_CUSTOMGADGET if !hook.is_null() => calls.hook(os, hook, gadget, message),
        GTYP_PROPGADGET if has_info => calls.add(PropGadgetMethod.address()),
        GTYP_STRGADGET if has_info => calls.add(StringGadgetMethod.address()),
        _ => calls.add(BoolGadgetMethod.address()),
    };
    call.with(Reg::A2, gadget).with(Reg::A1, message).with(Reg::A6, os.base(&INTUITION));
    Ok(message.cast())
}

fn set_gadget_attrs(
    os: &mut Context,
    gadget: Ptr<Gadget>,
    window: Ptr<Window>,
    requester: Ptr<Requester>,
    tags: Ptr,
) -> Result<Flow<u32>> {
    let mut calls = CallQueue::default();
    let message = calls.scratch_bytes(os, 3 * u32::SIZE)?.cast::<u32>();
    os.set(message, OM_SET);
    os.set(message.index(1), tags.address());
    do_gadget_method(os, gadget, window, requester, message, calls)
}

/// The object may be a model, which has a class before it as every object has, but no hook.
fn do_gadget_method(
    os: &mut Context,
    object: Ptr<Gadget>,
    window: Ptr<Window>,
    requester: Ptr<Requester>,
    message: Ptr<u32>,
    mut calls: CallQueue,
) -> Result<Flow<u32>> {
    if object.is_null() || message.is_null() {
        return calls.run(os, 0);
    }
    let place = GadgetPlace::of(os, object, window, requester);
    let is_listed = is_open(os, window) && list(os, os.get(place.list()))?.contains(&object);
    let hook = match kind(os, object) {
        _ if !is_listed => os.get(object.before(4)),
        GTYP_CUSTOMGADGET => os.get(object.mutual_exclude()),
        _ => Ptr::NULL,
    };
    if hook.is_null() {
        return calls.run(os, 0);
    }
    let info = place.info(os, object, &mut calls)?;
    let slot = if matches!(os.get(message), OM_NEW | OM_SET | OM_NOTIFY | OM_UPDATE) { 2 } else { 1 };
    os.set(message.index(slot), info.address());
    calls.hook(os, hook, object, message);
    calls.run_for_result(os)
}
