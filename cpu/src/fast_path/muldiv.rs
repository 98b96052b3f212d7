//! Multiplies and divides. A divide returns `None` if it raised an address error or trapped.

use m68k::core::cpu::NFLAG_SET;
use m68k::{CpuCore, Size};

use super::alu::Alu;
use super::operand::{self, finish};
use super::{Op, flags};
use crate::mc68020::timing;
use crate::processor::{Processor, Trap};

/// In the opcode of a word divide.
const SIGNED_WORD: u16 = 0x100;
// In the extension word of a long multiply or divide.
const SIGNED: u16 = 0x800;
const QUAD: u16 = 0x400;

/// The 68000 takes two clocks more for each set bit of the multiplier or, with a sign, for each change between bits.
#[inline(never)]
pub fn multiply<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let source = operand::source(core, cpu, op)?;
    let steps = if op.alu == Alu::Muls {
        Alu::Muls.apply_to_register(core, Size::Word, op.register, source);
        source ^ source << 1
    } else {
        Alu::Mulu.apply_to_register(core, Size::Word, op.register, source);
        source
    };
    finish(core, cpu, op);
    operand::internal(cpu, 2 * (steps as u16).count_ones());
    Some(())
}

/// The 68000's internal clocks in `DIVU`. Each of 15 quotient bits costs least when the remainder carries out as it
/// is doubled, and most when the divisor does not go into it.
fn unsigned_clocks(dividend: u32, divisor: u32) -> u32 {
    if dividend >> 16 >= divisor {
        return 6;
    }
    let (mut remainder, divisor, mut clocks) = (u64::from(dividend), u64::from(divisor) << 16, 72);
    for _ in 0..15 {
        remainder *= 2;
        clocks += 2 * (u32::from(remainder >> 32 == 0) + u32::from(remainder < divisor));
        remainder = remainder.checked_sub(divisor).unwrap_or(remainder);
    }
    clocks
}

/// The same in `DIVS`, which divides the magnitudes. It takes two clocks more for each zero in the top 15 bits of their
/// quotient, and the signs cost the rest.
fn signed_clocks(dividend: i32, divisor: i32) -> u32 {
    let Ok(quotient) = u16::try_from(dividend.unsigned_abs() / divisor.unsigned_abs()) else {
        return if dividend < 0 { 14 } else { 12 };
    };
    let for_signs = [[116, 118], [122, 120]][usize::from(dividend < 0)][usize::from(divisor < 0)];
    for_signs + 2 * (quotient | 1).count_zeros()
}

#[inline(never)]
pub fn divide<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let divisor = operand::source(core, cpu, op)? as u16;
    let (dividend, signed) = (core.d(op.register.into()), op.opcode & SIGNED_WORD != 0);
    if divisor == 0 {
        // DIVU has by then tested the dividend's high word, and DIVS the divisor.
        flags::logic(core, Size::Word, if signed { 0 } else { dividend >> 16 });
        flags::set_overflow(core, !P::IS_68000 && !signed);
        operand::internal(cpu, 8);
        cpu.trap(core, Trap::ZeroDivide);
        return None;
    }
    let result = if signed {
        let (dividend, divisor) = (dividend as i32, i32::from(divisor as i16));
        if P::IS_68000 {
            let clocks = signed_clocks(dividend, divisor);
            cpu.idle(clocks - 2);
            // With these signs and no early overflow, IPL is sampled two clocks before the prefetch.
            if dividend >= 0 && divisor < 0 && dividend >> 16 < -divisor {
                cpu.ipl_poll_internal();
            }
            cpu.idle(2);
        }
        let quotient = dividend.checked_div(divisor).filter(|&quotient| i16::try_from(quotient).is_ok());
        quotient.map(|quotient| (quotient as u32, (dividend % divisor) as u32))
    } else {
        let divisor = u32::from(divisor);
        if P::IS_68000 {
            cpu.idle(unsigned_clocks(dividend, divisor));
        }
        (dividend >> 16 < divisor).then(|| (dividend / divisor, dividend % divisor))
    };
    if let Some((quotient, remainder)) = result {
        core.set_d(op.register.into(), remainder << 16 | quotient & 0xFFFF);
        flags::logic(core, Size::Word, quotient);
    } else {
        // The manuals leave N and Z undefined. These are the 68000's, and what FS-UAE gives the 68020.
        (core.n_flag, core.not_z_flag, core.c_flag) = (NFLAG_SET, 1, 0);
        flags::set_overflow(core, true);
    }
    finish(core, cpu, op)
}

/// A long operand, signed or not as the extension word says.
fn widen(extension: u16, value: u32) -> i128 {
    if extension & SIGNED != 0 { (value as i32).into() } else { value.into() }
}

#[inline(never)]
pub fn multiply_long<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let (extension, source) = operand::extension_and_source(core, cpu, op)?;
    let low = usize::from(extension >> 12);
    let product = widen(extension, source) * widen(extension, core.d(low));
    core.set_d(low, product as u32);
    if extension & QUAD != 0 {
        let high = flags::logic(core, Size::Long, (product >> 32) as u32);
        core.set_d(extension.into(), high);
        core.not_z_flag |= product as u32;
    } else {
        flags::logic(core, Size::Long, product as u32);
        flags::set_overflow(core, widen(extension, product as u32) != product);
    }
    finish(core, cpu, op)
}

#[inline(never)]
pub fn divide_long<P: Processor>(core: &mut CpuCore, cpu: &mut P, op: &Op) -> Option<()> {
    let (extension, divisor) = operand::extension_and_source(core, cpu, op)?;
    let (low, high, signed) = (usize::from(extension >> 12), usize::from(extension), extension & SIGNED != 0);
    core.c_flag = 0;
    if divisor == 0 {
        cpu.trap(core, Trap::ZeroDivide);
        return None;
    }
    let dividend = match extension & QUAD {
        0 => widen(extension, core.d(low)),
        _ => widen(extension, core.d(high)) << 32 | i128::from(core.d(low)),
    };
    let divisor = widen(extension, divisor);
    let magnitude = i128::from(dividend.unsigned_abs() as u64 / divisor.unsigned_abs() as u64);
    let quotient = if (dividend < 0) == (divisor < 0) { magnitude } else { -magnitude };
    if widen(extension, quotient as u32) == quotient {
        // The quotient is written last, so it is what stays when one register is named for both.
        core.set_d(high, (dividend - quotient * divisor) as u32);
        core.set_d(low, quotient as u32);
        flags::logic(core, Size::Long, quotient as u32);
    } else {
        flags::set_overflow(core, true);
    }
    cpu.retire(op.schedule.clocks - if signed { 0 } else { timing::LONG_DIVIDE_SIGNS });
    Some(())
}
