//! FLAC, MP3 and Ogg files.
//!
//! A FLAC frame stands alone and carries its own number, so bisection finds it. A lossy packet depends on those before
//! it, and only counting from the start tells exactly where it lies. So packets are skipped up to half a second before
//! the one that is wanted, and decoded from there. After that pre-roll the output no longer depends on where it began.

use std::sync::Mutex;

use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::{Error, Result as Decoded};
use symphonia::core::formats::{FormatOptions, FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::default::formats::{FlacReader, MpaReader, OggReader};

use super::flac::Flac;
use super::{Frame, Frames, Opened, Recording, mp3, vorbis};
use crate::blob::{Blob, Reader, big_endian, lock};
use crate::error::{MediaError, Result};

/// In frames. An MP3 packet can take its bits from nine before it, and overlaps the last two.
const PRE_ROLL: i64 = 24_000;
/// Frames that are kept after they are read, for a reader that steps back a little.
const KEPT: i64 = 2048;
/// Bisection stops this close to a FLAC frame.
const NEAR_BYTES: u64 = 32 << 10;
/// The largest Ogg page.
const PAGE_BYTES: u64 = 65_307;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    Flac,
    Mp3,
    Ogg,
}

struct Compressed {
    blob: Blob,
    codec: Codec,
    flac: Option<Flac>,
    /// Made at the first read.
    decoding: Mutex<Option<Decoding>>,
}

struct Decoding {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    /// The time stamp of the first frame.
    origin: i64,
    /// Decoded frames, and the number of the first.
    window: Vec<Frame>,
    start: i64,
}

pub(super) fn open(blob: &Blob, codec: Codec) -> Result<Opened> {
    let flac = if codec == Codec::Flac { Flac::new(blob)? } else { None };
    let file = Compressed { blob: blob.clone(), codec, flac, decoding: Mutex::default() };
    let mut reader = file.reader(0).map_err(|error| file.damaged(error))?;
    let Ok((track, parameters)) = audio_track(&*reader) else { return Ok(Err("neither Vorbis nor FLAC inside")) };
    let (declared, rate) = (track.num_frames, parameters.sample_rate.unwrap_or(0).into());
    if parameters.channels.as_ref().is_some_and(|channels| channels.count() > 2) {
        return Ok(Err("surround sound"));
    }
    let is_vorbis = |headers: &&[u8]| headers.starts_with(b"\x01vorbis");
    if parameters.extra_data.as_deref().filter(is_vorbis).is_some_and(|it| !vorbis::codebooks_fit(it)) {
        return Err(file.damaged("its codebooks are incomplete or too large"));
    }
    let declared = match codec {
        Codec::Flac => declared,
        Codec::Mp3 => match mp3::declared_length(blob)? {
            Some(len) if len > blob.len => {
                return Err(file.damaged(format!("it has {} of {len} bytes", blob.len)));
            }
            // Without the encoder's own count, the reader's is a guess.
            len => len.and(declared),
        },
        Codec::Ogg if !ends_with_last_page(blob)? => return Err(file.damaged("its last page is missing")),
        Codec::Ogg => declared,
    };
    let count = match declared {
        Some(count) => count,
        None => count_frames(&mut *reader).map_err(|error| file.damaged(error))?,
    };
    // Decoding a frame shows that the decoder accepts the stream. FLAC's last is cheap to reach, and shows that it is whole.
    let is_cheap = codec == Codec::Flac && !blob.is_sequential();
    file.read(if is_cheap { count.clamp(1, 1 << 40) - 1 } else { 0 }, &mut [[0; 2]])?;
    *lock(&file.decoding) = None;
    Ok(Ok(Recording { frames: Box::new(file), count, rate }))
}

fn audio_track(reader: &dyn FormatReader) -> Decoded<(&Track, &AudioCodecParameters)> {
    let track = reader.default_track(TrackType::Audio);
    track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?))).ok_or(Error::DecodeError("no sound"))
}

fn count_frames(reader: &mut dyn FormatReader) -> Decoded<u64> {
    let mut count = 0;
    while let Some(packet) = reader.next_packet()? {
        // `trim_end` is left out: it only measures the packet against the reader's guess of the length.
        count = packet.dur.get().saturating_add_signed(packet.pts.get()).max(count);
    }
    Ok(count)
}

/// Whether a whole page near the end has the end-of-stream flag.
fn ends_with_last_page(blob: &Blob) -> Result<bool> {
    let tail = blob.read_up_to(blob.len.saturating_sub(2 * PAGE_BYTES), 2 * PAGE_BYTES)?;
    let is_last = |page: &[u8]| {
        let segments = page.get(27..27 + big_endian(page.get(26..27)?) as usize)?;
        let len = 27 + segments.len() + segments.iter().map(|&len| usize::from(len)).sum::<usize>();
        Some(page[5] & 4 != 0 && len <= page.len())
    };
    Ok((0..tail.len()).rev().any(|at| tail[at..].starts_with(b"OggS") && is_last(&tail[at..]) == Some(true)))
}

