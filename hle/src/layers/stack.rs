//! Creating, deleting, moving and reordering layers.

use super::LAYERS;
use super::arrange::{self, LayerPlace, arrange, places};
use super::types::*;
use crate::exec::{memory, semaphores};
use crate::graphics::draw_job::DrawJob;
use crate::graphics::draw_lock::Guard;
use crate::graphics::raster_types::{BitMap, RastPort};
use crate::graphics::rastport::init_rast_port;
use crate::graphics::rectangles::Rect;
use crate::graphics::region;
use crate::prelude::*;

type Info = Ptr<LayerInfo>;

declare! {
    functions {
        -36 CreateUpfrontLayer(info: Info = A0, bitmap: Ptr<BitMap> = A1, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2,
            y1: i16 = D3, flags: u16 = D4) -> i32
            = |os, info, bitmap, x0, y0, x1, y1, flags| {
                create(os, CreateUpfrontLayer, info, bitmap, Rect::corners(x0, y0, x1, y1), flags, Ptr::NULL)
            };
        -42 CreateBehindLayer(info: Info = A0, bitmap: Ptr<BitMap> = A1, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2,
            y1: i16 = D3, flags: u16 = D4) -> i32
            = |os, info, bitmap, x0, y0, x1, y1, flags| {
                create(os, CreateBehindLayer, info, bitmap, Rect::corners(x0, y0, x1, y1), flags, Ptr::NULL)
            };
        -48 UpfrontLayer(layer: Ptr<Layer> = A1) -> i32
            = |os, layer| change(os, UpfrontLayer, layer, |os, job| reorder(os, job, layer, Depth::Front));
        -54 BehindLayer(layer: Ptr<Layer> = A1) -> i32
            = |os, layer| change(os, BehindLayer, layer, |os, job| reorder(os, job, layer, Depth::Back));
        -60 MoveLayer(layer: Ptr<Layer> = A1, dx: i16 = D0, dy: i16 = D1) -> i32
            = |os, layer, dx, dy| change(os, MoveLayer, layer, |os, job| move_size_layer(os, job, layer, dx, dy, 0, 0));
        -66 SizeLayer(layer: Ptr<Layer> = A1, dw: i16 = D0, dh: i16 = D1) -> i32
            = |os, layer, dw, dh| change(os, SizeLayer, layer, |os, job| move_size_layer(os, job, layer, 0, 0, dw, dh));
        -72 ScrollLayer(layer: Ptr<Layer> = A1, dx: i16 = D0, dy: i16 = D1) -> i32
            = |os, layer, dx, dy| change(os, ScrollLayer, layer, |os, job| scroll_layer(os, job, layer, dx, dy));
        -90 DeleteLayer(layer: Ptr<Layer> = A1) -> i32 = delete;
        -168 MoveLayerInFrontOf(layer: Ptr<Layer> = A0, other: Ptr<Layer> = A1) -> i32 = |os, layer, other| {
            change(os, MoveLayerInFrontOf, layer, |os, job| reorder(os, job, layer, Depth::InFrontOf(other)))
        };
        -180 MoveSizeLayer(layer: Ptr<Layer> = A0, dx: i16 = D0, dy: i16 = D1, dw: i16 = D2, dh: i16 = D3) -> i32
            = |os, layer, dx, dy, dw, dh| {
                change(os, MoveSizeLayer, layer, |os, job| move_size_layer(os, job, layer, dx, dy, dw, dh))
            };
        -186 CreateUpfrontHookLayer(info: Info = A0, bitmap: Ptr<BitMap> = A1, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2,
            y1: i16 = D3, flags: u16 = D4, hook: Ptr = A3) -> i32
            = |os, info, bitmap, x0, y0, x1, y1, flags, hook| {
                create(os, CreateUpfrontHookLayer, info, bitmap, Rect::corners(x0, y0, x1, y1), flags, hook)
            };
        -192 CreateBehindHookLayer(info: Info = A0, bitmap: Ptr<BitMap> = A1, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2,
            y1: i16 = D3, flags: u16 = D4, hook: Ptr = A3) -> i32
            = |os, info, bitmap, x0, y0, x1, y1, flags, hook| {
                create(os, CreateBehindHookLayer, info, bitmap, Rect::corners(x0, y0, x1, y1), flags, hook)
            };
    }
}

