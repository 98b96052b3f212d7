//! Making a viewport's instructions, and changing them while it shows.

use spellbound_amiga::custom::ptr::{BPLCON0, COLOR00, DIWSTRT};

use super::color_map::Rgb;
use super::copper::{self, CopperOp, offset_of};
use super::make_vport::Display;
use super::types::*;
use super::{gfx, make_vport};
use crate::prelude::*;

declare! {
    functions {
        -204 InitVPort(view_port: Ptr<ViewPort> = A0) -> () = init_v_port;
        -216 MakeVPort(view: Ptr<View> = A0, view_port: Ptr<ViewPort> = A1) -> u32 = make_v_port;
        -360 InitView(view: Ptr<View> = A1) -> () = init_view;
        -588 ScrollVPort(view_port: Ptr<ViewPort> = A0) -> () = scroll_v_port;
        -828 CalcIVG(view: Ptr<View> = A0, view_port: Ptr<ViewPort> = A1) -> i32 = calc_ivg;
    }
}

pub const MVP_OK: u32 = 0;
const MVP_NO_DSPINS: u32 = 3;
const CLOCKS_PER_INSTRUCTION: u32 = 40;
const SCROLL_CLOCKS: u32 = 1000;

pub fn init_view(os: &mut Context, view: Ptr<View>) {
    os.clear(view, View::SIZE);
    os.set(view.dx_offset(), STANDARD_VIEW_X);
    os.set(view.dy_offset(), STANDARD_VIEW_Y);
}

pub fn init_v_port(os: &mut Context, view_port: Ptr<ViewPort>) {
    os.clear(view_port, ViewPort::SIZE);
    // This puts every sprite in front of both playfields.
    os.set(view_port.sprite_priorities(), 0x24);
}

pub fn make_v_port(os: &mut Context, view: Ptr<View>, view_port: Ptr<ViewPort>) -> Result<u32> {
    let (list, _) = Display::of(os, view, view_port).instructions();
    os.charge(CLOCKS_PER_INSTRUCTION * list.len() as u32);
    if let Some(map) = super::color_map::extended_map(os, view_port) {
        os.set(map.vp(), view_port);
    }
    Ok(if copper::store(os, view_port, &list)? { MVP_OK } else { MVP_NO_DSPINS })
}

pub fn calc_ivg(os: &mut Context, view: Ptr<View>, view_port: Ptr<ViewPort>) -> i32 {
    if os.get(view_port.dsp_ins()).is_null() {
        return 0;
    }
    let display = Display::of(os, view, view_port);
    display.instructions().1 * display.geometry.mode.rows_per_line()
}

/// Gives a MOVE a new value, in the intermediate list and wherever `MrgCop` last put it.
fn patch(os: &mut Context, list: Ptr<CopList>, number: u16, register: u16, value: u16) {
    let at = os.get(list.cop_ins()).index(number.into());
    if number >= os.get(list.count()) || os.get(at.op_code()) & 3 != 0 || os.get(at.dest_addr()) != register {
        return;
    }
    os.set(at.dest_data(), value);
    let placements = os.state.graphics.placements.iter().filter(|placement| placement.list == list);
    let places: Vec<_> = placements.filter_map(|it| it.places.get(usize::from(number))?.non_null()).collect();
    for place in places {
        if os.get(place) == register {
            os.set(place.index(1), value);
        }
    }
}

pub fn show_colour(os: &mut Context, view_port: Ptr<ViewPort>, n: u16, colour: Rgb) {
    let Some(list) = os.get(view_port.dsp_ins()).non_null() else { return };
    let register = offset_of(COLOR00.index((n % 32).into()));
    if let Some((high, low)) = make_vport::colour_place(os, view_port, n) {
        patch(os, list, high, register, colour.high());
        if let Some(low) = low {
            patch(os, list, low, register, colour.low());
        }
    }
}

/// The view that a viewport was last merged into, or else the one on show.
pub fn view_of(os: &Context, view_port: Ptr<ViewPort>) -> Ptr<View> {
    let placement = os.state.graphics.placements.iter().find(|placement| placement.view_port == view_port);
    placement.map_or(os.get(gfx(os).acti_view()), |placement| placement.view)
}

/// `ScrollVPort` updates the settings that need no change to the list's layout: offsets, bitmaps, priorities and the
/// border.
pub fn scroll_v_port(os: &mut Context, view_port: Ptr<ViewPort>) {
    let Some(list) = os.get(view_port.dsp_ins()).non_null() else { return };
    let (instructions, _) = Display::of(os, view_of(os, view_port), view_port).instructions();
    let colours = offset_of(COLOR00)..offset_of(COLOR00.index(32));
    for (instruction, number) in instructions.into_iter().zip(0..) {
        match instruction.op {
            CopperOp::Move(register, _) if register == offset_of(BPLCON0) || colours.contains(&register) => {}
            // The WAITs stay where they are, and so must the window's first line.
            CopperOp::Move(register, value) if register == offset_of(DIWSTRT) => {
                let old = os.get(os.get(list.cop_ins()).index(number.into()).dest_data());
                patch(os, list, number, register, old & 0xFF00 | value & 0xFF);
            }
            CopperOp::Move(register, value) => patch(os, list, number, register, value),
            CopperOp::Wait(..) => {}
        }
    }
    os.charge(SCROLL_CLOCKS);
}
