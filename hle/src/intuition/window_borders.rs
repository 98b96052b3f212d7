//! Drawing window frames.

use super::boopsi::painter::Painter;
use super::boopsi::types::*;
use super::boopsi::{painter, system_art};
use super::call_queue::{CallQueue, lvo};
use super::gadgets::gadget_info;
use super::gadgets::gadget_info::GadgetPlace;
use super::gadgets::types::{GREDRAW_REDRAW, GTYP_CLOSE};
use super::system_gadgets::{GTYP_WDEPTH, GTYP_WZOOM};
use super::{
    INTUITION, base, check_window, dragging, gadgets, imagery, read_box, system_gadgets, title_bar, window_box,
};
use crate::graphics::chain;
use crate::graphics::raster_types::RastPort;
use crate::graphics::rectangles::Rect;
use crate::graphics::text_extent::TextLayout;
use crate::layers::types::Layer;
use crate::prelude::*;

declare! {
    functions {
        -276 SetWindowTitles(window: Ptr<Window> = A0, title: Ptr = A1, screen_title: Ptr = A2) -> ()
            = set_window_titles;
        -456 RefreshWindowFrame(window: Ptr<Window> = A0) -> ()
            = |os: &mut Context, window| check_window(os, window).and_then(|()| draw(os, window, Extent::AllGadgets));
    }
    routines of INTUITION {
        6 DrawFrame(window: Ptr<Window> = A0) -> () = |os, window| draw(os, window, Extent::AllGadgets);
        100 DrawBorders(window: Ptr<Window> = A0) -> () = |os, window| draw(os, window, Extent::Borders);
    }
}

/// As a title: leave it as it is.
const UNCHANGED: Ptr = Ptr::at(!0);

/// What is drawn. A program's gadgets that lie in a border are drawn again with it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    TitleBar,
    Borders,
    AllGadgets,
}

pub fn is_new_look(os: &Context, screen: Ptr<Screen>) -> bool {
    os.get(screen.draw_info().flags()) & DRIF_NEWLOOK != 0
}

/// The pens of the old look, in which lines and text have one colour and everything else another.
pub fn two_pens(lines: u8, ground: u8, shine: u8) -> [u8; NUMDRIPENS] {
    std::array::from_fn(|pen| match pen as u32 {
        SHINEPEN => shine,
        SHADOWPEN | TEXTPEN | FILLTEXTPEN => lines,
        _ => ground,
    })
}

fn is_active(os: &Context, window: Ptr<Window>) -> bool {
    os.get(window.flags()) & WFLG_WINDOWACTIVE != 0
}

/// On a screen that was opened without `SA_Pens`, a frame has the window's own two pens.
fn pens_of(os: &Context, window: Ptr<Window>) -> [u8; NUMDRIPENS] {
    let (screen, detail, block) = (os.get(window.screen()), os.get(window.detail_pen()), os.get(window.block_pen()));
    match is_new_look(os, screen) {
        true => painter::pens(os, screen.draw_info()),
        false if is_active(os, window) => two_pens(detail, block, block),
        false => two_pens(block, 0, block),
    }
}

/// The top, left, right and bottom of the frame, in the window. A borderless window has only its title bar.
fn sides(os: &Context, window: Ptr<Window>) -> Vec<[i32; 4]> {
    let ([_, _, width, height], [left, top, right, bottom]) =
        (read_box(os, window.bounds()), window_box::borders(os, window));
    if os.get(window.flags()) & WFLG_BORDERLESS != 0 {
        return vec![[0, 0, width, window_box::title_height(os, window)]];
    }
    let tall = height - top - bottom;
    vec![
        [0, 0, width, top],
        [0, top, left, tall],
        [width - right, top, right, tall],
        [0, height - bottom, width, bottom],
    ]
}

fn frame_layer(os: &Context, window: Ptr<Window>) -> Ptr<Layer> {
    os.get(window.border_layer()).non_null().unwrap_or(os.get(window.layer()))
}