/// Backdrop layers stay behind all others.
#[derive(Clone, Copy)]
enum Depth {
    Front,
    Back,
    InFrontOf(Ptr<Layer>),
}

#[derive(Clone, Copy)]
struct NewLayer {
    bitmap: Ptr<BitMap>,
    bounds: Rect,
    flags: u16,
    hook: Ptr,
    /// Used only with `LAYERSUPER`.
    super_bitmap: Ptr<BitMap>,
    depth: Depth,
}

/// Waits until nobody else has the list or any layer in it.
fn guard(os: &Context, lvo: i16, info: Info) -> Result<Guard> {
    let locks = arrange::layers(os, info)?.into_iter().map(|layer| layer.lock());
    Ok(Guard::new(&LAYERS, lvo, [info.lock()].into_iter().chain(locks).collect()).with_idle_blitter())
}

fn change(
    os: &mut Context,
    lvo: i16,
    layer: Ptr<Layer>,
    body: impl FnOnce(&mut Context, &mut DrawJob) -> Result<bool>,
) -> Result<Flow<i32>> {
    guard(os, lvo, os.get(layer.layer_info()))?.run(os, |os, job| body(os, job).map(i32::from))
}

fn create(
    os: &mut Context,
    lvo: i16,
    info: Info,
    bitmap: Ptr<BitMap>,
    bounds: Rect,
    flags: u16,
    hook: Ptr,
) -> Result<Flow<i32>> {
    let depth = if [CreateBehindLayer, CreateBehindHookLayer].contains(&lvo) { Depth::Back } else { Depth::Front };
    let new = NewLayer { bitmap, bounds, flags, hook, super_bitmap: os.reg(Reg::A2), depth };
    guard(os, lvo, info)?.run(os, |os, job| {
        let layer = create_layer(os, job, info, new)?;
        Ok(layer.unwrap_or_default().address() as i32)
    })
}

/// The layer's own lock is freed with it, so it is waited for but not held.
fn delete(os: &mut Context, layer: Ptr<Layer>) -> Result<Flow<i32>> {
    if layer.is_null() {
        return Ok(Flow::Done(1));
    }
    guard(os, DeleteLayer, os.get(layer.layer_info()))?.run(os, |os, job| {
        let done = delete_layer(os, job, layer)?;
        job.forget(layer.lock());
        Ok(done.into())
    })
}

fn fits(bounds: Rect) -> bool {
    let coordinates = [bounds.left, bounds.top, bounds.right - 1, bounds.bottom - 1, bounds.width(), bounds.height()];
    !bounds.is_empty() && coordinates.into_iter().all(|n| i16::try_from(n).is_ok())
}

fn insert(os: &Context, places: &mut Vec<LayerPlace>, place: LayerPlace, depth: Depth) {
    let is_backdrop = |place: &LayerPlace| os.get(place.layer.flags()) & LAYERBACKDROP != 0;
    let border = places.iter().position(is_backdrop).unwrap_or(places.len());
    let (first, last) = if is_backdrop(&place) { (border, places.len()) } else { (0, border) };
    let index = match depth {
        Depth::Front => first,
        Depth::Back => last,
        Depth::InFrontOf(other) => places.iter().position(|it| it.layer == other).unwrap_or(last).clamp(first, last),
    };
    places.insert(index, place);
}

