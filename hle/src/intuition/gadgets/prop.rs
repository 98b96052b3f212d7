//! Proportional gadgets: where the knob is, and how the mouse moves it.

use super::boolean::is_button;
use super::gadget_info::GadgetPlace;
use super::painter::{self, inset};
use super::types::*;
use super::{gadget_info, is_open, prop_render, read_point, render, state};
use crate::devices::input_events::*;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::types::*;
use crate::intuition::{INTUITION, box_contains, read_box, write_box};
use crate::prelude::*;

declare! {
    functions {
        -156 ModifyProp(
            gadget: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2, flags: u16 = D0,
            horiz_pot: u16 = D1, vert_pot: u16 = D2, horiz_body: u16 = D3, vert_body: u16 = D4
        ) -> () = |os, gadget, window, requester, a, b, c, d, e| {
            modify(os, gadget, window, requester, [a, b, c, d, e], render::WHOLE_REQUESTER)
        };
        -468 NewModifyProp(
            gadget: Ptr<Gadget> = A0, window: Ptr<Window> = A1, requester: Ptr<Requester> = A2, flags: u16 = D0,
            horiz_pot: u16 = D1, vert_pot: u16 = D2, horiz_body: u16 = D3, vert_body: u16 = D4, count: i16 = D5
        ) -> () = |os, gadget, window, requester, a, b, c, d, e, count| {
            modify(os, gadget, window, requester, [a, b, c, d, e], count)
        };
    }
    routines of INTUITION {
        201 PropGadgetMethod(gadget: Ptr<Gadget> = A2, message: Ptr<GpMessage> = A1) -> u32 = dispatch;
    }
}

const FREEDOM: [u16; 2] = [FREEHORIZ, FREEVERT];
/// `KNOBHMIN` and `KNOBVMIN`.
pub const MIN_KNOB: [i32; 2] = [6, 4];

pub fn prop_info(os: &Context, gadget: Ptr<Gadget>) -> Ptr<PropInfo> {
    os.get(gadget.special_info()).cast()
}

/// `value * numerator / denominator`, to the nearest.
fn scale(value: i32, numerator: i32, denominator: i32) -> i64 {
    (i64::from(value) * i64::from(numerator) + i64::from(denominator / 2)) / i64::from(denominator.max(1))
}

/// The boxes of a gadget, in its layer.
pub struct PropGeometry {
    /// What the knob moves in.
    pub container: [i32; 4],
    pub knob: [i32; 4],
}

/// Works out the boxes, and the fields of the `PropInfo` and of the knob's image that Intuition maintains.
pub fn measure(os: &mut Context, gadget: Ptr<Gadget>, info: Ptr<GadgetInfo>) -> PropGeometry {
    let (prop, image) = (prop_info(os, gadget), os.get(gadget.gadget_render()).cast::<Image>());
    let (flags, outer) = (os.get(prop.flags()), gadget_info::select_box(os, gadget, info));
    let border = match flags {
        _ if flags & PROPBORDERLESS != 0 => [0, 0],
        _ if flags & PROPNEWLOOK != 0 => [1, 1],
        _ => [4, 2],
    };
    let (container, is_auto) = (inset(outer, border), flags & AUTOKNOB != 0 || image.is_null());
    let mut knob = if is_auto { [0; 4] } else { read_box(os, image.bounds()) };
    for (i, axis) in (0..).zip(0..2) {
        let (room, is_free) = (container[axis + 2].max(0), flags & FREEDOM[axis] != 0);
        let [pot, body] = [prop.horiz_pot(), prop.horiz_body()].map(|pair| i32::from(os.get(pair.index(i))));
        if is_auto {
            let size = if is_free { scale(room, body, MAXBODY.into()) as i32 } else { room };
            knob[axis + 2] = size.max(MIN_KNOB[axis]).min(room);
        }
        if is_free {
            knob[axis] = scale((room - knob[axis + 2]).max(0), pot, MAXPOT.into()) as i32;
        }
        // The pot's range covers the hidden part of the whole, so this step moves the view by the size of the body.
        let step = scale(body, MAXPOT.into(), i32::from(MAXBODY) - body).min(MAXPOT.into());
        os.set(prop.h_pot_res().index(i), step as u16);
        os.set(prop.c_width().index(i), outer[axis + 2] as u16);
        os.set(prop.left_border().index(i), border[axis] as u16);
    }
    if !image.is_null() {
        write_box(os, image.bounds(), knob);
    }
    PropGeometry { container, knob: [container[0] + knob[0], container[1] + knob[1], knob[2], knob[3]] }
}

