//! The hook of the custom gadgets: it turns Intuition's methods into a kind's drawing and input.

use super::gadget::Gt;
use super::kinds::{self, GadgetInput, GadgetKind, InputKind};
use super::{GADTOOLS, canvas, refresh};
use crate::devices::input_events::*;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::gadget_info::{GadgetPlace, select_box};
use crate::intuition::gadgets::types::*;
use crate::intuition::idcmp::{self, Notification};
use crate::intuition::types::{IDCMP_GADGETDOWN, IDCMP_GADGETUP, IDCMP_MOUSEMOVE};
use crate::prelude::*;

declare! {
    routines of GADTOOLS {
        0 GadToolsGadget(gadget: Gt = A2, message: Ptr<GpMessage> = A1) -> u32 = dispatch;
    }
}

fn dispatch(os: &mut Context, gadget: Gt, message: Ptr<GpMessage>) -> Result<Flow<u32>> {
    let (control, info, mut calls) = (kinds::of(os, gadget), os.get(message.info()), CallQueue::default());
    let result = match os.get(message.method()) {
        GM_HITTEST if control.is_interactive() => GMR_GADGETHIT,
        GM_HELPTEST => GMR_HELPHIT,
        GM_RENDER => {
            canvas::paint(os, &mut calls, gadget, info, os.get(message.cast::<GpRender>().rast_port()), true)?;
            0
        }
        method @ (GM_GOACTIVE | GM_HANDLEINPUT) => match read_input(os, gadget, message.cast(), method) {
            Some(input) => handle(os, &mut calls, gadget, &*control, message.cast(), input)?,
            None if method == GM_GOACTIVE => GMR_NOREUSE,
            None => GMR_MEACTIVE,
        },
        GM_GOINACTIVE if os.replace(gadget.is_held(), 0) != 0 => {
            let area = select_box(os, gadget.public(), info);
            if control
                .input(os, GadgetInput { event: InputKind::Abort, area, mouse: [0, 0], is_shifted: false })?
                .redraw
            {
                canvas::paint_locked(os, &mut calls, gadget, info, false)?;
            }
            0
        }
        _ => 0,
    };
    calls.run(os, result)
}

fn read_input(os: &Context, gadget: Gt, message: Ptr<GpInput>, method: u32) -> Option<GadgetInput> {
    const LEFT_UP: u16 = IECODE_LBUTTON | IECODE_UP_PREFIX;
    let raw = os.get(message.event()).non_null()?;
    let event = match (os.get(raw.class()), os.get(raw.code())) {
        _ if method == GM_GOACTIVE => InputKind::Press,
        (IECLASS_RAWKEY, _) => return None,
        (IECLASS_TIMER, _) => InputKind::Tick,
        (IECLASS_RAWMOUSE, LEFT_UP) => InputKind::Release,
        (IECLASS_RAWMOUSE, IECODE_RBUTTON) => InputKind::Abort,
        _ => InputKind::Move,
    };
    let area = select_box(os, gadget.public(), os.get(message.info()));
    let mouse = [0, 1].map(|axis| area[axis] + i32::from(os.get(message.mouse().index(axis as u32))));
    let is_shifted = os.get(raw.qualifier()) & (IEQUALIFIER_LSHIFT | IEQUALIFIER_RSHIFT) != 0;
    Some(GadgetInput { event, area, mouse, is_shifted })
}

/// Gives the method's `GMR_` result.
fn handle(
    os: &mut Context,
    calls: &mut CallQueue,
    gadget: Gt,
    control: &dyn GadgetKind,
    message: Ptr<GpInput>,
    input: GadgetInput,
) -> Result<u32> {
    let (info, before) = (os.get(message.info()), control.code(os));
    let place = GadgetPlace { window: os.get(info.window()), requester: os.get(info.requester()) };
    let is_over = matches!(input.event, InputKind::Release | InputKind::Abort);
    os.set(gadget.is_held(), u8::from(!is_over));
    let reaction = control.input(os, input)?;
    if reaction.redraw {
        canvas::paint_locked(os, calls, gadget, info, false)?;
    }
    if reaction.is_chosen
        && let Some(companion) = control.companion(os, None)?
    {
        refresh::queue(calls, companion, place, true);
    }
    let code = control.code(os);
    let class = match input.event {
        InputKind::Press => IDCMP_GADGETDOWN,
        InputKind::Move | InputKind::Tick => IDCMP_MOUSEMOVE,
        InputKind::Release | InputKind::Abort => IDCMP_GADGETUP,
    };
    // A window need not ask for mouse moves, so the end of a drag reports any change that the program has not been told
    // of.
    let known = if is_over { os.get(gadget.last_reported()) } else { before };
    let is_news = control.is_continuous() && (code != known || os.get(gadget.wanted_classes()) & class != 0);
    if !(reaction.is_chosen || is_news) {
        return Ok(if is_over { GMR_NOREUSE } else { GMR_MEACTIVE });
    }
    if is_over {
        os.set(os.get(message.termination()), code.into());
        return Ok(GMR_NOREUSE | GMR_VERIFY);
    }
    idcmp::send(os, place.window, Notification { code, address: gadget.cast(), ..Notification::of(class) })?;
    Ok(GMR_MEACTIVE)
}
