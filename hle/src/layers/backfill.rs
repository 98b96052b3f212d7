//! Erasing through backfill hooks.

use super::LAYERS;
use super::arrange::screen_of;
use super::types::*;
use crate::exec::memory;
use crate::graphics::blit::{BlitInput, COPY};
use crate::graphics::canvas::{Canvas, Piece};
use crate::graphics::draw_job::{DrawJob, HookCall};
use crate::graphics::draw_lock::Guard;
use crate::graphics::raster_types::{RastPort, Rectangle};
use crate::graphics::rectangles::{Rect, Shape};
use crate::graphics::stencil::check_size;
use crate::prelude::*;

declare! {
    functions {
        -216 DoHookClipRects(hook: Ptr = A0, rp: Ptr<RastPort> = A1, within: Ptr<Rectangle> = A2) -> ()
            = do_hook_clip_rects;
    }
}

fn hook_call(hook: Ptr, rp: Ptr<RastPort>, layer: Ptr<Layer>, piece: &Piece) -> HookCall {
    let (bounds, offset) = (piece.area.moved(piece.offset.0, piece.offset.1), (piece.area.left, piece.area.top));
    HookCall { hook, rp, bitmap: piece.bitmap, layer, bounds, offset }
}

/// Erases part of a rastport, as a job.
pub fn erase(os: &Context, canvas: &Canvas, job: &mut DrawJob, hook: Ptr, area: Rect) -> Result<()> {
    for piece in canvas.within(area)? {
        match hook {
            _ if hook.is_null() => {
                piece.planes(0xFF).for_each(|plane| job.blit(os, piece.blit(plane, BlitInput::solid(false), COPY)))
            }
            _ if hook == LAYERS_NOBACKFILL => {}
            _ => job.call_hook(hook_call(hook, canvas.rp, canvas.layer, &piece)),
        }
    }
    Ok(())
}

/// Clears at once, or leaves the call of a hook to the job.
fn erase_now(os: &mut Context, job: &mut DrawJob, hook: Ptr, rp: Ptr<RastPort>, layer: Ptr<Layer>, piece: &Piece) {
    match hook {
        _ if hook.is_null() => {
            piece.planes(0xFF).for_each(|plane| piece.blit(plane, BlitInput::solid(false), COPY).run_on_host(os))
        }
        _ if hook == LAYERS_NOBACKFILL => {}
        _ => job.call_hook(hook_call(hook, rp, layer, piece)),
    }
}

pub fn erase_piece(os: &mut Context, job: &mut DrawJob, layer: Ptr<Layer>, piece: &Piece) {
    erase_now(os, job, os.get(layer.back_fill()), os.get(layer.rp()), layer, piece);
}

/// Erases what no layer covers any more, on the screen of `any`.
pub fn erase_background(
    os: &mut Context,
    job: &mut DrawJob,
    info: Ptr<LayerInfo>,
    any: Ptr<Layer>,
    shape: &Shape,
) -> Result<()> {
    let (hook, screen) = (os.get(info.blank_hook()), screen_of(os, any));
    check_size(shape.rects().iter().copied(), os.get(screen.depth()).min(8).into())?;
    // The layer's own rastport may be gone by the time that the hook is called.
    if hook > LAYERS_NOBACKFILL && os.state.drawing.background.is_null() {
        let rp = memory::require(os, RastPort::SIZE)?;
        crate::graphics::rastport::init_rast_port(os, rp);
        os.state.drawing.background = rp;
    }
    for &area in shape.rects() {
        erase_now(os, job, hook, os.state.drawing.background, Ptr::NULL, &Piece::new(os, area, screen, (0, 0)));
    }
    Ok(())
}

fn do_hook_clip_rects(os: &mut Context, hook: Ptr, rp: Ptr<RastPort>, within: Ptr<Rectangle>) -> Result<Flow<()>> {
    let locks = os.get(rp.layer()).non_null().map(|layer| layer.lock());
    Guard::new(&LAYERS, DoHookClipRects, locks.into_iter().collect()).run(os, |os, job| {
        let canvas = Canvas::of(os, rp)?;
        erase(os, &canvas, job, hook, within.non_null().map_or(canvas.bounds, |within| Rect::read(os, within)))
    })
}
