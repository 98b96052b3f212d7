//! Multiplication and division of longs. The remainder, or the high half of a product, comes back in D1.

use crate::prelude::*;
use crate::rom::Code;

declare! {
    functions {
        -138 SMult32(a: i32 = D0, b: i32 = D1) -> i32 = |_, a: i32, b| a.wrapping_mul(b);
        -144 UMult32(a: u32 = D0, b: u32 = D1) -> u32 = |_, a: u32, b| a.wrapping_mul(b);
        -150 SDivMod32(dividend: i32 = D0, divisor: i32 = D1) -> i32 = divide;
        -156 UDivMod32(dividend: u32 = D0, divisor: u32 = D1) -> u32 = divide;
        -198 SMult64(a: i32 = D0, b: i32 = D1) -> u32 = multiply;
        -204 UMult64(a: u32 = D0, b: u32 = D1) -> u32 = multiply;
    }
}

fn multiply<T: Into<i128>>(os: &mut Context, a: T, b: T) -> u32 {
    let product = a.into() * b.into();
    os.charge(if os.hardware.m68020 { 0 } else { 250 });
    os.set_reg(Reg::D1, (product >> 32) as u32);
    product as u32
}

fn divide<T: Value + Into<i64>>(os: &mut Context, dividend: T, divisor: T) -> Flow<T> {
    let (dividend, divisor) = (dividend.into(), divisor.into());
    if divisor == 0 {
        return Flow::Jump(Code::DivideByZero.address());
    }
    os.charge(if os.hardware.m68020 { 0 } else { 300 });
    os.set_reg(Reg::D1, (dividend % divisor) as u32);
    Flow::Done(T::from_raw((dividend / divisor) as u32))
}
