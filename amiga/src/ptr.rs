//! Typed pointers into guest memory.

use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::{Layout, Structure};

/// The 68000 and the 68EC020 have 24 address lines.
pub(crate) const ADDRESS_MASK: u32 = 0xFF_FFFF;

/// The address of a `T` in guest memory. Arithmetic wraps, as the CPU's does.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Ptr<T = u8>(u32, #[serde(skip)] PhantomData<fn() -> T>);

/// A BCPL pointer: an address divided by four.
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Bptr<T = u8>(u32, #[serde(skip)] PhantomData<fn() -> T>);

impl<T> Ptr<T> {
    /// Address zero.
    pub const NULL: Self = Self::at(0);

    /// A pointer to an address.
    pub const fn at(address: u32) -> Self {
        Self(address, PhantomData)
    }

    /// Where it points.
    pub const fn address(self) -> u32 {
        self.0
    }

    /// Whether it is zero.
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    /// Itself, unless it is null.
    pub fn non_null(self) -> Option<Self> {
        (self.0 != 0).then_some(self)
    }

    /// The same address as another type.
    pub fn cast<U>(self) -> Ptr<U> {
        Ptr::at(self.0)
    }

    /// The `U` that lies this many bytes higher.
    pub fn after<U>(self, bytes: u32) -> Ptr<U> {
        Ptr::at(self.0.wrapping_add(bytes))
    }

    /// The `U` that lies this many bytes lower.
    pub fn before<U>(self, bytes: u32) -> Ptr<U> {
        Ptr::at(self.0.wrapping_sub(bytes))
    }

    /// As a BCPL pointer. The address should be a multiple of four.
    pub fn bptr(self) -> Bptr<T> {
        Bptr(self.0 >> 2, PhantomData)
    }
}

impl<T: Layout> Ptr<T> {
    /// An element of the array that starts here.
    pub fn index(self, index: u32) -> Self {
        self.after(index.wrapping_mul(T::SIZE))
    }
}

impl<S: Structure> Deref for Ptr<S> {
    type Target = S;

    fn deref(&self) -> &S {
        S::ref_cast(&self.0)
    }
}

impl<T> Bptr<T> {
    /// Zero.
    pub const NULL: Self = Self(0, PhantomData);

    pub(crate) fn from_longs(longs: u32) -> Self {
        Self(longs, PhantomData)
    }

    pub(crate) fn longs(self) -> u32 {
        self.0
    }

    /// Whether it is zero.
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    /// The address that it stands for.
    pub fn ptr(self) -> Ptr<T> {
        Ptr::at(self.0 << 2)
    }
}

// Written out because `derive` would demand the same traits of `T`.
macro_rules! pointer_traits {
    ($($pointer:ident),*) => {$(
        impl<T> Clone for $pointer<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<T> Copy for $pointer<T> {}
        impl<T> Default for $pointer<T> {
            fn default() -> Self {
                Self::NULL
            }
        }
        impl<T> PartialEq for $pointer<T> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }
        impl<T> Eq for $pointer<T> {}
        impl<T> PartialOrd for $pointer<T> {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }
        impl<T> Ord for $pointer<T> {
            fn cmp(&self, other: &Self) -> Ordering {
                self.0.cmp(&other.0)
            }
        }
        impl<T> fmt::Debug for $pointer<T> {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "${:x}", self.0)
            }
        }
    )*};
}
pointer_traits!(Ptr, Bptr);