/// Clears the parts of the frame that a change of size moves.
pub fn erase(os: &Context, window: Ptr<Window>, calls: &mut CallQueue) {
    let rast_port = os.get(frame_layer(os, window).rp());
    let sizing = system_gadgets::of_window(os, window).into_iter().filter(|it| it.0 == system_gadgets::GTYP_SIZING);
    let areas = sides(os, window).into_iter().skip(2).chain(sizing.map(|(_, area)| area));
    areas.filter(|area| area[2] > 0 && area[3] > 0).for_each(|it| imagery::queue_erase_box(os, calls, rast_port, it));
}

/// The window may have closed since this call was queued.
fn draw(os: &mut Context, window: Ptr<Window>, extent: Extent) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if check_window(os, window).is_ok() {
        queue_frame(os, window, extent, &mut calls)?;
    }
    calls.run(os, ())
}

fn in_frame(
    os: &mut Context,
    window: Ptr<Window>,
    calls: &mut CallQueue,
    paint: impl FnOnce(&mut Context, &mut CallQueue, Ptr<RastPort>) -> Result<()>,
) -> Result<()> {
    let info = GadgetPlace::window(window).info(os, Ptr::NULL, calls)?;
    os.set(info.layer(), frame_layer(os, window));
    gadget_info::with_rast_port(os, info, calls, paint)
}

fn queue_frame(os: &mut Context, window: Ptr<Window>, extent: Extent, calls: &mut CallQueue) -> Result<()> {
    system_gadgets::add_to_window(os, window)?;
    let mut sides = sides(os, window);
    sides.truncate(if extent == Extent::TitleBar { 1 } else { sides.len() });
    let sides: Vec<_> = sides.into_iter().filter(|side| side[2] > 0 && side[3] > 0).collect();
    if !sides.is_empty() || !system_gadgets::of_window(os, window).is_empty() {
        in_frame(os, window, calls, |os, calls, rast_port| paint_frame(os, window, &sides, calls, rast_port))?;
    }
    let (place, rect) =
        (GadgetPlace::window(window), |[left, top, width, height]: [i32; 4]| Rect::sized(left, top, width, height));
    for gadget in chain(os, os.get(window.first_gadget()), Gadget::next)?.into_iter().rev() {
        let (layer, domain) = place.domain(os, gadget);
        let area = rect(gadgets::layout::bounding_box(os, gadget, domain));
        let is_in_border =
            layer == frame_layer(os, window) && sides.iter().any(|&side| rect(side).meet(area).is_some());
        if !system_gadgets::is_own(os, window, gadget) && (is_in_border || extent == Extent::AllGadgets) {
            gadgets::render::queue_gadget(calls, place, gadget, GREDRAW_REDRAW);
        }
    }
    Ok(())
}

fn paint_frame(
    os: &mut Context,
    window: Ptr<Window>,
    sides: &[[i32; 4]],
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
) -> Result<()> {
    let ([_, _, width, height], [left, top, right, bottom]) =
        (read_box(os, window.bounds()), window_box::borders(os, window));
    let (pens, is_active) = (pens_of(os, window), is_active(os, window));
    let (is_borderless, bar) = (os.get(window.flags()) & WFLG_BORDERLESS != 0, window_box::title_height(os, window));
    let has_bevels = !is_active || is_new_look(os, os.get(window.screen()));
    let mut painter = Painter::new(os, calls, rast_port, Ptr::NULL)?.with_pens(pens);
    sides.iter().for_each(|&side| painter.fill(if is_active { FILLPEN } else { BACKGROUNDPEN }, side));
    if has_bevels && is_borderless {
        painter.bevel(false, 1, [0, 0, width, bar]);
    } else if has_bevels {
        // Only the title bar's share of the two bevels is drawn, unless all the sides are.
        painter.bevel(false, 1, [0, 0, width, if sides.len() > 1 { height } else { top }]);
        painter.fill(if is_active { FILLPEN } else { BACKGROUNDPEN }, [1, top - 1, width - 2, 1]);
        painter.fill(SHADOWPEN, [left - 1, top - 1, width - left - right + 2, 1]);
        if sides.len() > 1 {
            painter.bevel(true, 1, [left - 1, top - 1, width - left - right + 2, height - top - bottom + 2]);
        }
    }
    let gadgets = system_gadgets::of_window(os, window);
    if bar > 0 {
        let pen = pens[if is_active { FILLTEXTPEN } else { TEXTPEN } as usize];
        queue_title(os, window, &gadgets, pen, calls, rast_port);
    }
    let touched = gadgets.into_iter().filter(|(_, area)| sides.len() != 1 || is_borderless || area[1] < top);
    touched.into_iter().try_for_each(|gadget| paint_gadget(os, window, gadget, calls, rast_port))
}

