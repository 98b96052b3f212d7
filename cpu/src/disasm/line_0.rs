//! Opcodes $0xxx: immediates, single bits, `MOVEP`, and the 68020's comparisons.

use super::Operand::{Displacement, IndirectPair, Pair, Quick, Register, Special};
use super::Operation::*;
use super::Size::{Byte, Long, Word};
use super::reader::*;
use super::{A0, Operand, Size};

impl Reader<'_> {
    pub fn line_0(&mut self) -> Decoded {
        match (self.upper(), self.size()) {
            _ if self.opcode & 0x138 == 0x108 => self.move_peripheral(),
            _ if self.opcode & 0x100 != 0 => self.single_bit(Register(self.upper()), DATA),
            (4, _) => {
                let number = Quick((self.word()? & 0xFF).into());
                self.single_bit(number, DATA & !IMMEDIATE)
            }
            (_, None) => self.needs_68020().and_then(|()| self.in_unused_sizes()),
            (7, Some(size)) => {
                self.needs_68020()?;
                let word = self.word()?;
                let (register, memory) = (Register(general(word)), self.effective(size, MEMORY_ALTERABLE)?);
                sized(Moves, size, if word & 0x800 != 0 { [register, memory] } else { [memory, register] })
            }
            (_, Some(size)) => self.with_immediate(size),
        }
    }

    fn move_peripheral(&mut self) -> Decoded {
        let (register, memory) = (Register(self.upper()), Displacement(A0 + self.lower(), self.word()? as i16));
        let size = if self.opcode & 0x40 != 0 { Long } else { Word };
        sized(Movep, size, if self.opcode & 0x80 != 0 { [register, memory] } else { [memory, register] })
    }

    fn single_bit(&mut self, number: Operand, testable: Modes) -> Decoded {
        let operation = [Btst, Bchg, Bclr, Bset][field(self.opcode, 6) & 3];
        plain(operation, [number, self.effective(Byte, if operation == Btst { testable } else { DATA_ALTERABLE })?])
    }

    fn with_immediate(&mut self, size: Size) -> Decoded {
        let operation = *[Ori, Andi, Subi, Addi, Eori, Eori, Cmpi].get(self.upper())?;
        let value = self.immediate(size)?;
        let destination = match (operation, self.opcode & 0xFF) {
            (Ori | Andi | Eori, 0x3C) => Special("ccr"),
            (Ori | Andi | Eori, 0x7C) => Special("sr"),
            (Cmpi, _) if self.is_68020 => self.effective(size, DATA & !IMMEDIATE)?,
            _ => self.effective(size, DATA_ALTERABLE)?,
        };
        sized(operation, size, [value, destination])
    }

    /// What the 68020 put where the size field is 3.
    fn in_unused_sizes(&mut self) -> Decoded {
        if self.opcode & 0xFFF0 == 0x06C0 {
            return plain(Rtm, [Register(usize::from(self.opcode & 15))]);
        }
        let (kind, word) = (self.upper(), self.word()?);
        if kind == 3 {
            return plain(Callm, [Quick((word & 0xFF).into()), self.effective(Long, CONTROL)?]);
        }
        let size = [Byte, Word, Long][if kind < 3 { kind } else { kind - 5 }];
        if kind < 3 {
            let operation = if word & 0x800 != 0 { Chk2 } else { Cmp2 };
            return sized(operation, size, [self.effective(size, CONTROL)?, Register(general(word))]);
        }
        if self.opcode & 0x3F == 0x3C && size != Byte {
            let second = self.word()?;
            let [compare, update] = [0, 6].map(|shift| Pair(field(word, shift), field(second, shift)));
            return sized(Cas2, size, [compare, update, IndirectPair(general(word), general(second))]);
        }
        sized(Cas, size, [Register(field(word, 0)), Register(field(word, 6)), self.effective(size, MEMORY_ALTERABLE)?])
    }
}
