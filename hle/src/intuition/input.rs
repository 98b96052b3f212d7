//! Intuition's handler on input.device's chain.
//!
//! Each event goes to whatever has the input: a menu or system gadget, the active gadget, or else the active window.
//! Any of them may draw or call a program's code, so an event is handled by a routine whose result says whether it has
//! been used up.

use spellbound_amiga::exec::Task;

use super::call_queue::CallQueue;
use super::gadgets::types::GACT_FOLLOWMOUSE;
use super::gadgets::{active, help, requester, select};
use super::idcmp::{self, Notification};
use super::types::*;
use super::{INTUITION, alerts, base, dm_request, dragging, input_capture, mouse, pointer, screens, shortcuts};
use crate::devices::input;
use crate::devices::input_events::*;
use crate::devices::timer::clock;
use crate::devices::timer::clock::MICROS;
use crate::graphics::chain;
use crate::keymap;
use crate::prelude::*;

declare! {
    functions {
        -30 OpenIntuition() -> Ptr<IntuitionBase> = |os: &mut Context| base(os);
        -36 Intuition(events: Ptr<InputEvent> = A0) -> Ptr<InputEvent> = handle_input;
        -84 CurrentTime(seconds: Ptr<u32> = A0, micros: Ptr<u32> = A1) -> () = current_time;
    }
    routines of INTUITION {
        8 HandleInput(events: Ptr<InputEvent> = A0) -> Ptr<InputEvent> = handle_input;
        211 HandleEvent(event: Ptr<InputEvent> = A0) -> bool = handle_event;
    }
    steps {
        EventHandled(first: Ptr<InputEvent>, previous: Ptr<InputEvent>, event: Ptr<InputEvent>) -> Ptr<InputEvent>
            = event_handled;
        EventReviewed(event: Ptr<InputEvent>) -> bool = route;
        ScreenScrolled(event: Ptr<InputEvent>) -> bool = dispatch;
        EventReused(event: Ptr<InputEvent>) -> bool = deliver;
    }
}

const PRIORITY: i8 = 50;
const IECLASS_POINTERPOS: u8 = 0x04;
const IESUBCLASS_PIXEL: u8 = 1;
pub const SHIFT: u16 = IEQUALIFIER_LSHIFT | IEQUALIFIER_RSHIFT;
pub const CURSORUP: u16 = 0x4C;
pub const CURSORDOWN: u16 = 0x4D;
pub const CURSORRIGHT: u16 = 0x4E;
pub const CURSORLEFT: u16 = 0x4F;
const IDCMP_DISKREMOVED: u32 = 0x1_0000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The task that runs the handler, which must never wait for input.
    task: Ptr<Task>,
    /// How far the event in hand has moved the mouse.
    delta: [i16; 2],
    pub double_menu: Option<dm_request::Attempt>,
    /// The left and right mouse buttons that are held down from the keyboard.
    pub keyboard_buttons: [bool; 2],
}

pub fn init(os: &mut Context) -> Result<()> {
    input::add_own_handler(os, &INTUITION, PRIORITY, HandleInput.address())
}

fn current_time(os: &mut Context, seconds: Ptr<u32>, micros: Ptr<u32>) {
    let time = clock::system_time(os);
    os.set(seconds, (time / MICROS) as u32);
    os.set(micros, (time % MICROS) as u32);
}

pub fn is_own_task(os: &Context) -> bool {
    os.this_task() == os.state.intuition.input.task
}

/// NULL if there is none.
pub fn active_window(os: &Context) -> Ptr<Window> {
    Some(os.get(base(os).active_window())).filter(|it| os.state.intuition.windows.contains_key(it)).unwrap_or_default()
}

pub fn is_mouse(os: &Context, event: Ptr<InputEvent>) -> bool {
    matches!(os.get(event.class()), IECLASS_RAWMOUSE | IECLASS_POINTERPOS | IECLASS_NEWPOINTERPOS)
}

fn handle_input(os: &mut Context, first: Ptr<InputEvent>) -> Result<Flow<Ptr<InputEvent>>> {
    current_time(os, base(os).seconds(), base(os).micros());
    os.state.intuition.input.task = os.this_task();
    // A list that runs in a circle stops the run here.
    chain(os, first, InputEvent::next)?;
    next_event(os, first, Ptr::NULL, first)
}

