//! A window's list of gadgets. Boolean gadgets answer the mouse; the other kinds are left out, with a notice.

pub mod info;
pub mod prop;
pub mod string;
pub mod types;

use self::types::*;
use super::idcmp::{self, Note};
use super::orders::Orders;
use super::types::*;
use super::{box_contains, check_window, imagery, mouse, read_box, switch, window_box};
use crate::graphics::chain;
use crate::prelude::*;

declare! {
    functions {
        -42 AddGadget(window: Ptr<Window> = A0, gadget: Ptr<Gadget> = A1, position: u16 = D0) -> u32
            = |os, window, gadget, position| add_g_list(os, window, gadget, position, 1);
        -174 OffGadget(gadget: Ptr<Gadget> = A0) -> ()
            = |os: &mut Context, gadget: Ptr<Gadget>| os.set_bits(gadget.flags(), GFLG_DISABLED);
        -186 OnGadget(gadget: Ptr<Gadget> = A0) -> ()
            = |os: &mut Context, gadget: Ptr<Gadget>| os.clear_bits(gadget.flags(), GFLG_DISABLED);
        -222 RefreshGadgets(first: Ptr<Gadget> = A0, window: Ptr<Window> = A1) -> ()
            = |os, first, window| refresh_g_list(os, first, window, u16::MAX);
        -228 RemoveGadget(window: Ptr<Window> = A0, gadget: Ptr<Gadget> = A1) -> i32
            = |os, window, gadget| remove_g_list(os, window, gadget, 1);
        -432 RefreshGList(first: Ptr<Gadget> = A0, window: Ptr<Window> = A1, count: u16 = D0) -> () = refresh_g_list;
        -438 AddGList(window: Ptr<Window> = A0, first: Ptr<Gadget> = A1, position: u16 = D0, count: u16 = D1) -> u32
            = add_g_list;
        -444 RemoveGList(window: Ptr<Window> = A0, first: Ptr<Gadget> = A1, count: u16 = D0) -> i32 = remove_g_list;
    }
}

pub const PARTS: crate::modules::Parts = &[ENTRIES, info::ENTRIES, prop::ENTRIES, string::ENTRIES];

const GFLG_RELATIVE: [u16; 4] = [GFLG_RELRIGHT, GFLG_RELBOTTOM, GFLG_RELWIDTH, GFLG_RELHEIGHT];

fn list(os: &Context, first: Ptr<Gadget>) -> Result<Vec<Ptr<Gadget>>> {
    chain(os, first, Ptr::<Gadget>::next)
}

fn link(os: &mut Context, window: Ptr<Window>, gadgets: &[Ptr<Gadget>]) {
    let last = gadgets.iter().fold(window.first_gadget(), |field, &gadget| {
        os.set(field, gadget);
        gadget.next()
    });
    os.set(last, Ptr::NULL);
}

fn add_g_list(os: &mut Context, window: Ptr<Window>, first: Ptr<Gadget>, position: u16, count: u16) -> Result<u32> {
    check_window(os, window)?;
    let mut all = list(os, os.get(window.first_gadget()))?;
    // The last one's link may be anything.
    let added = std::iter::successors(first.non_null(), |gadget| os.get(gadget.next()).non_null());
    let added: Vec<_> = if count == u16::MAX { list(os, first)? } else { added.take(count.into()).collect() };
    let position = all.len().min(position.into());
    all.splice(position..position, added);
    link(os, window, &all);
    Ok(position as u32)
}

fn remove_g_list(os: &mut Context, window: Ptr<Window>, first: Ptr<Gadget>, count: u16) -> Result<i32> {
    check_window(os, window)?;
    let mut all = list(os, os.get(window.first_gadget()))?;
    let Some(position) = all.iter().position(|&gadget| gadget == first) else { return Ok(-1) };
    if let Some(last) = all.drain(position..all.len().min(position + usize::from(count))).next_back() {
        os.set(last.next(), Ptr::NULL);
    }
    link(os, window, &all);
    os.state.intuition.pressed.take_if(|pressed| !all.contains(pressed));
    Ok(position as i32)
}

