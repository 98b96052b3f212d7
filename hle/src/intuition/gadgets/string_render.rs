//! Drawing string gadgets: which characters show, and where.

use super::painter::{GadgetPainter, Pen, around, highlight};
use super::string::{extension, string_info};
use super::types::*;
use super::{gadget_info, has_activation, has_flag, string, write_point};
use crate::graphics::raster_types::{JAM2, RastPort};
use crate::graphics::text_extent::TextLayout;
use crate::graphics::{font, rastport};
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::types::*;
use crate::prelude::*;

/// The part of the text that shows.
struct VisibleText {
    first: usize,
    /// The left edge of each character that shows and then the right edge of the last, from the gadget's left edge.
    edges: Vec<i32>,
    /// The left edge and the width of the cursor.
    cursor: [i32; 2],
}

/// Gives the rastport the gadget's font, and scrolls the text until the cursor shows.
fn view(os: &mut Context, gadget: Ptr<Gadget>, info: Ptr<GadgetInfo>, rast_port: Ptr<RastPort>) -> VisibleText {
    let (text, string) = (string::count(os, gadget), string_info(os, gadget));
    let [left, top, room, height] = gadget_info::select_box(os, gadget, info);
    let own = extension(os, gadget).and_then(|extension| os.get(extension.font()).non_null());
    let usual = Some(os.get(os.get(info.draw_info()).font())).filter(|font| i32::from(os.get(font.y_size())) <= height);
    font::set_font(os, rast_port, own.or(usual).unwrap_or(font::default_font(os)));

    // The cursor needs a cell after the last character, unless nothing can be typed there.
    let (cursor, end) = (text.len().min(os.get(string.buffer_pos()) as usize), text.len());
    let mut edges = vec![0];
    for &character in text.iter().chain(b" ") {
        edges.push(edges[edges.len() - 1] + TextLayout::of(os, rast_port, &[character]).advance.max(0));
    }
    let is_active = has_flag(os, gadget, GFLG_SELECTED);
    let last_cell = if is_active && end < string::capacity(os, string) { end + 1 } else { end };
    let earliest = |cell: usize| edges[..=cell].partition_point(|&edge| edges[cell] - edge > room).min(end);
    let first = (os.get(string.disp_pos()).max(0) as usize).min(earliest(last_cell));
    let first = first.max(earliest(last_cell.min(cursor + 1))).min(cursor);
    let count = edges[first + 1..=end].partition_point(|&edge| edge - edges[first] <= room);

    let spare = (room - (edges[end + 1] - edges[first])).max(0);
    let indent = match () {
        _ if has_activation(os, gadget, GACT_STRINGCENTER) => spare / 2,
        _ if has_activation(os, gadget, GACT_STRINGRIGHT) => spare,
        _ => 0,
    };
    os.set(string.disp_pos(), first as i16);
    let cell = i32::from(os.get(rast_port.tx_width())).max(1);
    os.set(string.disp_count(), (room.max(0) / cell).max(count as i32) as i16);
    write_point(os, string.c_left(), [left, top]);
    let place = |position: usize| edges[position] - edges[first] + indent;
    let width = edges[cursor + 1] - edges[cursor];
    VisibleText {
        first,
        edges: (first..=first + count).map(place).collect(),
        cursor: [place(cursor).min(room - width).max(0), width.min(room)],
    }
}

/// The position in the buffer of the character that is this far from the gadget's left edge.
pub fn position_at(
    os: &mut Context,
    gadget: Ptr<Gadget>,
    info: Ptr<GadgetInfo>,
    x: i32,
    calls: &mut CallQueue,
) -> Result<usize> {
    let rast_port = calls.scratch(os)?;
    rastport::init_rast_port(os, rast_port);
    let view = view(os, gadget, info, rast_port);
    Ok(view.first + view.edges[1..].partition_point(|&edge| edge <= x))
}

pub fn paint(os: &mut Context, painter: &mut GadgetPainter, redraw: u32) -> Result<()> {
    let (gadget, rast_port) = (painter.gadget, painter.calls.borrow(os, painter.rast_port)?);
    if redraw == GREDRAW_REDRAW || highlight(os, gadget) == GFLG_GADGHIMAGE {
        painter.imagery(os)?;
    }
    let (VisibleText { first, edges, cursor }, extension) =
        (view(os, gadget, painter.info, rast_port), extension(os, gadget));
    let ([left, top, width, height], is_active) = (painter.select_box(os), has_flag(os, gadget, GFLG_SELECTED));
    let [front, back] = match extension.map(|it| if is_active { it.active_pens() } else { it.pens() }) {
        Some(pens) => [0, 1].map(|i| os.get(pens.index(i))),
        None => [Pen::Text, Pen::Background].map(|pen| painter.pen(os, pen)),
    };
    let (rows, count) = (i32::from(os.get(rast_port.tx_height())), edges.len() - 1);
    // Old programs make the box taller than the text, and expect their border within it to be left alone.
    let field = [left, top, width, if extension.is_some() { height.max(rows) } else { rows }];
    let line = [left + edges[0], top, edges[count] - edges[0], rows];
    around(field, line).into_iter().for_each(|part| painter.fill(os, back, part));
    if count != 0 {
        let text = os.get(string_info(os, gadget).buffer()).index(first as u32);
        painter.calls.draw(os, lvo::SetABPenDrMd, rast_port).data([front, back, JAM2].map(i32::from));
        painter.calls.draw(os, lvo::Move, rast_port).data([line[0], top + i32::from(os.get(rast_port.tx_baseline()))]);
        painter.calls.draw(os, lvo::Text, rast_port).with(Reg::A0, text).data([count as i32]);
    }
    if is_active {
        painter.complement(os, [left + cursor[0], top, cursor[1], rows]);
    }
    if redraw == GREDRAW_REDRAW {
        painter.label(os)?;
    }
    painter.ghost_if_disabled(os)
}
