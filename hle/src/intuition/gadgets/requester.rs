//! Requesters in windows. Each has a layer of its own just in front of its window's, and keeps the input from it.

use super::gadget_info::GadgetPlace;
use super::painter::GadgetPainter;
use super::types::*;
use super::{active, gadget_info, help, is_open, layout, list, painter, read_point, render, write_point};
use crate::graphics::blit::COPY;
use crate::graphics::chain;
use crate::graphics::rectangles::Rect;
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::idcmp::Notification;
use crate::intuition::types::*;
use crate::intuition::{INTUITION, check_window, idcmp, imagery, read_box, refresh, switch, window_box};
use crate::layers::types::{LAYERBACKDROP, LAYERS_NOBACKFILL, LAYERSMART};
use crate::prelude::*;

declare! {
    functions {
        -48 ClearDMRequest(window: Ptr<Window> = A0) -> bool = |os, window| set_dm_request(os, window, Ptr::NULL);
        -120 EndRequest(requester: Ptr<Requester> = A0, window: Ptr<Window> = A1) -> () = end_request;
        -138 InitRequester(requester: Ptr<Requester> = A0) -> () = |os: &mut Context, it| os.clear(it, Requester::SIZE);
        -240 Request(requester: Ptr<Requester> = A0, window: Ptr<Window> = A1) -> bool
            = |os, requester, window| request(os, GadgetPlace { window, requester }, false);
        -258 SetDMRequest(window: Ptr<Window> = A0, requester: Ptr = A1) -> bool = set_dm_request;
    }
    routines of INTUITION {
        208 FinishRequest(requester: Ptr<Requester> = A0, window: Ptr<Window> = A1) -> bool
            = |os, requester, window| finish(os, GadgetPlace { window, requester });
        209 DrawRequester(requester: Ptr<Requester> = A0, window: Ptr<Window> = A1) -> ()
            = |os, requester, window| draw(os, GadgetPlace { window, requester });
        210 StackRequesters(window: Ptr<Window> = A0) -> () = stack;
    }
}

const POINTREL: u16 = 0x0001;
const PREDRAWN: u16 = 0x0002;
const NOISYREQ: u16 = 0x0004;
const USEREQIMAGE: u16 = 0x0020;
const NOREQBACKFILL: u16 = 0x0040;
const REQOFFWINDOW: u16 = 0x1000;
pub const REQACTIVE: u16 = 0x2000;
const WFLG_INREQUEST: u32 = 0x4000;
const IDCMP_REQSET: u32 = 0x80;
const IDCMP_REQCLEAR: u32 = 0x1000;

/// From the latest to the oldest.
pub fn of_window(os: &Context, window: Ptr<Window>) -> Result<Vec<Ptr<Requester>>> {
    chain(os, os.get(window.first_request()), Requester::older)
}

fn is_up(os: &Context, place: GadgetPlace) -> Result<bool> {
    Ok(is_open(os, place.window) && of_window(os, place.window)?.contains(&place.requester))
}

/// Whether a requester keeps the keys and the mouse from a window.
pub fn blocks(os: &Context, window: Ptr<Window>) -> bool {
    os.get(window.first_request()).non_null().is_some_and(|requester| os.get(requester.flags()) & NOISYREQ == 0)
}

fn set_dm_request(os: &mut Context, window: Ptr<Window>, requester: Ptr) -> Result<bool> {
    check_window(os, window)?;
    let is_free = !is_up(os, GadgetPlace { window, requester: os.get(window.dm_request()).cast() })?;
    if is_free {
        os.set(window.dm_request(), requester);
    }
    Ok(is_free)
}

/// The part of a requester that its window's right and bottom borders leave, on the screen.
fn visible_box(os: &Context, place: GadgetPlace) -> Option<[i32; 4]> {
    let (window, borders) = (read_box(os, place.window.bounds()), window_box::borders(os, place.window));
    let (_, own) = place.domain(os, Ptr::NULL);
    let [width, height] = [0, 1].map(|i| own[i + 2].min(window[i + 2] - borders[i + 2] - own[i]));
    (width > 0 && height > 0).then_some([window[0] + own[0], window[1] + own[1], width, height])
}

fn queue_routine(calls: &mut CallQueue, routine: &crate::call::Routine, place: GadgetPlace) {
    calls.add(routine.address()).with(Reg::A0, place.requester).with(Reg::A1, place.window);
}

