//! One call, from its first instruction to its return.

use std::ops::Range;

use spellbound_amiga::exec::Task;
use spellbound_chipset::{Agent, Happening, Watch};
use spellbound_cpu::ADDRESS_MASK;
use spellbound_hle::exception_name;
use spellbound_media::text::counted;

use super::attach::step_until;
use super::changes::WriteLog;
use super::halt::{Halt, MAX_BLIT_FRAMES};
use super::lent_blitter::Loan;
use super::own_task::OwnTask;
use super::this_task;
use super::values::Site;
use super::{
    Arguments, CallError, Caller, Function, InterruptHold, LAUNCH_OFFSET, Outcome, StartedBlit, TRAMPOLINE, go_to,
};
use crate::{Fault, FaultKind, Machine, Step, StepKind};

const PRIVILEGE_VIOLATION: u8 = 8;
const INTERRUPTS: Range<u8> = 24..32;
const CONDITION_CODES: u16 = 0x1F;
/// This bounds the list of a call that never returns.
const MAX_BLITS: usize = 1 << 20;

/// A stack pointer that is further below its first value than this is no longer on the call's stack.
const MAX_STACK_SIZE: u32 = 0x1_0000;

/// A call that has begun. The CPU is at the function's first instruction.
#[derive(Debug)]
pub struct RunningCall {
    return_address: u32,
    /// The first stack pointer of a call that returns into the guest's code, where a recursive call may return too.
    entry_sp: Option<u32>,
    until: Option<u32>,
    /// The machine's count of instructions at the start.
    first_instruction: u64,
    /// Writes here are no part of the result.
    stack: Range<u32>,
    pushed: Range<u32>,
    task: OwnTask,
    limit: u64,
    /// The PC and stack pointer at which an interrupt took the CPU from the call.
    interrupted: Option<(u32, u32)>,
    /// The last exception's vector and instruction.
    exception: Option<(u8, u32)>,
    /// The call's last blit, until it ends.
    blitting: Option<u64>,
    hold: Option<InterruptHold>,
    loan: Option<Loan>,
    writes: WriteLog,
    outcome: Outcome,
}

impl Caller {
    /// Sets up a call and stops before its first instruction, so that it can be traced or stepped.
    /// [`RunningCall::finish`] makes the rest of it.
    pub fn begin(
        &self,
        machine: &mut Machine,
        function: Function,
        arguments: &Arguments,
    ) -> Result<RunningCall, CallError> {
        if arguments.stack.len() > self.stack.len() / 2 {
            return Err(CallError::Input(format!("{} bytes are too many to push", arguments.stack.len())));
        }
        let size = arguments.stack.len() as u32;
        let own = Site {
            sp: (self.stack.end - size).wrapping_sub(4),
            return_address: self.return_address(),
            sr: self.interrupted.sr,
        };
        let Site { sp: entry_sp, return_address, sr } = arguments.site.unwrap_or(own);
        let (launch_sp, mut trampoline) = (entry_sp.wrapping_sub(4), self.return_address());
        let pushed = entry_sp.wrapping_add(4)..entry_sp.wrapping_add(4).saturating_add(size);
        if arguments.site.is_some() {
            // The guest's memory may have been put back over our own trampoline.
            trampoline = launch_sp.wrapping_sub(TRAMPOLINE.len() as u32);
            if entry_sp % 2 != 0 || !machine.is_ram(trampoline) || !machine.is_ram(entry_sp.wrapping_add(3)) {
                return Err(CallError::Input(format!("there is no RAM for a stack at ${entry_sp:06x}")));
            }
            machine.write_memory(trampoline, &TRAMPOLINE);
        }
        machine.write_memory(pushed.start, &arguments.stack);
        machine.write_memory(launch_sp, [function.address, return_address].map(u32::to_be_bytes).as_flattened());

        let mut values = self.defaults;
        values[14] = function.base.unwrap_or(values[14]);
        let mut registers = self.interrupted;
        let slots = registers.d.iter_mut().chain(&mut registers.a);
        for ((slot, given), default) in slots.zip(arguments.registers).zip(values) {
            *slot = given.unwrap_or(default);
        }
        registers.sr = sr & !CONDITION_CODES | u16::from(arguments.flags);
        go_to(machine, registers, trampoline.wrapping_add(LAUNCH_OFFSET), launch_sp);

        let is_entered = |machine: &Machine| place(machine) == (function.address, entry_sp);
        let hold = InterruptHold::begin(machine, self.limit / 2);
        let entered = step_until(machine, self.limit, is_entered);
        let hold = (self.holds_interrupts && entered == Ok(true)).then_some(hold);
        if hold.is_none() {
            InterruptHold::release(machine);
        }
        if !entered? {
            return Err(never_returned(machine, machine.pc(), self.limit));
        }
        Ok(RunningCall {
            return_address: return_address & ADDRESS_MASK,
            entry_sp: arguments.site.map(|site| site.sp),
            until: arguments.until.map(|address| address & ADDRESS_MASK),
            first_instruction: machine.instructions(),
            stack: if arguments.site.is_some() { entry_sp..pushed.end } else { self.stack.clone() },
            pushed,
            task: OwnTask::of(machine),
            limit: self.limit,
            interrupted: None,
            exception: None,
            blitting: None,
            hold,
            loan: self.blitter.as_ref().and_then(|blitter| blitter.lend(machine)),
            writes: WriteLog::default(),
            outcome: Outcome::default(),
        })
    }
}

