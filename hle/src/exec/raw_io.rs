//! The debugging output on the serial port, which `kprintf` calls although the functions are private.

use spellbound_amiga::custom::int;
use spellbound_amiga::custom::ptr::{INTREQ, SERDAT, SERDATR, SERPER};

use crate::prelude::*;

declare! {
    functions {
        -114 Debug(flags: Bits = D0) -> () = debug;
        -504 RawIOInit() -> () = raw_io_init;
        -510 RawMayGetChar() -> i32 = raw_may_get_char;
        -516 RawPutChar(character: u8 = D0) -> () = raw_put_char;
    }
    steps {
        TransmitterPolled(characters: u16) -> () = transmit;
    }
}

/// In SERDATR: a byte has arrived.
const RBF: u16 = 1 << 14;
/// In SERDATR: there is room for a byte.
pub const TBE: u16 = 1 << 13;
const STOP_BIT: u16 = 0x100;
const BAUD: u64 = 9600;

/// Kickstart's debugger returns when no terminal answers it.
fn debug(os: &mut Context, _flags: Bits) {
    let caller = Some(os.state.shell.command.as_str()).filter(|name| !name.is_empty()).unwrap_or("the guest");
    os.notice(format!("{caller} called the ROM's serial debugger, to which nothing is attached"));
}

fn raw_io_init(os: &mut Context) {
    os.set(SERPER, (os.hardware.colour_clock() / BAUD - 1) as u16);
}

fn raw_may_get_char(os: &mut Context) -> i32 {
    let status = os.get(SERDATR);
    if status & RBF == 0 {
        return -1;
    }
    os.set(INTREQ, int::RBF);
    (status & 0xFF).into()
}

fn raw_put_char(os: &mut Context, character: u8) -> Flow<()> {
    transmit(os, if character == b'\n' { u16::from_le_bytes(*b"\r\n") } else { character.into() })
}

/// Sends the low byte first, and stops at a NUL.
fn transmit(os: &mut Context, mut characters: u16) -> Flow<()> {
    if characters != 0 && os.get(SERDATR) & TBE != 0 {
        os.set(SERDAT, STOP_BIT | characters & 0xFF);
        characters >>= 8;
    }
    if characters == 0 { Flow::Done(()) } else { Flow::pause(TransmitterPolled(characters)) }
}
