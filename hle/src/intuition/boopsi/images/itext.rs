//! itexticlass: the `IntuiText`s of `IA_Data`, all written in `IA_FGPen`.

use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, images};
use crate::intuition::imagery;
use crate::prelude::*;

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let object = method.object.cast::<Image>();
    match method.id {
        IM_DRAW => images::draw(os, method, |os, calls, drawing| {
            let (texts, pen, [x, y, ..]) = (os.get(object.image_data()), os.get(object.plane_pick()), drawing.area);
            imagery::queue_texts_in(os, calls, drawing.rast_port, texts.cast(), [x, y], Some(pen))
        }),
        _ => images::dispatch(os, method),
    }
}
