//! The opcode map, by line: the top four bits. Lines 0 and 4 have files of their own.

use crate::CpuModel;

use super::Operand::{PostIncrement, PreDecrement, Quick, Register, Target};
use super::Operation::*;
use super::Size::{Byte, Long, Word};
use super::reader::*;
use super::{A0, Condition, FieldPart, Instruction, Operand, Operation, Size};

/// Decodes the words that `fetch` gives from `address` on.
///
/// There is no instruction if this CPU would take an illegal, line A or line F exception for the opcode (`ILLEGAL`
/// itself apart), or if `fetch` runs out of words.
pub fn decode(cpu: CpuModel, address: u32, fetch: impl Fn(u32) -> Option<u16>) -> Option<Instruction> {
    let mut reader = Reader { fetch: &fetch, next: address, opcode: 0, is_68020: cpu != CpuModel::M68000 };
    reader.opcode = reader.word()?;
    let (operation, size, operands) = match reader.opcode >> 12 {
        0x0 => reader.line_0(),
        0x1 => reader.transfer(Byte),
        0x2 => reader.transfer(Long),
        0x3 => reader.transfer(Word),
        0x4 => reader.line_4(),
        0x5 => reader.quick_or_conditional(),
        0x6 => reader.branch(),
        0x7 if reader.opcode & 0x100 == 0 => {
            plain(Moveq, [Quick((reader.opcode as i8).into()), Register(reader.upper())])
        }
        0x8 => reader.or_and_divide(),
        0x9 => reader.arithmetic([Sub, Suba, Subx]),
        0xB => reader.compare_and_eor(),
        0xC => reader.and_and_multiply(),
        0xD => reader.arithmetic([Add, Adda, Addx]),
        0xE => reader.shift_or_field(),
        _ => None,
    }?;
    Some(Instruction { address, length: reader.next.wrapping_sub(address), operation, size, operands })
}

