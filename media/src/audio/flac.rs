//! FLAC files, which can be opened at any byte, and the bare FLAC frames of a CHD.
//!
//! The decoder is shown only the stream's parameters and its frames, since its own seeking trusts a seek table that
//! may be damaged, and it would load every picture.

use crc::{CRC_16_UMTS, Crc};
use symphonia::core::codecs::audio::well_known::CODEC_ID_FLAC;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};
use symphonia::default::codecs::FlacDecoder;

use crate::blob::{Blob, ReadAt, big_endian};
use crate::error::Result;

const MAX_BLOCKS: usize = 256;
const LAST_BLOCK: u8 = 0x80;
/// The signature, and the STREAMINFO block that must come first.
const HEAD_BYTES: u64 = 42;

pub(super) struct Flac {
    head: Vec<u8>,
    pub frames: Blob,
}

impl Flac {
    /// `None` if the metadata does not end.
    pub fn new(blob: &Blob) -> Result<Option<Self>> {
        let mut position = 4;
        for _ in 0..MAX_BLOCKS {
            let block = blob.read_up_to(position, 4)?;
            let [kind, _, _, _] = block[..] else { break };
            position += 4 + big_endian(&block[1..]);
            if kind & LAST_BLOCK != 0 {
                let mut head = blob.read_up_to(0, HEAD_BYTES)?;
                head[4] |= LAST_BLOCK;
                return Ok(Some(Self { head, frames: blob.slice(position..blob.len) }));
            }
        }
        Ok(None)
    }

    /// A stream of the frames that start after this many of their bytes.
    pub fn after(&self, skip: u64) -> Blob {
        let frames = self.frames.slice(skip..self.frames.len);
        Blob::new(&self.frames.name, self.head.len() as u64 + frames.len, Self { head: self.head.clone(), frames })
    }
}

impl ReadAt for Flac {
    fn read(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        let head = self.head.get(offset as usize..).unwrap_or_default();
        let (first, rest) = into.split_at_mut(into.len().min(head.len()));
        first.copy_from_slice(&head[..first.len()]);
        self.frames.read_exact_at(offset.saturating_sub(self.head.len() as u64), rest)
    }
}

/// Decodes frames that have no stream header into `len` bytes of big-endian CD samples. Also gives the count of bytes
/// that the frames take up.
pub(crate) fn decode_cd_frames(packed: &[u8], len: usize) -> Option<(Vec<u8>, usize)> {
    /// Blocks of 16 to 65,535 samples, frames of unknown size, 44.1 kHz, two channels, 16 bits, and no MD5.
    const STREAM_INFO: [u8; 34] =
        *b"\0\x10\xFF\xFF\0\0\0\0\0\0\x0A\xC4\x42\xF0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
    let mut parameters = AudioCodecParameters::new();
    parameters.for_codec(CODEC_ID_FLAC).with_extra_data(STREAM_INFO.into());
    let mut decoder = FlacDecoder::try_new(&parameters, &AudioDecoderOptions::default()).ok()?;
    let (mut bytes, mut samples, mut start) = (Vec::with_capacity(len), Vec::<i16>::new(), 0);
    while bytes.len() < len {
        let rest = &packed[start..];
        start += possible_frame_ends(rest).find(|&end| {
            let frame = PacketRef::new(0, Timestamp::ZERO, Duration::ZERO, &rest[..end - size_of::<u16>()]);
            decoder.decode_ref(&frame).map(|decoded| decoded.copy_to_vec_interleaved(&mut samples)).is_ok()
        })?;
        bytes.extend(samples.iter().flat_map(|sample| sample.to_be_bytes()));
    }
    (bytes.len() == len).then_some((bytes, start))
}

/// A frame does not state its length, but it ends with its CRC, so the CRC of a whole frame is zero. That also happens
/// by chance at one byte in 65,536, where the decoder then runs out of data.
fn possible_frame_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    const MAX_TRIES: usize = 64;
    static CRC: Crc<u16> = Crc::<u16>::new(&CRC_16_UMTS);
    let mut digest = CRC.digest();
    let is_end = move |&end: &usize| {
        digest.update(&bytes[end - 1..end]);
        end > size_of::<u16>() && digest.clone().finalize() == 0
    };
    (1..=bytes.len()).filter(is_end).take(MAX_TRIES)
}
