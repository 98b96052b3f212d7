//! Opcodes $4xxx, which the manual calls miscellaneous.

use super::Operand::{Pair, PreDecrement, Quick, Register, RegisterList, Special, UnknownControl};
use super::Operation::*;
use super::Size::{Byte, Long, Word};
use super::reader::*;
use super::{A0, Operation};

impl Reader<'_> {
    pub fn line_4(&mut self) -> Decoded {
        let (dn, an, is_68020) = (Register(self.lower()), Register(A0 + self.lower()), self.is_68020);
        match self.opcode {
            0x49C0..=0x49C7 if is_68020 => sized(Extb, Long, [dn]),
            opcode if opcode & 0x100 != 0 => match field(opcode, 6) {
                4 if is_68020 => sized(Chk, Long, [self.effective(Long, DATA)?, Register(self.upper())]),
                6 => sized(Chk, Word, [self.effective(Word, DATA)?, Register(self.upper())]),
                7 => plain(Lea, [self.effective(Long, CONTROL)?, Register(A0 + self.upper())]),
                _ => None,
            },
            0x4000..=0x40BF => self.single_operand(Negx, DATA_ALTERABLE),
            0x40C0..=0x40FF => sized(Move, Word, [Special("sr"), self.effective(Word, DATA_ALTERABLE)?]),
            0x4200..=0x42BF => self.single_operand(Clr, DATA_ALTERABLE),
            0x42C0..=0x42FF if is_68020 => sized(Move, Word, [Special("ccr"), self.effective(Word, DATA_ALTERABLE)?]),
            0x4400..=0x44BF => self.single_operand(Neg, DATA_ALTERABLE),
            0x44C0..=0x44FF => sized(Move, Word, [self.effective(Word, DATA)?, Special("ccr")]),
            0x4600..=0x46BF => self.single_operand(Not, DATA_ALTERABLE),
            0x46C0..=0x46FF => sized(Move, Word, [self.effective(Word, DATA)?, Special("sr")]),
            0x4808..=0x480F if is_68020 => sized(Link, Long, [an, Quick(self.long()?.cast_signed())]),
            0x4800..=0x483F => plain(Nbcd, [self.effective(Byte, DATA_ALTERABLE)?]),
            0x4840..=0x4847 => plain(Swap, [dn]),
            0x4848..=0x484F if is_68020 => plain(Bkpt, [Quick((self.opcode & 7).into())]),
            0x4850..=0x487F => plain(Pea, [self.effective(Long, CONTROL)?]),
            0x4880..=0x4887 => sized(Ext, Word, [dn]),
            0x48C0..=0x48C7 => sized(Ext, Long, [dn]),
            0x4888..=0x48FF | 0x4C80..=0x4CFF => self.move_multiple(),
            0x4A00..=0x4ABF => self.single_operand(Tst, if is_68020 { ANY } else { DATA_ALTERABLE }),
            0x4AFC => plain(Illegal, []),
            0x4AC0..=0x4AFF => plain(Tas, [self.effective(Byte, DATA_ALTERABLE)?]),
            0x4C00..=0x4C7F if is_68020 => self.long_multiply_or_divide(),
            0x4E40..=0x4E4F => plain(Trap, [Quick((self.opcode & 15).into())]),
            0x4E50..=0x4E57 => sized(Link, Word, [an, Quick(self.signed()?)]),
            0x4E58..=0x4E5F => plain(Unlk, [an]),
            0x4E60..=0x4E67 => sized(Move, Long, [an, Special("usp")]),
            0x4E68..=0x4E6F => sized(Move, Long, [Special("usp"), an]),
            0x4E70 => plain(Reset, []),
            0x4E71 => plain(Nop, []),
            0x4E72 => plain(Stop, [self.immediate(Word)?]),
            0x4E73 => plain(Rte, []),
            0x4E74 if is_68020 => plain(Rtd, [Quick(self.signed()?)]),
            0x4E75 => plain(Rts, []),
            0x4E76 => plain(Trapv, []),
            0x4E77 => plain(Rtr, []),
            0x4E7A | 0x4E7B if is_68020 => self.move_control(),
            0x4E80..=0x4EBF => plain(Jsr, [self.effective(Long, CONTROL)?]),
            0x4EC0..=0x4EFF => plain(Jmp, [self.effective(Long, CONTROL)?]),
            _ => None,
        }
    }

    fn single_operand(&mut self, operation: Operation, allowed: Modes) -> Decoded {
        let size = self.size()?;
        sized(operation, size, [self.effective(size, allowed)?])
    }

    fn move_multiple(&mut self) -> Decoded {
        let (size, mask) = (if self.opcode & 0x40 != 0 { Long } else { Word }, self.word()?);
        if self.opcode & 0x400 != 0 {
            return sized(Movem, size, [self.effective(size, CONTROL | POST_INCREMENT)?, RegisterList(mask)]);
        }
        let memory = self.effective(size, CONTROL & ALTERABLE | PRE_DECREMENT)?;
        let mask = if matches!(memory, PreDecrement(_)) { mask.reverse_bits() } else { mask };
        sized(Movem, size, [RegisterList(mask), memory])
    }

    fn long_multiply_or_divide(&mut self) -> Decoded {
        let word = self.word()?;
        let (high, low, signed, quad) = (field(word, 0), field(word, 12), word & 0x800 != 0, word & 0x400 != 0);
        let (operations, result) = match (self.opcode & 0x40 != 0, quad) {
            (false, false) => ([Mulu, Muls], Register(low)),
            (false, true) => ([Mulu, Muls], Pair(high, low)),
            (true, false) if high == low => ([Divu, Divs], Register(low)),
            (true, false) => ([Divul, Divsl], Pair(high, low)),
            (true, true) => ([Divu, Divs], Pair(high, low)),
        };
        sized(operations[usize::from(signed)], Long, [self.effective(Long, DATA)?, result])
    }

    fn move_control(&mut self) -> Decoded {
        let word = self.word()?;
        let control = match word & 0xFFF {
            number @ 0..=2 => Special(["sfc", "dfc", "cacr"][usize::from(number)]),
            number @ 0x800..=0x804 => Special(["usp", "vbr", "caar", "msp", "isp"][usize::from(number & 7)]),
            number => UnknownControl(number),
        };
        let register = Register(general(word));
        plain(Movec, if self.opcode & 1 != 0 { [register, control] } else { [control, register] })
    }
}