/// In the coordinates of the window's rastport.
fn bounds(os: &Context, window: Ptr<Window>, gadget: Ptr<Gadget>) -> [i32; 4] {
    let (given, room) = (read_box(os, gadget.bounds()), window_box::layer_box(os, window));
    let is_relative = |i: usize| os.get(gadget.flags()) & GFLG_RELATIVE[i] != 0;
    std::array::from_fn(|i| given[i] + if is_relative(i) { room[2 + i % 2] - i32::from(i < 2) } else { 0 })
}

pub fn order(
    os: &mut Context,
    window: Ptr<Window>,
    first: Ptr<Gadget>,
    count: usize,
    orders: &mut Orders,
) -> Result<()> {
    let rast_port = os.get(window.rast_port());
    for gadget in list(os, first)?.into_iter().take(count).rev() {
        let ([left, top, ..], flags) = (bounds(os, window, gadget), os.get(gadget.flags()));
        if os.get(gadget.kind()) & GTYP_GTYPEMASK != GTYP_BOOLGADGET {
            os.notice("a window has string, proportional or custom gadgets, which cannot be worked".into());
            continue;
        }
        let is_alternate = flags & (GFLG_SELECTED | GFLG_GADGHIGHBITS) == GFLG_SELECTED | GFLG_GADGHIMAGE;
        let render = os.get(if is_alternate { gadget.select_render() } else { gadget.gadget_render() });
        match flags & GFLG_GADGIMAGE {
            0 => imagery::order_borders(os, orders, rast_port, render.cast(), [left, top])?,
            _ => imagery::order_images(os, orders, rast_port, render.cast(), [left, top])?,
        }
        if flags & GFLG_LABELMASK == 0 {
            imagery::order_texts(os, orders, rast_port, os.get(gadget.text()), [left, top])?;
        }
    }
    Ok(())
}

fn refresh_g_list(os: &mut Context, first: Ptr<Gadget>, window: Ptr<Window>, count: u16) -> Result<Flow<()>> {
    check_window(os, window)?;
    let mut orders = Orders::default();
    order(os, window, first, count.into(), &mut orders)?;
    orders.run(os, ())
}

fn is_under_mouse(os: &Context, window: Ptr<Window>, gadget: Ptr<Gadget>) -> bool {
    let ([x, y], [left, top, ..]) = (mouse::on_screen(os, os.get(window.screen())), window_box::layer_box(os, window));
    box_contains(bounds(os, window, gadget), [x - left, y - top])
}

/// Takes the left button going down, if it is over a gadget.
pub fn press(os: &mut Context, window: Ptr<Window>, note: Note) -> Result<bool> {
    let is_live = |gadget: Ptr<Gadget>| {
        os.get(gadget.kind()) & GTYP_GTYPEMASK == GTYP_BOOLGADGET && os.get(gadget.flags()) & GFLG_DISABLED == 0
    };
    let hit =
        list(os, os.get(window.first_gadget()))?.into_iter().find(|&it| is_live(it) && is_under_mouse(os, window, it));
    os.state.intuition.pressed = hit;
    let Some(gadget) = hit else { return Ok(false) };
    let activation = os.get(gadget.activation());
    let selected = activation & GACT_TOGGLESELECT == 0 || os.get(gadget.flags()) & GFLG_SELECTED == 0;
    switch(os, gadget.flags(), GFLG_SELECTED, selected);
    if activation & GACT_IMMEDIATE != 0 {
        idcmp::send(os, window, Note { class: IDCMP_GADGETDOWN, code: 0, address: gadget.cast(), ..note })?;
    }
    Ok(true)
}

/// Takes the left button coming up, if a gadget had it.
pub fn release(os: &mut Context, window: Ptr<Window>, note: Note) -> Result<bool> {
    let Some(gadget) = os.state.intuition.pressed.take() else { return Ok(false) };
    let activation = os.get(gadget.activation());
    if activation & GACT_TOGGLESELECT == 0 {
        os.clear_bits(gadget.flags(), GFLG_SELECTED);
    }
    let is_verified = activation & GACT_RELVERIFY != 0 && is_under_mouse(os, window, gadget);
    if is_verified {
        idcmp::send(os, window, Note { class: IDCMP_GADGETUP, code: 0, address: gadget.cast(), ..note })?;
    }
    Ok(is_verified)
}
