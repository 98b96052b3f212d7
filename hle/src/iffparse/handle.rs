//! Making, opening and closing a handle.

use super::context::current_chunk;
use super::job::{self, Job, Next, Op};
use super::types::*;
use super::{base, stream};
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::exec::lists;
use crate::prelude::*;
use crate::utility::Hook;

declare! {
    functions {
        -30 AllocIFF() -> Iff = alloc_iff;
        -36 OpenIFF(iff: Iff = A0, mode: u32 = D0) -> i32 = open_iff;
        -48 CloseIFF(iff: Iff = A0) -> i32 = |os, iff| unless_null(os, iff, &[Op::Close]);
        -54 FreeIFF(iff: Iff = A0) -> i32 = |os, iff| unless_null(os, iff, &[Op::Free]);
        -84 PushChunk(iff: Iff = A0, kind: Bits = D0, id: Bits = D1, size: i32 = D2) -> i32 = push_chunk;
        -90 PopChunk(iff: Iff = A0) -> i32 = pop_chunk;
        -228 InitIFF(iff: Iff = A0, flags: Bits = D0, hook: Ptr<Hook> = A1) -> () = init_iff;
        -234 InitIFFasDOS(iff: Iff = A0) -> ()
            = |os: &mut Context, iff| init_iff(os, iff, SEEKABLE, base(os).dos_hook());
        -240 InitIFFasClip(iff: Iff = A0) -> ()
            = |os: &mut Context, iff| init_iff(os, iff, SEEKABLE, base(os).clip_hook());
    }
}

const SEEKABLE: Bits = Bits(IFFF_FSEEK | IFFF_RSEEK);

pub fn has(os: &Context, iff: Iff, flags: u32) -> bool {
    os.get(iff.flags()) & flags != 0
}

fn alloc_iff(os: &mut Context) -> Result<Iff> {
    let Some(iff) = allocate_own_vec::<IFFHandle>(os, IFFHandle::SIZE)? else { return Ok(Ptr::NULL) };
    lists::new_list(os, iff.stack());
    lists::new_list(os, iff.root().items());
    Ok(iff)
}

fn init_iff(os: &mut Context, iff: Iff, Bits(flags): Bits, hook: Ptr<Hook>) {
    os.set(iff.flags(), os.get(iff.flags()) & IFFF_RESERVED | flags & !IFFF_RESERVED);
    os.set(iff.hook(), hook);
}

fn unless_null(os: &mut Context, iff: Iff, operations: &[Op]) -> Result<Flow<i32>> {
    if iff.is_null() { Ok(Flow::Done(0)) } else { job::start(os, iff, operations) }
}

fn open_iff(os: &mut Context, iff: Iff, mode: u32) -> Result<Flow<i32>> {
    if iff.is_null() {
        return Ok(Flow::Done(IFFERR_NOMEM));
    }
    os.set(iff.flags(), os.get(iff.flags()) & !(IFFF_WRITE | IFFF_PAUSE) | mode & IFFF_WRITE);
    job::start(os, iff, &[Op::Open, Op::Opened])
}

pub fn open(os: &mut Context, job: Job) -> Result<Next> {
    Ok(stream::call(os, job, IFFCMD_INIT, Ptr::NULL, 0, None))
}

pub fn opened(os: &mut Context, job: Job) -> Result<Next> {
    let error = os.returned.d0();
    if error == 0 {
        os.set_bits(os.get(job.iff()).flags(), IFFF_OPEN | IFFF_NEWFILE);
    }
    Ok(Next::Finish(error))
}

/// Chunks that are being written are finished, until one of them cannot be.
pub fn close(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    if has(os, iff, IFFF_WRITE) && current_chunk(os, iff).is_some() {
        job::on_failure(os, job, Op::Abandon);
        return job::continue_with(os, job, &[Op::End, Op::Close]);
    }
    abandon(os, job)
}

/// Pops every chunk without touching the stream, and then has the stream cleaned up.
pub fn abandon(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    if current_chunk(os, iff).is_some() {
        return job::continue_with(os, job, &[Op::Drop, Op::Abandon]);
    }
    stream::flushed(os, job)?;
    let was_open = has(os, iff, IFFF_OPEN);
    os.clear_bits(iff.flags(), IFFF_RESERVED);
    os.set(job.rescue(), 0);
    Ok(if was_open { stream::call(os, job, IFFCMD_CLEANUP, Ptr::NULL, 0, None) } else { Next::Continue })
}

/// A handle that was not closed still has chunks, and its stream may be gone.
pub fn free(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    if current_chunk(os, iff).is_some() {
        return job::continue_with(os, job, &[Op::Drop, Op::Free]);
    }
    if lists::first(os, iff.root().items()).is_some() {
        os.set(job.chunk(), iff.root());
        return job::continue_with(os, job, &[Op::Purge, Op::Free]);
    }
    stream::flushed(os, job)?;
    free_vec(os, iff).map(|()| Next::Continue)
}

fn push_chunk(os: &mut Context, iff: Iff, Bits(kind): Bits, Bits(id): Bits, size: i32) -> Result<Flow<i32>> {
    let job = job::new(os, iff);
    os.set(job.id(), id);
    os.set(job.size(), size as u32);
    os.set(job.kind(), kind);
    job::run(os, job, &[if has(os, iff, IFFF_WRITE) { Op::WriteHeader } else { Op::ReadHeader }])
}

fn pop_chunk(os: &mut Context, iff: Iff) -> Result<Flow<i32>> {
    job::start(os, iff, &[if has(os, iff, IFFF_WRITE) { Op::End } else { Op::Leave }])
}
