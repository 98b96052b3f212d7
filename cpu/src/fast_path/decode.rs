//! Which opcodes take the fast path. Any that the core finds illegal are ruled out later, when they are measured.

use m68k::Size;
use m68k::core::ea::AddressingMode::{self, AddressDirect, DataDirect, Immediate, PostIncrement};

use super::alu::Alu;
use super::{Kind, Op, SourceOperand};

const SIZES: [Option<Size>; 4] = [Some(Size::Byte), Some(Size::Word), Some(Size::Long), None];

pub fn decode(opcode: u16) -> Option<Op> {
    let (upper, lower) = ((opcode >> 9 & 7) as u8, opcode as u8 & 7);
    let bit_8 = opcode & 0x100 != 0;
    let size = SIZES[usize::from(opcode >> 6 & 3)];
    let quick = SourceOperand::Quick(if upper == 0 { 8 } else { upper as i8 });
    let mode = AddressingMode::decode(opcode as u8 >> 3 & 7, lower);

    match opcode >> 12 {
        // With an address register it is MOVEP.
        0 if (bit_8 || upper == 4) && !matches!(mode?, AddressDirect(_)) => {
            let alu = [Alu::Btst, Alu::Bchg, Alu::Bclr, Alu::Bset][usize::from(opcode >> 6 & 3)];
            let bit = if bit_8 { SourceOperand::Register(upper) } else { SourceOperand::Immediate(Size::Word) };
            let op = binary(alu, if mode?.is_register_direct() { Size::Long } else { Size::Byte }, bit, mode?)?;
            Some(if alu == Alu::Btst { op } else { variable(op) })
        }
        0 if !bit_8 && upper > 4 && size.is_none() => {
            let kind = if matches!(mode?, Immediate) { Kind::Cas2 } else { Kind::Cas };
            Some(Op { size: SIZES[usize::from(upper - 5)]?, mode: mode?, ..Op::of(kind) })
        }
        0 if !bit_8 => {
            use Alu::{Add, And, Cmp, Eor, Or, Sub};
            let alu = [Some(Or), Some(And), Some(Sub), Some(Add), None, Some(Eor), Some(Cmp), None];
            let (alu, source) = (alu[usize::from(upper)]?, SourceOperand::Immediate(size?));
            if opcode as u8 == 0x7C {
                return Some(Op { alu, source, ..Op::of(Kind::ToStatus) });
            }
            binary(alu, size?, source, mode?)
        }
        line @ 1..=3 => {
            let size = [Size::Byte, Size::Long, Size::Word][usize::from(line - 1)];
            let destination = AddressingMode::decode((opcode >> 6 & 7) as u8, upper)?;
            let op = binary(Alu::Move, size, source(mode?, size), destination)?;
            let kind = if op.kind == Kind::OnMemory { Kind::MoveToMemory } else { op.kind };
            Some(Op { kind, mode: mode?, destination, ..op })
        }
        4 => line_4(opcode, size, mode?),
        5 if opcode & 0xF8 == 0xC8 => Some(Op::of(Kind::Dbcc)),
        // TRAPcc.
        5 if opcode as u8 >= 0xFA => None,
        5 if size.is_none() => {
            binary(Alu::Scc, Size::Byte, SourceOperand::Quick((opcode >> 8 & 15) as i8), mode?).map(variable)
        }
        5 => binary(if bit_8 { Alu::Sub } else { Alu::Add }, size?, quick, mode?),
        // A displacement of $FF is where the two CPUs differ.
        6 if opcode as u8 != 0xFF => Some(Op::of(if opcode >> 8 == 0x61 { Kind::Bsr } else { Kind::Bcc })),
        7 => binary(Alu::Move, Size::Long, SourceOperand::Quick(opcode as i8), DataDirect(upper)),
        0xC if matches!(opcode & 0x1F8, 0x140 | 0x148 | 0x188) => {
            let register = if opcode & 0x1F8 == 0x148 { 8 + upper } else { upper };
            Some(Op { register, source: source(mode?, Size::Long), ..Op::of(Kind::Exchange) })
        }
        line @ (0x8 | 0x9 | 0xB | 0xC | 0xD) => {
            let alu = match line {
                0x8 => Alu::Or,
                0x9 => Alu::Sub,
                0xB if bit_8 && size.is_some() => Alu::Eor,
                0xB => Alu::Cmp,
                0xC => Alu::And,
                _ => Alu::Add,
            };
            let (mode, data) = (mode?, DataDirect(upper));
            let from_mode = |alu, size, destination| binary(alu, size, source(mode, size), destination);
            let op = match (size, alu, mode) {
                (None, Alu::Or, _) => Some(Op { kind: Kind::Divide, ..from_mode(alu, Size::Word, data)? }),
                (None, Alu::And, _) => {
                    let op = from_mode(if bit_8 { Alu::Muls } else { Alu::Mulu }, Size::Word, data)?;
                    Some(Op { kind: Kind::Multiply, ..op })
                }
                (None, ..) => from_mode(alu, if bit_8 { Size::Long } else { Size::Word }, AddressDirect(upper)),
                (Some(size), ..) if !bit_8 => from_mode(alu, size, data),
                (Some(size), Alu::Add, DataDirect(_)) => from_mode(Alu::Addx, size, data),
                (Some(size), Alu::Sub, DataDirect(_)) => from_mode(Alu::Subx, size, data),
                (Some(size), Alu::Eor, AddressDirect(_)) => {
                    let (mode, destination) = (PostIncrement(lower), PostIncrement(upper));
                    return Some(Op { size, register: 8 + upper, mode, destination, ..Op::of(Kind::Cmpm) });
                }
                // ABCD, PACK, ADDX of memory and the like.
                (_, _, AddressDirect(_)) | (_, Alu::Or | Alu::And, DataDirect(_)) => None,
                (Some(size), ..) => binary(alu, size, SourceOperand::Register(upper), mode),
            };
            Some(Op { mode, ..op? })
        }
        0xE => {
            use Alu::{Asl, Asr, Lsl, Lsr, Rol, Ror, Roxl, Roxr};
            let alu = [[Asr, Asl], [Lsr, Lsl], [Roxr, Roxl], [Ror, Rol]];
            let op = binary(alu[usize::from(opcode >> 3 & 3)][usize::from(bit_8)], size?, quick, DataDirect(lower))?;
            let by_register = Op { kind: Kind::Variable, source: SourceOperand::Register(upper), ..op };
            Some(if opcode & 0x20 != 0 { by_register } else { op })
        }
        _ => None,
    }
}

