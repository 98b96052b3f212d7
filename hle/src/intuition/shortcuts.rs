//! What the Amiga keys do wherever the input is: stand in for the mouse, and arrange screens.

use super::call_queue::CallQueue;
use super::input::*;
use super::remake_display::ScreenToBack;
use super::workbench::WBenchToFront;
use super::{INTUITION, base};
use crate::devices::input_events::*;
use crate::keymap;
use crate::prelude::*;

const KEY_LALT: u16 = 0x64;
const KEY_RALT: u16 = 0x65;
/// How far a cursor key moves the mouse, in counts, each time that it repeats.
const STEP: i16 = 4;
const SHIFTED_STEP: i16 = 16;

/// With an Amiga key, the cursor keys move the mouse and the Alt keys are its buttons.
pub fn turn_into_mouse(os: &mut Context, event: Ptr<InputEvent>) {
    if os.get(event.class()) != IECLASS_RAWKEY {
        return;
    }
    let (code, qualifier) = (os.get(event.code()), os.get(event.qualifier()));
    let (key, up) = (code & !IECODE_UP_PREFIX, code & IECODE_UP_PREFIX);
    let is_press = up == 0 && qualifier & (IEQUALIFIER_LCOMMAND | IEQUALIFIER_RCOMMAND) != 0;
    let step = if qualifier & SHIFT != 0 { SHIFTED_STEP } else { STEP };
    let (code, [x, y]) = match key {
        KEY_LALT | KEY_RALT => {
            let is_held = &mut os.state.intuition.input.keyboard_buttons[usize::from(key - KEY_LALT)];
            if !std::mem::replace(is_held, is_press) && !is_press {
                return;
            }
            ((IECODE_LBUTTON + key - KEY_LALT) | up, [0, 0])
        }
        CURSORUP if is_press => (IECODE_NOBUTTON, [0, -step]),
        CURSORDOWN if is_press => (IECODE_NOBUTTON, [0, step]),
        CURSORLEFT if is_press => (IECODE_NOBUTTON, [-step, 0]),
        CURSORRIGHT if is_press => (IECODE_NOBUTTON, [step, 0]),
        _ => return,
    };
    let [left, right] = os.state.intuition.input.keyboard_buttons.map(u16::from);
    let buttons = (left * IEQUALIFIER_LEFTBUTTON) | (right * IEQUALIFIER_RBUTTON);
    os.set(event.class(), IECLASS_RAWMOUSE);
    os.set(event.code(), code);
    os.set(event.qualifier(), qualifier & !IEQUALIFIER_REPEAT | IEQUALIFIER_RELATIVEMOUSE | buttons);
    os.set(event.x(), x);
    os.set(event.y(), y);
}

/// With the left Amiga key, M sends the front screen to the back and N brings the Workbench to the front.
pub fn queue_screen_key(os: &Context, event: Ptr<InputEvent>, calls: &mut CallQueue) -> bool {
    let front = os.get(base(os).first_screen());
    if os.get(event.qualifier()) & IEQUALIFIER_LCOMMAND == 0 || front.is_null() {
        return false;
    }
    match keymap::characters(os, event, Ptr::NULL)[..] {
        [b'm' | b'M'] => calls.call(os, &INTUITION, ScreenToBack).with(Reg::A0, front),
        [b'n' | b'N'] => calls.call(os, &INTUITION, WBenchToFront),
        _ => return false,
    };
    true
}
