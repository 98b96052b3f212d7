//! Branches, jumps and subroutines.

use m68k::core::ea::AddressingMode::*;
use m68k::{CpuCore, Size};

use super::Op;
use super::flags::holds;
use super::operand::{self, extension, final_prefetch, first_prefetch, internal, last_extension};
use super::stack::push;
use crate::bus::MAX_LOOP_SPAN;
use crate::mc68000::AddressError;
use crate::mc68020::timing;
use crate::processor::{Outcome, Processor};

/// Ends an instruction at `target`. An odd one is left for the run loop to find.
#[inline(always)]
fn go_to<P: Processor>(core: &mut CpuCore, cpu: &mut P, target: u32, clocks: u8) -> Outcome {
    core.pc = target;
    let even = target & 1 == 0;
    if even {
        first_prefetch(core, cpu);
        final_prefetch(core, cpu);
    }
    cpu.retire_jump(core, clocks.into());
    if even { Outcome::Next } else { Outcome::Unusual }
}

#[inline(always)]
fn take_branch<P: Processor>(core: &mut CpuCore, cpu: &mut P, target: u32, clocks: u8) -> Outcome {
    match go_to(core, cpu, target, clocks) {
        Outcome::Next if core.ppc.wrapping_sub(target) <= MAX_LOOP_SPAN => Outcome::Looped,
        outcome => outcome,
    }
}

/// The target of a branch that is taken.
#[inline(always)]
fn branch_target<P: Processor>(core: &mut CpuCore, cpu: &mut P, displacement: i8) -> u32 {
    internal(cpu, 2);
    let base = core.pc;
    base.wrapping_add(if displacement == 0 { last_extension(core, cpu) as i16 as u32 } else { displacement as u32 })
}

#[inline(always)]
fn fall_through<P: Processor>(core: &mut CpuCore, cpu: &mut P, has_extension: bool, clocks: u8) -> Outcome {
    internal(cpu, 4);
    if has_extension {
        extension(core, cpu);
        cpu.pass_branch(core);
    }
    final_prefetch(core, cpu);
    // On the 68000 each of these instructions ends with a bus cycle.
    if !P::IS_68000 {
        cpu.retire_plain(clocks);
    }
    Outcome::Next
}

#[inline(always)]
pub fn bcc<P: Processor>(core: &mut CpuCore, cpu: &mut P, opcode: u16) -> Outcome {
    operand::start::<P>(core);
    if holds(core, (opcode >> 8).into()) {
        let target = branch_target(core, cpu, opcode as i8);
        take_branch(core, cpu, target, timing::BRANCH_TAKEN)
    } else if opcode as u8 == 0 {
        fall_through(core, cpu, true, timing::WORD_BRANCH_NOT_TAKEN)
    } else {
        fall_through(core, cpu, false, timing::BYTE_BRANCH_NOT_TAKEN)
    }
}

#[inline(always)]
pub fn dbcc<P: Processor>(core: &mut CpuCore, cpu: &mut P, opcode: u16) -> Outcome {
    operand::start::<P>(core);
    if holds(core, (opcode >> 8).into()) {
        return fall_through(core, cpu, true, timing::WORD_BRANCH_NOT_TAKEN);
    }
    let target = branch_target(core, cpu, 0);
    if operand::misaligned::<P>(Size::Word, target) {
        cpu.raise(core, AddressError::fetch(core, target, core.pc));
        return Outcome::Unusual;
    }
    let register = usize::from(opcode);
    let count = (core.d(register) as u16).wrapping_sub(1);
    core.set_d(register, core.d(register) & 0xFFFF_0000 | u32::from(count));
    if count != u16::MAX {
        let clocks = timing::BRANCH_TAKEN + cpu.dbcc_delay(core);
        return take_branch(core, cpu, target, clocks);
    }
    if P::IS_68000 {
        // The fetch from the target has begun before the count is known to have run out.
        cpu.read(Size::Word, target);
    }
    go_to(core, cpu, core.pc, timing::DBCC_EXPIRED)
}

#[inline(never)]
pub fn bsr<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Outcome {
    if operand::misaligned::<P>(Size::Long, core.sp()) {
        return cpu.step(core);
    }
    operand::start::<P>(core);
    let target = branch_target(core, cpu, core.ir as i8);
    push(core, cpu, core.pc);
    go_to(core, cpu, target, op.schedule.clocks)
}

#[inline(always)]
fn jump_target<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> u32 {
    operand::start::<P>(core);
    let target = operand::address_without_prefetch(core, cpu, op.mode, Size::Long);
    match op.mode {
        Displacement(_) | PcDisplacement | AbsoluteShort => internal(cpu, 2),
        Index(_) | PcIndex => internal(cpu, 4),
        _ => {}
    }
    target
}

#[inline(never)]
pub fn jmp<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Outcome {
    let target = jump_target(core, cpu, op);
    go_to(core, cpu, target, op.schedule.clocks)
}

/// The 68000 pushes the return address between its two fetches from the target. The core pushes it first.
#[inline(never)]
pub fn jsr<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Outcome {
    if operand::misaligned::<P>(Size::Long, core.sp()) {
        return cpu.step(core);
    }
    let target = jump_target(core, cpu, op);
    let return_address = core.pc;
    if !P::IS_68000 {
        push(core, cpu, return_address);
        return go_to(core, cpu, target, op.schedule.clocks);
    }
    if target & 1 != 0 {
        cpu.raise(core, AddressError::fetch(core, target, return_address));
        return Outcome::Unusual;
    }
    core.pc = target;
    first_prefetch(core, cpu);
    push(core, cpu, return_address);
    final_prefetch(core, cpu);
    Outcome::Next
}

#[inline(never)]
pub fn rts<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Outcome {
    if operand::misaligned::<P>(Size::Long, core.sp()) {
        return cpu.step(core);
    }
    operand::start::<P>(core);
    let target = cpu.read(Size::Long, core.sp());
    core.set_sp(core.sp().wrapping_add(4));
    go_to(core, cpu, target, op.schedule.clocks)
}
