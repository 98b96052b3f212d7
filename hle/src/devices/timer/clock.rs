//! The system time and the E clock, and timer.device's arithmetic on them.

use crate::prelude::*;

declare! {
    functions {
        -42 AddTime(dest: Ptr<TimeVal> = A0, source: Ptr<TimeVal> = A1) -> () = add_time;
        -48 SubTime(dest: Ptr<TimeVal> = A0, source: Ptr<TimeVal> = A1) -> () = sub_time;
        -54 CmpTime(dest: Ptr<TimeVal> = A0, source: Ptr<TimeVal> = A1) -> i32 = cmp_time;
        -60 ReadEClock(dest: Ptr<TimeVal> = A0) -> u32 = read_e_clock;
        -66 GetSysTime(dest: Ptr<TimeVal> = A0) -> () = get_sys_time;
    }
}

pub const MICROS: u64 = 1_000_000;
const COLOUR_CLOCKS_PER_E_CLOCK: u64 = 5;
/// The microseconds after which the system time wraps, since it counts seconds in 32 bits.
const ERA: u64 = MICROS << 32;

layout! {
    /// A `timeval`, or an `EClockVal`.
    TimeVal[8] {
        0 secs: u32,
        4 micro: u32,
        0 high: u32,
        4 low: u32,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Clock {
    /// The system time at power-on, in microseconds and modulo [`ERA`].
    #[serde(deserialize_with = "within::<_, _, 0, { ERA as i64 }>")]
    origin: u64,
    /// The last time that was read. No two readings may be equal, so the next is made later than this.
    #[serde(deserialize_with = "within::<_, _, 0, { i64::MAX }>")]
    last_reading: u64,
}

pub fn e_clock(os: &Context) -> u64 {
    os.now() / COLOUR_CLOCKS_PER_E_CLOCK
}

fn e_clock_rate(os: &Context) -> u64 {
    os.hardware.colour_clock() / COLOUR_CLOCKS_PER_E_CLOCK
}

/// The E clocks that it takes for this many microseconds to have passed.
pub fn e_clocks_in(os: &Context, micros: u64) -> u64 {
    (u128::from(micros) * u128::from(e_clock_rate(os))).div_ceil(MICROS.into()) as u64
}

fn uptime(os: &Context) -> u64 {
    (u128::from(os.now()) * u128::from(MICROS) / u128::from(os.hardware.colour_clock())) as u64
}

/// Microseconds since the start of 1978.
pub fn system_time(os: &Context) -> u64 {
    (os.state.resources.clock.origin + uptime(os)) % ERA
}

pub fn set_system_time(os: &mut Context, micros: u64) {
    os.state.resources.clock = Clock { origin: (micros % ERA + ERA - uptime(os) % ERA) % ERA, last_reading: 0 };
}

pub fn read_micros(os: &Context, time: Ptr<TimeVal>) -> u64 {
    u64::from(os.get(time.secs())) * MICROS + u64::from(os.get(time.micro()))
}

pub fn write_micros(os: &mut Context, time: Ptr<TimeVal>, micros: u64) {
    os.set(time.secs(), (micros / MICROS) as u32);
    os.set(time.micro(), (micros % MICROS) as u32);
}

pub fn read_e_clocks(os: &Context, time: Ptr<TimeVal>) -> u64 {
    u64::from(os.get(time.high())) << 32 | u64::from(os.get(time.low()))
}

fn add_time(os: &mut Context, dest: Ptr<TimeVal>, source: Ptr<TimeVal>) {
    write_micros(os, dest, read_micros(os, dest) + read_micros(os, source));
}

fn sub_time(os: &mut Context, dest: Ptr<TimeVal>, source: Ptr<TimeVal>) {
    write_micros(os, dest, read_micros(os, dest) + ERA - read_micros(os, source) % ERA);
}

/// The result is negative if the first time is the later.
fn cmp_time(os: &mut Context, dest: Ptr<TimeVal>, source: Ptr<TimeVal>) -> i32 {
    read_micros(os, source).cmp(&read_micros(os, dest)) as i32
}

pub fn read_e_clock(os: &mut Context, dest: Ptr<TimeVal>) -> u32 {
    let count = e_clock(os);
    os.set(dest.high(), (count >> 32) as u32);
    os.set(dest.low(), count as u32);
    e_clock_rate(os) as u32
}

pub fn get_sys_time(os: &mut Context, dest: Ptr<TimeVal>) {
    let reading = system_time(os).max(os.state.resources.clock.last_reading + 1);
    os.state.resources.clock.last_reading = reading;
    write_micros(os, dest, reading);
}
