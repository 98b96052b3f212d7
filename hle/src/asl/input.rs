//! From Intuition's messages to a form's events.

use spellbound_amiga::exec::MsgPort;

use super::dialog::Dialog;
use super::form::{FormEvent, Id, Widget};
use super::types::ASL_PRIVATE_IDCMP;
use super::{ASL, hooks, view};
use crate::devices::input_events::{IEQUALIFIER_LSHIFT, IEQUALIFIER_RCOMMAND, IEQUALIFIER_RSHIFT};
use crate::gadtools::GADTOOLS;
use crate::gadtools::messages::GT_ReplyIMsg;
use crate::gadtools::refresh::{GT_BeginRefresh, GT_EndRefresh};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::editing::{SGA_END, SGH_KEY};
use crate::intuition::gadgets::types::SGWork;
use crate::intuition::preferences::double_click;
use crate::intuition::types::*;
use crate::prelude::*;

declare! {
    routines of ASL {
        3 EditKey(work: Ptr<SGWork> = A2, command: Ptr<u32> = A1) -> bool = edit_key;
    }
}

const RAWKEY_ESCAPE: u16 = 0x45;
const RAWKEY_UP: u16 = 0x4C;
const RAWKEY_DOWN: u16 = 0x4D;
const TAB: u16 = 9;
const RETURN: u8 = 13;
const ESCAPE: u8 = 27;
/// In the code of a field's `IDCMP_GADGETUP`: the low byte is a raw key, or a character, that is meant for the window.
const PASSED_RAW_KEY: u16 = 0x100;
const PASSED_CHARACTER: u16 = 0x200;

/// The fields' edit hook, which lets the requester's own keys through.
fn edit_key(os: &mut Context, work: Ptr<SGWork>, command: Ptr<u32>) -> bool {
    if os.get(command) != SGH_KEY {
        return false;
    }
    let (event, character) = (os.get(work.event()), os.get(work.code()) & 0xFF);
    let is_command = os.get(event.qualifier()) & IEQUALIFIER_RCOMMAND != 0 && button_for(character as u8).is_some();
    let code = match os.get(event.code()) {
        key @ (RAWKEY_ESCAPE | RAWKEY_UP | RAWKEY_DOWN) => PASSED_RAW_KEY | key,
        _ if is_command => PASSED_CHARACTER | character,
        _ => return true,
    };
    os.set(work.code(), code);
    os.set(work.actions(), SGA_END);
    true
}

fn button_for(character: u8) -> Option<Id> {
    match character.to_ascii_lowercase() {
        b'o' | RETURN => Some(Id::Ok),
        b'c' | ESCAPE => Some(Id::Cancel),
        b'v' => Some(Id::Volumes),
        b'p' => Some(Id::Parent),
        _ => None,
    }
}

/// The requester's port, and the program's unless it asked to keep its messages.
pub fn ports(os: &Context, dialog: &Dialog) -> Vec<Ptr<MsgPort>> {
    let parent = dialog.parent(os).filter(|_| !dialog.requester.is_on(ASL_PRIVATE_IDCMP));
    let ports =
        [dialog.window(os)].into_iter().chain(parent).filter_map(|window| os.get(window.user_port()).non_null());
    ports.filter(|port| os.get(port.sig_task()) == os.this_task()).collect()
}

