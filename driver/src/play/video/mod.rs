//! An AVI file of lossless pictures and sound, written as they are played. Its header is kept true, so a file that is
//! cut short still plays.

mod zmbv;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use spellbound_emu::{Picture, SAMPLE_RATE};

use crate::error::Result;
use crate::output::OutputFile;

/// Some players take a size in an AVI file to have a sign.
const MAX_SIZE: usize = 2000 << 20;
const KEY_FRAME_INTERVAL: u32 = 250;
/// The frame rate is stored as a fraction with this denominator.
const RATE_SCALE: u32 = 100_000;
/// PAL fills it with square pixels, and NTSC with taller ones.
const MONITOR_SHAPE: [u32; 2] = [752, 574];
const AVIF_HASINDEX: u32 = 0x10;
const AVIF_ISINTERLEAVED: u32 = 0x100;
const AVIIF_KEYFRAME: u32 = 0x10;

/// A video that is being recorded. [`VideoFile::finish`] must end it, or it has no index to seek by.
pub struct VideoFile {
    name: OutputFile,
    file: File,
    encoder: zmbv::Encoder,
    counts: Counts,
    index: Vec<u8>,
}

/// What the header says.
struct Counts {
    size: [u32; 2],
    rate: u32,
    frames: u32,
    samples: u32,
    /// The bytes of the pictures and the sound, and those of the index once it is written.
    data: usize,
    index: usize,
}

impl VideoFile {
    /// Starts a video with this picture's size, at this many frames a second.
    pub fn create(name: OutputFile, first: &Picture, frame_rate: f64) -> Result<Self> {
        let size = [first.width() as u32, first.height() as u32];
        let rate = (frame_rate * f64::from(RATE_SCALE)) as u32;
        let counts = Counts { size, rate, frames: 0, samples: 0, data: 0, index: 0 };
        let file = name.write(&counts.header())?;
        Ok(Self { name, file, encoder: zmbv::Encoder::new(first.width()), counts, index: Vec::new() })
    }

    /// Adds a frame and its sound. The sound keeps time: if the display's rate changes, pictures are repeated or
    /// dropped.
    pub fn add(&mut self, picture: &Picture, sound: &[[i16; 2]]) -> Result<()> {
        if self.counts.data + self.index.len() > MAX_SIZE || self.counts.samples > u32::MAX / 2 {
            return Err(self.name.failure("an AVI file ends at 2 GB"));
        }
        self.write(picture, sound).map_err(|error| self.name.failure(error))
    }

    /// Adds the index.
    pub fn finish(mut self) -> Result<()> {
        let index = chunk(b"idx1", &self.index);
        self.counts.index = index.len();
        self.file.write_all(&index).and_then(|()| self.update_header()).map_err(|error| self.name.failure(error))
    }

    fn write(&mut self, picture: &Picture, sound: &[[i16; 2]]) -> io::Result<()> {
        self.counts.samples += sound.len() as u32;
        let seconds = f64::from(self.counts.samples) / SAMPLE_RATE as f64;
        let due = (seconds * f64::from(self.counts.rate) / f64::from(RATE_SCALE)).round() as u32;
        let pixels = fitted(picture, self.counts.size.map(|side| side as usize));
        while self.counts.frames < due {
            let is_key = self.counts.frames.is_multiple_of(KEY_FRAME_INTERVAL);
            let frame = self.encoder.encode(&pixels, is_key);
            self.append(b"00dc", &frame, is_key)?;
            self.counts.frames += 1;
        }
        let bytes: Vec<u8> = sound.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
        // A decoder takes an empty chunk of sound for damage.
        if !bytes.is_empty() {
            self.append(b"01wb", &bytes, true)?;
        }
        self.update_header()
    }

    fn append(&mut self, id: &[u8; 4], data: &[u8], is_key: bool) -> io::Result<()> {
        let chunk = chunk(id, data);
        self.file.write_all(&chunk)?;
        self.index.extend(id);
        self.index.extend(longs(&[
            if is_key { AVIIF_KEYFRAME } else { 0 },
            self.counts.data as u32 + 4,
            data.len() as u32,
        ]));
        self.counts.data += chunk.len();
        Ok(())
    }

    fn update_header(&mut self) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(&self.counts.header())?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }
}

impl Counts {
    /// All that comes before the first picture.
    fn header(&self) -> Vec<u8> {
        let &Self { size: [width, height], rate, frames, samples, data, index } = self;
        let (tag, sample_rate) = (|name: &[u8; 4]| u32::from_le_bytes(*name), SAMPLE_RATE as u32);
        let microseconds = (1e6 * f64::from(RATE_SCALE) / f64::from(rate)) as u32;
        let flags = AVIF_ISINTERLEAVED | if index > 0 { AVIF_HASINDEX } else { 0 };
        let main = [microseconds, 0, 0, flags, frames, 0, 2, 0, width, height, 0, 0, 0, 0];
        let video = [tag(b"vids"), tag(b"ZMBV"), 0, 0, 0, RATE_SCALE, rate, 0, frames, 0, u32::MAX, 0, 0, 0];
        let bitmap_info = [40, width, height, 32 << 16 | 1, tag(b"ZMBV"), 4 * width * height, 0, 0, 0, 0];
        let audio = [tag(b"auds"), 0, 0, 0, 0, 1, sample_rate, 0, samples, 0, u32::MAX, 4, 0, 0];
        let pcm_stereo_16 = [2 << 16 | 1, sample_rate, 4 * sample_rate, 16 << 16 | 4];
        let list = |kind: &[u8; 4], parts: &[Vec<u8>]| chunk(b"LIST", &[kind, &parts.concat()[..]].concat());
        // OpenDML's video properties: one field of the whole frame, and the shape of the monitor that it fills.
        let shape = MONITOR_SHAPE[0] << 16 | MONITOR_SHAPE[1];
        let properties = [0, 0, rate / RATE_SCALE, width, height, shape, width, height, 1];
        let properties =
            chunk(b"vprp", &longs(&[&properties[..], &[height, width, height, width, 0, 0, 0, 0]].concat()));
        let stream = |header, format, more| {
            list(b"strl", &[chunk(b"strh", &longs(header)), chunk(b"strf", &longs(format)), more])
        };
        let streams = [stream(&video, &bitmap_info, properties), stream(&audio, &pcm_stereo_16, Vec::new())];
        let parts = [chunk(b"avih", &longs(&main)), streams.concat()];
        let (headers, movie) = (list(b"hdrl", &parts), longs(&[tag(b"LIST"), data as u32 + 4, tag(b"movi")]));
        let size = 4 + headers.len() + movie.len() + data + index;
        [longs(&[tag(b"RIFF"), size as u32, tag(b"AVI ")]), headers, movie].concat()
    }
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn chunk(id: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [id, &(data.len() as u32).to_le_bytes(), data, &[0][..data.len() % 2]].concat()
}

/// A picture of another display mode is scaled to the video's size.
fn fitted(picture: &Picture, [width, height]: [usize; 2]) -> Cow<'_, [u32]> {
    let pixels = picture.pixels();
    if [picture.width(), picture.height()] == [width, height] {
        return pixels.into();
    }
    let row = |y: usize| &pixels[y * picture.height() / height * picture.width()..];
    (0..height).map(row).flat_map(|row| (0..width).map(move |x| row[x * picture.width() / width])).collect()
}
