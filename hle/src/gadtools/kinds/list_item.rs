//! Drawing one item of a listview, by its name or through the program's hook.

use spellbound_amiga::exec::Node;
use spellbound_amiga::layout;

use super::*;
use crate::gadtools::GADTOOLS;
use crate::gadtools::visual::line_of;
use crate::graphics::raster_types::{RastPort, Rectangle};
use crate::graphics::rectangles::Rect;
use crate::intuition::types::DrawInfo;

declare! {
    routines of GADTOOLS {
        4 ItemHookReturned(answer: u32 = D0, message: Ptr<LvDrawMsg> = A0) -> () = item_hook_returned;
    }
}

const LV_DRAW: u32 = 0x202;
const LVCB_UNKNOWN: u32 = 1;
const LVR_NORMAL: u32 = 0;
const LVR_SELECTED: u32 = 1;
const LVR_NORMALDISABLED: u32 = 2;
const LVR_SELECTEDDISABLED: u32 = 8;

layout! {
    /// The fields after `state` are ours.
    LvDrawMsg[32] {
        0 method: u32,
        4 rast_port: Ptr<RastPort>,
        8 draw_info: Ptr<DrawInfo>,
        12 bounds: Rectangle,
        20 state: u32,
        24 listview: Gt,
        28 node: Ptr<Node>,
    }
}

pub fn paint(
    os: &mut Context,
    canvas: &mut GadgetCanvas,
    hook: Ptr,
    node: Ptr<Node>,
    is_marked: bool,
    area: Area,
) -> Result<()> {
    if hook.is_null() {
        return paint_name(os, canvas, node, is_marked, area);
    }
    let (message, rast_port) = (canvas.calls.scratch::<LvDrawMsg>(os)?, canvas.calls.borrow(os, canvas.rast_port)?);
    let states = match canvas.gadget.is_disabled(os) {
        true => [LVR_NORMALDISABLED, LVR_SELECTEDDISABLED],
        false => [LVR_NORMAL, LVR_SELECTED],
    };
    os.set(message.method(), LV_DRAW);
    os.set(message.rast_port(), rast_port);
    os.set(message.draw_info(), os.get(canvas.gadget.draw_info()));
    Rect::sized(area[0], area[1], area[2], area[3]).write(os, message.bounds());
    os.set(message.state(), states[usize::from(is_marked)]);
    os.set(message.listview(), canvas.gadget);
    os.set(message.node(), node);
    canvas.calls.hook(os, hook, node, message);
    canvas.calls.routine(&ItemHookReturned, message);
    Ok(())
}

fn paint_name(os: &mut Context, canvas: &mut GadgetCanvas, node: Ptr<Node>, is_marked: bool, area: Area) -> Result<()> {
    let [face, ink] = face_pens(is_marked).map(|pen| canvas.colour(pen));
    canvas.fill(os, face, area);
    canvas.write(os, ink, &line_of(os, os.get(node.name())), inset(area, [2, 0]), 0, true).map(drop)
}

/// A hook that does not know the method leaves the item to be drawn as usual.
fn item_hook_returned(os: &mut Context, answer: u32, message: Ptr<LvDrawMsg>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if answer == LVCB_UNKNOWN {
        let (bounds, gadget) = (Rect::read(os, message.bounds()), os.get(message.listview()));
        let area = [bounds.left, bounds.top, bounds.width(), bounds.height()];
        let is_marked = matches!(os.get(message.state()), LVR_SELECTED | LVR_SELECTEDDISABLED);
        let mut canvas = GadgetCanvas::new(os, &mut calls, gadget, os.get(message.rast_port()), area)?;
        paint_name(os, &mut canvas, os.get(message.node()), is_marked, area)?;
    }
    calls.run(os, ())
}
