//! The condition codes. The core keeps each in a field of its own: N and V in bit 7, X and C in bit 8, and for Z any
//! value that is zero when the flag is set.

use m68k::core::cpu::{CFLAG_SET, NFLAG_SET, VFLAG_SET};
use m68k::{CpuCore, Size};

/// For each condition, a bit for each value of the flags NZVC that meets it.
const CONDITIONS: [u16; 16] = {
    let (n, z, v, c) = (0xFF00, 0xF0F0, 0xCCCC, 0xAAAA);
    let (ls, lt) = (c | z, n ^ v);
    [!0, 0, !ls, ls, !c, c, !z, z, !v, v, !n, n, !lt, lt, !(lt | z), lt | z]
};

/// Whether the condition in the low four bits holds. It has no branch for the host to guess.
#[inline(always)]
pub fn holds(core: &CpuCore, condition: u32) -> bool {
    let nzvc = core.n_flag >> 4 | u32::from(core.flag_z()) << 2 | core.v_flag >> 6 | core.c_flag >> 8;
    CONDITIONS[condition as usize & 15] >> (nzvc & 15) & 1 != 0
}

#[inline(always)]
pub fn bits(size: Size) -> u32 {
    match size {
        Size::Byte => 8,
        Size::Word => 16,
        Size::Long => 32,
    }
}

#[inline(always)]
pub fn sign_extend(value: u32, size: Size) -> i32 {
    let unused = 32 - bits(size);
    (value << unused) as i32 >> unused
}

#[inline(always)]
pub fn extend(core: &CpuCore) -> u32 {
    core.x_flag >> 8 & 1
}

#[inline(always)]
pub fn set_overflow(core: &mut CpuCore, overflow: bool) {
    core.v_flag = if overflow { VFLAG_SET } else { 0 };
}

#[inline(always)]
pub fn set_carry(core: &mut CpuCore, carry: bool) {
    core.c_flag = if carry { CFLAG_SET } else { 0 };
}

/// Sets N and Z from a result and returns it. V and C are cleared.
#[inline(always)]
pub fn logic(core: &mut CpuCore, size: Size, result: u32) -> u32 {
    core.n_flag = result >> (bits(size) - 8) & NFLAG_SET;
    (core.not_z_flag, core.v_flag, core.c_flag) = (result & size.mask(), 0, 0);
    result
}

/// Sets N, Z, V and C from a result that has its carry above it. `overflow` has V in the place of the sign.
#[inline(always)]
fn arithmetic(core: &mut CpuCore, size: Size, result: u64, overflow: u32) -> u32 {
    let shift = bits(size) - 8;
    let top = (result >> shift) as u32;
    (core.n_flag, core.c_flag) = (top & NFLAG_SET, top & CFLAG_SET);
    (core.not_z_flag, core.v_flag) = (result as u32 & size.mask(), overflow >> shift & VFLAG_SET);
    result as u32
}

/// Adds, and sets every flag but X.
#[inline(always)]
pub fn add(core: &mut CpuCore, size: Size, source: u32, destination: u32, carry: u32) -> u32 {
    let sum = u64::from(destination & size.mask()) + u64::from(source & size.mask()) + u64::from(carry);
    arithmetic(core, size, sum, (source ^ sum as u32) & (destination ^ sum as u32))
}

/// Subtracts `source` from `destination`, and sets every flag but X.
#[inline(always)]
pub fn subtract(core: &mut CpuCore, size: Size, source: u32, destination: u32, borrow: u32) -> u32 {
    let taken = u64::from(source & size.mask()) + u64::from(borrow);
    let difference = u64::from(destination & size.mask()).wrapping_sub(taken);
    arithmetic(core, size, difference, (source ^ destination) & (destination ^ difference as u32))
}
