//! LZX archives. The library decodes the streams. The headers are read here, since its reader allocates whatever they
//! declare.
//!
//! After ten bytes of signature, each file has a header, its name, its comment and its packed data. Files may be merged
//! into one stream: then only the last of the group has any packed data.

use std::fmt::Display;
use std::io::BufReader;

use amiga_lzx::DateTime;
use amiga_lzx::decoder::Decoder;

use super::tree::Archive;
use crate::blob::{Blob, little_endian};
use crate::date::DateStamp;
use crate::error::{MediaError, Result};
use crate::latin1;
use crate::metadata::Metadata;
use crate::volume::MAX_ENTRIES;

const SIGNATURE_LEN: u64 = 10;
const HEADER_LEN: usize = 31;
const HEADER_CRC: std::ops::Range<usize> = 26..30;
const STORED: u8 = 0;
/// The bit of `fib_Protection` for each bit of the attributes, which are `rwdeahsp` from bit 0 up.
const PROTECTION_BITS: [u32; 8] = [3, 2, 0, 1, 4, 7, 6, 5];

struct Header {
    path: Vec<u8>,
    metadata: Metadata,
    size: u64,
    crc: u32,
    method: u8,
    packed: Blob,
    /// Where the next header starts.
    end: u64,
}

pub(super) fn read(blob: &Blob, room: u64) -> Result<Archive> {
    let (mut archive, mut group, mut offset) = (Archive::new(blob, room), Vec::new(), SIGNATURE_LEN);
    while offset < blob.len {
        let header = Header::read(blob, offset)?;
        archive.reserve(header.size)?;
        offset = header.end;
        let ends_group = header.packed.len > 0 || (group.is_empty() && header.size == 0);
        group.push(header);
        if ends_group || group.len() > MAX_ENTRIES {
            unpack(std::mem::take(&mut group), &mut archive)?;
        }
    }
    match group.first() {
        Some(first) => Err(damaged(blob, format!("the data of \"{}\" is missing", latin1::decode(&first.path)))),
        None if !archive.has_files() => Err(damaged(blob, "it holds no file")),
        None => Ok(archive),
    }
}

fn damaged(blob: &Blob, cause: impl Display) -> MediaError {
    blob.error(format!("this LZX archive is cut short or damaged: {cause}"))
}

fn unpack(group: Vec<Header>, archive: &mut Archive) -> Result<()> {
    let Some(Header { packed, method, .. }) = group.last() else { return Ok(()) };
    let (packed, is_stored, mut start) = (packed.clone(), *method == STORED, 0);
    let mut decoder = Decoder::new(BufReader::new(packed.reader()));
    for Header { path, metadata, size, crc, .. } in group {
        let name = latin1::decode(&path);
        let mut bytes = if is_stored { packed.read_up_to(start, size)? } else { Vec::with_capacity(size as usize) };
        if !is_stored && let Err(error) = decoder.decode_into(&mut bytes, size as usize) {
            return Err(damaged(&packed, format!("\"{name}\" cannot be unpacked: {error}")));
        } else if bytes.len() as u64 != size || crc32fast::hash(&bytes) != crc {
            return Err(damaged(&packed, format!("\"{name}\" does not match its checksum")));
        }
        archive.add(&path, metadata, Blob::from_bytes("", bytes))?;
        start += size;
    }
    Ok(())
}

impl Header {
    fn read(blob: &Blob, offset: u64) -> Result<Self> {
        let mut bytes = blob.read_up_to(offset, HEADER_LEN as u64 + 2 * u64::from(u8::MAX))?;
        let cut_short = || damaged(blob, format!("it ends inside the file at byte {offset}"));
        let fixed: [u8; HEADER_LEN] = *bytes.first_chunk().ok_or_else(cut_short)?;
        let long = |at: usize| little_endian(&fixed[at..at + 4]);
        let (name_len, comment_len) = (usize::from(fixed[30]), usize::from(fixed[14]));
        bytes[HEADER_CRC].fill(0);
        let whole = bytes.get(..HEADER_LEN + name_len + comment_len).ok_or_else(cut_short)?;
        let start = offset + whole.len() as u64;
        if u64::from(crc32fast::hash(whole)) != long(HEADER_CRC.start) {
            return Err(damaged(blob, format!("the header at byte {offset} does not match its checksum")));
        } else if start + long(6) > blob.len {
            return Err(cut_short());
        }
        let (path, comment) = whole[HEADER_LEN..].split_at(name_len);
        let DateTime { year, month, day, hour, minute, second } =
            DateTime::unpack([fixed[18], fixed[19], fixed[20], fixed[21]]);
        let date = DateStamp::from_iso([(year - 1900) as u8, month, day, hour, minute, second]);
        // An attribute is set to allow reading, writing, deleting or executing, and a protection bit to forbid it.
        let attributes = u32::from(fixed[0] ^ 0x0F);
        let protection = (0..).zip(PROTECTION_BITS).map(|(from, to)| (attributes >> from & 1) << to).sum();
        Ok(Self {
            path: path.into(),
            metadata: Metadata::new(date, protection, comment),
            size: long(2),
            crc: long(22) as u32,
            method: fixed[11],
            packed: blob.slice(start..start + long(6)),
            end: start + long(6),
        })
    }
}