impl Reader<'_> {
    fn bit_8(&self) -> bool {
        self.opcode & 0x100 != 0
    }

    /// A count from 1 to 8.
    fn count(&self) -> Operand {
        Quick((self.upper() as i32 + 7) % 8 + 1)
    }

    fn transfer(&mut self, size: Size) -> Decoded {
        let mode = field(self.opcode, 6);
        let operands = [self.effective(size, ANY)?, self.operand(mode, self.upper(), size, ALTERABLE)?];
        sized(if mode == 1 { Movea } else { Move }, size, operands)
    }

    fn quick_or_conditional(&mut self) -> Decoded {
        if let Some(size) = self.size() {
            return sized(
                if self.bit_8() { Subq } else { Addq },
                size,
                [self.count(), self.effective(size, ALTERABLE)?],
            );
        }
        let (condition, here) = (Condition::of(self.opcode), self.next);
        match self.opcode & 0x3F {
            0x08..=0x0F => {
                plain(Dbcc(condition), [Register(self.lower()), Target(here.wrapping_add_signed(self.signed()?))])
            }
            0x3A if self.is_68020 => sized(Trapcc(condition), Word, [self.immediate(Word)?]),
            0x3B if self.is_68020 => sized(Trapcc(condition), Long, [self.immediate(Long)?]),
            0x3C if self.is_68020 => plain(Trapcc(condition), []),
            _ => plain(Scc(condition), [self.effective(Byte, DATA_ALTERABLE)?]),
        }
    }

    fn branch(&mut self) -> Decoded {
        let here = self.next;
        let (size, displacement) = match self.opcode as i8 {
            0 => (Word, self.signed()?),
            -1 if self.is_68020 => (Long, self.long()?.cast_signed()),
            short => (Byte, short.into()),
        };
        let operation = match self.opcode >> 8 & 15 {
            0 => Bra,
            1 => Bsr,
            _ => Bcc(Condition::of(self.opcode)),
        };
        sized(operation, size, [Target(here.wrapping_add_signed(displacement))])
    }

    /// `<ea>,Dn` or `Dn,<ea>`, as bit 8 says.
    fn either_way(&mut self, operation: Operation, sources: Modes, destinations: Modes) -> Decoded {
        let (size, register) = (self.size()?, Register(self.upper()));
        match self.bit_8() {
            true => sized(operation, size, [register, self.effective(size, destinations)?]),
            false => sized(operation, size, [self.effective(size, sources)?, register]),
        }
    }

    /// `Dy,Dx` or `-(Ay),-(Ax)`.
    fn extended(&self) -> [Operand; 2] {
        [self.lower(), self.upper()].map(|n| if self.opcode & 8 == 0 { Register(n) } else { PreDecrement(A0 + n) })
    }

    fn with_address_register(&mut self, operation: Operation) -> Decoded {
        let size = if self.bit_8() { Long } else { Word };
        sized(operation, size, [self.effective(size, ANY)?, Register(A0 + self.upper())])
    }

    fn multiply_or_divide(&mut self, unsigned: Operation, signed: Operation) -> Decoded {
        sized(if self.bit_8() { signed } else { unsigned }, Word, [self.effective(Word, DATA)?, Register(self.upper())])
    }

    fn or_and_divide(&mut self) -> Decoded {
        let [from, to] = self.extended();
        match self.opcode & 0x1F0 {
            _ if self.size().is_none() => self.multiply_or_divide(Divu, Divs),
            0x100 => plain(Sbcd, [from, to]),
            0x140 if self.is_68020 => plain(Pack, [from, to, self.immediate(Word)?]),
            0x180 if self.is_68020 => plain(Unpk, [from, to, self.immediate(Word)?]),
            _ => self.either_way(Or, DATA, MEMORY_ALTERABLE),
        }
    }

    fn and_and_multiply(&mut self) -> Decoded {
        let (x, y) = (self.upper(), self.lower());
        match self.opcode & 0x1F8 {
            _ if self.size().is_none() => self.multiply_or_divide(Mulu, Muls),
            0x100 | 0x108 => plain(Abcd, self.extended()),
            0x140 => plain(Exg, [Register(x), Register(y)]),
            0x148 => plain(Exg, [Register(A0 + x), Register(A0 + y)]),
            0x188 => plain(Exg, [Register(x), Register(A0 + y)]),
            _ => self.either_way(And, DATA, MEMORY_ALTERABLE),
        }
    }

    fn arithmetic(&mut self, [ordinary, address, extended]: [Operation; 3]) -> Decoded {
        match self.size() {
            None => self.with_address_register(address),
            Some(size) if self.opcode & 0x130 == 0x100 => sized(extended, size, self.extended()),
            Some(_) => self.either_way(ordinary, ANY, MEMORY_ALTERABLE),
        }
    }

    fn compare_and_eor(&mut self) -> Decoded {
        match self.size() {
            None => self.with_address_register(Cmpa),
            Some(size) if self.opcode & 0x138 == 0x108 => {
                sized(Cmpm, size, [self.lower(), self.upper()].map(|n| PostIncrement(A0 + n)))
            }
            Some(_) => self.either_way(if self.bit_8() { Eor } else { Cmp }, ANY, DATA_ALTERABLE),
        }
    }

    fn shift_or_field(&mut self) -> Decoded {
        let shifts = if self.bit_8() { [Asl, Lsl, Roxl, Rol] } else { [Asr, Lsr, Roxr, Ror] };
        match (self.size(), shifts.get(self.upper())) {
            (Some(size), _) => {
                let count = if self.opcode & 0x20 != 0 { Register(self.upper()) } else { self.count() };
                sized(shifts[field(self.opcode, 3) & 3], size, [count, Register(self.lower())])
            }
            (None, Some(&shift)) => sized(shift, Word, [self.effective(Word, MEMORY_ALTERABLE)?]),
            (None, None) => self.bit_field(),
        }
    }

    fn bit_field(&mut self) -> Decoded {
        self.needs_68020()?;
        let operation = [Bftst, Bfextu, Bfchg, Bfexts, Bfclr, Bfffo, Bfset, Bfins][field(self.opcode, 8)];
        let word = self.word()?;
        let part = |bits: u16, zero| match bits & 0x3F {
            0 => FieldPart::Bits(zero),
            count @ 1..32 => FieldPart::Bits(count),
            _ => FieldPart::Register(field(bits, 0)),
        };
        let (bits, register) = (Operand::Field(part(word >> 6, 0), part(word, 32)), Register(field(word, 12)));
        let writes = matches!(operation, Bfchg | Bfclr | Bfset | Bfins);
        let place = self.effective(Long, DATA_REGISTER | CONTROL & if writes { ALTERABLE } else { ANY })?;
        match operation {
            Bfins => plain(operation, [register, place, bits]),
            Bfextu | Bfexts | Bfffo => plain(operation, [place, bits, register]),
            _ => plain(operation, [place, bits]),
        }
    }
}
