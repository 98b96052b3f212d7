//! Lines and ellipses.

use super::blit::SETUP_CLOCKS;
use super::canvas::Canvas;
use super::draw_lock::touch;
use super::pixels::plot;
use super::raster_types::{FRST_DOT, RastPort};
use super::rastport::Pens;
use crate::modules::GRAPHICS;
use crate::prelude::*;

type Rp = Ptr<RastPort>;
pub type Point = (i32, i32);

declare! {
    functions {
        -180 DrawEllipse(rp: Rp = A1, x: i16 = D0, y: i16 = D1, a: i16 = D2, b: i16 = D3) -> () = draw_ellipse;
        -246 Draw(rp: Rp = A1, x: i16 = D0, y: i16 = D1) -> () = draw;
        -336 PolyDraw(rp: Rp = A1, count: i16 = D0, points: Ptr<i16> = A0) -> () = poly_draw;
    }
    steps {
        PolyDrawGoesOn(rp: Rp, count: i16, points: Ptr<i16>) -> () = poly_draw;
    }
}

/// The Blitter takes four colour clocks for each pixel of a line.
const DOT_CLOCKS: u32 = 8;

/// The pixels that the Blitter's line mode chooses, both ends included.
pub fn line(from: Point, to: Point) -> impl ExactSizeIterator<Item = Point> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let steps = dx.abs().max(dy.abs());
    let along = move |delta: i32, step: i32| {
        let twice = 2 * i64::from(step) * i64::from(delta.abs()) + i64::from(steps);
        delta.signum() * twice.checked_div(2 * i64::from(steps)).unwrap_or(0) as i32
    };
    (0..steps + 1).map(move |step| (from.0 + along(dx, step), from.1 + along(dy, step)))
}

#[derive(Clone, Copy)]
pub struct Ellipse {
    pub centre: Point,
    pub radii: (i32, i32),
}

impl Ellipse {
    pub fn new(x: i16, y: i16, a: i16, b: i16) -> Self {
        Self { centre: (x.into(), y.into()), radii: (i32::from(a).abs(), i32::from(b).abs()) }
    }

    /// How far a row reaches from the centre, with both radii half a pixel longer; −1 beyond the last row.
    pub fn reach(self, row: i32) -> i32 {
        let [a, b, y] = [2 * self.radii.0 + 1, 2 * self.radii.1 + 1, 2 * row].map(i128::from);
        if y.abs() > b { -1 } else { ((a * a * (b * b - y * y) / (b * b)).isqrt() / 2) as i32 }
    }

    /// Each pixel of the edge, once.
    pub fn outline(self) -> impl Iterator<Item = Point> {
        (-self.radii.1..=self.radii.1).flat_map(move |row| {
            let (outer, next) = (self.reach(row), self.reach(row.abs() + 1));
            let columns = (outer.min(next + 1)..=outer).flat_map(|x| [x, -x].into_iter().take(1 + usize::from(x != 0)));
            columns.map(move |x| (self.centre.0 + x, self.centre.1 + row))
        })
    }
}

/// Draws with the line pattern, whose next bit is `bit`, and gives the bit at the end. The Blitter must be idle.
pub fn stroke(os: &mut Context, canvas: &Canvas, pens: Pens, ends: [Point; 2], bit: u8, first_dot: bool) -> u8 {
    let (pattern, points) = (os.get(canvas.rp.line_ptrn()), line(ends[0], ends[1]));
    let bit_at = |step: usize| bit.wrapping_sub(step as u8) % 16;
    let (last, mut drawn) = (points.len() - 1, 0);
    for (step, point) in points.enumerate().skip(usize::from(!first_dot)) {
        drawn += u32::from(plot(os, canvas, pens, point, pattern >> bit_at(step) & 1 != 0));
    }
    os.charge(2 * SETUP_CLOCKS + canvas.depth() as u32 * (SETUP_CLOCKS / 2 + DOT_CLOCKS * drawn));
    bit_at(last)
}

/// The pixel that a line shares with the one before it is complemented only once.
pub fn draw_to(os: &mut Context, canvas: &Canvas, x: i16, y: i16) {
    let (rp, pens) = (canvas.rp, Pens::of(os, canvas.rp));
    let from = (os.replace(rp.cp_x(), x).into(), os.replace(rp.cp_y(), y).into());
    let first_dot = os.get(rp.flags()) & FRST_DOT != 0 || !pens.complements();
    let bit = stroke(os, canvas, pens, [from, (x.into(), y.into())], os.get(rp.lin_pat_cnt()), first_dot);
    os.set(rp.lin_pat_cnt(), bit);
    os.clear_bits(rp.flags(), FRST_DOT);
}

fn draw(os: &mut Context, rp: Rp, x: i16, y: i16) -> Result<Flow<()>> {
    touch(os, Draw, rp, |os, canvas, _| {
        draw_to(os, canvas, x, y);
        Ok(())
    })
}

fn poly_draw(os: &mut Context, rp: Rp, count: i16, points: Ptr<i16>) -> Flow<()> {
    if count <= 0 {
        return Flow::Done(());
    }
    let call = Call::vector(os.base(&GRAPHICS), Draw).with(Reg::A1, rp);
    let call = call.with(Reg::D0, os.get(points)).with(Reg::D1, os.get(points.index(1)));
    Flow::call(call, PolyDrawGoesOn(rp, count - 1, points.index(2)))
}

pub fn trace_ellipse(os: &mut Context, canvas: &Canvas, pens: Pens, ellipse: Ellipse) {
    for point in ellipse.outline() {
        let planes = if plot(os, canvas, pens, point, true) { canvas.depth() as u32 } else { 0 };
        os.charge(20 + 2 * DOT_CLOCKS * planes);
    }
}

fn draw_ellipse(os: &mut Context, rp: Rp, x: i16, y: i16, a: i16, b: i16) -> Result<Flow<()>> {
    touch(os, DrawEllipse, rp, |os, canvas, _| {
        trace_ellipse(os, canvas, Pens::of(os, rp), Ellipse::new(x, y, a, b));
        Ok(())
    })
}
