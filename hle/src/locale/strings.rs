//! The words of the built-in language.

use super::base;
use super::types::Locale;
use crate::exec::memory;
use crate::prelude::*;

declare! {
    functions {
        -78 GetLocaleStr(locale: Ptr<Locale> = A0, number: u32 = D0) -> Text = get_locale_str;
    }
}

pub const LANGUAGE: &str = "english";
pub use crate::dos::date_to_str::{MONTHS as SHORT_MONTHS, WEEKDAYS};
pub const SHORT_WEEKDAYS: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
#[rustfmt::skip]
pub const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
];
pub const HALF_DAYS: [&str; 2] = ["AM", "PM"];

/// In the order of their numbers, from 0.
fn strings() -> Vec<&'static str> {
    let rest = ["-", "-", "\"", "\"", "Yesterday", "Today", "Tomorrow", "Future"];
    [&[""][..], &WEEKDAYS, &SHORT_WEEKDAYS, &MONTHS, &SHORT_MONTHS, &["Yes", "No"], &HALF_DAYS, &rest].concat()
}

pub fn init(os: &mut Context) -> Result<()> {
    let all = memory::require_text(os, &strings().join("\0"))?;
    os.set(base(os).strings(), all.0);
    Ok(())
}

fn get_locale_str(os: &mut Context, _: Ptr<Locale>, number: u32) -> Text {
    let (strings, number) = (strings(), number as usize);
    let offset = |before: &[&str]| before.iter().map(|text| text.len() as u32 + 1).sum();
    Text(if number < strings.len() { os.get(base(os).strings()).index(offset(&strings[..number])) } else { Ptr::NULL })
}
