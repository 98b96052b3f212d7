//! Reading typed values from guest memory.

use crate::{Bptr, Ptr, Text, Value};

/// A guest's address space.
pub trait GuestMemory {
    /// The byte at an address.
    fn read_u8(&self, address: u32) -> u8;

    /// The big-endian word at an address, which may be odd.
    fn read_u16(&self, address: u32) -> u16 {
        u16::from_be_bytes([self.read_u8(address), self.read_u8(address.wrapping_add(1))])
    }

    /// The value that a pointer points at.
    fn get<T: Value>(&self, at: Ptr<T>) -> T
    where
        Self: Sized,
    {
        let address = at.address();
        T::from_raw(match T::SIZE {
            1 => self.read_u8(address).into(),
            2 => self.read_u16(address).into(),
            _ => u32::from(self.read_u16(address)) << 16 | u32::from(self.read_u16(address.wrapping_add(2))),
        })
    }

    /// A C string without its terminator, cut at `max_len` bytes. NULL reads as empty.
    fn c_string(&self, Text(text): Text, max_len: u32) -> Vec<u8> {
        let len = if text.is_null() { 0 } else { max_len };
        (0..len).map(|i| self.read_u8(text.index(i).address())).take_while(|&byte| byte != 0).collect()
    }

    /// A BCPL string: a length byte, then the characters. NULL reads as empty.
    fn bstr(&self, string: Bptr) -> String {
        let byte = |index| self.read_u8(string.ptr().index(index).address());
        let len = if string.is_null() { 0 } else { byte(0) };
        (1..=len.into()).map(|i| char::from(byte(i))).collect()
    }
}

/// This makes [`GuestMemory::get`], which is generic, available on a trait object.
impl GuestMemory for &dyn GuestMemory {
    fn read_u8(&self, address: u32) -> u8 {
        (**self).read_u8(address)
    }

    fn read_u16(&self, address: u32) -> u16 {
        (**self).read_u16(address)
    }
}
