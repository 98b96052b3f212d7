//! What each key does to a string gadget: Intuition's own global edit hook.

use super::string::{capacity, read, write};
use super::types::*;
use super::{has_flag, state};
use crate::devices::input_events::*;
use crate::exec::memory;
use crate::intuition::INTUITION;
use crate::intuition::input::{CURSORLEFT, CURSORRIGHT, SHIFT};
use crate::prelude::*;
use crate::utility::Hook;

declare! {
    functions {
        -492 SetEditHook(hook: Ptr = A0) -> Ptr = set_edit_hook;
    }
    routines of INTUITION {
        207 EditKey(work: Ptr<SGWork> = A2, message: Ptr<u32> = A1) -> bool = edit_key;
    }
}

pub const SGH_KEY: u32 = 1;
pub const SGH_CLICK: u32 = 2;

pub const SGA_USE: u32 = 0x01;
pub const SGA_END: u32 = 0x02;
pub const SGA_BEEP: u32 = 0x04;
pub const SGA_REUSE: u32 = 0x08;
pub const SGA_REDISPLAY: u32 = 0x10;
pub const SGA_NEXTACTIVE: u32 = 0x20;
pub const SGA_PREVACTIVE: u32 = 0x40;

pub const EO_NOOP: u16 = 1;
const EO_DELBACKWARD: u16 = 2;
const EO_DELFORWARD: u16 = 3;
pub const EO_MOVECURSOR: u16 = 4;
const EO_ENTER: u16 = 5;
const EO_RESET: u16 = 6;
const EO_REPLACECHAR: u16 = 7;
const EO_INSERTCHAR: u16 = 8;
const EO_BADFORMAT: u16 = 9;
const EO_CLEAR: u16 = 12;

const KEY_BACKSPACE: u16 = 0x41;
const KEY_TAB: u16 = 0x42;
const KEY_ENTER: u16 = 0x43;
const KEY_RETURN: u16 = 0x44;
const KEY_DEL: u16 = 0x46;
pub const KEY_HELP: u16 = 0x5F;

fn set_edit_hook(os: &mut Context, hook: Ptr) -> Result<Ptr> {
    if state(os).own_edit_hook.is_null() {
        let own = memory::require::<u8>(os, Hook::SIZE)?;
        os.set(own.cast::<Hook>().entry(), EditKey.address());
        state(os).own_edit_hook = own;
    }
    let state = state(os);
    Ok(std::mem::replace(&mut state.edit_hook, hook).non_null().unwrap_or(state.own_edit_hook))
}

enum Edit {
    Nothing,
    MoveTo(usize),
    DeleteBackTo(usize),
    DeleteUpTo(usize),
    Clear,
    Undo,
    Type(u8),
    /// With the code of `IDCMP_GADGETUP`, and further actions.
    End(u16, u32),
}

fn meaning(os: &Context, work: Ptr<SGWork>, text: &[u8], cursor: usize) -> Edit {
    let (event, modes, character) = (os.get(work.event()), os.get(work.modes()), os.get(work.code()) as u8);
    let (qualifier, end) = (os.get(event.qualifier()), text.len());
    let is_shifted = qualifier & SHIFT != 0;
    let [before, after] = if is_shifted { [0, end] } else { [cursor.saturating_sub(1), end.min(cursor + 1)] };
    match os.get(event.code()) {
        CURSORLEFT => Edit::MoveTo(before),
        CURSORRIGHT => Edit::MoveTo(after),
        KEY_BACKSPACE => Edit::DeleteBackTo(before),
        KEY_DEL => Edit::DeleteUpTo(after),
        KEY_RETURN | KEY_ENTER => Edit::End(0, 0),
        KEY_TAB if has_flag(os, os.get(work.gadget()), GFLG_TABCYCLE) => {
            Edit::End(b'\t'.into(), if is_shifted { SGA_PREVACTIVE } else { SGA_NEXTACTIVE })
        }
        KEY_HELP if modes & SGM_EXITHELP != 0 => Edit::End(KEY_HELP, 0),
        _ if character == 0 => Edit::Nothing,
        _ if qualifier & IEQUALIFIER_RCOMMAND != 0 => match character.to_ascii_uppercase() {
            b'X' => Edit::Clear,
            b'Q' => Edit::Undo,
            _ => Edit::Nothing,
        },
        _ if character & 0x7F >= b' ' || modes & SGM_NOFILTER != 0 => Edit::Type(character),
        // The letter that was typed with the control key.
        _ => match character | 0x40 {
            b'A' => Edit::MoveTo(0),
            b'Z' => Edit::MoveTo(end),
            b'H' => Edit::DeleteBackTo(before),
            b'U' => Edit::DeleteBackTo(0),
            b'W' => {
                let word = text[..cursor].trim_ascii_end();
                Edit::DeleteBackTo(word.iter().rposition(|&byte| byte == b' ').map_or(0, |space| space + 1))
            }
            b'K' => Edit::DeleteUpTo(end),
            b'X' => Edit::Clear,
            b'M' => Edit::End(0, 0),
            _ => Edit::Nothing,
        },
    }
}

