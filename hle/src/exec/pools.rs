//! Memory pools. A pool is a list of puddles, each a `MemHeader` followed by the memory that it manages.

use spellbound_amiga::exec::{List, MEMF_CLEAR, MemHeader};

use super::alloc_vec::alloc_mem_call;
use super::{lists, mem_header, memory};
use crate::prelude::*;

layout! {
    Pool[24] {
        0 puddles: List,
        12 requirements: u32,
        16 puddle_size: u32,
        20 threshold: u32,
    }
}

declare! {
    functions {
        -696 CreatePool(requirements: Bits = D0, puddle_size: u32 = D1, threshold: u32 = D2) -> Ptr<Pool> = create_pool;
        -702 DeletePool(pool: Ptr<Pool> = A0) -> () = delete_pool;
        -708 AllocPooled(pool: Ptr<Pool> = A0, size: u32 = D0) -> Ptr = alloc_pooled;
        -714 FreePooled(pool: Ptr<Pool> = A0, memory: Ptr = A1, size: u32 = D0) -> () = free_pooled;
    }
    steps {
        PuddleAllocated(pool: Ptr<Pool>, capacity: u32, size: u32) -> Ptr = puddle_allocated;
    }
}

fn create_pool(os: &mut Context, requirements: Bits, puddle_size: u32, threshold: u32) -> Result<Ptr<Pool>> {
    if threshold > puddle_size {
        return Ok(Ptr::NULL);
    }
    let Some(pool) = memory::allocate_own::<Pool>(os, Pool::SIZE)? else { return Ok(Ptr::NULL) };
    lists::new_list(os, pool.puddles());
    os.set(pool.requirements(), requirements.0);
    os.set(pool.puddle_size(), puddle_size);
    os.set(pool.threshold(), threshold);
    Ok(pool)
}

fn delete_pool(os: &mut Context, pool: Ptr<Pool>) -> Result<()> {
    if pool.is_null() {
        return Ok(());
    }
    for puddle in lists::nodes(os, pool.puddles())? {
        free_puddle(os, puddle)?;
    }
    memory::free(os, pool, Pool::SIZE)
}

fn capacity(os: &Context, puddle: Ptr<MemHeader>) -> u32 {
    os.get(puddle.upper()).wrapping_sub(os.get(puddle.lower()))
}

fn free_puddle(os: &mut Context, puddle: Ptr<MemHeader>) -> Result<()> {
    lists::remove(os, puddle.node());
    memory::free(os, puddle, capacity(os, puddle).wrapping_add(MemHeader::SIZE))
}

fn take(os: &mut Context, pool: Ptr<Pool>, puddle: Ptr<MemHeader>, size: u32) -> Result<Option<Ptr>> {
    let memory = mem_header::allocate(os, puddle, size, false)?;
    if let Some(memory) = memory.filter(|_| os.get(pool.requirements()) & MEMF_CLEAR != 0) {
        os.clear(memory, size);
        os.charge_transfer(size);
    }
    Ok(memory)
}

fn alloc_pooled(os: &mut Context, pool: Ptr<Pool>, size: u32) -> Result<Flow<Ptr>> {
    if pool.is_null() || size == 0 {
        return Ok(Flow::Done(Ptr::NULL));
    }
    let shares_a_puddle = size <= os.get(pool.threshold());
    if shares_a_puddle {
        for puddle in lists::nodes(os, pool.puddles())? {
            if let Some(memory) = take(os, pool, puddle, size)? {
                return Ok(Flow::Done(memory));
            }
        }
    }
    let capacity = mem_header::round_up(if shares_a_puddle { os.get(pool.puddle_size()) } else { size });
    let Some(total) = capacity.and_then(|capacity| capacity.checked_add(MemHeader::SIZE)) else {
        return Ok(Flow::Done(Ptr::NULL));
    };
    let call = alloc_mem_call(os, total, os.get(pool.requirements()) & !MEMF_CLEAR);
    Ok(Flow::call(call, PuddleAllocated(pool, total - MemHeader::SIZE, size)))
}

fn puddle_allocated(os: &mut Context, pool: Ptr<Pool>, capacity: u32, size: u32) -> Result<Ptr> {
    let Some(puddle) = os.returned.d0::<Ptr<MemHeader>>().non_null() else { return Ok(Ptr::NULL) };
    let lower = puddle.index(1).address();
    mem_header::init(os, puddle, lower, lower.wrapping_add(capacity));
    lists::add_head(os, pool.puddles(), puddle.node());
    Ok(take(os, pool, puddle, size)?.unwrap_or_default())
}

fn free_pooled(os: &mut Context, pool: Ptr<Pool>, memory: Ptr, size: u32) -> Result<()> {
    if pool.is_null() || memory.is_null() {
        return Ok(());
    }
    let puddle = lists::nodes(os, pool.puddles())?.into_iter().find(|&puddle| mem_header::contains(os, puddle, memory));
    let puddle = puddle.ok_or_else(|| mem_header::not_memory(memory, size))?;
    mem_header::deallocate(os, puddle, memory, size)?;
    if os.get(puddle.free()) == capacity(os, puddle) {
        free_puddle(os, puddle)?;
    }
    Ok(())
}
