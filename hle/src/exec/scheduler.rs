//! Which task runs.
//!
//! A task that is not running keeps its PC, SR and D0-A6 on its own stack, with `tc_SPReg` pointing at them. Tasks are
//! only ever switched in user mode, so the supervisor stack belongs to nobody.

use spellbound_amiga::custom::SETCLR;
use spellbound_amiga::custom::int::INTEN;
use spellbound_amiga::custom::ptr::INTENA;
use spellbound_amiga::exec::{Node, TF_LAUNCH, TF_SWITCH, TS_READY, TS_RUN, TS_WAIT, Task};

use super::lists;
use crate::call::{SAVED_REGISTERS, Step};
use crate::context::SUPERVISOR;
use crate::modules::EXEC;
use crate::prelude::*;
use crate::rom::Code;

declare! {
    functions {
        -48 Reschedule() -> () = reschedule;
        -132 Forbid() -> () = forbid;
        -138 Permit() -> () = permit;
    }
    routines of EXEC {
        20 Sleep(signals: Bits = D0) -> Bits = sleep;
        21 Dispatch() -> () = |os| Flow::Jump(dispatch(os));
        22 CallSwitch() -> () = |os: &mut Context| call_hook(os, os.this_task().switch(), SwitchReturned());
        23 CallLaunch() -> () = |os: &mut Context| call_hook(os, os.this_task().launch(), LaunchReturned());
    }
    steps {
        SwitchReturned() -> () = |os| Flow::Jump(dispatch(os));
        LaunchReturned() -> () = |os| Flow::Jump(restore_context(os));
        Dozed(signals: Bits, sr: u16, id_nest_count: i8) -> Bits = dozed;
    }
}

/// In `SysFlags`: a task has become ready, and may have a higher priority than the running one.
const ATTENTION: u16 = 1 << 15;
/// In `SysFlags`: the running task has had its quantum.
const QUANTUM_OVER: u16 = 1 << 14;
pub const INTERRUPT_MASK: u16 = 0x0700;
/// The bytes that a task's PC, SR and registers take on its stack.
pub const CONTEXT_SIZE: u32 = 6 + 4 * SAVED_REGISTERS.len() as u32;

pub fn forbid(os: &mut Context) {
    os.add(os.sys().td_nest_count(), 1);
}

pub fn permit(os: &mut Context) {
    os.add(os.sys().td_nest_count(), -1);
}

/// Asks for the scheduler to run as soon as task switching is allowed.
pub fn reschedule(os: &mut Context) {
    os.set_bits(os.sys().sys_flags(), ATTENTION);
}

pub fn make_ready(os: &mut Context, task: Ptr<Task>) -> Result<()> {
    os.set(task.state(), TS_READY);
    reschedule(os);
    lists::enqueue(os, os.sys().task_ready(), task.node())
}

/// Counts a vertical blank against the running task's quantum.
pub fn tick(os: &mut Context) {
    let sys = os.sys();
    match os.get(sys.elapsed()) {
        0 | 1 => os.set_bits(sys.sys_flags(), ATTENTION | QUANTUM_OVER),
        left => os.set(sys.elapsed(), left - 1),
    }
}

/// Whether neither `Forbid` nor `Disable` is in force.
pub fn may_switch(os: &Context) -> bool {
    os.get(os.sys().td_nest_count()) < 0 && os.get(os.sys().id_nest_count()) < 0
}

/// Whether a task switch is both wanted and allowed.
pub fn is_due(os: &Context) -> bool {
    let (sys, flags) = (os.sys(), os.get(os.sys().sys_flags()));
    if flags & ATTENTION == 0 || !may_switch(os) {
        return false;
    }
    let priority = |node: Ptr<Node>| os.get(node.pri());
    let (ours, best) = (priority(os.this_task().node()), lists::first(os, sys.task_ready()).map(priority));
    best.is_some_and(|best| best > ours || best == ours && flags & QUANTUM_OVER != 0)
}

/// Gives `pc`, where the running task is about to go on, or the PC of a task that pre-empts it.
pub fn preempt_if_due(os: &mut Context, pc: Ptr) -> Result<Ptr> {
    if os.in_supervisor_mode() || !is_due(os) {
        return Ok(pc);
    }
    let task = os.this_task();
    suspend(os, task, pc);
    make_ready(os, task)?;
    Ok(switch(os))
}

/// Saves the context of the running task, which is already on a list and will go on at `pc`, and switches away from it.
pub fn switch_away(os: &mut Context, pc: Ptr) -> Ptr {
    suspend(os, os.this_task(), pc);
    switch(os)
}

/// Switches away from the task that has just been suspended.
fn switch(os: &mut Context) -> Ptr {
    if enter_hook_if_set(os, TF_SWITCH, os.this_task().switch()) { CallSwitch.address() } else { dispatch(os) }
}