/// An empty text, or a sign alone, is 0.
fn integer(text: &[u8]) -> Option<i32> {
    match text.trim_ascii() {
        b"" | b"-" | b"+" => Some(0),
        digits => str::from_utf8(digits).ok()?.parse().ok(),
    }
}

pub fn edit_key(os: &mut Context, work: Ptr<SGWork>, message: Ptr<u32>) -> bool {
    if os.get(message) != SGH_KEY {
        return false;
    }
    let (string, buffer, modes) = (os.get(work.string_info()), os.get(work.work_buffer()), os.get(work.modes()));
    let mut text = read(os, string, buffer);
    let mut cursor = text.len().min(os.get(work.buffer_pos()).max(0) as usize);
    let (is_fixed, undo) = (modes & SGM_FIXEDFIELD != 0, os.get(string.undo_buffer()));
    let operation = match meaning(os, work, &text, cursor) {
        Edit::End(code, actions) => {
            os.set(work.code(), code);
            os.set_bits(work.actions(), SGA_END | actions);
            EO_ENTER
        }
        Edit::MoveTo(position) => {
            cursor = position;
            EO_MOVECURSOR
        }
        Edit::DeleteBackTo(position) => {
            text.drain(position..if is_fixed { position } else { cursor });
            cursor = position;
            if is_fixed { EO_MOVECURSOR } else { EO_DELBACKWARD }
        }
        Edit::DeleteUpTo(position) if !is_fixed => {
            text.drain(cursor..position);
            EO_DELFORWARD
        }
        Edit::Clear if !is_fixed => {
            (text, cursor) = (Vec::new(), 0);
            EO_CLEAR
        }
        Edit::Undo if !undo.is_null() => {
            text = read(os, string, undo);
            cursor = text.len().min(os.get(string.undo_pos()).max(0) as usize);
            EO_RESET
        }
        Edit::Type(character) if modes & (SGM_REPLACE | SGM_FIXEDFIELD) != 0 && cursor < text.len() => {
            text[cursor] = character;
            cursor += 1;
            EO_REPLACECHAR
        }
        Edit::Type(_) if is_fixed || text.len() >= capacity(os, string) => {
            os.set_bits(work.actions(), SGA_BEEP);
            EO_NOOP
        }
        Edit::Type(character) => {
            text.insert(cursor, character);
            cursor += 1;
            EO_INSERTCHAR
        }
        _ => EO_NOOP,
    };
    if modes & SGM_LONGINT != 0 {
        match integer(&text) {
            Some(value) => os.set(work.long_int(), value),
            None if matches!(operation, EO_INSERTCHAR | EO_REPLACECHAR) => {
                os.set(work.edit_op(), EO_BADFORMAT);
                os.set(work.actions(), os.get(work.actions()) & !SGA_USE | SGA_BEEP);
                return true;
            }
            None => {}
        }
    }
    write(os, buffer, &text);
    os.set(work.num_chars(), text.len() as i16);
    os.set(work.buffer_pos(), cursor as i16);
    os.set(work.edit_op(), operation);
    if operation != EO_NOOP {
        os.set_bits(work.actions(), SGA_REDISPLAY);
    }
    true
}
