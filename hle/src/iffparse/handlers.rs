//! What happens as the parser enters and leaves a chunk: a program's hooks, and the built-in handlers.

use super::context::{self, context_at, current_chunk, data_of, new_item, remaining};
use super::job::{self, Job, Next, Op};
use super::types::*;
use crate::prelude::*;
use crate::utility::Hook;

declare! {
    functions {
        -102 EntryHandler(iff: Iff = A0, kind: Bits = D0, id: Bits = D1, position: u32 = D2, hook: Ptr<Hook> = A1,
            object: Ptr = A2) -> i32
            = |os, iff, kind, id, position, hook, object| add(os, iff, (kind, id), position, (ON_ENTRY, hook, object));
        -108 ExitHandler(iff: Iff = A0, kind: Bits = D0, id: Bits = D1, position: u32 = D2, hook: Ptr<Hook> = A1,
            object: Ptr = A2) -> i32
            = |os, iff, kind, id, position, hook, object| add(os, iff, (kind, id), position, (ON_EXIT, hook, object));
        -114 PropChunk(iff: Iff = A0, kind: Bits = D0, id: Bits = D1) -> i32 = declare_one::<PROPERTY>;
        -120 PropChunks(iff: Iff = A0, pairs: Ptr<u32> = A1, count: i32 = D0) -> i32 = declare_each::<PROPERTY>;
        -126 StopChunk(iff: Iff = A0, kind: Bits = D0, id: Bits = D1) -> i32 = declare_one::<STOP>;
        -132 StopChunks(iff: Iff = A0, pairs: Ptr<u32> = A1, count: i32 = D0) -> i32 = declare_each::<STOP>;
        -138 CollectionChunk(iff: Iff = A0, kind: Bits = D0, id: Bits = D1) -> i32 = declare_one::<COLLECT>;
        -144 CollectionChunks(iff: Iff = A0, pairs: Ptr<u32> = A1, count: i32 = D0) -> i32 = declare_each::<COLLECT>;
        -150 StopOnExit(iff: Iff = A0, kind: Bits = D0, id: Bits = D1) -> i32 = declare_one::<STOP_ON_EXIT>;
    }
}

// A handler's action. The first two call its hook.
const ON_ENTRY: u32 = 0;
const ON_EXIT: u32 = 1;
const PROPERTY: u32 = 2;
const COLLECT: u32 = 3;
const STOP: u32 = 4;
const STOP_ON_EXIT: u32 = 5;

/// An action, a hook and its object.
type Handler = (u32, Ptr<Hook>, Ptr);

fn new_job(os: &mut Context, iff: Iff, position: u32, (action, hook, object): Handler) -> Job {
    let job = job::new(os, iff);
    os.set(job.mode(), position);
    os.set(job.handler().action(), action);
    os.set(job.handler().hook(), hook);
    os.set(job.handler().object(), object);
    job
}

fn add(os: &mut Context, iff: Iff, (kind, id): (Bits, Bits), position: u32, handler: Handler) -> Result<Flow<i32>> {
    let job = new_job(os, iff, position, handler);
    os.set(job.kind(), kind.0);
    os.set(job.id(), id.0);
    job::run(os, job, &[Op::Install])
}

fn declare_one<const ACTION: u32>(os: &mut Context, iff: Iff, kind: Bits, id: Bits) -> Result<Flow<i32>> {
    add(os, iff, (kind, id), IFFSLI_TOP, (ACTION, Ptr::NULL, Ptr::NULL))
}

fn declare_each<const ACTION: u32>(os: &mut Context, iff: Iff, pairs: Ptr<u32>, count: i32) -> Result<Flow<i32>> {
    let job = new_job(os, iff, IFFSLI_TOP, (ACTION, Ptr::NULL, Ptr::NULL));
    os.set(job.array(), pairs);
    os.set(job.count(), count.max(0) as u32);
    job::run(os, job, &[Op::InstallEach])
}

pub fn install_each(os: &mut Context, job: Job) -> Result<Next> {
    let Some(count) = os.get(job.count()).checked_sub(1) else { return Ok(Next::Continue) };
    let pair = os.get(job.array());
    os.set(job.count(), count);
    os.set(job.array(), pair.index(2));
    os.set(job.kind(), os.get(pair));
    os.set(job.id(), os.get(pair.index(1)));
    job::continue_with(os, job, &[Op::Install, Op::InstallEach])
}

