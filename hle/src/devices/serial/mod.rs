//! serial.device, on the built-in port.

mod types;
mod uart;

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use spellbound_amiga::cia::{CIAB_DDRA, CIAB_PRA};
use spellbound_amiga::custom::SETCLR;
use spellbound_amiga::custom::ptr::{INTENA, INTREQ};
use spellbound_amiga::exec::*;
use types::*;
use uart::{INTB_RBF, INTB_TBE};

use super::request_queue::Queue;
use super::{new_interrupt, request_queue};
use crate::exec::interrupts::{self, INTB_VERTB};
use crate::exec::{io, memory, rom_device, rom_modules};
use crate::modules::{Module, Start, device};
use crate::prelude::*;
use crate::resources::misc;

declare! {
    functions {
        -6 Open(request: Ptr<IOExtSer> = A1, unit: u32 = D0) -> () = open;
        -12 Close(request: Ptr<IOStdReq> = A1) -> Bptr = close;
        -30 BeginIO(request: Ptr<IOExtSer> = A1) -> () = begin_io;
        -36 AbortIO(request: Ptr<IOStdReq> = A1) -> i32 = abort_io;
    }
    steps {
        SerialDrained(request: Ptr<IOStdReq>) -> Bptr = close;
    }
}

pub static SERIAL: Module = Module {
    base_size: SerialBase::SIZE,
    start: Start::Disk,
    init,
    ..device(43, "serial.device", 1, &[&[rom_device::ENTRIES, ENTRIES, uart::ENTRIES]])
};

/// `MR_SERIALPORT` and `MR_SERIALBITS`.
const MISC_UNITS: [u32; 2] = [0, 1];
/// In CIA-B's port A, where they are active when low.
const DTR_AND_RTS: u8 = 0xC0;
const STATUS_LINES: u8 = 0xFC;
const INTERRUPTS: u16 = 1 << INTB_TBE | 1 << INTB_RBF;

const BAUD_RATES: RangeInclusive<u32> = 112..=292_000;
const MIN_BUFFER: u32 = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    readers: Queue,
    /// Writes, and the breaks that take their turn among them.
    writers: Queue,
    received: VecDeque<u8>,
    /// An xON or xOFF that goes out ahead of the writes.
    flow_control: Option<u8>,
    /// The colour clock at which the present break ends.
    break_ends: Option<u64>,
    /// The high byte of `io_Status`.
    status: u16,
    /// What the two interrupt vectors had before the device was opened.
    old_handlers: [Ptr<Interrupt>; 2],
}

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut os.state.devices.serial
}

fn base(os: &Context) -> Ptr<SerialBase> {
    os.base(&SERIAL).cast()
}

fn parameters(os: &Context) -> Ptr<Parameters> {
    base(os).parameters()
}

fn copy_parameters(os: &mut Context, from: Ptr<Parameters>, to: Ptr<Parameters>) -> Result<()> {
    os.read_block(from.cast(), Parameters::SIZE).map(|bytes| os.write_block(to.cast(), &bytes))
}

fn init(os: &mut Context, _: Ptr<Library>) -> Result<()> {
    for (routine, index) in
        [&uart::TransmitBufferEmpty, &uart::ReceiveBufferFull, &uart::SerialVerticalBlank].iter().zip(0..)
    {
        let interrupt = new_interrupt(os, &SERIAL, routine.address(), Ptr::NULL)?;
        os.set(base(os).interrupts().index(index), interrupt);
    }
    set_defaults(os);
    Ok(())
}

/// Sets the default preferences: 9,600 baud, eight bits, no parity, one stop bit, and xON and xOFF.
fn set_defaults(os: &mut Context) {
    let set = parameters(os);
    let sharing = os.get(set.ser_flags()) & SERF_SHARED;
    os.clear(set, Parameters::SIZE);
    os.write_block(set.x_on(), &[0x11, 0x13]);
    os.set(set.r_buf_len(), 512);
    os.set(set.baud(), 9600);
    os.set(set.brk_time(), 250_000);
    os.write_block(set.read_len(), &[8, 8, 1, sharing]);
}

/// Takes the flags that only `OpenDevice` sets from `opening`, and the others from `rest`.
fn set_flags(os: &mut Context, opening: u8, rest: u8) {
    os.set(parameters(os).ser_flags(), opening & SERF_SHARED | rest & !SERF_SHARED);
}

