//! The stack of chunks, and the local context items that each holds.

use super::ids::{HEADER_SIZE, ID_FORM, ID_LIST, is_group};
use super::job::{self, Job, Next, Op};
use super::types::*;
use crate::context::ADDRESS_SPACE;
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::exec::lists;
use crate::prelude::*;
use crate::utility::Hook;

declare! {
    functions {
        -156 FindProp(iff: Iff = A0, kind: Bits = D0, id: Bits = D1) -> Ptr
            = |os: &mut Context, iff, Bits(kind), Bits(id)| find(os, iff, [kind, id, IFFLCI_PROP]).map(data_of);
        -162 FindCollection(iff: Iff = A0, kind: Bits = D0, id: Bits = D1) -> Ptr
            = |os: &mut Context, iff, Bits(kind), Bits(id)| find(os, iff, [kind, id, IFFLCI_COLLECTION]).map(data_of);
        -168 FindPropContext(iff: Iff = A0) -> Chunk
            = |os: &mut Context, iff| context_at(os, iff, IFFSLI_PROP).map(Option::unwrap_or_default);
        -174 CurrentChunk(iff: Iff = A0) -> Chunk = |os: &mut Context, iff| current_chunk(os, iff).unwrap_or_default();
        -180 ParentChunk(chunk: Chunk = A0) -> Chunk = |os: &mut Context, chunk| parent(os, chunk).unwrap_or_default();
        -186 AllocLocalItem(kind: Bits = D0, id: Bits = D1, ident: Bits = D2, size: u32 = D3) -> Item
            = |os, Bits(kind), Bits(id), Bits(ident), size| new_item(os, [kind, id, ident], size);
        -192 LocalItemData(item: Item = A0) -> Ptr = |_, item| data_of::<u8>(item);
        -198 SetLocalItemPurge(item: Item = A0, hook: Ptr<Hook> = A1) -> ()
            = |os: &mut Context, item: Item, hook| os.set(item.purge(), hook);
        -204 FreeLocalItem(item: Item = A0) -> () = free_local_item;
        -210 FindLocalItem(iff: Iff = A0, kind: Bits = D0, id: Bits = D1, ident: Bits = D2) -> Item
            = |os: &mut Context, iff, Bits(kind), Bits(id), Bits(ident)| find(os, iff, [kind, id, ident]);
        -216 StoreLocalItem(iff: Iff = A0, item: Item = A1, position: u32 = D0) -> i32 = store_local_item;
        -222 StoreItemInContext(iff: Iff = A0, item: Item = A1, chunk: Chunk = A2) -> i32 = store_item_in_context;
    }
}

/// An item's type, identifier and class.
pub type Key = [u32; 3];

/// No file nests this deep, and every chunk that is entered costs a search of all those around it.
const MAX_DEPTH: i32 = 256;
const CLOCKS_PER_ITEM: u32 = 40;

pub fn current_chunk(os: &Context, iff: Iff) -> Option<Chunk> {
    lists::first(os, iff.stack()).map(Ptr::cast)
}

pub fn parent(os: &Context, chunk: Chunk) -> Option<Chunk> {
    lists::next(os, chunk.non_null()?.cast()).map(Ptr::cast)
}

/// The bytes of a chunk that are yet to be read or written.
pub fn remaining(os: &Context, chunk: Chunk) -> u32 {
    os.get(chunk.size()).saturating_sub(os.get(chunk.scan()))
}

/// Enters the chunk whose header is in the job. A plain chunk has the type of the one around it.
pub fn push(os: &mut Context, job: Job) -> Result<Next> {
    let (iff, id) = (os.get(job.iff()), os.get(job.id()));
    let chunk = if os.get(iff.depth()) < MAX_DEPTH { allocate_own_vec(os, ContextNode::SIZE)? } else { None };
    let Some(chunk): Option<Chunk> = chunk else { return Ok(Next::Finish(IFFERR_NOMEM)) };
    if let Some(parent) = current_chunk(os, iff) {
        os.add(parent.scan(), HEADER_SIZE as i32);
        os.set(chunk.kind(), os.get(parent.kind()));
    }
    if is_group(id) {
        os.set(chunk.kind(), os.get(job.kind()));
        os.set(chunk.scan(), 4);
    }
    os.set(chunk.id(), id);
    os.set(chunk.size(), os.get(job.size()));
    lists::new_list(os, chunk.items());
    lists::add_head(os, iff.stack(), chunk.cast());
    os.add(iff.depth(), 1);
    os.clear_bits(iff.flags(), IFFF_NEWFILE | IFFF_PAUSE);
    Ok(Next::Continue)
}

/// Takes the current chunk off the stack, once its items are purged.
pub fn drop_chunk(os: &mut Context, job: Job) -> Result<Next> {
    let iff = os.get(job.iff());
    let Some(chunk) = current_chunk(os, iff) else { return Ok(Next::Continue) };
    if lists::first(os, chunk.items()).is_some() {
        os.set(job.chunk(), chunk);
        return job::continue_with(os, job, &[Op::Purge, Op::Drop]);
    }
    lists::remove(os, chunk.cast());
    os.add(iff.depth(), -1);
    os.clear_bits(iff.flags(), IFFF_PAUSE);
    free_vec(os, chunk).map(|()| Next::Continue)
}

