//! An original that runs after its port: waiting for its return, and what happens then.

use spellbound_amiga::custom::DMACONR;
use spellbound_emu::call::{Halt, MAX_BLIT_FRAMES};
use spellbound_emu::{Machine, Registers, Step, StepKind, Watch};

use super::edit::Edit;
use super::mismatch;
use super::port::Effects;
use super::trigger::{HookId, MissedWrites};
use super::{Error, Harness, Result};
use crate::calls::{FollowedCall, this_task};
use crate::debugger::Host;
use crate::peek::{ADDRESS_MASK, Peek, SUPERVISOR};

/// The most that a routine may pop for its caller.
const MAX_POPPED: u32 = 0x100;
/// A stack pointer that is further from a routine's than this belongs to another stack.
const MAX_STACK_SIZE: u32 = 0x1_0000;
/// The most data that may follow a call, for the routine to step over.
const MAX_INLINE_DATA: u32 = 0x1000;
const MAX_MISSED_PLACES: usize = 4096;
const BLITTER_BUSY: u16 = 0x4000;

/// Why the original runs as well as the port.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Check(MissedWrites),
    Timing,
}

/// A call of the original that has not returned.
pub(super) struct ShadowedCall {
    pub hook: HookId,
    /// The hook's calls count from 0.
    pub number: u64,
    purpose: Purpose,
    pub effects: Effects,
    pub entry: Registers,
    pub moment: u64,
    pub frame: u64,
    return_address: u32,
    task: u32,
    /// It has left by a return instruction, and not for its return address.
    has_left: bool,
    pub followed: Option<Box<FollowedCall>>,
    /// The machine at its entry, once the history no longer reaches there.
    pub machine: Option<Box<Machine>>,
}

impl ShadowedCall {
    pub fn new(
        machine: &Machine,
        hook: HookId,
        number: u64,
        purpose: Purpose,
        effects: Effects,
        followed: Option<Box<FollowedCall>>,
    ) -> Self {
        let (entry, moment, frame, task) =
            (machine.registers(), machine.moment(), machine.frames(), this_task(machine));
        let (return_address, has_left) = (machine.long(entry.a[7]) & ADDRESS_MASK, false);
        Self {
            hook,
            number,
            purpose,
            effects,
            entry,
            moment,
            frame,
            return_address,
            task,
            has_left,
            followed,
            machine: None,
        }
    }

    pub fn sp(&self) -> u32 {
        self.entry.a[7]
    }

    /// How far its own stack has been popped.
    fn popped(&self, machine: &Machine) -> Option<u32> {
        let registers = machine.registers();
        let is_own = || (registers.sr ^ self.entry.sr) & SUPERVISOR == 0 && this_task(machine) == self.task;
        Some(registers.a[7].wrapping_sub(self.sp())).filter(|popped| (4..MAX_STACK_SIZE).contains(popped) && is_own())
    }

    /// Notices a routine that steps over data after its call, or goes back to an outer caller.
    #[inline]
    pub fn follow(&mut self, machine: &Machine, step: &Step) {
        let is_return = || machine.instruction(step.pc).is_some_and(|it| it.operation.is_return());
        let is_near = machine.pc().wrapping_sub(self.return_address) < MAX_INLINE_DATA;
        self.has_left |= step.kind == StepKind::Instruction
            && self.popped(machine).is_some_and(|popped| (popped > 4 || is_near) && is_return());
    }

    fn has_returned(&self, machine: &Machine) -> bool {
        self.has_left || machine.pc() == self.return_address && self.popped(machine).is_some_and(|it| it <= MAX_POPPED)
    }
}

impl<H: Host> Harness<H> {
    /// Ends the calls that have returned, the innermost first.
    #[inline]
    pub(super) fn check_returns(&mut self) -> Result<()> {
        while let Some(index) = self.progress.shadowed.iter().rposition(|call| call.has_returned(self.machine())) {
            let call = self.progress.shadowed.remove(index);
            match call.purpose {
                Purpose::Check(missed) => self.check(call, missed)?,
                Purpose::Timing => self.put_in_place_of_original(call),
            }
        }
        Ok(())
    }

    fn check(&mut self, mut call: ShadowedCall, missed: MissedWrites) -> Result<()> {
        let record = call.followed.take().map(|followed| followed.finish(self.machine()));
        let unported = record.map(|record| mismatch::unported(&record, &call.effects)).unwrap_or_default();
        if let Some(hook) = self.hooks.get_mut(call.hook) {
            for write in &unported {
                let key = (write.place.clone(), write.bytes.0.len());
                if hook.missed.len() < MAX_MISSED_PLACES || hook.missed.contains_key(&key) {
                    *hook.missed.entry(key).or_default() += 1;
                }
            }
        }
        let lacks_writes = missed == MissedWrites::Refuse && unported.iter().any(|it| it.address.is_some());
        let registers = self.machine().registers();
        if !lacks_writes && call.effects.agree_with(self.machine(), &registers) {
            return Ok(());
        }
        let after = self.after_last_blit();
        if !lacks_writes && call.effects.agree_with(&after, &registers) {
            return Ok(());
        }
        let entry = call.machine.take().map_or_else(|| self.copy_at(call.moment), |machine| *machine);
        let function = self.hooks.get(call.hook).and_then(|hook| hook.trigger.place()).map(ToString::to_string);
        let (symbols, function) = (&self.debugger.symbols, function.unwrap_or_default());
        Err(Error::Mismatch(mismatch::Mismatch::new(symbols, function, &call, entry, (&after, &registers)).into()))
    }

    /// A copy of the machine in which the Blitter has finished, with the CPU kept out of the way.
    fn after_last_blit(&self) -> Machine {
        const NO_INTERRUPTS: u16 = 0x0700;
        let mut copy = self.machine().clone();
        let (mut registers, end) = (copy.registers(), copy.frames() + MAX_BLIT_FRAMES);
        registers.sr |= NO_INTERRUPTS;
        copy.observe(Watch::default());
        copy.set_registers(&registers);
        let halt = Halt::begin(&mut copy);
        while copy.chip_register(DMACONR) & BLITTER_BUSY != 0 && copy.frames() < end {
            // The last word is written a few cycles after the Blitter says that it is done.
            if (0..8).any(|_| copy.step().is_err()) {
                break;
            }
        }
        (0..4).for_each(|_| drop(copy.step()));
        halt.end(&mut copy);
        copy
    }

    /// The original has run only so that its time passes. What it left gives way to what the port left.
    fn put_in_place_of_original(&mut self, ShadowedCall { effects, followed, .. }: ShadowedCall) {
        let mut bytes: std::collections::BTreeMap<_, _> = followed.iter().flat_map(|it| it.overwritten()).collect();
        bytes.extend(effects.memory.iter().flat_map(|(address, bytes)| (*address..).zip(bytes.iter().copied())));
        bytes.retain(|&address, byte| self.machine().byte(address) != *byte);
        let bytes = Vec::from_iter(bytes);
        for run in bytes.chunk_by(|a, b| a.0 + 1 == b.0) {
            self.edit(Edit::Data(run[0].0, run.iter().map(|byte| byte.1).collect()));
        }
        let (mut registers, port) = (self.machine().registers(), effects.registers);
        (registers.d, registers.a, registers.sr, registers.pc) = (port.d, port.a, port.sr, port.pc);
        self.edit(Edit::Registers(registers));
    }
}
