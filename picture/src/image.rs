//! Pictures in memory, as colours or as palette indices, and their PNG files.

use png::ColorType;

use crate::write::encode_png;
use crate::{Palette, Result, refuse, validate_size};

/// A picture in true colour.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<u32>,
}

/// A picture as palette indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Indexed {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) depth: usize,
    pub(crate) indices: Vec<u8>,
}

impl Image {
    /// The bit that makes a pixel transparent.
    pub const CLEAR: u32 = 1 << 31;

    /// Takes pixels as 0x00RRGGBB, row by row.
    pub fn new(width: usize, height: usize, pixels: Vec<u32>) -> Result<Self> {
        validate_size(width, height)?;
        if pixels.len() != width * height {
            return refuse(format!("{} pixels do not make a picture of {width}x{height}", pixels.len()));
        }
        Ok(Self { width, height, pixels })
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The pixels as 0x00RRGGBB, perhaps with [`Image::CLEAR`], row by row.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// An 8-bit PNG file. It has an alpha channel only if some pixel is transparent.
    pub fn to_png(&self) -> Vec<u8> {
        let clear = self.pixels.iter().any(|pixel| pixel & Self::CLEAR != 0);
        let (colour, samples) = if clear { (ColorType::Rgba, 4) } else { (ColorType::Rgb, 3) };
        let mut data = Vec::with_capacity(samples * self.pixels.len());
        for pixel in &self.pixels {
            let [_, red, green, blue] = pixel.to_be_bytes();
            data.extend_from_slice(&[red, green, blue, if pixel & Self::CLEAR == 0 { 255 } else { 0 }][..samples]);
        }
        encode_png([self.width, self.height], colour, None, &data)
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.width, self.height)
    }
}

impl Indexed {
    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// One index for each pixel, row by row.
    pub fn indices(&self) -> &[u8] {
        &self.indices
    }

    /// The picture in the colours of a palette, or in greys.
    pub fn to_image(&self, palette: Option<&Palette>) -> Image {
        let colours = Palette::table(palette, self.depth);
        let pixels = self.indices.iter().map(|&index| colours[usize::from(index)]).collect();
        Image { width: self.width, height: self.height, pixels }
    }

    /// An indexed PNG file, which keeps the indices. With no palette it runs from black to white.
    pub fn to_png(&self, palette: Option<&Palette>) -> Vec<u8> {
        let colours = Palette::table(palette, self.depth);
        let guns: Vec<u8> = colours.iter().flat_map(|colour| colour.to_be_bytes().into_iter().skip(1)).collect();
        encode_png([self.width, self.height], ColorType::Indexed, Some(guns), &self.indices)
    }
}
