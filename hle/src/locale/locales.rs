//! Opening and closing a locale.

use super::prefs::{self, Prefs};
use super::strings::LANGUAGE;
use super::types::*;
use super::{base, load};
use crate::dos::errors::{DosResult, allocate};
use crate::exec::alloc_vec::free_vec;
use crate::prelude::*;

declare! {
    functions {
        -42 CloseLocale(locale: Ptr<Locale> = A0) -> () = close_locale;
        -156 OpenLocale(name: Text = A0) -> Ptr<Locale> = open_locale;
    }
}

/// NULL stands for the default.
pub fn or_default(os: &Context, locale: Ptr<Locale>) -> Ptr<Locale> {
    locale.non_null().unwrap_or_else(|| base(os).default_locale())
}

pub fn preferred_languages(os: &Context, locale: Ptr<Locale>) -> Vec<String> {
    let names = (0..MAX_LANGUAGES).map(|index| os.get(or_default(os, locale).pref_languages().index(index)));
    names.take_while(|name| !name.0.is_null()).map(|name| os.text(name)).collect()
}

/// Fills in a cleared `Locale`.
pub fn lay_out(os: &mut Context, locale: Ptr<Locale>, Prefs(bytes): &Prefs) {
    let text = |offset| Text(locale.prefs().index(offset));
    os.write_block(locale.prefs(), bytes);
    os.write_block(locale.language(), format!("{LANGUAGE}.language").as_bytes());
    os.set(locale.locale_name(), text(prefs::COUNTRY_NAME));
    os.set(locale.language_name(), Text(locale.language()));
    let languages = (0..MAX_LANGUAGES).map(|index| prefs::LANGUAGES + index * prefs::LANGUAGE_SIZE);
    for (offset, index) in languages.filter(|&offset| bytes[offset as usize] != 0).zip(0..) {
        os.set(locale.pref_languages().index(index), text(offset));
    }
    for (place, offset, default) in prefs::NUMBERS {
        os.write_block(place(*locale), &bytes[offset as usize..][..default.len()]);
    }
    os.set(locale.calendar_type(), bytes[prefs::CALENDAR_TYPE as usize]);
    prefs::text_fields(locale).for_each(|field| os.set(field.pointer, text(field.offset)));
}

fn open_locale(os: &mut Context, name: Text) -> DosResult<Ptr<Locale>> {
    if name.0.is_null() {
        return Ok(base(os).default_locale());
    }
    let prefs = load(os, &os.text(name), Prefs::parse)?;
    let locale = allocate(os, Locale::SIZE)?;
    lay_out(os, locale, &prefs);
    Ok(locale)
}

fn close_locale(os: &mut Context, locale: Ptr<Locale>) -> Result<()> {
    if locale == base(os).default_locale() { Ok(()) } else { free_vec(os, locale) }
}
