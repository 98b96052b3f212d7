//! Tries the ways in which two pictures of one display may have been made, and keeps the one that fits best.

use std::borrow::Cow;

use super::comparison::{Alignment, Comparison, Treatment};
use super::geometry::{Axis, Rect};
use super::search::Search;
use super::verdicts::judge;
use super::{Options, colour, profile, scanlines};
use crate::Image;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    Quick,
    /// Also looks everywhere for a small crop.
    Thorough,
}

pub(super) fn best(a: &Image, b: &Image, options: &Options, effort: Effort) -> Comparison {
    if options.by_indices || (a == b && options.placement.is_none()) {
        let axes = options.placement.unwrap_or([Axis::SAME; 2]);
        let alignment = Alignment { axes, treatments: Default::default(), found: true };
        return judge([a, b], alignment, options);
    }
    let mut best = in_any_colours([a, b], [false; 2], options, effort);
    if best.is_equal() {
        return best;
    }
    let [restored_a, restored_b] = [a, b].map(|picture| scanlines::restore(picture, options.allowed_difference()));
    // Dark rows that both pictures have are the display's own, unless the pictures come from different programs.
    let both = restored_a.as_ref().zip(restored_b.as_ref()).filter(|_| Rect::of(a) != Rect::of(b));
    let variants = [
        restored_b.as_ref().map(|b| ([a, b], [false, true])),
        restored_a.as_ref().map(|a| ([a, b], [true, false])),
        both.map(|(a, b)| ([a, b], [true, true])),
    ];
    for (pictures, scanlines) in variants.into_iter().flatten() {
        best = closer(best, in_any_colours(pictures, scanlines, options, effort));
    }
    best
}

/// Undoes a picture's scanlines and colour expansion, as [`judge`] needs.
pub(super) fn treated<'a>(image: &'a Image, treatment: Treatment, options: &Options) -> Cow<'a, Image> {
    let restored = treatment.scanlines.then(|| scanlines::restore(image, options.allowed_difference())).flatten();
    let mut image = restored.map_or(Cow::Borrowed(image), Cow::Owned);
    if treatment.times_16 {
        image.to_mut().pixels.iter_mut().for_each(|pixel| *pixel = colour::times_17(*pixel));
    }
    image
}

fn closer(old: Comparison, new: Comparison) -> Comparison {
    if new.compared > 0 && new.differing < old.differing { new } else { old }
}

fn in_any_colours(pictures: [&Image; 2], scanlines: [bool; 2], options: &Options, effort: Effort) -> Comparison {
    let expanded = |times_16: [bool; 2]| {
        let treatments = [0, 1].map(|n| Treatment { times_16: times_16[n], scanlines: scanlines[n], resampled: false });
        let [a, b] = [0, 1].map(|n| treated(pictures[n], Treatment { scanlines: false, ..treatments[n] }, options));
        in_any_place([&a, &b], treatments, options, effort)
    };
    let ways = colour::likely_expansions(pictures[0], pictures[1]);
    let first = expanded(ways[0]);
    ways[1..].iter().fold(first, |best, &way| if best.is_equal() { best } else { closer(best, expanded(way)) })
}

fn in_any_place(pictures: [&Image; 2], treatments: [Treatment; 2], options: &Options, effort: Effort) -> Comparison {
    let placed = |axes: [Axis; 2], found: bool| {
        let mut alignment = Alignment { axes, treatments, found };
        if let Some(picture) = resampled(pictures, axes).filter(|_| options.tolerance.is_some()) {
            alignment.treatments[picture].resampled = true;
        }
        judge(pictures, alignment, options)
    };
    if let Some(axes) = options.placement {
        return placed(axes, true);
    }
    let search = Search::new(pictures, options.allowed_difference(), options.region);
    let sharp = search.sharp(effort == Effort::Thorough);
    if Rect::of(pictures[0]) == Rect::of(pictures[1]) {
        let still = placed([Axis::SAME; 2], true);
        return match sharp.filter(|&axes| axes != [Axis::SAME; 2] && !still.is_equal()) {
            Some(axes) => still_or_moved(pictures[0], still, placed(axes, true)),
            None => still,
        };
    }
    let exact = placed(sharp.unwrap_or_else(|| search.fallback()), sharp.is_some());
    let free = (options.tolerance.is_some() && !exact.is_equal()).then(|| search.free()).flatten();
    // A resampled picture is judged more leniently, so a free scale is chosen only if it does four times better.
    free.map(|axes| placed(axes, true)).filter(|free| 4 * free.differing < exact.differing).unwrap_or(exact)
}

/// Pictures of one size come from one program, so contents that have moved are a difference. The exception is a whole
/// display that has moved on a canvas.
fn still_or_moved(first: &Image, mut still: Comparison, moved: Comparison) -> Comparison {
    let fills_a_canvas = Rect::standard_display(first).is_none() && moved.spread >= 0.5;
    if moved.detailed && (moved.padded || fills_a_canvas) && 4 * moved.differing < still.differing {
        return moved;
    }
    let axes = moved.alignment.axes;
    let only_moved = moved.differing == moved.strays[0] + moved.strays[1] && axes.iter().all(|it| it.scale == 1.0);
    still.moved = only_moved.then(|| axes.map(|axis| axis.offset));
    still
}

/// The picture that has been through a filter, or been stretched unevenly.
fn resampled(pictures: [&Image; 2], axes: [Axis; 2]) -> Option<usize> {
    if axes.iter().all(|axis| axis.scale == 1.0) {
        return None;
    }
    let [a, b] = pictures.map(colour::variety);
    let uneven = !axes.iter().all(|axis| profile::is_sharp_scale(axis.scale));
    let first_is_blurred = a > b || (a == b && Rect::standard_display(pictures[1]).is_some());
    (uneven || a.max(b) >= 3 * a.min(b)).then_some(usize::from(!first_is_blurred))
}
