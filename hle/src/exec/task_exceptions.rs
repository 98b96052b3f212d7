//! Task exceptions: signals that interrupt a task with a call of its `tc_ExceptCode`, on its own stack.

use super::{scheduler, tasks};
use crate::modules::EXEC;
use crate::prelude::*;

declare! {
    functions {
        -312 SetExcept(new: Bits = D0, mask: Bits = D1) -> Bits = set_except;
    }
    routines of EXEC {
        52 TakeException() -> () = take;
    }
    steps {
        ExceptionHandled(sr: u16) -> () = handled;
    }
}

fn set_except(os: &mut Context, new: Bits, mask: Bits) -> Bits {
    let signals = os.this_task().sig_except();
    Bits(os.replace(signals, os.get(signals) & !mask.0 | new.0 & mask.0))
}

fn pending(os: &Context) -> u32 {
    let task = os.this_task();
    match os.get(task.sig_except()) {
        0 => 0,
        _ if !tasks::is_intact(os, task) || os.get(task.except_code()).is_null() => 0,
        signals => signals & os.get(task.sig_recvd()),
    }
}

/// Whether the running task has an exception, and may take it.
pub fn is_due(os: &Context) -> bool {
    pending(os) != 0 && scheduler::may_switch(os)
}

/// Gives the address to go on at. That is `pc`, unless the running task has an exception: then it is a routine that
/// calls `tc_ExceptCode` and returns to `pc`. `Wait` breaks a `Forbid` for exceptions too.
pub fn take_if_due(os: &mut Context, pc: Ptr) -> Ptr {
    if os.in_supervisor_mode() || pending(os) == 0 || !(scheduler::may_switch(os) || pc == scheduler::Sleep.address()) {
        return pc;
    }
    os.push(pc);
    TakeException.address()
}

fn take(os: &mut Context) -> Flow<()> {
    let (task, signals @ 1..) = (os.this_task(), pending(os)) else { return Flow::Done(()) };
    os.clear_bits(task.sig_except(), signals);
    os.clear_bits(task.sig_recvd(), signals);
    let call = Call::to(os.get(task.except_code())).with(Reg::D0, signals).with(Reg::A1, os.get(task.except_data()));
    Flow::call(call.with(Reg::A6, os.sys()), ExceptionHandled(os.sr()))
}

/// `tc_ExceptCode` returns the signals that may cause exceptions again. The next exception is taken from here, so that
/// the stack does not grow.
fn handled(os: &mut Context, sr: u16) -> Flow<()> {
    os.set_bits(os.this_task().sig_except(), os.returned.d0());
    os.set_sr(sr);
    take(os)
}
