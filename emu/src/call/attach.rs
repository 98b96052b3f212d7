//! Finding a moment at which the guest can make our calls, and borrowing the process that is running then.

use super::{Arguments, CallError, Caller, Function, SUPERVISOR};
use crate::Machine;
use crate::system::offsets::*;

const LVO_SIGNAL: i16 = -324;
/// `Open`, `Read`, `LoadSeg`, `Execute`, `FGetC`, `SystemTagList` and `NewLoadSeg`. A shell that is about to call one of
/// them holds no lock, and it cannot start a script or a command without them.
const SHELL_LVOS: [i32; 7] = [-30, -42, -150, -222, -306, -606, -768];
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
    let system = machine.system();
    machine.computer.cpu.sr() & SUPERVISOR == 0 && system.is_process(system.this_task())
}

/// Runs the built-in OS until its first shell has no more to do.
pub(super) fn end_of_boot_script(machine: &mut Machine, exit: u32) -> Result<(), CallError> {
    step_until(machine, MAX_BOOT_FRAMES, in_process)?;
    let shell = machine.system().this_task();
    let is_over = |machine: &Machine| machine.computer.cpu.pc() == exit && machine.system().this_task() == shell;
    if step_until(machine, MAX_BOOT_FRAMES, is_over)? {
        return Ok(());
    }
    Err(CallError::EndlessBootScript)
}

/// Runs a ROM until the disc is mounted and a shell turns to the boot script.
pub(super) fn start_of_boot_script(machine: &mut Machine) -> Result<(), CallError> {
    while machine.frames() < MAX_BOOT_FRAMES {
        let Some(dos) = machine.system().dos() else {
            machine.run_frame()?;
            continue;
        };
        let is_ready = |machine: &Machine| {
            let system = machine.system();
            SHELL_LVOS.contains(&machine.computer.cpu.pc().wrapping_sub(dos).cast_signed())
                && in_process(machine)
                && system.cli(system.this_task()).is_some()
                && system.may_switch()
                && ["LIBS", "S"].iter().all(|assign| system.has_dos_entry(dos, assign))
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
    let in_os = |machine: &Machine| in_process(machine) && machine.system().may_switch();
    if machine.system().exec().is_none() || step_until(machine, MAX_WAIT_FRAMES, in_own_code)? {
        return Ok(());
    }
    if wake_a_process(machine)? {
        step_until(machine, MAX_WAIT_FRAMES, in_os)?;
    }
    Ok(())
}

/// Sends a waiting program the signals that it waits for, as an interrupt could.
fn wake_a_process(machine: &mut Machine) -> Result<bool, CallError> {
    let system = machine.system();
    let sleepers = system.nodes(TASK_WAIT).filter(|&task| system.is_process(task));
    let has_command = |&task: &u32| system.cli(task).map(|cli| system.long(cli, CLI_MODULE) != 0);
    let (Some(exec), Some(task)) = (system.exec(), sleepers.max_by_key(has_command)) else { return Ok(false) };
    let signals = system.long(task, TC_SIG_WAIT);
    let signal = Function::from_jump_table(machine, exec, LVO_SIGNAL);
    let caller = Caller::on_this_stack(machine);
    caller.call(machine, signal, &Arguments::new().a(1, task).d(0, signals & signals.wrapping_neg()))?;
    caller.resume(machine);
    Ok(true)
}