/// Counts the bytes that the stream has just moved as part of the current chunk.
pub fn transferred(os: &mut Context, job: Job) -> Result<Next> {
    if let Some(chunk) = current_chunk(os, os.get(job.iff())) {
        os.add(chunk.scan(), os.get(job.count()) as i32);
    }
    Ok(Next::Continue)
}

/// Reads or writes as many whole records as the current chunk has room for, and answers with their number.
pub fn transfer(os: &mut Context, iff: Iff, buffer: Ptr, size: i32, count: i32, how: Op) -> Result<Flow<i32>> {
    let Some(chunk) = current_chunk(os, iff) else { return Ok(Flow::Done(IFFERR_EOF)) };
    let (size, room) = (size.max(0) as u32, remaining(os, chunk).min(i32::MAX as u32));
    let records = room.checked_div(size).unwrap_or(0).min(count.max(0) as u32);
    let job = job::new(os, iff);
    os.set(job.array(), buffer.cast());
    os.set(job.count(), records * size);
    os.set(job.result(), records as i32);
    job::run(os, job, &[how, Op::Transferred])
}

pub fn context_at(os: &Context, iff: Iff, position: u32) -> Result<Option<Chunk>> {
    Ok(match position {
        IFFSLI_ROOT => Some(iff.root()),
        IFFSLI_PROP => {
            let chunks = lists::nodes::<ContextNode>(os, iff.stack())?;
            chunks.into_iter().find(|chunk| [ID_FORM, ID_LIST].contains(&os.get(chunk.id())))
        }
        _ => current_chunk(os, iff).or(Some(iff.root())),
    })
}

/// NULL if there is no memory for it.
pub fn new_item(os: &mut Context, [kind, id, ident]: Key, size: u32) -> Result<Item> {
    let item = if size < ADDRESS_SPACE { allocate_own_vec(os, LocalContextItem::SIZE + size)? } else { None };
    let Some(item): Option<Item> = item else { return Ok(Ptr::NULL) };
    os.set(item.kind(), kind);
    os.set(item.id(), id);
    os.set(item.ident(), ident);
    Ok(item)
}

pub fn free_local_item(os: &mut Context, item: Item) -> Result<()> {
    free_vec(os, item)
}

pub fn data_of<T>(item: Item) -> Ptr<T> {
    item.non_null().map_or(Ptr::NULL, |item| item.after(LocalContextItem::SIZE))
}

fn key_of(os: &Context, item: Item) -> Key {
    [item.kind(), item.id(), item.ident()].map(|field| os.get(field))
}

fn find_in(os: &Context, chunk: Chunk, key: Key) -> Result<Option<Item>> {
    let items = lists::nodes(os, chunk.items())?;
    os.charge(CLOCKS_PER_ITEM * (items.len() as u32 + 1));
    Ok(items.into_iter().find(|&item| key_of(os, item) == key))
}

/// The item in the innermost context that has one, or NULL.
pub fn find(os: &Context, iff: Iff, key: Key) -> Result<Item> {
    let chunks = lists::nodes(os, iff.stack())?.into_iter().take(MAX_DEPTH as usize).chain([iff.root()]);
    chunks.filter_map(|chunk| find_in(os, chunk, key).transpose()).next().unwrap_or(Ok(Ptr::NULL))
}

fn store_local_item(os: &mut Context, iff: Iff, item: Item, position: u32) -> Result<Flow<i32>> {
    match context_at(os, iff, position)? {
        Some(chunk) => store_item_in_context(os, iff, item, chunk),
        None => Ok(Flow::Done(IFFERR_NOSCOPE)),
    }
}

fn store_item_in_context(os: &mut Context, iff: Iff, item: Item, chunk: Chunk) -> Result<Flow<i32>> {
    let job = job::new(os, iff);
    os.set(job.item(), item);
    os.set(job.chunk(), chunk);
    job::run(os, job, &[Op::Store])
}

/// Gives the job's item to its chunk, in place of any with the same key. The members of a collection all stay.
pub fn store(os: &mut Context, job: Job) -> Result<Next> {
    let (item, chunk) = (os.replace(job.item(), Ptr::NULL), os.get(job.chunk()));
    let key @ [.., ident] = key_of(os, item);
    let old = if ident == IFFLCI_COLLECTION { None } else { find_in(os, chunk, key)? };
    if old == Some(item) {
        return Ok(Next::Continue);
    }
    lists::add_head(os, chunk.items(), item.cast());
    old.map_or(Ok(Next::Continue), |old| purge_item(os, job, old))
}

/// Purges the newest item of the job's chunk.
pub fn purge(os: &mut Context, job: Job) -> Result<Next> {
    let first = lists::first(os, os.get(job.chunk()).items());
    first.map_or(Ok(Next::Continue), |item| purge_item(os, job, item.cast()))
}

fn purge_item(os: &mut Context, job: Job, item: Item) -> Result<Next> {
    lists::remove(os, item.cast());
    match os.get(item.purge()).non_null() {
        Some(hook) => Ok(Next::Call(job::hook_call(os, job, hook, item, IFFCMD_PURGELCI), None)),
        None => free_local_item(os, item).map(|()| Next::Continue),
    }
}
