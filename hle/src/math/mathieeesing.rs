//! IEEE single precision.

use super::operations::*;
use crate::call::Describe;
use crate::prelude::*;

/// mathieeesingbas.library
pub mod basic {
    use super::*;

    declare! {
        functions {
            -30 IEEESPFix(x: Single = D0) -> i32 = fix;
            -36 IEEESPFlt(integer: i32 = D0) -> Bits = |os, integer| round::<Single>(os, f64::from(integer));
            -42 IEEESPCmp(a: Single = D0, b: Single = D1) -> i32
                = |os, a: Single, b: Single| compare(os, a.value(), b.value());
            -48 IEEESPTst(x: Single = D0) -> i32 = |os, x: Single| compare(os, x.value(), 0.0);
            -54 IEEESPAbs(x: Single = D0) -> Bits = |os, x: Single| answer(os, Single(x.0 & !SIGN), false);
            -60 IEEESPNeg(x: Single = D0) -> Bits = |os, x: Single| answer(os, Single(x.0 ^ SIGN), false);
            -66 IEEESPAdd(a: Single = D0, b: Single = D1) -> Bits = |os, a, b| binary(os, a, b, |a, b| a + b);
            -72 IEEESPSub(a: Single = D0, b: Single = D1) -> Bits = |os, a, b| binary(os, a, b, |a, b| a - b);
            -78 IEEESPMul(a: Single = D0, b: Single = D1) -> Bits = |os, a, b| binary(os, a, b, |a, b| a * b);
            -84 IEEESPDiv(a: Single = D0, b: Single = D1) -> Bits = |os, a, b| binary(os, a, b, |a, b| a / b);
            -90 IEEESPFloor(x: Single = D0) -> Bits = |os, x| whole(os, x, libm::floor);
            -96 IEEESPCeil(x: Single = D0) -> Bits = |os, x| whole(os, x, libm::ceil);
        }
    }
}

/// mathieeesingtrans.library
pub mod trans {
    use super::*;

    declare! {
        functions {
            -30 IEEESPAtan(x: Single = D0) -> Bits = |os, x| function(os, x, libm::atan);
            -36 IEEESPSin(x: Single = D0) -> Bits = |os, x| function(os, x, libm::sin);
            -42 IEEESPCos(x: Single = D0) -> Bits = |os, x| function(os, x, libm::cos);
            -48 IEEESPTan(x: Single = D0) -> Bits = |os, x| function(os, x, libm::tan);
            -54 IEEESPSincos(x: Single = D0, cosine: Ptr<Bits> = A0) -> Bits = sine_and_cosine;
            -60 IEEESPSinh(x: Single = D0) -> Bits = |os, x| function(os, x, libm::sinh);
            -66 IEEESPCosh(x: Single = D0) -> Bits = |os, x| function(os, x, libm::cosh);
            -72 IEEESPTanh(x: Single = D0) -> Bits = |os, x| function(os, x, libm::tanh);
            -78 IEEESPExp(x: Single = D0) -> Bits = |os, x| function(os, x, libm::exp);
            -84 IEEESPLog(x: Single = D0) -> Bits = |os, x| function(os, x, libm::log);
            -90 IEEESPPow(base: Single = D0, exponent: Single = D1) -> Bits = power;
            -96 IEEESPSqrt(x: Single = D0) -> Bits = |os, x| function(os, x, libm::sqrt);
            -102 IEEESPTieee(x: Single = D0) -> Bits = |os, x| answer(os, x, false);
            -108 IEEESPFieee(x: Single = D0) -> Bits = |os, x| answer(os, x, false);
            -114 IEEESPAsin(x: Single = D0) -> Bits = arc_sine;
            -120 IEEESPAcos(x: Single = D0) -> Bits = |os, x| function(os, x, libm::acos);
            -126 IEEESPLog10(x: Single = D0) -> Bits = |os, x| function(os, x, libm::log10);
        }
    }
}

pub const SIGN: u32 = 1 << 31;
/// Hosts differ in the NaNs that they make, so every one becomes this.
const NAN: u32 = 0xFFC0_0000;

#[derive(Clone, Copy)]
pub struct Single(u32);

impl Layout for Single {
    const SIZE: u32 = 4;
}

impl Value for Single {
    fn from_raw(raw: u32) -> Self {
        Self(raw)
    }
    fn raw(self) -> u32 {
        self.0
    }
}

impl Describe for Single {
    fn describe(self, _os: &Context) -> String {
        format!("{:?}", self.value() as f32)
    }
}

impl Float for Single {
    fn value(self) -> f64 {
        f32::from_bits(self.0).into()
    }

    fn nearest(value: f64) -> (Self, bool) {
        let single = value as f32;
        (Self(if single.is_nan() { NAN } else { single.to_bits() }), !single.is_finite())
    }

    fn deliver(self, _os: &mut Context) -> Bits {
        Bits(self.0)
    }

    fn store(self, os: &mut Context, at: Ptr<Bits>) {
        os.set(at, Bits(self.0));
    }
}

/// Arc sine is an odd function, so the NaN for an argument below −1 has the opposite sign to that for one above 1.
fn arc_sine(os: &mut Context, x: Single) -> Bits {
    if x.value() < -1.0 { answer(os, Single(NAN ^ SIGN), true) } else { function(os, x, libm::asin) }
}
