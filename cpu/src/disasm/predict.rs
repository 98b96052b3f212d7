//! What an instruction will do, given the registers before it.

use super::{Base, Format, Index, Indexed, Instruction, Operand, Operation, SP, Size};

impl Instruction {
    /// Whether a conditional branch will be taken.
    pub fn is_taken(&self, registers: &[u32; 16], sr: u16) -> Option<bool> {
        match (self.operation, self.operands.first()) {
            (Operation::Bcc(condition), _) => Some(condition.holds(sr)),
            (Operation::Dbcc(condition), Some(&Operand::Register(n))) => {
                Some(!condition.holds(sr) && registers[n] as u16 != 0)
            }
            _ => None,
        }
    }

    /// How many bytes it reads or writes at an operand in memory. An operand that is only an address has none.
    pub fn span(&self) -> u32 {
        let size = self.size.unwrap_or(Size::Byte) as u32;
        match (self.operation, &self.operands[..]) {
            (Operation::Lea | Operation::Pea | Operation::Jmp | Operation::Jsr | Operation::Callm, _) => 0,
            (_, [Operand::RegisterList(mask), _] | [_, Operand::RegisterList(mask)]) => size * mask.count_ones(),
            _ => size,
        }
    }

    /// Each operand that is in memory, with its effective address. `long_at` serves the memory indirect modes.
    pub fn addresses(&self, registers: &[u32; 16], long_at: impl Fn(u32) -> u32) -> Vec<(Operand, u32)> {
        let mut registers = *registers;
        let mut address = |position: usize, operand: Operand| {
            let step = |n| match (self.operation, position) {
                (Operation::Pack, 0) | (Operation::Unpk, 1) => 2,
                _ if n == SP => self.span().next_multiple_of(2),
                _ => self.span(),
            };
            Some(match operand {
                Operand::Indirect(n) => registers[n],
                Operand::PostIncrement(n) => {
                    let next = registers[n].wrapping_add(step(n));
                    std::mem::replace(&mut registers[n], next)
                }
                Operand::PreDecrement(n) => {
                    registers[n] = registers[n].wrapping_sub(step(n));
                    registers[n]
                }
                Operand::Displacement(n, displacement) => registers[n].wrapping_add_signed(displacement.into()),
                Operand::Indexed(indexed) => indexed.address(&registers, &long_at),
                Operand::AbsoluteShort(address) => i32::from(address).cast_unsigned(),
                Operand::AbsoluteLong(address) | Operand::PcRelative(address) => address,
                _ => return None,
            })
        };
        let operands = self.operands.iter().enumerate();
        operands.filter_map(|(position, &operand)| Some((operand, address(position, operand)?))).collect()
    }
}

impl Indexed {
    fn address(&self, registers: &[u32; 16], long_at: impl Fn(u32) -> u32) -> u32 {
        let base = if let Base::Register(n) = self.base { registers[n] } else { 0 };
        let base = base.wrapping_add_signed(self.displacement);
        let index = self.index.map_or(0, |index| index.amount(registers[index.register]));
        match self.format {
            Format::Brief | Format::Full => base.wrapping_add_signed(index),
            Format::PreIndexed(outer) => long_at(base.wrapping_add_signed(index)).wrapping_add_signed(outer),
            Format::PostIndexed(outer) => long_at(base).wrapping_add_signed(index).wrapping_add_signed(outer),
        }
    }
}

impl Index {
    /// What it adds when its register holds `value`.
    pub fn amount(self, value: u32) -> i32 {
        if self.long { value.cast_signed() } else { (value as i16).into() }.wrapping_mul(self.scale.cast_signed())
    }
}
