//! strgclass: a string or integer gadget.

use super::attributes::replace_bits;
use super::{announce, finish_set};
use crate::exec::memory;
use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, done};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::string::{self, StringGadgetMethod};
use crate::intuition::switch;
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

declare! {
    steps {
        StringObjectEdited(object: Ptr<StringObject>, input: Ptr<GpInput>) -> u32 = edited;
    }
}

const STRINGA_DUMMY: u32 = TAG_USER + 0x3_2000;
const STRINGA_MAX_CHARS: u32 = STRINGA_DUMMY + 0x01;
/// It is followed by `STRINGA_UndoBuffer` and `STRINGA_WorkBuffer`.
const STRINGA_BUFFER: u32 = STRINGA_DUMMY + 0x02;
const STRINGA_BUFFER_POS: u32 = STRINGA_DUMMY + 0x05;
const STRINGA_DISP_POS: u32 = STRINGA_DUMMY + 0x06;
const STRINGA_ALT_KEY_MAP: u32 = STRINGA_DUMMY + 0x07;
const STRINGA_FONT: u32 = STRINGA_DUMMY + 0x08;
const STRINGA_PENS: u32 = STRINGA_DUMMY + 0x09;
const STRINGA_ACTIVE_PENS: u32 = STRINGA_DUMMY + 0x0A;
const STRINGA_EDIT_HOOK: u32 = STRINGA_DUMMY + 0x0B;
const STRINGA_EDIT_MODES: u32 = STRINGA_DUMMY + 0x0C;
pub const STRINGA_REPLACE_MODE: u32 = STRINGA_DUMMY + 0x0D;
const STRINGA_FIXED_FIELD_MODE: u32 = STRINGA_DUMMY + 0x0E;
const STRINGA_NO_FILTER_MODE: u32 = STRINGA_DUMMY + 0x0F;
pub const STRINGA_JUSTIFICATION: u32 = STRINGA_DUMMY + 0x10;
const STRINGA_LONG_VAL: u32 = STRINGA_DUMMY + 0x11;
const STRINGA_TEXT_VAL: u32 = STRINGA_DUMMY + 0x12;
pub const STRINGA_EXIT_HELP: u32 = STRINGA_DUMMY + 0x13;
const SG_DEFAULTMAXCHARS: i16 = 128;

layout! {
    /// `buffers` is one block that holds each buffer that the program did not bring.
    StringObject[148] {
        0 gadget: Gadget,
        68 info: StringInfo,
        104 extension: StringExtend,
        140 buffers: Ptr,
        144 buffers_size: u32,
    }
}

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let object = method.object.cast::<StringObject>();
    let info = object.info();
    match method.id {
        OM_NEW => done(super::make(os, method, init)?),
        OM_DISPOSE => {
            memory::free(os, os.get(object.buffers()), os.get(object.buffers_size()))?;
            super::dispatch(os, method)
        }
        OM_SET | OM_UPDATE => {
            let tags = method.tags(os)?;
            let has_changed = super::set(os, object.gadget(), &tags);
            let redraw = set(os, object, &tags).then_some(GREDRAW_UPDATE);
            finish_set(os, method, CallQueue::default(), if has_changed { Some(GREDRAW_REDRAW) } else { redraw })
        }
        OM_GET => match method.wanted(os) {
            STRINGA_TEXT_VAL => method.give(os, os.get(info.buffer())),
            STRINGA_LONG_VAL => method.give(os, os.get(info.long_int())),
            STRINGA_BUFFER_POS => method.give(os, os.get(info.buffer_pos())),
            STRINGA_DISP_POS => method.give(os, os.get(info.disp_pos())),
            _ => super::dispatch(os, method),
        },
        GM_HANDLEINPUT => {
            Ok(Flow::call(Call::to(StringGadgetMethod.address()), StringObjectEdited(object, method.message.cast())))
        }
        GM_RENDER | GM_GOACTIVE | GM_GOINACTIVE => string::dispatch(os, object.gadget(), method.message.cast()),
        _ => super::dispatch(os, method),
    }
}

