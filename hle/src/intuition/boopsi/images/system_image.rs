//! sysiclass: the images of the system's gadgets and menus.

use crate::graphics::raster_types::TextFont;
use crate::intuition::boopsi::painter::Painter;
use crate::intuition::boopsi::system_art::{self, Glyph};
use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, images};
use crate::prelude::*;
use crate::utility::tags::Tags;

pub const SYSIA_SIZE: u32 = IA_DUMMY + 0x0B;
pub const SYSIA_WHICH: u32 = IA_DUMMY + 0x0D;
pub const SYSIA_DRAW_INFO: u32 = IA_DUMMY + 0x18;
const SYSIA_REFERENCE_FONT: u32 = IA_DUMMY + 0x19;
pub const SYSISIZE_LOWRES: u32 = 1;

layout! {
    SystemImage[28] {
        0 image: Image,
        20 which: u32,
        24 draw_info: Ptr<DrawInfo>,
    }
}

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let object = method.object.cast::<SystemImage>();
    match method.id {
        OM_NEW => images::create(os, method, init),
        IM_DRAW | IM_DRAWFRAME => images::draw(os, method, |os, calls, drawing| {
            let Some(glyph) = Glyph::of(os.get(object.which())) else { return Ok(()) };
            let draw_info = drawing.draw_info.non_null().unwrap_or(os.get(object.draw_info()));
            let mut painter = Painter::new(os, calls, drawing.rast_port, draw_info)?;
            system_art::paint(&mut painter, glyph, drawing.state, drawing.area);
            Ok(())
        }),
        IM_HITFRAME => images::hit_frame(os, method),
        _ => images::dispatch(os, method),
    }
}

fn init(os: &mut Context, object: Ptr<SystemImage>, tags: &Tags) -> bool {
    let which = tags.get(SYSIA_WHICH).unwrap_or(!0);
    let draw_info = tags.get::<Ptr<DrawInfo>>(SYSIA_DRAW_INFO).and_then(Ptr::non_null);
    let (Some(glyph), Some(draw_info)) = (Glyph::of(which), draw_info) else { return false };
    os.set(object.which(), which);
    os.set(object.draw_info(), draw_info);
    let font = tags.get::<Ptr<TextFont>>(SYSIA_REFERENCE_FONT).and_then(Ptr::non_null);
    let font_height = os.get(font.unwrap_or(os.get(draw_info.font())).y_size());
    let [width, height] = glyph.size(tags.get(SYSIA_SIZE) == Some(SYSISIZE_LOWRES), font_height.into());
    os.set(object.image().bounds().width(), tags.get(IA_WIDTH).unwrap_or(width as i16));
    os.set(object.image().bounds().height(), tags.get(IA_HEIGHT).unwrap_or(height as i16));
    true
}
