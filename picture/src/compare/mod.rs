//! Compares two pictures of one display that different programs made.
//!
//! The pictures are first laid over each other: scale, offset, scanlines and colour expansion. Then every pixel of
//! both is accounted for. Where they overlap it must equal its counterpart, and elsewhere it must be border or
//! blanking.
//!
//! ```
//! use spellbound_picture::compare::{Options, compare};
//! use spellbound_picture::Image;
//!
//! let a = Image::new(3, 1, vec![0xff0000, 0x0000ff, 0x00ff00])?;
//! let b = Image::new(3, 1, vec![0xff0000, 0x0000fe, 0x00ff00])?;
//! let found = compare(&a, &b, &Options::default())?;
//! assert_eq!((found.compared, found.differing), (3, 1));
//! assert!(found.differs(1, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A pixel that only one picture shows is in that picture's *margin*. If it is neither border nor blanking, it is a
//! *stray*, and counts as differing.
//!
//! | File | Job |
//! |---|---|
//! | `align.rs` | Tries each way in which a capture may have been made. A new way is a field of [`Treatment`]. |
//! | `search.rs`, `profile.rs`, `samples.rs` | Find the scale and the offset |
//! | `colour.rs`, `scanlines.rs` | Undo the expansion of 4-bit guns, and darkened rows |
//! | `verdicts.rs`, `margins.rs`, `blanking.rs` | Judge every pixel once the pictures are aligned |
//! | `closest.rs` | Finds the closest of many frames |

mod align;
mod blanking;
mod closest;
mod colour;
mod comparison;
mod geometry;
mod margins;
mod profile;
mod samples;
mod scanlines;
mod search;
mod verdicts;

pub use closest::{Closest, ClosestFrame};
pub use comparison::{Alignment, Comparison, Treatment};
pub use geometry::{Axis, Rect};

use crate::Image;

/// What the user allows. The default is an exact comparison of everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How far each gun may be off. Any tolerance, even 0, also admits a picture that was resampled to any size.
    pub tolerance: Option<u8>,
    /// The only part of the first picture to compare.
    pub region: Option<Rect>,
    /// Parts of the first picture to leave out.
    pub ignore: Vec<Rect>,
    /// A stencil with the size of either picture. What is transparent in it is left out; or, if nothing is, what is
    /// black.
    pub mask: Option<Image>,
    /// Where the second picture lies on the first, across and down, in place of a search.
    pub placement: Option<[Axis; 2]>,
    /// Where several pixels of one picture lie on one of the other, compares only the first of them.
    pub sample: bool,
    /// The pixels are palette indices, not colours, so the pictures are compared as they stand, corner on corner.
    pub by_indices: bool,
}

/// Why two pictures cannot be compared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CompareError(String);

/// Lays `b` over `a` and counts the pixels that differ. Transparency is not compared.
pub fn compare(a: &Image, b: &Image, options: &Options) -> Result<Comparison, CompareError> {
    options.validate(a, b)?;
    align::best(a, b, options, align::Effort::Thorough).require_overlap()
}

impl Options {
    fn validate(&self, a: &Image, b: &Image) -> Result<(), CompareError> {
        let size = |image: &Image| format!("{}x{}", image.width, image.height);
        let refuse = |cause| Err(CompareError(cause));
        if let Some(region) = self.region.filter(|region| region.within(Rect::of(a)) != *region) {
            return refuse(format!("the region {region} does not lie within the first picture, which is {}", size(a)));
        }
        if let Some(mask) = self.mask.as_ref().filter(|mask| ![a, b].map(Rect::of).contains(&Rect::of(mask))) {
            return refuse(format!("the mask is {}, but must be {} or {}", size(mask), size(a), size(b)));
        }
        if self.placement.is_some_and(|axes| !axes.iter().all(Axis::is_valid)) {
            return refuse("a scale must be from 1/64 to 64, and an offset within a million pixels".into());
        }
        Ok(())
    }

    fn allowed_difference(&self) -> u32 {
        self.tolerance.unwrap_or(0).into()
    }
}
