//! `AllocVec` and `AllocEntry`, whose blocks record their size. As in Kickstart, they call `AllocMem` through its
//! vector.

use spellbound_amiga::exec::{MEMF_CLEAR, MEMF_PUBLIC, MemEntry, MemList};

use super::memory;
use super::memory::AllocMem;
use crate::prelude::*;

declare! {
    functions {
        -222 AllocEntry(request: Ptr<MemList> = A0) -> Ptr<MemList> = alloc_entry;
        -228 FreeEntry(list: Ptr<MemList> = A0) -> () = free_entry;
        -684 AllocVec(size: u32 = D0, requirements: Bits = D1) -> Ptr = alloc_vec;
        -690 FreeVec(memory: Ptr = A1) -> () = free_vec;
    }
    steps {
        VecAllocated(size: u32) -> Ptr = vec_allocated;
        MemListAllocated(request: Ptr<MemList>) -> Ptr<MemList> = mem_list_allocated;
        MemEntryAllocated(request: Ptr<MemList>, list: Ptr<MemList>, index: u32) -> Ptr<MemList> = mem_entry_allocated;
    }
}

/// This bit of `AllocEntry`'s result marks a failure. The other bits are then the requirements that could not be met.
const FAILED: u32 = 1 << 31;

pub fn alloc_mem_call(os: &Context, size: u32, requirements: u32) -> Call {
    Call::vector(os.sys(), AllocMem).with(Reg::D0, size).with(Reg::D1, requirements)
}

fn alloc_vec(os: &mut Context, size: u32, requirements: Bits) -> Flow<Ptr> {
    match size.checked_add(4).filter(|_| size != 0) {
        Some(size) => Flow::call(alloc_mem_call(os, size, requirements.0), VecAllocated(size)),
        None => Flow::Done(Ptr::NULL),
    }
}

fn vec_allocated(os: &mut Context, size: u32) -> Ptr {
    let Some(block) = os.returned.d0::<Ptr<u32>>().non_null() else { return Ptr::NULL };
    os.set(block, size);
    block.after(4)
}

/// Allocates cleared memory for the OS's own use, which `FreeVec` can free.
pub fn allocate_own_vec<T>(os: &mut Context, size: u32) -> Result<Option<Ptr<T>>> {
    let size = size.saturating_add(4);
    let Some(block) = memory::allocate_own(os, size)? else { return Ok(None) };
    os.set(block, size);
    Ok(Some(block.after(4)))
}

pub fn free_vec<T>(os: &mut Context, memory: Ptr<T>) -> Result<()> {
    let Some(memory) = memory.non_null() else { return Ok(()) };
    let block = memory.before::<u32>(4);
    memory::free(os, block, os.get(block))
}

pub fn mem_list_size(entries: u16) -> u32 {
    MemList::SIZE - MemEntry::SIZE + u32::from(entries) * MemEntry::SIZE
}

fn alloc_entry(os: &mut Context, request: Ptr<MemList>) -> Flow<Ptr<MemList>> {
    let size = mem_list_size(os.get(request.count()));
    Flow::call(alloc_mem_call(os, size, MEMF_PUBLIC | MEMF_CLEAR), MemListAllocated(request))
}

fn mem_list_allocated(os: &mut Context, request: Ptr<MemList>) -> Flow<Ptr<MemList>> {
    let Some(list) = os.returned.d0::<Ptr<MemList>>().non_null() else {
        return Flow::Done(Ptr::at(FAILED | MEMF_PUBLIC));
    };
    os.set(list.count(), os.get(request.count()));
    allocate_entry(os, request, list, 0)
}

fn allocate_entry(os: &Context, request: Ptr<MemList>, list: Ptr<MemList>, index: u32) -> Flow<Ptr<MemList>> {
    if index >= os.get(list.count()).into() {
        return Flow::Done(list);
    }
    let wanted = request.entries().index(index);
    let call = alloc_mem_call(os, os.get(wanted.length()), os.get(wanted.requirements()).0);
    Flow::call(call, MemEntryAllocated(request, list, index))
}

fn mem_entry_allocated(
    os: &mut Context,
    request: Ptr<MemList>,
    list: Ptr<MemList>,
    index: u32,
) -> Result<Flow<Ptr<MemList>>> {
    let (wanted, entry) = (request.entries().index(index), list.entries().index(index));
    let (memory, length) = (os.returned.d0::<Ptr>(), os.get(wanted.length()));
    if memory.is_null() && length != 0 {
        free_entry(os, list)?;
        return Ok(Flow::Done(Ptr::at(FAILED | os.get(wanted.requirements()).0)));
    }
    os.set(entry.memory(), memory);
    os.set(entry.length(), length);
    Ok(allocate_entry(os, request, list, index.wrapping_add(1)))
}

pub fn free_entry(os: &mut Context, list: Ptr<MemList>) -> Result<()> {
    let count = os.get(list.count());
    for entry in (0..count.into()).map(|index| list.entries().index(index)) {
        memory::free(os, os.get(entry.memory()), os.get(entry.length()))?;
    }
    memory::free(os, list, mem_list_size(count))
}
