//! Rob Northen Compression (ProPack).
//!
//! ```text
//! backwards   | "RNC" | method | size 4 | packed size 4 | stream |
//! forwards    | "RNC" | method | size 4 | packed size 4 | CRC 2 | packed CRC 2 | leeway | chunks | stream |
//! ```
//!
//! Methods 1 and 2 each exist in both forms, under the same signature. The older, backwards form has no checksum.

mod backwards;
mod forwards;

use std::ops::Range;

use crate::blob::big_endian;
use crate::error::{MediaError, Result};

const MAX_SIZE: usize = 64 << 20;
/// The most that one search reads and writes, in the streams that it finds and in those that turn out to be none.
const MAX_WORK: usize = 256 << 20;
const BACKWARDS_HEADER: usize = 12;
const FORWARDS_HEADER: usize = 18;

/// A packed stream and what it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stream {
    /// Where it lies, with its header, in the bytes that were searched.
    pub packed: Range<usize>,
    /// What it unpacks to.
    pub contents: Vec<u8>,
}

/// The method, 1 or 2, if the bytes start with an RNC signature.
pub fn method(bytes: &[u8]) -> Option<u8> {
    if let [b'R', b'N', b'C', method @ (1 | 2), ..] = *bytes { Some(method) } else { None }
}

/// Unpacks the stream at the start of `bytes`, of up to 64 MB. `name` stands for it in errors.
pub fn unpack(name: &str, bytes: &[u8]) -> Result<Stream> {
    let unpacked = Header::read(bytes).and_then(|header| header.unpack(bytes));
    unpacked.map_err(|cause| MediaError::new(name, cause))
}

/// Every stream in a file, in order, wherever it starts. Bytes that only look like one are passed over, unless they
/// start the file.
pub fn streams(name: &str, bytes: &[u8]) -> Result<Vec<Stream>> {
    let mut found: Vec<_> = method(bytes).map(|_| unpack(name, bytes)).transpose()?.into_iter().collect();
    let (mut at, mut work) = (found.first().map_or(0, |first| first.packed.end), 0);
    while let Some(skip) = bytes[at..].windows(4).position(|head| method(head).is_some()) {
        let start = at + skip;
        at = start + 4;
        let Ok(header) = Header::read(&bytes[start..]) else { continue };
        work += header.size + header.packed_size;
        if work > MAX_WORK {
            return Err(MediaError::new(name, "too large: its RNC streams come to more than 256 MB"));
        }
        if let Ok(stream) = header.unpack(&bytes[start..]) {
            at = start + stream.packed.end;
            found.push(Stream { packed: start..at, ..stream });
        }
    }
    Ok(found)
}

struct Header {
    method: u8,
    size: usize,
    packed_size: usize,
}

impl Header {
    fn read(bytes: &[u8]) -> std::result::Result<Self, String> {
        let method = method(bytes).ok_or("not an RNC stream")?;
        let head = bytes.get(..BACKWARDS_HEADER).ok_or("this RNC stream is cut short in its header")?;
        let (size, packed_size) = (big_endian(&head[4..8]) as usize, big_endian(&head[8..]) as usize);
        let held = bytes.len() - BACKWARDS_HEADER;
        if size > MAX_SIZE {
            Err(format!("too large: this RNC stream unpacks to {size} bytes, and the most is 64 MB"))
        } else if packed_size > held {
            Err(format!("this RNC stream is cut short: it has {held} of its {packed_size} bytes"))
        } else if size == 0 {
            Err("this RNC stream is empty".to_owned())
        } else {
            Ok(Self { method, size, packed_size })
        }
    }

    fn unpack(&self, bytes: &[u8]) -> std::result::Result<Stream, String> {
        static ARC: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_ARC);
        let has_crc = |data: &[u8], at: usize| u64::from(ARC.checksum(data)) == big_endian(&bytes[at..at + 2]);
        let stream = |header: usize| bytes.get(header..header + self.packed_size);
        let found = |header, contents| Stream { packed: 0..header + self.packed_size, contents };
        let forwards = || {
            let contents =
                forwards::unpack(stream(FORWARDS_HEADER).filter(|it| has_crc(it, 14))?, self.method, self.size)?;
            has_crc(&contents, 12).then(|| found(FORWARDS_HEADER, contents))
        };
        let backwards =
            || Some(found(BACKWARDS_HEADER, backwards::unpack(stream(BACKWARDS_HEADER)?, self.method, self.size)?));
        forwards().or_else(backwards).ok_or_else(|| "this RNC stream is damaged, or locked with a key".to_owned())
    }
}

/// Bytes as they are unpacked, never more than were declared.
struct Output {
    bytes: Vec<u8>,
    size: usize,
}

impl Output {
    fn new(size: usize) -> Self {
        Self { bytes: Vec::new(), size }
    }

    fn room(&self) -> usize {
        self.size - self.bytes.len()
    }

    fn literals<'a>(&mut self, count: usize, input: &mut impl Iterator<Item = &'a u8>) -> Option<()> {
        let room = self.room().checked_sub(count)?;
        self.bytes.extend(input.take(count));
        (self.room() == room).then_some(())
    }

    fn repeat(&mut self, distance: usize, count: usize) -> Option<()> {
        let from = self.bytes.len().checked_sub(distance).filter(|_| count <= self.room())?;
        let end = self.bytes.len() + count;
        while self.bytes.len() < end {
            self.bytes.extend_from_within(from..self.bytes.len().min(from + end - self.bytes.len()));
        }
        Some(())
    }
}

/// Bits, high ones first, in bytes that lie among the literals. The next is fetched only when a bit is wanted.
struct Bits<I> {
    input: I,
    byte: u8,
    left: u32,
}

impl<'a, I: Iterator<Item = &'a u8>> Bits<I> {
    fn byte(&mut self) -> Option<usize> {
        self.input.next().map(|&byte| byte.into())
    }

    fn take(&mut self, count: u32) -> Option<usize> {
        let mut value = 0;
        for _ in 0..count {
            if self.left == 0 {
                (self.byte, self.left) = (*self.input.next()?, 8);
            }
            value = value << 1 | usize::from(self.byte >> 7);
            (self.byte, self.left) = (self.byte << 1, self.left - 1);
        }
        Some(value)
    }

    /// Counts ones up to a zero, or up to `limit`.
    fn ones(&mut self, limit: usize) -> Option<usize> {
        let mut count = 0;
        while count < limit && self.take(1)? == 1 {
            count += 1;
        }
        Some(count)
    }
}
