//! The game's picture files: `AmSp` sprite banks (`.VGM`, `.spr`), `ImgA` sprites (`.img`) and `CHAR` fonts (`.FNT`).
//!
//! The layouts come from published descriptions of the disc. [`Format::uncertainties`] says where those disagree.
//!
//! ```
//! use spellbound_libs_shim::art::Art;
//!
//! // One sprite, one byte wide and one row high, of one plane.
//! let art = Art::parse(b"AmSp\0\x01\x80\x01\0\x01\0\x01\0\0\0\0\xa0\0")?;
//! assert_eq!(art.banks[0].sprites[0].indices, [1, 0, 1, 0, 0, 0, 0, 0]);
//! # Ok::<(), spellbound_libs_shim::art::ArtError>(())
//! ```

mod amsp;
mod font;
mod imga;
#[cfg(test)]
mod tests;

/// Far more than the machine's memory could hold. Records can share their data, so a file's size is no limit.
const MAX_PIXELS: usize = 1 << 24;
const MAX_SPRITES: usize = 1 << 16;
const MAX_PLANES: usize = 8;

/// The kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One or more sprite banks.
    AmSp,
    /// A table of sprites, some with several frames.
    ImgA,
    /// A proportional font.
    Font,
}

/// The pictures of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Art {
    /// The kind of file.
    pub format: Format,
    /// A `.VGM` has four, and other files one.
    pub banks: Vec<Bank>,
    /// Bytes at the end that belong to nothing.
    pub left_over: usize,
}

/// A run of sprites.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bank {
    /// Where it starts in the file.
    pub offset: usize,
    /// In the order of the file.
    pub sprites: Vec<Sprite>,
    /// Its 32 colours as $0RGB, if it has any.
    pub palette: Option<Vec<u16>>,
}

/// A sprite, one frame of one, or a glyph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sprite {
    /// Its number in its bank, or a glyph's character code.
    pub number: usize,
    /// Which frame it is, if its number has several.
    pub frame: Option<usize>,
    /// Where its record starts in the file.
    pub offset: usize,
    /// Pixels in a row. An empty place in a bank has none.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Colour planes.
    pub depth: usize,
    /// A palette index for each pixel, row by row.
    pub indices: Vec<u8>,
    /// Whether each pixel is drawn, if it has a mask.
    pub mask: Option<Vec<bool>>,
}

/// Why a file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("byte {offset}: {cause}")]
pub struct ArtError {
    offset: usize,
    cause: String,
}

type Result<T> = std::result::Result<T, ArtError>;

fn refuse<T>(offset: usize, cause: impl Into<String>) -> Result<T> {
    Err(ArtError { offset, cause: cause.into() })
}

impl Format {
    /// Tells a file by its first four bytes.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head.first_chunk()? {
            b"AmSp" => Some(Self::AmSp),
            b"ImgA" => Some(Self::ImgA),
            b"CHAR" => Some(Self::Font),
            _ => None,
        }
    }

    /// What the published descriptions leave open, and what is done about it.
    pub fn uncertainties(self) -> &'static [&'static str] {
        match self {
            Self::AmSp => {
                &["The sources disagree on whether a .VGM's banks have palettes. One is used if it is there."]
            }
            Self::ImgA => &[
                "The sources disagree on what the plane offsets count from. The lowest is taken to lead to the data.",
                "Only one source describes the masks and the sprites with several frames.",
                "The file has no palette.",
            ],
            Self::Font => &["Only one source describes the format. It calls plane 0 the ink and plane 1 the shadow."],
        }
    }
}

impl Art {
    /// Reads a file of any of the formats.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let Some(format) = Format::of(bytes) else { return refuse(0, "it should start with AmSp, ImgA or CHAR") };
        let mut file = File { bytes, pixels: 0, sprites: 0 };
        let (banks, end) = match format {
            Format::AmSp => amsp::banks(&mut file)?,
            Format::ImgA => (vec![imga::bank(&mut file)?], bytes.len()),
            Format::Font => font::bank(&mut file).map(|(bank, end)| (vec![bank], end))?,
        };
        Ok(Self { format, banks, left_over: bytes.len().saturating_sub(end) })
    }
}

/// A file, and how many pixels and sprites have been decoded from it.
struct File<'a> {
    bytes: &'a [u8],
    pixels: usize,
    sprites: usize,
}

/// Where a sprite's bits are. A plane that is not stored is all zeros.
struct Planes {
    row_bytes: usize,
    colours: Vec<Option<usize>>,
    mask: Option<usize>,
}

impl<'a> File<'a> {
    fn take(&self, offset: usize, count: usize, what: &str) -> Result<&'a [u8]> {
        let rest = self.bytes.get(offset..).unwrap_or_default();
        let short = || refuse(offset, format!("{what} needs {count} bytes but only {} are left", rest.len()));
        rest.get(..count).map_or_else(short, Ok)
    }

    fn words(&self, offset: usize, count: usize, what: &str) -> Result<Vec<usize>> {
        Ok(self.take(offset, 2 * count, what)?.as_chunks().0.iter().map(|&it| u16::from_be_bytes(it).into()).collect())
    }

    /// Gives a sprite its pixels.
    fn fill(&mut self, mut sprite: Sprite, planes: &Planes) -> Result<Sprite> {
        let Sprite { width, height, offset, .. } = sprite;
        if planes.colours.len() > MAX_PLANES {
            return refuse(offset, format!("a sprite has up to {MAX_PLANES} planes, not {}", planes.colours.len()));
        }
        (self.pixels, self.sprites) = (self.pixels + width * height, self.sprites + 1);
        if self.pixels > MAX_PIXELS || self.sprites > MAX_SPRITES {
            return refuse(offset, format!("a sprite of {width}x{height} makes the file's pictures too large"));
        }
        let bits = |start: usize| {
            let plane = self.take(start, planes.row_bytes * height, "a sprite's plane")?;
            let bit = move |x: usize, y: usize| plane[y * planes.row_bytes + x / 8] << (x % 8) >= 0x80;
            Ok((0..width * height).map(move |n| bit(n % width, n / width)))
        };
        (sprite.depth, sprite.indices) = (planes.colours.len(), vec![0; width * height]);
        for (plane, start) in planes.colours.iter().enumerate().filter_map(|(plane, start)| Some((plane, (*start)?))) {
            sprite.indices.iter_mut().zip(bits(start)?).for_each(|(index, bit)| *index |= u8::from(bit) << plane);
        }
        sprite.mask = planes.mask.map(bits).transpose()?.map(Iterator::collect);
        Ok(sprite)
    }
}