fn open(os: &mut Context, request: Ptr<IOExtSer>, unit: u32) -> Result<()> {
    let (flags, wanted) = (os.get(parameters(os).ser_flags()), os.get(request.parameters().ser_flags()));
    let is_first = os.get(os.base(&SERIAL).open_count()) == 0;
    // Unit 1 is the built-in port by its own number, and unit 0 the default port.
    if unit > 1 {
        io::refuse(os, request, IOERR_OPENFAIL);
    } else if if is_first { take_port(os)? } else { flags & wanted & SERF_SHARED != 0 } {
        if is_first {
            set_flags(os, wanted, flags & !SERF_7WIRE | wanted & (SERF_7WIRE | SERF_XDISABLED));
        }
        copy_parameters(os, parameters(os), request.parameters())?;
        os.set_bits(request.parameters().ser_flags(), wanted & (SERF_EOFMODE | SERF_QUEUEDBRK));
        io::opened(os, request, Ptr::<Unit>::NULL);
    } else {
        io::refuse(os, request, SERERR_DEV_BUSY);
    }
    Ok(())
}

/// Allocates the port from misc.resource, and says whether that succeeded.
fn take_port(os: &mut Context) -> Result<bool> {
    rom_modules::start(os, &misc::MISC)?;
    let name = os.get(os.base(&SERIAL).node().name());
    for (taken, unit) in MISC_UNITS.into_iter().enumerate() {
        if !misc::alloc_misc_resource(os, unit, name)?.0.is_null() {
            return MISC_UNITS[..taken].iter().try_for_each(|&unit| misc::free_misc_resource(os, unit)).map(|()| false);
        }
    }
    let [transmit, receive, timer] = [0, 1, 2].map(|index| os.get(base(os).interrupts().index(index)));
    let old_handlers =
        [interrupts::set_int_vector(os, INTB_TBE, transmit)?, interrupts::set_int_vector(os, INTB_RBF, receive)?];
    *state(os) = State { old_handlers, ..State::default() };
    interrupts::add_int_server(os, INTB_VERTB, timer)?;
    uart::set_speed(os);
    os.set_bits(CIAB_DDRA, DTR_AND_RTS);
    os.clear_bits(CIAB_PRA, DTR_AND_RTS);
    os.set(INTREQ, INTERRUPTS);
    os.set(INTENA, SETCLR | INTERRUPTS);
    Ok(true)
}

/// The last `CloseDevice` waits until the last character has been sent, so that it is not cut off.
fn close(os: &mut Context, request: Ptr<IOStdReq>) -> Result<Flow<Bptr>> {
    state(os).readers.remove(request);
    state(os).writers.remove(request);
    if os.get(os.base(&SERIAL).open_count()) == 1 {
        os.set(INTENA, INTERRUPTS);
        if !uart::is_idle(os) {
            return Ok(Flow::pause(SerialDrained(request)));
        }
        uart::end_break(os);
        let [transmit, receive] = std::mem::take(state(os)).old_handlers;
        interrupts::set_int_vector(os, INTB_TBE, transmit)?;
        interrupts::set_int_vector(os, INTB_RBF, receive)?;
        interrupts::rem_int_server(os, INTB_VERTB, os.get(base(os).interrupts().index(2)))?;
        os.set_bits(CIAB_PRA, DTR_AND_RTS);
        MISC_UNITS.into_iter().try_for_each(|unit| misc::free_misc_resource(os, unit))?;
    }
    Ok(Flow::Done(io::closed(os, request)))
}

