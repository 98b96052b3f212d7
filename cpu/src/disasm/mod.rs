//! A disassembler for the 68000 and the 68EC020, in Motorola's syntax.
//!
//! ```
//! use spellbound_cpu::disasm::decode;
//! use spellbound_cpu::CpuModel;
//!
//! let words = [0x4EAE, 0xFDD8];
//! let instruction = decode(CpuModel::M68000, 0, |address| words.get(address as usize / 2).copied()).unwrap();
//! assert_eq!((instruction.to_string().as_str(), instruction.length()), ("jsr -552(a6)", 4));
//! ```

mod decode;
pub mod effect;
mod line_0;
mod line_4;
mod operation;
mod predict;
mod reader;
mod text;

pub use decode::decode;
pub use operation::{Condition, Operation};

/// The number of A0. Registers are numbered as `MOVEM` numbers them: D0 is 0, and A7 is 15.
pub const A0: usize = 8;
/// The number of A1.
pub const A1: usize = 9;
/// The number of A6, which holds a library's base during a call.
pub const A6: usize = 14;
/// The number of A7, the stack pointer.
pub const SP: usize = 15;

/// Each register's name, by its number.
pub const REGISTER_NAMES: [&str; 16] =
    ["d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "sp"];

/// One instruction. It is shown as an assembler would take it, such as `move.w d0,4(a1)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Where its first word is.
    pub address: u32,
    /// Its length in bytes, with its extension words.
    pub length: u32,
    /// What it does.
    pub operation: Operation,
    /// Absent where the syntax has no suffix.
    pub size: Option<Size>,
    /// The source first, as an assembler writes them.
    pub operands: Vec<Operand>,
}

impl Instruction {
    /// In bytes, with its extension words.
    pub fn length(&self) -> u32 {
        self.length
    }

    /// The address of the instruction after it.
    pub fn end(&self) -> u32 {
        self.address.wrapping_add(self.length)
    }
}

/// The size of an operation. Its value is the number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// `.b`
    Byte = 1,
    /// `.w`
    Word = 2,
    /// `.l`
    Long = 4,
}

/// An operand. Its registers are numbered from D0 to A7.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// `Dn` or `An`.
    Register(usize),
    /// `(An)`
    Indirect(usize),
    /// `(An)+`
    PostIncrement(usize),
    /// `-(An)`
    PreDecrement(usize),
    /// `d16(An)`
    Displacement(usize, i16),
    /// `d8(An,Xn)`, `d8(PC,Xn)` and the 68020's longer forms.
    Indexed(Indexed),
    /// `xxx.w`
    AbsoluteShort(i16),
    /// `xxx.l`
    AbsoluteLong(u32),
    /// `d16(PC)`, with the program counter already added.
    PcRelative(u32),
    /// `#data`
    Immediate(u32),
    /// An immediate that is a count or an amount, and reads best in decimal.
    Quick(i32),
    /// Where a branch goes.
    Target(u32),
    /// Bit 0 is D0, whichever way the instruction stores its mask.
    RegisterList(u16),
    /// The status register, or one that `MOVEC` reaches.
    Special(&'static str),
    /// A number that `MOVEC` does not know, and will take an exception for.
    UnknownControl(u16),
    /// `Dh:Dl`, as in a long multiply, a long divide or `CAS2`.
    Pair(usize, usize),
    /// `(Rn):(Rn)`, as in `CAS2`.
    IndirectPair(usize, usize),
    /// The offset and width of a bit field in the operand before.
    Field(FieldPart, FieldPart),
}

/// What a brief or a full extension word says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Indexed {
    /// What the displacement is added to.
    pub base: Base,
    /// With [`Base::Pc`], the program counter is already added.
    pub displacement: i32,
    /// The index, unless it is suppressed.
    pub index: Option<Index>,
    /// How the parts combine.
    pub format: Format,
}

/// The base of an indexed operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// An address register.
    Register(usize),
    /// The program counter.
    Pc,
    /// None, in place of an address register.
    Suppressed,
    /// None, in place of the program counter: `zpc`.
    SuppressedPc,
}

/// The index of an indexed operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Index {
    /// The index register.
    pub register: usize,
    /// Whether all of it counts, and not just its low word, sign-extended.
    pub long: bool,
    /// 1, 2, 4 or 8.
    pub scale: u32,
}

/// The format of an extension word. The two memory indirect formats carry the outer displacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `d8(An,Xn)`
    Brief,
    /// `(bd,An,Xn)`
    Full,
    /// `([bd,An,Xn],od)`
    PreIndexed(i32),
    /// `([bd,An],Xn,od)`
    PostIndexed(i32),
}

/// The offset or the width of a bit field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldPart {
    /// It is in this data register.
    Register(usize),
    /// It is in the instruction.
    Bits(u16),
}
