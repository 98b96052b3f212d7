//! Signals, and the trap numbers that are allocated in the same way.

use spellbound_amiga::exec::{TS_WAIT, Task};

use super::{lists, scheduler};
use crate::prelude::*;

declare! {
    functions {
        -306 SetSignal(new: Bits = D0, mask: Bits = D1) -> Bits = set_signal;
        -318 Wait(signals: Bits = D0) -> Bits = wait;
        -324 Signal(task: Ptr<Task> = A1, signals: Bits = D0) -> () = signal;
        -330 AllocSignal(number: i8 = D0) -> i32 = alloc_signal;
        -336 FreeSignal(number: i8 = D0) -> () = free_signal;
        -342 AllocTrap(number: i8 = D0) -> i32 = alloc_trap;
        -348 FreeTrap(number: i8 = D0) -> () = free_trap;
    }
    steps {
        Woken() -> Bits = woken;
    }
}

pub fn set_signal(os: &mut Context, new: Bits, mask: Bits) -> Bits {
    let received = os.this_task().sig_recvd();
    Bits(os.replace(received, os.get(received) & !mask.0 | new.0 & mask.0))
}

fn wait(_os: &mut Context, signals: Bits) -> Flow<Bits> {
    Flow::wait(signals.0, Woken())
}

fn woken(os: &mut Context) -> Bits {
    os.returned.d0()
}

pub fn signal(os: &mut Context, task: Ptr<Task>, Bits(signals): Bits) -> Result<()> {
    if task.is_null() {
        return Ok(());
    }
    os.set_bits(task.sig_recvd(), signals);
    if os.get(task.state()) == TS_WAIT && (os.get(task.sig_wait()) | os.get(task.sig_except())) & signals != 0 {
        lists::remove(os, task.node());
        scheduler::make_ready(os, task)?;
    }
    Ok(())
}

/// Takes the bit asked for, or for −1 the highest that is free.
fn allocate_bit<T: Value>(os: &mut Context, allocated: Ptr<T>, number: i8) -> Option<u32> {
    let (taken, bits) = (os.get(allocated).raw(), T::SIZE * 8);
    let bit = (0..bits).rev().find(|&bit| taken & 1 << bit == 0 && (number == -1 || bit == number as u32))?;
    os.set_bits(allocated, T::from_raw(1 << bit));
    Some(bit)
}

fn free_bit<T: Value>(os: &mut Context, allocated: Ptr<T>, number: i8) {
    os.clear_bits(allocated, T::from_raw(1_u32.checked_shl(number as u32).unwrap_or(0)));
}

pub fn alloc_signal(os: &mut Context, number: i8) -> i32 {
    let task = os.this_task();
    let Some(bit) = allocate_bit(os, task.sig_alloc(), number) else { return -1 };
    for set in [task.sig_recvd(), task.sig_wait(), task.sig_except()] {
        os.clear_bits(set, 1 << bit);
    }
    bit as i32
}

pub fn free_signal(os: &mut Context, number: i8) {
    free_bit(os, os.this_task().sig_alloc(), number);
}

fn alloc_trap(os: &mut Context, number: i8) -> i32 {
    allocate_bit(os, os.this_task().trap_alloc(), number).map_or(-1, |bit| bit as i32)
}

fn free_trap(os: &mut Context, number: i8) {
    free_bit(os, os.this_task().trap_alloc(), number);
}
