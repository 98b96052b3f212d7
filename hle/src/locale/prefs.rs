//! Locale preferences files: a `FORM PREF` with a `LocalePrefs` in its `LCLE` chunk, or a `CountryPrefs` in its `CTRY`.

use super::strings::LANGUAGE;
use super::types::*;
use crate::iffparse::ids::form_chunks;
use crate::prelude::*;

// In a `LocalePrefs`.
pub const COUNTRY_NAME: u32 = 16;
pub const LANGUAGES: u32 = 48;
pub const LANGUAGE_SIZE: u32 = 30;
const GMT_OFFSET: u32 = 348;
const COUNTRY: u32 = 356;
const SIZE: usize = 860;

/// Where a run of fields is in a `Locale`.
type Place<T> = Field<Locale, T>;
/// The size of a string's array, and its text for the United States.
type DefaultText = (u32, &'static str);

/// The runs of numbers: their place, their offset in a `LocalePrefs`, and their bytes for the United States.
pub const NUMBERS: [(Place<u8>, u32, &[u8]); 6] = [
    (|locale| locale.gmt_offset().cast(), GMT_OFFSET, &[0; 4]),
    (|locale| locale.country_code().cast(), COUNTRY + 16, b"USA\0\0\0\0\x01"),
    (Locale::measuring_system, COUNTRY + 24, &[MS_AMERICAN]),
    (Locale::mon_frac_digits, COUNTRY + 445, &[2, 2]),
    (Locale::mon_positive_space_sep, COUNTRY + 487, &[SS_NOSPACE, SP_PREC_ALL, CSP_PRECEDES]),
    (Locale::mon_negative_space_sep, COUNTRY + 500, &[SS_NOSPACE, SP_PREC_ALL, CSP_PRECEDES]),
];
pub const CALENDAR_TYPE: u32 = COUNTRY + 503;

/// The runs of strings likewise.
const TEXTS: [(Place<Text>, u32, &[DefaultText]); 3] = [
    (Locale::date_time_format, COUNTRY + 25, &FORMATS),
    (Locale::mon_cs, COUNTRY + 447, &[(10, "$"), (10, "\u{a2}"), (10, "USD "), (10, "")]),
    (Locale::mon_negative_sign, COUNTRY + 490, &[(10, "-")]),
];
#[rustfmt::skip]
const FORMATS: [DefaultText; 16] = [
    (80, "%A %B %e %Y %Q:%M %p"), (40, "%A %B %e %Y"), (40, "%Q:%M:%S %p"),
    (80, "%m/%d/%y %Q:%M %p"), (40, "%m/%d/%y"), (40, "%Q:%M %p"),
    // The decimal point, two separators and two groupings: for numbers, and then for money.
    (10, "."), (10, ","), (10, ","), (10, "\x03"), (10, "\x03"),
    (10, "."), (10, ","), (10, ","), (10, "\x03"), (10, "\x03"),
];

const MS_AMERICAN: u8 = 1;
const SS_NOSPACE: u8 = 0;
const SP_PREC_ALL: u8 = 1;
const CSP_PRECEDES: u8 = 0;

/// A string of a country.
pub struct TextField {
    pub pointer: Ptr<Text>,
    pub offset: u32,
    size: u32,
    default: &'static str,
}

pub fn text_fields(locale: Ptr<Locale>) -> impl Iterator<Item = TextField> {
    TEXTS.into_iter().flat_map(move |(place, first, texts)| {
        texts.iter().zip(0..).scan(first, move |next, (&(size, default), index)| {
            *next += size;
            Some(TextField { pointer: place(*locale).index(index), offset: *next - size, size, default })
        })
    })
}

/// The bytes of a `LocalePrefs`, with every string terminated.
pub struct Prefs(pub [u8; SIZE]);

impl Prefs {
    fn put(&mut self, offset: u32, bytes: &[u8]) {
        self.0[offset as usize..].iter_mut().zip(bytes).for_each(|(old, new)| *old = *new);
    }

    pub fn united_states() -> Self {
        let mut prefs = Self([0; SIZE]);
        prefs.put(COUNTRY_NAME, b"united_states.country");
        prefs.put(LANGUAGES, LANGUAGE.as_bytes());
        NUMBERS.into_iter().for_each(|(_, offset, bytes)| prefs.put(offset, bytes));
        text_fields(Ptr::NULL).for_each(|field| prefs.put(field.offset, &latin1::encode(field.default)));
        prefs
    }

    pub fn parse(file: &[u8]) -> std::result::Result<Self, &'static str> {
        let (mut prefs, mut is_locale) = (Self::united_states(), false);
        for (id, data) in form_chunks(file, b"PREF")? {
            let offset = match &id {
                b"LCLE" => 0,
                b"CTRY" => COUNTRY,
                _ => continue,
            };
            // Version 38 has no calendar type at the end.
            if offset as usize + data.len() < SIZE - 1 {
                return Err("a chunk is too short");
            }
            prefs.put(offset, data);
            is_locale = true;
        }
        let ends = text_fields(Ptr::NULL).map(|field| field.offset + field.size);
        let ends = ends.chain((0..=MAX_LANGUAGES).map(|index| LANGUAGES + index * LANGUAGE_SIZE));
        ends.for_each(|end| prefs.put(end - 1, &[0]));
        is_locale.then_some(prefs).ok_or("it holds no locale and no country")
    }
}
