//! A button's label, which is a string, an `IntuiText` or an image.

use crate::graphics::chain;
use crate::graphics::raster_types::RastPort;
use crate::graphics::text_extent::TextLayout;
use crate::intuition::boopsi::painter::{self, is_selected};
use crate::intuition::boopsi::types::*;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::{imagery, read_box};
use crate::prelude::*;

fn text_size(os: &Context, rast_port: Ptr<RastPort>, text: Text) -> [i32; 2] {
    [TextLayout::of(os, rast_port, &os.text_bytes(text)).advance, os.get(rast_port.tx_height()).into()]
}

/// The width and height, with this rastport's font for text that names none.
pub fn size(
    os: &mut Context,
    calls: &mut CallQueue,
    gadget: Ptr<Gadget>,
    rast_port: Ptr<RastPort>,
) -> Result<[i32; 2]> {
    let Some(label) = os.get(gadget.text()).non_null() else { return Ok([0, 0]) };
    match os.get(gadget.flags()) & GFLG_LABELMASK {
        GFLG_LABELSTRING => Ok(text_size(os, rast_port, Text(label.cast()))),
        GFLG_LABELIMAGE => {
            let [_, _, width, height] = read_box(os, label.cast::<Image>().bounds());
            Ok([width, height])
        }
        _ => chain(os, label, IntuiText::next)?.into_iter().try_fold([0, 0], |[width, height], text| {
            let rast_port = calls.borrow(os, rast_port)?;
            imagery::use_font(os, rast_port, os.get(text.font()))?;
            let [x, y] = text_size(os, rast_port, os.get(text.text()));
            let [left, top] = [text.left_edge(), text.top_edge()].map(|edge| i32::from(os.get(edge)));
            Ok([width.max(left + x), height.max(top + y)])
        }),
    }
}

pub fn queue(
    os: &mut Context,
    calls: &mut CallQueue,
    gadget: Ptr<Gadget>,
    rast_port: Ptr<RastPort>,
    corner: [i32; 2],
    (state, draw_info): (u32, Ptr<DrawInfo>),
) -> Result<()> {
    let label = os.get(gadget.text());
    match os.get(gadget.flags()) & GFLG_LABELMASK {
        GFLG_LABELSTRING => {
            let pen = painter::pens(os, draw_info)[if is_selected(state) { FILLTEXTPEN } else { TEXTPEN } as usize];
            let rast_port = calls.borrow(os, rast_port)?;
            imagery::write(os, calls, rast_port, [pen, 0, 0], corner, Text(label.cast()));
            Ok(())
        }
        GFLG_LABELIMAGE => imagery::queue_image_state(os, calls, rast_port, label.cast(), corner, (state, draw_info)),
        _ => imagery::queue_texts(os, calls, rast_port, label, corner),
    }
}
