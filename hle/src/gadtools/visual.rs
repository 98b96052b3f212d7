//! `VisualInfo`, which stands for a screen's pens and font, and `DrawBevelBoxA`.

use super::gadget::Area;
use super::tags::*;
use crate::exec::memory;
use crate::graphics::font;
use crate::graphics::raster_types::{RastPort, TextFont};
use crate::graphics::text_extent::TextLayout;
use crate::intuition::boopsi::images::frame::{FRAME_BUTTON, FRAME_ICONDROPBOX, paint_edges};
use crate::intuition::boopsi::painter::Painter;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::types::{DrawInfo, Screen};
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    functions {
        -120 DrawBevelBoxA(rast_port: Ptr<RastPort> = A0, left: i16 = D0, top: i16 = D1, width: i16 = D2,
            height: i16 = D3, tags: Ptr = A1) -> ()
            = |os, rast_port, left, top, width, height, tags| {
                draw_bevel_box(os, rast_port, [left, top, width, height].map(i32::from), tags)
            };
        -126 GetVisualInfoA(screen: Ptr<Screen> = A0, tags: Ptr = A1) -> Ptr<VisualInfo> = get_visual_info;
        -132 FreeVisualInfo(info: Ptr<VisualInfo> = A0) -> () = |os, info| memory::free(os, info, VisualInfo::SIZE);
    }
}

/// More characters than any screen has room for.
pub const MAX_LINE_LEN: u32 = 512;

layout! {
    VisualInfo[12] {
        0 screen: Ptr<Screen>,
        4 font: Ptr<TextFont>,
        8 draw_info: Ptr<DrawInfo>,
    }
}

fn get_visual_info(os: &mut Context, screen: Ptr<Screen>, _tags: Ptr) -> Result<Ptr<VisualInfo>> {
    if screen.is_null() {
        return Ok(Ptr::NULL);
    }
    let Some(info) = memory::allocate_own::<VisualInfo>(os, VisualInfo::SIZE)? else { return Ok(Ptr::NULL) };
    let font = os.get(screen.draw_info().font()).non_null().unwrap_or_else(|| font::default_font(os));
    os.set(info.screen(), screen);
    os.set(info.font(), font);
    os.set(info.draw_info(), screen.draw_info());
    Ok(info)
}

fn draw_bevel_box(os: &mut Context, rast_port: Ptr<RastPort>, area: Area, tags: Ptr) -> Result<Flow<()>> {
    let tags = Tags::read(os, tags)?;
    let Some(info) = tags.get(GT_VISUAL_INFO).and_then(Ptr::<VisualInfo>::non_null) else { return Ok(Flow::Done(())) };
    let kind = tags.get(GTBB_FRAME_TYPE).filter(|kind| (FRAME_BUTTON..=FRAME_ICONDROPBOX).contains(kind));
    let (mut calls, draw_info) = (CallQueue::default(), os.get(info.draw_info()));
    let mut painter = Painter::new(os, &mut calls, rast_port, draw_info)?;
    // The tag counts by being there, whatever its data.
    paint_edges(&mut painter, kind.unwrap_or(FRAME_BUTTON), tags.get::<u32>(GTBB_RECESSED).is_some(), area);
    calls.run(os, ())
}

/// As much of a text as could be seen.
pub fn line_of(os: &Context, text: Text) -> Vec<u8> {
    let limit = if text.0.is_null() { 0 } else { MAX_LINE_LEN };
    (0..limit).map(|index| os.get(text.0.index(index))).take_while(|&byte| byte != 0).collect()
}

pub fn text_width(os: &Context, font: Ptr<TextFont>, text: &[u8]) -> i32 {
    TextLayout::plain(os, font, text).advance
}
