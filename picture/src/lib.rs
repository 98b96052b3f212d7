//! Picture files, Amiga bitplanes, and the comparison of two captures of one display.
//!
//! [`PictureFile`] reads a file, [`Bitplanes`] decodes memory, and [`Image`] and [`Indexed`] write PNG. A new file
//! format is a module of `read/`, and an arm of the `format` function there. A new order of bits is a [`Layout`].
//!
//! ```
//! use spellbound_picture::{Bitplanes, Palette};
//!
//! let shape: Bitplanes = "16x1x2:interleaved".parse()?;
//! let indexed = shape.decode(&[0xc0, 0x00, 0xa0, 0x00])?;
//! assert_eq!(indexed.indices()[..4], [3, 1, 2, 0]);
//! let png = indexed.to_png(Some(&"000,f00,0f0,00f".parse::<Palette>()?));
//! assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), spellbound_picture::PictureError>(())
//! ```

pub mod compare;
mod image;
mod palette;
mod planar;
mod read;
pub mod rows;
mod write;

pub use image::{Image, Indexed};
pub use palette::Palette;
pub use planar::{Bitplanes, Layout};
pub use read::PictureFile;

const MAX_SIDE: usize = 16_384;
const MAX_PIXELS: usize = 1 << 24;

/// Why some bytes are not a picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PictureError(String);

type Result<T> = std::result::Result<T, PictureError>;

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(PictureError(cause.into()))
}

/// Call this before any allocation whose size a file or a user chose.
fn validate_size(width: usize, height: usize) -> Result<()> {
    if width == 0 || height == 0 {
        return refuse(format!("a picture of {width}x{height} has no pixels"));
    }
    if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
        return refuse(format!(
            "a picture of {width}x{height} is too large: the limit is {MAX_SIDE} on a side and {MAX_PIXELS} pixels"
        ));
    }
    Ok(())
}
