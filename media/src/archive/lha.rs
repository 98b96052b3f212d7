//! LhA archives. They are small, so every file is unpacked and checked when the archive is opened.

use std::fmt::Display;
use std::io::{BufReader, Read};

use delharc::header::ext::{EXT_HEADER_FILENAME, EXT_HEADER_PATH};
use delharc::{LhaDecodeReader, LhaHeader};

use super::tree::Archive;
use crate::blob::Blob;
use crate::date::DateStamp;
use crate::error::Result;
use crate::latin1;

const MAX_UNPACKED: u64 = 256 << 20;
/// Between the folders of an extended header's path.
const SEPARATOR: u8 = 0xFF;

pub(super) fn read(blob: &Blob) -> Result<Archive> {
    let damaged = |cause: &dyn Display| blob.error(format!("this LhA archive is cut short or damaged: {cause}"));
    let (mut archive, mut unpacked) = (Archive::new(blob), 0_u64);
    let mut reader = LhaDecodeReader::new(BufReader::new(blob.reader())).map_err(|error| damaged(&error))?;
    loop {
        let header = reader.header();
        let (path, size) = (path_of(header), header.original_size);
        let seconds = header.parse_last_modified().to_utc().map_or(0, |time| time.timestamp());
        unpacked = unpacked.saturating_add(size);
        if unpacked > MAX_UNPACKED {
            return Err(blob.error("too large: it unpacks to more than 256 MB"));
        }
        let (name, mut bytes) = (latin1::decode(&path), Vec::new());
        if size > 0 && !reader.is_decoder_supported() {
            let method = latin1::decode(&header.compression);
            return Err(blob.error(format!("\"{name}\" is packed with {method}, which is not supported")));
        }
        if size > 0 && (reader.read_to_end(&mut bytes).is_err() || !reader.crc_is_ok()) {
            return Err(damaged(&format!("\"{name}\" does not match its checksum")));
        }
        archive.add(&path, DateStamp::from_unix(seconds), Blob::from_bytes("", bytes))?;
        if !reader.next_file().map_err(|error| damaged(&error))? {
            return Ok(archive);
        }
    }
}

/// The library's own version of this escapes Latin-1 letters.
fn path_of(header: &LhaHeader) -> Vec<u8> {
    let extra = |kind| header.iter_extra().find_map(|extra| extra.strip_prefix(&[kind]));
    let folders = extra(EXT_HEADER_PATH).unwrap_or_default().iter().map(|&it| if it == SEPARATOR { b'/' } else { it });
    // The Amiga's LhA puts the file's comment after a NUL in its name.
    let name = extra(EXT_HEADER_FILENAME).unwrap_or(&header.filename).iter().copied().take_while(|&byte| byte != 0);
    folders.chain([b'/']).chain(name).chain(header.is_directory().then_some(b'/')).collect()
}
