//! Drawing proportional gadgets, in the old look and the new.

use super::painter::{GadgetPainter, Pen, around, highlight, inset};
use super::prop;
use super::prop::PropGeometry;
use super::types::*;
use crate::intuition::read_box;
use crate::intuition::types::Image;
use crate::prelude::*;

/// Two rows of an area pattern.
const CHECKERED: u32 = 0x5555_AAAA;

/// The container is filled only around the knob, so that the knob never flickers.
pub fn paint(os: &mut Context, painter: &mut GadgetPainter, redraw: u32) -> Result<()> {
    let PropGeometry { container, knob } = prop::measure(os, painter.gadget, painter.info);
    let (flags, outer) = (os.get(prop::prop_info(os, painter.gadget).flags()), painter.select_box(os));
    let (is_new_look, is_hit) = (flags & PROPNEWLOOK != 0, flags & KNOBHIT != 0);
    let is_auto = flags & AUTOKNOB != 0 || os.get(painter.gadget.gadget_render()).is_null();
    let behind = painter.pen(os, if painter.border_state(os) == Some(true) { Pen::Fill } else { Pen::Background });
    let line = if is_new_look { painter.pen(os, Pen::Shadow) } else { painter.block_pen(os) };

    if redraw == GREDRAW_REDRAW && flags & PROPBORDERLESS == 0 {
        let inside = if is_new_look { container } else { inset(outer, [2, 1]) };
        around(outer, inside).into_iter().for_each(|side| painter.fill(os, line, side));
        around(inside, container).into_iter().for_each(|gap| painter.fill(os, 0, gap));
    }
    let track = around(container, clip(knob, container));
    if is_new_look && is_auto {
        painter.dither(os, CHECKERED, line, Some(behind), &track)?;
    } else {
        track.into_iter().for_each(|part| painter.fill(os, 0, part));
    }
    let complements = is_hit && highlight(os, painter.gadget) == GFLG_GADGHCOMP;
    if is_auto && is_new_look {
        paint_new_knob(os, painter, knob, is_hit, behind);
    } else if is_auto {
        painter.fill(os, if complements { !line } else { line }, knob);
    } else {
        let image = painter.chosen_imagery(os, is_hit).cast::<Image>();
        let own = read_box(os, image.bounds());
        painter.image(os, image, [knob[0] - own[0], knob[1] - own[1]], is_hit);
        if complements {
            painter.complement(os, knob);
        }
    }
    if redraw == GREDRAW_REDRAW {
        painter.label(os)?;
    }
    painter.ghost_if_disabled(os)
}

fn clip(inner: [i32; 4], outer: [i32; 4]) -> [i32; 4] {
    let within = |axis: usize, value: i32| value.min(outer[axis] + outer[axis + 2]).max(outer[axis]);
    let [x, y] = [0, 1].map(|axis| within(axis, inner[axis]));
    [x, y, within(0, inner[0] + inner[2]) - x, within(1, inner[1] + inner[3]) - y]
}

/// In a window's border the knob is raised, and has the border's colour.
fn paint_new_knob(os: &Context, painter: &mut GadgetPainter, knob: [i32; 4], is_hit: bool, border_pen: u8) {
    let [shine, shadow] = [Pen::Shine, Pen::Shadow].map(|pen| painter.pen(os, pen));
    let can_shine = shine != shadow && shine != border_pen;
    if painter.border_state(os).is_none() || !can_shine {
        return painter.fill(os, if is_hit && can_shine { shine } else { shadow }, knob);
    }
    let face = inset(knob, [1, 1]);
    for (side, pen) in around(knob, face).into_iter().zip([shine, shadow, shine, shadow]) {
        painter.fill(os, pen, side);
    }
    painter.fill(os, if is_hit { shine } else { border_pen }, face);
}
