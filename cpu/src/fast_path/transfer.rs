//! Moves and arithmetic. Each returns `None` if it raised an address error.

use m68k::core::ea::AddressingMode::{self, *};
use m68k::{CpuCore, Size};

use super::alu::{Alu, Operation};
use super::operand::{self, final_prefetch, finish};
use super::{Op, SourceOperand, flags};
use crate::bus::Bus;
use crate::mc68000::AddressError;
use crate::processor::Processor;

#[inline(always)]
pub fn in_registers<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let source = operand::register_or_quick(core, op);
    Operation::new(op.alu, op.size).apply_to_register(core, op.register, source);
    final_prefetch(core, cpu);
    cpu.retire_plain(op.schedule.clocks);
    Some(())
}

#[inline(always)]
pub fn to_register<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let source = operand::source(core, cpu, op)?;
    Operation::new(op.alu, op.size).apply_to_register(core, op.register, source);
    finish(core, cpu, op)
}

#[inline(never)]
pub fn variable<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let source = operand::source(core, cpu, op)?;
    Operation::new(op.alu, op.size).apply_to_register(core, op.register, source);
    if !P::IS_68000 {
        return finish(core, cpu, op);
    }
    final_prefetch(core, cpu);
    cpu.idle(match op.alu {
        Alu::Scc => core.d(op.register.into()) & 2,
        // A bit in the high word takes a second pass through the ALU.
        Alu::Bchg | Alu::Bclr | Alu::Bset => u32::from(op.schedule.clocks) + (source >> 3 & 2),
        _ => u32::from(op.schedule.clocks) + 2 * (source & 63),
    });
    Some(())
}

#[inline(always)]
pub fn exchange<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    if let SourceOperand::Register(other) = op.source {
        core.dar.swap(usize::from(other & 15), usize::from(op.register & 15));
    }
    finish(core, cpu, op)
}

/// The 68020 waits for its last write to end.
#[inline(never)]
pub fn nop<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    if !P::IS_68000 {
        let clocks = cpu.bus().write_clocks_left();
        cpu.idle(clocks);
    }
    finish(core, cpu, op)
}

#[inline(never)]
pub fn lea<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let address = operand::control_address(core, cpu, op);
    core.set_a(op.register.into(), address);
    finish(core, cpu, op)
}

/// An address error leaves the first register as it was, for [`AddressError::operand`] to move.
#[inline(never)]
pub fn cmpm<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    operand::start::<P>(core);
    let (size, first) = (op.size, core.a(op.opcode.into()));
    operand::check(core, cpu, size, first, false)?;
    let source = cpu.read(size, first);
    operand::check(core, cpu, size, core.a(op.register.into()), false)?;
    operand::update(core, op.mode, size, first);
    let second = core.a(op.register.into());
    operand::update(core, op.destination, size, second);
    let destination = cpu.read(size, second);
    cpu.poll();
    flags::subtract(core, size, source, destination, 0);
    finish(core, cpu, op)
}

/// A write that follows the final prefetch, at which IPL was sampled.
#[inline(always)]
fn write_last<P: Processor>(cpu: &mut P, size: Size, address: u32, value: u32) {
    cpu.poll();
    operand::write_downwards(cpu, size, address, value);
}

#[inline(never)]
pub fn on_memory<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let source = operand::source(core, cpu, op)?;
    let address = operand::locate(core, cpu, op)?;
    // The 68000 reads even what it is about to clear.
    let old = if P::IS_68000 || !op.alu.overwrites() { cpu.read(op.size, address) } else { 0 };
    let new = op.alu.apply(core, op.size, source, old);
    if op.alu == Alu::Tst {
        cpu.poll();
    }
    final_prefetch(core, cpu);
    if !op.alu.only_tests() {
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
    flags::logic(core, size, value);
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
