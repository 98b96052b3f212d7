//! frameiclass: a bevelled frame of any size.

use crate::intuition::boopsi::painter::{Painter, inset, is_selected};
use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, done, images};
use crate::intuition::{read_box, write_box};
use crate::prelude::*;
use crate::utility::tags::Tags;

const IA_RECESSED: u32 = IA_DUMMY + 0x15;
const IA_EDGES_ONLY: u32 = IA_DUMMY + 0x17;
const IA_FRAME_TYPE: u32 = IA_DUMMY + 0x1B;

pub const FRAME_BUTTON: u32 = 1;
pub const FRAME_RIDGE: u32 = 2;
pub const FRAME_ICONDROPBOX: u32 = 3;
/// The room that `IM_FRAMEBOX` leaves between the edges and the contents.
const MARGIN: [i32; 2] = [2, 1];

layout! {
    FrameImage[32] {
        20 kind: u32,
        24 is_recessed: bool,
        28 edges_only: bool,
    }
}

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let frame = method.object.cast::<FrameImage>();
    match method.id {
        OM_NEW => images::create(os, method, set),
        OM_SET => {
            set(os, frame, &method.tags(os)?);
            images::dispatch(os, method)
        }
        IM_DRAW | IM_DRAWFRAME => images::draw(os, method, |os, calls, drawing| {
            let (kind, edges_only, selected) =
                (os.get(frame.kind()), os.get(frame.edges_only()), is_selected(drawing.state));
            let is_recessed = os.get(frame.is_recessed()) != selected;
            let mut painter = Painter::new(os, calls, drawing.rast_port, drawing.draw_info)?;
            paint_edges(&mut painter, kind, is_recessed, drawing.area);
            if !edges_only {
                painter.fill(if selected { FILLPEN } else { BACKGROUNDPEN }, inset(drawing.area, thickness(kind)));
            }
            Ok(())
        }),
        IM_HITFRAME => images::hit_frame(os, method),
        IM_FRAMEBOX => frame_box(os, frame, method.message.cast()),
        _ => images::dispatch(os, method),
    }
}

fn set(os: &mut Context, frame: Ptr<FrameImage>, tags: &Tags) -> bool {
    for &(tag, data) in &tags.0 {
        match tag {
            IA_RECESSED => os.set(frame.is_recessed(), data != 0),
            IA_EDGES_ONLY => os.set(frame.edges_only(), data != 0),
            IA_FRAME_TYPE => os.set(frame.kind(), data),
            _ => {}
        }
    }
    true
}

fn thickness(kind: u32) -> [i32; 2] {
    match kind {
        FRAME_BUTTON => [2, 1],
        FRAME_RIDGE => [4, 2],
        FRAME_ICONDROPBOX => [6, 3],
        _ => [1, 1],
    }
}

pub fn paint_edges(painter: &mut Painter, kind: u32, is_recessed: bool, area: [i32; 4]) {
    let [x, y] = thickness(kind);
    painter.bevel(is_recessed, x.min(2), area);
    if y > 1 {
        painter.bevel(!is_recessed, 2, inset(area, [x - 2, y - 1]));
    }
}

/// Centres the frame on its contents.
fn frame_box(os: &mut Context, frame: Ptr<FrameImage>, message: Ptr<ImpFrameBox>) -> MethodResult {
    let (contents, result) = (read_box(os, os.get(message.contents_box())), os.get(message.frame_box()));
    let (given, edges) = (read_box(os, result), thickness(os.get(frame.kind())));
    let is_specified = os.get(message.flags()) & FRAMEF_SPECIFY != 0;
    let size = [0, 1].map(|i| if is_specified { given[2 + i] } else { contents[2 + i] + 2 * (edges[i] + MARGIN[i]) });
    let [left, top] = [0, 1].map(|i| contents[i] - (size[i] - contents[2 + i]) / 2);
    write_box(os, result, [left, top, size[0], size[1]]);
    done(1)
}