/// Gives the job a new item, and the chunk that it is for. Fails with the reason why there is none.
fn prepare(os: &mut Context, job: Job, position: u32, key: context::Key, size: u32) -> Result<Option<i32>> {
    let Some(chunk) = context_at(os, os.get(job.iff()), position)? else { return Ok(Some(IFFERR_NOSCOPE)) };
    let item = new_item(os, key, size)?;
    os.set(job.chunk(), chunk);
    os.set(job.item(), item);
    Ok(item.is_null().then_some(IFFERR_NOMEM))
}

pub fn install(os: &mut Context, job: Job) -> Result<Next> {
    let is_exit = matches!(os.get(job.handler().action()), ON_EXIT | STOP_ON_EXIT);
    let key = [os.get(job.kind()), os.get(job.id()), if is_exit { IFFLCI_EXITHANDLER } else { IFFLCI_ENTRYHANDLER }];
    if let Some(error) = prepare(os, job, os.get(job.mode()), key, ChunkHandler::SIZE)? {
        return Ok(Next::Finish(error));
    }
    os.write_block(data_of(os.get(job.item())), &os.read_block(job.handler().cast(), ChunkHandler::SIZE)?);
    context::store(os, job)
}

pub fn entered(os: &mut Context, job: Job) -> Result<Next> {
    handle(os, job, IFFLCI_ENTRYHANDLER, IFFCMD_ENTRY)
}

pub fn leaving(os: &mut Context, job: Job) -> Result<Next> {
    handle(os, job, IFFLCI_EXITHANDLER, IFFCMD_EXIT)
}

fn handle(os: &mut Context, job: Job, class: u32, command: u32) -> Result<Next> {
    let iff = os.get(job.iff());
    let Some(chunk) = current_chunk(os, iff).filter(|_| os.get(job.mode()) != IFFPARSE_RAWSTEP) else {
        return Ok(Next::Continue);
    };
    let item = context::find(os, iff, [os.get(chunk.kind()), os.get(chunk.id()), class])?;
    let Some(handler) = data_of::<ChunkHandler>(item).non_null() else { return Ok(Next::Continue) };
    match (os.get(handler.action()), os.get(handler.hook()).non_null()) {
        (PROPERTY, _) => keep(os, job, chunk, IFFLCI_PROP),
        (COLLECT, _) => keep(os, job, chunk, IFFLCI_COLLECTION),
        (STOP, _) => Ok(Next::Finish(0)),
        (STOP_ON_EXIT, _) => Ok(Next::Finish(IFFERR_EOC)),
        (_, None) => Ok(Next::Finish(IFFERR_NOHOOK)),
        (_, Some(hook)) => {
            job::then(os, job, &[Op::Answered]);
            Ok(Next::Call(job::hook_call(os, job, hook, os.get(handler.object()), command), None))
        }
    }
}

pub fn answered(os: &mut Context, _: Job) -> Result<Next> {
    Ok(match os.returned.d0() {
        0 => Next::Continue,
        IFF_RETURN2CLIENT => Next::Finish(0),
        error => Next::Finish(error),
    })
}

/// Reads a chunk into an item of the enclosing `FORM` or `LIST`, as a property or as the newest of a collection.
fn keep(os: &mut Context, job: Job, chunk: Chunk, class: u32) -> Result<Next> {
    let (key, size) = ([os.get(chunk.kind()), os.get(chunk.id()), class], remaining(os, chunk));
    let head_size = if class == IFFLCI_PROP { StoredProperty::SIZE } else { CollectionItem::SIZE };
    if let Some(error) = prepare(os, job, IFFSLI_PROP, key, size.saturating_add(head_size))? {
        return Ok(Next::Finish(error));
    }
    let head = data_of::<CollectionItem>(os.get(job.item()));
    let contents = if class == IFFLCI_PROP { head.cast() } else { head.contents() };
    if class == IFFLCI_COLLECTION {
        os.set(head.next(), data_of(context::find(os, os.get(job.iff()), key)?));
    }
    os.set(contents.size(), size);
    os.set(contents.data(), head.after(head_size));
    os.set(job.array(), head.after(head_size));
    os.set(job.count(), size);
    job::continue_with(os, job, &[Op::Read, Op::Transferred, Op::Store])
}
