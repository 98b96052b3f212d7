//! Gives a verdict on every pixel of two pictures that have been laid over each other.

use super::colour::{RGB, at, distance, guns};
use super::comparison::{Alignment, Comparison, Verdict};
use super::geometry::{Axis, Cell, Grid, Rect};
use super::margins::Margins;
use super::{Options, blanking};
use crate::Image;

/// The pictures must already have been given the treatments of `alignment`.
pub(super) fn judge(pictures: [&Image; 2], alignment: Alignment, options: &Options) -> Comparison {
    let grid = Grid::new(pictures, alignment.axes);
    let resampled = alignment.treatments.iter().position(|it| it.resampled);
    let cells = match options.by_indices || grid.whole().area() == 0 {
        true => grid.whole(),
        false => blanking::trim(pictures, &grid, options.allowed_difference(), resampled),
    };
    let result = Comparison {
        alignment,
        compared: 0,
        differing: 0,
        strays: [0; 2],
        margins: [0; 2],
        overscan: [0; 2],
        blanked: grid.whole().area() - cells.area(),
        left_out: 0,
        largest_difference: 0,
        overlap: [0, 1].map(|picture| grid.pixels(picture, cells)),
        bounds: [None; 2],
        moved: None,
        size: Rect::of(pictures[0]),
        verdicts: vec![Verdict::Margin; pictures[0].pixels.len()],
        beyond: Vec::new(),
        detailed: false,
        spread: 0.0,
        padded: false,
    };
    let has_clear = options.mask.iter().flat_map(|mask| &mask.pixels).any(|pixel| pixel & Image::CLEAR != 0);
    let mut judge = Judge { pictures, options, resampled, has_clear, result };
    judge.shared(&grid, cells);
    let excusable = !options.by_indices && cells.area() > 0 && judge.is_credible(&grid, cells);
    for picture in 0..2 {
        judge.margin(picture, grid.pixels(picture, grid.whole()), excusable);
    }
    judge.result
}

struct Judge<'a> {
    pictures: [&'a Image; 2],
    options: &'a Options,
    resampled: Option<usize>,
    /// The mask has transparent pixels.
    has_clear: bool,
    result: Comparison,
}

