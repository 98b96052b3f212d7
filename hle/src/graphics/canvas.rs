//! Where a rastport's pixels are: in its bitmap, or spread over its layer's clipping rectangles.

use super::bitmap::Surface;
use super::blit::{Blit, BlitInput};
use super::raster_types::{BitMap, RastPort};
use super::rectangles::Rect;
use super::stencil::{Window, check_size};
use crate::layers::clip_rects;
use crate::layers::types::Layer;
use crate::prelude::*;

/// A part of a rastport that is all in one bitmap.
#[derive(Clone, Debug)]
pub struct Piece {
    /// Its bounds, in the rastport's coordinates.
    pub area: Rect,
    pub bitmap: Ptr<BitMap>,
    pub surface: Surface,
    /// From the rastport's coordinates to the bitmap's.
    pub offset: (i32, i32),
}

impl Piece {
    pub fn new(os: &Context, area: Rect, bitmap: Ptr<BitMap>, offset: (i32, i32)) -> Self {
        Self { area, bitmap, surface: Surface::read(os, bitmap), offset }
    }

    pub fn within(&self, area: Rect) -> Option<Self> {
        Some(Self { area: self.area.meet(area)?, ..self.clone() })
    }

    pub fn window(&self, plane: usize, x: i32, y: i32) -> Window {
        self.surface.window(plane, x + self.offset.0, y + self.offset.1)
    }

    pub fn corner(&self, plane: usize) -> Window {
        self.window(plane, self.area.left, self.area.top)
    }

    pub fn planes(&self, mask: u8) -> impl Iterator<Item = usize> + use<> {
        (0..self.surface.planes.len()).filter(move |plane| mask >> plane & 1 != 0)
    }

    pub fn blit(&self, plane: usize, source: BlitInput, minterm: u8) -> Blit {
        Blit::new(self.corner(plane), self.area, source, minterm)
    }
}

pub struct Canvas {
    pub rp: Ptr<RastPort>,
    pub layer: Ptr<Layer>,
    pub pieces: Vec<Piece>,
    /// The bounds of the layer or bitmap, in the rastport's coordinates. Drawing is clipped to them only if there is a
    /// layer.
    pub bounds: Rect,
    /// The planes that may change.
    pub mask: u8,
}

impl Canvas {
    pub fn of(os: &Context, rp: Ptr<RastPort>) -> Result<Self> {
        let (layer, bitmap, mask) = (os.get(rp.layer()), os.get(rp.bit_map()), os.get(rp.mask()));
        let (pieces, bounds) = match layer.non_null() {
            Some(layer) => (clip_rects::pieces(os, layer, bitmap)?, clip_rects::drawing_bounds(os, layer)),
            None if bitmap.is_null() => (Vec::new(), Rect::default()),
            None => (vec![Piece::new(os, Rect::EVERYWHERE, bitmap, (0, 0))], Surface::read(os, bitmap).bounds()),
        };
        Ok(Self { rp, layer, pieces, bounds, mask })
    }

    /// The pieces that hold `area`, cut down to it.
    pub fn within(&self, area: Rect) -> Result<Vec<Piece>> {
        let pieces: Vec<_> = self.pieces.iter().filter_map(|piece| piece.within(area)).collect();
        check_size(pieces.iter().map(|piece| piece.area), self.depth())?;
        Ok(pieces)
    }

    /// The smallest rectangle that holds all of `area` that can be drawn.
    pub fn visible(&self, area: Rect) -> Result<Rect> {
        let hull = self.pieces.iter().filter_map(|piece| piece.area.meet(area)).reduce(Rect::hull).unwrap_or_default();
        check_size([hull], self.depth())?;
        Ok(hull)
    }

    pub fn at(&self, x: i32, y: i32) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.area.contains(x, y))
    }

    pub fn depth(&self) -> usize {
        self.pieces.iter().map(|piece| piece.surface.planes.len()).max().unwrap_or(0)
    }
}