fn begin_io(os: &mut Context, extended: Ptr<IOExtSer>) -> Result<()> {
    let (request, mut error) = (extended.io(), 0);
    let is_queued_break = os.get(extended.parameters().ser_flags()) & SERF_QUEUEDBRK != 0;
    match io::accept(os, request) {
        CMD_READ => {
            os.set(request.actual(), 0);
            let length = os.get(request.length()) as usize;
            if state(os).readers.first().is_some() || state(os).received.len() < length {
                io::defer(os, request);
            }
            state(os).readers.push(request);
            return uart::deliver(os);
        }
        SDCMD_BREAK if !is_queued_break => uart::start_break(os),
        CMD_WRITE | SDCMD_BREAK => {
            os.set(request.actual(), 0);
            io::defer(os, request);
            state(os).writers.push(request);
            return uart::transmit(os);
        }
        SDCMD_QUERY => {
            let (status, unread) = (state(os).status, state(os).received.len());
            state(os).status &= !(IO_STATF_WROTEBREAK | IO_STATF_OVERRUN);
            os.set(extended.status(), status | u16::from(os.get(CIAB_PRA) & STATUS_LINES));
            os.set(request.actual(), unread as u32);
        }
        SDCMD_SETPARAMS => error = set_parameters(os, extended.parameters())?,
        CMD_CLEAR => state(os).received.clear(),
        command @ (CMD_STOP | CMD_START) => pause(os, command == CMD_STOP)?,
        CMD_FLUSH => {
            // The first of each queue is active, and is left alone.
            let State { readers, writers, .. } = state(os);
            let queued = [readers, writers].map(|queue| queue.all().into_iter().skip(1));
            queued.into_iter().flatten().try_for_each(|request| abort_io(os, request).map(drop))?;
        }
        CMD_RESET => reset(os, extended)?,
        _ => error = IOERR_NOCMD,
    }
    io::complete(os, request, error)
}

fn pause(os: &mut Context, is_stopped: bool) -> Result<()> {
    const STOPPED: u16 = IO_STATF_XOFFREAD | IO_STATF_XOFFWRITE;
    let character = os.get(if is_stopped { parameters(os).x_off() } else { parameters(os).x_on() });
    state(os).flow_control = uart::uses_x_off(os).then_some(character);
    state(os).status = state(os).status & !STOPPED | if is_stopped { STOPPED } else { 0 };
    uart::transmit(os)
}

fn reset(os: &mut Context, request: Ptr<IOExtSer>) -> Result<()> {
    uart::end_break(os);
    let State { readers, writers, old_handlers, .. } = std::mem::take(state(os));
    state(os).old_handlers = old_handlers;
    request_queue::complete_all(os, [readers.all(), writers.all()].concat(), IOERR_ABORTED)?;
    set_defaults(os);
    uart::set_speed(os);
    copy_parameters(os, parameters(os), request.parameters())
}

/// Carries out `SDCMD_SETPARAMS`, and gives `io_Error`.
fn set_parameters(os: &mut Context, new: Ptr<Parameters>) -> Result<i8> {
    let (old_flags, mut flags) = (os.get(parameters(os).ser_flags()), os.get(new.ser_flags()));
    let (buffer, old_buffer) = (os.get(new.r_buf_len()), os.get(parameters(os).r_buf_len()));
    let has_valid_lengths = [new.read_len(), new.write_len()].iter().all(|&bits| (1..=8).contains(&os.get(bits)));
    if state(os).readers.first().is_some() || state(os).writers.first().is_some() {
        set_flags(os, old_flags, old_flags & !SERF_XDISABLED | flags & SERF_XDISABLED);
        return Ok(SERERR_DEV_BUSY);
    } else if !BAUD_RATES.contains(&os.get(new.baud())) {
        return Ok(SERERR_BAUD_MISMATCH);
    } else if !has_valid_lengths || os.get(new.stop_bits()) > 2 || buffer < MIN_BUFFER {
        return Ok(SERERR_INV_PARAM);
    } else if buffer > old_buffer && buffer > memory::avail_mem(os, Bits(MEMF_LARGEST))? {
        return Ok(SERERR_BUF_ERR);
    } else if buffer != old_buffer {
        state(os).received.clear();
    }
    flags |= if flags & SERF_RAD_BOOGIE != 0 { SERF_XDISABLED } else { 0 };
    flags |= if os.get(new.ext_flags()) & SEXTF_MSPON != 0 { SERF_PARTY_ON } else { 0 };
    os.set(new.ser_flags(), flags);
    copy_parameters(os, new, parameters(os))?;
    set_flags(os, old_flags, flags);
    uart::set_speed(os);
    Ok(0)
}

fn abort_io(os: &mut Context, request: Ptr<IOStdReq>) -> Result<i32> {
    if state(os).writers.first() == Some(request) && os.get(request.command()) == SDCMD_BREAK {
        uart::end_break(os);
    }
    let was_held = state(os).readers.remove(request) | state(os).writers.remove(request);
    if was_held {
        os.set_bits(request.flags(), IOSERF_ABORT);
    }
    let result = request_queue::aborted(os, request, was_held)?;
    uart::transmit(os).map(|()| result)
}
