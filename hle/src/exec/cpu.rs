//! Processor modes, the status register and the cache.

use spellbound_amiga::exec::StackSwapStruct;

use crate::context::SUPERVISOR;
use crate::prelude::*;
use crate::rom::Code;

declare! {
    functions {
        -30 Supervisor(code: Ptr = A5) -> () = supervisor;
        -144 SetSR(new: Bits = D0, mask: Bits = D1) -> () = set_sr;
        -150 SuperState() -> Ptr = super_state;
        -156 UserState(system_stack: Ptr = D0) -> () = user_state;
        -528 GetCC() -> () = get_cc;
        -636 CacheClearU() -> () = clear_cache;
        -642 CacheClearE(address: Ptr = A0, length: u32 = D0, caches: Bits = D1) -> () = cache_clear_e;
        -648 CacheControl(bits: Bits = D0, mask: Bits = D1) -> Bits = cache_control;
        -732 StackSwap(stack: Ptr<StackSwapStruct> = A0) -> () = stack_swap;
        -762 CachePreDMA(address: Ptr = A0, length: Ptr<u32> = A1, flags: Bits = D0) -> Ptr = cache_pre_dma;
        -768 CachePostDMA(address: Ptr = A0, length: Ptr<u32> = A1, flags: Bits = D0) -> () = cache_post_dma;
    }
}

pub const CACRF_ENABLE_I: u32 = 1;
const CACRF_CLEAR_I: u32 = 8;
const TRACE_BITS: u16 = 0xC000;

/// The size of the frame that an interrupt or a `TRAP` leaves: a 68020 adds a format word.
pub fn exception_frame_size(os: &Context) -> u32 {
    if os.hardware.m68020 { 8 } else { 6 }
}

/// Enters supervisor mode as an exception would, so that an `RTE` goes on at `resume` in the present mode.
pub fn enter_supervisor(os: &mut Context, resume: Ptr) {
    let sr = os.sr();
    os.set_sr(sr & !TRACE_BITS | SUPERVISOR);
    if os.hardware.m68020 {
        os.push(0x0020_u16);
    }
    os.push(resume);
    os.push(sr);
}

fn supervisor(os: &mut Context, code: Ptr) -> Flow<()> {
    enter_supervisor(os, Code::Return.address());
    Flow::Jump(code)
}

/// Sets D0 itself, because a returned result would change the flags.
fn set_sr(os: &mut Context, new: Bits, mask: Bits) -> Flow<()> {
    let (old, return_address) = (os.sr(), os.pop());
    os.set_reg(Reg::D0, old);
    os.set_sr(old & !mask.0 as u16 | (new.0 & mask.0) as u16);
    Flow::Jump(return_address)
}

fn get_cc(os: &mut Context) {
    os.set_reg(Reg::D0, os.sr() & 0xFF);
}

/// The caller stays on its own stack. The result is the system stack, which it later passes to `UserState`.
fn super_state(os: &mut Context) -> Ptr {
    if os.in_supervisor_mode() {
        return Ptr::NULL;
    }
    let user_stack: Ptr = os.sp();
    os.set_sr(os.sr() | SUPERVISOR);
    let system_stack = os.sp();
    os.set_reg(Reg::A7, user_stack);
    system_stack
}

fn user_state(os: &mut Context, system_stack: Ptr) {
    if system_stack.is_null() || !os.in_supervisor_mode() {
        return;
    }
    let stack: Ptr = os.sp();
    os.board().set_usp(stack.address());
    os.set_reg(Reg::A7, system_stack);
    os.set_sr(os.sr() & !SUPERVISOR);
}

fn stack_swap(os: &mut Context, stack: Ptr<StackSwapStruct>) {
    let (task, return_address) = (os.this_task(), os.pop::<Ptr>());
    for (theirs, ours) in [(stack.lower(), task.sp_lower()), (stack.upper(), task.sp_upper())] {
        let old = os.replace(ours, os.get(theirs));
        os.set(theirs, old);
    }
    let new = os.replace(stack.pointer(), os.sp());
    os.set_reg(Reg::A7, new);
    os.push(return_address);
}

/// Clears the instruction cache, which is needed whenever the OS has written code.
pub fn clear_cache(os: &mut Context) {
    let mut board = os.board();
    let cacr = board.cacr();
    board.set_cacr(cacr | CACRF_CLEAR_I);
}

fn cache_clear_e(os: &mut Context, _address: Ptr, _length: u32, caches: Bits) {
    if caches.0 & CACRF_CLEAR_I != 0 {
        clear_cache(os);
    }
}

pub fn cache_control(os: &mut Context, bits: Bits, mask: Bits) -> Bits {
    let mut board = os.board();
    let old = board.cacr();
    board.set_cacr(old & !mask.0 | bits.0 & mask.0 | CACRF_CLEAR_I);
    Bits(old)
}

/// With no MMU, every address is its own physical address.
fn cache_pre_dma(_os: &mut Context, address: Ptr, _length: Ptr<u32>, _flags: Bits) -> Ptr {
    address
}

fn cache_post_dma(os: &mut Context, _address: Ptr, _length: Ptr<u32>, _flags: Bits) {
    clear_cache(os);
}
