//! The figures of a comparison.

use serde::Serialize;
use spellbound_picture::compare::{Comparison, Options, Rect, Treatment};

/// The figures of a [`Comparison`], without its verdict on each pixel. Each pair of numbers is across and down.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Whether no pixel differs.
    pub equal: bool,
    /// How many pixels were compared.
    pub compared: usize,
    /// How many of those differ.
    pub differing: usize,
    /// The most that a gun or an index differs by.
    pub largest_difference: u8,
    /// How many shared pixels a region or a mask left out.
    pub left_out: usize,
    /// How many shared pixels are blank in one picture and plain border in the other.
    pub blanked: usize,
    /// False if no edges lined up, so that the pictures were put middle on middle.
    pub aligned: bool,
    /// The second picture's pixels for each of the first's.
    pub scale: [f64; 2],
    /// Where the first picture starts in the second.
    pub offset: [f64; 2],
    /// How far the contents have moved, if that is the only difference.
    pub moved: Option<[f64; 2]>,
    /// The first picture, and the second.
    pub pictures: [PictureSummary; 2],
    /// The tolerance that was allowed.
    #[serde(skip)]
    pub tolerance: Option<u8>,
    /// Whether palette indices were compared, and not colours.
    #[serde(skip)]
    pub compared_indices: bool,
}

/// What a comparison found of one of its pictures.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PictureSummary {
    /// What it is called in text.
    #[serde(skip)]
    pub name: String,
    /// What was undone in it before it was compared.
    #[serde(flatten)]
    pub treatment: Treatment,
    /// The part of it that both pictures show.
    pub overlap: Rect,
    /// The bounds of its pixels that differ.
    pub differences: Option<Rect>,
    /// How many pixels only it shows that are border or blanking.
    pub margin: usize,
    /// How many pixels only it shows that are neither. They count as differing.
    pub strays: usize,
    /// How many pixels of the margin have detail, but lie outside the standard display.
    pub overscan: usize,
}

impl Summary {
    pub(super) fn new(found: &Comparison, options: &Options, names: [&str; 2]) -> Self {
        let picture = |n: usize| PictureSummary {
            name: names[n].into(),
            treatment: found.alignment.treatments[n],
            overlap: found.overlap[n],
            differences: found.bounds[n],
            margin: found.margins[n],
            strays: found.strays[n],
            overscan: found.overscan[n],
        };
        Self {
            equal: found.is_equal(),
            compared: found.compared,
            differing: found.differing,
            largest_difference: found.largest_difference,
            left_out: found.left_out,
            blanked: found.blanked,
            aligned: found.alignment.found,
            scale: found.alignment.axes.map(|axis| axis.scale),
            offset: found.alignment.axes.map(|axis| axis.offset),
            moved: found.moved,
            pictures: [0, 1].map(picture),
            tolerance: options.tolerance,
            compared_indices: options.by_indices,
        }
    }
}
