//! Shifts and rotates by a count of 0 to 63. Each works in 64 bits, so that no count needs a case or a loop of its own.

use m68k::{CpuCore, Size};

use super::flags::{self, bits, sign_extend};

/// Sets the flags of a shift. A count of zero leaves X alone.
#[inline(always)]
fn shifted(core: &mut CpuCore, size: Size, count: u32, result: u64, last_out: u64) -> u32 {
    flags::logic(core, size, result as u32);
    flags::set_carry(core, last_out & 1 != 0);
    if count != 0 {
        core.x_flag = core.c_flag;
    }
    result as u32
}

#[inline(always)]
pub fn lsl(core: &mut CpuCore, size: Size, count: u32, value: u32) -> u32 {
    let result = u64::from(value & size.mask()) << count;
    shifted(core, size, count, result, result >> bits(size))
}

/// V says that the sign changed at some step, which is when the result is not the true product.
#[inline(always)]
pub fn asl(core: &mut CpuCore, size: Size, count: u32, value: u32) -> u32 {
    let result = lsl(core, size, count, value);
    let product = i64::from(sign_extend(value, size)) << count.min(32);
    flags::set_overflow(core, product != i64::from(sign_extend(result, size)));
    result
}

#[inline(always)]
pub fn lsr(core: &mut CpuCore, size: Size, count: u32, value: u32) -> u32 {
    let with_carry = u64::from(value & size.mask()) << 1 >> count;
    shifted(core, size, count, with_carry >> 1, with_carry)
}

#[inline(always)]
pub fn asr(core: &mut CpuCore, size: Size, count: u32, value: u32) -> u32 {
    let with_carry = (i64::from(sign_extend(value, size)) << 1 >> count) as u64;
    shifted(core, size, count, with_carry >> 1, with_carry)
}

/// Turns a ring of `width` bits. What lies above the ring in the result means nothing.
#[inline(always)]
fn turn(ring: u64, width: u32, count: u32, left: bool) -> u64 {
    let steps = if left { count % width } else { width - count % width };
    ring << steps | ring >> (width - steps)
}

/// `ROL` and `ROR`.
#[inline(always)]
pub fn rotate(core: &mut CpuCore, size: Size, count: u32, value: u32, left: bool) -> u32 {
    let result = flags::logic(core, size, turn((value & size.mask()).into(), bits(size), count, left) as u32);
    let last_out = if left { result } else { result >> (bits(size) - 1) };
    flags::set_carry(core, count != 0 && last_out & 1 != 0);
    result
}

/// `ROXL` and `ROXR`, in which X is one more bit above the operand.
#[inline(always)]
pub fn rotate_with_extend(core: &mut CpuCore, size: Size, count: u32, value: u32, left: bool) -> u32 {
    let ring = u64::from(flags::extend(core)) << bits(size) | u64::from(value & size.mask());
    let result = turn(ring, bits(size) + 1, count, left);
    shifted(core, size, count, result, result >> bits(size))
}
