//! Drawing lists of texts, borders and images. The caller's rastport is left as it was.

use super::boopsi::types::*;
use super::boopsi::{objects, pack};
use super::call_queue::{CallQueue, lvo};
use super::{box_contains, read_box};
use crate::graphics::blit::COPY;
use crate::graphics::raster_types::{BitMap, RastPort, TextAttr, TextFont};
use crate::graphics::{bitmap, chain, font, rastport};
use crate::prelude::*;

declare! {
    functions {
        -108 DrawBorder(rast_port: Ptr<RastPort> = A0, border: Ptr<Border> = A1, x: i16 = D0, y: i16 = D1) -> ()
            = |os, rast_port, border, x, y| draw(os, queue_borders, rast_port, border, [x, y]);
        -114 DrawImage(rast_port: Ptr<RastPort> = A0, image: Ptr<Image> = A1, x: i16 = D0, y: i16 = D1) -> ()
            = |os, rast_port, image, x, y| draw(os, queue_images, rast_port, image, [x, y]);
        -216 PrintIText(rast_port: Ptr<RastPort> = A0, text: Ptr<IntuiText> = A1, x: i16 = D0, y: i16 = D1) -> ()
            = |os, rast_port, text, x, y| draw(os, queue_texts, rast_port, text, [x, y]);
        -330 IntuiTextLength(text: Ptr<IntuiText> = A0) -> i32 = intui_text_length;
        -618 DrawImageState(
            rast_port: Ptr<RastPort> = A0, image: Ptr<Image> = A1, x: i16 = D0, y: i16 = D1, state: u32 = D2,
            draw_info: Ptr<DrawInfo> = A2
        ) -> ()
            = |os, rast_port, image, x, y, state, info| draw_image_state(os, rast_port, image, [x, y], (state, info));
        -624 PointInImage(point: Bits = D0, image: Ptr<Image> = A0) -> u32 = point_in_image;
        -630 EraseImage(rast_port: Ptr<RastPort> = A0, image: Ptr<Image> = A1, x: i16 = D0, y: i16 = D1) -> ()
            = |os, rast_port, image, x, y| draw(os, queue_erasure, rast_port, image, [x, y]);
    }
}

type DrawFn<T> = fn(&mut Context, &mut CallQueue, Ptr<RastPort>, Ptr<T>, [i32; 2]) -> Result<()>;

fn draw<T>(
    os: &mut Context,
    painter: DrawFn<T>,
    rast_port: Ptr<RastPort>,
    first: Ptr<T>,
    at: [i16; 2],
) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    painter(os, &mut calls, rast_port, first, at.map(i32::from))?;
    calls.run(os, ())
}

/// The font that `OpenFont` would give, without keeping it open.
pub fn find_font(os: &mut Context, attr: Ptr<TextAttr>) -> Result<Option<Ptr<TextFont>>> {
    let font = if attr.is_null() { None } else { font::open_font(os, attr)?.non_null() };
    if let Some(font) = font {
        os.add(font.accessors(), -1);
    }
    Ok(font)
}

/// Writes a string from its top left corner, with these pens and this drawing mode.
pub fn write(
    os: &Context,
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
    pens: [u8; 3],
    [x, y]: [i32; 2],
    text: Text,
) {
    let length = os.text_bytes(text).len() as i32;
    if length != 0 {
        calls.draw(os, lvo::SetABPenDrMd, rast_port).data(pens.map(i32::from));
        calls.draw(os, lvo::Move, rast_port).data([x, y + i32::from(os.get(rast_port.tx_baseline()))]);
        calls.draw(os, lvo::Text, rast_port).with(Reg::A0, text).data([length]);
    }
}

pub fn use_font(os: &mut Context, rast_port: Ptr<RastPort>, attr: Ptr<TextAttr>) -> Result<()> {
    if let Some(font) = find_font(os, attr)? {
        font::set_font(os, rast_port, font);
        os.set(rast_port.algo_style(), os.get(attr.style()) & 7 & !os.get(font.style()));
    }
    Ok(())
}

pub fn queue_texts(
    os: &mut Context,
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
    first: Ptr<IntuiText>,
    at: [i32; 2],
) -> Result<()> {
    queue_texts_in(os, calls, rast_port, first, at, None)
}

/// The same, with one pen in place of the texts' own pens and drawing modes.
pub fn queue_texts_in(
    os: &mut Context,
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
    first: Ptr<IntuiText>,
    [x, y]: [i32; 2],
    pen: Option<u8>,
) -> Result<()> {
    for text in chain(os, first, IntuiText::next)? {
        let rast_port = calls.borrow(os, rast_port)?;
        use_font(os, rast_port, os.get(text.font()))?;
        let pens = [text.front_pen(), text.back_pen(), text.draw_mode()].map(|field| os.get(field));
        let corner = [x + i32::from(os.get(text.left_edge())), y + i32::from(os.get(text.top_edge()))];
        write(os, calls, rast_port, pen.map_or(pens, |pen| [pen, 0, 0]), corner, os.get(text.text()));
    }
    Ok(())
}

