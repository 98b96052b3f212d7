//! The operations that take a source and a destination, and give a new destination.

use m68k::{CpuCore, Size};

use super::flags::{self, logic, sign_extend};
use super::shift;

/// An [`Alu`] and a size as one number, so that a single jump reaches code that is compiled for both.
#[derive(Clone, Copy)]
pub struct Operation(u8);

/// An [`Operation`]'s number, in a form that a pattern can name.
struct Number<const ALU: u8, const SIZE: u8>;

impl<const ALU: u8, const SIZE: u8> Number<ALU, SIZE> {
    const VALUE: u8 = ALU * 4 + SIZE;
}

macro_rules! operations {
    ($($alu:ident: $($size:ident)+;)+) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Alu { $($alu),+ }

        impl Operation {
            /// Runs the operation on a register, where D0 is 0 and A7 is 15. Returns false for [`Operation::NONE`].
            #[inline(always)]
            pub fn apply_to_register(self, core: &mut CpuCore, register: u8, source: u32) -> bool {
                match self.0 {
                    $($(Number::<{ Alu::$alu as u8 }, { Size::$size as u8 }>::VALUE => {
                        Alu::$alu.apply_to_register(core, Size::$size, register, source)
                    })+)+
                    _ => return false,
                }
                true
            }
        }
    };
}

// Each with the sizes that it has when its destination is a register.
operations! {
    Move: Byte Word Long; Movea: Word Long;
    Add: Byte Word Long; Addx: Byte Word Long; Adda: Word Long;
    Sub: Byte Word Long; Subx: Byte Word Long; Suba: Word Long;
    Cmp: Byte Word Long; Cmpa: Word Long; Tst: Byte Word Long;
    And: Byte Word Long; Or: Byte Word Long; Eor: Byte Word Long; Not: Byte Word Long;
    Clr: Byte Word Long; Neg: Byte Word Long; Negx: Byte Word Long;
    Swap: Long; Ext: Word Long; Extb: Long; Scc: Byte;
    Btst: Long; Bchg: Long; Bclr: Long; Bset: Long;
    Mulu: Word; Muls: Word;
    Asl: Byte Word Long; Asr: Byte Word Long; Lsl: Byte Word Long; Lsr: Byte Word Long;
    Rol: Byte Word Long; Ror: Byte Word Long; Roxl: Byte Word Long; Roxr: Byte Word Long;
}

impl Operation {
    pub const NONE: Self = Self(u8::MAX);

    #[inline(always)]
    pub fn new(alu: Alu, size: Size) -> Self {
        Self(alu as u8 * 4 + size as u8)
    }
}

impl Alu {
    /// Whether it changes nothing but the flags.
    #[inline(always)]
    pub fn only_tests(self) -> bool {
        matches!(self, Self::Cmp | Self::Cmpa | Self::Tst | Self::Btst)
    }

    /// Whether the result does not depend on the destination, which the 68020 then does not read.
    #[inline(always)]
    pub fn overwrites(self) -> bool {
        matches!(self, Self::Move | Self::Clr | Self::Scc)
    }

    #[inline(always)]
    pub fn apply_to_register(self, core: &mut CpuCore, size: Size, register: u8, source: u32) {
        let register = usize::from(register & 15);
        let old = core.dar[register];
        let new = self.apply(core, size, source, old);
        let whole = matches!(self, Self::Movea | Self::Adda | Self::Suba | Self::Mulu | Self::Muls);
        if !self.only_tests() {
            core.dar[register] = if whole { new } else { old & !size.mask() | new & size.mask() };
        }
    }

    /// Sets the flags and returns the new destination. Bits beyond the size mean nothing, going in or coming out,
    /// except where the result fills a register. `Scc`'s source is its condition.
    #[inline(always)]
    pub fn apply(self, core: &mut CpuCore, size: Size, source: u32, destination: u32) -> u32 {
        let (extend, was_not_zero) = (flags::extend(core), core.not_z_flag);
        let (signed, count) = (sign_extend(source, size) as u32, source & 63);
        let bit = 1 << (source & (flags::bits(size) - 1));
        let result = match self {
            Self::Move => logic(core, size, source),
            Self::Movea => signed,
            Self::Add => flags::add(core, size, source, destination, 0),
            Self::Addx => flags::add(core, size, source, destination, extend),
            Self::Adda => destination.wrapping_add(signed),
            Self::Sub | Self::Cmp => flags::subtract(core, size, source, destination, 0),
            Self::Subx => flags::subtract(core, size, source, destination, extend),
            Self::Suba => destination.wrapping_sub(signed),
            Self::Cmpa => flags::subtract(core, Size::Long, signed, destination, 0),
            Self::Tst => logic(core, size, destination),
            Self::And => logic(core, size, destination & source),
            Self::Or => logic(core, size, destination | source),
            Self::Eor => logic(core, size, destination ^ source),
            Self::Not => logic(core, size, !destination),
            Self::Clr => logic(core, size, 0),
            Self::Neg => flags::subtract(core, size, destination, 0, 0),
            Self::Negx => flags::subtract(core, size, destination, 0, extend),
            Self::Swap => logic(core, size, destination.rotate_left(16)),
            Self::Ext if size == Size::Long => logic(core, size, destination as i16 as u32),
            Self::Ext | Self::Extb => logic(core, size, destination as i8 as u32),
            Self::Scc => u32::from(flags::holds(core, source)).wrapping_neg(),
            Self::Btst => destination,
            Self::Bchg => destination ^ bit,
            Self::Bclr => destination & !bit,
            Self::Bset => destination | bit,
            Self::Mulu => logic(core, Size::Long, (source & 0xFFFF) * (destination & 0xFFFF)),
            Self::Muls => logic(core, Size::Long, (i32::from(source as i16) * i32::from(destination as i16)) as u32),
            Self::Asl => shift::asl(core, size, count, destination),
            Self::Asr => shift::asr(core, size, count, destination),
            Self::Lsl => shift::lsl(core, size, count, destination),
            Self::Lsr => shift::lsr(core, size, count, destination),
            Self::Rol | Self::Ror => shift::rotate(core, size, count, destination, self == Self::Rol),
            Self::Roxl | Self::Roxr => shift::rotate_with_extend(core, size, count, destination, self == Self::Roxl),
        };
        match self {
            Self::Add | Self::Sub | Self::Neg => core.x_flag = core.c_flag,
            // Z can only be cleared, so that it stands for a whole number of several words.
            Self::Addx | Self::Subx | Self::Negx => {
                (core.x_flag, core.not_z_flag) = (core.c_flag, core.not_z_flag | was_not_zero);
            }
            Self::Btst | Self::Bchg | Self::Bclr | Self::Bset => core.not_z_flag = destination & bit,
            _ => {}
        }
        result
    }
}