/// Obeys any `GM_` message for a gadget whose `SpecialInfo` is a `PropInfo`, whatever its type, and redraws what moves.
/// `GREDRAW_UPDATE` moves the knob after a change to the `PropInfo`. `GadgetRender` is the knob's image. An `AUTOKNOB`
/// needs one only to keep its box in. A class calls [`PropGadgetMethod`] and reads the pots afterwards.
pub fn dispatch(os: &mut Context, gadget: Ptr<Gadget>, message: Ptr<GpMessage>) -> Result<Flow<u32>> {
    let (info, input, prop) = (os.get(message.info()), message.cast::<GpInput>(), prop_info(os, gadget));
    let (has_changed, answer) = match os.get(message.method()) {
        GM_RENDER => return painter::render(os, gadget, message.cast(), prop_render::paint),
        GM_HITTEST => (false, GMR_GADGETHIT),
        GM_HELPTEST => (false, GMR_HELPHIT),
        GM_GOACTIVE if os.get(input.event()).is_null() => (false, GMR_NOREUSE),
        GM_GOACTIVE => {
            press(os, gadget, input);
            (true, GMR_MEACTIVE)
        }
        GM_HANDLEINPUT => {
            let is_released = is_button(os, os.get(input.event()), IECODE_LBUTTON | IECODE_UP_PREFIX);
            let has_moved = os.get(prop.flags()) & KNOBHIT != 0 && drag(os, gadget, input);
            (has_moved, if is_released { GMR_NOREUSE | GMR_VERIFY } else { GMR_MEACTIVE })
        }
        GM_GOINACTIVE => {
            os.clear_bits(gadget.flags(), GFLG_SELECTED);
            let flags = os.get(prop.flags());
            os.set(prop.flags(), flags & !KNOBHIT);
            (flags & KNOBHIT != 0, 0)
        }
        _ => (false, 0),
    };
    let mut calls = CallQueue::default();
    if has_changed {
        painter::repaint(os, gadget, info, &mut calls, |os, painter| prop_render::paint(os, painter, GREDRAW_UPDATE))?;
    }
    calls.run(os, answer)
}

/// The boxes, and the mouse in the same coordinates.
fn geometry_and_mouse(os: &mut Context, gadget: Ptr<Gadget>, input: Ptr<GpInput>) -> (PropGeometry, [i32; 2]) {
    let (info, mouse) = (os.get(input.info()), read_point(os, input.mouse()));
    let corner = gadget_info::select_box(os, gadget, info);
    (measure(os, gadget, info), [0, 1].map(|i| corner[i] + mouse[i]))
}

/// Takes hold of the knob, or moves it a step towards the mouse.
fn press(os: &mut Context, gadget: Ptr<Gadget>, input: Ptr<GpInput>) {
    let ((PropGeometry { knob, .. }, mouse), prop) = (geometry_and_mouse(os, gadget, input), prop_info(os, gadget));
    let flags = os.get(prop.flags());
    os.set_bits(gadget.flags(), GFLG_SELECTED);
    // Along an axis on which the knob cannot move, the container's border counts as the knob.
    let mouse = [0, 1].map(|axis| if flags & FREEDOM[axis] != 0 { mouse[axis] } else { knob[axis] });
    if box_contains(knob, mouse) {
        os.set_bits(prop.flags(), KNOBHIT);
        state(os).grip = [0, 1].map(|axis| (mouse[axis] - knob[axis]) as i16);
        return;
    }
    os.clear_bits(prop.flags(), KNOBHIT);
    for (i, axis) in (0..).zip(0..2).filter(|&(_, axis)| flags & FREEDOM[axis] != 0) {
        let (pot, step) = (prop.horiz_pot().index(i), os.get(prop.h_pot_res().index(i)));
        if mouse[axis] < knob[axis] {
            os.set(pot, os.get(pot).saturating_sub(step));
        } else if mouse[axis] >= knob[axis] + knob[axis + 2] {
            os.set(pot, os.get(pot).saturating_add(step));
        }
    }
}

/// A pot is finer than a pixel, so it changes only when the knob moves.
fn drag(os: &mut Context, gadget: Ptr<Gadget>, input: Ptr<GpInput>) -> bool {
    let ((PropGeometry { container, knob }, mouse), prop) =
        (geometry_and_mouse(os, gadget, input), prop_info(os, gadget));
    let mut has_moved = false;
    for (i, axis) in (0..).zip(0..2) {
        let (slack, pot) = (container[axis + 2] - knob[axis + 2], prop.horiz_pot().index(i));
        let wanted = mouse[axis] - i32::from(state(os).grip[axis]) - container[axis];
        if os.get(prop.flags()) & FREEDOM[axis] != 0 && slack > 0 && wanted != knob[axis] - container[axis] {
            let value = scale(wanted.clamp(0, slack), MAXPOT.into(), slack) as u16;
            has_moved |= os.replace(pot, value) != value;
        }
    }
    has_moved
}

/// `values` are the first five fields of a `PropInfo`.
fn modify(
    os: &mut Context,
    gadget: Ptr<Gadget>,
    window: Ptr<Window>,
    requester: Ptr<Requester>,
    values: [u16; 5],
    count: i16,
) -> Result<Flow<()>> {
    let (prop, mut calls) = (prop_info(os, gadget), CallQueue::default());
    if gadget.is_null() || prop.is_null() {
        return Ok(Flow::Done(()));
    }
    let old_flags = os.get(prop.flags());
    for (i, value) in (0..).zip(values) {
        os.set(prop.flags().index(i), value);
    }
    os.set(prop.flags(), values[0] & !KNOBHIT | old_flags & KNOBHIT);
    let place = GadgetPlace::of(os, gadget, window, requester);
    if count == 1 && os.get(prop.flags()) == old_flags {
        render::queue_gadget(&mut calls, place, gadget, GREDRAW_UPDATE);
    } else if is_open(os, window) {
        render::queue_list(os, place, gadget, count, &mut calls)?;
    }
    calls.run(os, ())
}
