//! WAV and AIFF files.

use super::compressed::{self, Codec};
use super::{Frame, Frames, Opened, Recording};
use crate::blob::{Blob, big_endian, little_endian};
use crate::error::Result;

const MAX_CHUNKS: usize = 64;
/// A program that writes to a pipe cannot go back to fill the length in, and leaves one of about 2 or 4 GB.
const UNKNOWN_LENGTH: u64 = 0x7F00_0000;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    /// Eight-bit samples are unsigned.
    LittleEndian,
    BigEndian,
    Float,
}

struct Pcm {
    data: Blob,
    channels: usize,
    /// Bytes in a sample.
    width: usize,
    encoding: Encoding,
}

pub(super) fn wave(blob: &Blob) -> Result<Opened> {
    let (format, data) = chunks(blob, "WAV", [b"fmt ", b"data"], little_endian)?;
    let field = |at: usize, len: usize| little_endian(&format[at..at + len]);
    // WAVE_FORMAT_EXTENSIBLE has the real tag at the start of a GUID.
    let encoding = match (if field(0, 2) == 0xFFFE { field(24, 2) } else { field(0, 2) }, field(14, 2)) {
        (1, _) => Encoding::LittleEndian,
        (3, 32) => Encoding::Float,
        (0x55, _) => return compressed::open(&data, Codec::Mp3),
        _ => return Ok(Err("a compressed WAV file")),
    };
    recording(data, field(2, 2), field(14, 2), encoding, field(4, 4))
}

pub(super) fn aiff(blob: &Blob) -> Result<Opened> {
    let (format, data) = chunks(blob, "AIFF", [b"COMM", b"SSND"], big_endian)?;
    let field = |at: usize, len: usize| big_endian(&format[at..at + len]);
    let encoding = match &format[18..22] {
        b"\0\0\0\0" | b"NONE" | b"twos" => Encoding::BigEndian,
        b"sowt" => Encoding::LittleEndian,
        _ => return Ok(Err("a compressed AIFF file")),
    };
    // The rate is an 80-bit float.
    let rate = field(10, 8).checked_shr((16_383 + 63_u64).wrapping_sub(field(8, 2)) as u32).unwrap_or(0);
    let samples = data.slice(8 + big_endian(&data.read_up_to(0, 4)?)..data.len);
    recording(samples, field(0, 2), field(6, 2), encoding, rate)
}

/// The format chunk, padded with zeros, and the data chunk.
fn chunks(blob: &Blob, form: &str, ids: [&[u8]; 2], number: fn(&[u8]) -> u64) -> Result<([u8; 40], Blob)> {
    let (mut position, mut format, mut data) = (12, None, None);
    for _ in 0..MAX_CHUNKS {
        let head = blob.read_up_to(position, 8)?;
        let Some((id, len @ [_, _, _, _])) = head.split_at_checked(4) else { break };
        let (start, len) = (position + 8, number(len));
        if id == ids[0] {
            let (bytes, padded) = (blob.read_up_to(start, len.min(40))?, format.insert([0; 40]));
            padded[..bytes.len()].copy_from_slice(&bytes);
        } else if id == ids[1] {
            let held = blob.len - start;
            if held < len && len < UNKNOWN_LENGTH {
                return Err(blob.error(format!("this {form} file is cut short: it has {held} of {len} bytes of sound")));
            }
            data = Some(blob.slice(start..if len == 0 { blob.len } else { start + len }));
        }
        if let (Some(format), Some(data)) = (format, &data) {
            return Ok((format, data.clone()));
        }
        position = start + len.next_multiple_of(2);
    }
    Err(blob.error(format!("this {form} file is damaged or cut short: it has no format or no data chunk")))
}

fn recording(data: Blob, channels: u64, bits: u64, encoding: Encoding, rate: u64) -> Result<Opened> {
    if channels == 0 || !(1..=32).contains(&bits) {
        return Err(data.error(format!("damaged: it claims {channels} channels of {bits} bits")));
    } else if channels > 2 {
        return Ok(Err("surround sound"));
    }
    let (count, width) = (data.len / (channels * bits.div_ceil(8)), bits.div_ceil(8) as usize);
    Ok(Ok(Recording { frames: Box::new(Pcm { data, channels: channels as usize, width, encoding }), count, rate }))
}

impl Frames for Pcm {
    fn read(&self, first: u64, into: &mut [Frame]) -> Result<()> {
        let size = self.channels * self.width;
        let bytes = self.data.read_up_to(first * size as u64, (into.len() * size) as u64)?;
        let sample = |bytes: &[u8]| match (self.encoding, bytes) {
            (Encoding::Float, &[a, b, c, d]) => (f32::from_le_bytes([a, b, c, d]) * 32768.0).round() as i16,
            (Encoding::BigEndian, &[high, low, ..]) | (_, &[.., low, high]) => i16::from_be_bytes([high, low]),
            (Encoding::BigEndian, _) => i16::from_be_bytes([bytes[0], 0]),
            _ => i16::from_be_bytes([bytes[0] ^ 0x80, 0]),
        };
        for (frame, bytes) in into.iter_mut().zip(bytes.chunks_exact(size)) {
            *frame = [sample(&bytes[..self.width]), sample(&bytes[size - self.width..])];
        }
        Ok(())
    }
}
