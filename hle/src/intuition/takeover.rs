//! Where menus and system gadgets take the input over from Intuition's handler.
//!
//! Each function runs on input.device's task, after the mouse has been moved. The orders that it adds are obeyed before
//! the next event is looked at. One that gives `true` has used the event up.

use super::idcmp::{self, Note};
use super::orders::Orders;
use super::types::*;
use super::{box_contains, frames, menus, windows};
use crate::devices::events::*;
use crate::prelude::*;

/// Whether a menu or a system gadget has the input. While one has, every event goes to [`feed`], timer events too.
pub fn is_busy(_os: &Context) -> bool {
    false
}

pub fn feed(_os: &mut Context, _event: Ptr<InputEvent>, _orders: &mut Orders) -> Result<bool> {
    Ok(false)
}

/// The left button has gone down over a window that is not the active one.
pub fn activate(os: &mut Context, window: Ptr<Window>, _orders: &mut Orders) -> Result<()> {
    windows::activate(os, window)
}

/// The left button has gone down over this window, which is active by now, or over none. The program's gadgets come
/// after the other system gadgets and before the drag bars, so this is asked again `with_drag_bars` if none was hit.
pub fn select_pressed(
    os: &mut Context,
    window: Option<Ptr<Window>>,
    _event: Ptr<InputEvent>,
    _with_drag_bars: bool,
    _orders: &mut Orders,
) -> Result<bool> {
    let Some(window) = window else { return Ok(false) };
    let position = [window.mouse_x(), window.mouse_y()].map(|field| os.get(field).into());
    let closes = box_contains(frames::close_box(os, window), position);
    if closes {
        idcmp::send(os, window, Note::of(IDCMP_CLOSEWINDOW))?;
    }
    Ok(closes)
}

/// The left button has gone down on a program's own gadget that has a `GTYP_SYSTYPEMASK` type other than `GTYP_CLOSE`.
pub fn system_gadget_pressed(
    _os: &mut Context,
    _window: Ptr<Window>,
    _system_type: u16,
    _event: Ptr<InputEvent>,
    _orders: &mut Orders,
) -> Result<bool> {
    Ok(false)
}

/// The right button has gone down, and the active window has neither `WFLG_RMBTRAP` nor a requester.
pub fn menu_pressed(
    os: &mut Context,
    window: Ptr<Window>,
    _event: Ptr<InputEvent>,
    _orders: &mut Orders,
) -> Result<bool> {
    idcmp::send(os, window, Note { code: MENUNULL, ..Note::of(IDCMP_MENUPICK) })
}

/// A key that types this character has gone down with the right Amiga key.
pub fn command_key(
    os: &mut Context,
    window: Ptr<Window>,
    event: Ptr<InputEvent>,
    character: u8,
    _orders: &mut Orders,
) -> Result<bool> {
    let Some(code) = menus::choose(os, window, character)? else { return Ok(false) };
    idcmp::send(os, window, Note { code, qualifier: Some(os.get(event.qualifier())), ..Note::of(IDCMP_MENUPICK) })
}
