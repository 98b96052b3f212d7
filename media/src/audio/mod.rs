//! Audio files as a CD's samples: 16-bit little-endian stereo at 44.1 kHz, decoded as they are read.

mod compressed;
pub(crate) mod flac;
mod mp3;
mod pcm;
mod vorbis;

use std::panic::{RefUnwindSafe, UnwindSafe};

use compressed::Codec;

use crate::blob::{Blob, ReadAt};
use crate::error::Result;
use crate::locate::{OpenLog, names};

const CD_RATE: u64 = 44_100;
const MAX_SECONDS: u64 = 100 * 60;
/// Two 16-bit samples.
const FRAME_BYTES: u64 = 4;
const SECTOR_BYTES: u64 = 2352;

type Frame = [i16; 2];

pub(crate) enum AudioFile {
    /// The file is nothing but sectors.
    Raw,
    Decoded(Blob),
    /// Sound in a form that is not decoded, and what to do about it, to follow the file's name.
    Unsupported(String),
}

/// A file's samples at its own rate. One channel is given to both sides.
trait Frames: Send + Sync + RefUnwindSafe + UnwindSafe {
    /// The range lies inside the file.
    fn read(&self, first: u64, into: &mut [Frame]) -> Result<()>;
}

struct Recording {
    frames: Box<dyn Frames>,
    count: u64,
    rate: u64,
}

/// A recording, or the name of a form that is not supported.
type Opened = std::result::Result<Recording, &'static str>;

/// Content decides. `said_raw` is for a file with no header: it may be sectors, or damaged.
pub(crate) fn open(blob: &Blob, said_raw: bool, log: &mut OpenLog) -> Result<AudioFile> {
    let body = mp3::without_id3(blob)?;
    let head = body.read_up_to(0, 64)?;
    let has = |at: usize, magic: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
    let extension = names::extension(&blob.name);
    let mut is_lossy = has(0, b"OggS") && has(29, b"vorbis");
    let opened = if has(0, b"RIFF") && has(8, b"WAVE") {
        pcm::wave(&body)?
    } else if has(0, b"FORM") && has(8, b"AIF") {
        pcm::aiff(&body)?
    } else if has(0, b"fLaC") {
        compressed::open(&body, Codec::Flac)?
    } else if has(0, b"OggS") {
        if has(28, b"OpusHead") { Err("Opus") } else { compressed::open(&body, Codec::Ogg)? }
    } else if let Some((_, _, form)) = OTHER_FORMS.iter().find(|(at, magic, _)| has(*at, magic)) {
        Err(*form)
    } else if let Some(frames) = mp3::frames(&body, body.len < blob.len || extension == "mp3")? {
        is_lossy = true;
        compressed::open(&frames, Codec::Mp3)?
    } else if (said_raw && !names::is_audio_file(&blob.name)) || blob.len.is_multiple_of(SECTOR_BYTES) {
        return Ok(AudioFile::Raw);
    } else {
        return Err(blob.error("not WAV, AIFF, FLAC, MP3 or Ogg sound: it is damaged, or is something else"));
    };
    let recording = match opened {
        Ok(recording) => recording,
        Err(form) => {
            return Ok(AudioFile::Unsupported(format!("is {form}, which is not supported: convert it to FLAC")));
        }
    };
    let Recording { count, rate, .. } = recording;
    if !(1000..=384_000).contains(&rate) {
        return Err(blob.error(format!("damaged: its sample rate is {rate} Hz")));
    } else if count / rate > MAX_SECONDS {
        return Err(blob.error(format!("too long for a CD, at {} minutes", count / rate / 60)));
    } else if rate != CD_RATE {
        log.warn(format!("{}: it is sampled at {rate} Hz, and is converted to a CD's {CD_RATE}", blob.name));
    }
    let mut samples = Blob::new(&blob.name, count * CD_RATE / rate * FRAME_BYTES, recording);
    samples.is_lossy = is_lossy || rate != CD_RATE;
    Ok(AudioFile::Decoded(samples))
}

const OTHER_FORMS: [(usize, &[u8], &str); 5] = [
    (0, b"MAC ", "Monkey's Audio"),
    (0, b"wvpk", "WavPack"),
    (0, b"TTA1", "True Audio"),
    (4, b"ftyp", "MP4"),
    (0, b"\x30\x26\xB2\x75", "Windows Media"),
];

impl ReadAt for Recording {
    /// At another rate, a sample lies on the straight line between its two neighbours.
    fn read(&self, offset: u64, into: &mut [u8]) -> Result<()> {
        let wanted = offset / FRAME_BYTES..(offset + into.len() as u64).div_ceil(FRAME_BYTES);
        let first = wanted.start * self.rate / CD_RATE;
        let end = (((wanted.end - 1) * self.rate).div_ceil(CD_RATE) + 1).min(self.count);
        let mut frames = vec![[0; 2]; (end - first) as usize];
        self.frames.read(first, &mut frames)?;
        if self.rate != CD_RATE {
            let between = |number: u64| {
                let (at, part) = ((number * self.rate / CD_RATE - first) as usize, number * self.rate % CD_RATE);
                let (from, to) = (frames[at], *frames.get(at + 1).unwrap_or(&frames[at]));
                let line = |from: i64, to: i64| (from + (to - from) * part as i64 / CD_RATE as i64) as i16;
                [0, 1].map(|side| line(from[side].into(), to[side].into()))
            };
            frames = wanted.map(between).collect();
        }
        let bytes: Vec<_> = frames.as_flattened().iter().map(|sample| sample.to_le_bytes()).collect();
        into.copy_from_slice(&bytes.as_flattened()[(offset % FRAME_BYTES) as usize..][..into.len()]);
        Ok(())
    }
}
