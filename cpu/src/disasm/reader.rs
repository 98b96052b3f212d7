//! Extension words and addressing modes.

use super::{A0, Base, Format, Index, Indexed, Operand, Operation, Size};

/// A set of addressing modes, in the order Dn, An, (An), (An)+, -(An), d(An), d(An,Xn), short, long, d(PC), d(PC,Xn),
/// #.
pub type Modes = u16;

pub const DATA_REGISTER: Modes = 1;
pub const ADDRESS_REGISTER: Modes = 1 << 1;
pub const POST_INCREMENT: Modes = 1 << 3;
pub const PRE_DECREMENT: Modes = 1 << 4;
pub const IMMEDIATE: Modes = 1 << 11;
pub const ANY: Modes = 0xFFF;
pub const ALTERABLE: Modes = 0x1FF;
pub const DATA: Modes = ANY & !ADDRESS_REGISTER;
pub const DATA_ALTERABLE: Modes = DATA & ALTERABLE;
pub const MEMORY_ALTERABLE: Modes = DATA_ALTERABLE & !DATA_REGISTER;
pub const CONTROL: Modes = DATA & !(DATA_REGISTER | POST_INCREMENT | PRE_DECREMENT | IMMEDIATE);

pub type Decoded = Option<(Operation, Option<Size>, Vec<Operand>)>;

pub struct Reader<'a> {
    pub fetch: &'a dyn Fn(u32) -> Option<u16>,
    pub next: u32,
    pub opcode: u16,
    pub is_68020: bool,
}

pub fn sized<const N: usize>(operation: Operation, size: Size, operands: [Operand; N]) -> Decoded {
    Some((operation, Some(size), operands.into()))
}

pub fn plain<const N: usize>(operation: Operation, operands: [Operand; N]) -> Decoded {
    Some((operation, None, operands.into()))
}

/// The three bits from `shift` up.
pub fn field(word: u16, shift: u32) -> usize {
    usize::from(word >> shift & 7)
}

/// The data or address register in the top four bits of an extension word.
pub fn general(word: u16) -> usize {
    usize::from(word >> 12)
}

impl Reader<'_> {
    pub fn word(&mut self) -> Option<u16> {
        let word = (self.fetch)(self.next)?;
        self.next = self.next.wrapping_add(2);
        Some(word)
    }

    pub fn signed(&mut self) -> Option<i32> {
        self.word().map(|word| (word as i16).into())
    }

    pub fn long(&mut self) -> Option<u32> {
        Some(u32::from(self.word()?) << 16 | u32::from(self.word()?))
    }

    pub fn needs_68020(&self) -> Option<()> {
        self.is_68020.then_some(())
    }

    /// Where most opcodes keep it: bits 6 and 7.
    pub fn size(&self) -> Option<Size> {
        [Size::Byte, Size::Word, Size::Long].get(usize::from(self.opcode >> 6 & 3)).copied()
    }

    /// The register number in bits 9 to 11.
    pub fn upper(&self) -> usize {
        field(self.opcode, 9)
    }

    /// The register number in bits 0 to 2.
    pub fn lower(&self) -> usize {
        field(self.opcode, 0)
    }

    pub fn immediate(&mut self, size: Size) -> Option<Operand> {
        Some(Operand::Immediate(match size {
            Size::Byte => u32::from(self.word()? & 0xFF),
            Size::Word => self.word()?.into(),
            Size::Long => self.long()?,
        }))
    }

    /// The operand in the opcode's low six bits.
    pub fn effective(&mut self, size: Size, allowed: Modes) -> Option<Operand> {
        self.operand(field(self.opcode, 3), self.lower(), size, allowed)
    }

    pub fn operand(&mut self, mode: usize, register: usize, size: Size, allowed: Modes) -> Option<Operand> {
        let mode = if mode == 7 { 7 + register } else { mode };
        let (an, here) = (A0 + register, self.next);
        Some(match mode {
            _ if allowed >> mode & 1 == 0 => return None,
            0 => Operand::Register(register),
            1 if size == Size::Byte => return None,
            1 => Operand::Register(an),
            2 => Operand::Indirect(an),
            3 => Operand::PostIncrement(an),
            4 => Operand::PreDecrement(an),
            5 => Operand::Displacement(an, self.word()? as i16),
            6 => self.indexed(Base::Register(an))?,
            7 => Operand::AbsoluteShort(self.word()? as i16),
            8 => Operand::AbsoluteLong(self.long()?),
            9 => Operand::PcRelative(here.wrapping_add_signed(self.signed()?)),
            10 => self.indexed(Base::Pc)?,
            _ => self.immediate(size)?,
        })
    }

    fn indexed(&mut self, base: Base) -> Option<Operand> {
        let here = self.next;
        // A 68000 ignores the scale and the bit that selects the full format.
        let word = self.word()? & if self.is_68020 { !0 } else { !0x700 };
        let index = Index { register: general(word), long: word & 0x800 != 0, scale: 1 << (word >> 9 & 3) };
        let mut indexed =
            Indexed { base, displacement: (word as i8).into(), index: Some(index), format: Format::Brief };
        if word & 0x100 != 0 {
            if word & 0x80 != 0 {
                indexed.base = if base == Base::Pc { Base::SuppressedPc } else { Base::Suppressed };
            }
            indexed.index = indexed.index.filter(|_| word & 0x40 == 0);
            indexed.displacement = self.displacement(word >> 4)?;
            indexed.format = match word & 7 {
                0 => Format::Full,
                1..=3 => Format::PreIndexed(self.displacement(word)?),
                _ => Format::PostIndexed(self.displacement(word)?),
            };
        }
        if indexed.base == Base::Pc {
            indexed.displacement = indexed.displacement.wrapping_add_unsigned(here);
        }
        Some(Operand::Indexed(indexed))
    }

    /// The low two bits give its size.
    fn displacement(&mut self, bits: u16) -> Option<i32> {
        match bits & 3 {
            2 => self.signed(),
            3 => self.long().map(u32::cast_signed),
            _ => Some(0),
        }
    }
}