fn create_layer(os: &mut Context, job: &mut DrawJob, info: Info, new: NewLayer) -> Result<Option<Ptr<Layer>>> {
    let is_super = new.flags & LAYERSUPER != 0;
    if !fits(new.bounds) || is_super && new.super_bitmap.is_null() || arrange::is_full(os, info)? {
        return Ok(None);
    }
    let Some(layer) = memory::allocate_own::<Layer>(os, Layer::SIZE + RastPort::SIZE)? else { return Ok(None) };
    let Some(damage) = region::new_region(os)? else {
        return memory::free(os, layer, Layer::SIZE + RastPort::SIZE).map(|()| None);
    };
    let rp = layer.after::<RastPort>(Layer::SIZE);
    init_rast_port(os, rp);
    os.set(rp.layer(), layer);
    os.set(rp.bit_map(), new.bitmap);
    os.set(layer.rp(), rp);
    os.set(layer.flags(), new.flags & (LAYERSIMPLE | LAYERSMART | LAYERSUPER | LAYERBACKDROP));
    os.set(layer.super_bit_map(), if is_super { new.super_bitmap } else { Ptr::NULL });
    os.set(layer.layer_info(), info);
    os.set(layer.back_fill(), new.hook);
    os.set(layer.damage_list(), damage);
    semaphores::init_semaphore(os, layer.lock());
    for _ in 0..os.get(info.lock_layers_count()) {
        semaphores::attempt(os, layer.lock(), false);
    }
    let mut places = places(os, info)?;
    insert(os, &mut places, LayerPlace { layer, bounds: new.bounds, scroll: (0, 0) }, new.depth);
    arrange(os, job, info, &places)?;
    Ok(Some(layer))
}

/// Lets `edit` change the list, given the layer's place in it. False if the layer is in no list, or `edit` refuses.
fn rearrange(
    os: &mut Context,
    job: &mut DrawJob,
    layer: Ptr<Layer>,
    edit: impl FnOnce(&Context, &mut Vec<LayerPlace>, usize) -> bool,
) -> Result<bool> {
    let info = os.get(layer.layer_info());
    let mut places = places(os, info)?;
    let done = places.iter().position(|place| place.layer == layer).is_some_and(|index| edit(os, &mut places, index));
    if done {
        arrange(os, job, info, &places)?;
    }
    Ok(done)
}

fn delete_layer(os: &mut Context, job: &mut DrawJob, layer: Ptr<Layer>) -> Result<bool> {
    if !rearrange(os, job, layer, |_, places, index| places.remove(index).layer == layer)? {
        return Ok(false);
    }
    os.set(layer.lock().owner(), Ptr::NULL);
    region::dispose_region(os, os.get(layer.damage_list()))?;
    memory::free(os, layer, Layer::SIZE + RastPort::SIZE)?;
    Ok(true)
}

fn reorder(os: &mut Context, job: &mut DrawJob, layer: Ptr<Layer>, depth: Depth) -> Result<bool> {
    rearrange(os, job, layer, |os, places, index| {
        if !matches!(depth, Depth::InFrontOf(other) if other == layer) {
            let place = places.remove(index);
            insert(os, places, place, depth);
        }
        true
    })
}

fn move_size_layer(
    os: &mut Context,
    job: &mut DrawJob,
    layer: Ptr<Layer>,
    dx: i16,
    dy: i16,
    dw: i16,
    dh: i16,
) -> Result<bool> {
    rearrange(os, job, layer, |_, places, index| {
        let moved = places[index].bounds.moved(dx.into(), dy.into());
        places[index].bounds =
            Rect { right: moved.right + i32::from(dw), bottom: moved.bottom + i32::from(dh), ..moved };
        fits(places[index].bounds)
    })
}

/// Without a super bitmap, this moves only what is drawn afterwards.
fn scroll_layer(os: &mut Context, job: &mut DrawJob, layer: Ptr<Layer>, dx: i16, dy: i16) -> Result<bool> {
    let (x, y) = (os.get(layer.scroll_x()).wrapping_add(dx), os.get(layer.scroll_y()).wrapping_add(dy));
    if os.get(layer.super_bit_map()).is_null() {
        os.set(layer.scroll_x(), x);
        os.set(layer.scroll_y(), y);
        return Ok(true);
    }
    rearrange(os, job, layer, |_, places, index| {
        places[index].scroll = (x.into(), y.into());
        true
    })
}
