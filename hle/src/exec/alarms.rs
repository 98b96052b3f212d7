//! Tasks that sleep inside an OS function until a time or an event wakes them.

use spellbound_amiga::exec::{SIGF_SINGLE, Task};

use super::{scheduler, signals};
use crate::call::Step;
use crate::modules::EXEC;
use crate::prelude::*;

declare! {
    routines of EXEC {
        40 ClockServer() -> bool = clock_server;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Until {
    /// The first vertical blank at or after this colour clock.
    Time(u64),
    TopOfFrame,
    BlitterDisowned,
    /// The state of a console changes, or the first vertical blank at or after this colour clock comes.
    Console(u64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Alarm {
    task: Ptr<Task>,
    until: Until,
}

/// Puts the running task to sleep. A stray `SIGF_SINGLE` can wake it early, so the step should check [`is_set`].
pub fn sleep<R>(os: &mut Context, until: Until, then: impl Step<Output = R>) -> Flow<R> {
    let task = os.this_task();
    cancel(os, task);
    os.clear_bits(task.sig_recvd(), SIGF_SINGLE);
    os.state.exec.alarms.push(Alarm { task, until });
    Flow::wait(SIGF_SINGLE, then)
}

/// Whether the running task is still waiting for what it passed to [`sleep`].
pub fn is_set(os: &Context) -> bool {
    os.state.exec.alarms.iter().any(|alarm| alarm.task == os.this_task())
}

pub fn cancel(os: &mut Context, task: Ptr<Task>) {
    os.state.exec.alarms.retain(|alarm| alarm.task != task);
}

pub fn ring(os: &mut Context, has_happened: impl Fn(Until) -> bool) -> Result<()> {
    let due: Vec<_> = os.state.exec.alarms.extract_if(.., |alarm| has_happened(alarm.until)).collect();
    due.into_iter().try_for_each(|alarm| signals::signal(os, alarm.task, Bits(SIGF_SINGLE)))
}

fn clock_server(os: &mut Context) -> Result<bool> {
    scheduler::tick(os);
    let now = os.now();
    ring(os, |until| matches!(until, Until::Time(time) | Until::Console(time) if time <= now))?;
    Ok(false)
}
