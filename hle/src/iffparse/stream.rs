//! Calling a handle's stream hook, making up for a stream that cannot seek, and the hook of a DOS stream.

use spellbound_amiga::dos::OFFSET_CURRENT;

use super::IFFPARSE;
use super::handle::has;
use super::job::{self, Job, Next, Op};
use super::types::*;
use crate::context::ADDRESS_SPACE;
use crate::dos::read_write::{Read, Seek, Write};
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::modules::DOS;
use crate::prelude::*;

declare! {
    routines of IFFPARSE {
        0 DosStream(iff: Iff = A2, message: Ptr<IFFStreamCmd> = A1) -> bool = dos_stream;
    }
    steps {
        DosStreamMoved(length: u32) -> bool = |os: &mut Context, length| os.returned.d0::<u32>() != length;
        DosStreamSought() -> bool = |os: &mut Context| os.returned.d0::<i32>() == -1;
    }
}

const MIN_HELD: u32 = 256;

/// Answers whether it failed.
fn dos_stream(os: &mut Context, iff: Iff, message: Ptr<IFFStreamCmd>) -> Flow<bool> {
    let (buffer, length) = (os.get(message.buffer()), os.get(message.length()));
    let call = |offset| Call::vector(os.base(&DOS), offset).with(Reg::D1, os.get(iff.stream()));
    let transfer =
        |offset| Flow::call(call(offset).with(Reg::D2, buffer).with(Reg::D3, length), DosStreamMoved(length));
    match os.get(message.command()) {
        IFFCMD_READ => transfer(Read),
        IFFCMD_WRITE => transfer(Write),
        IFFCMD_SEEK => Flow::call(call(Seek).with(Reg::D2, length).with(Reg::D3, OFFSET_CURRENT), DosStreamSought()),
        _ => Flow::Done(false),
    }
}

pub fn call(os: &mut Context, job: Job, command: u32, buffer: Ptr, length: u32, error: Option<i32>) -> Next {
    let iff = os.get(job.iff());
    let Some(hook) = os.get(iff.hook()).non_null() else { return Next::Finish(IFFERR_NOHOOK) };
    os.set(job.message().buffer(), buffer);
    os.set(job.message().length(), length);
    Next::Call(job::hook_call(os, job, hook, iff, command), error)
}

/// Sends a command to the stream's hook. A transfer of no bytes is skipped.
fn request(os: &mut Context, job: Job, command: u32, buffer: Ptr, length: u32, error: i32) -> Next {
    if length == 0 { Next::Continue } else { call(os, job, command, buffer, length, Some(error)) }
}

pub fn read(os: &mut Context, job: Job, buffer: Ptr, length: u32) -> Next {
    request(os, job, IFFCMD_READ, buffer, length, IFFERR_READ)
}

/// Passes over the job's count of bytes.
pub fn skip(os: &mut Context, job: Job) -> Result<Next> {
    let (iff, count) = (os.get(job.iff()), os.get(job.count()));
    if has(os, iff, IFFF_FSEEK | IFFF_RSEEK) {
        return Ok(seek(os, job, count));
    }
    if count > SKIP_SIZE {
        os.set(job.count(), count - SKIP_SIZE);
        job::then(os, job, &[Op::Skip]);
    }
    Ok(read(os, job, iff.skipped(), count.min(SKIP_SIZE)))
}

/// The offset is signed.
pub fn seek(os: &mut Context, job: Job, offset: u32) -> Next {
    let iff = os.get(job.iff());
    if os.get(iff.holder()).is_null() {
        return request(os, job, IFFCMD_SEEK, Ptr::NULL, offset, IFFERR_SEEK);
    }
    os.add(iff.held_position(), offset as i32);
    Next::Continue
}

pub fn write(os: &mut Context, job: Job, buffer: Ptr, length: u32) -> Result<Next> {
    let iff = os.get(job.iff());
    if os.get(iff.holder()).is_null() {
        return Ok(request(os, job, IFFCMD_WRITE, buffer, length, IFFERR_WRITE));
    }
    let position = os.get(iff.held_position());
    let end = position.saturating_add(length);
    if end > os.get(iff.held_capacity()) && !grow(os, iff, end)? {
        return Ok(Next::Finish(IFFERR_NOMEM));
    }
    os.write_block(os.get(iff.held()).index(position), &os.read_block(buffer, length)?);
    os.set(iff.held_position(), end);
    os.set(iff.held_length(), os.get(iff.held_length()).max(end));
    os.charge_transfer(length);
    Ok(Next::Continue)
}

/// Makes room for this many held bytes, and for half as many again if there is the memory.
fn grow(os: &mut Context, iff: Iff, needed: u32) -> Result<bool> {
    for capacity in [needed.saturating_add(needed / 2).max(MIN_HELD), needed] {
        let block = if capacity < ADDRESS_SPACE { allocate_own_vec(os, capacity)? } else { None };
        let Some(block) = block else { continue };
        let (old, length) = (os.replace(iff.held(), block), os.get(iff.held_length()).min(capacity));
        os.write_block(block, &os.read_block(old, length)?);
        os.set(iff.held_capacity(), capacity);
        os.charge_transfer(length);
        return free_vec(os, old).map(|()| true);
    }
    Ok(false)
}

/// Writes what was held back.
pub fn flush(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    os.set(iff.holder(), Ptr::NULL);
    os.set(iff.held_position(), 0);
    let length = os.replace(iff.held_length(), 0);
    write(os, job, os.get(iff.held()), length)
}

pub fn flushed(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    os.set(iff.holder(), Ptr::NULL);
    [iff.held_capacity(), iff.held_length(), iff.held_position()].into_iter().for_each(|field| os.set(field, 0));
    let held = os.replace(iff.held(), Ptr::NULL);
    free_vec(os, held).map(|()| Next::Continue)
}
