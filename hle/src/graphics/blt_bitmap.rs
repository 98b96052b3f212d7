//! Copying rectangles between bitmaps and rastports.

use super::blit::{BlitInput, COPY, COPY_INVERTED};
use super::canvas::{Canvas, Piece};
use super::draw_job::DrawJob;
use super::draw_lock::{Guard, draw};
use super::raster_types::{BitMap, RastPort};
use super::rastport::Pens;
use super::rect_fill;
use super::rectangles::{Rect, Shape};
use super::stencil::{Window, check_size};
use crate::layers::types::LAYERSIMPLE;
use crate::layers::{arrange, backfill, clip_rects};
use crate::prelude::*;

type Rp = Ptr<RastPort>;

declare! {
    functions {
        -30 BltBitMap(from: Ptr<BitMap> = A0, from_x: i16 = D0, from_y: i16 = D1, to: Ptr<BitMap> = A1, x: i16 = D2,
            y: i16 = D3, width: i16 = D4, height: i16 = D5, minterm: u8 = D6, mask: u8 = D7) -> i32
            = |os, from, from_x, from_y, to, x, y, width, height, minterm, mask| {
                blt_bit_map(os, from, to, Transfer::new((from_x, from_y), (x, y), (width, height), minterm), mask)
            };
        -396 ScrollRaster(rp: Rp = A1, dx: i16 = D0, dy: i16 = D1, x0: i16 = D2, y0: i16 = D3, x1: i16 = D4,
            y1: i16 = D5) -> ()
            = |os, rp, dx, dy, x0, y0, x1, y1| scroll(os, ScrollRaster, rp, (dx, dy), Rect::corners(x0, y0, x1, y1));
        -552 ClipBlit(from: Rp = A0, from_x: i16 = D0, from_y: i16 = D1, to: Rp = A1, x: i16 = D2, y: i16 = D3,
            width: i16 = D4, height: i16 = D5, minterm: u8 = D6) -> ()
            = |os, from, from_x, from_y, to, x, y, width, height, minterm| {
                clip_blit(os, from, to, Transfer::new((from_x, from_y), (x, y), (width, height), minterm))
            };
        -606 BltBitMapRastPort(from: Ptr<BitMap> = A0, from_x: i16 = D0, from_y: i16 = D1, to: Rp = A1, x: i16 = D2,
            y: i16 = D3, width: i16 = D4, height: i16 = D5, minterm: u8 = D6) -> i32
            = |os, from, from_x, from_y, to, x, y, width, height, minterm| {
                let transfer = Transfer::new((from_x, from_y), (x, y), (width, height), minterm);
                to_rastport(os, BltBitMapRastPort, from, to, transfer)
            };
        -636 BltMaskBitMapRastPort(from: Ptr<BitMap> = A0, from_x: i16 = D0, from_y: i16 = D1, to: Rp = A1, x: i16 = D2,
            y: i16 = D3, width: i16 = D4, height: i16 = D5, minterm: u8 = D6, mask: Ptr = A2) -> i32
            = |os, from, from_x, from_y, to, x, y, width, height, minterm, mask| {
                let transfer = Transfer::new((from_x, from_y), (x, y), (width, height), minterm).through(mask);
                to_rastport(os, BltMaskBitMapRastPort, from, to, transfer)
            };
        -1002 ScrollRasterBF(rp: Rp = A1, dx: i16 = D0, dy: i16 = D1, x0: i16 = D2, y0: i16 = D3, x1: i16 = D4,
            y1: i16 = D5) -> ()
            = |os, rp, dx, dy, x0, y0, x1, y1| scroll(os, ScrollRasterBF, rp, (dx, dy), Rect::corners(x0, y0, x1, y1));
    }
}

/// As a source plane's address, this stands for a plane of all ones.
const ALL_ONES: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Transfer {
    /// The rectangle to be changed, in the destination's coordinates.
    area: Rect,
    /// From the destination's coordinates to the source's.
    shift: (i32, i32),
    minterm: u8,
    /// A plane that is laid out as the source's are.
    mask: Option<Ptr>,
}

impl Transfer {
    pub fn new(from: (i16, i16), to: (i16, i16), size: (i16, i16), minterm: u8) -> Self {
        let shift = (i32::from(from.0) - i32::from(to.0), i32::from(from.1) - i32::from(to.1));
        Self { area: Rect::sized(to.0, to.1, size.0, size.1), shift, minterm, mask: None }
    }

    /// A plain copy between two things that have the same coordinates.
    pub fn in_place(area: Rect) -> Self {
        Self { area, shift: (0, 0), minterm: COPY, mask: None }
    }

    /// Adds a mask. `BltMaskBitMapRastPort` gives two minterms a special meaning, which is applied here.
    pub fn through(self, mask: Ptr) -> Self {
        let minterm = match self.minterm & 0xF0 {
            0xE0 => COPY,
            0x20 => COPY_INVERTED,
            other => other,
        };
        Self { minterm, mask: mask.non_null(), ..self }
    }

