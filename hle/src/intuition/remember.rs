//! Allocations that are freed together.

use super::types::Remember;
use crate::exec::{alloc_vec, memory};
use crate::graphics::chain;
use crate::prelude::*;

declare! {
    functions {
        -396 AllocRemember(key: Ptr<Ptr<Remember>> = A0, size: u32 = D0, requirements: Bits = D1) -> Ptr
            = alloc_remember;
        -408 FreeRemember(key: Ptr<Ptr<Remember>> = A0, really_forget: u16 = D0) -> () = free_remember;
    }
    steps {
        RememberAllocated(key: Ptr<Ptr<Remember>>, size: u32) -> Ptr = remember;
    }
}

fn alloc_remember(os: &mut Context, key: Ptr<Ptr<Remember>>, size: u32, Bits(requirements): Bits) -> Flow<Ptr> {
    Flow::call(alloc_vec::alloc_mem_call(os, size, requirements), RememberAllocated(key, size))
}

fn remember(os: &mut Context, key: Ptr<Ptr<Remember>>, size: u32) -> Result<Ptr> {
    let Some(memory) = os.returned.d0::<Ptr>().non_null() else { return Ok(Ptr::NULL) };
    let Some(node) = memory::allocate_own::<Remember>(os, Remember::SIZE)? else {
        return memory::free(os, memory, size).map(|()| Ptr::NULL);
    };
    os.set(node.next(), os.get(key));
    os.set(node.size(), size);
    os.set(node.memory(), memory);
    os.set(key, node);
    Ok(memory)
}

fn free_remember(os: &mut Context, key: Ptr<Ptr<Remember>>, really_forget: u16) -> Result<()> {
    let first = os.replace(key, Ptr::NULL);
    for node in chain(os, first, Remember::next)? {
        if really_forget != 0 {
            memory::free(os, os.get(node.memory()), os.get(node.size()))?;
        }
        memory::free(os, node, Remember::SIZE)?;
    }
    Ok(())
}
