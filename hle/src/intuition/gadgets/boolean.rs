//! Boolean gadgets.

use super::painter::{self, GadgetPainter, around, highlight, inset};
use super::types::*;
use super::{gadget_info, has_activation, has_flag, kind, read_point};
use crate::devices::input_events::*;
use crate::graphics::raster_types::COMPLEMENT;
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::types::*;
use crate::intuition::{INTUITION, box_contains, switch};
use crate::prelude::*;

declare! {
    routines of INTUITION {
        205 BoolGadgetMethod(gadget: Ptr<Gadget> = A2, message: Ptr<GpMessage> = A1) -> u32 = dispatch;
    }
}

/// How thick the frame of `GFLG_GADGHBOX` is, across and down. It lies outside the select box.
const BOX_THICKNESS: [i32; 2] = [4, 2];

/// A gadget of no known type comes here too. It is drawn, and never hit.
fn dispatch(os: &mut Context, gadget: Ptr<Gadget>, message: Ptr<GpMessage>) -> Result<Flow<u32>> {
    let (info, is_selected) = (os.get(message.info()), has_flag(os, gadget, GFLG_SELECTED));
    let (toggles, verifies) =
        (has_activation(os, gadget, GACT_TOGGLESELECT), has_activation(os, gadget, GACT_RELVERIFY));
    let (select, answer) = match os.get(message.method()) {
        GM_RENDER => {
            return painter::render(os, gadget, message.cast(), |os, painter, redraw| match redraw {
                GREDRAW_TOGGLE => paint_change(os, painter),
                _ => paint(os, painter),
            });
        }
        GM_HITTEST => {
            let is_hit =
                kind(os, gadget) == GTYP_BOOLGADGET && covers(os, gadget, info, message.cast::<GpHitTest>().mouse());
            (is_selected, if is_hit { GMR_GADGETHIT } else { 0 })
        }
        GM_HELPTEST => (is_selected, GMR_HELPHIT),
        // A gadget that reports no release is over as soon as it is pressed.
        GM_GOACTIVE => (!(toggles && is_selected), if verifies { GMR_MEACTIVE } else { GMR_NOREUSE | GMR_VERIFY }),
        GM_HANDLEINPUT => {
            let input = message.cast::<GpInput>();
            let (event, is_over) = (os.get(input.event()), covers(os, gadget, info, input.mouse()));
            // Moving off the gadget undoes the press, and moving back onto it repeats the press.
            let has_crossed = std::mem::replace(&mut super::state(os).has_left, !is_over) == is_over;
            // A program that gets no `IDCMP_GADGETUP` hears of the button coming up.
            let answer = match is_over {
                _ if !is_button(os, event, IECODE_LBUTTON | IECODE_UP_PREFIX) => GMR_MEACTIVE,
                true => GMR_NOREUSE | GMR_VERIFY,
                false => GMR_REUSE,
            };
            (if toggles { is_selected != has_crossed } else { is_over }, answer)
        }
        GM_GOINACTIVE => (toggles && is_selected, 0),
        _ => (is_selected, 0),
    };
    let mut calls = CallQueue::default();
    if select != is_selected {
        switch(os, gadget.flags(), GFLG_SELECTED, select);
        painter::repaint(os, gadget, info, &mut calls, paint_change)?;
    }
    calls.run(os, answer)
}

pub fn is_button(os: &Context, event: Ptr<InputEvent>, code: u16) -> bool {
    !event.is_null() && crate::intuition::input::is_mouse(os, event) && os.get(event.code()) == code
}

/// The mask's plane, and its bytes per row.
fn mask(os: &Context, gadget: Ptr<Gadget>, width: i32) -> Option<(Ptr, i32)> {
    let extension = os.get(gadget.special_info()).cast::<BoolInfo>().non_null()?;
    let is_masked = has_activation(os, gadget, GACT_BOOLEXTEND) && os.get(extension.flags()) & BOOLMASK != 0;
    Some((os.get(extension.mask()).non_null().filter(|_| is_masked)?, (width + 15) / 16 * 2))
}

fn covers(os: &Context, gadget: Ptr<Gadget>, info: Ptr<GadgetInfo>, point: Ptr<i16>) -> bool {
    let ([_, _, width, height], [x, y]) = (gadget_info::select_box(os, gadget, info), read_point(os, point));
    box_contains([0, 0, width, height], [x, y])
        && mask(os, gadget, width)
            .is_none_or(|(plane, row)| os.get(plane.index((y * row + x / 8) as u32)) << (x % 8) >= 0x80)
}

fn paint(os: &mut Context, painter: &mut GadgetPainter) -> Result<()> {
    painter.imagery(os)?;
    painter.label(os)?;
    if has_flag(os, painter.gadget, GFLG_SELECTED) {
        invert(os, painter);
    }
    painter.ghost_if_disabled(os)
}

fn paint_change(os: &mut Context, painter: &mut GadgetPainter) -> Result<()> {
    if highlight(os, painter.gadget) == GFLG_GADGHIMAGE {
        return paint(os, painter);
    }
    invert(os, painter);
    Ok(())
}

/// Draws `GFLG_GADGHCOMP` or `GFLG_GADGHBOX`, the two highlights that are removed by drawing them again.
fn invert(os: &Context, painter: &mut GadgetPainter) {
    let area @ [x, y, width, height] = painter.select_box(os);
    match (highlight(os, painter.gadget), mask(os, painter.gadget, width)) {
        (GFLG_GADGHCOMP, Some((plane, row))) if width > 0 && height > 0 => {
            painter.calls.draw(os, lvo::SetABPenDrMd, painter.rast_port).data([0xFF, 0, COMPLEMENT.into()]);
            let blit = painter.calls.draw(os, lvo::BltPattern, painter.rast_port).with(Reg::A0, plane);
            blit.data([x, y, x + width - 1, y + height - 1, row]);
        }
        (GFLG_GADGHCOMP, _) => painter.complement(os, area),
        (GFLG_GADGHBOX, _) => {
            let sides = around(inset(area, BOX_THICKNESS.map(|thickness| -thickness)), area);
            sides.into_iter().for_each(|side| painter.complement(os, side));
        }
        _ => {}
    }
}
