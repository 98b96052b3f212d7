//! imageclass: an `Image` that is an object, and what its subclasses share.

pub mod fill_rect;
pub mod frame;
pub mod itext;
pub mod system_image;

use crate::graphics::raster_types::RastPort;
use crate::intuition::boopsi::objects::invoke;
use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, done, read_pair, root};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::{box_contains, imagery, read_box, write_box};
use crate::prelude::*;
use crate::utility::tags::Tags;

const IA_FG_PEN: u32 = IA_DUMMY + 0x05;
const IA_BG_PEN: u32 = IA_DUMMY + 0x06;
const IA_DATA: u32 = IA_DUMMY + 0x07;
pub const DEFAULT_BOX: [i32; 4] = [0, 0, 80, 40];

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let image = method.object.cast::<Image>();
    match method.id {
        OM_NEW => create(os, method, |_, _: Ptr, _| true),
        OM_SET => {
            set(os, image, &method.tags(os)?);
            done(1)
        }
        OM_GET => match method.wanted(os) {
            tag @ IA_LEFT..=IA_HEIGHT => method.give(os, read_box(os, image.bounds())[(tag - IA_LEFT) as usize]),
            IA_FG_PEN => method.give(os, os.get(image.plane_pick())),
            IA_BG_PEN => method.give(os, os.get(image.plane_on_off())),
            IA_DATA => method.give(os, os.get(image.image_data())),
            _ => done(0),
        },
        IM_DRAW => draw(os, method, |os, calls, drawing| {
            imagery::queue_planes(os, calls, drawing.rast_port, image, drawing.area)
        }),
        // An image that cannot change its size is drawn as it is.
        IM_DRAWFRAME => {
            let mut words = [0, 1, 2, 3, 4].map(|index| os.get(method.message.method_id().index(index)));
            words[0] = IM_DRAW;
            invoke(os, image, &words)
        }
        IM_HITTEST | IM_HITFRAME => {
            let point = read_pair(os, method.message.cast::<ImpHitTest>().point());
            done(box_contains(read_box(os, image.bounds()), point))
        }
        IM_ERASE | IM_ERASEFRAME => {
            let (message, mut calls) = (method.message.cast::<ImpErase>(), CallQueue::default());
            let size = (method.id == IM_ERASEFRAME).then_some(message.dimensions());
            let area = area(os, image, read_pair(os, message.offset()), size);
            imagery::queue_erase_box(os, &mut calls, os.get(message.rast_port()), area);
            calls.run(os, 1)
        }
        _ => root::dispatch(os, method),
    }
}

/// `OM_NEW` for a subclass, whose `init` says whether it accepts the attributes.
pub fn create<T>(os: &mut Context, method: Method, init: fn(&mut Context, Ptr<T>, &Tags) -> bool) -> MethodResult {
    root::create(os, method, |os, image: Ptr<Image>, tags| {
        write_box(os, image.bounds(), DEFAULT_BOX);
        os.set(image.depth(), CUSTOMIMAGEDEPTH);
        set(os, image, tags);
        Ok(init(os, image.cast(), tags))
    })
}

fn set(os: &mut Context, image: Ptr<Image>, tags: &Tags) {
    for &(tag, data) in &tags.0 {
        match tag {
            IA_LEFT..=IA_HEIGHT => os.set(image.bounds().left().index(tag - IA_LEFT), data as i16),
            IA_FG_PEN => os.set(image.plane_pick(), data as u8),
            IA_BG_PEN => os.set(image.plane_on_off(), data as u8),
            IA_DATA => os.set(image.image_data(), Ptr::at(data)),
            _ => {}
        }
    }
}

/// An image's box, moved, and perhaps with the size that a message gives.
fn area(os: &Context, image: Ptr<Image>, [x, y]: [i32; 2], size: Option<Ptr<i16>>) -> [i32; 4] {
    let [left, top, width, height] = read_box(os, image.bounds());
    let [width, height] = size.map_or([width, height], |size| read_pair(os, size));
    [left + x, top + y, width, height]
}

/// What `IM_DRAW` or `IM_DRAWFRAME` asks for.
pub struct Drawing {
    pub rast_port: Ptr<RastPort>,
    pub area: [i32; 4],
    pub state: u32,
    pub draw_info: Ptr<DrawInfo>,
}

pub fn draw(
    os: &mut Context,
    method: Method,
    paint: impl FnOnce(&mut Context, &mut CallQueue, Drawing) -> Result<()>,
) -> MethodResult {
    let (message, mut calls) = (method.message.cast::<ImpDraw>(), CallQueue::default());
    let size = (method.id == IM_DRAWFRAME).then_some(message.dimensions());
    let drawing = Drawing {
        rast_port: os.get(message.rast_port()),
        area: area(os, method.object.cast(), read_pair(os, message.offset()), size),
        state: os.get(message.state()),
        draw_info: os.get(message.draw_info()),
    };
    paint(os, &mut calls, drawing)?;
    calls.run(os, 1)
}

/// `IM_HITFRAME` for an image that fills whatever size it is given.
pub fn hit_frame(os: &Context, method: Method) -> MethodResult {
    let message = method.message.cast::<ImpHitTest>();
    let area = area(os, method.object.cast(), [0, 0], Some(message.dimensions()));
    done(box_contains(area, read_pair(os, message.point())))
}
