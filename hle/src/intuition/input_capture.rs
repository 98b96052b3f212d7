//! Where menus and system gadgets take the input over from Intuition's handler.
//!
//! Each function runs on input.device's task, after the mouse has been moved. The calls that it queues are made before
//! the next event is looked at. A result of `true` means that the event has been consumed.

use super::call_queue::CallQueue;
use super::menus::session;
use super::types::*;
use super::{dragging, input, windows};
use crate::devices::input_events::*;
use crate::prelude::*;

/// Whether a menu or a system gadget has the input. While one has, every event goes to [`feed`], timer events too.
pub fn is_busy(os: &Context) -> bool {
    os.state.intuition.grab.is_some() || os.state.intuition.menus.is_some()
}

/// Whether something is drawn over this screen's windows, and must be taken off the same bitmap.
pub fn covers(os: &Context, screen: Ptr<Screen>) -> bool {
    dragging::has_outline_on(os, screen) || session::shows_on(os, screen)
}

pub fn feed(os: &mut Context, event: Ptr<InputEvent>, calls: &mut CallQueue) -> Result<bool> {
    match os.state.intuition.grab {
        Some(grab) => dragging::feed(os, grab, event, calls)?,
        None => session::feed(os, event, calls)?,
    }
    Ok(input::is_mouse(os, event) || os.get(event.class()) == IECLASS_RAWKEY)
}

/// The left button has gone down over a window that is not the active one.
pub fn activate(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    if dragging::bar_beneath(os)?.is_some() { Ok(()) } else { windows::activate(os, window, calls) }
}

/// The left button has gone down over this window, which is active by now, or over none. The program's gadgets come
/// after the other system gadgets and before the drag bars, so this is asked again `with_drag_bars` if none was hit.
pub fn select_pressed(
    os: &mut Context,
    window: Option<Ptr<Window>>,
    with_drag_bars: bool,
    calls: &mut CallQueue,
) -> Result<bool> {
    dragging::press(os, window, with_drag_bars, calls)
}

/// The left button has gone down on a program's own gadget that has a `GTYP_SYSTYPEMASK` type other than `GTYP_CLOSE`.
pub fn system_gadget_pressed(
    os: &mut Context,
    window: Ptr<Window>,
    system_type: u16,
    calls: &mut CallQueue,
) -> Result<bool> {
    dragging::begin(os, os.get(window.screen()), window, system_type, calls).map(|()| true)
}

/// The right button has gone down, and the active window has neither `WFLG_RMBTRAP` nor a requester.
pub fn menu_pressed(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    session::queue_opening(os, window, calls)
}

/// A key that types this character has gone down with the right Amiga key.
pub fn command_key(
    os: &mut Context,
    window: Ptr<Window>,
    event: Ptr<InputEvent>,
    character: u8,
    calls: &mut CallQueue,
) -> Result<bool> {
    super::menus::command_key(os, window, character, os.get(event.qualifier()), calls)
}
