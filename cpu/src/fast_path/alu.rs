//! The operations, with the core's own flag logic.

use m68k::{CpuCore, Size};

#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Alu {
    Move, Add, Sub, Cmp, And, Or, Eor,
    Clr, Neg, Not, Tst, Swap, Ext, Btst, Mulu, Muls,
    Asl, Asr, Lsl, Lsr, Rol, Ror, Roxl, Roxr,
}

impl Alu {
    /// Sets the flags and returns the new destination. Bits beyond the size mean nothing, going in or coming out.
    #[inline(always)]
    pub fn apply(self, core: &mut CpuCore, size: Size, source: u32, destination: u32) -> u32 {
        let logic = |core: &mut CpuCore, result| {
            core.set_logic_flags(result, size);
            result
        };
        let subtract = |core: &mut CpuCore, source, destination: u32| {
            let result = destination.wrapping_sub(source);
            core.set_sub_flags(source, destination, result, size);
            result
        };
        let shifted = destination & size.mask();
        match self {
            Self::Move => logic(core, source),
            Self::Add => {
                let result = destination.wrapping_add(source);
                core.set_add_flags(source, destination, result, size);
                result
            }
            Self::Sub => subtract(core, source, destination),
            Self::Cmp => {
                let extend = core.x_flag;
                subtract(core, source, destination);
                core.x_flag = extend;
                destination
            }
            Self::And => logic(core, destination & source),
            Self::Or => logic(core, destination | source),
            Self::Eor => logic(core, destination ^ source),
            Self::Clr => logic(core, 0),
            Self::Neg => subtract(core, destination, 0),
            Self::Not => logic(core, !destination),
            Self::Tst => logic(core, destination),
            Self::Swap => logic(core, destination.rotate_left(16)),
            Self::Ext if size == Size::Long => logic(core, destination as i16 as u32),
            Self::Ext => logic(core, destination as i8 as u32),
            Self::Btst => {
                core.not_z_flag = destination >> (source & 7) & 1;
                destination
            }
            Self::Mulu => logic(core, (source & 0xFFFF) * (destination & 0xFFFF)),
            Self::Muls => logic(core, (i32::from(source as i16) * i32::from(destination as i16)) as u32),
            Self::Asl => core.exec_asl(size, source, shifted).0,
            Self::Asr => core.exec_asr(size, source, shifted).0,
            Self::Lsl => core.exec_lsl(size, source, shifted).0,
            Self::Lsr => core.exec_lsr(size, source, shifted).0,
            Self::Rol => core.exec_rol(size, source, shifted).0,
            Self::Ror => core.exec_ror(size, source, shifted).0,
            Self::Roxl => core.exec_roxl(size, source, shifted).0,
            Self::Roxr => core.exec_roxr(size, source, shifted).0,
        }
    }
}
