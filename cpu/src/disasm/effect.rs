//! What an instruction does to control and to pointers.

use crate::disasm::{self, Base, Format, Index, Instruction, Operation, SP};

/// An operand, reduced to what is needed to follow a pointer. Registers are numbered from D0 to A7.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// `Dn` or `An`.
    Register(usize),
    /// A displacement from a register, and any index.
    Offset(usize, i32, Option<Index>),
    /// `(An)+`
    PostIncrement(usize),
    /// `-(An)`
    PreDecrement(usize),
    /// An address that the instruction alone decides.
    Absolute(u32),
    /// A constant, sign-extended to a long.
    Immediate(u32),
    /// A mode that is not followed.
    Other,
}

/// What an instruction does, reduced in the same way. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// `MOVE`, `MOVEA`, `MOVEQ` or `CLR`.
    Move {
        /// Bytes moved.
        size: u32,
        /// The source.
        from: Operand,
        /// The destination.
        to: Operand,
    },
    /// `LEA`, or `PEA` with a destination of `-(SP)`.
    LoadAddress {
        /// The operand whose address is taken.
        from: Operand,
        /// Where the address goes.
        to: Operand,
    },
    /// `ADDQ`, `SUBQ`, `ADDA` or `SUBA` of a constant to a register.
    Add {
        /// What is added.
        amount: i32,
        /// The register.
        to: usize,
    },
    /// `MOVEM`.
    MoveMultiple {
        /// Bytes moved for each register.
        size: u32,
        /// The registers. Bit 0 is D0.
        mask: u16,
        /// The operand in memory.
        memory: Operand,
        /// Whether the registers are loaded, and not stored.
        load: bool,
    },
    /// `EXG`.
    Exchange(usize, usize),
    /// `LINK`, with its register and displacement.
    Link(usize, i32),
    /// `UNLK`.
    Unlink(usize),
    /// Anything else that writes its operand.
    Change(u32, Operand),
    /// A conditional branch to this address.
    Branch(u32),
    /// `BRA` or `JMP`.
    Jump(Operand),
    /// `BSR` or `JSR`.
    Call(Operand),
    /// A return from a subroutine or an exception.
    Return,
    /// It changes only the flags, or nothing that is followed.
    Nothing,
}

impl Effect {
    /// The single moves that a `MOVEM` makes, in order.
    pub fn moves(self) -> Vec<Self> {
        let Self::MoveMultiple { size, mask, memory, load } = self else { return Vec::new() };
        let backwards = matches!(memory, Operand::PreDecrement(_));
        let registers = (0..16).map(|bit| if backwards { SP - bit } else { bit }).filter(|n| mask >> n & 1 != 0);
        let moves = registers.map(Operand::Register).zip((0..).step_by(size as usize)).map(|(register, offset)| {
            let memory = match memory {
                Operand::Offset(base, displacement, index) => Operand::Offset(base, displacement + offset, index),
                Operand::Absolute(address) => Operand::Absolute(address.wrapping_add_signed(offset)),
                other => other,
            };
            let (from, to) = if load { (memory, register) } else { (register, memory) };
            Self::Move { size, from, to }
        });
        moves.collect()
    }
}

/// The effect of an instruction.
pub fn effect(instruction: &Instruction) -> Effect {
    use Operation::*;
    use disasm::Operand::{Field, RegisterList};
    let size = instruction.size.map_or(4, |size| size as u32);
    let operands = instruction.operands.iter().filter(|operand| !matches!(operand, Field(..)));
    let operands: Vec<_> = operands.map(|&operand| simplify(operand, size)).collect();
    match (instruction.operation, &operands[..]) {
        (Move | Movea | Moveq, &[from, to]) => Effect::Move { size, from, to },
        (Clr, &[to]) => Effect::Move { size, from: Operand::Immediate(0), to },
        (Lea, &[from, to]) => Effect::LoadAddress { from, to },
        (Pea, &[from]) => Effect::LoadAddress { from, to: Operand::PreDecrement(SP) },
        (Addq | Adda, &[Operand::Immediate(amount), Operand::Register(to)]) => {
            Effect::Add { amount: amount as i32, to }
        }
        (Subq | Suba, &[Operand::Immediate(amount), Operand::Register(to)]) => {
            Effect::Add { amount: (amount as i32).wrapping_neg(), to }
        }
        (Movem, &[from, to]) => match instruction.operands[..] {
            [RegisterList(mask), _] => Effect::MoveMultiple { size, mask, memory: to, load: false },
            [_, RegisterList(mask)] => Effect::MoveMultiple { size, mask, memory: from, load: true },
            _ => Effect::Nothing,
        },
        (Exg, &[Operand::Register(a), Operand::Register(b)]) => Effect::Exchange(a, b),
        (Link, &[Operand::Register(register), Operand::Immediate(size)]) => Effect::Link(register, size as i32),
        (Unlk, &[Operand::Register(register)]) => Effect::Unlink(register),
        (Bcc(_) | Dbcc(_), &[.., Operand::Absolute(target)]) => Effect::Branch(target),
        (Bra | Jmp, &[target]) => Effect::Jump(target),
        (Bsr | Jsr, &[target]) => Effect::Call(target),
        (operation, _) if operation.is_return() => Effect::Return,
        (Btst | Bftst | Chk | Chk2 | Cmp | Cmp2 | Cmpa | Cmpi | Cmpm | Tst, _) | (_, []) => Effect::Nothing,
        (_, &[.., last]) => Effect::Change(instruction.span(), last),
    }
}

fn simplify(operand: disasm::Operand, size: u32) -> Operand {
    use disasm::Operand::*;
    match operand {
        Register(register) | Pair(_, register) => Operand::Register(register),
        Indirect(register) => Operand::Offset(register, 0, None),
        PostIncrement(register) => Operand::PostIncrement(register),
        PreDecrement(register) => Operand::PreDecrement(register),
        Displacement(register, displacement) => Operand::Offset(register, displacement.into(), None),
        Indexed(disasm::Indexed { base: Base::Register(register), displacement, index, format: Format::Brief }) => {
            Operand::Offset(register, displacement, index)
        }
        AbsoluteShort(address) => Operand::Absolute(address as u32),
        AbsoluteLong(address) | PcRelative(address) | Target(address) => Operand::Absolute(address),
        Immediate(value) => Operand::Immediate(if size == 4 { value } else { value as i16 as u32 }),
        Quick(value) => Operand::Immediate(value as u32),
        _ => Operand::Other,
    }
}
