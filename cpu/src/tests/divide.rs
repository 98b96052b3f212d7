//! Word divides against plain arithmetic and the programmer's reference manual.

use super::*;

const DIVU: u16 = 0x80C1;
const DIVS: u16 = 0x81C1;

#[test]
fn overflow_keeps_the_dividend_sets_v_and_clears_c() {
    let mut rng = fastrand::Rng::with_seed(1);
    let edges = [0x8000_0000, 0x7FFF_FFFF, 0x8000, 0xFFFF_8000, 0x1_0000, 0, u32::MAX];
    let mut cases: Vec<_> = edges.into_iter().flat_map(|a| [1, 2, 0x7FFF, 0x8000, 0xFFFF].map(|b| (a, b))).collect();
    cases.extend((0..500).map(|_| ((rng.i32(..) >> rng.u8(..16)) as u32, rng.u16(1..))));
    for (model, opcode) in MODELS.into_iter().flat_map(|model| [(model, DIVU), (model, DIVS)]) {
        let mut rig = Rig::new(model, &[opcode]);
        for (&(dividend, divisor), ccr) in cases.iter().flat_map(|case| [(case, 0), (case, 0x1F)]) {
            let (a, b, range) = match opcode {
                DIVU => (i64::from(dividend), i64::from(divisor), 0..=0xFFFF),
                _ => (i64::from(dividend as i32), i64::from(divisor as i16), -0x8000..=0x7FFF),
            };
            let quotient = (a / b) as u16;
            let (result, flags) = if range.contains(&(a / b)) {
                (((a % b) as u32) << 16 | u32::from(quotient), quotient >> 15 << 3 | u16::from(quotient == 0) << 2)
            } else {
                (dividend, 0b1010)
            };
            place(&mut rig.cpu, &rig.bus, START);
            rig.cpu.set_sr(0x2000 | ccr);
            rig.cpu.set_reg(0, dividend);
            rig.cpu.set_reg(1, divisor.into());
            rig.step();
            let expected = (result, 0x2000 | ccr & 0x10 | flags);
            assert_eq!((rig.cpu.reg(0), rig.cpu.sr()), expected, "{model:?} {opcode:x} {dividend:x}/{divisor:x}");
        }
    }
}

#[test]
fn a_traced_overflow_stacks_the_corrected_flags() {
    for model in MODELS {
        let mut rig = Rig::new(model, &[DIVS]);
        rig.cpu.set_sr(0xA005);
        rig.cpu.set_reg(0, 0x8000_0000);
        rig.cpu.set_reg(1, 0xFFFF);
        rig.step();
        assert_eq!((rig.cpu.pc(), rig.cpu.reg(0), rig.stacked(0, 2)), (handler(9), 0x8000_0000, 0xA00A));
    }
}

#[test]
fn division_by_zero_traps_with_c_clear() {
    for model in MODELS {
        let mut rig = Rig::new(model, &[DIVU]);
        rig.cpu.set_sr(0x2001);
        let clocks = rig.step();
        assert_eq!((rig.cpu.pc(), rig.stacked(0, 2) & 1, rig.stacked(2, 4)), (handler(5), 0, START + 2));
        assert!(model != CpuModel::M68000 || clocks == 38);
    }
}

/// As `cputest` expects them.
#[test]
fn the_68000_stacks_the_flags_of_its_first_test_when_it_divides_by_zero() {
    for (opcode, dividend, flags) in [(DIVU, 0x8000_0000, 8), (DIVU, 0xFFFF, 4), (DIVU, 1 << 16, 0), (DIVS, 1 << 31, 4)]
    {
        for ccr in [0, 0x1F] {
            let mut rig = Rig::new(CpuModel::M68000, &[opcode]);
            rig.cpu.set_sr(0x2000 | ccr);
            rig.cpu.set_reg(0, dividend);
            rig.step();
            assert_eq!(rig.stacked(0, 2), u32::from(0x2000 | ccr & 0x10 | flags), "{opcode:x} {dividend:x}");
        }
    }
}

/// As `cputest` expects them.
#[test]
fn the_68020_also_sets_v_when_it_divides_an_unsigned_word_by_zero() {
    for (opcode, dividend, flags) in [(DIVU, 1 << 31, 10), (DIVU, 0xFFFF, 6), (DIVU, 1 << 16, 2), (DIVS, 1 << 31, 4)] {
        let mut rig = Rig::new(CpuModel::M68EC020, &[opcode]);
        rig.cpu.set_sr(0x2009);
        rig.cpu.set_reg(0, dividend);
        rig.step();
        assert_eq!(rig.stacked(0, 2), 0x2000 | flags, "{opcode:x} {dividend:x}");
    }
}

/// Moira clears both registers here. The manual says that an overflow leaves them alone.
#[test]
fn the_most_negative_long_divided_by_minus_one_overflows() {
    // DIVSL.L D1,D2:D0
    let mut rig = Rig::new(CpuModel::M68EC020, &[0x4C41, 0x0802]);
    [1 << 31, u32::MAX, 7].into_iter().enumerate().for_each(|(number, value)| rig.cpu.set_reg(number, value));
    rig.step();
    assert_eq!((rig.cpu.reg(0), rig.cpu.reg(2), rig.cpu.sr() & 3), (1 << 31, 7, 2));
}
