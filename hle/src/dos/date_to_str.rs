//! `DateToStr` and `StrToDate`.

use spellbound_amiga::dos::DateStamp;

use super::date_stamp;
use super::errors::DOSTRUE;
use crate::names::same_name;
use crate::prelude::*;

declare! {
    functions {
        -744 DateToStr(date: Ptr<DateTime> = D1) -> DosBool = date_to_str;
        -750 StrToDate(date: Ptr<DateTime> = D1) -> DosBool = |os, date| DosBool(str_to_date(os, date).is_some());
    }
}

layout! {
    DateTime[26] {
        0 stamp: DateStamp,
        12 format: u8,
        13 flags: u8,
        14 day: Text,
        18 date: Text,
        22 time: Text,
    }
}

const DTF_SUBST: u8 = 1 << 0;
const DTF_FUTURE: u8 = 1 << 1;
const FORMAT_DOS: u8 = 0;
const FORMAT_INT: u8 = 1;
const FORMAT_USA: u8 = 2;
const FORMAT_CDN: u8 = 3;
const LEN_DATSTRING: u32 = 16;
/// The last day that a count of seconds in 32 bits reaches, in 2114.
const LAST_DAY: u32 = 49_710;
/// Day 0 was a Sunday.
pub const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
pub const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const NEAR_DAYS: [&str; 3] = ["Yesterday", "Today", "Tomorrow"];

/// The year, the month from 1 and the range of day numbers of each month from 1978 on.
pub fn months() -> impl Iterator<Item = (u32, u32, std::ops::Range<u32>)> {
    (1978..2115).flat_map(|year| (1..=12).map(move |month| (year, month))).scan(0, |next, (year, month)| {
        let length = match month {
            2 => 28 + u32::from(year % 4 == 0 && year != 2100),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        *next += length;
        Some((year, month, *next - length..*next))
    })
}

fn spell(days: u32, format: u8) -> Option<String> {
    let (year, month, range) = months().find(|(_, _, range)| range.contains(&days))?;
    let (year, day, name) = (year % 100, days - range.start + 1, MONTHS[month as usize - 1]);
    Some(match format {
        FORMAT_INT => format!("{year:02}-{name}-{day:02}"),
        FORMAT_USA => format!("{month:02}-{day:02}-{year:02}"),
        FORMAT_CDN => format!("{day:02}-{month:02}-{year:02}"),
        _ => format!("{day:02}-{name}-{year:02}"),
    })
}

/// As in `01-Jan-78 00:00:05`.
pub fn describe(stamp: spellbound_media::DateStamp) -> String {
    let day = spell(stamp.days.min(LAST_DAY), FORMAT_DOS).unwrap_or_default();
    format!("{day} {}", spell_time(stamp))
}

fn spell_time(stamp: spellbound_media::DateStamp) -> String {
    format!("{:02}:{:02}:{:02}", stamp.minute / 60, stamp.minute % 60, stamp.tick / 50)
}

fn date_to_str(os: &mut Context, date: Ptr<DateTime>) -> DosBool {
    let stamp = date_stamp::read_date(os, date.stamp());
    let is_valid = stamp.days <= LAST_DAY && stamp.minute < 24 * 60 && stamp.tick < 3000;
    let Some(spelt) = spell(stamp.days, os.get(date.format())).filter(|_| is_valid) else { return DosBool(false) };
    let weekday = WEEKDAYS[stamp.days as usize % 7];
    let day = match i64::from(stamp.days) - i64::from(date_stamp::now(os).days) {
        _ if os.get(date.flags()) & DTF_SUBST == 0 => &spelt,
        ahead @ -1..=1 => NEAR_DAYS[(ahead + 1) as usize],
        -7..=-2 => weekday,
        2.. => "Future",
        _ => &spelt,
    };
    let time = spell_time(stamp);
    for (field, text) in [(date.day(), weekday), (date.date(), day), (date.time(), &time)] {
        if let Some(buffer) = os.get(field).0.non_null() {
            os.write_text(buffer, LEN_DATSTRING, text);
        }
    }
    DOSTRUE
}

fn read_day(text: &str, format: u8, is_future: bool, today: u32) -> Option<u32> {
    let index = |names: &[&str], text| names.iter().position(|name| same_name(name, text)).map(|index| index as u32);
    if let Some(near) = index(&NEAR_DAYS, text) {
        return (today + near).checked_sub(1);
    } else if let Some(weekday) = index(&WEEKDAYS, text) {
        let ahead = (weekday + 7 - today % 7) % 7;
        return if is_future { Some(today + (ahead + 6) % 7 + 1) } else { (today + ahead).checked_sub(7) };
    }
    let [a, b, c] = text.split('-').collect::<Vec<_>>()[..] else { return None };
    let (day, month, year) = match format {
        FORMAT_INT => (c, b, a),
        FORMAT_USA => (b, a, c),
        _ => (a, b, c),
    };
    let month = index(&MONTHS, month).map(|index| index + 1).or(month.parse().ok())?;
    let year = match year.parse().ok()? {
        year @ ..78 => year + 2000,
        year @ ..100 => year + 1900,
        year => year,
    };
    months().find(|it| (it.0, it.1) == (year, month))?.2.nth(day.parse::<usize>().ok()?.checked_sub(1)?)
}

/// The minute and the tick of `hh:mm` or `hh:mm:ss`.
pub fn read_time(text: &str) -> Option<(u32, u32)> {
    let fields: Vec<u32> = text.split(':').map(|field| field.parse().ok()).collect::<Option<_>>()?;
    match fields[..] {
        [hour @ ..24, minute @ ..60] => Some((60 * hour + minute, 0)),
        [hour @ ..24, minute @ ..60, second @ ..60] => Some((60 * hour + minute, 50 * second)),
        _ => None,
    }
}

fn str_to_date(os: &mut Context, date: Ptr<DateTime>) -> Option<()> {
    let mut stamp = date_stamp::read_date(os, date.stamp());
    let given = |field: Ptr<Text>| os.get(field).0.non_null().map(|text| os.text(Text(text)));
    if let Some(text) = given(date.date()) {
        stamp.days = read_day(
            text.trim(),
            os.get(date.format()),
            os.get(date.flags()) & DTF_FUTURE != 0,
            date_stamp::now(os).days,
        )?;
    }
    if let Some(text) = given(date.time()) {
        (stamp.minute, stamp.tick) = read_time(text.trim())?;
    }
    date_stamp::write_date(os, date.stamp(), stamp);
    Some(())
}
