//! Finds the frame that is closest to a capture, in one pass and in fixed memory.
//!
//! A search for the alignment takes many times longer than a frame does to emulate. So most frames are judged with the
//! alignment of the closest so far, and only a promising one gets a search of its own.

use std::borrow::Cow;

use super::align::{self, Effort};
use super::colour::twelve_bits;
use super::geometry::Rect;
use super::verdicts::judge;
use super::{CompareError, Comparison, Options};
use crate::Image;

/// Until a frame is equal, one new picture in so many gets a search even if it does not look promising.
const SEARCH_EVERY: usize = 16;

/// A search in progress. Offer it each frame in turn.
pub struct Closest<'a> {
    capture: &'a Image,
    options: &'a Options,
    /// The capture, with the treatment of the closest frame's alignment.
    treated: Cow<'a, Image>,
    colours: Vec<f32>,
    nearest_colours: f32,
    previous: Option<Image>,
    pictures: usize,
    best: Option<ClosestFrame>,
}

/// The frame that came closest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClosestFrame {
    /// Its number. Of several that are as close, it is the first.
    pub frame: u64,
    /// The last frame of the unbroken run that shows the same picture.
    pub last_frame: u64,
    /// Its picture.
    pub picture: Image,
    /// The picture against the capture.
    pub comparison: Comparison,
}

impl<'a> Closest<'a> {
    /// Starts a search.
    pub fn new(capture: &'a Image, options: &'a Options) -> Self {
        let (treated, colours) = (Cow::Borrowed(capture), colours_at_edges(capture));
        Self { capture, options, treated, colours, nearest_colours: f32::MAX, previous: None, pictures: 0, best: None }
    }

    /// Considers a frame. Returns whether it is the closest so far.
    pub fn offer(&mut self, frame: u64, picture: Image) -> Result<bool, CompareError> {
        if self.previous.as_ref() == Some(&picture) {
            if let Some(best) = self.best.as_mut().filter(|best| best.last_frame.checked_add(1) == Some(frame)) {
                best.last_frame = frame;
            }
            return Ok(false);
        }
        self.options.validate(&picture, self.capture)?;
        let comparison = self.consider(&picture);
        let is_closest = self.best.as_ref().is_none_or(|best| comparison.rank() < best.comparison.rank());
        if is_closest {
            self.treated = align::treated(self.capture, comparison.alignment.treatments[1], self.options);
            self.best = Some(ClosestFrame { frame, last_frame: frame, picture: picture.clone(), comparison });
        }
        self.previous = Some(picture);
        Ok(is_closest)
    }

    /// Whether a frame is equal, and its run of like pictures is over.
    pub fn is_settled(&self) -> bool {
        self.best
            .as_ref()
            .is_some_and(|best| best.comparison.is_equal() && self.previous.as_ref() != Some(&best.picture))
    }

    /// The closest frame, if any was offered.
    pub fn finish(self) -> Result<Option<ClosestFrame>, CompareError> {
        let Some(mut best) = self.best else { return Ok(None) };
        if !best.comparison.is_equal() {
            best.comparison =
                align::best(&best.picture, self.capture, self.options, Effort::Thorough).require_overlap()?;
        }
        Ok(Some(best))
    }

    fn consider(&mut self, picture: &Image) -> Comparison {
        let difference: f32 = colours_at_edges(picture).iter().zip(&self.colours).map(|(a, b)| (a - b).abs()).sum();
        // Pictures with no colour in common are 2 apart.
        let looks_closest = difference <= self.nearest_colours && difference < 1.9;
        self.nearest_colours = self.nearest_colours.min(difference);
        self.pictures += 1;
        let Some(best) = self.best.as_ref().filter(|best| Rect::of(&best.picture) == Rect::of(picture)) else {
            return align::best(picture, self.capture, self.options, Effort::Quick);
        };
        let alignment = best.comparison.alignment;
        let treated = align::treated(picture, alignment.treatments[0], self.options);
        let held = judge([&treated, &self.treated], alignment, self.options);
        let is_due = !best.comparison.is_equal() && self.pictures.is_multiple_of(SEARCH_EVERY);
        let settled = held.is_equal() && held.blanked == 0 && alignment.found;
        if settled || !(looks_closest || is_due || held.rank() < best.comparison.rank()) {
            return held;
        }
        // The search decides even if the old alignment did better, so that a frame and its screenshot compare alike.
        align::best(picture, self.capture, self.options, Effort::Quick)
    }
}

/// The share of each 12-bit colour among the runs along the rows. It is much the same at any scale and offset.
fn colours_at_edges(image: &Image) -> Vec<f32> {
    let mut counts = vec![0.0; 4096];
    image.pixels.chunk_by(u32::eq).for_each(|run| counts[twelve_bits(run[0])] += 1.0);
    let total: f32 = counts.iter().sum();
    counts.into_iter().map(|count| count / total).collect()
}
