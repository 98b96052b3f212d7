//! Moves and arithmetic. Each returns `None` if it raised an address error.

use m68k::core::ea::AddressingMode::{self, *};
use m68k::{CpuCore, Size};

use super::alu::Alu;
use super::operand::{self, final_prefetch};
use super::{Op, SourceOperand};
use crate::mc68000::AddressError;
use crate::processor::Processor;

#[inline(always)]
fn finish<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    final_prefetch(core, cpu);
    cpu.retire(op.schedule.clocks);
    Some(())
}

#[inline(always)]
fn apply_to_data(core: &mut CpuCore, op: &Op, size: Size, source: u32) {
    let old = core.d(op.register.into());
    let new = op.alu.apply(core, size, source, old);
    core.set_d(op.register.into(), old & !size.mask() | new & size.mask());
}

/// Each arm is compiled for its own size.
#[inline(always)]
fn apply_by_size(core: &mut CpuCore, op: &Op, source: u32) {
    match op.size {
        Size::Byte => apply_to_data(core, op, Size::Byte, source),
        Size::Word => apply_to_data(core, op, Size::Word, source),
        Size::Long => apply_to_data(core, op, Size::Long, source),
    }
}

#[inline(always)]
pub fn in_registers<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    apply_by_size(core, op, operand::register_or_quick(core, op));
    final_prefetch(core, cpu);
    cpu.retire_plain(op.schedule.clocks);
    Some(())
}

#[inline(always)]
pub fn to_data<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let source = operand::fetched(core, cpu, op)?;
    apply_by_size(core, op, source);
    finish(core, cpu, op)
}

#[inline(never)]
pub fn shift_by_register<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let count = operand::source(core, cpu, op)? & 63;
    apply_to_data(core, op, op.size, count);
    finish(core, cpu, op);
    operand::internal(cpu, 2 * count);
    Some(())
}

/// The 68000 takes two clocks more for each set bit of the multiplier or, with a sign, for each change between bits.
#[inline(never)]
pub fn multiply<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let source = operand::source(core, cpu, op)?;
    apply_to_data(core, op, Size::Long, source);
    finish(core, cpu, op);
    let steps = if op.alu == Alu::Muls { source ^ source << 1 } else { source };
    operand::internal(cpu, 2 * (steps as u16).count_ones());
    Some(())
}

#[inline(always)]
pub fn to_address<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let source = operand::source(core, cpu, op)?;
    let source = if op.size == Size::Word { source as i16 as u32 } else { source };
    let old = core.a(op.register.into());
    let new = match op.alu {
        Alu::Add => old.wrapping_add(source),
        Alu::Sub => old.wrapping_sub(source),
        Alu::Cmp => Alu::Cmp.apply(core, Size::Long, source, old),
        _ => source,
    };
    core.set_a(op.register.into(), new);
    finish(core, cpu, op)
}

#[inline(never)]
pub fn lea<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let address = operand::address(core, cpu, op.mode, Size::Long);
    core.set_a(op.register.into(), address);
    if matches!(op.mode, Index(_) | PcIndex) {
        operand::internal(cpu, 2);
    }
    finish(core, cpu, op)
}

/// A write that follows the final prefetch, at which IPL was sampled. The 68000 writes a long's low word first.
#[inline(always)]
fn write_last<P: Processor>(cpu: &mut P, size: Size, address: u32, value: u32) {
    cpu.poll();
    if P::IS_68000 && size == Size::Long {
        cpu.write(Size::Word, address.wrapping_add(2), value);
        cpu.write(Size::Word, address, value >> 16);
    } else {
        cpu.write(size, address, value);
    }
}

#[inline(never)]
pub fn on_memory<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let source = operand::source(core, cpu, op)?;
    let address = operand::locate(core, cpu, op)?;
    // The 68000 reads even what it is about to clear.
    let old = if P::IS_68000 || op.alu != Alu::Clr { cpu.read(op.size, address) } else { 0 };
    let new = op.alu.apply(core, op.size, source, old);
    if op.alu == Alu::Tst {
        cpu.poll();
    }
    final_prefetch(core, cpu);
    if !matches!(op.alu, Alu::Cmp | Alu::Tst | Alu::Btst) {
        write_last(cpu, op.size, address, new);
    }
    cpu.retire(op.schedule.clocks);
    Some(())
}

#[inline(never)]
pub fn move_to_memory<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let value = operand::source(core, cpu, op)?;
    let (size, mode) = (op.size, op.destination);
    let from_memory = matches!(op.source, SourceOperand::Memory);
    let source_end = core.pc;
    // After a memory source, the 68000 writes to a long address before it fetches what follows that address.
    let early_write = from_memory && matches!(mode, AbsoluteLong);
    let address = operand::address_without_prefetch(core, cpu, mode, size);
    match mode {
        AddressIndirect(_) | PostIncrement(_) => {}
        PreDecrement(_) => final_prefetch(core, cpu),
        _ if early_write => {}
        _ => operand::first_prefetch(core, cpu),
    }
    if operand::misaligned::<P>(size, address) {
        let fault = AddressError::move_destination(core, address, value, source_end, from_memory);
        cpu.raise(core, fault);
        return None;
    }
    operand::update(core, mode, size, address);
    core.set_logic_flags(value, size);
    if matches!(mode, PreDecrement(_)) {
        write_last(cpu, size, address, value);
        cpu.retire(op.schedule.clocks);
        return Some(());
    }
    cpu.write(size, address, value);
    if polls_at_write(mode, size, from_memory) {
        cpu.poll();
    }
    if early_write {
        operand::first_prefetch(core, cpu);
    }
    finish(core, cpu, op)
}

/// Whether a 68000's `MOVE` samples IPL at its write and not at the prefetch that follows.
#[inline(always)]
fn polls_at_write(mode: AddressingMode, size: Size, from_memory: bool) -> bool {
    match mode {
        PostIncrement(_) => true,
        AddressIndirect(_) | Displacement(_) | Index(_) => size == Size::Long && !from_memory,
        _ => false,
    }
}
