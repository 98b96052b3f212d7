//! The time of day, which counts from the first of January 1978 at power-on, as on a machine with no clock.

use spellbound_amiga::custom::ptr::INTENAR;
use spellbound_amiga::dos;

use crate::devices::timer::clock;
use crate::exec::alarms::Until;
use crate::exec::interrupts::INTB_VERTB;
use crate::exec::{alarms, interrupts};
use crate::modules::DOS;
use crate::prelude::*;

declare! {
    functions {
        -192 DateStamp(date: Ptr<dos::DateStamp> = D1) -> Ptr<dos::DateStamp> = date_stamp;
        -198 Delay(ticks: i32 = D1) -> () = delay;
        -738 CompareDates(first: Ptr<dos::DateStamp> = D1, second: Ptr<dos::DateStamp> = D2) -> i32 = compare_dates;
    }
    routines of DOS {
        4 SleepUntil(high: u32 = D0, low: u32 = D1) -> () = sleep;
    }
    steps {
        Delayed(high: u32, low: u32) -> () = sleep;
    }
}

const LEVEL_3_VECTOR: u8 = 27;
/// This is in colour clocks, and is about 20 lines.
const MAX_BUSY_WAIT: u64 = 4500;
pub const TICKS_PER_SECOND: u32 = 50;
pub const TICKS_PER_MINUTE: u32 = 60 * TICKS_PER_SECOND;
const MINUTES_PER_DAY: u64 = 24 * 60;

pub fn now(os: &Context) -> spellbound_media::DateStamp {
    let ticks = clock::system_time(os) / (clock::MICROS / u64::from(TICKS_PER_SECOND));
    let minutes = ticks / u64::from(TICKS_PER_MINUTE);
    let (days, minute, tick) =
        (minutes / MINUTES_PER_DAY, minutes % MINUTES_PER_DAY, ticks % u64::from(TICKS_PER_MINUTE));
    spellbound_media::DateStamp { days: days as u32, minute: minute as u32, tick: tick as u32 }
}

pub fn write_date(os: &mut Context, at: Ptr<dos::DateStamp>, date: spellbound_media::DateStamp) {
    os.set(at.days(), date.days);
    os.set(at.minute(), date.minute);
    os.set(at.tick(), date.tick);
}

pub fn read_date(os: &Context, at: Ptr<dos::DateStamp>) -> spellbound_media::DateStamp {
    spellbound_media::DateStamp { days: os.get(at.days()), minute: os.get(at.minute()), tick: os.get(at.tick()) }
}

fn date_stamp(os: &mut Context, date: Ptr<dos::DateStamp>) -> Ptr<dos::DateStamp> {
    write_date(os, date, now(os));
    write_date(os, super::boot::root(os).time(), now(os));
    date
}

/// The result is negative if the first date is the later.
fn compare_dates(os: &mut Context, first: Ptr<dos::DateStamp>, second: Ptr<dos::DateStamp>) -> i32 {
    read_date(os, second).cmp(&read_date(os, first)) as i32
}

/// The colour clock at which a delay of this many ticks ends. A sleeper wakes only at a vertical blank, so on PAL a
/// loop of `Delay(1)` runs once a frame.
pub fn after_ticks(os: &Context, ticks: u32) -> u64 {
    os.now() + (2 * u64::from(ticks)).saturating_sub(1) * os.hardware.colour_clock() / (2 * u64::from(TICKS_PER_SECOND))
}

fn delay(os: &mut Context, ticks: i32) -> Flow<()> {
    let time = after_ticks(os, ticks.max(0) as u32);
    sleep(os, (time >> 32) as u32, time as u32)
}

/// A call that returns no earlier than this colour clock.
pub fn sleep_until(time: u64) -> Call {
    Call::to(SleepUntil.address()).with(Reg::D0, (time >> 32) as u32).with(Reg::D1, time as u32)
}

fn sleep(os: &mut Context, high: u32, low: u32) -> Flow<()> {
    let time = u64::from(high) << 32 | u64::from(low);
    if time <= os.now() {
        return Flow::Done(());
    } else if can_be_woken(os) {
        return alarms::sleep(os, Until::Time(time), Delayed(high, low));
    }
    os.charge(2 * (time - os.now()).min(MAX_BUSY_WAIT) as u32);
    Flow::pause(Delayed(high, low))
}

/// Whether exec's vertical blank server still runs, and so can wake a sleeping task. Games take the interrupt for
/// themselves and go on loading, so their tasks must busy-wait.
pub fn can_be_woken(os: &Context) -> bool {
    let level3 = os.get(Ptr::<Ptr>::at(4 * u32::from(LEVEL_3_VECTOR)));
    os.get(INTENAR) & 1 << INTB_VERTB != 0
        && interrupts::autovector(LEVEL_3_VECTOR) == Some(level3)
        && os.get(os.sys().int_vects().index(INTB_VERTB).code()) == interrupts::RunServers.address()
}