/// Later handlers see the events that were not used up. `previous` is the last of those so far.
fn next_event(
    os: &mut Context,
    first: Ptr<InputEvent>,
    previous: Ptr<InputEvent>,
    event: Ptr<InputEvent>,
) -> Result<Flow<Ptr<InputEvent>>> {
    if event.is_null() {
        return pointer::show(os).map(|()| Flow::Done(first));
    }
    Ok(Flow::call(Call::to(HandleEvent.address()).with(Reg::A0, event), EventHandled(first, previous, event)))
}

fn event_handled(
    os: &mut Context,
    first: Ptr<InputEvent>,
    previous: Ptr<InputEvent>,
    event: Ptr<InputEvent>,
) -> Result<Flow<Ptr<InputEvent>>> {
    let next = os.get(event.next());
    if !os.returned.d0::<bool>() {
        return next_event(os, first, event, next);
    } else if previous.is_null() {
        return next_event(os, next, previous, next);
    }
    os.set(previous.next(), next);
    next_event(os, first, previous, next)
}

fn handle_event(os: &mut Context, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    let mut calls = CallQueue::default();
    active::review(os, &mut calls)?;
    if calls.is_empty() { route(os, event) } else { Ok(Flow::call(calls.into_call(os), EventReviewed(event))) }
}

fn route(os: &mut Context, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    let mut calls = CallQueue::default();
    shortcuts::turn_into_mouse(os, event);
    if is_mouse(os, event) {
        move_mouse(os, event, &mut calls)?;
        if !calls.is_empty() {
            return Ok(Flow::call(calls.into_call(os), ScreenScrolled(event)));
        }
    } else if os.get(event.class()) == IECLASS_TIMER {
        alerts::end_beeps(os)?;
    }
    dispatch(os, event)
}

fn dispatch(os: &mut Context, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    let mut calls = CallQueue::default();
    if input_capture::is_busy(os) {
        let is_used = input_capture::feed(os, event, &mut calls)?;
        calls.run(os, is_used)
    } else if shortcuts::queue_screen_key(os, event, &mut calls) {
        calls.run(os, true)
    } else if let Some(active) = active::current(os) {
        active::feed(os, active, event)
    } else {
        deliver(os, event)
    }
}

fn note(os: &Context, class: u32, event: Ptr<InputEvent>) -> Notification {
    let (code, qualifier) = (os.get(event.code()), Some(os.get(event.qualifier())));
    Notification { code, qualifier, delta: os.state.intuition.input.delta, ..Notification::of(class) }
}

fn move_mouse(os: &mut Context, event: Ptr<InputEvent>, calls: &mut CallQueue) -> Result<()> {
    let (delta, window) = (movement(os, event)?, active_window(os));
    os.state.intuition.input.delta = delta.map(|step| step as i16);
    if delta == [0, 0] {
        return Ok(());
    }
    let start = mouse::position(os);
    mouse::move_by(os, delta)?;
    dragging::autoscroll(os, [0, 1].map(|i| start[i] + delta[i] - mouse::position(os)[i]), calls)?;
    let gadget = active::current(os).map(|active| active.gadget);
    let follows = gadget.is_some_and(|gadget| os.get(gadget.activation()) & GACT_FOLLOWMOUSE != 0);
    let reports = os.get(window.flags()) & WFLG_REPORTMOUSE != 0 && !requester::blocks(os, window);
    if (follows || reports) && !input_capture::is_busy(os) {
        idcmp::send(os, window, Notification { code: IECODE_NOBUTTON, ..note(os, IDCMP_MOUSEMOVE, event) })?;
    }
    Ok(())
}

