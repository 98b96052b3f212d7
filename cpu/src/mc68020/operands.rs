//! The 68020's operands as bus cycles. One that is not aligned to its size goes as aligned bytes and words.
//!
//! A 32-bit port moves all the pieces that lie in one long in a single cycle. The manual's times do not allow for the
//! other cycles, so they come on top.

use m68k::Size;

use crate::bus::{ADDRESS_MASK, Bus};

#[inline(always)]
pub fn read<B: Bus>(bus: &mut B, size: Size, address: u32) -> u32 {
    match size {
        Size::Byte => bus.read_byte(address & ADDRESS_MASK).into(),
        Size::Word if address & 1 == 0 => bus.read_word(address & ADDRESS_MASK).into(),
        Size::Long if address & 3 == 0 => bus.read_long(address & ADDRESS_MASK),
        _ => read_misaligned(bus, address, size.bytes()),
    }
}

#[inline(always)]
pub fn write<B: Bus>(bus: &mut B, size: Size, address: u32, value: u32) {
    match size {
        Size::Byte => bus.write_byte(address & ADDRESS_MASK, value as u8),
        Size::Word if address & 1 == 0 => bus.write_word(address & ADDRESS_MASK, value as u16),
        Size::Long if address & 3 == 0 => bus.write_long(address & ADDRESS_MASK, value),
        _ => write_misaligned(bus, address, size.bytes(), value),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Word,
    Byte,
    /// A byte that needs no cycle of its own.
    Joined,
}

/// Calls `access` with each piece, its address, and how many bits of the operand follow it.
#[inline(always)]
fn pieces<B: Bus>(bus: &mut B, start: u32, bytes: u32, mut access: impl FnMut(&mut B, Piece, u32, u32)) {
    let mut done = 0;
    while done < bytes {
        let address = start.wrapping_add(done) & ADDRESS_MASK;
        let piece = if done != 0 && address & 3 != 0 && bus.is_32_bit_port(address) {
            Piece::Joined
        } else if address & 1 == 0 && bytes - done >= 2 {
            Piece::Word
        } else {
            Piece::Byte
        };
        done += if piece == Piece::Word { 2 } else { 1 };
        access(bus, piece, address, 8 * (bytes - done));
    }
}

#[inline(never)]
pub fn read_misaligned<B: Bus>(bus: &mut B, address: u32, bytes: u32) -> u32 {
    let mut value = 0;
    pieces(bus, address, bytes, |bus, piece, address, shift| {
        value |= match piece {
            Piece::Word => u32::from(bus.read_word(address)),
            Piece::Byte => bus.read_byte(address).into(),
            Piece::Joined => bus.read_joined(address).into(),
        } << shift;
    });
    value
}

#[inline(never)]
pub fn write_misaligned<B: Bus>(bus: &mut B, address: u32, bytes: u32, value: u32) {
    pieces(bus, address, bytes, |bus, piece, address, shift| match piece {
        Piece::Word => bus.write_word(address, (value >> shift) as u16),
        Piece::Byte => bus.write_byte(address, (value >> shift) as u8),
        Piece::Joined => bus.write_joined(address, (value >> shift) as u8),
    });
}
