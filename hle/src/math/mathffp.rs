//! Motorola's fast floating point: a 24-bit fraction, a sign bit, and a power of two in excess 64.

use super::mathieeesing::Single;
use super::operations::*;
use crate::call::Describe;
use crate::prelude::*;
use crate::rom::Code;

/// mathffp.library
pub mod basic {
    use super::*;

    declare! {
        functions {
            -30 SPFix(x: Ffp = D0) -> i32 = fix;
            -36 SPFlt(integer: i32 = D0) -> Bits = |os, integer| round::<Ffp>(os, f64::from(integer));
            -42 SPCmp(left: Ffp = D1, right: Ffp = D0) -> i32 = compare_reversed;
            -48 SPTst(x: Ffp = D1) -> i32 = |os, x: Ffp| compare(os, x.value(), 0.0);
            -54 SPAbs(x: Ffp = D0) -> Bits = |os, x: Ffp| answer(os, Ffp(x.0 & !SIGN), false);
            -60 SPNeg(x: Ffp = D0) -> Bits = negate;
            -66 SPAdd(a: Ffp = D0, b: Ffp = D1) -> Bits = |os, a, b| binary(os, a, b, |a, b| a + b);
            -72 SPSub(a: Ffp = D0, b: Ffp = D1) -> Bits = |os, a, b| binary(os, a, b, |a, b| a - b);
            -78 SPMul(a: Ffp = D0, b: Ffp = D1) -> Bits = multiply;
            -84 SPDiv(a: Ffp = D0, b: Ffp = D1) -> Bits = divide;
            -90 SPFloor(x: Ffp = D0) -> Bits = |os, x| whole(os, x, libm::floor);
            -96 SPCeil(x: Ffp = D0) -> Bits = |os, x| whole(os, x, libm::ceil);
        }
    }
}

/// mathtrans.library
pub mod trans {
    use super::*;

    declare! {
        functions {
            -30 SPAtan(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::atan);
            -36 SPSin(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::sin);
            -42 SPCos(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::cos);
            -48 SPTan(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::tan);
            -54 SPSincos(x: Ffp = D0, cosine: Ptr<Bits> = D1) -> Bits = sine_and_cosine;
            -60 SPSinh(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::sinh);
            -66 SPCosh(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::cosh);
            -72 SPTanh(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::tanh);
            -78 SPExp(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::exp);
            -84 SPLog(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::log);
            -90 SPPow(base: Ffp = D0, exponent: Ffp = D1) -> Bits = power;
            -96 SPSqrt(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::sqrt);
            -102 SPTieee(x: Ffp = D0) -> Bits = |os, x: Ffp| round::<Single>(os, x.value());
            -108 SPFieee(x: Single = D0) -> Bits = |os, x: Single| round::<Ffp>(os, x.value());
            -114 SPAsin(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::asin);
            -120 SPAcos(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::acos);
            -126 SPLog10(x: Ffp = D0) -> Bits = |os, x| function(os, x, libm::log10);
        }
    }
}

const SIGN: u32 = 0x80;
const EXPONENT: u32 = 0x7F;
const EXCESS: i32 = 64;
const FRACTION_BITS: i32 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ffp(u32);

impl Layout for Ffp {
    const SIZE: u32 = 4;
}

impl Value for Ffp {
    fn from_raw(raw: u32) -> Self {
        Self(raw)
    }
    fn raw(self) -> u32 {
        self.0
    }
}

impl Describe for Ffp {
    fn describe(self, _os: &Context) -> String {
        format!("{:?}", self.value() as f32)
    }
}

impl Float for Ffp {
    fn value(self) -> f64 {
        let magnitude = libm::ldexp((self.0 >> 8).into(), (self.0 & EXPONENT) as i32 - EXCESS - FRACTION_BITS);
        match self.0 & (SIGN | EXPONENT) {
            0 => 0.0,
            SIGN.. => -magnitude,
            _ => magnitude,
        }
    }

    /// Halves round away from zero. There is no infinity, so what is too large becomes the largest number.
    fn nearest(value: f64) -> (Self, bool) {
        if value.is_nan() || value == 0.0 {
            return (Self(0), value.is_nan());
        }
        let (fraction, exponent) = libm::frexp(value.abs().min(f64::MAX));
        let fraction = libm::round(libm::ldexp(fraction, FRACTION_BITS)) as u32;
        let carry = fraction >> FRACTION_BITS;
        let sign = if value < 0.0 { SIGN } else { 0 };
        match u32::try_from(exponent + EXCESS + carry as i32) {
            Ok(0) | Err(_) => (Self(0), false),
            Ok(exponent @ ..=EXPONENT) => (Self(fraction >> carry << 8 | sign | exponent), false),
            Ok(_) => (Self(!SIGN | sign), true),
        }
    }

    fn deliver(self, _os: &mut Context) -> Bits {
        Bits(self.0)
    }

    fn store(self, os: &mut Context, at: Ptr<Bits>) {
        os.set(at, Bits(self.0));
    }
}

/// The result compares D1 with D0, but the condition codes compare D0 with D1.
fn compare_reversed(os: &mut Context, left: Ffp, right: Ffp) -> i32 {
    -compare(os, right.value(), left.value())
}

fn negate(os: &mut Context, x: Ffp) -> Bits {
    answer(os, if x.value() == 0.0 { x } else { Ffp(x.0 ^ SIGN) }, false)
}

/// The exponents are added before the product is normalised, so a result in the top power of two can overflow early.
fn multiply(os: &mut Context, a: Ffp, b: Ffp) -> Bits {
    let overflows = (a.0 & EXPONENT) + (b.0 & EXPONENT) > EXPONENT + EXCESS as u32;
    round::<Ffp>(os, a.value() * b.value() * if overflows { 2.0 } else { 1.0 })
}

/// Only a divisor whose low byte is clear is zero. Blitz Basic makes zeros with the sign set, and divides by them.
fn divide(os: &mut Context, a: Ffp, b: Ffp) -> Flow<Bits> {
    if b.0 & (SIGN | EXPONENT) == 0 {
        return Flow::Jump(Code::DivideByZero.address());
    }
    Flow::Done(binary(os, a, b, |a, b| if a == 0.0 { 0.0 } else { a / b }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_normal_number_survives_a_trip_through_a_double() {
        let mut random = fastrand::Rng::with_seed(1);
        for bits in std::iter::repeat_with(|| random.u32(1 << 31..)).filter(|bits| bits & EXPONENT != 0).take(10_000) {
            assert_eq!(Ffp::nearest(Ffp(bits).value()), (Ffp(bits), false));
        }
    }

    #[test]
    fn rounding_carries_into_the_exponent_and_saturates() {
        assert_eq!(Ffp::nearest(1.0 - 1e-9), (Ffp(0x8000_0041), false));
        assert_eq!(Ffp::nearest(-1e19), (Ffp(0xFFFF_FFFF), true));
        assert_eq!(Ffp::nearest(f64::INFINITY), (Ffp(0xFFFF_FF7F), true));
        assert_eq!(Ffp::nearest(1e-30), (Ffp(0), false));
    }
}