impl RunningCall {
    /// Call it after writing to memory before the first step. The writes may have changed which task exec calls the
    /// running one.
    pub fn adopt_task(&mut self, machine: &Machine) {
        self.task = OwnTask::of(machine);
        self.hold.iter_mut().for_each(|hold| hold.adopt_task(machine));
    }

    /// Readies the machine to be run by a debugger, which cannot tell when the call starts to need interrupts. The call
    /// is tried on a copy, and if it ever needs them, they are served from its start.
    pub fn prepare_for_debugger(&mut self, machine: &mut Machine) {
        self.extend_hold(machine, machine.frames().saturating_add(self.limit));
    }

    /// Holds interrupts off until this frame if a copy of the machine shows that the call needs none, and otherwise
    /// ends the hold.
    fn extend_hold(&mut self, machine: &mut Machine, end: u64) {
        let Some(extended) = self.hold.take().map(|hold| hold.until(end)) else { return };
        let (mut trial, mut hold) = (machine.clone(), extended.clone());
        trial.observe(watch());
        while !self.has_returned(&trial) && !self.is_at_until(&trial) && trial.step().is_ok() {
            if !hold.follow(&mut trial) {
                return InterruptHold::release(machine);
            }
            drop(trial.take_activity());
        }
        self.hold = Some(extended);
    }

    /// Runs the call to its end. `step` is [`Machine::step`], or something that calls it and takes no activity.
    pub fn finish(
        mut self,
        machine: &mut Machine,
        step: impl FnMut(&mut Machine) -> Result<Step, Fault>,
    ) -> Result<Outcome, CallError> {
        let observed = machine.observed();
        machine.observe(watch());
        drop(machine.take_activity());
        let ended = self.run(machine, step).and_then(|()| self.wait_for_blit(machine));
        drop(machine.take_activity());
        machine.observe(observed);
        InterruptHold::release(machine);
        self.loan.into_iter().for_each(|loan| loan.end(machine));
        ended.map(|()| Outcome { changes: self.writes.changes(machine), ..self.outcome })
    }

    fn has_returned(&self, machine: &Machine) -> bool {
        machine.pc() == self.return_address && self.entry_sp.is_none_or(|entry| place(machine).1 > entry)
    }

    fn is_at_until(&self, machine: &Machine) -> bool {
        self.until == Some(machine.pc())
            && machine.instructions() > self.first_instruction
            && self.interrupted.is_none_or(|interrupted| interrupted == place(machine))
            && self.task.is_running(machine)
    }

    fn run(
        &mut self,
        machine: &mut Machine,
        mut step: impl FnMut(&mut Machine) -> Result<Step, Fault>,
    ) -> Result<(), CallError> {
        let (started, end) = (machine.cpu_cycles(), machine.frames().saturating_add(self.limit));
        // The call's own latest instruction in a module of the ROM, and its latest outside the ROM.
        let (mut latest, mut latest_in_ram) = (machine.pc(), None);
        while !self.has_returned(machine) {
            if self.is_at_until(machine) {
                self.outcome.was_cut_short = true;
                break;
            } else if machine.frames() > end {
                return Err(never_returned(machine, latest_in_ram.unwrap_or(latest), self.limit));
            }
            let (before, cycles) = (place(machine), own_clock(machine));
            self.interrupted.take_if(|interrupted| *interrupted == before);
            let has_cpu = self.interrupted.is_none() && self.task.is_running(machine);

            let step = step(machine).map_err(|fault| self.explain(fault))?;

            if self.hold.as_ref().is_some_and(|hold| hold.is_over(machine)) {
                self.extend_hold(machine, end);
            }
            self.hold.take_if(|hold| !hold.follow(machine));
            let is_own = has_cpu && matches!(step.kind, StepKind::Instruction | StepKind::OsHandler);
            if is_own {
                self.outcome.instructions += 1;
                self.outcome.cpu_cycles += own_clock(machine) - cycles;
                if !machine.is_rom(step.pc) {
                    latest_in_ram = Some(step.pc);
                } else if machine.locate(step.pc).is_some() {
                    latest = step.pc;
                }
            } else if has_cpu && step.kind == StepKind::Interrupt {
                self.interrupted = Some(before);
            }
            if self.entry_sp.is_some_and(|entry| entry.wrapping_sub(place(machine).1) < MAX_STACK_SIZE) {
                self.stack.start = self.stack.start.min(place(machine).1);
            }
            self.note_activity(machine, is_own, step.pc);
            if let Some(vector) = step.exception.filter(|vector| !INTERRUPTS.contains(vector)) {
                self.exception = Some((vector, step.pc));
                if has_cpu && is_left_to_a_rom(machine, vector, step.pc) {
                    let (name, place) = (exception_name(vector.into()), machine.describe(step.pc));
                    let message = format!("guest crash: {name} (exception {vector}) at {place}");
                    return Err(CallError::Exception { vector, address: step.pc, message });
                }
            }
        }
        let registers = machine.registers();
        (self.outcome.d, self.outcome.a, self.outcome.sr) = (registers.d, registers.a, registers.sr);
        self.outcome.elapsed_cycles = machine.cpu_cycles() - started;
        self.outcome.stack = vec![0; self.pushed.len()];
        machine.read_memory(self.pushed.start, &mut self.outcome.stack);
        Ok(())
    }

