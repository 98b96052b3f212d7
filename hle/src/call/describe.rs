//! How the call trace shows an argument or a result.

use spellbound_amiga::{Bits, Bptr, DosBool, Ptr, Text, Value};

use crate::context::Context;

/// A value that a function can take or return. It is shown in hex unless it says otherwise.
pub trait Describe: Value {
    fn describe(self, _os: &Context) -> String {
        format!("${:x}", self.raw())
    }
}

impl Describe for () {}
impl Describe for Bits {}
impl<T> Describe for Ptr<T> {}
impl<T> Describe for Bptr<T> {}

macro_rules! displayed {
    ($($type:ty),*) => {$(
        impl Describe for $type {
            fn describe(self, _os: &Context) -> String {
                self.to_string()
            }
        }
    )*};
}
displayed!(bool, u8, i8, u16, i16, u32, i32);

impl Describe for DosBool {
    fn describe(self, _os: &Context) -> String {
        self.0.to_string()
    }
}

impl Describe for Text {
    fn describe(self, os: &Context) -> String {
        if self.0.is_null() { "NULL".into() } else { format!("{:?}", os.text(self)) }
    }
}

pub fn describe<T: Describe>(os: &Context, raw: u32) -> String {
    T::from_raw(raw).describe(os)
}
