//! A layer's clipping rectangles.
//!
//! Its tiles cover it exactly. One that is hidden has `lobs` set and, in a smart layer, a bitmap that keeps its pixels.
//! Drawing goes through `ClipRect`, which is the tiles themselves unless a region or an update narrows them.

use super::types::*;
use crate::exec::memory;
use crate::graphics::bitmap::free_bit_map;
use crate::graphics::canvas::Piece;
use crate::graphics::raster_types::BitMap;
use crate::graphics::rectangles::{Rect, Shape};
use crate::graphics::region;
use crate::graphics::region::{MAX_RECTANGLES, chain};
use crate::prelude::*;

pub fn bounds(os: &Context, layer: Ptr<Layer>) -> Rect {
    Rect::read(os, layer.bounds())
}

pub fn scroll(os: &Context, layer: Ptr<Layer>) -> (i32, i32) {
    (os.get(layer.scroll_x()).into(), os.get(layer.scroll_y()).into())
}

/// From the rastport's coordinates to the screen's.
pub fn origin(os: &Context, layer: Ptr<Layer>) -> (i32, i32) {
    let (bounds, (x, y)) = (bounds(os, layer), scroll(os, layer));
    (bounds.left - x, bounds.top - y)
}

/// All that the layer's rastport can draw on, in its coordinates.
pub fn drawing_bounds(os: &Context, layer: Ptr<Layer>) -> Rect {
    let (x, y) = origin(os, layer);
    match os.get(layer.super_bit_map()).non_null() {
        Some(bitmap) => crate::graphics::bitmap::Surface::read(os, bitmap).bounds(),
        None => bounds(os, layer).moved(-x, -y),
    }
}

/// Where the pixels of a list of clipping rectangles are stored. The hidden parts of a simple layer are stored nowhere,
/// and are left out.
pub fn stored(os: &Context, layer: Ptr<Layer>, list: Ptr<ClipRect>, screen: Ptr<BitMap>) -> Result<Vec<Piece>> {
    let ((x, y), super_bitmap) = (origin(os, layer), os.get(layer.super_bit_map()).non_null());
    let piece = |clip_rect: Ptr<ClipRect>| {
        let area = Rect::read(os, clip_rect.bounds()).moved(-x, -y);
        if os.get(clip_rect.lobs()).is_null() {
            Some(Piece::new(os, area, screen, (x, y)))
        } else if let Some(bitmap) = super_bitmap {
            Piece::new(os, area, bitmap, (0, 0)).within(drawing_bounds(os, layer))
        } else {
            // The bitmap starts on the same word boundary as the screen, so that blits between them need no shift.
            let tile = Rect::read(os, os.get(clip_rect.tile()).non_null().unwrap_or(clip_rect).bounds());
            Some(Piece::new(os, area, os.get(clip_rect.bit_map()).non_null()?, (x - (tile.left & !15), y - tile.top)))
        }
    };
    Ok(chain(os, list)?.into_iter().filter_map(piece).collect())
}

/// The pieces of the screen and of off-screen bitmaps that drawing in this layer changes.
pub fn pieces(os: &Context, layer: Ptr<Layer>, screen: Ptr<BitMap>) -> Result<Vec<Piece>> {
    let mut pieces = stored(os, layer, os.get(layer.clip_rect()), screen)?;
    if let Some(bitmap) = os.get(layer.super_bit_map()).non_null() {
        // The layer may have been scrolled or sized past the edge of the bitmap.
        pieces = pieces.iter().filter_map(|piece| piece.within(drawing_bounds(os, layer))).collect();
        let outside = chain(os, os.get(layer.super_clip_rect()))?;
        pieces.extend(outside.iter().map(|part| Piece::new(os, Rect::read(os, part.bounds()), bitmap, (0, 0))));
    }
    Ok(pieces)
}

