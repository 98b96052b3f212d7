//! Sleeping until a console's state changes, and making a caller wait while its window opens or closes.

use super::{Phase, Port, console, is_boot, may_sleep, port_of};
use crate::call::Step;
use crate::devices::console::catch_up;
use crate::dos::errors::{DosError, set_io_err};
use crate::dos::{date_stamp, files};
use crate::exec::alarms::{self, Until};
use crate::modules::DOS;
use crate::prelude::*;

declare! {
    routines of DOS {
        61 AwaitWindow(port: Port = A0) -> () = poll_window;
    }
    steps {
        ConsoleWindowPolled(port: Port) -> () = poll_window;
        ConsoleWindowSettled(port: Port, result: Bits) -> Bits = settled;
    }
}

/// Nothing signals that an input script has sent its last key, so waiting tasks poll this often.
const POLLS_PER_SECOND: u64 = 10;
/// In a 25th of a second, one whole frame has been shown.
const SHOWINGS_PER_SECOND: u64 = 25;

/// Wakes every task that waits on a console. Each checks for itself whether its condition is met.
pub(super) fn announce(os: &mut Context) -> Result<()> {
    alarms::ring(os, |until| matches!(until, Until::Console(_)))
}

pub(super) fn sleep<R>(os: &mut Context, deadline: u64, then: impl Step<Output = R>) -> Flow<R> {
    let next_poll = os.now() + os.hardware.colour_clock() / POLLS_PER_SECOND;
    alarms::sleep(os, Until::Console(deadline.min(next_poll)), then)
}

/// Notes that the running task is to wait before its call returns.
pub(super) fn await_window(os: &mut Context, port: Port) {
    os.state.dos.con.awaited = Some((os.this_task(), port));
}

fn is_changing(os: &Context, port: Port) -> bool {
    let phase = os.state.dos.con.consoles.get(&port).map(|console| console.phase);
    // The console's own task must not wait for itself, which it would if a patch on a function that it calls printed
    // something.
    matches!(phase, Some(Phase::Opening | Phase::Closing)) && may_sleep(os) && os.this_task() != os.state.dos.con.task
}

fn take_awaited(os: &mut Context) -> Option<Port> {
    let (_, port) = os.state.dos.con.awaited?;
    let task = os.this_task();
    os.state.dos.con.awaited.take_if(|(waiter, _)| *waiter == task)?;
    is_changing(os, port).then_some(port)
}

fn call(port: Port) -> Call {
    Call::to(AwaitWindow.address()).with(Reg::A0, port)
}

/// A call that returns when the window that the running task has asked for has opened or closed, if there is one.
pub fn wait(os: &mut Context) -> Option<Call> {
    take_awaited(os).map(call)
}

/// Returns a result to the guest after waiting as [`wait`] does, if there is anything to wait for.
pub fn answer<R: Value>(os: &mut Context, result: R) -> Option<Flow<R>> {
    take_awaited(os).map(|port| Flow::Call(call(port), ConsoleWindowSettled(port, Bits(result.raw())).resume()))
}

fn poll_window(os: &mut Context, port: Port) -> Flow<()> {
    if is_changing(os, port) { sleep(os, u64::MAX, ConsoleWindowPolled(port)) } else { Flow::Done(()) }
}

/// Runs once the window has opened or closed. If it could not be opened, the waiting `Open` fails.
fn settled(os: &mut Context, port: Port, result: Bits) -> Result<Bits> {
    let file = Bptr::from_raw(result.0);
    let has_failed = os.state.dos.con.consoles.get(&port).is_some_and(|it| it.phase == Phase::Failed);
    if !has_failed
        || is_boot(os, port)
        || console(os, port).spec.is_auto
        || port_of(os, files::id(os, file)) != Some(port)
    {
        return Ok(result);
    }
    files::release(os, file)?;
    set_io_err(os, DosError::NoFreeStore as i32);
    Ok(Bits(0))
}

/// A call that returns when the last text has been on the screen for a frame, unless it has been already.
///
/// A run ends with its last process, and its picture should have what that printed.
pub fn until_shown(os: &mut Context) -> Result<Option<Call>> {
    let written_at = std::mem::take(&mut os.state.dos.con.written_at);
    if written_at == 0 || !may_sleep(os) {
        return Ok(None);
    }
    catch_up(os)?;
    Ok(Some(date_stamp::sleep_until(os.now() + os.hardware.colour_clock() / SHOWINGS_PER_SECOND)))
}