pub fn handle(os: &mut Context, calls: &mut CallQueue, dialog: &mut Dialog, message: Ptr<IntuiMessage>) -> Result<()> {
    let is_ours = os.get(message.window()) == dialog.window(os);
    if let Some(messenger) = hooks::messenger(&dialog.requester).filter(|_| !is_ours) {
        messenger.queue(os, calls, &dialog.requester, message.raw());
    }
    calls.call(os, &GADTOOLS, GT_ReplyIMsg).with(Reg::A1, message);
    let (class, code) = (os.get(message.class()), os.get(message.code()));
    if !is_ours || class == IDCMP_INTUITICKS {
        return Ok(());
    }
    view::read_fields(os, dialog);
    let event = match class {
        IDCMP_CLOSEWINDOW => Some(FormEvent::Used(Id::Cancel)),
        // Plain letters may be meant for a field that has not got the cursor back yet.
        IDCMP_VANILLAKEY if code < b' '.into() || os.get(message.qualifier()) & IEQUALIFIER_RCOMMAND != 0 => {
            character(dialog, code)
        }
        IDCMP_RAWKEY => raw_key(dialog, code),
        IDCMP_GADGETUP | IDCMP_GADGETDOWN | IDCMP_MOUSEMOVE => gadget(os, dialog, message),
        IDCMP_ACTIVEWINDOW | IDCMP_NEWSIZE => {
            dialog.focus = Some(first_field(dialog));
            None
        }
        IDCMP_REFRESHWINDOW => {
            calls.call(os, &GADTOOLS, GT_BeginRefresh).with(Reg::A0, dialog.window(os));
            calls.call(os, &GADTOOLS, GT_EndRefresh).with(Reg::A0, dialog.window(os)).data([1]);
            dialog.view.sample = None;
            None
        }
        _ => None,
    };
    event.map_or(Ok(()), |event| dialog.react(os, event))
}

/// The field that has the cursor unless the user puts it in another.
pub fn first_field(dialog: &Dialog) -> Id {
    if dialog.form.is_shown(Id::Name) { Id::Name } else { Id::Drawer }
}

fn character(dialog: &mut Dialog, code: u16) -> Option<FormEvent> {
    if code == TAB {
        dialog.focus = Some(first_field(dialog));
    }
    button_for(code as u8).filter(|&id| dialog.form.is_shown(id)).map(FormEvent::Used)
}

fn raw_key(dialog: &mut Dialog, code: u16) -> Option<FormEvent> {
    let step = match code {
        RAWKEY_ESCAPE => return Some(FormEvent::Used(Id::Cancel)),
        RAWKEY_UP => -1,
        RAWKEY_DOWN => 1,
        _ => return None,
    };
    let last = dialog.form.find(Id::List)?.items.len().checked_sub(1)? as i32;
    dialog.form.set_value(Id::List, dialog.form.value(Id::List).saturating_add(step).clamp(0, last));
    Some(FormEvent::Stepped)
}

fn gadget(os: &mut Context, dialog: &mut Dialog, message: Ptr<IntuiMessage>) -> Option<FormEvent> {
    let (gadget, code) = (os.get(message.i_address()).cast::<Gadget>(), os.get(message.code()));
    let id = dialog.view.id_of(os, gadget)?;
    let widget = dialog.form.find(id)?.widget;
    if os.get(message.class()) != IDCMP_GADGETUP && widget != Widget::Slider {
        return None;
    }
    if matches!(widget, Widget::String | Widget::Integer) {
        if code >= PASSED_RAW_KEY {
            dialog.focus = Some(id);
        }
        return match code {
            PASSED_CHARACTER.. => character(dialog, code & 0xFF),
            PASSED_RAW_KEY.. => raw_key(dialog, code & 0xFF),
            TAB => Some(FormEvent::Left(id)),
            _ => Some(FormEvent::Used(id)),
        };
    }
    if widget != Widget::Button {
        [&mut dialog.form, &mut dialog.view.shown].into_iter().for_each(|form| form.set_value(id, code.into()));
    }
    if widget != Widget::List {
        return Some(FormEvent::Used(id));
    }
    let time = [os.get(message.seconds()), os.get(message.micros())];
    let last = dialog.last_click.replace((id, code, time));
    let is_double = last.is_some_and(|(list, line, then)| (list, line) == (id, code) && double_click(os, [then, time]));
    let is_shifted = os.get(message.qualifier()) & (IEQUALIFIER_LSHIFT | IEQUALIFIER_RSHIFT) != 0;
    Some(FormEvent::Clicked { list: id, is_shifted, is_double })
}