/// Puts a new clipping rectangle at the head of a list.
pub fn prepend(os: &mut Context, list: Ptr<Ptr<ClipRect>>, bounds: Rect) -> Result<Ptr<ClipRect>> {
    let clip_rect = memory::require::<ClipRect>(os, ClipRect::SIZE)?;
    bounds.write(os, clip_rect.bounds());
    let next = os.replace(list, clip_rect);
    os.set(clip_rect.next(), next);
    os.charge(200);
    Ok(clip_rect)
}

fn free_list(os: &mut Context, list: Ptr<ClipRect>) -> Result<()> {
    for clip_rect in chain(os, list)? {
        if os.get(clip_rect.tile()).is_null() {
            free_bit_map(os, os.get(clip_rect.bit_map()))?;
        }
        memory::free(os, clip_rect, ClipRect::SIZE)?;
    }
    Ok(())
}

fn free_narrowed(os: &mut Context, layer: Ptr<Layer>) -> Result<()> {
    let narrowed = os.replace(layer.clip_rect(), Ptr::NULL);
    if narrowed != os.get(layer.tiles()) {
        free_list(os, narrowed)?;
    }
    let outside = os.replace(layer.super_clip_rect(), Ptr::NULL);
    free_list(os, outside)
}

pub fn free_all(os: &mut Context, layer: Ptr<Layer>) -> Result<()> {
    free_narrowed(os, layer)?;
    let tiles = os.replace(layer.tiles(), Ptr::NULL);
    free_list(os, tiles)
}

/// What the clip region and the damage being repaired leave of the screen, if there is either.
fn allowed(os: &Context, layer: Ptr<Layer>) -> Result<Option<Shape>> {
    let updating = os.get(layer.flags()) & LAYERUPDATING != 0;
    let regions = [os.get(layer.clip_region()).non_null(), updating.then(|| os.get(layer.damage_list()))];
    let shapes: Vec<_> = regions.into_iter().flatten().map(|it| region::read(os, it)).collect::<Result<_>>()?;
    let (x, y) = match os.get(layer.super_bit_map()).non_null() {
        Some(_) => origin(os, layer),
        None => (bounds(os, layer).left, bounds(os, layer).top),
    };
    Ok(shapes.into_iter().reduce(|a, b| a.and(&b)).map(|shape| shape.moved(x, y)))
}

/// Rebuilds the layer's `ClipRect` lists from its tiles, its clip region and any update in progress.
pub fn narrow(os: &mut Context, layer: Ptr<Layer>) -> Result<()> {
    free_narrowed(os, layer)?;
    let allowed = allowed(os, layer)?;
    if !os.get(layer.super_bit_map()).is_null() {
        let (x, y) = origin(os, layer);
        let outside = Shape::from(drawing_bounds(os, layer).moved(x, y)).without(&bounds(os, layer).into());
        for part in allowed.iter().fold(outside, |outside, allowed| outside.and(allowed)).rects() {
            prepend(os, layer.super_clip_rect(), part.moved(-x, -y))?;
        }
    }
    let Some(allowed) = allowed else {
        os.set(layer.clip_rect(), os.get(layer.tiles()));
        return Ok(());
    };
    let tiles: Vec<_> =
        chain(os, os.get(layer.tiles()))?.into_iter().map(|it| (it, Rect::read(os, it.bounds()))).collect();
    let parts = tiles
        .iter()
        .flat_map(|&(tile, area)| allowed.rects().iter().filter_map(move |it| Some((tile, it.meet(area)?))));
    let parts: Vec<_> = parts.take(MAX_RECTANGLES + 1).collect();
    if parts.len() > MAX_RECTANGLES {
        return Err(Fault::out_of_memory(format!("a layer needs over {MAX_RECTANGLES} clipping rectangles")));
    }
    for (tile, part) in parts.into_iter().rev() {
        let clip_rect = prepend(os, layer.clip_rect(), part)?;
        os.set(clip_rect.lobs(), os.get(tile.lobs()));
        os.set(clip_rect.bit_map(), os.get(tile.bit_map()));
        os.set(clip_rect.tile(), tile);
    }
    Ok(())
}
