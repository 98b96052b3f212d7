//! Picture files, told apart by their contents.

mod bmp;
mod ilbm;
mod jpeg;
mod line_colours;
mod png;
mod pnm;

use crate::{Image, Indexed, Palette, PictureError, Result, refuse};

/// The contents of a PNG, BMP, PPM, PGM, PBM, JPEG or IFF ILBM file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PictureFile {
    /// What it shows.
    pub image: Image,
    /// Its palette indices, if it is stored that way, or its levels if it is grey.
    pub indexed: Option<Indexed>,
    /// Its palette, if it has one.
    pub palette: Option<Palette>,
}

type Reader = fn(&[u8]) -> Result<PictureFile>;

impl PictureFile {
    /// No picture within the size limit needs a longer file.
    pub const MAX_BYTES: u64 = 160 << 20;

    /// Whether a file that starts with these bytes is meant to be a picture. 32 bytes are enough.
    pub fn recognises(head: &[u8]) -> bool {
        format(head).is_some()
    }

    /// Decodes a whole file.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        match format(bytes) {
            Some((name, read)) => {
                read(bytes).map_err(|error| PictureError(format!("this {name} cannot be read: {error}")))
            }
            None if bytes.is_empty() => refuse("the file is empty"),
            None => refuse("not a PNG, BMP, PPM, JPEG or IFF ILBM picture"),
        }
    }

    fn from_colours(width: usize, height: usize, pixels: Vec<u32>) -> Result<Self> {
        Ok(Self { image: Image::new(width, height, pixels)?, indexed: None, palette: None })
    }

    fn from_indices(indexed: Indexed, palette: Option<Palette>) -> Self {
        Self { image: indexed.to_image(palette.as_ref()), indexed: Some(indexed), palette }
    }
}

fn format(head: &[u8]) -> Option<(&'static str, Reader)> {
    Some(match head {
        [0x89, b'P', b'N', b'G', ..] => ("PNG", png::read),
        [0xff, 0xd8, 0xff, ..] => ("JPEG", jpeg::read),
        [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, _, 12..=124, 0, 0, 0, ..] => ("BMP", bmp::read),
        [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] => ("PPM", pnm::read),
        [b'F', b'O', b'R', b'M', _, _, _, _, b'I', b'L', b'B', b'M', ..] => ("ILBM", ilbm::read),
        _ => return None,
    })
}

fn rgb(red: u8, green: u8, blue: u8) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

/// Scales a level from 0 to `max` to one from 0 to 255.
fn to_8_bits(level: u32, max: u32) -> u8 {
    ((u64::from(level) * 255 + u64::from(max / 2)) / u64::from(max.max(1))) as u8
}

/// Sample `n` of a row whose samples have 1, 2, 4 or 8 bits.
fn packed_sample(row: &[u8], n: usize, bits: usize) -> u8 {
    row[n * bits / 8] << (n * bits % 8) >> (8 - bits)
}

fn cut_short<T>() -> Result<T> {
    refuse("it is cut short")
}