fn movement(os: &Context, event: Ptr<InputEvent>) -> Result<[i32; 2]> {
    let (class, now) = (os.get(event.class()), mouse::position(os));
    let pair = |first: Ptr<i16>| [0, 1].map(|i| i32::from(os.get(first.index(i))));
    if class == IECLASS_NEWPOINTERPOS && os.get(event.sub_class()) != 0 {
        // An `IEPointerPixel`: a screen, then a position on it.
        let pixel = os.get(event.event_address()).cast::<Ptr<Screen>>();
        let is_known = os.get(event.sub_class()) == IESUBCLASS_PIXEL && screens(os)?.contains(&os.get(pixel));
        let target = if is_known { mouse::of_pixel(os, os.get(pixel), pair(pixel.after(4))) } else { now };
        return Ok([0, 1].map(|i| target[i] - now[i]));
    }
    let is_relative = class == IECLASS_RAWMOUSE || os.get(event.qualifier()) & IEQUALIFIER_RELATIVEMOUSE != 0;
    Ok([0, 1].map(|i| pair(event.x())[i] - if is_relative { 0 } else { now[i] }))
}

/// Handles an event that no gadget or menu has taken.
pub fn deliver(os: &mut Context, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    let broadcast = match os.get(event.class()) {
        _ if is_mouse(os, event) => return button(os, event),
        IECLASS_RAWKEY => return key(os, event),
        IECLASS_TIMER => return tick(os),
        IECLASS_DISKINSERTED => IDCMP_DISKINSERTED,
        IECLASS_DISKREMOVED => IDCMP_DISKREMOVED,
        _ => return Ok(Flow::Done(false)),
    };
    for window in os.state.intuition.windows.keys().copied().collect::<Vec<_>>() {
        idcmp::send(os, window, Notification::of(broadcast))?;
    }
    Ok(Flow::Done(false))
}

fn tick(os: &mut Context) -> Result<Flow<bool>> {
    idcmp::send(os, active_window(os), Notification::of(IDCMP_INTUITICKS))?;
    dm_request::tick(os)?.map_or_else(|| help::tick(os), Ok)
}

fn key(os: &mut Context, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    let Some(window) = active_window(os).non_null() else { return Ok(Flow::Done(false)) };
    let (raw, mut calls) = (note(os, IDCMP_RAWKEY, event), CallQueue::default());
    let takes_characters = os.get(window.idcmp_flags()) & IDCMP_VANILLAKEY != 0;
    let is_command = os.get(event.qualifier()) & IEQUALIFIER_RCOMMAND != 0 && os.get(window.first_request()).is_null();
    let is_used = match keymap::characters(os, event, Ptr::NULL)[..] {
        _ if requester::blocks(os, window) => true,
        [character] if is_command && input_capture::command_key(os, window, event, character, &mut calls)? => true,
        [character] if takes_characters => {
            idcmp::send(os, window, Notification { class: IDCMP_VANILLAKEY, code: character.into(), ..raw })?
        }
        // A window that takes characters is not told of keys coming up.
        _ if takes_characters && raw.code & IECODE_UP_PREFIX != 0 => true,
        _ => idcmp::send(os, window, Notification { previous_keys: os.get(event.event_address()).address(), ..raw })?,
    };
    if calls.is_empty() { Ok(Flow::Done(is_used)) } else { calls.run(os, is_used) }
}

fn button(os: &mut Context, event: Ptr<InputEvent>) -> Result<Flow<bool>> {
    let (code, window, mut calls) = (os.get(event.code()), active_window(os), CallQueue::default());
    if code == IECODE_LBUTTON {
        return select::press(os, event);
    } else if window.is_null() || !(IECODE_LBUTTON..=IECODE_MBUTTON).contains(&(code & !IECODE_UP_PREFIX)) {
        return Ok(Flow::Done(false));
    } else if code & !IECODE_UP_PREFIX != IECODE_RBUTTON || os.get(window.flags()) & WFLG_RMBTRAP != 0 {
        return report_button(os, event).map(Flow::Done);
    }
    if code != IECODE_RBUTTON {
        dm_request::release(os);
    } else if os.get(window.first_request()).is_null() {
        if !os.get(window.dm_request()).is_null() {
            return dm_request::press(os, window);
        }
        input_capture::menu_pressed(os, window, &mut calls)?;
    }
    calls.run(os, true)
}

/// Tells the active window of a button that means nothing to Intuition.
pub fn report_button(os: &mut Context, event: Ptr<InputEvent>) -> Result<bool> {
    let window = active_window(os);
    Ok(!window.is_null() && requester::blocks(os, window)
        || idcmp::send(os, window, note(os, IDCMP_MOUSEBUTTONS, event))?)
}
