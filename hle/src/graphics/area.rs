//! Filled polygons and ellipses.

use super::canvas::Canvas;
use super::draw_lock::touch;
use super::lines::{Ellipse, Point};
use super::raster_types::{AREAOUTLINE, AreaInfo, RastPort, TmpRas};
use super::rastport::Pens;
use super::rectangles::Rect;
use super::stencil::Stencil;
use super::{lines, rect_fill};
use crate::prelude::*;

type Rp = Ptr<RastPort>;

declare! {
    functions {
        -186 AreaEllipse(rp: Rp = A1, x: i16 = D0, y: i16 = D1, a: i16 = D2, b: i16 = D3) -> i32
            = |os, rp, x, y, a, b| collect(os, rp, ELLIPSE, &[[x, y], [a, b]]);
        -252 AreaMove(rp: Rp = A1, x: i16 = D0, y: i16 = D1) -> i32 = |os, rp, x, y| collect(os, rp, MOVE, &[[x, y]]);
        -258 AreaDraw(rp: Rp = A1, x: i16 = D0, y: i16 = D1) -> i32 = |os, rp, x, y| collect(os, rp, DRAW, &[[x, y]]);
        -264 AreaEnd(rp: Rp = A1) -> i32 = |os, rp| touch(os, AreaEnd, rp, |os, canvas, _| area_end(os, canvas));
        -282 InitArea(info: Ptr<AreaInfo> = A0, buffer: Ptr<i16> = A1, vectors: i16 = D0) -> () = init_area;
        -468 InitTmpRas(tmp_ras: Ptr<TmpRas> = A0, buffer: Ptr = A1, size: u32 = D0) -> Ptr<TmpRas> = init_tmp_ras;
    }
}

const MOVE: u8 = 0;
const DRAW: u8 = 1;
const ELLIPSE: u8 = 2;
/// The most pixels of outline that one call traces.
const MAX_OUTLINE_LEN: i64 = 1 << 20;

fn init_tmp_ras(os: &mut Context, tmp_ras: Ptr<TmpRas>, buffer: Ptr, size: u32) -> Ptr<TmpRas> {
    os.set(tmp_ras.ras_ptr(), buffer);
    os.set(tmp_ras.size(), size);
    tmp_ras
}

fn init_area(os: &mut Context, info: Ptr<AreaInfo>, buffer: Ptr<i16>, vectors: i16) {
    os.set(info.vctr_tbl(), buffer);
    os.set(info.flag_tbl(), buffer.index(2 * u32::from(vectors as u16)).cast());
    os.set(info.max_count(), vectors);
    set_count(os, info, 0);
}

fn set_count(os: &mut Context, info: Ptr<AreaInfo>, count: u32) {
    os.set(info.count(), count as i16);
    os.set(info.vctr_ptr(), os.get(info.vctr_tbl()).index(2 * count));
    os.set(info.flag_ptr(), os.get(info.flag_tbl()).index(count));
}

/// Adds vectors to the rastport's `AreaInfo`. It gives −1 if there is no room.
fn collect(os: &mut Context, rp: Rp, flag: u8, vectors: &[[i16; 2]]) -> i32 {
    let Some(info) = os.get(rp.area_info()).non_null() else { return -1 };
    let (table, flags, mut count) =
        (os.get(info.vctr_tbl()), os.get(info.flag_tbl()), os.get(info.count()).max(0) as u32);
    if flag != DRAW && count > 0 && os.get(flags.index(count - 1)) == MOVE {
        count -= 1;
    }
    if count as i32 + vectors.len() as i32 > os.get(info.max_count()).into() {
        return -1;
    }
    for (&[x, y], index) in vectors.iter().zip(count..) {
        os.set(table.index(2 * index), x);
        os.set(table.index(2 * index + 1), y);
        os.set(flags.index(index), flag);
    }
    set_count(os, info, count + vectors.len() as u32);
    let [x, y] = vectors[0];
    if flag == MOVE {
        os.set(info.first_x(), x);
        os.set(info.first_y(), y);
    }
    if flag != ELLIPSE {
        os.set(rp.cp_x(), x);
        os.set(rp.cp_y(), y);
    }
    os.charge(100);
    0
}

