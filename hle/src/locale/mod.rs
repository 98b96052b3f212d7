//! locale.library. Its one language driver is English, and it patches no other library.

mod catalog_file;
mod catalogs;
mod characters;
mod format_date;
mod format_string;
mod locales;
mod parse_date;
mod prefs;
mod strings;
mod types;

use spellbound_amiga::exec::Library;

use self::types::LocaleBase;
use crate::context::ADDRESS_SPACE;
use crate::dos::errors::{DosError, DosResult, split};
use crate::dos::paths;
use crate::dos::variables::{self, GVF_GLOBAL_ONLY};
use crate::exec::{lists, rom_library};
use crate::modules::{Module, Start, library};
use crate::prelude::*;

pub static LOCALE: Module = Module {
    base_size: LocaleBase::SIZE,
    parts: &[&[
        rom_library::ENTRIES,
        catalogs::ENTRIES,
        characters::ENTRIES,
        format_date::ENTRIES,
        format_string::ENTRIES,
        locales::ENTRIES,
        parse_date::ENTRIES,
        strings::ENTRIES,
    ]],
    start: Start::Disk,
    init,
    ..library(40, "locale.library", 4, include_str!("../missing/locale.txt"))
};

fn base(os: &Context) -> Ptr<LocaleBase> {
    os.base(&LOCALE).cast()
}

fn init(os: &mut Context, _: Ptr<Library>) -> Result<()> {
    let (base, handler) = (base(os), base(os).mem_handler());
    strings::init(os)?;
    locales::lay_out(os, base.default_locale(), &prefs::Prefs::united_states());
    lists::new_list(os, base.catalogs());
    os.set(handler.node().name(), LOCALE.name_in_rom());
    os.set(handler.code(), catalogs::FlushCatalogs.address());
    // The variable is only a convenience for scripts, so the error on a machine with no `ENV:` is ignored.
    _ = split(variables::set(os, "Language", strings::LANGUAGE.as_bytes(), GVF_GLOBAL_ONLY))?;
    lists::enqueue(os, os.sys().mem_handlers(), handler.node())
}

/// Reads and parses a file. A damaged one gives a notice.
fn load<T>(os: &mut Context, path: &str, parse: fn(&[u8]) -> std::result::Result<T, &'static str>) -> DosResult<T> {
    let file = paths::find_file(os, path)?;
    let (bytes, place) = (file.read(os, 0, ADDRESS_SPACE)?, file.place(os)?);
    parse(&bytes).map_err(|cause| {
        os.notice(format!("locale.library: {place} is damaged: {cause}"));
        DosError::ObjectWrongType.into()
    })
}
