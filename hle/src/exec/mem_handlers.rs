//! What happens when memory runs low: the handlers are asked in order of priority, then unused libraries are expunged,
//! until the request can be met.

use spellbound_amiga::exec::{Interrupt, Library, MemHandlerData};

use super::libraries::RemLibrary;
use super::{lists, memory, scheduler};
use crate::modules::EXEC;
use crate::prelude::*;

declare! {
    functions {
        -774 AddMemHandler(handler: Ptr<Interrupt> = A1) -> () = add_mem_handler;
        -780 RemMemHandler(handler: Ptr<Interrupt> = A1) -> () = rem_mem_handler;
    }
    routines of EXEC {
        0 Reclaim(size: u32 = D0, requirements: Bits = D1) -> () = reclaim;
    }
    steps {
        MemHandlerReturned(index: u32, handler: Ptr<Interrupt>) -> () = mem_handler_returned;
        LibraryFlushed(index: u32, libraries_before: u32) -> () = library_flushed;
    }
}

pub const MEM_DID_NOTHING: i32 = 0;
pub const MEM_ALL_DONE: i32 = -1;
const MEM_TRY_AGAIN: i32 = 1;
/// Tells a handler that this call is the repeat that it asked for with `MEM_TRY_AGAIN`.
const MEMHF_RECYCLE: Bits = Bits(1);

/// Frees what can be freed until a block of this size and kind is available.
pub fn reclaim_call(size: u32, requirements: Bits) -> Call {
    Call::to(Reclaim.address()).with(Reg::D0, size).with(Reg::D1, requirements)
}

fn add_mem_handler(os: &mut Context, handler: Ptr<Interrupt>) -> Result<()> {
    lists::enqueue(os, os.sys().mem_handlers(), handler.node())
}

fn rem_mem_handler(os: &mut Context, handler: Ptr<Interrupt>) {
    lists::remove(os, handler.node());
}

/// The request stays on top of the stack until [`finish`].
fn reclaim(os: &mut Context, size: u32, requirements: Bits) -> Result<Flow<()>> {
    scheduler::forbid(os);
    let request = os.reserve::<MemHandlerData>(MemHandlerData::SIZE);
    os.set(request.request_size(), size);
    os.set(request.request_flags(), requirements);
    ask_handler(os, 0, Bits(0))
}

fn is_satisfied(os: &mut Context) -> Result<bool> {
    let request = os.sp::<MemHandlerData>();
    memory::could_allocate(os, os.get(request.request_size()), os.get(request.request_flags()))
}

fn finish(os: &mut Context) -> Result<Flow<()>> {
    os.release(MemHandlerData::SIZE);
    scheduler::permit(os);
    Ok(Flow::Done(()))
}

fn handler_at(os: &Context, index: u32) -> Result<Option<Ptr<Interrupt>>> {
    Ok(lists::nodes(os, os.sys().mem_handlers())?.get(index as usize).copied())
}

fn ask_handler(os: &mut Context, index: u32, flags: Bits) -> Result<Flow<()>> {
    let Some(handler) = handler_at(os, index)? else { return flush_library(os, 0) };
    let request = os.sp::<MemHandlerData>();
    os.set(request.flags(), flags);
    let call = Call::to(os.get(handler.code())).with(Reg::A0, request).with(Reg::A1, os.get(handler.data()));
    Ok(Flow::call(call.with(Reg::A6, os.sys()), MemHandlerReturned(index, handler)))
}

fn mem_handler_returned(os: &mut Context, index: u32, handler: Ptr<Interrupt>) -> Result<Flow<()>> {
    if is_satisfied(os)? {
        finish(os)
    } else if handler_at(os, index)? != Some(handler) {
        // The handler removed itself, so the next one now has the same index.
        ask_handler(os, index, Bits(0))
    } else if os.returned.d0::<i32>() == MEM_TRY_AGAIN {
        ask_handler(os, index, MEMHF_RECYCLE)
    } else {
        ask_handler(os, index.wrapping_add(1), Bits(0))
    }
}

fn unused_libraries(os: &Context) -> Result<Vec<Ptr<Library>>> {
    let mut libraries = lists::nodes::<Library>(os, os.sys().lib_list())?;
    libraries
        .retain(|library| os.get(library.open_count()) == 0 && !os.state.bases.values().any(|base| base == library));
    Ok(libraries)
}

fn flush_library(os: &mut Context, index: u32) -> Result<Flow<()>> {
    let unused = unused_libraries(os)?;
    let Some(&library) = unused.get(index as usize) else { return finish(os) };
    let call = Call::vector(os.sys(), RemLibrary).with(Reg::A1, library);
    Ok(Flow::call(call, LibraryFlushed(index, lists::nodes::<Library>(os, os.sys().lib_list())?.len() as u32)))
}

fn library_flushed(os: &mut Context, index: u32, libraries_before: u32) -> Result<Flow<()>> {
    if is_satisfied(os)? {
        return finish(os);
    }
    // An expunged library may have closed others, so the search starts again from the head of the list.
    let went = lists::nodes::<Library>(os, os.sys().lib_list())?.len() < libraries_before as usize;
    flush_library(os, if went { 0 } else { index.wrapping_add(1) })
}
