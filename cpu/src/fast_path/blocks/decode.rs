//! Turns the instructions in the cache into the steps of a block.

use m68k::core::ea::AddressingMode::{self, *};
use m68k::{CpuCore, Size};

use super::Block;
use crate::fast_path::alu::{Alu, Operation};
use crate::fast_path::operand::stride;
use crate::fast_path::table::OpcodeTable;
use crate::fast_path::{Kind, Op, SourceOperand};
use crate::mc68020::CachedCode;
use crate::mc68020::timing::{self, Timing};

/// A register or none, plus a constant, plus an index or none. It is an operand's address, or the operand itself.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub constant: u32,
    /// All ones if `register` counts.
    pub mask: u32,
    pub register: u8,
    /// What is added to `register` afterwards.
    pub increment: i8,
    /// A brief extension word.
    pub index: Option<u16>,
}

/// What a step does with its source, unless it is an [`Operation`] on a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// `MOVE` to memory.
    Store,
    /// Any other operation on memory.
    Modify,
    Exchange,
    /// The source is the target, as in the next.
    Bcc,
    Dbcc,
}

/// How the source is found from its [`Sum`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// It is the sum, which has no index.
    Plain,
    Indexed,
    Memory,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub address: u32,
    pub next: u32,
    pub opcode: u16,
    pub source: Source,
    pub from: Sum,
    pub to: Sum,
    pub operation: Operation,
    pub action: Action,
    pub alu: Alu,
    pub size: Size,
    pub register: u8,
    /// Idle clocks before the read, before the write, and at the end. A branch's last are for when it is not taken.
    pub clocks: [u8; 3],
}

/// Reads the cache, and notes in the block what it found.
struct Reader<'a> {
    code: CachedCode<'a>,
    block: &'a mut Block,
    pc: u32,
}

pub(super) fn block(block: &mut Block, core: &CpuCore, code: CachedCode, table: &mut OpcodeTable) {
    block.start = core.pc;
    block.steps.clear();
    block.longs.clear();
    let mut reader = Reader { code, block, pc: core.pc };
    while let Some(step) = reader.word().and_then(|opcode| reader.step(table.decoded(opcode, core.cpu_type))) {
        reader.block.steps.push(step);
        let goes_back = (step.from.constant.wrapping_sub(step.next) as i32) < 0;
        if matches!(step.action, Action::Bcc | Action::Dbcc) && (goes_back || step.opcode >> 8 == 0x60) {
            break;
        }
    }
}

impl Reader<'_> {
    /// Checks that every long from the block's start to this address is in the cache.
    fn reach(&mut self, address: u32) -> Option<()> {
        let (first, longs) = (self.block.start & !3, &mut self.block.longs);
        while longs.len() as u32 <= address.wrapping_sub(first) / 4 {
            let long = self.code.long(first.wrapping_add(4 * longs.len() as u32));
            longs.push(long);
            long?;
        }
        Some(())
    }

    fn word(&mut self) -> Option<u16> {
        let address = self.pc;
        self.pc = address.wrapping_add(2);
        self.reach(address).map(|()| self.code.word(address))
    }

    fn number(&mut self, size: Size) -> Option<u32> {
        let word = self.word()?;
        Some(if size == Size::Long { u32::from(word) << 16 | u32::from(self.word()?) } else { word as i16 as u32 })
    }

    fn effective_address(&mut self, mode: AddressingMode, size: Size) -> Option<Sum> {
        let mut sum = match mode {
            AddressIndirect(n) | PostIncrement(n) | PreDecrement(n) | Displacement(n) | Index(n) => register(8 + n),
            PcDisplacement | PcIndex => constant(self.pc),
            _ => constant(0),
        };
        let offset = match mode {
            PostIncrement(n) | PreDecrement(n) => {
                sum.increment = stride(n, size) as i8 * if matches!(mode, PreDecrement(_)) { -1 } else { 1 };
                sum.increment.min(0) as u32
            }
            Displacement(_) | PcDisplacement | AbsoluteShort => self.number(Size::Word)?,
            AbsoluteLong => self.number(Size::Long)?,
            Index(_) | PcIndex => {
                let brief = self.word().filter(|word| word & 0x100 == 0)?;
                sum.index = Some(brief);
                brief as i8 as u32
            }
            _ => 0,
        };
        Some(Sum { constant: sum.constant.wrapping_add(offset), ..sum })
    }

    fn source(&mut self, op: &Op) -> Option<(Source, Sum)> {
        let (base, displacement) = (self.pc, op.opcode as i8);
        let plain = match (op.kind, op.source) {
            (Kind::Bcc, _) if displacement != 0 => constant(base.wrapping_add(displacement as u32)),
            (Kind::Bcc | Kind::Dbcc, _) => constant(base.wrapping_add(self.number(Size::Word)?)),
            (Kind::Lea, _) => return Some((Source::Indexed, self.effective_address(op.mode, op.size)?)),
            (_, SourceOperand::Memory) => return Some((Source::Memory, self.effective_address(op.mode, op.size)?)),
            (_, SourceOperand::Register(number)) => register(number),
            (_, SourceOperand::Quick(value)) => constant(value as u32),
            (_, SourceOperand::Immediate(size)) => constant(self.number(size)?),
        };
        Some((Source::Plain, plain))
    }

    /// The instruction whose opcode has just been read, if a block can hold it and it would make no fetch.
    fn step(&mut self, op: Op) -> Option<Step> {
        let (address, Op { opcode, alu, size, register, .. }) = (self.pc.wrapping_sub(2), op);
        let (operation, action) = match op.kind {
            Kind::InRegisters | Kind::ToRegister | Kind::Variable | Kind::Multiply | Kind::Lea => {
                (Operation::new(alu, size), Action::Modify)
            }
            Kind::MoveToMemory => (Operation::NONE, Action::Store),
            Kind::OnMemory => (Operation::NONE, Action::Modify),
            Kind::Exchange => (Operation::NONE, Action::Exchange),
            Kind::Bcc => (Operation::NONE, Action::Bcc),
            Kind::Dbcc => (Operation::NONE, Action::Dbcc),
            _ => return None,
        };
        let (source, from) = self.source(&op)?;
        let (to, reads, writes) = match op.kind {
            Kind::MoveToMemory => (self.effective_address(op.destination, size)?, source == Source::Memory, true),
            Kind::OnMemory => (self.effective_address(op.mode, size)?, !alu.overwrites(), !alu.only_tests()),
            _ => (Sum::default(), source == Source::Memory, false),
        };
        // Each instruction asks for the two words after its opcode, and one that cannot jump for the three after it.
        self.reach(address.wrapping_add(4))?;
        self.reach(self.pc.wrapping_sub(2).wrapping_add(op.schedule.ahead.into()))?;

        let whole = match action {
            Action::Bcc if opcode as u8 != 0 => timing::BYTE_BRANCH_NOT_TAKEN,
            Action::Bcc | Action::Dbcc => timing::WORD_BRANCH_NOT_TAKEN,
            _ => op.schedule.clocks,
        };
        let mut timing = Timing::new(op.schedule);
        let before_read = if reads { timing.read() } else { 0 };
        let before_write = if writes { timing.write() } else { 0 };
        let clocks = [before_read, before_write, timing.retire(whole.into())].map(|clocks| clocks as u8);
        Some(Step { address, next: self.pc, opcode, source, from, to, operation, action, alu, size, register, clocks })
    }
}

fn register(register: u8) -> Sum {
    Sum { register, mask: u32::MAX, ..Sum::default() }
}

fn constant(constant: u32) -> Sum {
    Sum { constant, ..Sum::default() }
}
