//! Free lists, which remember the many blocks of one object.

use spellbound_amiga::exec::{MEMF_CLEAR, MEMF_PUBLIC, MemList};

use super::types::FreeList;
use crate::dos::errors::{DosError, DosResult};
use crate::exec::alloc_vec::{free_entry, mem_list_size};
use crate::exec::{lists, memory};
use crate::prelude::*;

declare! {
    functions {
        -54 FreeFreeList(list: Ptr<FreeList> = A0) -> () = free;
        -72 AddFreeList(list: Ptr<FreeList> = A0, block: Ptr = A1, size: u32 = A2) -> bool = add;
        -114 FreeAlloc(list: Ptr<FreeList> = A0, size: u32 = A1, requirements: Bits = A2) -> Ptr
            = |os, list, size, requirements: Bits| allocate(os, list, size, requirements.0);
    }
}

const ENTRIES_PER_MEM_LIST: u16 = 10;

/// Programs also hand over a list that is only cleared.
fn is_set_up(os: &Context, list: Ptr<FreeList>) -> bool {
    os.get::<u32>(list.mem_list().cast()) != 0
}

fn add(os: &mut Context, list: Ptr<FreeList>, block: Ptr, size: u32) -> Result<bool> {
    if !is_set_up(os, list) {
        lists::new_list(os, list.mem_list());
    }
    let room = u16::try_from(os.get(list.num_free())).ok().filter(|room| (1..=ENTRIES_PER_MEM_LIST).contains(room));
    let (entries, room) = match lists::nodes::<MemList>(os, list.mem_list())?.pop().zip(room) {
        Some(last) => last,
        None => {
            let Some(new) = memory::allocate_own::<MemList>(os, mem_list_size(ENTRIES_PER_MEM_LIST))? else {
                return Ok(false);
            };
            os.set(new.count(), ENTRIES_PER_MEM_LIST);
            lists::add_tail(os, list.mem_list(), new.node());
            (new, ENTRIES_PER_MEM_LIST)
        }
    };
    let entry = entries.entries().index((room - 1).into());
    os.set(entry.memory(), block);
    os.set(entry.length(), size);
    os.set(list.num_free(), room as i16 - 1);
    Ok(true)
}

/// Memory that is freed with the list.
pub fn allocate(os: &mut Context, list: Ptr<FreeList>, size: u32, requirements: u32) -> DosResult<Ptr> {
    let block = memory::allocate(os, size, requirements)?.ok_or(DosError::NoFreeStore)?;
    adopt(os, list, block, size)
}

/// A cleared object that is on its own free list, which lies `offset` bytes into it.
pub fn allocate_owner<T>(os: &mut Context, size: u32, offset: u32) -> DosResult<Ptr<T>> {
    let block = memory::allocate(os, size, MEMF_PUBLIC | MEMF_CLEAR)?.ok_or(DosError::NoFreeStore)?;
    adopt(os, block.after(offset), block, size).map(Ptr::cast)
}

fn adopt(os: &mut Context, list: Ptr<FreeList>, block: Ptr, size: u32) -> DosResult<Ptr> {
    if !add(os, list, block, size)? {
        memory::free(os, block, size)?;
        return Err(DosError::NoFreeStore.into());
    }
    Ok(block)
}

pub fn free(os: &mut Context, list: Ptr<FreeList>) -> Result<()> {
    if list.is_null() || !is_set_up(os, list) {
        return Ok(());
    }
    // The list may lie in one of its own blocks, so it is emptied first.
    let all = lists::nodes::<MemList>(os, list.mem_list())?;
    lists::new_list(os, list.mem_list());
    os.set(list.num_free(), 0);
    all.into_iter().try_for_each(|entries| free_entry(os, entries))
}