    /// Adds the blits to a job, and gives the parts of the destination that have a source.
    pub fn add(self, os: &Context, job: &mut DrawJob, from: &[Piece], to: &[Piece], planes: u8) -> Result<Vec<Rect>> {
        let (dx, dy) = self.shift;
        let to: Vec<_> = to.iter().filter_map(|piece| piece.within(self.area)).collect();
        let pairs = to
            .iter()
            .flat_map(|to| from.iter().filter_map(move |from| Some((from, to.within(from.area.moved(-dx, -dy))?))));
        let pairs: Vec<_> = pairs.take(1 << 18).collect();
        check_size(pairs.iter().map(|(_, to)| to.area), to.first().map_or(0, |to| to.planes(planes).count()))?;
        let mut blits = Vec::new();
        for (from, to) in &pairs {
            let (x, y) = (to.area.left + dx, to.area.top + dy);
            for (plane, _) in to.planes(planes).zip(from.planes(planes)) {
                let source = match from.surface.planes[plane].address() {
                    constant @ (0 | ALL_ONES) => BlitInput::solid(constant != 0),
                    _ => BlitInput::Memory(from.window(plane, x, y)),
                };
                let mut blit = to.blit(plane, source, self.minterm);
                if let Some(mask) = self.mask {
                    let mask = Window::new(mask, from.surface.bytes_per_row.into());
                    blit.mask = BlitInput::Memory(mask.moved(x + from.offset.0, y + from.offset.1));
                }
                blits.push(blit);
            }
        }
        let stored = |piece: &Piece, area: Rect| area.moved(piece.offset.0, piece.offset.1);
        let spoils = |(_, drawn): &(&Piece, Piece), (from, to): &(&Piece, Piece)| {
            drawn.surface.planes.first() == from.surface.planes.first()
                && stored(drawn, drawn.area).meet(stored(from, to.area.moved(dx, dy))).is_some()
        };
        if pairs.len() > 64 || (0..pairs.len()).any(|i| pairs[i + 1..].iter().any(|later| spoils(&pairs[i], later))) {
            job.blit_together(blits);
        } else {
            blits.into_iter().for_each(|blit| job.blit(os, blit));
        }
        Ok(pairs.iter().map(|(_, to)| to.area).collect())
    }
}

pub fn whole(os: &Context, bitmap: Ptr<BitMap>) -> [Piece; 1] {
    [Piece::new(os, Rect::EVERYWHERE, bitmap, (0, 0))]
}

fn blt_bit_map(
    os: &mut Context,
    from: Ptr<BitMap>,
    to: Ptr<BitMap>,
    transfer: Transfer,
    planes: u8,
) -> Result<Flow<i32>> {
    let (from, to, mut job) = (whole(os, from), whole(os, to), DrawJob::default());
    transfer.add(os, &mut job, &from, &to, planes)?;
    job.run(os, to[0].planes(planes).zip(from[0].planes(planes)).count() as i32)
}

fn to_rastport(os: &mut Context, lvo: i16, from: Ptr<BitMap>, to: Rp, transfer: Transfer) -> Result<Flow<i32>> {
    draw(os, lvo, to, |os, canvas, job| transfer.add(os, job, &whole(os, from), &canvas.pieces, canvas.mask).map(|_| 1))
}

fn clip_blit(os: &mut Context, from: Rp, to: Rp, transfer: Transfer) -> Result<Flow<()>> {
    Guard::of(os, ClipBlit, &[from, to]).run(os, |os, job| {
        let (from, to) = (Canvas::of(os, from)?, Canvas::of(os, to)?);
        transfer.add(os, job, &from.pieces, &to.pieces, to.mask).map(drop)
    })
}

fn scroll(os: &mut Context, lvo: i16, rp: Rp, (dx, dy): (i16, i16), area: Rect) -> Result<Flow<()>> {
    draw(os, lvo, rp, |os, canvas, job| {
        let (dx, dy) = (i32::from(dx), i32::from(dy));
        let Some(area) = area.meet(canvas.bounds).filter(|_| (dx, dy) != (0, 0)) else { return Ok(()) };
        let kept = area.meet(area.moved(-dx, -dy)).unwrap_or_default();
        let transfer = Transfer { shift: (dx, dy), ..Transfer::in_place(kept) };
        let copied: Shape = transfer.add(os, job, &canvas.pieces, &canvas.pieces, canvas.mask)?.into_iter().collect();
        let hook = canvas.layer.non_null().map_or(Ptr::NULL, |layer| os.get(layer.back_fill()));
        for &vacated in Shape::from(area).without(&copied).rects() {
            match lvo == ScrollRasterBF {
                true => backfill::erase(os, canvas, job, hook, vacated)?,
                false => rect_fill::solid(os, canvas, job, vacated, Pens::plain(os.get(rp.bg_pen())))?,
            }
        }
        match canvas.layer.non_null().filter(|layer| os.get(layer.flags()) & LAYERSIMPLE != 0) {
            Some(layer) => {
                // Pixels that were scrolled in from a hidden or a damaged part of the layer are damaged.
                let (x, y) = clip_rects::scroll(os, layer);
                let damage = super::region::read(os, os.get(layer.damage_list()))?.moved(x - dx, y - dy);
                let shown: Shape = canvas.within(kept)?.iter().map(|piece| piece.area).collect();
                arrange::add_damage(os, layer, &shown.without(&copied.without(&damage)))
            }
            None => Ok(()),
        }
    })
}