/// As much of the title as fits between the gadgets.
fn queue_title(
    os: &Context,
    window: Ptr<Window>,
    gadgets: &[(u16, [i32; 4])],
    pen: u8,
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
) {
    const MARGIN: i32 = 4;
    const MAX_TITLE_LEN: usize = 256;
    let close = gadgets.iter().find(|(kind, _)| *kind == GTYP_CLOSE);
    let left = close.map_or(MARGIN, |(_, [left, _, width, _])| left + width + width / 2);
    let others = gadgets.iter().filter(|(kind, _)| [GTYP_WDEPTH, GTYP_WZOOM].contains(kind)).map(|(_, area)| area[0]);
    let room = others.fold(read_box(os, window.bounds())[2] - 1, i32::min) - left;
    let (title, mut text) = (os.get(window.title()), os.text_bytes(os.get(window.title())));
    text.truncate(MAX_TITLE_LEN);
    let lengths: Vec<_> = (1..=text.len()).collect();
    let length = lengths.partition_point(|&length| TextLayout::of(os, rast_port, &text[..length]).advance <= room);
    if length != 0 {
        let top = (window_box::title_height(os, window) - i32::from(os.get(rast_port.tx_height())) + 1) / 2;
        let baseline =
            top.min(os.get(os.get(window.screen()).w_bor_top()).into()) + i32::from(os.get(rast_port.tx_baseline()));
        calls.draw(os, lvo::SetABPenDrMd, rast_port).data([pen.into(), 0, 0]);
        calls.draw(os, lvo::Move, rast_port).data([left, baseline]);
        calls.draw(os, lvo::Text, rast_port).with(Reg::A0, title).data([length as i32]);
    }
}

fn paint_gadget(
    os: &mut Context,
    window: Ptr<Window>,
    (system_type, area): (u16, [i32; 4]),
    calls: &mut CallQueue,
    rast_port: Ptr<RastPort>,
) -> Result<()> {
    let Some(glyph) = system_gadgets::glyph(system_type) else { return Ok(()) };
    let state = match (is_active(os, window), dragging::is_lit(os, window.cast(), system_type)) {
        (_, true) => IDS_SELECTED,
        (true, false) => IDS_NORMAL,
        (false, false) => IDS_INACTIVENORMAL,
    };
    let pens = pens_of(os, window);
    system_art::paint(&mut Painter::new(os, calls, rast_port, Ptr::NULL)?.with_pens(pens), glyph, state, area);
    Ok(())
}

/// Draws one system gadget, as it is pressed or let go.
pub fn queue_gadget(os: &mut Context, window: Ptr<Window>, system_type: u16, calls: &mut CallQueue) -> Result<()> {
    let Some(gadget) = system_gadgets::of_window(os, window).into_iter().find(|it| it.0 == system_type) else {
        return Ok(());
    };
    in_frame(os, window, calls, |os, calls, rast_port| paint_gadget(os, window, gadget, calls, rast_port))
}

fn set_window_titles(os: &mut Context, window: Ptr<Window>, title: Ptr, screen_title: Ptr) -> Result<Flow<()>> {
    check_window(os, window)?;
    let (screen, mut calls) = (os.get(window.screen()), CallQueue::default());
    if title != UNCHANGED {
        os.set(window.title(), Text(title));
        queue_frame(os, window, Extent::TitleBar, &mut calls)?;
    }
    if screen_title != UNCHANGED {
        os.set(window.screen_title(), Text(screen_title));
        if os.get(base(os).active_window()) == window {
            os.set(screen.title(), Text(screen_title));
            calls.routine(&title_bar::DrawBar, screen);
        }
    }
    calls.run(os, ())
}
