//! DMS archives of a floppy disk.

use std::io::{BufReader, Cursor};

use xdms::DmsArchive;

use crate::blob::Blob;
use crate::error::Result;

/// More than a high-density disk holds.
const MAX_SIZE: usize = 2 << 20;

/// The disk as an ADF, under the archive's name.
pub(crate) fn unpack(blob: &Blob) -> Result<Blob> {
    let failed = |error| blob.error(format!("this DMS archive cannot be unpacked: {error}"));
    let mut archive = DmsArchive::read(BufReader::new(blob.reader())).map_err(failed)?;
    if let first @ 1.. = archive.info().first_track {
        return Err(blob.error(format!("this DMS archive holds only a part of a disk, from cylinder {first} on")));
    }
    let mut disk = Cursor::new(vec![0; MAX_SIZE].into_boxed_slice());
    archive.unpack_to(&mut disk).map_err(failed)?;
    Ok(Blob::from_bytes(&blob.name, disk.get_ref()[..disk.position() as usize].into()))
}
