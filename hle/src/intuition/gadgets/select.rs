//! Finding the gadget that the select button has gone down on.

use super::active::{self, Active};
use super::gadget_info::GadgetPlace;
use super::types::*;
use super::{gadget_info, has_flag, is_open, list, methods, write_point};
use crate::devices::input_events::InputEvent;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::types::*;
use crate::intuition::{box_contains, input, input_capture, mouse, read_box, system_gadgets};
use crate::prelude::*;

declare! {
    steps {
        WindowClicked(window: Ptr<Window>, event: Ptr<InputEvent>) -> bool = window_clicked;
        GadgetHitTested(window: Ptr<Window>, event: Ptr<InputEvent>, position: u32) -> bool = hit_tested;
        GadgetTabbed(gadget: Ptr<Gadget>, window: Ptr<Window>, requester: Ptr<Requester>) -> bool = tabbed;
    }
}

/// The system gadgets that a program's gadget can stand for, but for the close gadget, which acts on release.
const GTYP_SIZING_TO_ZOOM: std::ops::RangeInclusive<u16> = 0x10..=0x60;

/// While a window has requesters, only the latest one's gadgets work.
pub fn live_place(os: &Context, window: Ptr<Window>) -> GadgetPlace {
    GadgetPlace { window, requester: os.get(window.first_request()) }
}

/// Adds `GM_HITTEST` or `GM_HELPTEST` for a gadget, and says so, if the mouse is in this box of it.
pub fn queue_test(
    os: &mut Context,
    Active { gadget, place }: Active,
    method: u32,
    area: impl Fn(&Context, [i32; 4]) -> [i32; 4],
    calls: &mut CallQueue,
) -> Result<bool> {
    let (layer, domain) = place.domain(os, gadget);
    let (area, point) = (area(os, domain), gadget_info::mouse_in(os, place.window, (layer, domain)));
    let unscrolled = gadget_info::mouse_in(os, place.window, (Ptr::NULL, domain));
    let is_inside =
        !layer.is_null() && box_contains(area, point) && box_contains([0, 0, domain[2], domain[3]], unscrolled);
    if is_inside {
        let info = place.info(os, gadget, calls)?;
        let message = methods::queue::<GpHitTest>(os, calls, gadget, info, method)?;
        write_point(os, message.mouse(), [0, 1].map(|i| point[i] - area[i]));
    }
    Ok(is_inside)
}

pub fn press(os: &mut Context, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    let (window, mut calls) = (mouse::window_beneath(os)?, CallQueue::default());
    if let Some(window) = window.filter(|&window| window != input::active_window(os)) {
        input_capture::activate(os, window, &mut calls)?;
    }
    Ok(Flow::call(calls.into_call(os), WindowClicked(window.unwrap_or_default(), event)))
}

fn window_clicked(os: &mut Context, window: Ptr<Window>, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    let mut calls = CallQueue::default();
    let open = Some(window).filter(|&window| is_open(os, window));
    if input_capture::select_pressed(os, open, false, &mut calls)? {
        return calls.run(os, true);
    }
    search(os, window, event, 0, calls)
}

fn gadgets(os: &Context, window: Ptr<Window>) -> Result<Vec<Ptr<Gadget>>> {
    if is_open(os, window) { list(os, os.get(live_place(os, window).list())) } else { Ok(Vec::new()) }
}

/// Tries the gadgets from a position on, then the drag bars, and then tells the window of the button.
fn search(
    os: &mut Context,
    window: Ptr<Window>,
    event: Ptr<InputEvent>,
    from: u32,
    mut calls: CallQueue,
) -> Result<Flow<bool>> {
    for (position, gadget) in (0..).zip(gadgets(os, window)?).skip(from as usize) {
        let candidate = Active { gadget, place: live_place(os, window) };
        let select_box = |os: &Context, domain| gadget_info::absolute(os, gadget, gadget.bounds(), domain);
        let is_live = !has_flag(os, gadget, GFLG_DISABLED) && !system_gadgets::is_own(os, window, gadget);
        if is_live && queue_test(os, candidate, GM_HITTEST, select_box, &mut calls)? {
            return Ok(Flow::call(calls.into_call(os), GadgetHitTested(window, event, position)));
        }
    }
    let open = Some(window).filter(|&window| is_open(os, window));
    let is_used = !is_over_requester(os, open) && input_capture::select_pressed(os, open, true, &mut calls)?
        || input::report_button(os, event)?;
    calls.run(os, is_used)
}

fn is_over_requester(os: &Context, window: Option<Ptr<Window>>) -> bool {
    window.map(|window| live_place(os, window)).filter(|place| !place.requester.is_null()).is_some_and(|place| {
        let [_, _, width, height] = read_box(os, place.requester.bounds());
        box_contains([0, 0, width, height], gadget_info::mouse_in(os, place.window, place.domain(os, Ptr::NULL)))
    })
}

fn hit_tested(os: &mut Context, window: Ptr<Window>, event: Ptr<InputEvent>, position: u32) -> Result<Flow<bool>> {
    let (is_hit, mut calls) = (os.returned.d0::<u32>() != 0, CallQueue::default());
    let Some(&gadget) = gadgets(os, window)?.get(position as usize).filter(|_| is_hit) else {
        return search(os, window, event, position.saturating_add(1), calls);
    };
    let system_type = os.get(gadget.kind()) & GTYP_SYSTYPEMASK;
    if GTYP_SIZING_TO_ZOOM.contains(&system_type)
        && input_capture::system_gadget_pressed(os, window, system_type, &mut calls)?
    {
        return calls.run(os, true);
    }
    active::choose(os, Active { gadget, place: live_place(os, window) }, event)
}

fn tabbed(os: &mut Context, gadget: Ptr<Gadget>, window: Ptr<Window>, requester: Ptr<Requester>) -> Result<Flow<bool>> {
    if active::current(os).is_some() || !gadgets(os, window)?.contains(&gadget) {
        return Ok(Flow::Done(true));
    }
    active::choose(os, Active { gadget, place: GadgetPlace { window, requester } }, Ptr::NULL)
}
