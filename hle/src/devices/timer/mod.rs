//! timer.device.
//!
//! The precise units are woken by one of CIA-A's timers. With no request to time it counts freely, since programs take
//! random numbers from it, but it does not interrupt. As in Kickstart, the device moves to the other timer when a
//! program asks for the one that it has, and leaves CIA-B alone.

pub mod clock;

use spellbound_amiga::exec::*;

use self::clock::TimeVal;
use crate::exec::interrupts::INTB_VERTB;
use crate::exec::{interrupts, io, rom_device};
use crate::modules::{Module, device};
use crate::prelude::*;
use crate::resources::cia;
use crate::resources::cia::{CIAA, CIAICRB_TA, CIAICRB_TB, CiaBase};

declare! {
    functions {
        -6 Open(request: Ptr<TimeRequest> = A1, unit: u32 = D0) -> () = open;
        -12 Close(request: Ptr<TimeRequest> = A1) -> Bptr = close;
        -30 BeginIO(request: Ptr<TimeRequest> = A1) -> () = begin_io;
        -36 AbortIO(request: Ptr<TimeRequest> = A1) -> i32 = abort_io;
    }
    routines of TIMER {
        0 TimerRanOut() -> bool = |os| reply_to_due(os, false);
        1 TimerVerticalBlank() -> bool = |os| reply_to_due(os, true);
    }
}

pub static TIMER: Module = Module {
    version: 39,
    base_size: TimerBase::SIZE,
    init,
    ..device(17, "timer.device", 4, &[&[rom_device::ENTRIES, ENTRIES, clock::ENTRIES]])
};

const UNIT_MICROHZ: u32 = 0;
const UNIT_VBLANK: u32 = 1;
const UNIT_ECLOCK: u32 = 2;
const UNIT_WAITUNTIL: u32 = 3;
const UNIT_WAITECLOCK: u32 = 4;
const UNITS: u32 = 5;

const TR_ADDREQUEST: u16 = CMD_NONSTD;
const TR_GETSYSTIME: u16 = CMD_NONSTD + 1;
const TR_SETSYSTIME: u16 = CMD_NONSTD + 2;

