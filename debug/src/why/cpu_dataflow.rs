//! From a bit that the CPU wrote, back through its registers, to the bit that it read for it.
//!
//! Moves, shifts, rotations and logic are followed. Arithmetic makes a new bit.

use super::bit::{Bit, Dataflow, How};
use super::cpu_trace::CpuTrace;
use super::write_log::Write;
use crate::disasm::{A0, Instruction, Operand, Operation, SP};
use crate::peek::ADDRESS_MASK;

/// How many instructions are looked at for one bit.
const MAX_INSTRUCTIONS: u32 = 200;

/// A bit of memory, and what it held.
type MemoryBit = (Bit, bool);

/// Where an operand is. Its bits are numbered from its lowest.
#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Register(usize),
    /// The address after its last byte.
    Memory(u32),
    Constant(u32),
}

struct OperandSearch<'a> {
    steps: &'a CpuTrace,
    /// The bit that was written.
    target: (u32, u8),
    budget: u32,
}

impl CpuTrace {
    pub fn dataflow(&self, write: &Write, bit: u8) -> Dataflow {
        let made = Dataflow::Made(How::Drawn, None);
        let Ok(index) = self.steps.binary_search_by_key(&write.sequence, |step| step.moment) else { return made };
        let (byte, written) = (write.address + u32::from(bit < 8), write.value >> bit & 1 != 0);
        let Some(instruction) = &self.steps[index].instruction else {
            let copies = self.copies[self.copies.partition_point(|copy| copy.step < index)..].iter();
            let mut copies = copies.take_while(|copy| copy.step == index);
            let Some(copy) = copies.find(|copy| copy.to.contains(&byte)) else { return made };
            let from = Bit::read_by_cpu(copy.from + byte - copy.to.start, bit % 8, copy.time, write.sequence);
            return match copy.from == copy.to.start {
                true if write.changed >> bit & 1 != 0 => made,
                true => Dataflow::Kept(from),
                false => Dataflow::Made(How::Copied, Some(from)),
            };
        };
        let mut search = OperandSearch { steps: self, target: (write.address, bit), budget: MAX_INSTRUCTIONS };
        match search.stored(index, instruction, byte, bit % 8) {
            Some((from, value)) if from.is(write.address, bit) => match value == written {
                true => Dataflow::Kept(from),
                false => made,
            },
            Some((from, _)) if is_push(instruction) => Dataflow::Pushed(from),
            Some((from, value)) => {
                Dataflow::Made(if value == written { How::Copied } else { How::Combined }, Some(from))
            }
            None if is_push(instruction) => Dataflow::PushedNew,
            None => made,
        }
    }

    /// The byte that a step read, and when.
    fn read(&self, index: usize, address: u32) -> Option<(u8, u64)> {
        self.reads[self.steps[index].reads.clone()].iter().find_map(|(read, time)| {
            let after = u32::from(read.size).checked_sub(address.checked_sub(read.address)? + 1)?;
            Some(((read.value >> (8 * after)) as u8, *time))
        })
    }

    fn operands(&self, index: usize, instruction: &Instruction) -> Vec<Storage> {
        let long_at = |at: u32| {
            u32::from_be_bytes([0, 1, 2, 3].map(|n| self.read(index, at.wrapping_add(n)).map_or(0, |(byte, _)| byte)))
        };
        let mut addresses = instruction.addresses(&self.steps[index].registers, long_at).into_iter().peekable();
        let storage = |&operand: &Operand| match (operand, addresses.next_if(|&(next, _)| next == operand)) {
            (_, Some((_, address))) => Storage::Memory((address & ADDRESS_MASK) + instruction.span()),
            (Operand::Register(n), _) => Storage::Register(n),
            (Operand::Immediate(value), _) => Storage::Constant(value),
            (Operand::Quick(value), _) => Storage::Constant(value as u32),
            (Operand::RegisterList(mask), _) => Storage::Constant(mask.into()),
            _ => Storage::Constant(0),
        };
        instruction.operands.iter().map(storage).collect()
    }
}

fn is_push(instruction: &Instruction) -> bool {
    matches!(
        instruction.operands.last(),
        Some(Operand::PreDecrement(SP) | Operand::Indirect(SP) | Operand::Displacement(SP, _))
    )
}

/// The bits in an operand.
fn width(instruction: &Instruction, destination: Storage) -> u32 {
    instruction.size.map_or(if let Storage::Register(_) = destination { 32 } else { 8 }, |size| 8 * size as u32)
}