/// Whether the task has this hook, `tc_Switch` or `tc_Launch`. If so, the CPU enters supervisor mode with interrupts
/// masked, which is how both run.
fn enter_hook_if_set(os: &mut Context, flag: u8, hook: Ptr<Ptr>) -> bool {
    let is_hooked = os.get(os.this_task().flags()) & flag != 0 && !os.get(hook).is_null();
    if is_hooked {
        os.set_sr(SUPERVISOR | INTERRUPT_MASK);
    }
    is_hooked
}

fn call_hook(os: &Context, hook: Ptr<Ptr>, then: impl Step<Output = ()>) -> Flow<()> {
    Flow::call(Call::to(os.get(hook)).with(Reg::A3, os.this_task()).with(Reg::A6, os.sys()), then)
}

/// Puts a context on a task's stack, below `top`.
pub fn save_context(os: &mut Context, task: Ptr<Task>, top: Ptr, pc: Ptr, sr: u16, registers: [u32; 15]) {
    let mut bytes = [pc.address().to_be_bytes().as_slice(), &sr.to_be_bytes()].concat();
    bytes.extend(registers.into_iter().flat_map(u32::to_be_bytes));
    let context = top.before(bytes.len() as u32);
    os.write_block(context, &bytes);
    os.set(task.sp_reg(), context);
}

fn suspend(os: &mut Context, task: Ptr<Task>, pc: Ptr) {
    save_context(os, task, os.sp(), pc, os.sr(), SAVED_REGISTERS.map(|reg| os.reg(reg)));
    os.set(task.id_nest_count(), os.get(os.sys().id_nest_count()));
    os.set(task.td_nest_count(), os.get(os.sys().td_nest_count()));
}

fn set_id_nest_count(os: &mut Context, count: i8) {
    os.set(os.sys().id_nest_count(), count);
    os.set(INTENA, if count < 0 { SETCLR | INTEN } else { INTEN });
}

/// Loads the context of the first ready task in place of the CPU's own, or idles. Gives the PC to go on at.
pub fn dispatch(os: &mut Context) -> Ptr {
    let sys = os.sys();
    os.clear_bits(sys.sys_flags(), ATTENTION | QUANTUM_OVER);
    let Some(task) = lists::rem_head(os, sys.task_ready()).cast::<Task>().non_null() else {
        os.add(sys.idle_count(), 1);
        os.set(sys.td_nest_count(), -1);
        set_id_nest_count(os, -1);
        // Interrupts stay masked until the STOP, so that none can ready a task unnoticed.
        os.set_sr(SUPERVISOR | INTERRUPT_MASK);
        return Code::Idle.address();
    };
    os.add(sys.disp_count(), 1);
    os.set(sys.this_task(), task);
    os.set(sys.elapsed(), os.get(sys.quantum()));
    os.set(task.state(), TS_RUN);
    os.set(sys.td_nest_count(), os.get(task.td_nest_count()));
    set_id_nest_count(os, os.get(task.id_nest_count()));
    if enter_hook_if_set(os, TF_LAUNCH, task.launch()) { CallLaunch.address() } else { restore_context(os) }
}

fn restore_context(os: &mut Context) -> Ptr {
    os.set_sr(0);
    os.set_reg(Reg::A7, os.get(os.this_task().sp_reg()));
    let (pc, sr) = (os.pop(), os.pop::<u16>());
    for reg in SAVED_REGISTERS {
        let value: u32 = os.pop();
        os.set_reg(reg, value);
    }
    os.set_sr(sr & !SUPERVISOR);
    pc
}

/// The routine behind [`Flow::Wait`]. A woken task runs it again from the start, and then finds its signals set.
fn sleep(os: &mut Context, Bits(signals): Bits) -> Flow<Bits> {
    let task = os.this_task();
    let received = os.get(task.sig_recvd()) & signals;
    if received != 0 {
        os.clear_bits(task.sig_recvd(), received);
        return Flow::Done(Bits(received));
    }
    os.set(task.sig_wait(), signals);
    if os.in_supervisor_mode() {
        // No other task can run now, but an interrupt may still bring the signal.
        let then = Dozed(Bits(signals), os.sr(), os.get(os.sys().id_nest_count()));
        os.set_sr(os.sr() | INTERRUPT_MASK);
        set_id_nest_count(os, -1);
        return Flow::call(Call::to(Code::Doze.address()), then);
    }
    suspend(os, task, Sleep.address());
    os.set(task.state(), TS_WAIT);
    lists::add_tail(os, os.sys().task_wait(), task.node());
    Flow::Jump(switch(os))
}

fn dozed(os: &mut Context, signals: Bits, sr: u16, id_nest_count: i8) -> Flow<Bits> {
    os.set_sr(sr);
    set_id_nest_count(os, id_nest_count);
    sleep(os, signals)
}