#[derive(Default)]
struct Figures {
    /// The edges of the closed polygons.
    edges: Vec<[Point; 2]>,
    ellipses: Vec<Ellipse>,
}

impl Figures {
    fn read(os: &Context, info: Ptr<AreaInfo>) -> Self {
        let (table, flags) = (os.get(info.vctr_tbl()), os.get(info.flag_tbl()));
        let vector = |index: u32| {
            (os.get(flags.index(index)), os.get(table.index(2 * index)), os.get(table.index(2 * index + 1)))
        };
        let vectors: Vec<_> = (0..os.get(info.count()).max(0) as u32).map(vector).collect();
        let mut figures = Self::default();
        for run in vectors.chunk_by(|a, b| if a.0 == ELLIPSE { b.0 == ELLIPSE } else { b.0 == DRAW }) {
            if run[0].0 == ELLIPSE {
                let pairs = run.as_chunks().0.iter();
                figures.ellipses.extend(pairs.map(|&[(_, x, y), (_, a, b)]| Ellipse::new(x, y, a, b)));
            } else if run.len() > 1 {
                let corner = |index: usize| (run[index % run.len()].1.into(), run[index % run.len()].2.into());
                figures.edges.extend((0..run.len()).map(|index| [corner(index), corner(index + 1)]));
            }
        }
        figures
    }

    fn boxes(&self) -> impl Iterator<Item = Rect> {
        let dot = |(x, y): Point| Rect::sized(x, y, 1, 1);
        let around =
            |&Ellipse { centre: (x, y), radii: (a, b) }: &Ellipse| Rect::sized(x - a, y - b, 2 * a + 1, 2 * b + 1);
        self.edges.iter().map(move |&[from, to]| dot(from).hull(dot(to))).chain(self.ellipses.iter().map(around))
    }

    /// The filled shape, by the even-odd rule: the edges, and each pixel with an odd number of them to its left.
    fn render(&self, area: Rect) -> Stencil {
        let (mut stencil, mut crossings) = (Stencil::new(area), Vec::new());
        for &[from, to] in &self.edges {
            let (bottom, mut last_row) = (from.1.max(to.1), None);
            for (x, y) in lines::line(from, to) {
                stencil.set(x, y, true);
                if y != bottom && last_row.replace(y) != Some(y) {
                    crossings.push((y, x));
                }
            }
        }
        for ellipse in &self.ellipses {
            ellipse.outline().for_each(|(x, y)| stencil.set(x, y, true));
            let (x, y) = ellipse.centre;
            for (row, reach) in (-ellipse.radii.1..=ellipse.radii.1).map(|row| (row, ellipse.reach(row))) {
                crossings.extend([(y + row, x - reach), (y + row, x + reach)]);
            }
        }
        crossings.sort_unstable();
        crossings.as_chunks().0.iter().for_each(|&[(y, left), (_, right)]| stencil.set_span(left, right, y));
        stencil
    }
}

fn area_end(os: &mut Context, canvas: &Canvas) -> Result<i32> {
    let rp = canvas.rp;
    let Some(info) = os.get(rp.area_info()).non_null() else { return Ok(-1) };
    let figures = Figures::read(os, info);
    set_count(os, info, 0);
    let length: i64 = figures.boxes().map(|area| i64::from(area.width() + area.height())).sum();
    if length > MAX_OUTLINE_LEN {
        return Ok(-1);
    }
    let area = canvas.visible(figures.boxes().reduce(Rect::hull).unwrap_or_default())?;
    // This is the cost of clearing a mask, drawing the edges in it twice, and filling it.
    os.charge(400 * figures.edges.len() as u32 + 10 * length as u32 + (area.width() * area.height()) as u32 * 10 / 16);
    rect_fill::through(os, canvas, &figures.render(area))?;
    if os.get(rp.flags()) & AREAOUTLINE != 0 {
        let pens = Pens { foreground: os.get(rp.aol_pen()), ..Pens::of(os, rp) };
        figures.edges.iter().fold(15, |bit, &ends| lines::stroke(os, canvas, pens, ends, bit, false));
        figures.ellipses.iter().for_each(|&ellipse| lines::trace_ellipse(os, canvas, pens, ellipse));
    }
    Ok(0)
}