    fn wait_for_blit(&mut self, machine: &mut Machine) -> Result<(), CallError> {
        let end = machine.frames() + MAX_BLIT_FRAMES;
        let is_in_guest = self.entry_sp.is_some() || self.outcome.was_cut_short;
        let halt = (is_in_guest && self.blitting.is_some()).then(|| Halt::begin(machine));
        while self.blitting.is_some() && machine.frames() < end {
            let step = machine.advance()?;
            self.note_activity(machine, false, step.pc);
        }
        if let Some(halt) = halt {
            halt.end(machine);
        }
        Ok(())
    }

    fn note_activity(&mut self, machine: &mut Machine, is_own: bool, pc: u32) {
        for activity in machine.take_activity() {
            match activity.what {
                Happening::Write(write) if !self.stack.contains(&write.address) => {
                    let counts = match write.by {
                        Agent::Cpu | Agent::Os => is_own,
                        Agent::Blitter(id) => self.outcome.blits.binary_search_by_key(&id, |it| it.blit.id).is_ok(),
                        _ => false,
                    };
                    if counts {
                        self.writes.note(&write);
                    }
                }
                Happening::BlitStarted(blit) if is_own && matches!(blit.by, Agent::Cpu | Agent::Os) => {
                    self.blitting = Some(blit.id);
                    if self.outcome.blits.len() < MAX_BLITS {
                        self.outcome.blits.push(StartedBlit { pc, blit });
                    }
                }
                Happening::BlitEnded(id) => drop(self.blitting.take_if(|last| *last <= id)),
                _ => {}
            }
        }
    }

    /// The built-in OS reports a crash itself, one step after the exception.
    fn explain(&self, fault: Fault) -> CallError {
        let message = fault.to_string();
        match (self.exception, fault.kind()) {
            (Some((vector, address)), FaultKind::Exception { vector: taken, .. }) if *taken == u32::from(vector) => {
                CallError::Exception { vector, address, message }
            }
            _ => fault.into(),
        }
    }
}

fn watch() -> Watch {
    let mut watch = Watch::default();
    (watch.cpu_writes, watch.dma_writes, watch.blits) = (true, true, true);
    watch
}

/// The PC and the stack pointer.
fn place(machine: &Machine) -> (u32, u32) {
    (machine.computer.cpu.pc(), machine.computer.cpu.reg(15))
}

/// The CPU's clock, less the cycles that it has waited for DMA.
fn own_clock(machine: &Machine) -> u64 {
    machine.cpu_cycles().wrapping_sub(machine.computer.board.lost_to_dma())
}

/// Whether a ROM would now put up a requester or reset. It uses the privilege violation for `Supervisor`.
fn is_left_to_a_rom(machine: &Machine, vector: u8, pc: u32) -> bool {
    let trap_code = this_task(machine).get(Task::trap_code).address();
    machine.process_exit().is_none()
        && !(vector == PRIVILEGE_VIOLATION && machine.is_rom(pc))
        && machine.is_rom(machine.pc())
        && (trap_code == 0 || machine.is_rom(trap_code))
}

fn never_returned(machine: &Machine, address: u32, frames: u64) -> CallError {
    let (place, frames) = (machine.describe(address), counted(frames, "frame"));
    CallError::NeverReturned { address, message: format!("the call has not returned after {frames}: it is at {place}") }
}
