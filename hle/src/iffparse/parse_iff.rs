//! The parser.

use super::context::{current_chunk, remaining, transfer};
use super::handle::has;
use super::ids::{HEADER_SIZE, is_group, suits_group, validate_place};
use super::job::{Job, Next, Op};
use super::types::*;
use super::{context, job, stream};
use crate::prelude::*;

declare! {
    functions {
        -42 ParseIFF(iff: Iff = A0, control: u32 = D0) -> i32 = parse_iff;
        -60 ReadChunkBytes(iff: Iff = A0, buffer: Ptr = A1, length: i32 = D0) -> i32
            = |os, iff, buffer, length| transfer(os, iff, buffer, 1, length, Op::Read);
        -72 ReadChunkRecords(iff: Iff = A0, buffer: Ptr = A1, size: i32 = D0, count: i32 = D1) -> i32
            = |os, iff, buffer, size, count| transfer(os, iff, buffer, size, count, Op::Read);
    }
}

fn parse_iff(os: &mut Context, iff: Iff, control: u32) -> Result<Flow<i32>> {
    let job = job::new(os, iff);
    os.set(job.mode(), control);
    job::run(os, job, &[Op::Parse])
}

/// Takes one step: into the next chunk, or to the end of the current one.
pub fn parse(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    if has(os, iff, IFFF_PAUSE) {
        return job::continue_with(os, job, &[Op::Leave, Op::Parse]);
    }
    if current_chunk(os, iff).is_none_or(|chunk| is_group(os.get(chunk.id())) && remaining(os, chunk) > 0) {
        return job::continue_with(os, job, &[Op::ReadHeader, Op::Entered, Op::Stepped]);
    }
    os.set_bits(iff.flags(), IFFF_PAUSE);
    job::continue_with(os, job, &[Op::Leaving, Op::Stepped])
}

pub fn stepped(os: &mut Context, job: Job) -> Result<Next> {
    match os.get(job.mode()) {
        IFFPARSE_SCAN => parse(os, job),
        _ => Ok(Next::Finish(if has(os, os.get(job.iff()), IFFF_PAUSE) { IFFERR_EOC } else { 0 })),
    }
}

pub fn header(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    match current_chunk(os, iff) {
        None if !has(os, iff, IFFF_NEWFILE) => return Ok(Next::Finish(IFFERR_EOF)),
        Some(parent) if remaining(os, parent) < HEADER_SIZE => return Ok(Next::Finish(IFFERR_MANGLED)),
        _ => job::then(os, job, &[Op::HeaderRead]),
    }
    Ok(stream::read(os, job, job.id().cast(), HEADER_SIZE))
}

pub fn header_read(os: &mut Context, job: Job) -> Result<Next> {
    let (parent, id, size) = (current_chunk(os, os.get(job.iff())), os.get(job.id()), os.get(job.size()));
    if let Err(error) = validate_place(id, parent.map(|parent| os.get(parent.id())), IFFERR_MANGLED) {
        return Ok(Next::Finish(error));
    }
    let room = parent.map_or(i32::MAX as u32, |parent| remaining(os, parent).saturating_sub(HEADER_SIZE));
    if size > room || is_group(id) && size < 4 {
        return Ok(Next::Finish(IFFERR_MANGLED));
    }
    if !is_group(id) {
        return context::push(os, job);
    }
    job::then(os, job, &[Op::TypeRead]);
    Ok(stream::read(os, job, job.kind().cast(), 4))
}

pub fn type_read(os: &mut Context, job: Job) -> Result<Next> {
    if suits_group(os.get(job.kind()), os.get(job.id())) {
        context::push(os, job)
    } else {
        Ok(Next::Finish(IFFERR_MANGLED))
    }
}

pub fn data(os: &mut Context, job: Job) -> Result<Next> {
    Ok(stream::read(os, job, os.get(job.array()).cast(), os.get(job.count())))
}

/// Pops the current chunk and passes over the rest of it. Many writers leave out the pad byte that would end a file.
pub fn leave(os: &mut Context, job: Job) -> Result<Next> {
    let Some(chunk) = current_chunk(os, os.get(job.iff())) else { return Ok(Next::Finish(IFFERR_EOF)) };
    let (size, mut pad) = (os.get(chunk.size()), 0);
    if let Some(parent) = context::parent(os, chunk) {
        pad = u32::from(size % 2 == 1 && remaining(os, parent) > size);
        os.add(parent.scan(), (size + pad) as i32);
    }
    os.set(job.count(), remaining(os, chunk) + pad);
    job::continue_with(os, job, &[Op::Drop, Op::Skip])
}
