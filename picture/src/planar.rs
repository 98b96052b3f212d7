//! Bitplanes to palette indices.

use std::str::FromStr;

use crate::{Indexed, PictureError, Result, refuse, validate_size};

/// The most bytes that a plane may span.
const MAX_PLANE_BYTES: usize = 1 << 27;

/// The order of a picture's bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// All of plane 0, then all of plane 1.
    #[default]
    Planes,
    /// A row of each plane in turn.
    Interleaved,
    /// A word of each plane in turn, as on the Atari ST.
    Words,
    /// No planes: a byte for each pixel.
    Chunky,
}

/// The shape of a picture in memory. As text it is `WIDTHxHEIGHTxDEPTH[:LAYOUT][:row=BYTES][:plane=BYTES]`, where
/// the layout is `planes`, `interleaved`, `st` or `chunky`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitplanes {
    width: usize,
    height: usize,
    depth: usize,
    layout: Layout,
    /// The bytes that one row of one plane takes.
    row_bytes: usize,
    /// From the start of one plane to the start of the next, if there is a gap between them.
    plane_bytes: Option<usize>,
}

impl Bitplanes {
    /// A picture whose rows are whole words, with no gaps.
    pub fn new(width: usize, height: usize, depth: usize, layout: Layout) -> Result<Self> {
        validate_size(width, height)?;
        if !(1..=8).contains(&depth) {
            return refuse(format!("a picture has 1 to 8 planes, not {depth}"));
        }
        let row_bytes = if layout == Layout::Chunky { width } else { width.div_ceil(16) * 2 };
        Ok(Self { width, height, depth, layout, row_bytes, plane_bytes: None })
    }

    /// Sets the bytes in one row of one plane, for a window into a wider bitmap or for rows of an odd length.
    pub fn with_row_bytes(self, row_bytes: usize) -> Result<Self> {
        let least = match self.layout {
            Layout::Chunky => self.width,
            Layout::Words => self.width.div_ceil(16) * 2,
            _ => self.width.div_ceil(8),
        };
        if !(least..=MAX_PLANE_BYTES / self.height).contains(&row_bytes) {
            let most = MAX_PLANE_BYTES / self.height;
            return refuse(format!("a row of {} pixels takes {least} to {most} bytes, not {row_bytes}", self.width));
        }
        Ok(Self { row_bytes, ..self })
    }

    /// Sets the distance from one plane to the next, in [`Layout::Planes`].
    pub fn with_plane_bytes(self, plane_bytes: usize) -> Result<Self> {
        if self.layout != Layout::Planes || plane_bytes > MAX_PLANE_BYTES {
            return refuse(format!("plane= needs the layout \"planes\", and at most {MAX_PLANE_BYTES} bytes"));
        }
        Ok(Self { plane_bytes: Some(plane_bytes), ..self })
    }

    /// Width, height and depth.
    pub fn dimensions(&self) -> (usize, usize, usize) {
        (self.width, self.height, self.depth)
    }

    /// The bytes from the picture's first to its last.
    pub fn size(&self) -> usize {
        let last_byte = match self.layout {
            Layout::Chunky => (self.height - 1) * self.row_bytes + self.width - 1,
            _ => self.byte_of(self.width - 1, self.height - 1, self.depth - 1),
        };
        last_byte + 1
    }

    /// Reads the picture from the start of some bytes.
    pub fn decode(&self, bytes: &[u8]) -> Result<Indexed> {
        let Self { width, height, depth, .. } = *self;
        if bytes.len() < self.size() {
            let (needed, present) = (self.size(), bytes.len());
            return refuse(format!("{width}x{height}x{depth} needs {needed} bytes, but there are only {present}"));
        }
        let mut indices = vec![0; width * height];
        for (y, row) in indices.chunks_mut(width).enumerate() {
            if self.layout == Layout::Chunky {
                row.copy_from_slice(&bytes[y * self.row_bytes..][..width]);
                continue;
            }
            for (column, eight) in row.chunks_mut(8).enumerate() {
                for plane in 0..depth {
                    let byte = bytes[self.byte_of(8 * column, y, plane)];
                    eight.iter_mut().enumerate().for_each(|(bit, index)| *index |= (byte >> (7 - bit) & 1) << plane);
                }
            }
        }
        let bits_used = indices.iter().max().map_or(0, |index| 8 - index.leading_zeros() as usize);
        Ok(Indexed { width, height, depth: depth.max(bits_used), indices })
    }

    /// The byte and the bit that hold one plane of a pixel.
    pub fn bit_of(&self, x: usize, y: usize, plane: usize) -> (usize, u8) {
        match self.layout {
            Layout::Chunky => (y * self.row_bytes + x, plane as u8),
            _ => (self.byte_of(x, y, plane), 7 - (x % 8) as u8),
        }
    }

    fn byte_of(&self, x: usize, y: usize, plane: usize) -> usize {
        match self.layout {
            Layout::Interleaved => (y * self.depth + plane) * self.row_bytes + x / 8,
            Layout::Words => y * self.depth * self.row_bytes + (x / 16 * self.depth + plane) * 2 + x / 8 % 2,
            _ => plane * self.plane_bytes.unwrap_or(self.height * self.row_bytes) + y * self.row_bytes + x / 8,
        }
    }
}

impl FromStr for Bitplanes {
    type Err = PictureError;

    fn from_str(text: &str) -> Result<Self> {
        let usage = || {
            PictureError(
                "write WIDTHxHEIGHTxDEPTH, then any of :planes, :interleaved, :st, :chunky, :row=BYTES and \
                 :plane=BYTES, such as 320x200x4:interleaved"
                    .into(),
            )
        };
        let number = |digits: &str| {
            let hex = ["0x", "0X", "$"].iter().find_map(|prefix| digits.strip_prefix(prefix));
            let number = hex.map_or_else(|| digits.parse(), |digits| u32::from_str_radix(digits, 16));
            number.map(|number| number as usize).map_err(|_| usage())
        };
        let mut parts = text.split(':');
        let sizes = parts.next().unwrap_or_default().split(['x', 'X']).map(number).collect::<Result<Vec<_>>>()?;
        let [width, height, depth] = sizes[..] else { return Err(usage()) };
        let (mut layout, mut row, mut plane) = (Layout::Planes, None, None);
        for part in parts {
            match part.split_once('=').unwrap_or((part, "")) {
                ("planes" | "planar", "") => layout = Layout::Planes,
                ("interleaved", "") => layout = Layout::Interleaved,
                ("st" | "words", "") => layout = Layout::Words,
                ("chunky", "") => layout = Layout::Chunky,
                ("row", bytes) => row = Some(number(bytes)?),
                ("plane", bytes) => plane = Some(number(bytes)?),
                _ => return Err(usage()),
            }
        }
        let shape = Self::new(width, height, depth, layout)?;
        let shape = row.map_or(Ok(shape), |bytes| shape.with_row_bytes(bytes))?;
        plane.map_or(Ok(shape), |bytes| shape.with_plane_bytes(bytes))
    }
}
