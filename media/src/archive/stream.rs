//! One compressed file, such as an ADZ, as an archive that holds it.

use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::StreamingDecoder;

use super::DICTIONARY_ROOM;
use super::tree::Archive;
use crate::blob::Blob;
use crate::error::Result;
use crate::format::Compression;
use crate::locate::names;
use crate::metadata::Metadata;

/// The length is not known beforehand, so memory is taken in steps of this size.
const STEP: u64 = 4 << 20;

pub(super) fn read(compression: Compression, blob: &Blob, room: u64) -> Result<Archive> {
    let (mut archive, mut bytes, mut packed) = (Archive::new(blob, room), Vec::new(), BufReader::new(blob.reader()));
    let mut unpack = |mut stream: Box<dyn Read + '_>| loop {
        bytes.reserve_exact(STEP as usize);
        if (&mut stream).take(STEP).read_to_end(&mut bytes)? < STEP as usize || bytes.len() as u64 > room {
            return io::Result::Ok(bytes.len() as u64 <= room);
        }
    };
    let (name, outcome) = match compression {
        // Several streams may follow one another. Anything else after one is padding from a transfer.
        Compression::Gzip => (
            "gzip",
            loop {
                match unpack(Box::new(GzDecoder::new(&mut packed))) {
                    Ok(true) if packed.fill_buf().is_ok_and(|rest| rest.starts_with(&[0x1F])) => {}
                    outcome => break outcome,
                }
            },
        ),
        Compression::Bzip2 => ("bzip2", unpack(Box::new(MultiBzDecoder::new(packed)))),
        Compression::Xz => {
            ("xz", unpack(Box::new(XzReader::new_mem_limit(packed, true, DICTIONARY_ROOM as u32 >> 10))))
        }
        Compression::Zstd => {
            let decoder = StreamingDecoder::new_with_max_window_size(packed, DICTIONARY_ROOM);
            (
                "Zstandard",
                decoder.map_err(io::Error::other).and_then(|mut decoder| {
                    let fits = unpack(Box::new(&mut decoder))?;
                    let (stored, found) =
                        (decoder.decoder.get_checksum_from_data(), decoder.decoder.get_calculated_checksum());
                    if stored.is_some() && stored != found {
                        Err(io::Error::other("its checksum does not match"))
                    } else {
                        Ok(fits)
                    }
                }),
            )
        }
    };
    outcome.map_err(|cause| blob.error(format!("this {name} file is cut short or damaged: {cause}")))?;
    archive.reserve(bytes.len() as u64)?;
    bytes.shrink_to_fit();
    let path = names::uncompressed(blob.name.rsplit(['/', '\\']).next().unwrap_or_default());
    archive.add(path.as_bytes(), Metadata::default(), Blob::from_bytes("", bytes))?;
    Ok(archive)
}