/// A smart layer needs no repair, so `SIMPLEREQ` gets one too.
fn queue_layer(os: &Context, place: GadgetPlace, [left, top, width, height]: [i32; 4], calls: &mut CallQueue) {
    let (screen, backdrop) =
        (os.get(place.window.screen()), os.get(os.get(place.window.layer()).flags()) & LAYERBACKDROP);
    let create = calls.layers(os, lvo::CreateUpfrontHookLayer);
    create.data([left, top, left + width - 1, top + height - 1, (LAYERSMART | backdrop).into()]);
    create.with(Reg::A0, screen.layer_info()).with(Reg::A1, os.get(screen.rast_port().bit_map()));
    create.with(Reg::A2, 0).with(Reg::A3, LAYERS_NOBACKFILL).store(place.requester.layer());
}

/// `POINTREL` places a requester from the pointer if the user asked for it, and otherwise from the window's centre.
pub fn request(os: &mut Context, place: GadgetPlace, at_pointer: bool) -> Result<Flow<bool>> {
    let (GadgetPlace { window, requester }, mut calls) = (place, CallQueue::default());
    check_window(os, window)?;
    if requester.is_null() || is_up(os, place)? {
        return Ok(Flow::Done(false));
    }
    let (own, room) = (read_box(os, requester.bounds()), GadgetPlace::window(window).domain(os, Ptr::NULL).1);
    let (offset, mouse) = (read_point(os, requester.rel_left()), gadget_info::mouse_in(os, window, (Ptr::NULL, room)));
    let (is_relative, borders) = (os.get(requester.flags()) & POINTREL != 0, window_box::borders(os, window));
    let corner = [0, 1].map(|i| {
        let last = read_box(os, window.bounds())[i + 2] - borders[i + 2] - room[i] - own[i + 2];
        let anchor = if at_pointer { mouse[i] } else { (room[i + 2] - own[i + 2]) / 2 };
        if is_relative { (anchor + offset[i]).min(last).max(borders[i] - room[i]) } else { own[i].max(-room[i]) }
    });
    write_point(os, requester.bounds().left(), corner);
    if active::current(os).is_some_and(|active| active.place.window == window) {
        active::abort(os, &mut calls)?;
    }
    let older = os.replace(window.first_request(), requester);
    os.set(requester.older(), older);
    os.set(requester.window(), window);
    os.set(requester.layer(), Ptr::NULL);
    os.set_bits(requester.flags(), REQACTIVE);
    os.set_bits(window.flags(), WFLG_INREQUEST);
    os.add(window.req_count(), 1);
    if let Some(area) = visible_box(os, place) {
        queue_layer(os, place, area, &mut calls);
    }
    queue_routine(&mut calls, &FinishRequest, place);
    calls.run_for_result(os)
}

/// A requester of no size has no layer. Programs use one to put a window to sleep.
fn finish(os: &mut Context, place: GadgetPlace) -> Result<Flow<bool>> {
    let mut calls = CallQueue::default();
    if !is_up(os, place)? || visible_box(os, place).is_some() && os.get(place.requester.layer()).is_null() {
        queue_removal(os, place, &mut calls)?;
        return calls.run(os, false);
    }
    let gadgets = list(os, os.get(place.list()))?;
    gadgets.iter().for_each(|gadget| os.set_bits(gadget.kind(), GTYP_REQGADGET));
    calls.routine(&StackRequesters, place.window);
    layout::queue_arrival(os, place, &gadgets, &mut calls)?;
    queue_routine(&mut calls, &DrawRequester, place);
    calls.routine(&refresh::Repair, os.get(place.window.screen()));
    idcmp::queue(
        os,
        &mut calls,
        place.window,
        Notification { address: place.requester.cast(), ..Notification::of(IDCMP_REQSET) },
    );
    calls.run(os, true)
}

fn draw(os: &mut Context, place: GadgetPlace) -> Result<Flow<()>> {
    let (requester, mut calls) = (place.requester, CallQueue::default());
    if !is_up(os, place)? {
        return Ok(Flow::Done(()));
    }
    let (flags, [_, _, width, height]) = (os.get(requester.flags()), read_box(os, requester.bounds()));
    switch(os, requester.flags(), REQOFFWINDOW, visible_box(os, place).is_none_or(|area| area[2..] != [width, height]));
    let (info, picture) = (place.info(os, Ptr::NULL, &mut calls)?, os.get(requester.image_bit_map()));
    let is_predrawn = flags & PREDRAWN != 0 && !picture.is_null();
    painter::repaint(os, Ptr::NULL, info, &mut calls, |os, painter: &mut GadgetPainter| {
        let rast_port = painter.rast_port;
        if is_predrawn {
            let blit = painter.calls.draw(os, lvo::BltBitMapRastPort, rast_port).with(Reg::A0, picture);
            blit.data([0, 0, 0, 0, width, height, COPY.into()]);
            return Ok(());
        }
        if flags & NOREQBACKFILL == 0 {
            painter.fill(os, os.get(requester.back_fill()), [0, 0, width, height]);
        }
        if flags & USEREQIMAGE != 0 {
            painter.plain_image(os, os.get(requester.image()), [0, 0], 0);
        }
        imagery::queue_borders(os, painter.calls, rast_port, os.get(requester.border()), [0, 0])?;
        imagery::queue_texts(os, painter.calls, rast_port, os.get(requester.text()), [0, 0])
    })?;
    if !is_predrawn {
        render::queue_list(os, place, os.get(place.list()), -1, &mut calls)?;
    }
    calls.run(os, ())
}

