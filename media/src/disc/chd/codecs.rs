//! The four CD codecs. Each packs a hunk's sectors as one stream and its subchannels as another.
//!
//! ```text
//! cdzl, cdlz, cdzs   | a bit for each sector whose sync and parity were removed | length 2 or 3 | sectors | subchannels |
//! cdfl               | FLAC frames | subchannels |
//! ```

use std::io::Read;

use lzma_rust2::LzmaReader;
use ruzstd::decoding::StreamingDecoder;

use super::FRAME;
use crate::audio::flac;
use crate::blob::big_endian;
use crate::disc::{RAW_BYTES, sector};

const SUBCHANNELS: usize = FRAME - RAW_BYTES;
/// What Zstandard's highest level asks for. Memory is taken only as it is filled.
const MAX_ZSTD_WINDOW: u64 = 128 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    Deflate,
    Lzma,
    Zstd,
    Flac,
}

impl Codec {
    pub fn from_tag(tag: &[u8]) -> Option<Self> {
        match tag {
            b"cdzl" => Some(Self::Deflate),
            b"cdlz" => Some(Self::Lzma),
            b"cdzs" => Some(Self::Zstd),
            b"cdfl" => Some(Self::Flac),
            _ => None,
        }
    }

    pub fn unpack(self, packed: &[u8], hunk_bytes: usize) -> Option<Vec<u8>> {
        let frames = hunk_bytes / FRAME;
        let (stripped, sectors, rest) = if self == Self::Flac {
            let (sectors, used) = flac::decode_cd_frames(packed, frames * RAW_BYTES)?;
            (&[][..], sectors, packed.get(used..)?)
        } else {
            let (stripped, rest) = packed.split_at_checked(frames.div_ceil(8))?;
            let (length, rest) = rest.split_at_checked(if hunk_bytes < 1 << 16 { 2 } else { 3 })?;
            let (sectors, rest) = rest.split_at_checked(big_endian(length) as usize)?;
            (stripped, self.stream(sectors, frames * RAW_BYTES)?, rest)
        };
        let subchannels = if self == Self::Zstd { self } else { Self::Deflate }.stream(rest, frames * SUBCHANNELS)?;
        let mut hunk = Vec::with_capacity(hunk_bytes);
        for (frame, mut sector) in sectors.as_chunks().0.iter().copied().enumerate() {
            if stripped.get(frame / 8).is_some_and(|bits| bits >> (frame % 8) & 1 == 1) {
                sector::restore(&mut sector);
            }
            hunk.extend_from_slice(&sector);
            hunk.extend_from_slice(subchannels.get(frame * SUBCHANNELS..)?.get(..SUBCHANNELS)?);
        }
        Some(hunk)
    }

    fn stream(self, packed: &[u8], len: usize) -> Option<Vec<u8>> {
        let read = |mut stream: Box<dyn Read + '_>| {
            let mut bytes = vec![0; len];
            stream.read_exact(&mut bytes).ok().map(|()| bytes)
        };
        match self {
            // No header is stored: these are the encoder's default lc, lp and pb.
            Self::Lzma => {
                read(Box::new(LzmaReader::new(packed, len as u64, 3, 0, 2, len.max(4096) as u32, None).ok()?))
            }
            Self::Zstd => read(Box::new(StreamingDecoder::new_with_max_window_size(packed, MAX_ZSTD_WINDOW).ok()?)),
            _ => miniz_oxide::inflate::decompress_to_vec_with_limit(packed, len).ok(),
        }
    }
}