fn init(os: &mut Context, object: Ptr<StringObject>, tags: &Tags) -> Result<bool> {
    let (info, extension) = (object.info(), object.extension());
    let max_chars = tags.get(STRINGA_MAX_CHARS).unwrap_or(SG_DEFAULTMAXCHARS).max(1);
    let size = max_chars as u32 + 1;
    let Some(buffers) = memory::allocate_own::<u8>(os, 3 * size)? else { return Ok(false) };
    os.set(object.buffers(), buffers);
    os.set(object.buffers_size(), 3 * size);
    for (index, field) in (0..).zip([info.buffer(), info.undo_buffer(), extension.work_buffer()]) {
        os.set(field, tags.get(STRINGA_BUFFER + index).and_then(Ptr::non_null).unwrap_or(buffers.index(index * size)));
    }
    os.set(info.max_chars(), max_chars);
    os.set(info.extension(), extension);
    os.set(extension.pens(), 1);
    os.set(extension.active_pens(), 1);
    os.set(object.gadget().special_info(), info.cast());
    os.set_bits(object.gadget().flags(), GFLG_STRINGEXTEND);
    set(os, object, tags);
    Ok(true)
}

/// Says whether the gadget has to be drawn again.
fn set(os: &mut Context, object: Ptr<StringObject>, tags: &Tags) -> bool {
    let (info, extension, activation) = (object.info(), object.extension(), object.gadget().activation());
    let modes = extension.initial_modes();
    for &(tag, data) in &tags.0 {
        match tag {
            STRINGA_BUFFER_POS => os.set(info.buffer_pos(), data as i16),
            STRINGA_DISP_POS => os.set(info.disp_pos(), data as i16),
            STRINGA_ALT_KEY_MAP => {
                os.set(info.alt_key_map(), Ptr::at(data));
                switch(os, activation, GACT_ALTKEYMAP, data != 0);
            }
            STRINGA_FONT => os.set(extension.font(), Ptr::at(data)),
            // The text's pen is in the low word, and the background's in the high one.
            STRINGA_PENS => os.write_block(extension.pens(), &[data as u8, (data >> 16) as u8]),
            STRINGA_ACTIVE_PENS => os.write_block(extension.active_pens(), &[data as u8, (data >> 16) as u8]),
            STRINGA_EDIT_HOOK => os.set(extension.edit_hook(), Ptr::at(data)),
            STRINGA_EDIT_MODES => os.set(modes, data),
            STRINGA_REPLACE_MODE => switch(os, modes, SGM_REPLACE, data != 0),
            STRINGA_FIXED_FIELD_MODE => switch(os, modes, SGM_FIXEDFIELD, data != 0),
            STRINGA_NO_FILTER_MODE => switch(os, modes, SGM_NOFILTER, data != 0),
            STRINGA_EXIT_HELP => switch(os, modes, SGM_EXITHELP, data != 0),
            STRINGA_JUSTIFICATION => replace_bits(os, activation, GACT_STRINGCENTER | GACT_STRINGRIGHT, data as u16),
            STRINGA_LONG_VAL => {
                os.set(info.long_int(), data as i32);
                os.set_bits(activation, GACT_LONGINT);
                set_text(os, info, &(data as i32).to_string());
            }
            STRINGA_TEXT_VAL => {
                os.clear_bits(activation, GACT_LONGINT);
                set_text(os, info, &os.text(Text::from_raw(data)));
            }
            _ => {}
        }
    }
    tags.0.iter().any(|(tag, _)| (STRINGA_BUFFER_POS..=STRINGA_TEXT_VAL).contains(tag))
}

fn set_text(os: &mut Context, info: Ptr<StringInfo>, text: &str) {
    let buffer = os.get(info.buffer());
    os.write_text(buffer, os.get(info.max_chars()).max(0) as u32, text);
    let length = os.text_bytes(Text(buffer)).len() as i16;
    os.set(info.num_chars(), length);
    os.set(info.buffer_pos(), os.get(info.buffer_pos()).min(length));
    os.set(info.disp_pos(), 0);
}

/// The target hears the value when the editing ends.
fn edited(os: &mut Context, object: Ptr<StringObject>, input: Ptr<GpInput>) -> MethodResult {
    let result = os.returned.d0();
    if result == GMR_MEACTIVE {
        return done(result);
    }
    let value = match os.get(object.gadget().activation()) & GACT_LONGINT {
        0 => (STRINGA_TEXT_VAL, os.get(object.info().buffer()).raw()),
        _ => (STRINGA_LONG_VAL, os.get(object.info().long_int()).raw()),
    };
    announce(os, object.gadget(), input, value, result)
}
