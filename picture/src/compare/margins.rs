//! Accounts for the part of a picture that the other does not show.
//!
//! Lines are taken off its sides one at a time. Each must carry on the border, or be one colour of padding, or be
//! the grey chequers that stand for blanking. The pixels that do not fit are strays.

use super::colour::{at, distance, is_dark_grey};
use super::geometry::{Axis, Rect, SIDES, Side};
use crate::Image;

type Points = Vec<(usize, usize)>;

pub(super) struct Margins<'a> {
    pub own: &'a Image,
    pub other: &'a Image,
    /// From this picture to the other.
    pub axes: [Axis; 2],
    /// The part that is compared.
    pub inner: Rect,
    pub tolerance: u32,
    /// How many bands of padding each side may have.
    pub max_bands: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Border,
    Padding(u32),
    Chequers,
}

/// The median of some pixels along a line.
pub(super) fn typical_colour(image: &Image, line: Rect) -> u32 {
    let along = |start: usize, length: usize, n: usize| start + (2 * n + 1) * length / 30;
    let mut colours: [u32; 15] =
        std::array::from_fn(|n| at(image, along(line.x, line.width, n), along(line.y, line.height, n)));
    colours.sort_unstable();
    colours[7]
}

impl Margins<'_> {
    /// Reports each stray, and returns whether there was anything but border.
    pub fn strays(&self, mut stray: impl FnMut(usize, usize)) -> bool {
        let (mut left, mut padded) = (Rect::of(self.own), false);
        let mut bands: [Vec<Fill>; 4] = Default::default();
        loop {
            // The line that fits best goes first, so that a corner goes with the side that it belongs to.
            let mut best: Option<(f64, Side, Fill, Points)> = None;
            for side in SIDES.into_iter().filter(|&side| left.room(self.inner, side) > 0) {
                let line = left.split(side).0;
                let (fill, misfits) = self.explain(line, side, &bands[side as usize]);
                let share = misfits.len() as f64 / line.area() as f64;
                if best.as_ref().is_none_or(|best| share < best.0) {
                    best = Some((share, side, fill, misfits));
                }
                if share == 0.0 {
                    break;
                }
            }
            let Some((share, side, fill, misfits)) = best else { return padded };
            let bands = &mut bands[side as usize];
            if share < 0.5 && !bands.last().is_some_and(|&last| self.is_alike(last, fill)) {
                bands.push(fill);
            }
            padded |= fill != Fill::Border;
            misfits.into_iter().for_each(|(x, y)| stray(x, y));
            left = left.split(side).1;
        }
    }

    fn is_alike(&self, a: Fill, b: Fill) -> bool {
        matches!((a, b), (Fill::Padding(a), Fill::Padding(b)) if distance(a, b) <= self.tolerance) || a == b
    }

    fn explain(&self, line: Rect, side: Side, bands: &[Fill]) -> (Fill, Points) {
        let misfits = |fits: &dyn Fn(usize, usize) -> bool| line.points().filter(|&(x, y)| !fits(x, y)).collect();
        let mut best: (Fill, Points) = (Fill::Border, misfits(&|x, y| self.carries_on_border(x, y, side)));
        // Padding lies outside the border, never within it.
        let has_room = bands.len() < self.max_bands && (self.tolerance > 0 || !bands.contains(&Fill::Border));
        let allowed = |fill| has_room || bands.last().is_some_and(|&last| self.is_alike(last, fill));
        let colour = typical_colour(self.own, line);
        if !best.1.is_empty() && allowed(Fill::Padding(colour)) {
            let strays: Points = misfits(&|x, y| distance(at(self.own, x, y), colour) <= self.tolerance);
            if strays.len() < best.1.len() {
                best = (Fill::Padding(colour), strays);
            }
        }
        if best.1.len() > 1
            && allowed(Fill::Chequers)
            && let Some(greys) = self.chequers(line)
        {
            let strays: Points = misfits(&|x, y| greys.contains(&at(self.own, x, y)) && self.is_in_a_square(x, y));
            if strays.len() < best.1.len() {
                best = (Fill::Chequers, strays);
            }
        }
        best
    }

    fn carries_on_border(&self, x: usize, y: usize, side: Side) -> bool {
        let colour = at(self.own, x, y);
        let is = |(x, y): (usize, usize)| distance(at(self.own, x, y), colour) <= self.tolerance;
        let edge = self.inner.nearest(x, y);
        let facing = self.axes[0].pixel(edge.0, self.other.width).zip(self.axes[1].pixel(edge.1, self.other.height));
        if is(edge) || facing.is_some_and(|(x, y)| distance(at(self.other, x, y), colour) <= self.tolerance) {
            return true;
        }
        // The Copper changes the border between one line and the next, so a margin may have the next line's colour
        // on the right, or the last line's on the left.
        let wrapped = match side {
            Side::Left => [1, 2].map(|rows| (usize::MAX, y.saturating_sub(rows))),
            Side::Right => [1, 2].map(|rows| (0, y + rows)),
            _ => return false,
        };
        let in_a_run = [x.wrapping_sub(1), x + 1].into_iter().any(|next| next < self.own.width && is((next, y)));
        in_a_run && wrapped.into_iter().any(|(x, y)| is(self.inner.nearest(x, y)))
    }

    /// The two greys that take turns along a line.
    fn chequers(&self, line: Rect) -> Option<[u32; 2]> {
        let colours: Vec<u32> = line.points().map(|(x, y)| at(self.own, x, y)).collect();
        let mut runs = [0_usize; 256];
        for run in colours.chunk_by(u32::eq).filter(|run| run.len() > 1 && is_dark_grey(run[0])) {
            runs[(run[0] & 0xff) as usize] += 1;
        }
        let mut levels: Vec<usize> = (0..256).filter(|&level| runs[level] >= 8).collect();
        levels.sort_by_key(|&level| std::cmp::Reverse(runs[level]));
        levels.first_chunk().map(|two: &[usize; 2]| two.map(|level| level as u32 * 0x01_0101))
    }

    /// Whether a pixel is one of four alike, as far as the picture goes.
    fn is_in_a_square(&self, x: usize, y: usize) -> bool {
        let alike = |(other_x, other_y): (usize, usize)| {
            !Rect::of(self.own).contains(other_x, other_y) || at(self.own, other_x, other_y) == at(self.own, x, y)
        };
        let square = |far_x: usize, far_y: usize| [(far_x, y), (x, far_y), (far_x, far_y)].into_iter().all(alike);
        [x.wrapping_sub(1), x + 1].into_iter().any(|far_x| square(far_x, y.wrapping_sub(1)) || square(far_x, y + 1))
    }
}