fn line_4(opcode: u16, size: Option<Size>, mode: AddressingMode) -> Option<Op> {
    let (upper, lower) = ((opcode >> 9 & 7) as u8, opcode as u8 & 7);
    let unary = |alu, size| binary(alu, size, SourceOperand::Quick(0), mode);
    let of = |kind, size, register| Some(Op { size, register, mode, source: source(mode, size), ..Op::of(kind) });
    let movem_size = if opcode & 0x40 != 0 { Size::Long } else { Size::Word };
    match opcode {
        0x4000..=0x40FF => unary(Alu::Negx, size?),
        0x4200..=0x42FF => unary(Alu::Clr, size?),
        0x4400..=0x44FF => unary(Alu::Neg, size?),
        0x4600..=0x46BF => unary(Alu::Not, size?),
        0x46C0..=0x46FF => of(Kind::ToStatus, Size::Word, 0),
        0x4840..=0x4847 => unary(Alu::Swap, Size::Long),
        0x4850..=0x487F => of(Kind::Pea, Size::Long, 0),
        0x4880..=0x4887 => unary(Alu::Ext, Size::Word),
        0x48C0..=0x48C7 => unary(Alu::Ext, Size::Long),
        0x4888..=0x48BF | 0x48C8..=0x48FF => of(Kind::MovemToMemory, movem_size, 0),
        0x49C0..=0x49C7 => unary(Alu::Extb, Size::Long),
        0x4A00..=0x4AFF => unary(Alu::Tst, size?),
        0x4C00..=0x4C3F => of(Kind::MultiplyLong, Size::Long, 0),
        0x4C40..=0x4C7F => of(Kind::DivideLong, Size::Long, 0),
        0x4C80..=0x4CFF => of(Kind::MovemToRegisters, movem_size, 0),
        0x4E50..=0x4E57 => of(Kind::Link, Size::Long, 8 + lower),
        0x4E58..=0x4E5F => of(Kind::Unlink, Size::Long, 8 + lower),
        0x4E71 => Some(Op::of(Kind::Nop)),
        0x4E73 => Some(Op::of(Kind::Rte)),
        0x4E75 => Some(Op::of(Kind::Rts)),
        0x4E80..=0x4EBF => of(Kind::Jsr, Size::Long, 0),
        0x4EC0..=0x4EFF => of(Kind::Jmp, Size::Long, 0),
        _ => match opcode & 0x1C0 {
            0x100 => of(Kind::Chk, Size::Long, upper),
            0x180 => of(Kind::Chk, Size::Word, upper),
            0x1C0 if !mode.is_register_direct() => {
                Some(Op { alu: Alu::Movea, ..of(Kind::Lea, Size::Long, 8 + upper)? })
            }
            _ => None,
        },
    }
}

fn source(mode: AddressingMode, size: Size) -> SourceOperand {
    match mode {
        DataDirect(number) => SourceOperand::Register(number),
        AddressDirect(number) => SourceOperand::Register(8 + number),
        Immediate => SourceOperand::Immediate(size),
        _ => SourceOperand::Memory,
    }
}

/// Marks an operation whose time on a register depends on its data.
fn variable(op: Op) -> Op {
    if op.kind == Kind::OnMemory { op } else { Op { kind: Kind::Variable, ..op } }
}

fn binary(alu: Alu, size: Size, source: SourceOperand, mode: AddressingMode) -> Option<Op> {
    let (alu, register) = match (mode, alu) {
        (DataDirect(number), _) => (alu, number),
        (AddressDirect(number), Alu::Move) => (Alu::Movea, 8 + number),
        (AddressDirect(number), Alu::Add) => (Alu::Adda, 8 + number),
        (AddressDirect(number), Alu::Sub) => (Alu::Suba, 8 + number),
        (AddressDirect(number), Alu::Cmp) => (Alu::Cmpa, 8 + number),
        (AddressDirect(number), Alu::Tst) => (alu, 8 + number),
        (AddressDirect(_) | Immediate, _) => return None,
        _ => return Some(Op { alu, size, source, mode, ..Op::of(Kind::OnMemory) }),
    };
    let kind = match source {
        SourceOperand::Register(_) | SourceOperand::Quick(_) => Kind::InRegisters,
        _ => Kind::ToRegister,
    };
    Some(Op { alu, size, source, register, mode, ..Op::of(kind) })
}
