//! Flood fill.

use super::canvas::Canvas;
use super::draw_lock::touch;
use super::pixels::pen_at;
use super::raster_types::RastPort;
use super::rect_fill;
use super::rectangles::Rect;
use super::stencil::Stencil;
use crate::prelude::*;

declare! {
    functions {
        -330 Flood(rp: Ptr<RastPort> = A1, mode: u16 = D2, x: i16 = D0, y: i16 = D1) -> i32
            = |os, rp, mode, x: i16, y: i16|
                touch(os, Flood, rp, |os, canvas, _| flood(os, canvas, mode, x.into(), y.into()));
    }
}

/// The pixels that have this pen, or those that do not.
fn matching(os: &Context, canvas: &Canvas, area: Rect, pen: u8, wanted: bool) -> Result<Stencil> {
    let mut open = Stencil::new(area);
    for piece in canvas.within(area)? {
        let (part, words) = (piece.area, (piece.area.width() as usize).div_ceil(16));
        let planes: Vec<_> = piece.planes(0xFF).map(|plane| Stencil::read(os, piece.corner(plane), part)).collect();
        for y in part.top..part.bottom {
            let mut same = vec![0xFFFF; words];
            for (plane, stencil) in planes.iter().enumerate() {
                let flip = if pen >> plane & 1 == 0 { 0xFFFF } else { 0 };
                same.iter_mut().zip(stencil.row(part.left, y, words)).for_each(|(same, word)| *same &= word ^ flip);
            }
            let row: Vec<u16> = same.into_iter().map(|same| if wanted { same } else { !same }).collect();
            open.merge_row(part.left, y, part.width(), &row);
        }
    }
    Ok(open)
}

/// Mode 0 spreads as far as the outline pen, and mode 1 over the pen of the first pixel.
fn flood(os: &mut Context, canvas: &Canvas, mode: u16, x: i32, y: i32) -> Result<i32> {
    let Some(first) = pen_at(os, canvas, x, y).filter(|_| canvas.bounds.contains(x, y)) else { return Ok(0) };
    let area = canvas.visible(canvas.bounds)?;
    let mut open = matching(os, canvas, area, if mode == 0 { os.get(canvas.rp.aol_pen()) } else { first }, mode != 0)?;
    let (mut filled, mut seeds, mut reached) = (Stencil::new(area), vec![(x, y)], Rect::sized(x, y, 1, 1));
    while let Some((x, y)) = seeds.pop() {
        if !open.get(x, y) {
            continue;
        }
        let left = x - (1..).take_while(|step| open.get(x - step, y)).count() as i32;
        let right = x + (0..).take_while(|step| open.get(x + step, y)).count() as i32;
        filled.set_span(left, right, y);
        reached = reached.hull(Rect { left, top: y, right, bottom: y + 1 });
        (left..right).for_each(|x| open.set(x, y, false));
        for y in [y - 1, y + 1] {
            seeds.extend(
                (left..right).filter(|&x| open.get(x, y) && (x == left || !open.get(x - 1, y))).map(|x| (x, y)),
            );
        }
        os.charge(200 + 4 * (right - left) as u32);
    }
    let mut shape = filled.part(reached);
    shape.area = reached;
    rect_fill::through(os, canvas, &shape).map(|()| 1)
}