impl Compressed {
    /// `skip` counts bytes of FLAC frames.
    fn reader(&self, skip: u64) -> Decoded<Box<dyn FormatReader>> {
        let blob = match &self.flac {
            Some(flac) => flac.after(skip),
            None if self.codec == Codec::Flac => return Err(Error::DecodeError("its metadata does not end")),
            None => self.blob.clone(),
        };
        let stream = MediaSourceStream::new(Box::new(blob.reader()), Default::default());
        let options = FormatOptions::default();
        Ok(match self.codec {
            Codec::Flac => Box::new(FlacReader::try_new(stream, options)?),
            Codec::Mp3 => Box::new(MpaReader::try_new(stream, options)?),
            Codec::Ogg => Box::new(OggReader::try_new(stream, options)?),
        })
    }

    /// Starts decoding at or before frame `first`.
    fn decoding(&self, first: i64) -> Decoded<Decoding> {
        let (mut before, mut after) = (0, self.flac.as_ref().filter(|_| first > 0).map_or(0, |flac| flac.frames.len));
        while after - before > NEAR_BYTES {
            let middle = before.midpoint(after);
            match self.reader(middle).and_then(|mut reader| reader.next_packet()) {
                Ok(Some(packet)) if packet.pts.get() <= first => before = middle,
                _ => after = middle,
            }
        }
        let reader = self.reader(before)?;
        let (track, parameters) = audio_track(&*reader)?;
        let mut options = AudioDecoderOptions::default();
        options.gapless = false;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &options)?;
        let (track, origin) = (track.id, track.start_ts.get().max(0));
        Ok(Decoding { reader, decoder, track, origin, window: Vec::new(), start: first })
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> MediaError {
        let form = match self.codec {
            Codec::Flac => "FLAC",
            Codec::Mp3 => "MP3",
            Codec::Ogg => "Ogg",
        };
        self.blob.error(format!("this {form} file is cut short or damaged: {cause}"))
    }
}

impl Frames for Compressed {
    fn read(&self, first: u64, into: &mut [Frame]) -> Result<()> {
        let (mut kept, first, is_lossless) = (lock(&self.decoding), first as i64, self.codec == Codec::Flac);
        let is_near =
            |decoding: &Decoding| decoding.start <= first && (!is_lossless || first < decoding.end() + 4 * PRE_ROLL);
        let decoding = kept.take().filter(is_near).map_or_else(|| self.decoding(first), Ok);
        let mut decoding = decoding.map_err(|error| self.damaged(error))?;
        decoding.advance(first, first + into.len() as i64, is_lossless).map_err(|error| self.damaged(error))?;
        into.copy_from_slice(&decoding.window[(first - decoding.start) as usize..][..into.len()]);
        *kept = Some(decoding);
        Ok(())
    }
}

impl Decoding {
    fn end(&self) -> i64 {
        self.start + self.window.len() as i64
    }

    /// Makes the window cover `first..end`. A lossy packet that is lost or damaged is silence, as it is in any player.
    fn advance(&mut self, first: i64, end: i64, is_lossless: bool) -> Decoded<()> {
        if first > self.end() {
            (self.start, self.window) = (first, Vec::new());
        } else if first - self.start > 4 * KEPT {
            self.window.drain(..(first - KEPT - self.start) as usize);
            self.start = first - KEPT;
        }
        let mut samples = Vec::<i16>::new();
        while self.end() < end {
            let packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => continue,
                Ok(Some(packet)) => packet,
                Ok(None) | Err(Error::ResetRequired) if !is_lossless => break,
                Ok(None) => return Err(Error::DecodeError("its last samples are missing")),
                Err(error) => return Err(error),
            };
            let at = packet.pts.get().saturating_sub(self.origin).clamp(-1 << 40, 1 << 40);
            let needed_until = at.saturating_add_unsigned(if is_lossless { packet.dur.get() } else { PRE_ROLL as u64 });
            if needed_until <= first {
                continue;
            }
            if is_lossless && at > self.end() {
                return Err(Error::DecodeError("a frame is missing"));
            }
            let decoded = match self.decoder.decode(&packet) {
                Ok(decoded) => decoded,
                Err(_) if !is_lossless => continue,
                Err(error) => return Err(error),
            };
            let channels = decoded.spec().channels().count().max(1);
            decoded.copy_to_vec_interleaved(&mut samples);
            self.window.resize((at.clamp(self.end(), self.end().max(end + PRE_ROLL)) - self.start) as usize, [0; 2]);
            if let Ok(known) = usize::try_from(self.end() - at) {
                self.window.extend(samples.chunks_exact(channels).skip(known).map(|it| [it[0], it[channels - 1]]));
            }
        }
        self.window.resize(self.window.len().max((end - self.start) as usize), [0; 2]);
        Ok(())
    }
}

impl MediaSource for Reader {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.blob.len)
    }
}
