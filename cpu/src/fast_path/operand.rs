//! The instruction stream and effective addresses.
//!
//! While a 68000 instruction runs, the first word of the core's prefetch queue is the word at PC. Taking an extension
//! word fetches the one after it, and the final prefetch fills the second word.

use m68k::core::ea::AddressingMode::{self, *};
use m68k::{CpuCore, Size};

use super::{Op, SourceOperand};
use crate::mc68000::AddressError;
use crate::processor::Processor;

/// Steps past the opcode.
#[inline(always)]
pub fn start<P: Processor>(core: &mut CpuCore) {
    core.ppc = core.pc;
    core.pc = core.pc.wrapping_add(2);
    if P::IS_68000 {
        core.prefetch_queue[0] = core.prefetch_queue[1];
    }
}

/// Takes an extension word and fetches nothing in its place, as before a jump.
#[inline(always)]
pub fn last_extension<P: Processor>(core: &mut CpuCore, cpu: &mut P) -> u16 {
    let word = cpu.peek(core);
    core.pc = core.pc.wrapping_add(2);
    word
}

#[inline(always)]
pub fn extension<P: Processor>(core: &mut CpuCore, cpu: &mut P) -> u16 {
    let word = last_extension(core, cpu);
    first_prefetch(core, cpu);
    word
}

#[inline(always)]
pub fn first_prefetch<P: Processor>(core: &mut CpuCore, cpu: &mut P) {
    if P::IS_68000 {
        core.prefetch_queue[0] = cpu.read(Size::Word, core.pc) as u16;
    }
}

#[inline(always)]
pub fn final_prefetch<P: Processor>(core: &mut CpuCore, cpu: &mut P) {
    if P::IS_68000 {
        core.prefetch_queue[1] = cpu.read(Size::Word, core.pc.wrapping_add(2)) as u16;
    }
}

/// Ends an instruction whose last bus cycle is its prefetch.
#[inline(always)]
pub fn finish<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    final_prefetch(core, cpu);
    cpu.retire(op.schedule.clocks);
    Some(())
}

/// Internal clocks between two of a 68000's bus cycles.
#[inline(always)]
pub fn internal<P: Processor>(cpu: &mut P, clocks: u32) {
    if P::IS_68000 {
        cpu.idle(clocks);
    }
}

/// Whether an access is an address error.
#[inline(always)]
pub fn misaligned<P: Processor>(size: Size, address: u32) -> bool {
    P::IS_68000 && address & 1 != 0 && size != Size::Byte
}

/// Raises an address error if an access would be one.
#[inline(always)]
pub fn check<P: Processor>(core: &mut CpuCore, cpu: &mut P, size: Size, address: u32, write: bool) -> Option<()> {
    if misaligned::<P>(size, address) {
        let fault = AddressError::operand(core, address, write);
        cpu.raise(core, fault);
        return None;
    }
    Some(())
}

/// A write in which the 68000 starts with a long's low word.
#[inline(always)]
pub fn write_downwards<P: Processor>(cpu: &mut P, size: Size, address: u32, value: u32) {
    if P::IS_68000 && size == Size::Long {
        cpu.write(Size::Word, address.wrapping_add(2), value);
        cpu.write(Size::Word, address, value >> 16);
    } else {
        cpu.write(size, address, value);
    }
}

/// How far `(An)+` and `-(An)` move. A7 stays even.
#[inline(always)]
pub fn stride(register: u8, size: Size) -> u32 {
    size.bytes() + u32::from(size == Size::Byte && register == 7)
}

/// The index that an extension word names, before it is scaled.
#[inline(always)]
pub fn index(core: &CpuCore, word: u16) -> u32 {
    let index = core.dar[usize::from(word >> 12)];
    if word & 0x800 != 0 { index } else { index as i16 as u32 }
}

