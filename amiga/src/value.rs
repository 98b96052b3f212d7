//! The values that fit in a register.

use crate::{Bptr, Layout, Ptr};

/// Anything that fits in a register.
pub trait Value: Layout + Copy {
    /// A value of fewer than four bytes takes the low bits.
    fn from_raw(raw: u32) -> Self;
    /// A signed number is extended.
    fn raw(self) -> u32;
}

/// Flags or a mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits(pub u32);

/// A truth value of dos.library, where true is −1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DosBool(pub bool);

/// The address of a NUL-terminated Latin-1 string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "STRPTR")]
pub struct Text(pub Ptr);

macro_rules! values {
    ($(
        $(impl<$generic:ident>)? [$size:literal] $type:ty: |$raw:pat_param| $from:expr, |$value:pat_param| $to:expr;
    )*) => {$(
        impl$(<$generic>)? Layout for $type {
            const SIZE: u32 = $size;
        }

        impl$(<$generic>)? Value for $type {
            #[inline]
            fn from_raw($raw: u32) -> Self {
                $from
            }

            #[inline]
            fn raw(self) -> u32 {
                let $value = self;
                $to
            }
        }
    )*};
}

values! {
    // The result of a function that returns nothing and leaves D0 alone.
    [0] (): |_| {}, |()| 0;
    [1] u8: |raw| raw as u8, |number| number.into();
    [1] i8: |raw| raw as i8, |number| number as u32;
    [2] u16: |raw| raw as u16, |number| number.into();
    [2] i16: |raw| raw as i16, |number| number as u32;
    [4] u32: |raw| raw, |number| number;
    [4] i32: |raw| raw as i32, |number| number as u32;
    [4] bool: |raw| raw != 0, |truth| truth.into();
    [4] DosBool: |raw| DosBool(raw != 0), |DosBool(truth)| u32::from(truth).wrapping_neg();
    [4] Bits: |raw| Bits(raw), |Bits(bits)| bits;
    [4] Text: |raw| Text(Ptr::at(raw)), |Text(pointer)| pointer.address();
    impl<T> [4] Ptr<T>: |raw| Ptr::at(raw), |pointer| pointer.address();
    impl<T> [4] Bptr<T>: |raw| Bptr::from_longs(raw), |pointer| pointer.longs();
}
