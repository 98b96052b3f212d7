//! IEEE double precision, which takes a pair of registers.

use super::mathieeesing::{SIGN, Single};
use super::operations::*;
use crate::prelude::*;

/// mathieeedoubbas.library
pub mod basic {
    use super::*;

    declare! {
        functions {
            -30 IEEEDPFix(high: Bits = D0, low: Bits = D1) -> i32 = |os, h, l| fix(os, Double(h, l));
            -36 IEEEDPFlt(integer: i32 = D0) -> Bits = |os, integer| round::<Double>(os, f64::from(integer));
            -42 IEEEDPCmp(a_high: Bits = D0, a_low: Bits = D1, b_high: Bits = D2, b_low: Bits = D3) -> i32
                = |os, a, b, c, d| compare(os, Double(a, b).value(), Double(c, d).value());
            -48 IEEEDPTst(high: Bits = D0, low: Bits = D1) -> i32 = |os, h, l| compare(os, Double(h, l).value(), 0.0);
            -54 IEEEDPAbs(high: Bits = D0, low: Bits = D1) -> Bits
                = |os, h: Bits, l| answer(os, Double(Bits(h.0 & !SIGN), l), false);
            -60 IEEEDPNeg(high: Bits = D0, low: Bits = D1) -> Bits
                = |os, h: Bits, l| answer(os, Double(Bits(h.0 ^ SIGN), l), false);
            -66 IEEEDPAdd(a_high: Bits = D0, a_low: Bits = D1, b_high: Bits = D2, b_low: Bits = D3) -> Bits
                = |os, a, b, c, d| binary(os, Double(a, b), Double(c, d), |x, y| x + y);
            -72 IEEEDPSub(a_high: Bits = D0, a_low: Bits = D1, b_high: Bits = D2, b_low: Bits = D3) -> Bits
                = |os, a, b, c, d| binary(os, Double(a, b), Double(c, d), |x, y| x - y);
            -78 IEEEDPMul(a_high: Bits = D0, a_low: Bits = D1, b_high: Bits = D2, b_low: Bits = D3) -> Bits
                = |os, a, b, c, d| binary(os, Double(a, b), Double(c, d), |x, y| x * y);
            -84 IEEEDPDiv(a_high: Bits = D0, a_low: Bits = D1, b_high: Bits = D2, b_low: Bits = D3) -> Bits
                = |os, a, b, c, d| binary(os, Double(a, b), Double(c, d), |x, y| x / y);
            -90 IEEEDPFloor(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| whole(os, Double(h, l), libm::floor);
            -96 IEEEDPCeil(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| whole(os, Double(h, l), libm::ceil);
        }
    }
}

/// mathieeedoubtrans.library
pub mod trans {
    use super::*;

    declare! {
        functions {
            -30 IEEEDPAtan(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::atan);
            -36 IEEEDPSin(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::sin);
            -42 IEEEDPCos(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::cos);
            -48 IEEEDPTan(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::tan);
            -54 IEEEDPSincos(high: Bits = D0, low: Bits = D1, cosine: Ptr<Bits> = A0) -> Bits
                = |os, h, l, cosine| sine_and_cosine(os, Double(h, l), cosine);
            -60 IEEEDPSinh(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::sinh);
            -66 IEEEDPCosh(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::cosh);
            -72 IEEEDPTanh(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::tanh);
            -78 IEEEDPExp(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::exp);
            -84 IEEEDPLog(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::log);
            -90 IEEEDPPow(a_high: Bits = D0, a_low: Bits = D1, b_high: Bits = D2, b_low: Bits = D3) -> Bits
                = |os, a, b, c, d| power(os, Double(a, b), Double(c, d));
            -96 IEEEDPSqrt(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| function(os, Double(h, l), libm::sqrt);
            -102 IEEEDPTieee(high: Bits = D0, low: Bits = D1) -> Bits
                = |os, h, l| round::<Single>(os, Double(h, l).value());
            -108 IEEEDPFieee(x: Single = D0) -> Bits = |os, x: Single| round::<Double>(os, x.value());
            -114 IEEEDPAsin(high: Bits = D0, low: Bits = D1) -> Bits = |os, h, l| arc_sine(os, Double(h, l));
            -120 IEEEDPAcos(high: Bits = D0, low: Bits = D1) -> Bits
                = |os, h, l| function(os, Double(h, l), libm::acos);
            -126 IEEEDPLog10(high: Bits = D0, low: Bits = D1) -> Bits
                = |os, h, l| function(os, Double(h, l), libm::log10);
        }
    }
}

/// The high long of every NaN that is made here.
const NAN: u32 = 0xFFF8_0000;

/// The high and the low long.
#[derive(Clone, Copy)]
struct Double(Bits, Bits);

impl Float for Double {
    const COST: u32 = 4;

    fn value(self) -> f64 {
        f64::from_bits(u64::from(self.0.0) << 32 | u64::from(self.1.0))
    }

    fn nearest(value: f64) -> (Self, bool) {
        let bits = if value.is_nan() { u64::from(NAN) << 32 } else { value.to_bits() };
        (Self(Bits((bits >> 32) as u32), Bits(bits as u32)), !value.is_finite())
    }

    fn deliver(self, os: &mut Context) -> Bits {
        os.set_reg(Reg::D1, self.1);
        self.0
    }

    fn store(self, os: &mut Context, at: Ptr<Bits>) {
        os.set(at, self.0);
        os.set(at.index(1), self.1);
    }
}

/// Arc sine is an odd function, so the NaN for an argument below −1 has the opposite sign to that for one above 1.
fn arc_sine(os: &mut Context, x: Double) -> Bits {
    if x.value() < -1.0 { answer(os, Double(Bits(NAN ^ SIGN), Bits(0)), true) } else { function(os, x, libm::asin) }
}
