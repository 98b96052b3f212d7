//! Between seconds since the start of 1978 and the calendar.

use crate::prelude::*;

declare! {
    functions {
        -120 Amiga2Date(seconds: u32 = D0, date: Ptr<ClockData> = A0) -> () = amiga_to_date;
        -126 Date2Amiga(date: Ptr<ClockData> = A0) -> u32 = |os, date| seconds_to(os, date) as u32;
        -132 CheckDate(date: Ptr<ClockData> = A0) -> u32 = check_date;
    }
}

/// This year began on a Sunday.
const FIRST_YEAR: u16 = 1978;
const DAY: u32 = 24 * 60 * 60;

layout! {
    ClockData[14] {
        0 sec: u16,
        2 minute: u16,
        4 hour: u16,
        6 mday: u16,
        8 month: u16,
        10 year: u16,
        12 wday: u16,
    }
}

fn days_in(year: u16, month: u16) -> u32 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

fn amiga_to_date(os: &mut Context, seconds: u32, date: Ptr<ClockData>) {
    let (mut year, mut month, mut days) = (FIRST_YEAR, 1, seconds / DAY);
    while let Some(rest) = days.checked_sub(days_in(year, month)) {
        (year, month, days) = (year + month / 12, month % 12 + 1, rest);
    }
    os.set(date.sec(), (seconds % 60) as u16);
    os.set(date.minute(), (seconds / 60 % 60) as u16);
    os.set(date.hour(), (seconds % DAY / 3600) as u16);
    os.set(date.mday(), days as u16 + 1);
    os.set(date.month(), month);
    os.set(date.year(), year);
    os.set(date.wday(), (seconds / DAY % 7) as u16);
}

fn seconds_to(os: &Context, date: Ptr<ClockData>) -> i64 {
    let days_before = |year: u16| {
        let past = i64::from(year) - 1;
        365 * past + past / 4 - past / 100 + past / 400
    };
    let (year, field) = (os.get(date.year()), |field: Ptr<u16>| i64::from(os.get(field)));
    let months: u32 = (1..os.get(date.month()).min(13)).map(|month| days_in(year, month)).sum();
    let days = days_before(year) - days_before(FIRST_YEAR) + i64::from(months) + field(date.mday()) - 1;
    ((days * 24 + field(date.hour())) * 60 + field(date.minute())) * 60 + field(date.sec())
}

/// `CheckDate` requires the day of the week to be in range, but does not check that it is the right one.
fn check_date(os: &mut Context, date: Ptr<ClockData>) -> u32 {
    let days = days_in(os.get(date.year()), os.get(date.month())) as u16;
    let time = [(date.sec(), 0..60), (date.minute(), 0..60), (date.hour(), 0..24)];
    let day = [(date.mday(), 1..days + 1), (date.month(), 1..13), (date.wday(), 0..7)];
    let is_legal = time.into_iter().chain(day).all(|(field, range)| range.contains(&os.get(field)));
    u32::try_from(seconds_to(os, date)).ok().filter(|_| is_legal).unwrap_or(0)
}
