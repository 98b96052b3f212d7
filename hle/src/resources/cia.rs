//! ciaa.resource and ciab.resource, which share out the five interrupts of each CIA.
//!
//! Reading a CIA's ICR clears it, so the resource keeps what has been read, and the mask, in its base.

use spellbound_amiga::cia::{CIAA_ICR, CIAB_ICR, CRA, ICR, SPACING, TALO};
use spellbound_amiga::custom::SETCLR;
use spellbound_amiga::custom::ptr::INTREQ;
use spellbound_amiga::exec::*;

use crate::devices::timer;
use crate::exec::interrupts::{self, INTB_EXTER, INTB_PORTS};
use crate::modules::{Module, resource};
use crate::prelude::*;

declare! {
    functions {
        -6 AddICRVector(cia: Ptr<CiaBase> = A6, bit: u16 = D0, interrupt: Ptr<Interrupt> = A1) -> Ptr<Interrupt>
            = add_icr_vector;
        -12 RemICRVector(cia: Ptr<CiaBase> = A6, bit: u16 = D0) -> () = rem_icr_vector;
        -18 AbleICR(cia: Ptr<CiaBase> = A6, mask: u8 = D0) -> u8 = able_icr;
        -24 SetICR(cia: Ptr<CiaBase> = A6, mask: u8 = D0) -> u8 = set_icr;
    }
}

mod server {
    use super::*;

    declare! {
        routines of CIAA {
            0 CiaServer(cia: Ptr<CiaBase> = A1) -> bool = serve;
        }
        steps {
            IcrHandlerReturned(cia: Ptr<CiaBase>) -> bool = call_next_handler;
        }
    }
}

pub static CIAA: Module = Module {
    version: 39,
    base_size: CiaBase::SIZE,
    parts: &[&[ENTRIES, server::ENTRIES]],
    init: |os, base| init(os, base.cast(), CIAA_ICR, INTB_PORTS),
    ..resource(13, "ciaa.resource", "")
};

pub static CIAB: Module = Module {
    version: 39,
    base_size: CiaBase::SIZE,
    parts: &[&[ENTRIES]],
    init: |os, base| init(os, base.cast(), CIAB_ICR, INTB_EXTER),
    ..resource(14, "ciab.resource", "")
};

pub const CIAICRB_TA: u16 = 0;
pub const CIAICRB_TB: u16 = 1;
const SOURCES: u16 = 5;
const ALL_SOURCES: u8 = (1 << SOURCES) - 1;
const CIAICRF_SETCLR: u8 = 0x80;
pub const CIACRF_START: u8 = 0x01;
/// The timer stops when it runs out, and writing its high byte starts it.
pub const CIACRF_ONE_SHOT: u8 = 0x08;
pub const CIACRF_LOAD: u8 = 0x10;
pub const CIACRAF_SPMODE: u8 = 0x40;
pub const CIACRBF_ALARM: u8 = 0x80;

layout! {
    /// This structure is private, but programs that take over a timer read and write it.
    CiaBase[124] {
        0 library: Library,
        34 chip: Ptr,
        38 request: u16,
        40 enabled: u8,
        41 active: u8,
        42 server: Interrupt,
        64 vectors: IntVector,
    }
}

fn init(os: &mut Context, cia: Ptr<CiaBase>, icr: Ptr, number: u32) -> Result<()> {
    os.set(cia.chip(), icr.before(u32::from(ICR) * SPACING));
    os.set(cia.request(), 1 << number);
    let server = cia.server();
    os.set(server.node().kind(), NT_INTERRUPT);
    os.set(server.node().pri(), 120);
    os.set(server.node().name(), os.get(cia.library().node().name()));
    os.set(server.code(), server::CiaServer.address());
    os.set(server.data(), cia.cast());
    interrupts::add_int_server(os, number, server)
}

/// One of the chip's sixteen registers.
pub fn register(os: &Context, cia: Ptr<CiaBase>, number: u8) -> Ptr {
    os.get(cia.chip()).index(u32::from(number) * SPACING)
}

/// Writes the control register of timer A (0) or B (1). The bit for the serial port or the alarm is kept.
pub fn set_timer_mode(os: &mut Context, cia: Ptr<CiaBase>, timer: u8, mode: u8) {
    let (control, kept) = (register(os, cia, CRA + timer), [CIACRAF_SPMODE, CIACRBF_ALARM][usize::from(timer)]);
    os.set(control, os.get(control) & kept | mode);
}