impl OperandSearch<'_> {
    /// Where a bit that an instruction stored in this byte came from.
    fn stored(&mut self, index: usize, instruction: &Instruction, byte: u32, bit: u8) -> Option<MemoryBit> {
        let operands = self.steps.operands(index, instruction);
        let Some(&Storage::Memory(end)) = operands.iter().rfind(|storage| matches!(storage, Storage::Memory(_))) else {
            return None;
        };
        // The write's address has lost the bits that chip RAM does not decode.
        let place = 8 * ((end - 1).wrapping_sub(byte) & 0xff) + u32::from(bit);
        match (instruction.operation, &operands[..]) {
            (Operation::Movem, &[Storage::Constant(mask), _]) => {
                let width = width(instruction, Storage::Memory(end));
                let register = (0..16).rev().filter(|n| mask >> n & 1 != 0).nth((place / width) as usize)?;
                self.source(index, Storage::Register(register), place % width)
            }
            (Operation::Bfchg | Operation::Bfclr | Operation::Bfins | Operation::Bfset, _) => {
                self.source(index, Storage::Memory(byte + 1), bit.into())
            }
            _ => self.result(index, instruction, &operands, place),
        }
    }

    /// Where this bit of an operand, as it was before the step, came from.
    fn source(&mut self, index: usize, storage: Storage, bit: u32) -> Option<MemoryBit> {
        self.budget = self.budget.checked_sub(1)?;
        let steps = self.steps;
        match storage {
            Storage::Constant(_) => None,
            Storage::Memory(end) => {
                let address = end.checked_sub(1 + bit / 8)?;
                let ((byte, time), bit) = (steps.read(index, address)?, (bit % 8) as u8);
                Some((Bit::read_by_cpu(address, bit, time, steps.steps[index].moment), byte >> bit & 1 != 0))
            }
            Storage::Register(n) => {
                let writers = &steps.writers[n];
                let writer = *writers[..writers.partition_point(|&writer| writer < index)].last()?;
                self.loaded(writer, steps.steps[writer].instruction.as_ref()?, n, bit)
            }
        }
    }

    /// Where a bit that an instruction left in a register came from.
    fn loaded(&mut self, index: usize, instruction: &Instruction, register: usize, bit: u32) -> Option<MemoryBit> {
        let (operands, this) = (self.steps.operands(index, instruction), Storage::Register(register));
        let width = width(instruction, this);
        match (instruction.operation, &operands[..]) {
            (Operation::Exg, &[a, b]) => self.source(index, if a == this { b } else { a }, bit),
            (Operation::Movem, &[Storage::Memory(end), Storage::Constant(mask)]) if mask >> register & 1 != 0 => {
                let later = (mask >> register >> 1).count_ones();
                self.source(index, Storage::Memory(end), later * width + bit.min(width - 1))
            }
            (Operation::Move | Operation::Movea, &[from, to]) if to == this && register >= A0 => {
                self.source(index, from, bit.min(width - 1))
            }
            (Operation::Moveq, _) => None,
            _ if operands.last() != Some(&this) || register >= A0 => None,
            (Operation::Mulu | Operation::Muls | Operation::Divu | Operation::Divs, _) => None,
            _ if bit >= width => self.source(index, this, bit),
            _ => self.result(index, instruction, &operands, bit),
        }
    }

    fn value(&self, index: usize, storage: Storage, bit: u32) -> Option<bool> {
        let (value, bit) = match storage {
            Storage::Register(n) => (self.steps.steps[index].registers[n], bit),
            Storage::Constant(value) => (value, bit),
            Storage::Memory(end) => (self.steps.read(index, end.checked_sub(1 + bit / 8)?)?.0.into(), bit % 8),
        };
        Some(value.checked_shr(bit)? & 1 != 0)
    }

    /// Where a bit of an instruction's last operand, as it was afterwards, came from.
    fn result(&mut self, index: usize, instruction: &Instruction, operands: &[Storage], bit: u32) -> Option<MemoryBit> {
        use Operation::*;
        let (&first, &last) = operands.first().zip(operands.last())?;
        let width = width(instruction, last);
        let count = match first {
            _ if operands.len() == 1 => 1,
            Storage::Register(n) => self.steps.steps[index].registers[n] % 64,
            Storage::Constant(count) => count,
            Storage::Memory(_) => 0,
        };
        let moved_from = match instruction.operation {
            _ if bit >= width => None,
            Move | Movea => return self.source(index, first, bit),
            And | Andi => return self.either(index, [last, first], bit, Some(false)),
            Or | Ori => return self.either(index, [last, first], bit, Some(true)),
            Eor | Eori => return self.either(index, [last, first], bit, None),
            Not => Some(bit),
            Swap => Some(bit ^ 16),
            Ext => Some(bit.min(width / 2 - 1)),
            Extb => Some(bit.min(7)),
            Bset | Bclr | Bchg => (bit != count % width).then_some(bit),
            Add | Addx if first == last => bit.checked_sub(1),
            Lsl | Asl | Roxl => bit.checked_sub(count),
            Lsr | Roxr => Some(bit + count).filter(|&from| from < width),
            Asr => Some((bit + count).min(width - 1)),
            Rol => Some((bit + width - count % width) % width),
            Ror => Some((bit + count) % width),
            _ => None,
        };
        self.source(index, last, moved_from?)
    }

    /// Chooses the operand of an AND, OR or EOR to follow. One with the `forcing` value (0 for AND, 1 for OR) decides
    /// the result alone. If neither has it, the operand that was loaded from the target itself is preferred.
    fn either(&mut self, index: usize, operands: [Storage; 2], bit: u32, forcing: Option<bool>) -> Option<MemoryBit> {
        let values = [self.value(index, operands[0], bit)?, self.value(index, operands[1], bit)?];
        let target = self.target;
        let is_target = move |(from, _): &MemoryBit| from.is(target.0, target.1);
        if let Some(forcing) = forcing.filter(|forcing| values.contains(forcing)) {
            let forcers = (0..2).filter(|&n| values[n] == forcing).map(|n| self.source(index, operands[n], bit));
            let sources: Vec<MemoryBit> = forcers.collect::<Option<_>>()?;
            return sources.into_iter().min_by_key(is_target);
        }
        let order = if forcing.is_none() && values == [false, true] { [1, 0] } else { [0, 1] };
        let sources = order.into_iter().filter_map(|n| self.source(index, operands[n], bit));
        sources.min_by_key(|source| !is_target(source))
    }
}
