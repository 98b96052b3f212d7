//! DMS archives of a floppy disk.

use std::io::{BufReader, Cursor};

use xdms::DmsArchive;

use crate::error::Result;
use crate::source::Source;

/// More than a high-density disk holds.
const MAX_SIZE: usize = 2 << 20;

/// The disk as an ADF, under the archive's name.
pub(crate) fn unpack(source: &Source) -> Result<Source> {
    let failed = |error| source.error(format!("this DMS archive cannot be unpacked: {error}"));
    let mut archive = DmsArchive::read(BufReader::new(source.reader())).map_err(failed)?;
    if let first @ 1.. = archive.info().first_track {
        return Err(source.error(format!("this DMS archive holds only a part of a disk, from cylinder {first} on")));
    }
    let mut disk = Cursor::new(vec![0; MAX_SIZE].into_boxed_slice());
    archive.unpack_to(&mut disk).map_err(failed)?;
    Ok(Source::from_bytes(&source.name, disk.get_ref()[..disk.position() as usize].into()))
}
