//! Changing the order, place and size of layers, and moving their pixels to match.
//!
//! The host copies the pixels of every layer that is affected, cuts the layer into new clipping rectangles, and puts
//! the pixels back. An area for which there are none is damage, and is backfilled.

use super::backfill::{self, erase_piece};
use super::clip_rects;
use super::types::*;
use crate::graphics::bitmap::{Surface, alloc_bit_map};
use crate::graphics::blit::{BlitInput, COPY};
use crate::graphics::canvas::Piece;
use crate::graphics::draw_job::DrawJob;
use crate::graphics::raster_types::BitMap;
use crate::graphics::rectangles::{Rect, Shape};
use crate::graphics::region;
use crate::graphics::stencil::{Stencil, check_size};
use crate::prelude::*;

const MAX_LAYERS: usize = 256;

/// From the front to the back.
pub fn layers(os: &Context, info: Ptr<LayerInfo>) -> Result<Vec<Ptr<Layer>>> {
    let walk = std::iter::successors(os.get(info.top_layer()).non_null(), |layer| os.get(layer.back()).non_null());
    let layers: Vec<_> = walk.take(MAX_LAYERS + 1).collect();
    if layers.len() > MAX_LAYERS {
        return Err(Fault::misuse(format!("the layers of {info:?} run in a circle")));
    }
    Ok(layers)
}

pub fn is_full(os: &Context, info: Ptr<LayerInfo>) -> Result<bool> {
    Ok(layers(os, info)?.len() == MAX_LAYERS)
}

pub fn screen_of(os: &Context, layer: Ptr<Layer>) -> Ptr<BitMap> {
    os.get(os.get(layer.rp()).bit_map())
}

/// Where a layer is, or is to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LayerPlace {
    pub layer: Ptr<Layer>,
    pub bounds: Rect,
    pub scroll: (i32, i32),
}

impl LayerPlace {
    pub fn of(os: &Context, layer: Ptr<Layer>) -> Self {
        Self { layer, bounds: clip_rects::bounds(os, layer), scroll: clip_rects::scroll(os, layer) }
    }

    fn origin(&self) -> (i32, i32) {
        (self.bounds.left - self.scroll.0, self.bounds.top - self.scroll.1)
    }
}

pub fn places(os: &Context, info: Ptr<LayerInfo>) -> Result<Vec<LayerPlace>> {
    Ok(layers(os, info)?.into_iter().map(|layer| LayerPlace::of(os, layer)).collect())
}

/// What can be seen of each layer, and of them all, in the screen's coordinates.
fn exposure(os: &Context, places: &[LayerPlace]) -> (Vec<Shape>, Shape) {
    let mut covered = Shape::default();
    let visible = |place: &LayerPlace| {
        let screen = Surface::read(os, screen_of(os, place.layer)).bounds();
        let whole = Shape::from(place.bounds.meet(screen).unwrap_or_default());
        let visible = whole.without(&covered);
        covered = covered.or(&whole);
        visible
    };
    (places.iter().map(visible).collect(), covered)
}

/// Pixels on the host, in the rastport's coordinates.
#[derive(Default)]
struct Picture(Vec<(Rect, Vec<Stencil>)>);

impl Picture {
    fn take(os: &Context, pieces: &[Piece]) -> Result<Self> {
        check_size(pieces.iter().map(|piece| piece.area), pieces.first().map_or(0, |it| it.surface.planes.len()))?;
        let planes = |piece: &Piece| {
            piece.planes(0xFF).map(|plane| Stencil::read(os, piece.corner(plane), piece.area)).collect()
        };
        Ok(Self(pieces.iter().map(|piece| (piece.area, planes(piece))).collect()))
    }

    fn shape(&self) -> Shape {
        self.0.iter().map(|(area, _)| *area).collect()
    }

    fn put(&self, os: &mut Context, piece: &Piece) {
        for (piece, planes) in self.0.iter().filter_map(|(area, planes)| Some((piece.within(*area)?, planes))) {
            for (plane, stencil) in piece.planes(0xFF).zip(planes) {
                piece.blit(plane, BlitInput::Host(stencil.part(piece.area)), COPY).run_on_host(os);
            }
        }
    }
}

fn stored(os: &Context, layer: Ptr<Layer>) -> Result<Vec<Piece>> {
    clip_rects::stored(os, layer, os.get(layer.tiles()), screen_of(os, layer))
}

/// Copies between what is shown of a layer and its super bitmap, if it has one.
pub fn exchange_with_super(os: &mut Context, layer: Ptr<Layer>, to_super: bool) -> Result<()> {
    let Some(bitmap) = os.get(layer.super_bit_map()).non_null() else { return Ok(()) };
    let whole = Piece::new(os, clip_rects::drawing_bounds(os, layer), bitmap, (0, 0));
    let shown = stored(os, layer)?.into_iter().filter(|piece| piece.bitmap != bitmap);
    let shown: Vec<_> = shown.filter_map(|piece| piece.within(whole.area)).collect();
    let kept: Vec<_> = shown.iter().filter_map(|piece| whole.within(piece.area)).collect();
    let (from, to) = if to_super { (shown, kept) } else { (kept, shown) };
    let picture = Picture::take(os, &from)?;
    to.iter().for_each(|piece| picture.put(os, piece));
    Ok(())
}