/// Puts the requesters' layers in order just in front of their window's.
fn stack(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    let (mut calls, mut behind) = (CallQueue::default(), os.get(window.layer()));
    let requesters = if is_open(os, window) { of_window(os, window)? } else { Vec::new() };
    for requester in requesters.into_iter().rev() {
        if let Some(layer) = os.get(requester.layer()).non_null() {
            os.set(layer.window(), window.cast());
            calls.layers(os, lvo::MoveLayerInFrontOf).with(Reg::A0, layer).with(Reg::A1, behind);
            behind = layer;
        }
    }
    calls.run(os, ())
}

/// Keeps the requesters with a window whose box or depth has been changed. The screen needs repair afterwards.
pub fn queue_following(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    let requesters = of_window(os, window)?;
    for &requester in &requesters {
        let (place, layer) = (GadgetPlace { window, requester }, os.get(requester.layer()));
        let old = layer.non_null().map(|layer| Rect::read(os, layer.bounds()));
        match (old.map(|old| [old.left, old.top, old.width(), old.height()]), visible_box(os, place)) {
            (None, None) => continue,
            (None, Some(new)) => queue_layer(os, place, new, calls),
            (Some(_), None) => queue_layer_deletion(os, requester, calls),
            (Some(old), Some(new)) => {
                let changes: [i32; 4] = std::array::from_fn(|i| new[i] - old[i]);
                calls.layers(os, lvo::MoveSizeLayer).with(Reg::A0, layer).data(changes);
                if new[2..] == old[2..] {
                    continue;
                }
            }
        }
        queue_routine(calls, &DrawRequester, place);
    }
    if !requesters.is_empty() {
        calls.routine(&StackRequesters, window);
    }
    Ok(())
}

fn queue_layer_deletion(os: &mut Context, requester: Ptr<Requester>, calls: &mut CallQueue) {
    if let Some(layer) = os.replace(requester.layer(), Ptr::NULL).non_null() {
        calls.layers(os, lvo::DeleteLayer).with(Reg::A1, layer);
    }
}

/// Takes a requester down, and says whether it was up.
pub fn queue_removal(os: &mut Context, place: GadgetPlace, calls: &mut CallQueue) -> Result<bool> {
    let GadgetPlace { window, requester } = place;
    if !is_up(os, place)? {
        return Ok(false);
    }
    if active::current(os).is_some_and(|active| active.place == place) {
        active::abort(os, calls)?;
    }
    let mut links = of_window(os, window)?.into_iter().map(|other| other.older()).chain([window.first_request()]);
    if let Some(link) = links.find(|&link| os.get(link) == requester) {
        os.set(link, os.get(requester.older()));
    }
    os.clear_bits(requester.flags(), REQACTIVE);
    os.add(window.req_count(), -1);
    switch(os, window.flags(), WFLG_INREQUEST, !os.get(window.first_request()).is_null());
    queue_layer_deletion(os, requester, calls);
    calls.routine(&refresh::Repair, os.get(window.screen()));
    Ok(true)
}

pub fn queue_clear_message(os: &Context, place: GadgetPlace, calls: &mut CallQueue) {
    idcmp::queue(
        os,
        calls,
        place.window,
        Notification { address: place.requester.cast(), ..Notification::of(IDCMP_REQCLEAR) },
    );
}

fn end_request(os: &mut Context, requester: Ptr<Requester>, window: Ptr<Window>) -> Result<Flow<()>> {
    let (place, mut calls) = (GadgetPlace { window, requester }, CallQueue::default());
    if queue_removal(os, place, &mut calls)? {
        queue_clear_message(os, place, &mut calls);
    }
    calls.run(os, ())
}

/// Ends the active gadget and the requesters of a window that is about to close. The window must stay intact until the
/// queue has run.
pub fn queue_closing(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    help::leave_group(os, window);
    if active::current(os).is_some_and(|active| active.place.window == window) {
        active::abort(os, calls)?;
    }
    for requester in of_window(os, window)? {
        queue_removal(os, GadgetPlace { window, requester }, calls)?;
    }
    Ok(())
}
