//! Motorola's syntax. Addresses and immediates are in hexadecimal; displacements and counts are in decimal.

use std::fmt::{self, Display, Formatter};

use super::{Base, FieldPart, Format, Index, Indexed, Instruction, Operand, REGISTER_NAMES as NAMES, Size};

impl Instruction {
    /// The text, with `name` in place of the address that a branch goes to or that is reached from the PC.
    pub fn text(&self, name: impl Fn(u32) -> Option<String>) -> String {
        let mut text = self.operation.mnemonic();
        text += match self.size {
            Some(Size::Byte) if matches!(self.operands[..], [Operand::Target(_)]) => ".s",
            Some(Size::Byte) => ".b",
            Some(Size::Word) => ".w",
            Some(Size::Long) => ".l",
            None => "",
        };
        for (position, operand) in self.operands.iter().enumerate() {
            text += match operand {
                Operand::Field(..) => "",
                _ if position == 0 => " ",
                _ => ",",
            };
            let named = match *operand {
                Operand::Target(address) => name(address),
                Operand::PcRelative(address) => name(address).map(|name| name + "(pc)"),
                _ => None,
            };
            text += &named.unwrap_or_else(|| operand.to_string());
        }
        text
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(&self.text(|_| None))
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Register(n) => f.write_str(NAMES[n]),
            Self::Indirect(n) => write!(f, "({})", NAMES[n]),
            Self::PostIncrement(n) => write!(f, "({})+", NAMES[n]),
            Self::PreDecrement(n) => write!(f, "-({})", NAMES[n]),
            Self::Displacement(n, displacement) => write!(f, "{displacement}({})", NAMES[n]),
            Self::Indexed(indexed) => indexed.fmt(f),
            Self::AbsoluteShort(address) => write!(f, "${:x}.w", i32::from(address)),
            Self::AbsoluteLong(address) | Self::Target(address) => write!(f, "${address:x}"),
            Self::PcRelative(address) => write!(f, "${address:x}(pc)"),
            Self::Immediate(value @ ..10) => write!(f, "#{value}"),
            Self::Immediate(value) => write!(f, "#${value:x}"),
            Self::Quick(value) => write!(f, "#{value}"),
            Self::RegisterList(0) => f.write_str("#0"),
            Self::RegisterList(mask) => f.write_str(&register_list(mask)),
            Self::Special(name) => f.write_str(name),
            Self::UnknownControl(number) => write!(f, "${number:x}"),
            Self::Pair(first, second) => write!(f, "{}:{}", NAMES[first], NAMES[second]),
            Self::IndirectPair(first, second) => write!(f, "({}):({})", NAMES[first], NAMES[second]),
            Self::Field(offset, width) => write!(f, "{{{offset}:{width}}}"),
        }
    }
}

/// Such as `d2-d4/a6`. No range runs from the data registers into the address registers.
fn register_list(mask: u16) -> String {
    let registers: Vec<usize> = (0..16).filter(|n| mask >> n & 1 != 0).collect();
    let ranges = registers.chunk_by(|a, b| a + 1 == *b && *b != 8).map(|range| match *range {
        [first, .., last] => format!("{}-{}", NAMES[first], NAMES[last]),
        _ => NAMES[range[0]].into(),
    });
    ranges.collect::<Vec<_>>().join("/")
}

impl Display for Indexed {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (displacement, base) = match self.base {
            Base::Register(n) => (self.displacement.to_string(), format!(",{}", NAMES[n])),
            Base::Pc => (format!("${:x}", self.displacement), ",pc".into()),
            Base::SuppressedPc => (format!("${:x}", self.displacement), ",zpc".into()),
            Base::Suppressed => (format!("${:x}", self.displacement), String::new()),
        };
        let index = self.index.map_or(String::new(), |index| format!(",{index}"));
        match self.format {
            Format::Brief => write!(f, "{displacement}({}{index})", base.trim_start_matches(',')),
            Format::Full => write!(f, "({displacement}{base}{index})"),
            Format::PreIndexed(outer) => write!(f, "([{displacement}{base}{index}],{outer})"),
            Format::PostIndexed(outer) => write!(f, "([{displacement}{base}]{index},{outer})"),
        }
    }
}

impl Display for Index {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}.{}", NAMES[self.register], if self.long { 'l' } else { 'w' })?;
        if self.scale > 1 { write!(f, "*{}", self.scale) } else { Ok(()) }
    }
}

impl Display for FieldPart {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Register(n) => f.write_str(NAMES[n]),
            Self::Bits(count) => write!(f, "{count}"),
        }
    }
}
