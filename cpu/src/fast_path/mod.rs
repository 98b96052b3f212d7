//! The fast path: the commonest instructions, run from an opcode table of our own.
//!
//! For a short instruction the core's `step` spends most of its time saving registers and decoding. Here each opcode is
//! decoded once, and only the operand accesses are ours: the arithmetic is the core's, and so are the times, which are
//! measured by running the opcode on a spare core. Rare and slow instructions go through `step`. A test holds the two
//! ways to the same state, bus cycles and IPL sample for every opcode.
//!
//! To add an instruction, give it a [`Kind`], recognise it in `decode.rs`, and run it from [`FastPath::execute`].

mod alu;
mod branch;
mod decode;
mod jump_log;
mod measure;
mod operand;
mod table;
mod transfer;

use educe::Educe;
use m68k::core::ea::AddressingMode;
use m68k::{CpuCore, Size};
use serde::{Deserialize, Serialize};

use crate::mc68020::timing::Schedule;
use crate::processor::{Outcome, Processor};
use alu::Alu;
use jump_log::JumpLog;
use table::OpcodeTable;

/// The shape of an instruction, which decides its bus cycles.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Undecoded,
    /// Left to the core.
    Core,
    /// Left to the core, and then corrected.
    Divide,
    /// As `ToData`, from a register or from the opcode.
    InRegisters,
    ToData,
    ToAddress,
    /// A shift or rotate of a data register by the count in another.
    ShiftByRegister,
    Multiply,
    MoveToMemory,
    /// An operation on a memory operand, with or without writing it back.
    OnMemory,
    Lea,
    Bcc,
    Bsr,
    Dbcc,
    Jmp,
    Jsr,
    Rts,
}

#[derive(Clone, Copy)]
enum SourceOperand {
    /// D0 is 0 and A7 is 15.
    Register(u8),
    /// Data held in the opcode.
    Quick(i8),
    Immediate,
    /// The effective address in the opcode's low six bits.
    Memory,
}

/// A decoded opcode.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Op {
    opcode: u16,
    kind: Kind,
    alu: Alu,
    size: Size,
    source: SourceOperand,
    /// The destination, if that is a register. D0 is 0 and A7 is 15.
    register: u8,
    /// The effective address in the opcode's low six bits.
    mode: AddressingMode,
    /// `MOVE`'s destination.
    destination: AddressingMode,
    schedule: Schedule,
}

impl Op {
    const fn of(kind: Kind) -> Self {
        let mode = AddressingMode::Immediate;
        let source = SourceOperand::Quick(0);
        Self {
            opcode: 0,
            kind,
            alu: Alu::Move,
            size: Size::Long,
            source,
            register: 0,
            mode,
            destination: mode,
            schedule: Schedule::fixed(0),
        }
    }
}

#[derive(Default, Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub struct FastPath {
    #[serde(skip)]
    table: OpcodeTable,
    pub jump_log: JumpLog,
}

impl FastPath {
    /// Leaves every instruction to the core.
    #[cfg(test)]
    pub fn disable(&mut self, cpu_type: m68k::CpuType) {
        self.table.disable(cpu_type);
    }

    /// Runs the next instruction, taking no trace exception of its own.
    #[inline(always)]
    pub fn execute<P: Processor>(&mut self, core: &mut CpuCore, cpu: &mut P) -> Outcome {
        let opcode = cpu.begin(core);
        let op = self.table.op(core, opcode);
        cpu.schedule(core, op.schedule);
        let done = match op.kind {
            Kind::InRegisters => transfer::in_registers(core, cpu, op),
            Kind::ToData => transfer::to_data(core, cpu, op),
            Kind::ToAddress => transfer::to_address(core, cpu, op),
            Kind::ShiftByRegister => transfer::shift_by_register(core, cpu, op),
            Kind::Multiply => transfer::multiply(core, cpu, op),
            Kind::MoveToMemory => transfer::move_to_memory(core, cpu, op),
            Kind::OnMemory => transfer::on_memory(core, cpu, op),
            Kind::Lea => transfer::lea(core, cpu, op),
            Kind::Bcc => return branch::bcc(core, cpu, opcode),
            Kind::Dbcc => return branch::dbcc(core, cpu, opcode),
            Kind::Bsr => return branch::bsr(core, cpu, op),
            Kind::Jmp => return self.jump_log.note(branch::jmp(core, cpu, op), core),
            Kind::Jsr => return self.jump_log.note(branch::jsr(core, cpu, op), core),
            Kind::Rts => return self.jump_log.note(branch::rts(core, cpu, op), core),
            Kind::Core | Kind::Undecoded => return cpu.step(core),
            Kind::Divide => return crate::divide::step(core, cpu),
        };
        done.map_or(Outcome::Unusual, |()| Outcome::Next)
    }
}
