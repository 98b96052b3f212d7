//! Clip regions, repairing damage, and the other calls that concern one layer.

use super::types::*;
use super::{LAYERS, clip_rects};
use crate::exec::semaphores;
use crate::graphics::blit::{BlitInput, COPY};
use crate::graphics::canvas::Piece;
use crate::graphics::draw_lock::Guard;
use crate::graphics::raster_types::{RastPort, Region};
use crate::graphics::rectangles::Rect;
use crate::graphics::region;
use crate::graphics::region::chain;
use crate::graphics::stencil::check_size;
use crate::prelude::*;

declare! {
    functions {
        -78 BeginUpdate(layer: Ptr<Layer> = A0) -> i32
            = |os, layer| locked(os, BeginUpdate, layer, |os| begin_update(os, layer).map(|()| 1));
        -84 EndUpdate(layer: Ptr<Layer> = A0, complete: u16 = D0) -> ()
            = |os, layer, complete| end_update(os, layer, complete != 0);
        -126 SwapBitsRastPortClipRect(rp: Ptr<RastPort> = A0, clip_rect: Ptr<ClipRect> = A1) -> () = swap_bits;
        -174 InstallClipRegion(layer: Ptr<Layer> = A0, region: Ptr<Region> = A1) -> i32
            = |os, layer, region| locked(os, InstallClipRegion, layer, |os| install_clip_region(os, layer, region));
        -198 InstallLayerHook(layer: Ptr<Layer> = A0, hook: Ptr = A1) -> i32 = |os, layer: Ptr<Layer>, hook| {
            locked(os, InstallLayerHook, layer, |os| Ok(os.replace(layer.back_fill(), hook).address()))
        };
        -210 SortLayerCR(layer: Ptr<Layer> = A0, dx: i16 = D0, dy: i16 = D1) -> () = sort_layer_cr;
    }
}

fn locked(
    os: &mut Context,
    lvo: i16,
    layer: Ptr<Layer>,
    body: impl FnOnce(&mut Context) -> Result<u32>,
) -> Result<Flow<i32>> {
    Guard::new(&LAYERS, lvo, vec![layer.lock()]).run(os, |os, _| Ok(body(os)? as i32))
}

/// Locks the layer until [`end_update`].
pub fn begin_update(os: &mut Context, layer: Ptr<Layer>) -> Result<()> {
    if os.get(layer.flags()) & LAYERUPDATING == 0 {
        semaphores::attempt(os, layer.lock(), false);
    }
    os.set_bits(layer.flags(), LAYERUPDATING);
    clip_rects::narrow(os, layer)
}

pub fn end_update(os: &mut Context, layer: Ptr<Layer>, complete: bool) -> Result<()> {
    if os.get(layer.flags()) & LAYERUPDATING == 0 {
        return Ok(());
    }
    os.clear_bits(layer.flags(), LAYERUPDATING);
    if complete {
        region::clear_region(os, os.get(layer.damage_list()))?;
    }
    clip_rects::narrow(os, layer)?;
    if os.get(layer.lock().owner()) == os.this_task() { semaphores::release(os, layer.lock()) } else { Ok(()) }
}

fn install_clip_region(os: &mut Context, layer: Ptr<Layer>, region: Ptr<Region>) -> Result<u32> {
    let old = os.replace(layer.clip_region(), region);
    clip_rects::narrow(os, layer)?;
    Ok(old.address())
}

/// Puts first the rectangles that lie furthest in the direction of a move.
fn sort_layer_cr(os: &mut Context, layer: Ptr<Layer>, dx: i16, dy: i16) -> Result<()> {
    let is_tiles = os.get(layer.clip_rect()) == os.get(layer.tiles());
    let mut list = chain(os, os.get(layer.clip_rect()))?;
    list.sort_by_key(|clip_rect| {
        let bounds = Rect::read(os, clip_rect.bounds());
        (if dy > 0 { -bounds.top } else { bounds.top }, if dx > 0 { -bounds.left } else { bounds.left })
    });
    let mut link = layer.clip_rect();
    for clip_rect in list {
        os.set(link, clip_rect);
        link = clip_rect.next();
    }
    os.set(link, Ptr::NULL);
    if is_tiles {
        os.set(layer.tiles(), os.get(layer.clip_rect()));
    }
    Ok(())
}

fn swap_bits(os: &mut Context, rp: Ptr<RastPort>, clip_rect: Ptr<ClipRect>) -> Result<Flow<()>> {
    let area = Rect::read(os, clip_rect.bounds());
    let shown = Piece::new(os, area, os.get(rp.bit_map()), (0, 0));
    let hidden = Piece::new(os, area, os.get(clip_rect.bit_map()), (-(area.left & !15), -area.top));
    check_size([area], 2 * shown.surface.planes.len())?;
    let planes = shown.planes(0xFF).zip(hidden.planes(0xFF)).filter(|_| !area.is_empty());
    let swaps = planes.flat_map(|(plane, _)| {
        [(&shown, &hidden), (&hidden, &shown)]
            .map(|(to, from)| to.blit(plane, BlitInput::Memory(from.corner(plane)), COPY))
    });
    let mut job = crate::graphics::draw_job::DrawJob::default();
    job.blit_together(swaps.collect());
    job.run(os, ())
}