/// Writes the latch of timer A (0) or B (1), low byte first.
pub fn set_timer_latch(os: &mut Context, cia: Ptr<CiaBase>, timer: u8, count: u16) {
    for (number, byte) in (TALO + 2 * timer..).zip(count.to_le_bytes()) {
        os.set(register(os, cia, number), byte);
    }
}

fn vector(cia: Ptr<CiaBase>, bit: u16) -> Result<Ptr<IntVector>> {
    match bit as u8 as u16 {
        bit @ ..SOURCES => Ok(cia.vectors().index(bit.into())),
        _ => Err(Fault::misuse(format!("a CIA has no interrupt {bit}"))),
    }
}

/// Who has one of the interrupts, or NULL.
pub fn owner(os: &Context, cia: Ptr<CiaBase>, bit: u16) -> Result<Ptr<Interrupt>> {
    Ok(os.get(vector(cia, bit)?.node()))
}

/// Gives NULL, or the owner if the interrupt is taken.
pub fn add_icr_vector(
    os: &mut Context,
    cia: Ptr<CiaBase>,
    bit: u16,
    interrupt: Ptr<Interrupt>,
) -> Result<Ptr<Interrupt>> {
    let vector = vector(cia, bit)?;
    timer::yield_timer(os, cia, bit & 7)?;
    if let Some(owner) = os.get(vector.node()).non_null() {
        return Ok(owner);
    }
    os.set(vector.node(), interrupt);
    os.set(vector.code(), os.get(interrupt.code()));
    os.set(vector.data(), os.get(interrupt.data()));
    able_icr(os, cia, CIAICRF_SETCLR | 1 << (bit & 7));
    Ok(Ptr::NULL)
}

pub fn rem_icr_vector(os: &mut Context, cia: Ptr<CiaBase>, bit: u16) -> Result<()> {
    os.clear(vector(cia, bit)?, IntVector::SIZE);
    able_icr(os, cia, 1 << (bit & 7));
    Ok(())
}

/// Sets or clears bits as a write to the ICR does, and gives the old ones.
fn change(os: &mut Context, cia: Ptr<CiaBase>, bits: Ptr<u8>, mask: u8) -> u8 {
    let old = os.get(bits);
    os.set(bits, if mask & CIAICRF_SETCLR != 0 { old | mask & ALL_SOURCES } else { old & !mask });
    if os.get(cia.active()) & os.get(cia.enabled()) != 0 {
        os.set(INTREQ, SETCLR | os.get(cia.request()));
    }
    old
}

pub fn able_icr(os: &mut Context, cia: Ptr<CiaBase>, mask: u8) -> u8 {
    os.set(register(os, cia, ICR), mask);
    change(os, cia, cia.enabled(), mask)
}

/// Masks or unmasks a source in the chip, while it stays enabled in the base. Interrupts that it raised while masked
/// are lost.
pub fn mute(os: &mut Context, cia: Ptr<CiaBase>, bit: u16, is_muted: bool) {
    let source = 1 << (bit & 7);
    if !is_muted {
        set_icr(os, cia, source);
    }
    os.set(register(os, cia, ICR), if is_muted { source } else { CIAICRF_SETCLR | os.get(cia.enabled()) & source });
}

pub fn set_icr(os: &mut Context, cia: Ptr<CiaBase>, mask: u8) -> u8 {
    sample(os, cia);
    change(os, cia, cia.active(), mask)
}

fn sample(os: &mut Context, cia: Ptr<CiaBase>) {
    os.set_bits(cia.active(), os.get(register(os, cia, ICR)) & ALL_SOURCES);
}

fn serve(os: &mut Context, cia: Ptr<CiaBase>) -> Flow<bool> {
    sample(os, cia);
    call_next_handler(os, cia)
}

/// The server never ends the chain, because other hardware shares the CIAs' interrupt lines.
fn call_next_handler(os: &mut Context, cia: Ptr<CiaBase>) -> Flow<bool> {
    let due = os.get(cia.active()) & os.get(cia.enabled());
    for bit in (0..SOURCES).filter(|bit| due & 1 << bit != 0) {
        os.clear_bits(cia.active(), 1 << bit);
        let vector = cia.vectors().index(bit.into());
        if let Some(code) = os.get(vector.code()).non_null() {
            let call = interrupts::interrupt_call(os, code, os.get(vector.data()));
            return Flow::call(call, server::IcrHandlerReturned(cia));
        }
    }
    Flow::Done(false)
}
