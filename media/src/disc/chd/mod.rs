//! MAME's "compressed hunks of data", version 5, as `chdman createcd` writes it.
//!
//! A CHD stores frames of 2448 bytes, a sector and its subchannels, in hunks that are compressed one by one. A map says
//! where each hunk is, and a chain of text records describes the tracks.

mod codecs;
mod map;
mod tracks;

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::text::hex;
use codecs::Codec;
use map::Hunk;

use super::{Disc, MAX_SECTORS};
use crate::blob::{Blob, ReadAt, big_endian, lock};
use crate::error::{MediaError, Result};

pub(crate) const MAGIC: &[u8] = b"MComprHD";
const FRAME: usize = 2448;
const HEADER_BYTES: u64 = 124;
const MAX_HUNK_BYTES: u64 = 1 << 20;
/// Each track is padded to a multiple of this many frames.
const TRACK_PADDING: u64 = 4;
const MAX_FRAMES: u64 = MAX_SECTORS as u64 + 99 * TRACK_PADDING;
const RECENT_HUNKS: usize = 4;

struct Header {
    /// Empty if the hunks are stored as they are.
    codecs: Vec<Codec>,
    logical_bytes: u64,
    map_offset: u64,
    metadata_offset: u64,
    hunk_bytes: u64,
}

/// The frames, unpacked as they are read.
struct Frames {
    blob: Blob,
    header: Header,
    map: Vec<Hunk>,
    recent: Mutex<VecDeque<(usize, Vec<u8>)>>,
}

pub(crate) fn open(blob: &Blob) -> Result<Disc> {
    let header = Header::read(blob)?;
    let tracks = tracks::read(blob, header.metadata_offset)?;
    let (map, len) = (map::read(blob, &header)?, header.logical_bytes);
    let frames = Frames { blob: blob.clone(), header, map, recent: Mutex::default() };
    tracks::lay_out(&tracks, Blob::new(&blob.name, len, frames))
}

fn damaged(blob: &Blob, cause: impl std::fmt::Display) -> MediaError {
    blob.error(format!("this CHD is damaged: {cause}"))
}

fn not_a_cd(blob: &Blob) -> MediaError {
    blob.error("this CHD does not hold a CD; make it with `chdman createcd`")
}

/// Bytes that the file must have.
fn read_part(blob: &Blob, offset: u64, len: u64, part: &str) -> Result<Vec<u8>> {
    if len > blob.len.saturating_sub(offset) {
        return Err(blob.error(format!("this CHD is cut short: its {} bytes end before {part} does", blob.len)));
    }
    blob.read_up_to(offset, len)
}

impl Header {
    fn read(blob: &Blob) -> Result<Self> {
        let bytes = read_part(blob, 0, HEADER_BYTES, "its header")?;
        let number = |at: usize, len: usize| big_endian(&bytes[at..at + len]);
        let version = number(12, 4);
        if version != 5 {
            return Err(blob.error(format!("CHD version {version} is not supported; `chdman copy` makes version 5")));
        }
        let parent = &bytes[104..124];
        if parent.iter().any(|&byte| byte != 0) {
            let sha1 = hex(parent);
            return Err(blob.error(format!(
                "this CHD holds only its differences from a parent CHD, with SHA-1 {sha1}; join them with `chdman copy \
                 -i CHILD -ip PARENT -o WHOLE`"
            )));
        }
        let (logical_bytes, hunk_bytes) = (number(32, 8), number(56, 4));
        if number(60, 4) != FRAME as u64 {
            return Err(not_a_cd(blob));
        } else if logical_bytes > MAX_FRAMES * FRAME as u64 {
            return Err(blob.error(format!("too large for a CD: it unpacks to {logical_bytes} bytes")));
        } else if !(1..=MAX_HUNK_BYTES).contains(&hunk_bytes) || !hunk_bytes.is_multiple_of(FRAME as u64) {
            return Err(damaged(
                blob,
                format!("its hunks of {hunk_bytes} bytes are not whole frames, or are over 1 MB"),
            ));
        }
        let codec = |tag: &[u8]| {
            Codec::from_tag(tag).ok_or_else(|| {
                let tag = tag.escape_ascii();
                blob.error(format!(
                    "the CHD codec \"{tag}\" is not supported; `chdman copy -c cdlz,cdzl,cdfl` replaces it"
                ))
            })
        };
        let codecs = bytes[16..32].chunks(4).take_while(|tag| *tag != [0; 4]).map(codec).collect::<Result<_>>()?;
        Ok(Self { codecs, logical_bytes, map_offset: number(40, 8), metadata_offset: number(48, 8), hunk_bytes })
    }
}

impl Frames {
    fn unpack(&self, number: usize) -> Result<Vec<u8>> {
        let (hunk, size) = (self.map[number], self.header.hunk_bytes as usize);
        let stored = self.blob.read_up_to(hunk.offset, hunk.length.into())?;
        let bytes = match hunk.codec {
            Some(codec) => codec.unpack(&stored, size),
            None if stored.is_empty() => Some(vec![0; size]),
            None => Some(stored),
        };
        let bytes = bytes.filter(|bytes| bytes.len() == size && hunk.crc.is_none_or(|crc| crc == map::crc16(bytes)));
        bytes.ok_or_else(|| damaged(&self.blob, format!("hunk {number} cannot be unpacked, or fails its checksum")))
    }
}

impl ReadAt for Frames {
    fn read(&self, mut offset: u64, mut into: &mut [u8]) -> Result<()> {
        let (mut recent, size) = (lock(&self.recent), self.header.hunk_bytes);
        while !into.is_empty() {
            let number = (offset / size) as usize;
            let kept = recent.iter().position(|(kept, _)| *kept == number).and_then(|at| recent.remove(at));
            let hunk = kept.map_or_else(|| self.unpack(number), |(_, hunk)| Ok(hunk))?;
            let bytes = &hunk[(offset % size) as usize..];
            let (now, later) = into.split_at_mut(into.len().min(bytes.len()));
            now.copy_from_slice(&bytes[..now.len()]);
            (offset, into) = (offset + now.len() as u64, later);
            recent.truncate(RECENT_HUNKS - 1);
            recent.push_front((number, hunk));
        }
        Ok(())
    }
}
