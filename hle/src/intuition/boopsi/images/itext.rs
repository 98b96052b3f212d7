//! itexticlass: the `IntuiText`s of `IA_Data`, all written in `IA_FGPen`.

use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Answer, Method, images};
use crate::intuition::imagery;
use crate::prelude::*;

pub fn dispatch(os: &mut Context, method: Method) -> Answer {
    let object = method.object.cast::<Image>();
    match method.id {
        IM_DRAW => images::draw(os, method, |os, orders, drawing| {
            let (texts, pen, [x, y, ..]) = (os.get(object.image_data()), os.get(object.plane_pick()), drawing.area);
            imagery::order_texts_in(os, orders, drawing.rast_port, texts.cast(), [x, y], Some(pen))
        }),
        _ => images::dispatch(os, method),
    }
}
