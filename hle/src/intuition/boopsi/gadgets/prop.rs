//! propgclass: a proportional gadget that shows which part of a whole is in view.

use super::attributes::{GA_BORDER, GA_IMAGE};
use super::{announce, finish_set};
use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, done};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::prop::{self, PropGadgetMethod};
use crate::intuition::switch;
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

declare! {
    steps {
        PropObjectMoved(object: Ptr<PropObject>, input: Ptr<GpInput>) -> u32 = moved;
    }
}

const PGA_DUMMY: u32 = TAG_USER + 0x3_1000;
pub const PGA_FREEDOM: u32 = PGA_DUMMY + 1;
const PGA_BORDERLESS: u32 = PGA_DUMMY + 2;
/// Each pot is followed by its body, and the total by `PGA_Visible`.
const PGA_HORIZ_POT: u32 = PGA_DUMMY + 3;
const PGA_VERT_POT: u32 = PGA_DUMMY + 5;
const PGA_VERT_BODY: u32 = PGA_DUMMY + 6;
const PGA_TOTAL: u32 = PGA_DUMMY + 7;
const PGA_TOP: u32 = PGA_DUMMY + 9;
const PGA_NEW_LOOK: u32 = PGA_DUMMY + 10;

layout! {
    PropObject[124] {
        0 gadget: Gadget,
        68 info: PropInfo,
        92 knob: Image,
        112 total: i32,
        116 visible: i32,
        120 top: i32,
    }
}

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let object = method.object.cast::<PropObject>();
    match method.id {
        OM_NEW => done(super::make(os, method, init)?),
        OM_SET | OM_UPDATE => {
            let tags = method.tags(os)?;
            let has_changed = super::set(os, object.gadget(), &tags);
            let redraw = set(os, object, &tags);
            finish_set(os, method, CallQueue::default(), if has_changed { Some(GREDRAW_REDRAW) } else { redraw })
        }
        OM_GET => match method.wanted(os) {
            PGA_FREEDOM => method.give(os, os.get(object.info().flags()) & (FREEHORIZ | FREEVERT)),
            tag @ PGA_HORIZ_POT..=PGA_VERT_BODY => method.give(os, os.get(raw_field(object, tag))),
            tag @ PGA_TOTAL..=PGA_TOP => method.give(os, os.get(object.total().index(tag - PGA_TOTAL))),
            _ => super::dispatch(os, method),
        },
        GM_GOACTIVE | GM_HANDLEINPUT => {
            Ok(Flow::call(Call::to(PropGadgetMethod.address()), PropObjectMoved(object, method.message.cast())))
        }
        GM_HITTEST | GM_RENDER | GM_GOINACTIVE => prop::dispatch(os, object.gadget(), method.message.cast()),
        _ => super::dispatch(os, method),
    }
}

fn raw_field(object: Ptr<PropObject>, tag: u32) -> Ptr<u16> {
    let info = object.info();
    [info.horiz_pot(), info.horiz_body(), info.vert_pot(), info.vert_body()][(tag - PGA_HORIZ_POT) as usize]
}

fn init(os: &mut Context, object: Ptr<PropObject>, tags: &Tags) -> Result<bool> {
    os.set(object.gadget().special_info(), object.info().cast());
    os.set(object.info().flags(), FREEVERT);
    os.set(object.info().horiz_body(), MAXBODY);
    os.set(object.info().vert_body(), MAXBODY);
    os.set(object.total(), 1);
    os.set(object.visible(), 1);
    choose_knob(os, object);
    set(os, object, tags);
    Ok(true)
}

fn choose_knob(os: &mut Context, object: Ptr<PropObject>) {
    let (gadget, own) = (object.gadget(), object.knob().cast());
    if os.get(gadget.gadget_render()).is_null() {
        os.set(gadget.gadget_render(), own);
    }
    switch(os, object.info().flags(), AUTOKNOB, os.get(gadget.gadget_render()) == own);
}

/// Says how the gadget has to be drawn again, if at all.
fn set(os: &mut Context, object: Ptr<PropObject>, tags: &Tags) -> Option<u32> {
    let knob = |os: &Context| [0, 1, 2, 3].map(|index| os.get(object.info().horiz_pot().index(index)));
    let (flags, old_flags, old_knob) = (object.info().flags(), os.get(object.info().flags()), knob(os));
    for &(tag, data) in &tags.0 {
        match tag {
            PGA_FREEDOM => super::attributes::replace_bits(os, flags, FREEHORIZ | FREEVERT, data as u16),
            PGA_BORDERLESS => switch(os, flags, PROPBORDERLESS, data != 0),
            PGA_NEW_LOOK => switch(os, flags, PROPNEWLOOK, data != 0),
            PGA_HORIZ_POT..=PGA_VERT_BODY => os.set(raw_field(object, tag), data as u16),
            PGA_TOTAL..=PGA_TOP => os.set(object.total().index(tag - PGA_TOTAL), (data as i32).max(0)),
            GA_IMAGE | GA_BORDER => choose_knob(os, object),
            _ => {}
        }
    }
    if tags.0.iter().any(|(tag, _)| (PGA_TOTAL..=PGA_TOP).contains(tag)) {
        place_knob(os, object);
    }
    if os.get(flags) != old_flags { Some(GREDRAW_REDRAW) } else { (knob(os) != old_knob).then_some(GREDRAW_UPDATE) }
}

/// The pot and the body of the direction in which the knob moves.
fn axis(os: &Context, object: Ptr<PropObject>) -> [Ptr<u16>; 2] {
    let pot = if os.get(object.info().flags()) & FREEVERT != 0 { PGA_VERT_POT } else { PGA_HORIZ_POT };
    [pot, pot + 1].map(|tag| raw_field(object, tag))
}

/// How much of the whole is out of view, which is also the largest top.
fn hidden(os: &Context, object: Ptr<PropObject>) -> i64 {
    (i64::from(os.get(object.total())) - i64::from(os.get(object.visible()))).max(0)
}

fn place_knob(os: &mut Context, object: Ptr<PropObject>) {
    let (hidden, [pot, body]) = (hidden(os, object), axis(os, object));
    let top = i64::from(os.get(object.top())).clamp(0, hidden);
    // A click beside the knob moves by the body, and leaves one line of the old view in the new one.
    let page = (i64::from(os.get(object.visible())) - 1).max(1);
    os.set(object.top(), top as i32);
    os.set(pot, (top * i64::from(MAXPOT) / hidden.max(1)) as u16);
    os.set(body, (page * i64::from(MAXBODY) / (page + hidden)) as u16);
}

fn moved(os: &mut Context, object: Ptr<PropObject>, input: Ptr<GpInput>) -> MethodResult {
    let (result, pot) = (os.returned.d0(), i64::from(os.get(axis(os, object)[0])));
    let top = ((hidden(os, object) * pot + i64::from(MAXPOT / 2)) / i64::from(MAXPOT)) as i32;
    let is_same = os.replace(object.top(), top) == top;
    if is_same && result == GMR_MEACTIVE || os.get(input.event()).is_null() {
        return done(result);
    }
    announce(os, object.gadget(), input, (PGA_TOP, top.raw()), result)
}
