//! String and integer gadgets: activation, and the way of each key or click through the edit hooks.

use super::boolean::is_button;
use super::editing::*;
use super::types::*;
use super::{gadget_info, has_activation, has_flag, painter, read_point, state, string_render};
use crate::devices::input_events::*;
use crate::intuition::alerts::DisplayBeep;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::types::*;
use crate::intuition::{INTUITION, box_contains};
use crate::keymap;
use crate::prelude::*;

declare! {
    routines of INTUITION {
        202 StringGadgetMethod(gadget: Ptr<Gadget> = A2, message: Ptr<GpMessage> = A1) -> u32 = dispatch;
        206 FinishEdit(work: Ptr<SGWork> = A0, termination: Ptr<u32> = A1, allowed: Bits = D0) -> u32 = finish_edit;
    }
}

pub fn string_info(os: &Context, gadget: Ptr<Gadget>) -> Ptr<StringInfo> {
    os.get(gadget.special_info()).cast()
}

pub fn extension(os: &Context, gadget: Ptr<Gadget>) -> Option<Ptr<StringExtend>> {
    let is_extended = has_flag(os, gadget, GFLG_STRINGEXTEND) || has_activation(os, gadget, GACT_STRINGEXTEND);
    os.get(string_info(os, gadget).extension()).non_null().filter(|_| is_extended)
}

/// How many characters the buffers hold, besides their terminators.
pub fn capacity(os: &Context, string: Ptr<StringInfo>) -> usize {
    os.get(string.max_chars()).max(1) as usize - 1
}

pub fn read(os: &Context, string: Ptr<StringInfo>, buffer: Ptr) -> Vec<u8> {
    let limit = if buffer.is_null() { 0 } else { capacity(os, string) as u32 };
    (0..limit).map(|i| os.get(buffer.index(i))).take_while(|&byte| byte != 0).collect()
}

pub fn write(os: &mut Context, buffer: Ptr, text: &[u8]) {
    if !buffer.is_null() {
        os.write_block(buffer, &[text, &[0]].concat());
    }
}

/// Gives the text, after bringing `NumChars` and the cursor into line with it: a program may have rewritten it.
pub fn count(os: &mut Context, gadget: Ptr<Gadget>) -> Vec<u8> {
    let Some(string) = string_info(os, gadget).non_null() else { return Vec::new() };
    let text = read(os, string, os.get(string.buffer()));
    os.set(string.num_chars(), text.len() as i16);
    os.set(string.buffer_pos(), os.get(string.buffer_pos()).clamp(0, text.len() as i16));
    text
}

/// Obeys any `GM_` message for a gadget whose `SpecialInfo` is a `StringInfo`, whatever its type, and redraws what
/// changes. `GREDRAW_UPDATE` shows a buffer that has been rewritten. A class calls [`StringGadgetMethod`] and reads the
/// buffer afterwards.
pub fn dispatch(os: &mut Context, gadget: Ptr<Gadget>, message: Ptr<GpMessage>) -> Result<Flow<u32>> {
    let (info, input, mut calls) = (os.get(message.info()), message.cast::<GpInput>(), CallQueue::default());
    let answer = match os.get(message.method()) {
        GM_RENDER => return painter::render(os, gadget, message.cast(), string_render::paint),
        GM_HITTEST => GMR_GADGETHIT,
        GM_HELPTEST => GMR_HELPHIT,
        GM_GOACTIVE => {
            let (text, string) = (count(os, gadget), string_info(os, gadget));
            os.set_bits(gadget.flags(), GFLG_SELECTED);
            write(os, os.get(string.undo_buffer()), &text);
            os.set(string.undo_pos(), os.get(string.buffer_pos()));
            return edit(os, gadget, input, SGH_CLICK);
        }
        GM_HANDLEINPUT => {
            let (event, [_, _, width, height]) = (os.get(input.event()), gadget_info::select_box(os, gadget, info));
            let is_over = box_contains([0, 0, width, height], read_point(os, input.mouse()));
            if os.get(event.class()) == IECLASS_RAWKEY && os.get(event.code()) & IECODE_UP_PREFIX == 0 {
                return edit(os, gadget, input, SGH_KEY);
            } else if is_button(os, event, IECODE_LBUTTON) && is_over {
                return edit(os, gadget, input, SGH_CLICK);
            }
            let is_press = is_button(os, event, IECODE_LBUTTON) || is_button(os, event, IECODE_RBUTTON);
            if is_press { GMR_REUSE } else { GMR_MEACTIVE }
        }
        GM_GOINACTIVE => {
            os.clear_bits(gadget.flags(), GFLG_SELECTED);
            redisplay(os, gadget, info, &mut calls)?;
            0
        }
        _ => 0,
    };
    calls.run(os, answer)
}

fn redisplay(os: &mut Context, gadget: Ptr<Gadget>, info: Ptr<GadgetInfo>, calls: &mut CallQueue) -> Result<()> {
    painter::repaint(os, gadget, info, calls, |os, painter| string_render::paint(os, painter, GREDRAW_UPDATE))
}

