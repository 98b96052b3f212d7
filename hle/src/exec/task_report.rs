//! What every task is doing, for a boot that stalls.

use spellbound_amiga::exec::*;
use spellbound_media::text::printable;

use super::scheduler::INTERRUPT_MASK;
use super::{exceptions, lists, scheduler};
use crate::call::{name_of, suspended_at};
use crate::context::SUPERVISOR;
use crate::prelude::*;
use crate::rom::RomStub;

/// How far up a stack to look for calls.
const SEARCHED_BYTES: u32 = 2048;

/// One line for each task, and for each list of tasks that is damaged. The CPU is at `pc`.
pub fn tasks(os: &Context, pc: Ptr) -> Vec<String> {
    if os.sys().is_null() {
        return Vec::new();
    }
    let mut lines = Vec::new();
    let running = os.this_task();
    if !matches!(os.get(running.state()), TS_READY | TS_WAIT | TS_REMOVED) {
        let ((pc, stack), mode) = match interrupted(os) {
            Some(place) => (place, ""),
            None => ((pc, os.sp()), if os.in_supervisor_mode() { " in supervisor mode" } else { "" }),
        };
        let locks = [(os.sys().td_nest_count(), ", under Forbid"), (os.sys().id_nest_count(), ", under Disable")];
        let locks: String = locks.iter().filter(|&&(count, _)| os.get(count) >= 0).map(|&(_, lock)| lock).collect();
        lines.push(format!("{} is running{mode}{}{locks}", title(os, running), activity(os, running, pc, stack)));
    }
    for list in [os.sys().task_ready(), os.sys().task_wait()] {
        match lists::nodes::<Task>(os, list) {
            Ok(tasks) => lines.extend(tasks.into_iter().take(100).map(|task| suspended(os, task))),
            Err(damage) => lines.push(damage.to_string()),
        }
    }
    lines.iter().map(|line| printable(line)).collect()
}

/// The PC and stack of the task that an interrupt has stopped. A run usually ends within the vertical blank interrupt.
fn interrupted(os: &Context) -> Option<(Ptr, Ptr)> {
    let frame: Ptr = os.get(os.sys().sys_stk_upper()).before(if os.hardware.m68020 { 8 } else { 6 });
    let on_system_stack =
        (os.get(os.sys().sys_stk_lower()).address()..=frame.address()).contains(&os.sp::<u8>().address());
    let sr: u16 = os.get(frame.cast());
    let in_interrupt =
        os.in_supervisor_mode() && sr & SUPERVISOR == 0 && os.sr() & INTERRUPT_MASK > sr & INTERRUPT_MASK;
    let usp = os.board().usp();
    (on_system_stack && in_interrupt).then(|| (os.get(frame.index(2).cast()), Ptr::at(usp)))
}

fn title(os: &Context, task: Ptr<Task>) -> String {
    let kind = if os.get(task.node().kind()) == NT_PROCESS { "process" } else { "task" };
    let name: String = os.text(os.get(task.node().name())).chars().take(60).collect();
    format!("{kind} \"{name}\" (priority {})", os.get(task.node().pri()))
}

fn suspended(os: &Context, task: Ptr<Task>) -> String {
    let context = os.get(task.sp_reg());
    let activity = activity(os, task, os.get(context.cast()), context.index(scheduler::CONTEXT_SIZE));
    match os.get(task.state()) {
        TS_WAIT => format!("{} waits for signals ${:08x}{activity}", title(os, task), os.get(task.sig_wait())),
        _ => format!("{} is ready{activity}", title(os, task)),
    }
}

/// Where a task is: in its own code, or in the OS functions that lie between `pc` and its own code.
fn activity(os: &Context, task: Ptr<Task>, pc: Ptr, stack: Ptr) -> String {
    if !(crate::ROM_BASE..crate::ROM_BASE + crate::ROM_SIZE).contains(&pc.address()) {
        return format!(" at {}", os.place(pc));
    }
    let is_function = |&address: &Ptr| matches!(RomStub::at(address), Some(RomStub::Function { .. }));
    let mut functions: Vec<_> = [pc, pc.before(2)].into_iter().filter(is_function).take(1).collect();
    functions.retain(|&stub| RomStub::at(stub).and_then(crate::modules::entry).is_some());
    let (mut at, mut caller, mut follows_frame) = (stack, String::new(), true);
    while at.address().wrapping_sub(stack.address()) < SEARCHED_BYTES && at != os.get(task.sp_upper()) {
        let address = os.get::<Ptr>(at.cast());
        if let Some((origin, size)) = suspended_at(os, at.cast()) {
            functions.extend(Some(origin).filter(is_function));
            (at, follows_frame) = (at.index(size), true);
        } else if os.state.segments.locate(address.address()).is_some()
            && (follows_frame || exceptions::follows_call(os, address))
        {
            caller = format!(", called from {}", crate::call::caller(os, at.cast()));
            break;
        } else {
            (at, follows_frame) = (at.index(2), false);
        }
    }
    let names: Vec<_> = functions.into_iter().map(name_of).collect();
    format!(" in {}{caller}", if names.is_empty() { "the OS".into() } else { names.join(", within ") })
}