/// Makes `wanted` the list of layers, from the front to the back. One that is left out has no tiles afterwards.
/// The Blitter must be idle.
pub fn arrange(os: &mut Context, job: &mut DrawJob, info: Ptr<LayerInfo>, wanted: &[LayerPlace]) -> Result<()> {
    let old = places(os, info)?;
    let ((was_visible, was_covered), (visible, covered)) = (exposure(os, &old), exposure(os, wanted));
    let mut changes = Vec::new();
    for (place, visible) in wanted.iter().zip(visible) {
        let before = old.iter().zip(&was_visible).find(|(old, _)| old.layer == place.layer);
        if before == Some((place, &visible)) {
            continue;
        }
        exchange_with_super(os, place.layer, true)?;
        let picture = Picture::take(os, &stored(os, place.layer)?)?;
        let unmoved = before.filter(|(old, _)| old.origin() == place.origin());
        let in_place = unmoved.map_or_else(Shape::default, |(_, was_visible)| was_visible.and(&visible));
        changes.push((place, visible, in_place, picture, before.is_none()));
    }
    for gone in old.iter().filter(|old| wanted.iter().all(|place| place.layer != old.layer)) {
        exchange_with_super(os, gone.layer, true)?;
        clip_rects::free_all(os, gone.layer)?;
    }
    changes.iter().try_for_each(|(place, ..)| clip_rects::free_all(os, place.layer))?;
    link(os, info, wanted);
    for (place, visible, in_place, picture, is_new) in changes {
        cut_tiles(os, wanted, place, &visible)?;
        let lost = restore(os, job, place, &in_place, &picture)?;
        if !is_new {
            add_damage(os, place.layer, &lost)?;
        }
        clip_rects::narrow(os, place.layer)?;
    }
    match old.first() {
        Some(any) => backfill::erase_background(os, job, info, any.layer, &was_covered.without(&covered)),
        None => Ok(()),
    }
}

fn link(os: &mut Context, info: Ptr<LayerInfo>, places: &[LayerPlace]) {
    let (mut link, mut front) = (info.top_layer(), Ptr::NULL);
    for (&LayerPlace { layer, bounds, scroll }, priority) in places.iter().zip(1..) {
        os.set(link, layer);
        os.set(layer.front(), front);
        os.set(layer.priority(), priority);
        bounds.write(os, layer.bounds());
        os.set(layer.width(), bounds.width() as i16);
        os.set(layer.height(), bounds.height() as i16);
        os.set(layer.scroll_x(), scroll.0 as i16);
        os.set(layer.scroll_y(), scroll.1 as i16);
        (link, front) = (layer.back(), layer);
    }
    os.set(link, Ptr::NULL);
}

fn cut_tiles(os: &mut Context, places: &[LayerPlace], place: &LayerPlace, visible: &Shape) -> Result<()> {
    let layer = place.layer;
    let keeps_pixels = os.get(layer.flags()) & (LAYERSIMPLE | LAYERSMART | LAYERSUPER) == LAYERSMART;
    for &hidden in Shape::from(place.bounds).without(visible).rects().iter().rev() {
        let tile = clip_rects::prepend(os, layer.tiles(), hidden)?;
        let cover = places.iter().find(|other| other.bounds.meet(hidden).is_some());
        os.set(tile.lobs(), cover.map_or(layer, |cover| cover.layer));
        if keeps_pixels {
            // Without the memory, the tile is refreshed as a simple layer's would be.
            let (width, depth) = (hidden.right - (hidden.left & !15), os.get(screen_of(os, layer).depth()));
            let bitmap = alloc_bit_map(os, width as u16, hidden.height() as u16, depth, 0)?;
            os.set(tile.bit_map(), bitmap.unwrap_or_default());
        }
    }
    visible.rects().iter().rev().try_for_each(|&shown| clip_rects::prepend(os, layer.tiles(), shown).map(drop))
}

/// Fills a layer's new tiles. Gives what was lost, in the rastport's coordinates.
fn restore(
    os: &mut Context,
    job: &mut DrawJob,
    place: &LayerPlace,
    in_place: &Shape,
    picture: &Picture,
) -> Result<Shape> {
    let (layer, (x, y)) = (place.layer, place.origin());
    let (pieces, in_place) = (stored(os, layer)?, in_place.moved(-x, -y));
    check_size(pieces.iter().map(|piece| piece.area), Surface::read(os, screen_of(os, layer)).planes.len())?;
    let is_super = !os.get(layer.super_bit_map()).is_null();
    let known = if is_super { clip_rects::drawing_bounds(os, layer).into() } else { picture.shape() };
    exchange_with_super(os, layer, false)?;
    for piece in &pieces {
        let changed = Shape::from(piece.area).without(&in_place);
        if !is_super {
            changed.rects().iter().filter_map(|&area| piece.within(area)).for_each(|part| picture.put(os, &part));
        }
        for part in changed.without(&known).rects().iter().filter_map(|&area| piece.within(area)) {
            erase_piece(os, job, layer, &part);
        }
    }
    Ok(if is_super { Shape::default() } else { pieces.iter().map(|it| it.area).collect::<Shape>().without(&known) })
}

/// `lost` is in the rastport's coordinates.
pub fn add_damage(os: &mut Context, layer: Ptr<Layer>, lost: &Shape) -> Result<()> {
    if let Some(damage) = os.get(layer.damage_list()).non_null().filter(|_| !lost.is_empty()) {
        let (x, y) = clip_rects::scroll(os, layer);
        region::write(os, damage, &region::read(os, damage)?.or(&lost.moved(-x, -y)))?;
        os.set_bits(layer.flags(), LAYERREFRESH);
    }
    Ok(())
}
