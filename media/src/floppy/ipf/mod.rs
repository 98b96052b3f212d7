//! IPF images, in which the Software Preservation Society keeps disks as they were mastered.
//!
//! A file is a run of records, each with a name, a length and a CRC-32, and then big-endian longwords. `INFO` names the
//! encoder, an `IMGE` describes each track, and a `DATA` with the same key is followed by that track's blocks.

mod density;
mod gap;
mod stream;
mod track;

use std::collections::BTreeMap;

use track::Description;

use super::tracks::{MAX_TRACKS, Track, Tracks};
use crate::blob::{Blob, big_endian};
use crate::error::Result;

/// Several times the size of a high-density disk's image.
const MAX_LEN: u64 = 16 << 20;
const RECORD_HEADER_LEN: usize = 12;
/// The first encoder counts in bytes, and fills gaps with one value. The second, `SPS`, can describe any bits.
const ENCODER_CAPS: u32 = 1;
const ENCODER_SPS: u32 = 2;

/// The records of a file, as far as they matter.
#[derive(Default)]
struct Records<'a> {
    encoder: Option<u32>,
    tracks: Vec<Description>,
    data: BTreeMap<u32, &'a [u8]>,
}

pub(super) fn read(blob: &Blob) -> Result<Tracks> {
    if blob.len > MAX_LEN {
        return Err(blob.error(format!("too large for an IPF image, at {} bytes", blob.len)));
    }
    let bytes = blob.read_up_to(0, MAX_LEN)?;
    let damaged = |cause: String| blob.error(format!("this IPF image is cut short or damaged: {cause}"));
    let records = Records::parse(&bytes).map_err(damaged)?;
    let is_sps = match records.encoder {
        Some(encoder @ (ENCODER_CAPS | ENCODER_SPS)) => encoder == ENCODER_SPS,
        Some(encoder) => return Err(blob.error(format!("this IPF image has the unknown encoder {encoder}"))),
        None => return Err(damaged("it has no INFO record, so it may be a raw capture".into())),
    };
    if records.data.is_empty() {
        return Err(damaged("it ends before the data of its tracks".into()));
    }
    let mut tracks = Tracks::new();
    for description in &records.tracks {
        let number = 2 * u64::from(description.cylinder) + u64::from(description.head);
        // A drive cannot reach any later cylinder.
        let Some(number) = u8::try_from(number).ok().filter(|&it| it < MAX_TRACKS && description.head < 2) else {
            continue;
        };
        let track = match records.data.get(&description.key) {
            _ if tracks.contains_key(&number) => Err("is described twice".into()),
            _ if description.is_unformatted() => Ok(Track::Unformatted),
            Some(data) => description.decode(data, is_sps).map(Track::Raw),
            None => Err("has no data".into()),
        };
        tracks.insert(number, track.map_err(|cause: String| damaged(format!("track {number} {cause}")))?);
    }
    Ok(tracks)
}

impl<'a> Records<'a> {
    fn parse(bytes: &'a [u8]) -> std::result::Result<Self, String> {
        let (mut records, mut rest) = (Self::default(), bytes);
        while !rest.is_empty() {
            let offset = bytes.len() - rest.len();
            let cut_short = || format!("it ends inside the record at byte {offset}");
            let len = big_endian(rest.get(4..8).ok_or_else(cut_short)?) as usize;
            let record = rest.split_off(..len.max(RECORD_HEADER_LEN)).ok_or_else(cut_short)?;
            let (name, crc) = (&record[..4], big_endian(&record[8..12]) as u32);
            if crc32fast::hash(&[&record[..8], &[0; 4], &record[12..]].concat()) != crc {
                return Err(format!("the record at byte {offset} does not match its checksum"));
            }
            let fields: Vec<_> = record[12..].as_chunks().0.iter().copied().map(u32::from_be_bytes).collect();
            match (name, &fields[..]) {
                (b"INFO", &[_media, encoder, ..]) => records.encoder = Some(encoder),
                (b"IMGE", &[cylinder, head, density, _, _, _, start, _, _, cells, blocks, _, _, key, ..]) => {
                    records.tracks.push(Description { cylinder, head, density, start, cells, blocks, key });
                }
                (b"DATA", &[len, _bits, crc, key, ..]) => {
                    let data = rest.split_off(..len as usize).ok_or_else(cut_short)?;
                    if crc != 0 && crc32fast::hash(data) != crc {
                        return Err(format!("the data at byte {offset} does not match its checksum"));
                    }
                    records.data.insert(key, data);
                }
                (b"INFO" | b"IMGE" | b"DATA", _) => return Err(format!("the record at byte {offset} is too short")),
                _ => {}
            }
        }
        Ok(records)
    }
}
