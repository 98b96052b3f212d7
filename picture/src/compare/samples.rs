//! Scores a placement quickly, on a few hundred edges and a grid of points in each picture.

use super::colour::{at, distance};
use super::geometry::Axis;
use crate::Image;

const EDGES: usize = 500;
const GRID: usize = 16;
/// An edge that the other picture does not reach is worse than one that matches, and better than one that clashes.
const UNCOVERED_EDGE: f64 = 0.55;
const UNCOVERED_POINT: f64 = 0.05;

/// Two neighbours of different colours.
type Edge = [(usize, usize); 2];

pub(super) struct Samples<'a> {
    pub pictures: [&'a Image; 2],
    edges: [Vec<Edge>; 2],
    tolerance: u32,
}

impl<'a> Samples<'a> {
    pub fn new(pictures: [&'a Image; 2], tolerance: u32) -> Self {
        Self { pictures, edges: pictures.map(|picture| edges(picture, tolerance)), tolerance }
    }

    /// Lower is better, and 0 is perfect.
    pub fn cost(&self, axes: [Axis; 2]) -> f64 {
        let mut total = 0.0;
        for from in 0..2 {
            let (axes, picture) = (if from == 0 { axes } else { axes.map(Axis::inverse) }, self.pictures[from]);
            let cost = |difference: u32| {
                let mismatch = if difference <= self.tolerance { 0.0 } else { 0.3 };
                mismatch + f64::from(difference.min(128)) / 160.0
            };
            let edges =
                self.edges[from].iter().map(|edge| self.difference(from, axes, edge).map_or(UNCOVERED_EDGE, cost));
            let spread = |n: usize, length: usize| (2 * n + 1) * length / (2 * GRID);
            let grid = (0..GRID * GRID).map(|n| (spread(n % GRID, picture.width), spread(n / GRID, picture.height)));
            let points = grid.map(|point| self.difference(from, axes, &[point]).map_or(UNCOVERED_POINT, cost));
            total += edges.sum::<f64>() / self.edges[from].len().max(1) as f64;
            total += 0.5 * points.sum::<f64>() / (GRID * GRID) as f64;
        }
        total
    }

    /// The share of one picture's edges that the other has too, taking the picture for which it is higher.
    pub fn agreement(&self, axes: [Axis; 2]) -> f64 {
        let share = |from: usize, axes| {
            let shared = |edge: &&Edge| {
                self.difference(from, axes, *edge).is_some_and(|difference| difference <= self.tolerance)
            };
            self.edges[from].iter().filter(shared).count() as f64 / self.edges[from].len().max(1) as f64
        };
        share(0, axes).max(share(1, axes.map(Axis::inverse)))
    }

    /// Whether nearly all of a handful of one picture's edges are in the other. It gives up early.
    pub fn is_promising(&self, from: usize, axes: [Axis; 2]) -> bool {
        let some = self.edges[from].iter().step_by(self.edges[from].len() / 24 + 1);
        let mut misses =
            some.filter(|edge| self.difference(from, axes, *edge).is_none_or(|difference| difference > self.tolerance));
        self.edges[from].len() >= 24 && misses.nth(1).is_none()
    }

    /// The most that some pixels of one picture differ from the other's, if it has them.
    fn difference(&self, from: usize, [across, down]: [Axis; 2], points: &[(usize, usize)]) -> Option<u32> {
        let (own, other) = (self.pictures[from], self.pictures[1 - from]);
        points.iter().try_fold(0, |most: u32, &(x, y)| {
            let there = at(other, across.pixel(x, other.width)?, down.pixel(y, other.height)?);
            Some(most.max(distance(at(own, x, y), there)))
        })
    }
}

/// An even choice of a picture's edges, in both directions.
fn edges(image: &Image, tolerance: u32) -> Vec<Edge> {
    // A hash picks them, since a stride could fall in step with a pattern.
    let rank = |&[(x, y), (_, before)]: &Edge| {
        let mixed = ((y + before) << 16 | x) as u64 * 0x9e37_79b9;
        (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    };
    let (mut kept, mut limit) = (Vec::new(), u64::MAX);
    for y in 0..image.height {
        for x in 0..image.width {
            for before in [(x.saturating_sub(1), y), (x, y.saturating_sub(1))] {
                let edge = [(x, y), before];
                if distance(at(image, x, y), at(image, before.0, before.1)) > tolerance && rank(&edge) <= limit {
                    kept.push(edge);
                }
            }
        }
        while kept.len() > EDGES {
            limit -= limit / 4;
            kept.retain(|edge| rank(edge) <= limit);
        }
    }
    kept
}