layout! {
    TimeRequest[40] {
        0 request: IORequest,
        32 time: TimeVal,
    }

    TimerBase[246] {
        0 library: Library,
        34 interrupt: Interrupt,
        56 units: Unit,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The ICR bit of the timer in use.
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    timer: u16,
    /// Whether the timer was last set to count freely, and so needs no more attention.
    #[serde(default)]
    is_free_running: bool,
    pending: Vec<(Due, Ptr<TimeRequest>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Due {
    AtEClock(u64),
    BlankAfterEClock(u64),
    BlankAfterSystemTime(u64),
}

fn base(os: &Context) -> Ptr<TimerBase> {
    os.base(&TIMER).cast()
}

fn ciaa(os: &Context) -> Ptr<CiaBase> {
    os.base(&CIAA).cast()
}

fn init(os: &mut Context, library: Ptr<Library>) -> Result<()> {
    let interrupt = base(os).interrupt();
    os.set(interrupt.node().kind(), NT_INTERRUPT);
    os.set(interrupt.node().name(), os.get(library.node().name()));
    os.set(interrupt.code(), TimerRanOut.address());
    take_timer(os, CIAICRB_TB)?;
    // This server runs first, because a program's server may end the chain.
    interrupts::add_own_server(os, INTB_VERTB, i8::MAX, TimerVerticalBlank.address(), Ptr::NULL)
}

fn take_timer(os: &mut Context, timer: u16) -> Result<()> {
    cia::add_icr_vector(os, ciaa(os), timer, base(os).interrupt())?;
    (os.state.resources.timer.timer, os.state.resources.timer.is_free_running) = (timer, false);
    start_timer(os);
    Ok(())
}

/// Moves to CIA-A's other timer if a program asks for the interrupt of the one in use, and the other is free.
pub fn yield_timer(os: &mut Context, cia: Ptr<CiaBase>, bit: u16) -> Result<()> {
    let other = if bit == CIAICRB_TA { CIAICRB_TB } else { CIAICRB_TA };
    if cia::owner(os, cia, bit)? != base(os).interrupt() || !cia::owner(os, cia, other)?.is_null() {
        return Ok(());
    }
    stop_timer(os);
    cia::rem_icr_vector(os, cia, bit)?;
    cia::set_icr(os, cia, 1 << bit);
    take_timer(os, other)
}

fn set_mode(os: &mut Context, mode: u8) {
    cia::set_timer_mode(os, ciaa(os), os.state.resources.timer.timer as u8, mode);
}

fn stop_timer(os: &mut Context) {
    set_mode(os, cia::CIACRF_ONE_SHOT);
}

/// Sets the timer for the next precise request, or to its maximum if that is further off. With no request it runs
/// freely.
fn start_timer(os: &mut Context) {
    let state = &mut os.state.resources.timer;
    let due = if let Some(&(Due::AtEClock(due), _)) = state.pending.first() { Some(due) } else { None };
    let (timer, was_free_running) = (state.timer, std::mem::replace(&mut state.is_free_running, due.is_none()));
    if was_free_running && due.is_none() {
        return;
    }
    stop_timer(os);
    if was_free_running != due.is_none() {
        cia::mute(os, ciaa(os), timer, due.is_none());
    }
    let count = due.map_or(u16::MAX, |due| due.saturating_sub(clock::e_clock(os)).clamp(1, 0xFFFF) as u16);
    cia::set_timer_latch(os, ciaa(os), timer as u8, count);
    if due.is_none() {
        set_mode(os, cia::CIACRF_START);
    }
}

/// An open request for `UNIT_VBLANK`, such as dos.library shows in its base.
pub fn own_request(os: &mut Context) -> Result<Ptr<IORequest>> {
    let request = crate::exec::memory::require::<TimeRequest>(os, TimeRequest::SIZE)?.request();
    os.set(request.message().node().kind(), NT_REPLYMSG);
    os.set(request.message().length(), TimeRequest::SIZE as u16);
    os.set(request.device(), base(os).library());
    os.set(request.unit(), base(os).units().index(UNIT_VBLANK));
    os.set(request.command(), TR_ADDREQUEST);
    Ok(request)
}

fn open(os: &mut Context, request: Ptr<TimeRequest>, unit: u32) {
    match unit {
        ..UNITS => io::opened(os, request, base(os).units().index(unit)),
        _ => io::refuse(os, request, IOERR_OPENFAIL),
    }
}

fn close(os: &mut Context, request: Ptr<TimeRequest>) -> Bptr {
    forget(os, request);
    io::closed(os, request)
}

/// A request that was filled in by hand may hold a unit's number in place of its address.
fn unit_of(os: &Context, request: Ptr<TimeRequest>) -> u32 {
    let unit = os.get(request.request().unit());
    (0..UNITS).find(|&number| unit == base(os).units().index(number) || unit.address() == number).unwrap_or(UNIT_VBLANK)
}

fn begin_io(os: &mut Context, request: Ptr<TimeRequest>) -> Result<()> {
    match io::accept(os, request) {
        TR_ADDREQUEST => {
            add_request(os, request);
            return Ok(());
        }
        TR_GETSYSTIME => clock::get_sys_time(os, request.time()),
        TR_SETSYSTIME => clock::set_system_time(os, clock::read_micros(os, request.time())),
        _ => return io::complete(os, request, IOERR_NOCMD),
    }
    io::complete(os, request, 0)
}

fn add_request(os: &mut Context, request: Ptr<TimeRequest>) {
    let (micros, e_clocks) = (clock::read_micros(os, request.time()), clock::read_e_clocks(os, request.time()));
    let now = clock::e_clock(os);
    let due = match unit_of(os, request) {
        UNIT_MICROHZ => Due::AtEClock(now + clock::e_clocks_in(os, micros)),
        UNIT_ECLOCK => Due::AtEClock(now.saturating_add(e_clocks)),
        UNIT_WAITECLOCK => Due::AtEClock(e_clocks),
        UNIT_WAITUNTIL => Due::BlankAfterSystemTime(micros),
        _ => Due::BlankAfterEClock(now + clock::e_clocks_in(os, micros)),
    };
    io::defer(os, request);
    forget(os, request);
    let pending = &mut os.state.resources.timer.pending;
    pending.insert(pending.partition_point(|&(other, _)| other <= due), (due, request));
    start_timer(os);
}

/// Takes a request off the queue, and says whether it was there.
fn forget(os: &mut Context, request: Ptr<TimeRequest>) -> bool {
    os.state.resources.timer.pending.extract_if(.., |&mut (_, other)| other == request).count() > 0
}

fn abort_io(os: &mut Context, request: Ptr<TimeRequest>) -> Result<i32> {
    if forget(os, request) { io::complete(os, request, IOERR_ABORTED).map(|()| 0) } else { Ok(-1) }
}

/// Replies to the requests that are due. The vertical blank does so for the precise units too, in case a program has
/// stopped their timer.
fn reply_to_due(os: &mut Context, is_blank: bool) -> Result<bool> {
    let (e_clock, system_time) = (clock::e_clock(os), clock::system_time(os));
    let has_come = |&mut (due, _): &mut (Due, _)| match due {
        Due::AtEClock(due) => due <= e_clock,
        Due::BlankAfterEClock(due) => is_blank && due <= e_clock,
        Due::BlankAfterSystemTime(due) => is_blank && due <= system_time,
    };
    let due: Vec<_> = os.state.resources.timer.pending.extract_if(.., has_come).collect();
    if !is_blank || !due.is_empty() {
        start_timer(os);
    }
    for (_, request) in due {
        clock::write_micros(os, request.time(), 0);
        io::complete(os, request, 0)?;
    }
    Ok(false)
}
