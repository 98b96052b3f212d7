//! One plane of pixels, in guest memory or on the host.

use super::rectangles::Rect;
use crate::prelude::*;

/// The most bytes that one call may draw: twice the largest chip RAM.
const MAX_DRAWING_SIZE: i64 = 4 << 20;

/// Stops the run before a wild size can take the host's time or memory.
pub fn check_size(areas: impl IntoIterator<Item = Rect>, planes: usize) -> Result<()> {
    // A row costs the host about as much as 16 more bytes would.
    let bytes = areas.into_iter().map(|area| (i64::from(area.width()) / 8 + 16) * i64::from(area.height()));
    match bytes.sum::<i64>() * planes.max(1) as i64 {
        ..=MAX_DRAWING_SIZE => Ok(()),
        _ => Err(Fault::misuse("the area to be drawn is larger than any bitmap")),
    }
}

/// The top left pixel of a rectangle in a plane of guest memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    /// The word that holds the pixel.
    pub word: Ptr,
    /// From 0 to 15, counting from the left.
    pub bit: i32,
    pub bytes_per_row: i32,
}

impl Window {
    pub fn new(plane: Ptr, bytes_per_row: i32) -> Self {
        Self { word: plane, bit: 0, bytes_per_row }
    }

    pub fn moved(self, dx: i32, dy: i32) -> Self {
        let x = self.bit + dx;
        let bytes = dy.wrapping_mul(self.bytes_per_row).wrapping_add((x >> 4) * 2);
        Self { word: self.word.after(bytes as u32), bit: x & 15, ..self }
    }

    /// The byte that holds the pixel, and the pixel's bit in it.
    pub fn byte(self) -> (Ptr, u8) {
        (self.word.index(self.bit as u32 / 8), 0x80 >> (self.bit % 8))
    }

    /// How many words a row of this width touches.
    pub fn words(self, width: i32) -> usize {
        (self.bit + width + 15) as usize / 16
    }
}

/// A rectangle of bits on the host. All around it are zeros.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stencil {
    pub area: Rect,
    stride: usize,
    words: Vec<u16>,
}

impl Stencil {
    pub fn new(area: Rect) -> Self {
        let stride = (area.width() as usize).div_ceil(16);
        Self { area, stride, words: vec![0; stride * area.height() as usize] }
    }

    /// Each row takes a whole number of words.
    pub fn from_words(area: Rect, words: Vec<u16>) -> Self {
        Self { area, stride: (area.width() as usize).div_ceil(16), words }
    }

    /// Combines it with one of the same area, word by word.
    pub fn zip(mut self, other: &Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        self.words.iter_mut().zip(&other.words).for_each(|(word, &other)| *word = combine(*word, other));
        self
    }

    /// Copies the whole words that hold `area`, whose corner is at `window`.
    pub fn read(os: &Context, window: Window, area: Rect) -> Self {
        let mut stencil = Self::new(Rect { left: area.left - window.bit, ..area });
        let mut bytes = vec![0; stencil.stride * 2];
        for y in 0..area.height() {
            os.board().read_bytes(window.moved(0, y).word.address(), &mut bytes);
            stencil.words[y as usize * stencil.stride..][..stencil.stride]
                .iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(word, &pair)| *word = u16::from_be_bytes(pair));
        }
        stencil
    }

    /// The words that hold `area`, with its corner as their origin.
    pub fn part(&self, area: Rect) -> Self {
        let mut part = Self::new(area.moved(-area.left, -area.top));
        part.words = (area.top..area.bottom).flat_map(|y| self.row(area.left, y, part.stride)).collect();
        part
    }

    /// `count` words, starting at any pixel.
    pub fn row(&self, x: i32, y: i32, count: usize) -> Vec<u16> {
        if y < self.area.top || y >= self.area.bottom {
            return vec![0; count];
        }
        let row = &self.words[(y - self.area.top) as usize * self.stride..][..self.stride];
        let word =
            |index: i32| if index >= 0 && (index as usize) < row.len() { row[index as usize].into() } else { 0_u32 };
        let (first, shift) = ((x - self.area.left) >> 4, (x - self.area.left) & 15);
        (first..first + count as i32)
            .map(|index| ((word(index) << 16 | word(index + 1)) >> (16 - shift)) as u16)
            .collect()
    }

    fn place(&self, x: i32, y: i32) -> Option<(usize, u16)> {
        let (column, row) = ((x - self.area.left) as usize, (y - self.area.top) as usize);
        if self.area.contains(x, y) { Some((row * self.stride + column / 16, 0x8000 >> (column % 16))) } else { None }
    }

    pub fn get(&self, x: i32, y: i32) -> bool {
        self.place(x, y).is_some_and(|(index, bit)| self.words[index] & bit != 0)
    }

    pub fn set(&mut self, x: i32, y: i32, value: bool) {
        if let Some((index, bit)) = self.place(x, y) {
            self.words[index] = self.words[index] & !bit | if value { bit } else { 0 };
        }
    }

    /// Adds the set bits among the first `width` of `words`, all of which must land inside.
    pub fn merge_row(&mut self, x: i32, y: i32, width: i32, words: &[u16]) {
        let (x, row) = ((x - self.area.left) as usize, (y - self.area.top) as usize);
        let row = &mut self.words[row * self.stride..][..self.stride];
        for (index, &word) in words.iter().enumerate() {
            let both = u32::from(word & span_mask(0, width, index as i32)) << (16 - x % 16);
            row[x / 16 + index..].iter_mut().zip([both >> 16, both]).for_each(|(word, bits)| *word |= bits as u16);
        }
    }

    /// Sets the pixels of a row from `left` up to `right`.
    pub fn set_span(&mut self, left: i32, right: i32, y: i32) {
        let Some(span) = self.area.meet(Rect { left, top: y, right, bottom: y + 1 }) else { return };
        let span = span.moved(-self.area.left, -self.area.top);
        for word in span.left / 16..=(span.right - 1) / 16 {
            self.words[span.top as usize * self.stride + word as usize] |= span_mask(span.left, span.right, word);
        }
    }
}

/// The bits of a row's `word` that lie from `left` up to `right`.
pub fn span_mask(left: i32, right: i32, word: i32) -> u16 {
    let from = |x: i32| (0xFFFF_u32 >> (x - 16 * word).clamp(0, 16)) as u16;
    from(left) & !from(right)
}

/// Whether an area is within the limits on drawing, so that a stored state may hold it.
pub fn is_drawable(area: Rect) -> bool {
    [area.left, area.top, area.right, area.bottom].iter().all(|edge| edge.unsigned_abs() < 1 << 26)
        && i64::from(area.width()) * i64::from(area.height()) <= 16 * MAX_DRAWING_SIZE
}

impl crate::stored::Validate for Stencil {
    fn is_valid(&self) -> bool {
        is_drawable(self.area)
            && self.stride == (self.area.width() as usize).div_ceil(16)
            && self.words.len() >= self.stride * self.area.height() as usize
    }
}
