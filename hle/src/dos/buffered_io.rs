//! dos.library's buffered I/O: `FGetC`, `FPuts` and the like. Nothing is really buffered here, so these mix freely with
//! `Read` and `Write`.
//!
//! A handle's buffer holds only what was put there to be read first, such as a command's arguments.

use spellbound_amiga::dos::OFFSET_CURRENT;

use super::con::port_of;
use super::con::reading::{Want, when_ready};
use super::errors::{DOSTRUE, DosResult, set_io_err, split, store};
use super::files::{File, FileId, id, open_file};
use super::process::output;
use super::read_write;
use crate::context::ADDRESS_SPACE;
use crate::exec::raw_do_fmt::format;
use crate::prelude::*;

declare! {
    functions {
        -306 FGetC(file: File = D1) -> i32
            = |os, file| when_ready(os, FGetC, file, Want::Bytes(1), |os| f_get_c(os, file));
        -312 FPutC(file: File = D1, character: u8 = D2) -> i32 = f_put_c;
        -318 UnGetC(file: File = D1, character: i32 = D2) -> i32 = un_get_c;
        -324 FRead(file: File = D1, buffer: Ptr = D2, size: u32 = D3, count: u32 = D4) -> u32
            = |os, file, buffer, size: u32, count| {
                let want = Want::Bytes(size.saturating_mul(count));
                when_ready(os, FRead, file, want, |os| f_read(os, file, buffer, size, count))
            };
        -330 FWrite(file: File = D1, buffer: Ptr = D2, size: u32 = D3, count: u32 = D4) -> u32 = f_write;
        -336 FGets(file: File = D1, buffer: Ptr = D2, size: u32 = D3) -> Ptr = |os, file, buffer, size: u32| {
            when_ready(os, FGets, file, Want::Line(size.saturating_sub(1)), |os| f_gets(os, file, buffer, size))
        };
        -342 FPuts(file: File = D1, text: Text = D2) -> i32 = f_puts;
        -354 VFPrintf(file: File = D1, format: Text = D2, arguments: Ptr = D3) -> i32 = vf_printf;
        -360 Flush(file: File = D1) -> DosBool = flush;
        -366 SetVBuf(file: File = D1, buffer: Ptr = D2, mode: i32 = D3, size: i32 = D4) -> i32 = set_v_buf;
        -942 WriteChars(buffer: Ptr = D1, length: u32 = D2) -> i32 = write_chars;
        -948 PutStr(text: Text = D1) -> i32 = put_str;
        -954 VPrintf(format: Text = D1, arguments: Ptr = D2) -> i32 = v_printf;
    }
}

const END_OF_FILE: i32 = -1;
pub const MAX_LINE_LEN: usize = 1 << 16;

/// Puts bytes in a file's buffer, to be read before its contents. The caller frees the buffer that is returned.
pub fn fill_buffer(os: &mut Context, file: File, bytes: &[u8]) -> Result<Ptr> {
    if open_file(os, id(os, file)).is_err() {
        return Ok(Ptr::NULL);
    }
    let Ok(copy) = split(store(os, bytes))? else { return Ok(Ptr::NULL) };
    discard_input(os, file);
    os.set(file.ptr().buffer(), copy.bptr());
    os.set(file.ptr().pos(), 0);
    os.set(file.ptr().end(), bytes.len() as i32);
    Ok(copy)
}

pub fn discard_input(os: &mut Context, file: File) {
    if open_file(os, id(os, file)).map(|open| open.pushed_back.clear()).is_ok() {
        os.set(file.ptr().pos(), -1);
        os.set(file.ptr().end(), -1);
    }
}

/// The unread bytes that `UnGetC` or [`fill_buffer`] has put before the file's contents.
pub fn buffered(os: &mut Context, file: File) -> Result<Vec<u8>> {
    let pushed_back = open_file(os, id(os, file)).map(|open| open.pushed_back.iter().rev().copied().collect());
    let (pos, end) = (os.get(file.ptr().pos()), os.get(file.ptr().end()));
    let count = if (0..end).contains(&pos) { (end - pos).min(MAX_LINE_LEN as i32) } else { 0 };
    let stuffed = os.read_block(os.get(file.ptr().buffer()).ptr().index(pos as u32), count as u32)?;
    Ok([pushed_back.unwrap_or_default(), stuffed].concat())
}

/// Reads up to `length` bytes, starting with those that are [`buffered`].
fn take(os: &mut Context, file: File, length: u32) -> DosResult<Vec<u8>> {
    let (id, handle) = (id(os, file), file.ptr());
    let pushed_back = &mut open_file(os, id)?.pushed_back;
    let mut bytes: Vec<_> = pushed_back.drain(pushed_back.len().saturating_sub(length as usize)..).rev().collect();
    let (pos, end) = (os.get(handle.pos()), os.get(handle.end()));
    if (0..end).contains(&pos) {
        let count = (length - bytes.len() as u32).min((end - pos) as u32);
        bytes.extend(os.read_block(os.get(handle.buffer()).ptr().index(pos as u32), count)?);
        os.add(handle.pos(), count as i32);
    }
    bytes.extend(read_write::read(os, id, length - bytes.len() as u32)?);
    open_file(os, id)?.last_read = bytes.last().copied();
    Ok(bytes)
}

