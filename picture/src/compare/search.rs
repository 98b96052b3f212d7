//! Finds where the second picture lies on the first.

use super::geometry::{Axis, Rect};
use super::profile::{self, Profile};
use super::samples::Samples;
use crate::Image;

/// Unrelated pictures share fewer edges than this, wherever they are laid.
const MIN_AGREEMENT: f64 = 0.3;
/// The most positions that are tried for a small crop.
const MAX_CROP_POSITIONS: usize = 6_000_000;

pub(super) struct Search<'a> {
    samples: Samples<'a>,
    profiles: [[Profile; 2]; 2],
    /// The second picture may be just this part of the first.
    region: Option<Rect>,
}

impl<'a> Search<'a> {
    pub fn new(pictures: [&'a Image; 2], tolerance: u32, region: Option<Rect>) -> Self {
        Self { samples: Samples::new(pictures, tolerance), profiles: pictures.map(Profile::of), region }
    }

    /// The best placement at a scale that blurs nothing, unless even that shows little likeness.
    pub fn sharp(&self, thorough: bool) -> Option<[Axis; 2]> {
        let mut best = self.best_of(profile::sharp_guesses, profile::is_sharp_scale)?;
        if thorough && self.samples.agreement(best) < 0.75 {
            best = self.cheapest([best].into_iter().chain(self.crops()))?;
        }
        (self.samples.agreement(best) >= MIN_AGREEMENT).then_some(best)
    }

    /// The best placement at any scale.
    pub fn free(&self) -> Option<[Axis; 2]> {
        let first = self.samples.pictures[0];
        let mut best = self.best_of(profile::free_guesses, |_| true)?;
        for nudge in [1.0, 1.0, 0.5, 0.5, 0.25, 0.25] {
            for (direction, length) in [first.width as f64, first.height as f64].into_iter().enumerate() {
                let moved = |n: u8| {
                    let (mut axes, axis) = (best, best[direction]);
                    let [start, end] = [n / 3, n % 3].map(|way| (f64::from(way) - 1.0) * nudge);
                    axes[direction] = Axis::through([0.0, length], [axis.offset + start, axis.at(length) + end]);
                    axes
                };
                let nudged = self.cheapest((0..9).map(moved).filter(|axes| axes[direction].is_valid()))?;
                if self.samples.cost(nudged) < 0.97 * self.samples.cost(best) {
                    best = nudged;
                }
            }
        }
        Some(best)
    }

    /// The placement for pictures that offer no clue.
    pub fn fallback(&self) -> [Axis; 2] {
        let [a, b] = self.samples.pictures;
        let filled =
            self.filling_the_region().filter(|axes| axes.iter().all(|axis| profile::is_sharp_scale(axis.scale)));
        filled.unwrap_or([profile::centred(a.width, b.width), profile::centred(a.height, b.height)])
    }

    fn filling_the_region(&self) -> Option<[Axis; 2]> {
        let (region, b) = (self.region?, self.samples.pictures[1]);
        let axis = |start: usize, length: usize, filled_by: usize| {
            Axis::through([start as f64, (start + length) as f64], [0.0, filled_by as f64])
        };
        Some([axis(region.x, region.width, b.width), axis(region.y, region.height, b.height)])
    }

    fn best_of(&self, guess: fn(&Profile, &Profile) -> Vec<Axis>, allowed: fn(f64) -> bool) -> Option<[Axis; 2]> {
        let [across, down] = [0, 1].map(|direction| {
            let filling = self.filling_the_region().map(|axes| axes[direction]);
            let guesses = guess(&self.profiles[0][direction], &self.profiles[1][direction]);
            let mut distinct = Vec::new();
            for axis in filling.into_iter().chain(guesses) {
                if axis.is_valid() && allowed(axis.scale) && !distinct.contains(&axis) {
                    distinct.push(axis);
                }
            }
            distinct
        });
        self.cheapest(across.iter().flat_map(|&across| down.iter().map(move |&down| [across, down])))
    }

    /// The placement with the lowest cost. Of several, it is the first.
    fn cheapest(&self, placements: impl Iterator<Item = [Axis; 2]>) -> Option<[Axis; 2]> {
        placements.map(|axes| (self.samples.cost(axes), axes)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// Places where one picture may have been cut out of the other. A small crop has too few edges for its profiles to
    /// find them.
    fn crops(&self) -> Vec<[Axis; 2]> {
        let mut places = Vec::new();
        for (part, scales) in [1, 0].into_iter().flat_map(|part| [[1, 1], [2, 2], [1, 2]].map(|it| (part, it))) {
            let (small, large) = (self.samples.pictures[part], self.samples.pictures[1 - part]);
            let room = |large: usize, small: usize| (large + 1).saturating_sub(small);
            let corners = Rect::spanning(
                0..room(large.width, small.width * scales[0]),
                0..room(large.height, small.height * scales[1]),
            );
            let axis = |scale: usize, offset: usize| Axis { scale: scale as f64, offset: offset as f64 };
            let all = corners.points().take(MAX_CROP_POSITIONS).map(|(x, y)| [axis(scales[0], x), axis(scales[1], y)]);
            let promising = all.filter(|&axes| self.samples.is_promising(part, axes)).take(64);
            places.extend(promising.map(|axes| if part == 0 { axes } else { axes.map(Axis::inverse) }));
        }
        places
    }
}
