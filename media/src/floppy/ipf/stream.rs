//! The streams that describe a block's data and its gap, and their encoding as MFM.
//!
//! A stream is a run of elements that ends with a zero byte. An element's first byte has its type in the low five bits,
//! and in the top three how many bytes of length follow. Most elements then have a sample of that length.

use spellbound_amiga::Cell;

use crate::blob::big_endian;

pub(super) type Result<T> = std::result::Result<T, String>;

/// Reads the streams of one track.
pub(super) struct Reader<'a> {
    data: &'a [u8],
    rest: &'a [u8],
    /// How many more elements may be read. Blocks may share a stream, so the size of the data does not limit that.
    budget: usize,
}

/// Bits, with the first in the top of the first byte.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample<'a> {
    bytes: &'a [u8],
    pub len: usize,
}

impl<'a> Reader<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self { data, rest: data, budget: 50_000 }
    }

    pub fn seek(&mut self, offset: u32) {
        self.rest = self.data.get(offset as usize..).unwrap_or_default();
    }

    /// The next element's type and length, or `None` at the end of the stream.
    pub fn element(&mut self) -> Result<Option<(u8, usize)>> {
        self.budget = self.budget.checked_sub(1).ok_or("has too many elements")?;
        let head = self.take(1)?[0];
        let len = big_endian(self.take(usize::from(head >> 5))?).min(1 << 24) as usize;
        Ok((head & 0x1F != 0).then_some((head & 0x1F, len)))
    }

    pub fn sample(&mut self, bits: usize) -> Result<Sample<'a>> {
        Ok(Sample { bytes: self.take(bits.div_ceil(8))?, len: bits })
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        Ok(self.rest.split_off(..count).ok_or("has a stream that runs past its data")?)
    }
}

impl<'a> Sample<'a> {
    pub fn of_byte(byte: &'a u8) -> Self {
        Self { bytes: std::slice::from_ref(byte), len: 8 }
    }

    /// The sample, repeated or cut to `count` bits. An empty sample stands for zeros.
    pub fn repeated(self, count: usize) -> impl DoubleEndedIterator<Item = bool> + use<'a> {
        (0..count)
            .map(move |index| index.checked_rem(self.len).is_some_and(|at| self.bytes[at / 8] << (at % 8) & 0x80 != 0))
    }

    pub fn bits(self) -> impl DoubleEndedIterator<Item = bool> + use<'a> {
        self.repeated(self.len)
    }
}

pub(super) fn cell(bit: bool) -> Cell {
    if bit { Cell::One } else { Cell::Zero }
}

/// Adds data bits to a track, each after its clock bit. A clock bit is set between two zeros.
pub(super) fn encode(track: &mut Vec<Cell>, bits: impl Iterator<Item = bool>) {
    let mut previous = track.last() == Some(&Cell::One);
    for bit in bits {
        track.push(cell(!previous && !bit));
        track.push(cell(bit));
        previous = bit;
    }
}