/// Fills in an `SGWork`, and has the global hook and then the gadget's own work on it.
fn edit(os: &mut Context, gadget: Ptr<Gadget>, input: Ptr<GpInput>, command: u32) -> Result<Flow<u32>> {
    let (text, string, extension) = (count(os, gadget), string_info(os, gadget), extension(os, gadget));
    let (event, info, mut calls) = (os.get(input.event()), os.get(input.info()), CallQueue::default());
    let (work, message) = (calls.scratch::<SGWork>(os)?, calls.scratch::<u32>(os)?);
    let buffer = match extension.and_then(|extension| os.get(extension.work_buffer()).non_null()) {
        Some(buffer) => buffer,
        None => calls.scratch_bytes(os, capacity(os, string) as u32 + 1)?,
    };
    write(os, buffer, &text);
    let modes = extension.map_or(0, |extension| os.get(extension.initial_modes()));
    os.set(message, command);
    os.set(work.gadget(), gadget);
    os.set(work.string_info(), string);
    os.set(work.work_buffer(), buffer);
    os.set(work.prev_buffer(), os.get(string.buffer()));
    os.set(work.modes(), modes | if has_activation(os, gadget, GACT_LONGINT) { SGM_LONGINT } else { 0 });
    os.set(work.event(), event);
    os.set(work.buffer_pos(), os.get(string.buffer_pos()));
    os.set(work.num_chars(), text.len() as i16);
    os.set(work.long_int(), os.get(string.long_int()));
    os.set(work.gadget_info(), info);
    os.set(work.edit_op(), EO_NOOP);

    if command == SGH_KEY {
        let map = if has_activation(os, gadget, GACT_ALTKEYMAP) { os.get(string.alt_key_map()) } else { Ptr::NULL };
        if let [character] = keymap::characters(os, event, map.cast())[..] {
            os.set(work.code(), character.into());
        }
        os.set(work.actions(), SGA_USE);
        if let Some(hook) = state(os).edit_hook.non_null() {
            calls.hook(os, hook, work, message);
        } else {
            edit_key(os, work, message);
        }
    } else {
        if !event.is_null() && !info.is_null() {
            let position = string_render::position_at(os, gadget, info, os.get(input.mouse()).into(), &mut calls)?;
            os.set(work.buffer_pos(), position as i16);
        }
        os.set(work.actions(), SGA_USE | SGA_REDISPLAY);
        os.set(work.edit_op(), EO_MOVECURSOR);
    }
    if let Some(hook) = extension.and_then(|extension| os.get(extension.edit_hook()).non_null()) {
        calls.hook(os, hook, work, message);
    }
    let allowed = if command == SGH_KEY { !0 } else { !(SGA_END | SGA_REUSE) };
    let finish = calls.add(FinishEdit.address()).with(Reg::A0, work).with(Reg::D0, allowed);
    finish.with(Reg::A1, os.get(input.termination()));
    calls.run_for_result(os)
}

/// Does what the hooks have left in `Actions`.
fn finish_edit(os: &mut Context, work: Ptr<SGWork>, termination: Ptr<u32>, Bits(allowed): Bits) -> Result<Flow<u32>> {
    let (gadget, string, info) = (os.get(work.gadget()), os.get(work.string_info()), os.get(work.gadget_info()));
    let (actions, mut calls) = (os.get(work.actions()) & allowed, CallQueue::default());
    if actions & SGA_USE != 0 {
        let text = read(os, string, os.get(work.work_buffer()));
        write(os, os.get(string.buffer()), &text);
        os.set(string.buffer_pos(), os.get(work.buffer_pos()));
        os.set(string.long_int(), os.get(work.long_int()));
        count(os, gadget);
        if os.get(work.modes()) & SGM_FIXEDFIELD != 0 {
            os.set(string.buffer_pos(), os.get(string.buffer_pos()).min(text.len() as i16 - 1).max(0));
        }
    }
    if actions & SGA_BEEP != 0 && !info.is_null() {
        calls.call(os, &INTUITION, DisplayBeep).with(Reg::A0, os.get(info.screen()));
    }
    if actions & SGA_END == 0 {
        if actions & SGA_REDISPLAY != 0 {
            redisplay(os, gadget, info, &mut calls)?;
        }
        return calls.run(os, GMR_MEACTIVE);
    }
    if !termination.is_null() {
        os.set(termination, os.get(work.code()).into());
    }
    let when = |action: u32, answer: u32| if actions & action != 0 { answer } else { 0 };
    let reuse = if actions & SGA_REUSE != 0 { GMR_REUSE } else { GMR_NOREUSE };
    calls.run(os, GMR_VERIFY | reuse | when(SGA_NEXTACTIVE, GMR_NEXTACTIVE) | when(SGA_PREVACTIVE, GMR_PREVACTIVE))
}
