//! What a comparison found.

use serde::Serialize;

use super::CompareError;
use super::colour::{at, guns, times_17};
use super::geometry::{Axis, Rect};
use crate::Image;

/// What was undone in one picture before it was compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Treatment {
    /// Its 4-bit guns are times 16, and the other's times 17.
    pub times_16: bool,
    /// The rows that double its lines are darkened or blank.
    pub scanlines: bool,
    /// It was resampled, so each of its pixels may be any blend of the other's around that place.
    pub resampled: bool,
}

/// How two pictures were laid over each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Alignment {
    /// Across, and down.
    pub axes: [Axis; 2],
    /// For the first picture, and the second.
    pub treatments: [Treatment; 2],
    /// False if the pictures have too few edges in common to be placed by them, and were just put middle on middle.
    pub found: bool,
}

/// What became of a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Equal,
    Differs,
    /// The user left it out.
    LeftOut,
    /// The other picture does not show it, and it differs for not being border or blanking.
    Stray,
    /// The other picture does not show it.
    Margin,
}

/// The result. Each pair of values is for the first picture and the second; for a guest, the first is its frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// How the pictures were laid over each other.
    pub alignment: Alignment,
    /// The pixels that they share, at the coarser picture's scale, and the strays.
    pub compared: usize,
    /// How many of those differ. The pictures are equal if none does.
    pub differing: usize,
    /// Pixels that only this picture shows, and that are not border or blanking. They count as differing.
    pub strays: [usize; 2],
    /// Pixels that only this picture shows, and that were found to be border or blanking.
    pub margins: [usize; 2],
    /// Of those, the pixels of a frame that have detail but lie outside the standard display.
    pub overscan: [usize; 2],
    /// Shared pixels that were not compared, because one picture blanks them and the other has plain border.
    pub blanked: usize,
    /// Shared pixels that a region or a mask left out.
    pub left_out: usize,
    /// The most that a gun differs by, among the shared pixels.
    pub largest_difference: u8,
    /// The part of each picture that both show.
    pub overlap: [Rect; 2],
    /// The bounds of the differing pixels in each picture.
    pub bounds: [Option<Rect>; 2],
    /// The pictures have one size, and differ only in that the second's contents have moved by this much.
    pub moved: Option<[f64; 2]>,
    /// The first picture's size, and a verdict for each of its pixels.
    pub(super) size: Rect,
    pub(super) verdicts: Vec<Verdict>,
    /// The first picture's nearest pixels to the second's strays.
    pub(super) beyond: Vec<u32>,
    /// The pictures share so much detail that it cannot be chance.
    pub(super) detailed: bool,
    /// The share of the first picture that its detail spans.
    pub(super) spread: f64,
    /// A margin has something other than border in it, such as black bars.
    pub(super) padded: bool,
}

impl Comparison {
    /// Whether no pixel differs.
    pub fn is_equal(&self) -> bool {
        self.differing == 0 && self.compared > 0
    }

    /// Whether a pixel of the first picture differs.
    pub fn differs(&self, x: usize, y: usize) -> bool {
        self.size.contains(x, y) && matches!(self.verdicts[y * self.size.width + x], Verdict::Differs | Verdict::Stray)
    }

    /// The second picture's colour at a pixel of the first, with its guns widened if they are times 16.
    pub fn counterpart(&self, second: &Image, x: usize, y: usize) -> Option<u32> {
        let [across, down] = self.alignment.axes;
        let colour = at(second, across.pixel(x, second.width)?, down.pixel(y, second.height)?);
        Some(if self.alignment.treatments[1].times_16 { times_17(colour) } else { colour })
    }

    /// The first picture in dim grey, with differences in red, strays in yellow and what was not compared in blue.
    /// A stray of the second picture is shown at the nearest pixel.
    pub fn diff(&self, first: &Image) -> Image {
        const YELLOW: u32 = 0xff_e000;
        let paint = |(verdict, &pixel): (&Verdict, &u32)| {
            let grey = guns(pixel).into_iter().map(u32::from).sum::<u32>() / 8 * 0x01_0101;
            match verdict {
                Verdict::Equal => grey,
                Verdict::Differs => 0xff_0000,
                Verdict::Stray => YELLOW,
                Verdict::LeftOut | Verdict::Margin => grey + 0x40,
            }
        };
        let shades = first.pixels.iter().chain(std::iter::repeat(&0));
        let mut pixels: Vec<u32> = self.verdicts.iter().zip(shades).map(paint).collect();
        self.beyond.iter().for_each(|&index| pixels[index as usize] = YELLOW);
        Image { width: self.size.width, height: self.size.height, pixels }
    }

    /// Lower is closer. Of two that differ alike, the closer is the one with less blanking and margin.
    pub(super) fn rank(&self) -> (bool, usize, usize) {
        (self.compared == 0, self.differing, self.blanked + self.margins[0])
    }

    pub(super) fn require_overlap(self) -> Result<Self, CompareError> {
        match self.compared {
            0 => Err(CompareError("the region and the mask leave no pixel to compare".into())),
            _ => Ok(self),
        }
    }
}
