//! Finding a moment at which the guest can make our calls, and borrowing the process that is running then.

use spellbound_amiga::GuestMemory;
use spellbound_amiga::exec::ExecBase;
use spellbound_amiga::system::{Dos, Exec, Task};
use spellbound_hle::lvo;

use super::this_task;
use super::{Arguments, CallError, Caller, Function, SUPERVISOR};
use crate::Machine;

/// A shell that is about to call one of these holds no lock, and it cannot start a script or a command without them.
const SHELL_LVOS: [i16; 7] =
    [lvo::Open, lvo::Read, lvo::LoadSeg, lvo::Execute, lvo::FGetC, lvo::SystemTagList, lvo::NewLoadSeg];
/// How long a boot may take: five minutes of PAL.
const MAX_BOOT_FRAMES: u64 = 15_000;
/// How long to wait for a running program to reach a point at which it can be suspended.
const MAX_WAIT_FRAMES: u64 = 25;

/// Steps until the machine is `there`, and says whether it got there within so many frames.
pub(super) fn step_until(
    machine: &mut Machine,
    frames: u64,
    there: impl Fn(&Machine) -> bool,
) -> Result<bool, CallError> {
    let end = machine.frames().saturating_add(frames);
    while !there(machine) {
        if machine.frames() >= end {
            return Ok(false);
        }
        machine.step()?;
    }
    Ok(true)
}

fn in_process(machine: &Machine) -> bool {
    machine.computer.cpu.sr() & SUPERVISOR == 0 && this_task(machine).is_process()
}

/// Runs the built-in OS until its first shell has no more to do.
pub(super) fn end_of_boot_script(machine: &mut Machine, exit: u32) -> Result<(), CallError> {
    step_until(machine, MAX_BOOT_FRAMES, in_process)?;
    let shell = this_task(machine).address();
    let is_over = |machine: &Machine| machine.computer.cpu.pc() == exit && this_task(machine).address() == shell;
    if step_until(machine, MAX_BOOT_FRAMES, is_over)? {
        return Ok(());
    }
    Err(CallError::EndlessBootScript)
}

/// Runs a ROM until the disc is mounted and a shell turns to the boot script.
pub(super) fn start_of_boot_script(machine: &mut Machine) -> Result<(), CallError> {
    while machine.frames() < MAX_BOOT_FRAMES {
        let Some(dos) = Exec::ready(machine).and_then(Exec::dos).map(Dos::address) else {
            machine.run_frame()?;
            continue;
        };
        let is_ready = |machine: &Machine| {
            let exec = Exec::unchecked(machine);
            SHELL_LVOS.iter().any(|&lvo| dos.wrapping_add_signed(lvo.into()) == machine.computer.cpu.pc())
                && in_process(machine)
                && exec.this_task().cli().is_some()
                && exec.may_switch()
                && ["LIBS", "S"].iter().all(|assign| Dos::at(machine, dos).has_entry(assign))
        };
        if step_until(machine, 1, is_ready)? {
            return Ok(());
        }
    }
    Err(CallError::NoShell { frames: MAX_BOOT_FRAMES })
}

/// Runs a program until it is in its own code. If it only sleeps, a process is woken and suspended inside the OS. If
/// there is no process either, the CPU is taken wherever it is.
pub(super) fn pause_in_program(machine: &mut Machine) -> Result<(), CallError> {
    let in_own_code = |machine: &Machine| in_process(machine) && !machine.is_rom(machine.computer.cpu.pc());
    let in_os = |machine: &Machine| in_process(machine) && Exec::unchecked(machine).may_switch();
    if Exec::ready(machine).is_none() || step_until(machine, MAX_WAIT_FRAMES, in_own_code)? {
        return Ok(());
    }
    if wake_a_process(machine)? {
        step_until(machine, MAX_WAIT_FRAMES, in_os)?;
    }
    Ok(())
}

/// Sends a waiting program the signals that it waits for, as an interrupt could.
fn wake_a_process(machine: &mut Machine) -> Result<bool, CallError> {
    let Some(exec) = Exec::ready(machine) else { return Ok(false) };
    let sleepers = exec.list(ExecBase::task_wait).filter(|task: &Task| task.is_process());
    let has_command = |task: &Task| task.cli().map(|cli| !machine.get(cli.module()).is_null());
    let Some(task) = sleepers.max_by_key(has_command) else { return Ok(false) };
    let (exec, task, signals) = (exec.address(), task.address(), task.awaited_signals());
    let signal = Function::from_jump_table(machine, exec, lvo::Signal);
    let caller = Caller::on_this_stack(machine);
    caller.call(machine, signal, &Arguments::new().a(1, task).d(0, signals & signals.wrapping_neg()))?;
    caller.resume(machine);
    Ok(true)
}
