//! The double click of the menu button that brings up a window's `DMRequest`. The menus are held back until it is too
//! late for a second click.

use super::call_queue::CallQueue;
use super::gadgets::gadget_info::GadgetPlace;
use super::gadgets::requester;
use super::idcmp::Notification;
use super::types::*;
use super::{base, idcmp, input, input_capture};
use crate::devices::timer::clock;
use crate::devices::timer::clock::MICROS;
use crate::prelude::*;

const IDCMP_REQVERIFY: u32 = 0x800;
/// A program that has not answered `IDCMP_REQVERIFY` after this long gets no requester.
const VERIFY_TIMEOUT: u64 = 3 * MICROS;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Attempt {
    window: Ptr<Window>,
    stage: Stage,
    /// The system time at which the stage runs out.
    deadline: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    Pressed,
    Released,
    Verifying,
}

fn enter(os: &mut Context, window: Ptr<Window>, stage: Stage, micros: u64) {
    let deadline = clock::system_time(os).saturating_add(micros);
    os.state.intuition.input.double_menu = Some(Attempt { window, stage, deadline });
}

/// The menu button has gone down in a window that has such a requester.
pub fn press(os: &mut Context, window: Ptr<Window>) -> Result<Flow<bool>> {
    let first = os.state.intuition.input.double_menu.take();
    if !first.is_some_and(|first| first.window == window && clock::system_time(os) <= first.deadline) {
        let interval = clock::read_micros(os, base(os).preferences().double_click().cast());
        enter(os, window, Stage::Pressed, interval);
    } else if idcmp::send(os, window, Notification::of(IDCMP_REQVERIFY))? {
        enter(os, window, Stage::Verifying, VERIFY_TIMEOUT);
    } else {
        return open(os, window);
    }
    Ok(Flow::Done(true))
}

pub fn release(os: &mut Context) {
    if let Some(attempt) = os.state.intuition.input.double_menu.as_mut().filter(|it| it.stage == Stage::Pressed) {
        attempt.stage = Stage::Released;
    }
}

fn open(os: &mut Context, window: Ptr<Window>) -> Result<Flow<bool>> {
    requester::request(os, GadgetPlace { window, requester: os.get(window.dm_request()).cast() }, true)
}

/// For a timer event. Gives what it has set off, if anything.
pub fn tick(os: &mut Context) -> Result<Option<Flow<bool>>> {
    let Some(attempt @ Attempt { window, stage, deadline }) = os.state.intuition.input.double_menu.take() else {
        return Ok(None);
    };
    if window.is_null() || window != input::active_window(os) {
        return Ok(None);
    } else if stage == Stage::Verifying && !idcmp::is_unanswered(os, window, IDCMP_REQVERIFY)? {
        return open(os, window).map(Some);
    } else if clock::system_time(os) <= deadline {
        os.state.intuition.input.double_menu = Some(attempt);
    } else if stage == Stage::Pressed {
        let mut calls = CallQueue::default();
        input_capture::menu_pressed(os, window, &mut calls)?;
        return calls.run(os, false).map(Some);
    }
    Ok(None)
}
