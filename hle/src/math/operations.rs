//! What the three formats share: the operations, their condition codes and their cost.

use std::cmp::Ordering;

use crate::call::{NEGATIVE_FLAG, OVERFLOW_FLAG, ZERO_FLAG};
use crate::prelude::*;

/// Rough costs on a 68000 with no coprocessor, for a 32-bit format.
const BASIC_CLOCKS: u32 = 200;
const TRANSCENDENTAL_CLOCKS: u32 = 3000;

/// A number in one of the guest's formats.
pub trait Float: Copy {
    /// How many times slower than a 32-bit format it is.
    const COST: u32 = 1;
    fn value(self) -> f64;
    /// The nearest number, and whether the value was out of range or no number at all.
    fn nearest(value: f64) -> (Self, bool);
    /// Gives what D0 should hold, and fills any other register that a result takes.
    fn deliver(self, os: &mut Context) -> Bits;
    fn store(self, os: &mut Context, at: Ptr<Bits>);
}

fn charge<F: Float>(os: &Context, clocks: u32) {
    os.charge(clocks * F::COST / if os.hardware.m68020 { 4 } else { 1 });
}

fn flags(order: Option<Ordering>) -> u16 {
    match order {
        Some(Ordering::Less) => NEGATIVE_FLAG,
        Some(Ordering::Equal) => ZERO_FLAG,
        _ => 0,
    }
}

/// Returns a number, with the condition codes of a test of it.
pub fn answer<F: Float>(os: &mut Context, number: F, overflowed: bool) -> Bits {
    let overflow = if overflowed { OVERFLOW_FLAG } else { 0 };
    os.condition_codes = Some(flags(number.value().partial_cmp(&0.0)) | overflow);
    number.deliver(os)
}

pub fn round<F: Float>(os: &mut Context, value: f64) -> Bits {
    charge::<F>(os, BASIC_CLOCKS);
    let (number, overflowed) = F::nearest(value);
    answer(os, number, overflowed)
}

pub fn binary<F: Float>(os: &mut Context, a: F, b: F, operation: fn(f64, f64) -> f64) -> Bits {
    round::<F>(os, operation(a.value(), b.value()))
}

/// `Floor` or `Ceil`, whose zero is never negative.
pub fn whole<F: Float>(os: &mut Context, x: F, operation: fn(f64) -> f64) -> Bits {
    round::<F>(os, operation(x.value()) + 0.0)
}

pub fn function<F: Float>(os: &mut Context, x: F, function: fn(f64) -> f64) -> Bits {
    charge::<F>(os, TRANSCENDENTAL_CLOCKS);
    round::<F>(os, function(x.value()))
}

pub fn power<F: Float>(os: &mut Context, base: F, exponent: F) -> Bits {
    charge::<F>(os, 2 * TRANSCENDENTAL_CLOCKS);
    binary(os, base, exponent, libm::pow)
}

pub fn sine_and_cosine<F: Float>(os: &mut Context, x: F, cosine: Ptr<Bits>) -> Bits {
    F::nearest(libm::cos(x.value())).0.store(os, cosine);
    function(os, x, libm::sin)
}

/// Truncates, and gives the nearest integer if there is no room.
pub fn fix<F: Float>(os: &mut Context, x: F) -> i32 {
    let integer = x.value() as i32;
    let overflow = if f64::from(integer) == libm::trunc(x.value()) { 0 } else { OVERFLOW_FLAG };
    charge::<F>(os, BASIC_CLOCKS / 2);
    os.condition_codes = Some(flags(Some(integer.cmp(&0))) | overflow);
    integer
}

/// The condition codes are those of the result, so that a branch on them compares `a` with `b`.
pub fn compare(os: &mut Context, a: f64, b: f64) -> i32 {
    let order = a.partial_cmp(&b);
    os.condition_codes = Some(flags(order));
    order.map_or(1, |order| order as i32)
}