fn intui_text_length(os: &mut Context, text: Ptr<IntuiText>) -> Result<Flow<i32>> {
    let (mut calls, string) = (CallQueue::default(), os.get(text.text()));
    let rast_port = calls.scratch(os)?;
    rastport::init_rast_port(os, rast_port);
    use_font(os, rast_port, os.get(text.font()))?;
    calls.draw(os, lvo::TextLength, rast_port).with(Reg::A0, string).data([os.text_bytes(string).len() as i32]);
    calls.run_for_result(os)
}

pub fn queue_borders(
    os: &mut Context,
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
    first: Ptr<Border>,
    [x, y]: [i32; 2],
) -> Result<()> {
    for border in chain(os, first, Border::next)? {
        let rast_port = calls.borrow(os, rast_port)?;
        let pens = [border.front_pen(), border.back_pen(), border.draw_mode()].map(|field| os.get(field).into());
        calls.draw(os, lvo::SetABPenDrMd, rast_port).data(pens);
        let origin = [x + i32::from(os.get(border.left_edge())), y + i32::from(os.get(border.top_edge()))];
        for i in 0..u32::from(os.get(border.count())) {
            let point =
                [0, 1].map(|axis| origin[axis] + i32::from(os.get(os.get(border.xy()).index(2 * i + axis as u32))));
            calls.draw(os, if i == 0 { lvo::Move } else { lvo::Draw }, rast_port).data(point);
        }
    }
    Ok(())
}

/// Whether an image is an object, which draws itself.
pub fn is_object(os: &Context, image: Ptr<Image>) -> bool {
    os.get(image.depth()) == CUSTOMIMAGEDEPTH
}

fn moved_box(os: &Context, image: Ptr<Image>, [x, y]: [i32; 2]) -> [i32; 4] {
    let [left, top, width, height] = read_box(os, image.bounds());
    [x + left, y + top, width, height]
}

pub fn queue_images(
    os: &mut Context,
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
    first: Ptr<Image>,
    at: [i32; 2],
) -> Result<()> {
    queue_image_state(os, calls, rast_port, first, at, (IDS_NORMAL, Ptr::NULL))
}

/// Only objects take notice of the `IDS_` state and the `DrawInfo`.
pub fn queue_image_state(
    os: &mut Context,
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
    first: Ptr<Image>,
    at: [i32; 2],
    (state, draw_info): (u32, Ptr<DrawInfo>),
) -> Result<()> {
    for image in chain(os, first, Image::next)? {
        if is_object(os, image) {
            // A class may leave any pens and mode behind.
            let rast_port = calls.borrow(os, rast_port)?;
            objects::queue(os, calls, image, &[IM_DRAW, rast_port.raw(), pack(at), state, draw_info.raw()])?;
        } else {
            queue_planes(os, calls, rast_port, image, moved_box(os, image, at))?;
        }
    }
    Ok(())
}

fn draw_image_state(
    os: &mut Context,
    rast_port: Ptr<RastPort>,
    first: Ptr<Image>,
    at: [i16; 2],
    look: (u32, Ptr<DrawInfo>),
) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    queue_image_state(os, &mut calls, rast_port, first, at.map(i32::from), look)?;
    calls.run(os, ())
}

/// A plain image is a bitmap in which the planes that it does not pick are all clear or all set.
pub fn queue_planes(
    os: &mut Context,
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
    image: Ptr<Image>,
    [left, top, width, height]: [i32; 4],
) -> Result<()> {
    if width <= 0 || height <= 0 {
        return Ok(());
    }
    let (bitmap, mut data) = (calls.scratch::<BitMap>(os)?, os.get(image.image_data()));
    bitmap::init_bit_map(os, bitmap, 8, width as u16, height as u16);
    for plane in 0..8 {
        if os.get(image.plane_pick()) >> plane & 1 != 0 {
            os.set(bitmap.planes().index(plane), data);
            data = data.index(bitmap::raster_size(width as u16, height as u16));
        } else if os.get(image.plane_on_off()) >> plane & 1 != 0 {
            os.set(bitmap.planes().index(plane), Ptr::at(!0));
        }
    }
    let blit = calls.draw(os, lvo::BltBitMapRastPort, rast_port).with(Reg::A0, bitmap);
    blit.data([0, 0, left, top, width, height, COPY.into()]);
    Ok(())
}

pub fn queue_erase_box(os: &Context, calls: &mut CallQueue, rast_port: Ptr<RastPort>, area: [i32; 4]) {
    let [left, top, width, height] = area;
    calls.draw(os, lvo::EraseRect, rast_port).data([left, top, left + width - 1, top + height - 1]);
}

pub fn queue_erasure(
    os: &mut Context,
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
    first: Ptr<Image>,
    at: [i32; 2],
) -> Result<()> {
    for image in chain(os, first, Image::next)? {
        if is_object(os, image) {
            objects::queue(os, calls, image, &[IM_ERASE, rast_port.raw(), pack(at)])?;
        } else {
            queue_erase_box(os, calls, rast_port, moved_box(os, image, at));
        }
    }
    Ok(())
}

pub fn point_in_image(os: &mut Context, Bits(point): Bits, image: Ptr<Image>) -> Result<Flow<u32>> {
    if !image.is_null() && is_object(os, image) {
        return objects::invoke(os, image, &[IM_HITTEST, point]);
    }
    let point = [point >> 16, point].map(|half| (half as i16).into());
    Ok(Flow::Done((image.is_null() || box_contains(read_box(os, image.bounds()), point)).into()))
}
