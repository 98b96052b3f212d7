//! The table of registers, and the behaviour that registers of several chips share.

pub(crate) use spellbound_amiga::custom::*;

/// Whether a register is one that only the AGA chips have.
pub(crate) fn needs_aga(register: u16) -> bool {
    matches!(register, BLTCON0L..=BLTSIZH | BPLCON3 | BPLCON4 | CLXCON2 | BPL7DAT | BPL8DAT | 0x1c0..)
}

/// The result of a write to a register with a [`SETCLR`] bit.
pub(crate) fn set_or_clear(old: u16, value: u16) -> u16 {
    if value & SETCLR != 0 { old | (value & !SETCLR) } else { old & !value }
}

/// Writes one half of a DMA pointer. The low half is the second register of the pair.
pub(crate) fn set_pointer_half(pointer: &mut u32, register: u16, value: u16) {
    *pointer = if register & 2 == 0 {
        (*pointer & 0xffff) | u32::from(value) << 16
    } else {
        (*pointer & 0xffff_0000) | u32::from(value & !1)
    };
}