impl Judge<'_> {
    fn shared(&mut self, grid: &Grid, cells: Rect) {
        let Options { region, ignore, mask, .. } = self.options;
        let selective = region.is_some() || !ignore.is_empty() || mask.is_some();
        let (tolerance, width) = (self.options.allowed_difference(), self.pictures[0].width);
        for row in &grid.rows[cells.rows()] {
            for column in &grid.columns[cells.columns()] {
                let corner = |picture: usize| (column[picture].start, row[picture].start);
                let verdict = if selective && (0..2).any(|picture| self.is_left_out(picture, corner(picture))) {
                    self.result.left_out += 1;
                    Verdict::LeftOut
                } else {
                    let difference = self.difference(column, row);
                    self.result.compared += 1;
                    self.result.largest_difference = self.result.largest_difference.max(difference as u8);
                    if difference > tolerance { Verdict::Differs } else { Verdict::Equal }
                };
                if verdict == Verdict::Differs {
                    self.result.differing += 1;
                    for (picture, bounds) in self.result.bounds.iter_mut().enumerate() {
                        let (x, y) = corner(picture);
                        let with_corner = Rect::including(*bounds, x, y);
                        *bounds = Rect::including(with_corner, column[picture].end - 1, row[picture].end - 1);
                    }
                }
                for y in row[0].clone() {
                    column[0].clone().for_each(|x| self.result.verdicts[y * width + x] = verdict);
                }
            }
        }
    }

    /// The most that the pictures differ by in one cell.
    fn difference(&self, column: &Cell, row: &Cell) -> u32 {
        let [a, b] = self.pictures;
        let corners = [at(a, column[0].start, row[0].start), at(b, column[1].start, row[1].start)];
        let mut most = distance(corners[0], corners[1]);
        let part = |picture: usize| Rect::spanning(column[picture].clone(), row[picture].clone());
        if !self.options.sample {
            for picture in (0..2).filter(|&picture| part(picture).area() > 1) {
                let differences = part(picture)
                    .points()
                    .map(|(x, y)| distance(at(self.pictures[picture], x, y), corners[1 - picture]));
                most = differences.fold(most, u32::max);
            }
        }
        match self.resampled {
            Some(blurred) if most > self.options.allowed_difference() => {
                self.difference_from_any_blend(blurred, part(blurred), part(1 - blurred))
            }
            _ => most,
        }
    }

    /// How far some resampled pixels lie outside the range of the pixels that a filter could have mixed into them.
    fn difference_from_any_blend(&self, blurred: usize, pixels: Rect, source: Rect) -> u32 {
        let sharp = self.pictures[1 - blurred];
        let [x, y] = self.axes_from(blurred).map(|axis| if axis.scale == 1.0 { 0 } else { axis.scale.ceil() as usize });
        let columns = source.x.saturating_sub(x)..source.columns().end + x;
        let around = Rect::spanning(columns, source.y.saturating_sub(y)..source.rows().end + y).within(Rect::of(sharp));
        let (mut low, mut high) = ([u8::MAX; 3], [0; 3]);
        for (x, y) in around.points() {
            for (n, gun) in guns(at(sharp, x, y)).into_iter().enumerate() {
                (low[n], high[n]) = (low[n].min(gun), high[n].max(gun));
            }
        }
        let outside = |(n, gun): (usize, u8)| low[n].saturating_sub(gun).max(gun.saturating_sub(high[n]));
        let all = pixels.points().flat_map(|(x, y)| guns(at(self.pictures[blurred], x, y)).into_iter().enumerate());
        all.map(outside).max().unwrap_or(0).into()
    }

    /// Whether the overlap shows that these are two views of one display. If not, all that is outside it differs, since
    /// any two nearly empty pictures can be slid until their few marks meet.
    fn is_credible(&mut self, grid: &Grid, cells: Rect) -> bool {
        let colour = |x: usize, y: usize| at(self.pictures[0], grid.columns[x][0].start, grid.rows[y][0].start);
        let (mut edges, mut span) = (0, None);
        for y in cells.rows().skip(1) {
            for x in cells.columns().skip(1) {
                if colour(x, y) != colour(x - 1, y) || colour(x, y) != colour(x, y - 1) {
                    (edges, span) = (edges + 1, Rect::including(span, x, y));
                }
            }
        }
        let spanned = span.map_or(0, |span| grid.pixels(0, span).area());
        self.result.spread = spanned as f64 / self.pictures[0].pixels.len() as f64;
        self.result.detailed = edges >= 2000 || (edges >= 200 && self.result.spread >= 0.125);
        let [a, b] = [0, 1].map(|n| grid.pixels(n, grid.whole()).area() as f64 / self.pictures[n].pixels.len() as f64);
        let usual_scale = self.result.alignment.axes.iter().all(|axis| (0.45..=2.2).contains(&axis.scale));
        let nested = usual_scale && a.max(b) >= 0.85 && a.min(b) >= 0.5;
        self.result.detailed || nested || self.options.placement.is_some() || self.options.region.is_some()
    }

    /// Judges what only one picture shows. `reached` is the part of it that the other covers, blanking included.
    fn margin(&mut self, picture: usize, reached: Rect, excusable: bool) {
        let (own, inner) = (self.pictures[picture], self.result.overlap[picture]);
        self.result.margins[picture] = own.pixels.len() - inner.area();
        let region = self.options.region;
        let mut stray_all_outside = |whole: Rect, kept: Rect| {
            if whole.within(kept) != whole {
                whole.points().filter(|&(x, y)| !kept.contains(x, y)).for_each(|(x, y)| self.stray(picture, x, y));
            }
        };
        match (region, picture) {
            (Some(region), 0) => return stray_all_outside(region, reached),
            (Some(_), _) => return,
            _ if !excusable => return stray_all_outside(Rect::of(own), inner),
            _ => {}
        }
        let other = self.pictures[1 - picture];
        let display = Rect::standard_display(own).filter(|_| Rect::of(own) != Rect::of(other));
        let max_bands = if self.options.tolerance.is_some() { 8 } else { 2 };
        let margins = Margins {
            own,
            other,
            axes: self.axes_from(picture),
            inner,
            tolerance: self.options.allowed_difference(),
            max_bands,
        };
        // Every program crops the overscan in its own way.
        let padded =
            margins.strays(|x, y| match display.is_some_and(|it| !it.contains(x, y)) && !reached.contains(x, y) {
                true => self.result.overscan[picture] += 1,
                false => self.stray(picture, x, y),
            });
        self.result.padded |= padded;
    }

    fn stray(&mut self, picture: usize, x: usize, y: usize) {
        if self.is_left_out(picture, (x, y)) {
            return;
        }
        let [across, down] = self.axes_from(picture);
        let result = &mut self.result;
        result.compared += 1;
        result.differing += 1;
        result.strays[picture] += 1;
        result.margins[picture] -= 1;
        result.bounds[picture] = Rect::including(result.bounds[picture], x, y);
        if picture == 0 {
            result.verdicts[y * result.size.width + x] = Verdict::Stray;
        } else {
            let (x, y) = result.size.nearest(across.at(x as f64) as usize, down.at(y as f64) as usize);
            result.beyond.push((y * result.size.width + x) as u32);
        }
    }

    fn is_left_out(&self, picture: usize, (x, y): (usize, usize)) -> bool {
        let Options { region, ignore, mask, .. } = self.options;
        let outside = || region.is_some_and(|it| !it.contains(x, y)) || ignore.iter().any(|it| it.contains(x, y));
        let masked = |mask: &Image| {
            let owner = self.pictures.iter().position(|it| Rect::of(it) == Rect::of(mask));
            let pixel = || mask.pixels[y * mask.width + x];
            owner == Some(picture) && if self.has_clear { pixel() & Image::CLEAR != 0 } else { pixel() & RGB == 0 }
        };
        (picture == 0 && outside()) || mask.as_ref().is_some_and(masked)
    }

    /// From one picture to the other.
    fn axes_from(&self, picture: usize) -> [Axis; 2] {
        let axes = self.result.alignment.axes;
        if picture == 0 { axes } else { axes.map(Axis::inverse) }
    }
}
