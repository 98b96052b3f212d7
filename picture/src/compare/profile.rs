//! Guesses one axis at a time, from how much each picture changes between one line and the next.

use super::colour::{RGB, distance};
use super::geometry::Axis;
use crate::Image;

/// The scales at which no pixel is blurred: lores, hires and superhires, and whole multiples of each.
const SHARP_SCALES: [(usize, usize); 11] =
    [(1, 1), (2, 1), (4, 1), (3, 1), (3, 2), (5, 2), (4, 3), (5, 1), (6, 1), (7, 1), (8, 1)];
/// Bounds the work on a very large picture.
const MAX_EDGES: usize = 2048;
const GUESSES: usize = 12;

/// Each sharp scale as a ratio: pixels of the second picture to pixels of the first.
pub(super) fn sharp_scales() -> impl Iterator<Item = (usize, usize)> {
    SHARP_SCALES.into_iter().flat_map(|(more, fewer)| [(more, fewer), (fewer, more)]).skip(1)
}

pub(super) fn is_sharp_scale(scale: f64) -> bool {
    sharp_scales().any(|(second, first)| (scale - second as f64 / first as f64).abs() < 1e-9)
}

/// The strength of the edge before each line, and after the last.
pub(super) struct Profile(Vec<f64>);

impl Profile {
    /// Across, and down.
    pub fn of(image: &Image) -> [Self; 2] {
        let (mut across, mut down) = (vec![0; image.width + 1], vec![0; image.height + 1]);
        let strength = |a: u32, b: u32| if a == b { 0 } else { 2 + distance(a & RGB, b & RGB).min(96) };
        let mut above = &image.pixels[..image.width];
        for (y, row) in image.pixels.chunks(image.width).enumerate() {
            for x in 1..row.len() {
                across[x] += strength(row[x - 1], row[x]);
                down[y] += strength(above[x], row[x]);
            }
            above = row;
        }
        // The root keeps the one long edge of a black surround from outweighing the picture in it.
        [across, down].map(|sums| Self(sums.into_iter().map(|sum| f64::from(sum).sqrt()).collect()))
    }

    fn length(&self) -> usize {
        self.0.len() - 1
    }

    fn edges(&self) -> Vec<(usize, f64)> {
        let mut edges: Vec<_> = self.0.iter().copied().enumerate().filter(|&(_, strength)| strength > 0.0).collect();
        edges.sort_by(|a, b| b.1.total_cmp(&a.1));
        edges.truncate(MAX_EDGES);
        edges
    }

    /// Running sums of squares.
    fn energies(&self, edges: &[(usize, f64)]) -> Vec<f64> {
        let mut sums = vec![0.0; self.0.len() + 1];
        edges.iter().for_each(|&(place, strength)| sums[place + 1] = strength * strength);
        (1..sums.len()).for_each(|place| sums[place] += sums[place - 1]);
        sums
    }

    /// Where the picture, what is inside its surround, and what is inside its border may start, and may end.
    fn landmarks(&self) -> [Vec<f64>; 2] {
        let strongest = self.0.iter().copied().fold(0.0, f64::max);
        let strong: Vec<usize> = (0..self.0.len()).filter(|&place| self.0[place] > 0.3 * strongest).collect();
        let clusters: Vec<&[usize]> = strong.chunk_by(|a, b| b - a <= 3).collect();
        let middle = |cluster: &[usize]| (cluster[0] + cluster[cluster.len() - 1]) as f64 / 2.0;
        let outer =
            |cluster: &[usize], end: usize| if cluster.len() <= 4 { middle(cluster) } else { cluster[end] as f64 };
        let starts = clusters.iter().take(2).map(|cluster| outer(cluster, 0));
        let ends = clusters.iter().rev().take(2).map(|cluster| outer(cluster, cluster.len() - 1));
        [[0.0].into_iter().chain(starts).collect(), [self.length() as f64].into_iter().chain(ends).collect()]
    }

    fn blurred(&self) -> Vec<f64> {
        let near = |place: usize| &self.0[place.saturating_sub(2)..self.0.len().min(place + 3)];
        (0..self.0.len()).map(|place| near(place).iter().map(|it| it * it).sum::<f64>().sqrt()).collect()
    }
}

/// The axis for pictures that offer no clue: the nearest power of two as the scale, with the middles together.
pub(super) fn centred(first: usize, second: usize) -> Axis {
    let misfit = |scale: &f64| (scale * first as f64 / second as f64).ln().abs();
    let scale = [1.0, 2.0, 0.5, 4.0, 0.25].into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(1.0);
    Axis { scale, offset: ((second as f64 - first as f64 * scale) / 2.0).floor() }
}