/// Works out a memory operand's address, and leaves the fetch after its last extension word to the caller. It changes
/// no register but PC.
#[inline(always)]
pub fn address_without_prefetch<P: Processor>(
    core: &mut CpuCore,
    cpu: &mut P,
    mode: AddressingMode,
    size: Size,
) -> u32 {
    let base = match mode {
        AddressIndirect(n) | PostIncrement(n) => return core.a(n.into()),
        PreDecrement(n) => return core.a(n.into()).wrapping_sub(stride(n, size)),
        Displacement(n) | Index(n) => core.a(n.into()),
        PcDisplacement | PcIndex => core.pc,
        AbsoluteLong => return u32::from(extension(core, cpu)) << 16 | u32::from(last_extension(core, cpu)),
        _ => 0,
    };
    let word = cpu.peek(core);
    let offset = if matches!(mode, Index(_) | PcIndex) {
        if !P::IS_68000 && word & 0x100 != 0 {
            return cpu.full_format_address(core, mode, word);
        }
        internal(cpu, 2);
        let scale = if P::IS_68000 { 0 } else { word >> 9 & 3 };
        (index(core, word) << scale).wrapping_add(word as i8 as u32)
    } else {
        word as i16 as u32
    };
    core.pc = core.pc.wrapping_add(2);
    base.wrapping_add(offset)
}

/// Works out a memory operand's address. It changes no register but PC.
#[inline(always)]
pub fn address<P: Processor>(core: &mut CpuCore, cpu: &mut P, mode: AddressingMode, size: Size) -> u32 {
    let address = address_without_prefetch(core, cpu, mode, size);
    if !matches!(mode, AddressIndirect(_) | PostIncrement(_) | PreDecrement(_)) {
        first_prefetch(core, cpu);
    }
    address
}

/// Steps past the opcode of `LEA` or `PEA`, and works out the address.
#[inline(always)]
pub fn control_address<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> u32 {
    start::<P>(core);
    let address = address(core, cpu, op.mode, Size::Long);
    if matches!(op.mode, Index(_) | PcIndex) {
        internal(cpu, 2);
    }
    address
}

/// Updates the register of `(An)+` or `-(An)`.
#[inline(always)]
pub fn update(core: &mut CpuCore, mode: AddressingMode, size: Size, address: u32) {
    match mode {
        PostIncrement(n) => core.set_a(n.into(), address.wrapping_add(stride(n, size))),
        PreDecrement(n) => core.set_a(n.into(), address),
        _ => {}
    }
}

/// Finds an operand that is about to be read, or raises an address error.
#[inline(always)]
pub fn locate<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<u32> {
    if matches!(op.mode, PreDecrement(_)) {
        internal(cpu, 2);
    }
    let address = address(core, cpu, op.mode, op.size);
    check(core, cpu, op.size, address, false)?;
    update(core, op.mode, op.size, address);
    Some(address)
}

#[inline(never)]
fn load<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<u32> {
    let address = locate(core, cpu, op)?;
    Some(cpu.read(op.size, address))
}

#[inline(always)]
fn immediate<P: Processor>(core: &mut CpuCore, cpu: &mut P, size: Size) -> u32 {
    let word = u32::from(extension(core, cpu));
    if size == Size::Long { word << 16 | u32::from(extension(core, cpu)) } else { word }
}

/// A source that is in a register or in the opcode.
#[inline(always)]
pub fn register_or_quick(core: &CpuCore, op: &Op) -> u32 {
    match op.source {
        SourceOperand::Register(number) => core.dar[usize::from(number & 15)],
        SourceOperand::Quick(value) => value as u32,
        _ => 0,
    }
}

/// Reads the source operand, or raises an address error.
#[inline(always)]
pub fn read_source<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<u32> {
    match op.source {
        SourceOperand::Memory => load(core, cpu, op),
        SourceOperand::Immediate(size) => Some(immediate(core, cpu, size)),
        _ => Some(register_or_quick(core, op)),
    }
}

/// Steps past the opcode and reads the source operand, or raises an address error.
#[inline(always)]
pub fn source<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<u32> {
    start::<P>(core);
    read_source(core, cpu, op)
}

/// As [`source`], for an instruction that has a word of its own before the operand's.
#[inline(always)]
pub fn extension_and_source<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<(u16, u32)> {
    start::<P>(core);
    Some((extension(core, cpu), read_source(core, cpu, op)?))
}