/// Up to `limit` bytes, ending with the first newline.
pub fn read_line(os: &mut Context, file: File, limit: usize) -> DosResult<Vec<u8>> {
    let mut line = Vec::new();
    while line.len() < limit.min(MAX_LINE_LEN) && line.last() != Some(&b'\n') {
        let Some(character) = take(os, file, 1)?.pop() else { break };
        line.push(character);
    }
    os.charge_transfer(8 * line.len() as u32);
    Ok(line)
}

/// Puts bytes back, so that they are read next.
pub fn push_back(os: &mut Context, file: File, bytes: &[u8]) -> DosResult<bool> {
    let pushed_back = &mut open_file(os, id(os, file))?.pushed_back;
    let fits = pushed_back.len() + bytes.len() <= MAX_LINE_LEN;
    pushed_back.extend(bytes.iter().rev().filter(|_| fits));
    Ok(fits)
}

fn f_get_c(os: &mut Context, file: File) -> DosResult<i32> {
    set_io_err(os, 0);
    Ok(take(os, file, 1)?.pop().map_or(END_OF_FILE, i32::from))
}

/// −1 stands for the last character read. If that came from the file, the file's position steps back, so that `Seek`
/// still reports it correctly.
fn un_get_c(os: &mut Context, file: File, character: i32) -> DosResult<i32> {
    let (id, is_stuffed) = (id(os, file), os.get(file.ptr().pos()) >= 0);
    let open = open_file(os, id)?;
    let (last, is_plain) = (open.last_read.take(), open.pushed_back.is_empty() && !is_stuffed);
    let Some(byte) = (if character == END_OF_FILE { last } else { Some(character as u8) }) else {
        return Ok(END_OF_FILE);
    };
    let stepped_back = is_plain && step_back_over(os, id, byte)?;
    Ok(if stepped_back || push_back(os, file, &[byte])? { byte.into() } else { 0 })
}

fn step_back_over(os: &mut Context, file: FileId, byte: u8) -> DosResult<bool> {
    if !split(read_write::seek(os, file, -1, OFFSET_CURRENT))?.is_ok_and(|old| old > 0) {
        return Ok(false);
    }
    let is_same = read_write::read(os, file, 1)? == [byte];
    read_write::seek(os, file, -i32::from(is_same), OFFSET_CURRENT).map(|_| is_same)
}

fn f_read(os: &mut Context, file: File, buffer: Ptr, size: u32, count: u32) -> DosResult<u32> {
    let bytes = take(os, file, size.saturating_mul(count).min(ADDRESS_SPACE))?;
    os.write_block(buffer, &bytes);
    os.charge_transfer(bytes.len() as u32);
    Ok(bytes.len() as u32 / size.max(1))
}

fn f_write(os: &mut Context, file: File, buffer: Ptr, size: u32, count: u32) -> DosResult<u32> {
    write(os, file, &os.read_block(buffer, size.saturating_mul(count))?).map(|length| length as u32 / size.max(1))
}

fn f_gets(os: &mut Context, file: File, buffer: Ptr, size: u32) -> DosResult<Ptr> {
    set_io_err(os, 0);
    let line = read_line(os, file, size.saturating_sub(1) as usize)?;
    if line.is_empty() && size > 1 {
        return Ok(Ptr::NULL);
    }
    os.write_text(buffer, size, &latin1::decode(&line));
    Ok(buffer)
}

fn flush(os: &mut Context, file: File) -> DosResult<DosBool> {
    discard_input(os, file);
    open_file(os, id(os, file)).map(|_| DOSTRUE)
}

/// Since nothing is buffered, every mode and size behaves alike.
fn set_v_buf(os: &mut Context, file: File, _buffer: Ptr, _mode: i32, _size: i32) -> DosResult<i32> {
    open_file(os, id(os, file)).map(|_| 0)
}

pub fn write(os: &mut Context, file: File, bytes: &[u8]) -> DosResult<i32> {
    read_write::write(os, id(os, file), bytes)
}

/// Writes to the running process's output.
pub fn print(os: &mut Context, text: &str) -> DosResult<()> {
    write(os, output(os), &latin1::encode(text)).map(drop)
}

fn f_put_c(os: &mut Context, file: File, character: u8) -> DosResult<i32> {
    write(os, file, &[character]).map(|_| character.into())
}

fn f_puts(os: &mut Context, file: File, text: Text) -> DosResult<i32> {
    write(os, file, &os.text_bytes(text)).map(|_| 0)
}

fn vf_printf(os: &mut Context, file: File, template: Text, arguments: Ptr) -> DosResult<i32> {
    write(os, file, &format(os, template, arguments).0)
}

fn write_chars(os: &mut Context, buffer: Ptr, length: u32) -> DosResult<i32> {
    let (file, mut text) = (output(os), os.read_block(buffer, length)?);
    // A console shows nothing for a NUL in text, so it is left out here. `Write` passes every byte on.
    if port_of(os, id(os, file)).is_none() {
        return write(os, file, &text);
    }
    text.retain(|&byte| byte != 0);
    write(os, file, &text).map(|_| length as i32)
}

fn put_str(os: &mut Context, text: Text) -> DosResult<i32> {
    f_puts(os, output(os), text)
}

fn v_printf(os: &mut Context, template: Text, arguments: Ptr) -> DosResult<i32> {
    vf_printf(os, output(os), template, arguments)
}
