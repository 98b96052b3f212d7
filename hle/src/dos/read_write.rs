//! Reading, writing and seeking.

use spellbound_amiga::dos::*;

use super::con::reading;
use super::con::reading::Want;
use super::errors::{DosError, DosResult, set_io_err};
use super::files::{File, FileId, Stream, id, open_file, place};
use super::{buffered_io, con, date_stamp, files, ram_memory};
use crate::context::ADDRESS_SPACE;
use crate::prelude::*;

declare! {
    functions {
        -42 Read(file: File = D1, buffer: Ptr = D2, length: i32 = D3) -> i32
            = |os, file, buffer, length| {
                let want = if length == 0 { Want::Bytes(0) } else { Want::Any };
                reading::when_ready(os, Read, file, want, |os| read_buffer(os, id(os, file), buffer, length))
            };
        -48 Write(file: File = D1, buffer: Ptr = D2, length: i32 = D3) -> i32
            = |os: &mut Context, file, buffer, length| write_buffer(os, id(os, file), buffer, length);
        -66 Seek(file: File = D1, position: i32 = D2, mode: i32 = D3) -> i32 = seek_handle;
        -456 SetFileSize(file: File = D1, position: i32 = D2, mode: i32 = D3) -> i32
            = |os: &mut Context, file, position, mode| set_size(os, id(os, file), position, mode);
    }
}

const MAX_CAPTURE_LEN: usize = 4096;

pub fn read(os: &mut Context, file: FileId, length: u32) -> DosResult<Vec<u8>> {
    if let Some(port) = con::port_of(os, file) {
        return Ok(reading::take(os, port, length));
    }
    let Some((object, position)) = place(os, file)? else { return Ok(Vec::new()) };
    let bytes = object.read(os, position, length.min(ADDRESS_SPACE))?;
    open_file(os, file)?.move_to(position + bytes.len() as u32, false);
    Ok(bytes)
}

/// Programs pass −1, or any other huge length, to read the whole of a file.
pub fn read_buffer(os: &mut Context, file: FileId, buffer: Ptr, length: i32) -> DosResult<i32> {
    set_io_err(os, 0);
    let length = con::port_of(os, file).map_or(length as u32, |port| reading::line_length(os, port, length as u32));
    let bytes = read(os, file, length)?;
    crate::diagnosis::read(os);
    os.write_block(buffer, &bytes);
    Ok(bytes.len() as i32)
}

pub fn write(os: &mut Context, file: FileId, bytes: &[u8]) -> DosResult<i32> {
    crate::diagnosis::wrote(os, bytes);
    match &mut open_file(os, file)?.stream {
        Stream::Nil => {}
        Stream::Capture(kept) => kept.extend(bytes.iter().take(MAX_CAPTURE_LEN - kept.len())),
        Stream::Console => con::write(os, os.state.dos.console, bytes)?,
        &mut Stream::Window(port) => con::write(os, port, bytes)?,
        Stream::File { held, position, .. } => {
            let (object, position) = (held.object.clone(), *position);
            if object.info(os)?.notes.protection & FIBF_WRITE != 0 {
                return Err(DosError::WriteProtected.into());
            }
            let date = date_stamp::now(os);
            super::partial_writes::before_write(os, file);
            ram_memory::change(os, object.port, |files| files.write(&object.path, position, bytes, date))?;
            open_file(os, file)?.move_to(position + bytes.len() as u32, true);
        }
    }
    os.charge_transfer(bytes.len() as u32);
    Ok(bytes.len() as i32)
}

pub fn write_buffer(os: &mut Context, file: FileId, buffer: Ptr, length: i32) -> DosResult<i32> {
    set_io_err(os, 0);
    let length = u32::try_from(length).map_err(|_| DosError::BadNumber)?;
    write(os, file, &os.read_block(buffer, length)?)
}

/// Makes a file with these contents.
pub fn write_whole(os: &mut Context, path: &str, bytes: &[u8]) -> DosResult<()> {
    let file = files::open(os, path, MODE_NEWFILE)?;
    let written = write(os, id(os, file), bytes);
    files::close(os, file).and(written).map(drop)
}

fn target(position: u32, size: u32, offset: i32, mode: i32) -> DosResult<u32> {
    let origin = match mode {
        ..=OFFSET_BEGINNING => 0,
        OFFSET_CURRENT => position,
        OFFSET_END.. => size,
    };
    Ok(origin.checked_add_signed(offset).ok_or(DosError::SeekError)?)
}

fn seek_handle(os: &mut Context, file: File, offset: i32, mode: i32) -> DosResult<i32> {
    set_io_err(os, 0);
    buffered_io::discard_input(os, file);
    seek(os, id(os, file), offset, mode)
}

/// Gives the position before the move.
pub fn seek(os: &mut Context, file: FileId, offset: i32, mode: i32) -> DosResult<i32> {
    if let Stream::Nil = open_file(os, file)?.stream {
        return Ok(0);
    }
    let (object, position) = place(os, file)?.ok_or(DosError::ActionNotKnown)?;
    let size = object.info(os)?.size;
    let new = Some(target(position, size, offset, mode)?).filter(|&new| new <= size).ok_or(DosError::SeekError)?;
    open_file(os, file)?.move_to(new, false);
    Ok(position as i32)
}

/// Sets a file's size. No other handle on the file is left with its position beyond the end.
pub fn set_size(os: &mut Context, file: FileId, offset: i32, mode: i32) -> DosResult<i32> {
    let (object, position) = place(os, file)?.ok_or(DosError::ActionNotKnown)?;
    let wanted = target(position, object.info(os)?.size, offset, mode)?;
    let others = os.state.dos.files.iter().filter_map(|(&id, other)| match &other.stream {
        Stream::File { held, position, .. } if id != file && held.object == object => Some(*position),
        _ => None,
    });
    let size = others.fold(wanted, u32::max);
    super::partial_writes::before_write(os, file);
    ram_memory::change(os, object.port, |files| files.resize(&object.path, size))?;
    open_file(os, file)?.move_to(position.min(size), true);
    Ok(size as i32)
}
