//! Which opcodes take the fast path. Any that the core finds illegal are ruled out later, when they are measured.

use m68k::Size;
use m68k::core::ea::AddressingMode::{self, AddressDirect, DataDirect, Immediate};

use super::alu::Alu;
use super::{Kind, Op, SourceOperand};
use crate::divide::is_word_divide;

pub fn decode(opcode: u16) -> Option<Op> {
    let upper = (opcode >> 9 & 7) as u8;
    let bit_8 = opcode & 0x100 != 0;
    let size = [Some(Size::Byte), Some(Size::Word), Some(Size::Long), None][usize::from(opcode >> 6 & 3)];
    let quick = SourceOperand::Quick(if upper == 0 { 8 } else { upper as i8 });
    let low_register = DataDirect(opcode as u8 & 7);
    let mode = AddressingMode::decode(opcode as u8 >> 3 & 7, opcode as u8 & 7);

    match opcode >> 12 {
        0 if opcode & 0xFC0 == 0x800 || opcode & 0x1C0 == 0x100 => {
            let bit = if bit_8 { SourceOperand::Register(upper) } else { SourceOperand::Immediate };
            binary(Alu::Btst, Size::Byte, bit, mode?).filter(|op| op.kind == Kind::OnMemory)
        }
        0 if !bit_8 => {
            use Alu::{Add, And, Cmp, Eor, Or, Sub};
            let alu = [Some(Or), Some(And), Some(Sub), Some(Add), None, Some(Eor), Some(Cmp), None];
            binary(alu[usize::from(upper)]?, size?, SourceOperand::Immediate, mode?)
        }
        line @ 1..=3 => {
            let size = [Size::Byte, Size::Long, Size::Word][usize::from(line - 1)];
            let destination = AddressingMode::decode((opcode >> 6 & 7) as u8, upper)?;
            let op = binary(Alu::Move, size, source(mode?), destination)?;
            let kind = if op.kind == Kind::OnMemory { Kind::MoveToMemory } else { op.kind };
            Some(Op { kind, mode: mode?, destination, ..op })
        }
        4 => match opcode {
            0x4E75 => Some(Op::of(Kind::Rts)),
            0x4E80..=0x4EBF => Some(Op { mode: mode?, ..Op::of(Kind::Jsr) }),
            0x4EC0..=0x4EFF => Some(Op { mode: mode?, ..Op::of(Kind::Jmp) }),
            0x4840..=0x4847 => unary(Alu::Swap, Size::Long, low_register),
            0x4880..=0x4887 => unary(Alu::Ext, Size::Word, low_register),
            0x48C0..=0x48C7 => unary(Alu::Ext, Size::Long, low_register),
            0x4200..=0x42FF => unary(Alu::Clr, size?, mode?),
            0x4400..=0x44FF => unary(Alu::Neg, size?, mode?),
            0x4600..=0x46FF => unary(Alu::Not, size?, mode?),
            0x4A00..=0x4AFF if !matches!(mode?, AddressDirect(_)) => unary(Alu::Tst, size?, mode?),
            _ if opcode & 0x1C0 == 0x1C0 && !mode?.is_register_direct() => {
                Some(Op { register: 8 + upper, mode: mode?, ..Op::of(Kind::Lea) })
            }
            _ => None,
        },
        5 if opcode & 0xF8 == 0xC8 => Some(Op::of(Kind::Dbcc)),
        5 => binary(if bit_8 { Alu::Sub } else { Alu::Add }, size?, quick, mode?),
        // A displacement of $FF is where the two CPUs differ.
        6 if opcode as u8 != 0xFF => Some(Op::of(if opcode >> 8 == 0x61 { Kind::Bsr } else { Kind::Bcc })),
        7 => binary(Alu::Move, Size::Long, SourceOperand::Quick(opcode as i8), DataDirect(upper)),
        8 if is_word_divide(opcode) => Some(Op::of(Kind::Divide)),
        line @ (0x8 | 0x9 | 0xB | 0xC | 0xD) => {
            let alu = match line {
                0x8 => Alu::Or,
                0x9 => Alu::Sub,
                0xB if bit_8 && size.is_some() => Alu::Eor,
                0xB => Alu::Cmp,
                0xC => Alu::And,
                _ => Alu::Add,
            };
            let (mode, source) = (mode?, source(mode?));
            let op = match size {
                None if alu == Alu::And => {
                    let op = binary(if bit_8 { Alu::Muls } else { Alu::Mulu }, Size::Word, source, DataDirect(upper))?;
                    Some(Op { kind: Kind::Multiply, ..op })
                }
                None => binary(alu, if bit_8 { Size::Long } else { Size::Word }, source, AddressDirect(upper)),
                Some(size) if !bit_8 => binary(alu, size, source, DataDirect(upper)),
                // With a register for destination, these encodings are ADDX, ABCD, CMPM, EXG and the like.
                Some(_) if matches!(mode, AddressDirect(_)) || matches!(mode, DataDirect(_)) && alu != Alu::Eor => None,
                Some(size) => binary(alu, size, SourceOperand::Register(upper), mode),
            };
            Some(Op { mode, ..op? })
        }
        0xE => {
            use Alu::{Asl, Asr, Lsl, Lsr, Rol, Ror, Roxl, Roxr};
            let alu = [[Asr, Asl], [Lsr, Lsl], [Roxr, Roxl], [Ror, Rol]];
            let op = binary(alu[usize::from(opcode >> 3 & 3)][usize::from(bit_8)], size?, quick, low_register)?;
            let by_register = Op { kind: Kind::ShiftByRegister, source: SourceOperand::Register(upper), ..op };
            Some(if opcode & 0x20 != 0 { by_register } else { op })
        }
        _ => None,
    }
}

fn source(mode: AddressingMode) -> SourceOperand {
    match mode {
        DataDirect(number) => SourceOperand::Register(number),
        AddressDirect(number) => SourceOperand::Register(8 + number),
        Immediate => SourceOperand::Immediate,
        _ => SourceOperand::Memory,
    }
}

fn unary(alu: Alu, size: Size, mode: AddressingMode) -> Option<Op> {
    binary(alu, size, SourceOperand::Quick(0), mode)
}

fn binary(alu: Alu, size: Size, source: SourceOperand, mode: AddressingMode) -> Option<Op> {
    let (kind, register) = match mode {
        DataDirect(number) if matches!(source, SourceOperand::Register(_) | SourceOperand::Quick(_)) => {
            (Kind::InRegisters, number)
        }
        DataDirect(number) => (Kind::ToData, number),
        AddressDirect(number) => (Kind::ToAddress, 8 + number),
        Immediate => return None,
        _ => (Kind::OnMemory, 0),
    };
    Some(Op { alu, size, source, register, mode, ..Op::of(kind) })
}
