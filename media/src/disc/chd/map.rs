//! Where each hunk is.
//!
//! ```text
//! | length 4 | first hunk's offset 6 | CRC 2 | bits in a length, a hunk number and a parent's unit 3 | 0 | bit stream |
//! ```
//!
//! The stream has a Huffman tree, then every hunk's type in that code with runs, then the fields that each type needs.

use super::{Codec, Header, damaged, read_part};
use crate::blob::{Blob, big_endian};
use crate::error::Result;

/// Types 0 to 3 are the header's codecs.
const STORED: u8 = 4;
/// The same as an earlier hunk: one whose number follows, the last one named, or the one after that.
const COPY: u8 = 5;
const COPY_AGAIN: u8 = 9;
const COPY_NEXT: u8 = 10;
const SHORT_RUN: u8 = 7;
const LONG_RUN: u8 = 8;
const TYPES: usize = 16;
const MAX_CODE_LEN: u8 = 8;

#[derive(Clone, Copy)]
pub(super) struct Hunk {
    pub offset: u64,
    /// With no codec, 0 is a hunk of zeros.
    pub length: u32,
    pub codec: Option<Codec>,
    pub crc: Option<u16>,
}

pub(super) fn read(blob: &Blob, header: &Header) -> Result<Vec<Hunk>> {
    let (count, part) = (header.logical_bytes.div_ceil(header.hunk_bytes), "its map");
    let map = if header.codecs.is_empty() {
        let hunk = |field: &[u8]| {
            let offset = big_endian(field) * header.hunk_bytes;
            Hunk { offset, length: offset.min(header.hunk_bytes) as u32, codec: None, crc: None }
        };
        read_part(blob, header.map_offset, 4 * count, part)?.chunks(4).map(hunk).collect()
    } else {
        let head = read_part(blob, header.map_offset, 16, part)?;
        // No hunk takes more than eight bytes of the stream.
        let stream = read_part(blob, header.map_offset + 16, big_endian(&head[..4]).min(8 * count + 64), part)?;
        let map = unpack(&head, &mut Bits { stream: &stream, at: 0 }, header, count as usize);
        map.ok_or_else(|| damaged(blob, "its map of hunks cannot be unpacked, or fails its checksum"))?
    };
    match map.iter().position(|hunk: &Hunk| hunk.offset + u64::from(hunk.length) > blob.len) {
        Some(number) => {
            Err(blob.error(format!("this CHD is cut short: its {} bytes end before hunk {number} does", blob.len)))
        }
        None => Ok(map),
    }
}

fn unpack(head: &[u8], bits: &mut Bits, header: &Header, count: usize) -> Option<Vec<Hunk>> {
    let (mut map, mut records) = (Vec::<Hunk>::new(), Vec::new());
    let (mut next, mut copied) = (big_endian(&head[4..10]), 0);
    for kind in types(bits, count)? {
        // The checksum is of the records that MAME keeps in memory.
        let (kind, length, offset, crc) = match kind {
            ..=STORED => {
                let codec = if kind == STORED { None } else { Some(*header.codecs.get(usize::from(kind))?) };
                let length = if kind == STORED { header.hunk_bytes as u32 } else { bits.take(head[12].min(24))? };
                let (offset, crc) = (next, bits.take(16)? as u16);
                next += u64::from(length);
                map.push(Hunk { offset, length, codec, crc: Some(crc) });
                (kind, length, offset, crc)
            }
            COPY | COPY_AGAIN | COPY_NEXT => {
                copied =
                    if kind == COPY { bits.take(head[13].min(24))? } else { copied + u32::from(kind == COPY_NEXT) };
                map.push(*map.get(copied as usize)?);
                (COPY, 0, copied.into(), 0)
            }
            _ => return None,
        };
        records.push(kind);
        records.extend(&length.to_be_bytes()[1..]);
        records.extend(&offset.to_be_bytes()[2..]);
        records.extend(crc.to_be_bytes());
    }
    (u64::from(crc16(&records)) == big_endian(&head[10..12])).then_some(map)
}

fn types(bits: &mut Bits, count: usize) -> Option<Vec<u8>> {
    let (codes, mut types) = (codes(bits)?, Vec::new());
    let mut symbol = || {
        let mut code = 0;
        for length in 1..=MAX_CODE_LEN {
            code = code << 1 | bits.take(1)?;
            if let Some(symbol) = codes.iter().position(|&known| known == (length, code)) {
                return Some(symbol);
            }
        }
        None
    };
    while types.len() < count {
        let last = types.last().copied().unwrap_or(0);
        let (kind, times) = match symbol()? as u8 {
            SHORT_RUN => (last, 3 + symbol()?),
            LONG_RUN => (last, 19 + 16 * symbol()? + symbol()?),
            kind => (kind, 1),
        };
        types.resize(count.min(types.len() + times), kind);
    }
    Some(types)
}

/// Each type's length and code. In the list of lengths 1 is an escape, and the longest codes get the lowest numbers.
fn codes(bits: &mut Bits) -> Option<Vec<(u8, u32)>> {
    let mut codes = Vec::new();
    while codes.len() < TYPES {
        let (length, times) = match bits.take(4)? {
            1 => match bits.take(4)? {
                1 => (1, 1),
                length => (length, bits.take(4)? + 3),
            },
            length => (length, 1),
        };
        codes.extend((0..times).map(|_| (length as u8, 0)));
    }
    let mut next = 0;
    for length in (1..=MAX_CODE_LEN).rev() {
        for code in codes.iter_mut().filter(|code| code.0 == length) {
            (code.1, next) = (next, next + 1);
        }
        next /= 2;
    }
    (codes.len() == TYPES).then_some(codes)
}

/// High bits first.
struct Bits<'a> {
    stream: &'a [u8],
    at: usize,
}

impl Bits<'_> {
    fn take(&mut self, count: u8) -> Option<u32> {
        let mut value = 0;
        for _ in 0..count {
            value = value << 1 | u32::from(self.stream.get(self.at / 8)? >> (7 - self.at % 8) & 1);
            self.at += 1;
        }
        Some(value)
    }
}

pub(super) fn crc16(bytes: &[u8]) -> u16 {
    static CCITT: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_IBM_3740);
    CCITT.checksum(bytes)
}
