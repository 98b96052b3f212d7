//! Moving characters through Paula's UART, in its interrupts.

use spellbound_amiga::custom::ptr::{ADKCON, INTREQ, SERDAT, SERDATR, SERPER};
use spellbound_amiga::custom::{SETCLR, int};
use spellbound_amiga::exec::{CMD_WRITE, IOStdReq};

use super::types::*;
use super::{SERIAL, parameters, state};
use crate::devices::timer::clock::MICROS;
use crate::exec::io;
use crate::exec::raw_io::TBE;
use crate::prelude::*;

declare! {
    routines of SERIAL {
        0 TransmitBufferEmpty() -> () = transmit_buffer_empty;
        1 ReceiveBufferFull() -> () = receive_buffer_full;
        2 SerialVerticalBlank() -> bool = vertical_blank;
    }
}

pub const INTB_TBE: u32 = int::TBE.ilog2();
pub const INTB_RBF: u32 = int::RBF.ilog2();
const UARTBRK: u16 = 1 << 11;
/// In SERDATR: a character came before the last one was taken.
const OVRUN: u16 = 1 << 15;
/// In SERDATR: the last bit has left.
const TSRE: u16 = 1 << 12;
/// In SERPER: nine bits are received.
const LONG: u16 = 1 << 15;
const TERMINATORS: u32 = 8;

pub fn set_speed(os: &mut Context) {
    let set = parameters(os);
    let period = (os.hardware.colour_clock() / u64::from(os.get(set.baud()).max(1))).saturating_sub(1);
    let is_long = os.get(set.read_len()) == 8 && os.get(set.ser_flags()) & SERF_PARTY_ON != 0;
    os.set(SERPER, period.min(u64::from(!LONG)) as u16 | if is_long { LONG } else { 0 });
}

pub fn is_idle(os: &Context) -> bool {
    os.get(SERDATR) & TSRE != 0
}

pub fn uses_x_off(os: &Context) -> bool {
    os.get(parameters(os).ser_flags()) & SERF_XDISABLED == 0
}

/// The word for SERDAT: the data, then the parity bit if there is one, and then the stop bits.
fn frame(os: &Context, character: u8) -> u16 {
    let set = parameters(os);
    let (flags, ext_flags, bits) = (os.get(set.ser_flags()), os.get(set.ext_flags()), os.get(set.write_len()).min(8));
    let data = u16::from(character) & !(u16::MAX << bits);
    let stop = if os.get(set.stop_bits()) == 2 { 0b11 } else { 0b1 };
    let parity = match ext_flags & SEXTF_MSPON {
        0 => (data.count_ones() % 2 == 1) != (flags & SERF_PARTY_ODD != 0),
        _ => ext_flags & SEXTF_MARK != 0,
    };
    data | if flags & SERF_PARTY_ON != 0 { stop << 1 | u16::from(parity) } else { stop } << bits
}

fn transmit_buffer_empty(os: &mut Context) -> Result<()> {
    os.set(INTREQ, 1 << INTB_TBE);
    transmit(os)
}

/// Gives the UART its next character if it has room, and completes each write whose last character it has taken.
pub fn transmit(os: &mut Context) -> Result<()> {
    while os.get(SERDATR) & TBE != 0 && state(os).break_ends.is_none() {
        if let Some(character) = state(os).flow_control.take() {
            os.set(SERDAT, 0x100 | u16::from(character));
            break;
        }
        let is_held = state(os).status & IO_STATF_XOFFWRITE != 0;
        let Some(request) = state(os).writers.first().filter(|_| !is_held) else { break };
        if os.get(request.command()) != CMD_WRITE {
            start_break(os);
            break;
        }
        let (sent, length) = (os.get(request.actual()), os.get(request.length()));
        let character = os.get(os.get(request.data()).index(sent));
        if sent < length && (length != u32::MAX || character != 0) {
            os.set(SERDAT, frame(os, character));
            os.set(request.actual(), sent + 1);
            state(os).status &= !IO_STATF_WROTEBREAK;
            break;
        }
        state(os).writers.pop();
        io::complete(os, request, 0)?;
    }
    Ok(())
}

pub fn start_break(os: &mut Context) {
    let duration = u64::from(os.get(parameters(os).brk_time())) * os.hardware.colour_clock() / MICROS;
    state(os).break_ends = Some(os.now() + duration);
    state(os).status |= IO_STATF_WROTEBREAK;
    os.set(ADKCON, SETCLR | UARTBRK);
}

pub fn end_break(os: &mut Context) {
    state(os).break_ends = None;
    os.set(ADKCON, UARTBRK);
}

fn vertical_blank(os: &mut Context) -> Result<bool> {
    let now = os.now();
    if state(os).break_ends.is_some_and(|end| end <= now) {
        end_break(os);
        if let Some(request) = state(os).writers.first().filter(|request| os.get(request.command()) != CMD_WRITE) {
            state(os).writers.pop();
            io::complete(os, request, 0)?;
        }
        transmit(os)?;
    }
    Ok(false)
}

fn receive_buffer_full(os: &mut Context) -> Result<()> {
    let (word, set) = (os.get(SERDATR), parameters(os));
    os.set(INTREQ, 1 << INTB_RBF);
    let character = (word & !(u16::MAX << os.get(set.read_len()).min(8))) as u8;
    let capacity = os.get(set.r_buf_len()) as usize;
    if uses_x_off(os) && character == os.get(set.x_off()) {
        state(os).status |= IO_STATF_XOFFWRITE;
    } else if uses_x_off(os) && character == os.get(set.x_on()) {
        state(os).status &= !IO_STATF_XOFFWRITE;
        transmit(os)?;
    } else if state(os).received.len() < capacity {
        state(os).received.push_back(character);
    }
    if word & OVRUN != 0 {
        state(os).status |= IO_STATF_OVERRUN;
    }
    deliver(os)
}

/// Passes what has been received on to the reads.
pub fn deliver(os: &mut Context) -> Result<()> {
    while let Some(request) = state(os).readers.first() {
        if !fill(os, request) {
            break;
        }
        state(os).readers.pop();
        io::complete(os, request, 0)?;
    }
    Ok(())
}

/// Says whether the read is over.
fn fill(os: &mut Context, request: Ptr<IOStdReq>) -> bool {
    let has_terminators = os.get(request.cast::<IOExtSer>().parameters().ser_flags()) & SERF_EOFMODE != 0;
    while os.get(request.actual()) < os.get(request.length()) {
        let Some(character) = state(os).received.pop_front() else { return false };
        os.set(os.get(request.data()).index(os.get(request.actual())), character);
        os.add(request.actual(), 1);
        if has_terminators && (0..TERMINATORS).any(|i| os.get(parameters(os).term_array().index(i)) == character) {
            break;
        }
    }
    true
}
