//! fillrectclass: a rectangle filled with a pen or a pattern.

use crate::graphics::raster_types::JAM2;
use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, images};
use crate::intuition::call_queue::lvo;
use crate::prelude::*;
use crate::utility::tags::Tags;

const IA_A_PATTERN: u32 = IA_DUMMY + 0x10;
const IA_A_PAT_SIZE: u32 = IA_DUMMY + 0x11;
const IA_MODE: u32 = IA_DUMMY + 0x12;

layout! {
    FillRect[28] {
        0 image: Image,
        20 pattern: Ptr<u16>,
        24 pattern_size: i8,
        25 mode: u8,
    }
}

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let rect = method.object.cast::<FillRect>();
    match method.id {
        OM_NEW => images::create(os, method, |os, rect: Ptr<FillRect>, tags| {
            os.set(rect.mode(), JAM2);
            set(os, rect, tags);
            true
        }),
        OM_SET => {
            set(os, rect, &method.tags(os)?);
            images::dispatch(os, method)
        }
        IM_DRAW | IM_DRAWFRAME => images::draw(os, method, |os, calls, drawing| {
            let (rast_port, [left, top, width, height]) = (calls.borrow(os, drawing.rast_port)?, drawing.area);
            os.set(rast_port.area_ptrn(), os.get(rect.pattern()));
            os.set(rast_port.area_pt_sz(), os.get(rect.pattern_size()));
            let pens = [rect.image().plane_pick(), rect.image().plane_on_off(), rect.mode()];
            if width > 0 && height > 0 {
                calls.draw(os, lvo::SetABPenDrMd, rast_port).data(pens.map(|field| os.get(field).into()));
                calls.draw(os, lvo::RectFill, rast_port).data([left, top, left + width - 1, top + height - 1]);
            }
            Ok(())
        }),
        IM_HITFRAME => images::hit_frame(os, method),
        _ => images::dispatch(os, method),
    }
}

fn set(os: &mut Context, rect: Ptr<FillRect>, tags: &Tags) {
    for &(tag, data) in &tags.0 {
        match tag {
            IA_A_PATTERN => os.set(rect.pattern(), Ptr::at(data)),
            IA_A_PAT_SIZE => os.set(rect.pattern_size(), data as i8),
            IA_MODE => os.set(rect.mode(), data as u8),
            _ => {}
        }
    }
}
