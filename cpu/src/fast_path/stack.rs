//! `MOVEM`, and the instructions that build a call's frame. Each returns `None` if it raised an address error.

use m68k::core::ea::AddressingMode::*;
use m68k::{CpuCore, Size};

use super::operand::{self, final_prefetch, finish};
use super::{Op, flags};
use crate::mc68020::timing;
use crate::processor::Processor;

/// The numbers of the set bits, from the lowest.
#[inline(always)]
fn set_bits(mut mask: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then_some(mask.trailing_zeros() as usize & 15);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

#[inline(always)]
fn finish_movem<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op, mask: u16) -> Option<()> {
    final_prefetch(core, cpu);
    if !P::IS_68000 {
        cpu.retire(timing::movem(op.opcode, mask));
    }
    Some(())
}

#[inline(never)]
pub fn movem_to_registers<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let mask = operand::extension(core, cpu);
    let mut address = operand::address(core, cpu, op.mode, op.size);
    operand::check(core, cpu, op.size, address, false)?;
    for register in set_bits(mask) {
        core.dar[register] = flags::sign_extend(cpu.read(op.size, address), op.size) as u32;
        address = address.wrapping_add(op.size.bytes());
    }
    if let PostIncrement(register) = op.mode {
        core.set_a(register.into(), address);
    }
    if P::IS_68000 {
        // The next read has begun before the list is known to be empty.
        cpu.read(Size::Word, address);
    }
    finish_movem(core, cpu, op, mask)
}

#[inline(never)]
pub fn movem_to_memory<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let (mask, size) = (operand::extension(core, cpu), op.size);
    // Going down, the first access is to the word below the register.
    let mut address = operand::address(core, cpu, op.mode, Size::Word);
    if mask != 0 {
        operand::check(core, cpu, size, address, true)?;
    }
    if let PreDecrement(base) = op.mode {
        let base = 8 + usize::from(base & 7);
        address = core.dar[base];
        if !P::IS_68000 {
            // If the register is in the list, a 68020 stores it as it is after one step.
            core.dar[base] = address.wrapping_sub(size.bytes());
        }
        for bit in set_bits(mask) {
            address = address.wrapping_sub(size.bytes());
            operand::write_downwards(cpu, size, address, core.dar[15 - bit]);
        }
        core.dar[base] = address;
    } else {
        for register in set_bits(mask) {
            cpu.write(size, address, core.dar[register]);
            address = address.wrapping_add(size.bytes());
        }
    }
    finish_movem(core, cpu, op, mask)
}

#[inline(always)]
pub fn push<P: Processor>(core: &mut CpuCore, cpu: &mut P, value: u32) {
    core.dar[15] = core.dar[15].wrapping_sub(4);
    cpu.write(Size::Long, core.dar[15], value);
}

/// The stack pointer must be even on a 68000.
#[inline(never)]
pub fn pea<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let address = operand::control_address(core, cpu, op);
    if matches!(op.mode, AbsoluteShort | AbsoluteLong) {
        push(core, cpu, address);
        return finish(core, cpu, op);
    }
    final_prefetch(core, cpu);
    cpu.poll();
    push(core, cpu, address);
    cpu.retire(op.schedule.clocks);
    Some(())
}

/// The stack pointer must be even on a 68000.
#[inline(never)]
pub fn link<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let displacement = operand::extension(core, cpu) as i16;
    push(core, cpu, core.a(op.register.into()));
    cpu.poll();
    let frame = core.dar[15];
    core.set_a(op.register.into(), frame);
    core.dar[15] = frame.wrapping_add_signed(displacement.into());
    finish(core, cpu, op)
}

#[inline(never)]
pub fn unlink<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let frame = core.a(op.register.into());
    operand::check(core, cpu, Size::Long, frame, false)?;
    let outer = cpu.read(Size::Long, frame);
    cpu.poll();
    core.dar[15] = frame.wrapping_add(4);
    core.set_a(op.register.into(), outer);
    finish(core, cpu, op)
}
