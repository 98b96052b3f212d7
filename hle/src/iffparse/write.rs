//! Writing chunks.

use super::context::{self, current_chunk, transfer};
use super::handle::has;
use super::ids::{HEADER_SIZE, is_group, suits_group, validate_place};
use super::job::{self, Job, Next, Op};
use super::stream;
use super::types::*;
use crate::prelude::*;

declare! {
    functions {
        -66 WriteChunkBytes(iff: Iff = A0, buffer: Ptr = A1, length: i32 = D0) -> i32
            = |os, iff, buffer, length| transfer(os, iff, buffer, 1, length, Op::Write);
        -78 WriteChunkRecords(iff: Iff = A0, buffer: Ptr = A1, size: i32 = D0, count: i32 = D1) -> i32
            = |os, iff, buffer, size, count| transfer(os, iff, buffer, size, count, Op::Write);
    }
}

pub fn header(os: &mut Context, job: Job) -> Result<Next> {
    let (iff, id) = (os.get(job.iff()), os.get(job.id()));
    let parent = current_chunk(os, iff).map(|parent| os.get(parent.id()));
    if parent.is_none() && !has(os, iff, IFFF_NEWFILE) {
        return Ok(Next::Finish(IFFERR_EOF));
    }
    if let Err(error) = validate_place(id, parent, IFFERR_SYNTAX) {
        return Ok(Next::Finish(error));
    }
    if is_group(id) && !suits_group(os.get(job.kind()), id) {
        return Ok(Next::Finish(IFFERR_SYNTAX));
    }
    job::then(os, job, &[Op::SendHeader]);
    context::push(os, job)
}

/// The chunk is on the stack before its header is written, since it may be the one that output is held back for.
pub fn send_header(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    if os.get(job.size()) == IFFSIZE_UNKNOWN && !has(os, iff, IFFF_RSEEK) && os.get(iff.holder()).is_null() {
        os.set(iff.holder(), current_chunk(os, iff).unwrap_or_default());
    }
    job::on_failure(os, job, Op::Drop);
    stream::write(os, job, job.id().cast(), HEADER_SIZE + if is_group(os.get(job.id())) { 4 } else { 0 })
}

pub fn data(os: &mut Context, job: Job) -> Result<Next> {
    stream::write(os, job, os.get(job.array()).cast(), os.get(job.count()))
}

/// Pops the current chunk. A size that was unknown is written into its header, and one that was promised is checked.
pub fn end(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    let Some(chunk) = current_chunk(os, iff) else { return Ok(Next::Finish(IFFERR_EOF)) };
    let (promised, size) = (os.get(chunk.size()), os.get(chunk.scan()));
    if promised != IFFSIZE_UNKNOWN && promised != size {
        return Ok(Next::Finish(IFFERR_MANGLED));
    }
    os.set(job.size(), size);
    if let Some(parent) = context::parent(os, chunk) {
        os.add(parent.scan(), size.wrapping_add(size % 2) as i32);
    }
    if os.get(iff.holder()) == chunk {
        job::then(os, job, &[Op::Flush, Op::Flushed]);
    }
    if promised != IFFSIZE_UNKNOWN {
        return job::continue_with(os, job, &[Op::Drop, Op::Pad]);
    }
    job::then(os, job, &[Op::WriteSize, Op::SeekToEnd, Op::Drop, Op::Pad]);
    Ok(stream::seek(os, job, size.wrapping_add(4).wrapping_neg()))
}

pub fn size(os: &mut Context, job: Job) -> Result<Next> {
    stream::write(os, job, job.size().cast(), 4)
}

pub fn seek_to_end(os: &mut Context, job: Job) -> Result<Next> {
    Ok(stream::seek(os, job, os.get(job.size())))
}

pub fn pad(os: &mut Context, job: Job) -> Result<Next> {
    os.set(job.id(), 0);
    stream::write(os, job, job.id().cast(), os.get(job.size()) % 2)
}
