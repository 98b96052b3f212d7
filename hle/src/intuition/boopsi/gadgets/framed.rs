//! frbuttonclass: a button whose label is centred in a frame, which many buttons can share.

use super::attributes::{GA_DRAW_INFO, GA_HEIGHT, GA_IMAGE, GA_INTUI_TEXT, GA_LABEL_IMAGE, GA_TEXT, GA_WIDTH};
use super::button::{self, ButtonFace, image_of, is_given};
use super::label;
use crate::graphics::raster_types::RastPort;
use crate::graphics::{font, rastport};
use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, done, objects, pack};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::{INTUITION, imagery, write_box};
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    routines of INTUITION {
        424 CopyFrameSize(from: Ptr<i16> = A0, to: Ptr<i16> = A1) -> ()
            = |os: &mut Context, from, to| os.set::<i16>(to, os.get(from));
    }
}

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    match method.id {
        OM_NEW | OM_SET | OM_UPDATE => button::set(os, method, fit_label),
        GM_HITTEST => done(GMR_GADGETHIT),
        GM_RENDER => button::render(os, method, paint),
        _ => button::dispatch(os, method),
    }
}

fn frame_of(os: &Context, gadget: Ptr<Gadget>) -> Option<Ptr<Image>> {
    image_of(os, gadget).non_null().filter(|&image| imagery::is_object(os, image))
}

/// Asks the frame how large it has to be. A button keeps a size that it was given, and keeps its size for a new label.
fn fit_label(os: &mut Context, calls: &mut CallQueue, gadget: Ptr<Gadget>, tags: &Tags, method: Method) -> Result<()> {
    let has_label = tags.0.iter().any(|&(tag, _)| matches!(tag, GA_TEXT | GA_INTUI_TEXT | GA_LABEL_IMAGE));
    if !has_label || method.id != OM_NEW && tags.get::<Ptr>(GA_IMAGE).is_none() {
        return Ok(());
    }
    let draw_info = tags.get::<Ptr<DrawInfo>>(GA_DRAW_INFO).unwrap_or_default();
    let (rast_port, contents, outside) = (calls.scratch::<RastPort>(os)?, calls.scratch(os)?, calls.scratch(os)?);
    rastport::init_rast_port(os, rast_port);
    if !draw_info.is_null() {
        font::set_font(os, rast_port, os.get(draw_info.font()));
    }
    let [width, height] = label::size(os, calls, gadget, rast_port)?;
    [contents, outside].into_iter().for_each(|area| write_box(os, area, [0, 0, width, height]));
    if let Some(frame) = frame_of(os, gadget) {
        objects::queue(os, calls, frame, &[IM_FRAMEBOX, contents.raw(), outside.raw(), draw_info.raw(), 0])?;
    }
    for (index, _) in (0..).zip([GA_WIDTH, GA_HEIGHT]).filter(|&(_, tag)| !is_given(tags, tag)) {
        let [from, to] = [outside, gadget.bounds()].map(|area| area.width().index(index));
        calls.add(CopyFrameSize.address()).with(Reg::A0, from).with(Reg::A1, to);
    }
    Ok(())
}

fn paint(os: &mut Context, calls: &mut CallQueue, face: &ButtonFace) -> Result<()> {
    let ([left, top, width, height], (state, draw_info)) = (face.area, face.look);
    if let Some(frame) = frame_of(os, face.gadget) {
        let (corner, size) = (pack([left, top]), pack([width, height]));
        objects::queue(os, calls, frame, &[IM_DRAWFRAME, face.rast_port.raw(), corner, state, draw_info.raw(), size])?;
    } else {
        button::paint_imagery(os, calls, face)?;
    }
    let size = label::size(os, calls, face.gadget, face.rast_port)?;
    let corner = [left + (width - size[0]) / 2, top + (height - size[1]) / 2];
    label::queue(os, calls, face.gadget, face.rast_port, corner, face.look)
}
