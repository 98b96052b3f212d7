//! The active gadget, which gets every input event from `GM_GOACTIVE` until it deactivates itself or is aborted.
//!
//! The steps here continue a function whose result says whether the event has been used up.

use super::gadget_info::GadgetPlace;
use super::types::*;
use super::{gadget_info, has_activation, has_flag, is_open, kind, list, methods, render, requester, state};
use crate::devices::input::qualifiers;
use crate::devices::input_events::*;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::idcmp::{self, Notification};
use crate::intuition::types::*;
use crate::intuition::{base, input, input_capture};
use crate::prelude::*;

declare! {
    functions {
        -462 ActivateGadget(gadget: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2) -> bool
            = activate_gadget;
    }
    steps {
        GadgetAnswered(gadget: Ptr<Gadget>, event: Ptr<InputEvent>, method: u32) -> bool = answered;
        GadgetLeft(
            gadget: Ptr<Gadget>, window: Ptr<Window>, requester: Ptr<Requester>, event: Ptr<InputEvent>, answer: u32,
            code: u16
        ) -> bool = |os, gadget, window, requester, event, answer, code| {
            left(os, Active { gadget, place: GadgetPlace { window, requester } }, event, answer, code)
        };
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Active {
    pub gadget: Ptr<Gadget>,
    pub place: GadgetPlace,
}

pub fn current(os: &Context) -> Option<Active> {
    os.state.intuition.gadgets.active.filter(|active| is_open(os, active.place.window))
}

/// Whether the caller should wait for the user to let go of the active gadget.
pub fn is_held(os: &Context) -> bool {
    qualifiers(os) & IEQUALIFIER_LEFTBUTTON != 0 && !input::is_own_task(os)
}

fn queue_end(os: &mut Context, Active { gadget, place }: Active, abort: bool, calls: &mut CallQueue) -> Result<()> {
    state(os).active = None;
    os.clear_bits(gadget.activation(), GACT_ACTIVEGADGET);
    let info = place.info(os, gadget, calls)?;
    let message = methods::queue::<GpGoInactive>(os, calls, gadget, info, GM_GOINACTIVE)?;
    os.set(message.abort(), abort.into());
    Ok(())
}

/// Ends the active gadget, if there is one, without asking it.
pub fn abort(os: &mut Context, calls: &mut CallQueue) -> Result<()> {
    current(os).map_or(Ok(()), |active| queue_end(os, active, true, calls))
}

/// Deactivates a gadget whose window is no longer the active one.
///
/// A state from an earlier release may have a boolean gadget that is held down. That becomes the active gadget, and is
/// highlighted.
pub fn review(os: &mut Context, calls: &mut CallQueue) -> Result<()> {
    let window = os.get(base(os).active_window());
    if let Some(gadget) = os.state.intuition.pressed.take() {
        state(os).active = Some(Active { gadget, place: GadgetPlace::window(window) });
        render::queue_gadget(calls, GadgetPlace::window(window), gadget, GREDRAW_TOGGLE);
    }
    state(os).active = current(os);
    if current(os).is_some_and(|active| active.place.window != window) { abort(os, calls) } else { Ok(()) }
}

fn activate_gadget(
    os: &mut Context,
    gadget: Ptr<Gadget>,
    window: Ptr<Window>,
    requester: Ptr<Requester>,
) -> Result<Flow<bool>> {
    let place = GadgetPlace::of(os, gadget, window, requester);
    let is_free = current(os).is_none_or(|active| active.place.window != window) && !input_capture::is_busy(os);
    let can_activate = is_free
        && is_open(os, window)
        && window == os.get(base(os).active_window())
        && place.requester == os.get(window.first_request())
        && matches!(kind(os, gadget), GTYP_STRGADGET | GTYP_CUSTOMGADGET)
        && !has_flag(os, gadget, GFLG_DISABLED)
        && list(os, os.get(place.list()))?.contains(&gadget);
    if can_activate { start(os, Active { gadget, place }, Ptr::NULL) } else { Ok(Flow::Done(false)) }
}

/// Starts a gadget that the user has chosen, by a click or, without an event, by a tab.
pub fn choose(os: &mut Context, active: Active, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    if has_activation(os, active.gadget, GACT_IMMEDIATE) {
        idcmp::send(os, active.place.window, note(os, IDCMP_GADGETDOWN, active.gadget, event))?;
    }
    start(os, active, event)
}

fn note(os: &Context, class: u32, gadget: Ptr<Gadget>, event: Ptr<InputEvent>) -> Notification {
    let qualifier = event.non_null().map(|event| os.get(event.qualifier()));
    Notification { address: gadget.cast(), qualifier, ..Notification::of(class) }
}

fn start(os: &mut Context, active: Active, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    let mut calls = CallQueue::default();
    abort(os, &mut calls)?;
    (state(os).active, state(os).has_left) = (Some(active), false);
    os.set_bits(active.gadget.activation(), GACT_ACTIVEGADGET);
    ask(os, active, GM_GOACTIVE, event, calls)
}

pub fn feed(os: &mut Context, active: Active, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    ask(os, active, GM_HANDLEINPUT, event, CallQueue::default())
}

/// The termination code is kept on the stack.
fn ask(
    os: &mut Context,
    active: Active,
    method: u32,
    event: Ptr<InputEvent>,
    mut calls: CallQueue,
) -> Result<Flow<bool>> {
    let info = active.place.info(os, active.gadget, &mut calls)?;
    let message = methods::queue::<GpInput>(os, &mut calls, active.gadget, info, method)?;
    os.push(0_u32);
    os.set(message.event(), event);
    os.set(message.termination(), os.sp());
    gadget_info::gadget_mouse(os, active.gadget, info, message.mouse());
    Ok(Flow::call(calls.into_call(os), GadgetAnswered(active.gadget, event, method)))
}

fn answered(os: &mut Context, gadget: Ptr<Gadget>, event: Ptr<InputEvent>, method: u32) -> Result<Flow<bool>> {
    let (answer, code) = (os.returned.d0::<u32>(), os.pop::<u32>() as u16);
    let Some(active @ Active { place, .. }) = current(os).filter(|active| active.gadget == gadget) else {
        return Ok(Flow::Done(true));
    };
    if answer != GMR_MEACTIVE {
        let mut calls = CallQueue::default();
        queue_end(os, active, false, &mut calls)?;
        // A click that a gadget hands straight back would only hit the same gadget again, and a tab might cycle for
        // ever.
        let unwanted = match method {
            GM_GOACTIVE if event.is_null() => GMR_REUSE | GMR_NEXTACTIVE | GMR_PREVACTIVE,
            GM_GOACTIVE => GMR_REUSE,
            _ => 0,
        };
        let then = GadgetLeft(gadget, place.window, place.requester, event, answer & !unwanted, code);
        return Ok(Flow::call(calls.into_call(os), then));
    }
    let takes_keys = matches!(kind(os, gadget), GTYP_STRGADGET | GTYP_CUSTOMGADGET);
    let is_taken =
        method == GM_GOACTIVE || input::is_mouse(os, event) || os.get(event.class()) == IECLASS_RAWKEY && takes_keys;
    if is_taken { Ok(Flow::Done(true)) } else { input::deliver(os, event) }
}

/// Acts on the answer with which a gadget ended.
fn left(os: &mut Context, active: Active, event: Ptr<InputEvent>, answer: u32, code: u16) -> Result<Flow<bool>> {
    let (Active { gadget, place }, mut calls) = (active, CallQueue::default());
    if !is_open(os, place.window) {
        return Ok(Flow::Done(true));
    }
    if answer & GMR_VERIFY != 0 {
        let closes = os.get(gadget.kind()) & GTYP_SYSTYPEMASK == GTYP_CLOSE;
        let class = if closes { IDCMP_CLOSEWINDOW } else { IDCMP_GADGETUP };
        let ends = has_activation(os, gadget, GACT_ENDGADGET) && requester::queue_removal(os, place, &mut calls)?;
        if closes || has_activation(os, gadget, GACT_RELVERIFY) {
            idcmp::queue(os, &mut calls, place.window, Notification { code, ..note(os, class, gadget, event) });
        }
        if ends {
            requester::queue_clear_message(os, place, &mut calls);
            return calls.run(os, true);
        }
    }
    if answer & (GMR_NEXTACTIVE | GMR_PREVACTIVE) != 0 {
        if let Some(next) = list::tab_neighbour(os, place, gadget, answer & GMR_NEXTACTIVE == 0)? {
            return Ok(Flow::call(
                calls.into_call(os),
                super::select::GadgetTabbed(next, place.window, place.requester),
            ));
        }
    } else if answer & GMR_REUSE != 0 {
        return Ok(Flow::call(calls.into_call(os), input::EventReused(event)));
    }
    calls.run(os, true)
}
