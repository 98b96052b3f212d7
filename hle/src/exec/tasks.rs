//! Starting, finding and ending tasks.

use spellbound_amiga::exec::*;

use super::{alarms, alloc_vec, lists, scheduler};
use crate::modules::EXEC;
use crate::prelude::*;

declare! {
    functions {
        -282 AddTask(task: Ptr<Task> = A1, initial_pc: Ptr = A2, final_pc: Ptr = A3) -> Ptr<Task> = add_task;
        -288 RemTask(task: Ptr<Task> = A1) -> () = rem_task;
        -294 FindTask(name: Text = A1) -> Ptr<Task> = find_task;
        -300 SetTaskPri(task: Ptr<Task> = A1, pri: i8 = D0) -> i8 = set_task_pri;
    }
    routines of EXEC {
        30 TaskExit() -> () = |os| rem_task(os, Ptr::NULL);
    }
}

pub fn add_task(os: &mut Context, task: Ptr<Task>, initial_pc: Ptr, final_pc: Ptr) -> Result<Ptr<Task>> {
    let sys = os.sys();
    if os.get(task.node().kind()) == 0 {
        os.set(task.node().kind(), NT_TASK);
    }
    if os.get(task.trap_code()).is_null() {
        os.set(task.trap_code(), os.get(sys.task_trap_code()));
    }
    os.set(task.id_nest_count(), -1);
    os.set(task.td_nest_count(), -1);
    os.set_bits(task.sig_alloc(), os.get(sys.task_sig_alloc()));
    os.set_bits(task.trap_alloc(), os.get(sys.task_trap_alloc()));
    os.set(task.sig_wait(), 0);
    os.set(task.sig_recvd(), 0);

    let top = os.get(task.sp_reg()).before(4);
    os.set(top, final_pc.non_null().unwrap_or(os.get(sys.task_exit_code())));
    scheduler::save_context(os, task, top.cast(), initial_pc, 0, [0; 15]);
    scheduler::make_ready(os, task)?;
    Ok(task)
}

pub fn rem_task(os: &mut Context, task: Ptr<Task>) -> Result<Flow<()>> {
    let task = task.non_null().unwrap_or(os.this_task());
    let is_running = task == os.this_task();
    if matches!(os.replace(task.state(), TS_REMOVED), TS_READY | TS_WAIT) {
        lists::remove(os, task.node());
    }
    alarms::cancel(os, task);
    if os.get(task.node().kind()) == NT_PROCESS {
        let others = not_running(os)?.into_iter().chain((!is_running).then(|| os.this_task()));
        os.state.no_process_left = others.into_iter().all(|other| os.get(other.node().kind()) != NT_PROCESS);
    }
    for memory in lists::nodes(os, task.mem_entry())? {
        alloc_vec::free_entry(os, memory)?;
    }
    Ok(if is_running { Flow::Jump(scheduler::dispatch(os)) } else { Flow::Done(()) })
}

pub fn not_running(os: &Context) -> Result<Vec<Ptr<Task>>> {
    Ok([lists::nodes(os, os.sys().task_ready())?, lists::nodes(os, os.sys().task_wait())?].concat())
}

/// Whether this still looks like the running task.
pub fn is_intact(os: &Context, task: Ptr<Task>) -> bool {
    is_alive(os, task) && os.get(task.state()) == TS_RUN
}

/// Whether this still looks like a task, running or not.
pub fn is_alive(os: &Context, task: Ptr<Task>) -> bool {
    matches!(os.get(task.node().kind()), NT_TASK | NT_PROCESS)
}

fn find_task(os: &mut Context, name: Text) -> Result<Ptr<Task>> {
    if name.0.is_null() {
        return Ok(os.this_task());
    }
    let name = os.text_bytes(name);
    let mut tasks = not_running(os)?.into_iter().chain([os.this_task()]);
    Ok(tasks.find(|task| os.text_bytes(os.get(task.node().name())) == name).unwrap_or_default())
}

pub fn set_task_pri(os: &mut Context, task: Ptr<Task>, pri: i8) -> Result<i8> {
    let old = os.replace(task.node().pri(), pri);
    if os.get(task.state()) == TS_READY {
        lists::remove(os, task.node());
        scheduler::make_ready(os, task)?;
    }
    scheduler::reschedule(os);
    Ok(old)
}
