//! `FormatDate`.

use spellbound_amiga::dos::DateStamp;

use super::format_string::send;
use super::strings::*;
use super::types::Locale;
use crate::dos::date_stamp::{TICKS_PER_SECOND, read_date};
use crate::dos::date_to_str::months;
use crate::exec::raw_do_fmt::MAX_OUTPUT_LEN;
use crate::prelude::*;
use crate::utility::Hook;

declare! {
    functions {
        -60 FormatDate(locale: Ptr<Locale> = A0, template: Text = A1, date: Ptr<DateStamp> = A2, hook: Ptr<Hook> = A3)
            -> Ptr = format_date;
    }
}

struct Date {
    year: u32,
    /// From 1, like `day`.
    month: u32,
    day: u32,
    /// From 0, like `weekday`, which starts on Sunday.
    day_of_year: u32,
    weekday: u32,
    hour: u32,
    minute: u32,
    second: u32,
}

impl Date {
    /// A day beyond the calendar of dos.library is taken as its first.
    fn new(stamp: spellbound_media::DateStamp) -> Self {
        let found = months().find(|(.., days)| days.contains(&stamp.days));
        let (days, (year, month, range)) = found.map_or((0, (1978, 1, 0..31)), |month| (stamp.days, month));
        let new_year = months().find(|&(other, ..)| other == year).map_or(0, |(.., days)| days.start);
        let (hour, minute, second) = (stamp.minute / 60 % 24, stamp.minute % 60, stamp.tick / TICKS_PER_SECOND % 60);
        let (day, day_of_year, weekday) = (days - range.start + 1, days - new_year, days % 7);
        Self { year, month, day, day_of_year, weekday, hour, minute, second }
    }

    /// The days before the year's first `first_day` are week 0.
    fn week(&self, first_day: u32) -> u32 {
        (self.day_of_year + 7 - (self.weekday + 7 - first_day) % 7) / 7
    }

    fn field(&self, code: char) -> String {
        let (two, hour_of_12) = (|number: u32| format!("{number:02}"), (self.hour + 11) % 12 + 1);
        match code {
            'a' => SHORT_WEEKDAYS[self.weekday as usize].into(),
            'A' => WEEKDAYS[self.weekday as usize].into(),
            'b' | 'h' => SHORT_MONTHS[self.month as usize - 1].into(),
            'B' => MONTHS[self.month as usize - 1].into(),
            'c' => self.format("%a %b %d %H:%M:%S %Y"),
            'C' => self.format("%a %b %e %T %Z %Y"),
            'd' => two(self.day),
            'D' | 'x' => self.format("%m/%d/%y"),
            'e' => format!("{:2}", self.day),
            'H' => two(self.hour),
            'I' => two(hour_of_12),
            'j' => format!("{:03}", self.day_of_year + 1),
            'm' => two(self.month),
            'M' => two(self.minute),
            'n' => "\n".into(),
            'p' => HALF_DAYS[self.hour as usize / 12].into(),
            'q' => self.hour.to_string(),
            'Q' => hour_of_12.to_string(),
            'r' => self.format("%I:%M:%S %p"),
            'R' => self.format("%H:%M"),
            'S' => two(self.second),
            't' => "\t".into(),
            'T' | 'X' => self.format("%H:%M:%S"),
            'U' => two(self.week(0)),
            'w' => self.weekday.to_string(),
            'W' => two(self.week(1)),
            'y' => two(self.year % 100),
            'Y' => self.year.to_string(),
            // A locale has no name for its time zone.
            'Z' => String::new(),
            other => other.into(),
        }
    }

    fn format(&self, template: &str) -> String {
        let (mut text, mut rest) = (String::new(), template.chars());
        while let Some(character) = rest.next().filter(|_| text.len() < MAX_OUTPUT_LEN) {
            match character {
                '%' => text.extend(rest.next().map(|code| self.field(code))),
                _ => text.push(character),
            }
        }
        text
    }
}

fn format_date(
    os: &mut Context,
    locale: Ptr<Locale>,
    template: Text,
    date: Ptr<DateStamp>,
    hook: Ptr<Hook>,
) -> Result<Flow<Ptr>> {
    let text = Date::new(read_date(os, date)).format(&os.text(template));
    send(os, locale, hook, &latin1::encode(&text), Ptr::NULL)
}