/// The likeliest axes at sharp scales.
pub(super) fn sharp_guesses(first: &Profile, second: &Profile) -> Vec<Axis> {
    let (edges_1, edges_2) = (first.edges(), second.edges());
    let (energies_1, energies_2) = (first.energies(&edges_1), second.energies(&edges_2));
    let mut scored = Vec::new();
    for (p, q) in sharp_scales() {
        // On a common ruler the first picture's pixels are p long and the second's q.
        let (length_1, length_2) = (first.length() * p, second.length() * q);
        let mut products = vec![0.0; length_1 + length_2 + 1];
        for &(place_1, strength_1) in &edges_1 {
            let products = &mut products[length_1 - place_1 * p..];
            edges_2.iter().for_each(|&(place_2, strength_2)| products[place_2 * q] += strength_1 * strength_2);
        }
        for (shift, &product) in products.iter().enumerate().filter(|&(_, &product)| product > 0.0) {
            let (start_1, start_2) = (length_1.saturating_sub(shift), shift.saturating_sub(length_1));
            let common = (length_1 - start_1).min(length_2 - start_2);
            let inside = |energies: &[f64], start: usize, step: usize| {
                let energy = energies[(start + common).div_ceil(step)] - energies[start / step + 1];
                (energy, energy / energies[energies.len() - 1])
            };
            let (one, two) = (inside(&energies_1, start_1, p), inside(&energies_2, start_2, q));
            let likeness = product / (one.0 * two.0).sqrt() * one.1.max(two.1).sqrt().sqrt();
            let score = likeness + 0.01 * common as f64 / length_1.max(length_2) as f64;
            let axis = Axis { scale: p as f64 / q as f64, offset: (shift as f64 - length_1 as f64) / q as f64 };
            scored.extend(score.is_finite().then_some((score, axis)));
        }
        keep_best(&mut scored, GUESSES);
    }
    let middle = centred(first.length(), second.length());
    let mut guesses = vec![middle];
    // A picture with no edges in this direction can still be placed by its ends.
    for (marks_1, marks_2) in first.landmarks().iter().zip(&second.landmarks()) {
        let pairs = [(0, 0), (0, 1), (1, 0)].into_iter().filter_map(|(i, j)| marks_1.get(i).zip(marks_2.get(j)));
        guesses.extend(pairs.map(|(one, two)| Axis { offset: (two - one * middle.scale).floor(), ..middle }));
    }
    guesses.extend(scored.into_iter().map(|(_, axis)| axis));
    guesses
}

/// The likeliest axes at any scale.
pub(super) fn free_guesses(first: &Profile, second: &Profile) -> Vec<Axis> {
    let (blurred_1, blurred_2) = (first.blurred(), second.blurred());
    let score = |(one, two): ([f64; 2], [f64; 2])| {
        let axis = Axis::through(one, two);
        let under = |(place, &strength): (usize, &f64)| {
            let there = Some(axis.at(place as f64)).filter(|&there| there >= 2.0)?;
            let pair = blurred_2.get(there as usize..there as usize + 3)?;
            Some((strength, pair[0] + (pair[1] - pair[0]) * there.fract()))
        };
        let pairs: Vec<_> = blurred_1.iter().enumerate().filter_map(under).collect();
        let score = correlation(&pairs) * (pairs.len() as f64 / blurred_1.len() as f64).sqrt();
        (axis.is_valid() && score.is_finite()).then_some((score, (one, two)))
    };
    let spans = |[starts, ends]: [Vec<f64>; 2]| -> Vec<[f64; 2]> {
        starts.iter().flat_map(|&start| ends.iter().map(move |&end| [start, end])).filter(|it| it[0] < it[1]).collect()
    };
    let (spans_1, spans_2) = (spans(first.landmarks()), spans(second.landmarks()));
    let mut rough: Vec<_> =
        spans_1.iter().flat_map(|&one| spans_2.iter().map(move |&two| (one, two))).filter_map(score).collect();
    keep_best(&mut rough, 4);
    let mut guesses = vec![Axis::through(spans_1[0], spans_2[0])];
    for (_, (one, two)) in rough {
        let nudged = (0..13 * 13).map(|n| [two[0] + f64::from(n / 13 - 6) / 2.0, two[1] + f64::from(n % 13 - 6) / 2.0]);
        let best = nudged.filter_map(|two| score((one, two))).max_by(|a, b| a.0.total_cmp(&b.0));
        guesses.push(Axis::through(one, two));
        guesses.extend(best.map(|(_, (one, two))| Axis::through(one, two)));
    }
    guesses.retain(Axis::is_valid);
    guesses
}

fn keep_best<T>(scored: &mut Vec<(f64, T)>, count: usize) {
    if scored.len() > count {
        scored.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
        scored.truncate(count);
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
}

/// Pearson's correlation coefficient.
fn correlation(pairs: &[(f64, f64)]) -> f64 {
    let mean = |term: fn(f64, f64) -> f64| pairs.iter().map(|&(a, b)| term(a, b)).sum::<f64>() / pairs.len() as f64;
    let (a, b) = (mean(|a, _| a), mean(|_, b| b));
    (mean(|a, b| a * b) - a * b) / ((mean(|a, _| a * a) - a * a) * (mean(|_, b| b * b) - b * b)).sqrt()
}
