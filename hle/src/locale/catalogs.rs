//! Finding a program's catalog, and the strings in it. A closed catalog stays in memory until that runs low.

use super::catalog_file::CatalogFile;
use super::locales::preferred_languages;
use super::strings::LANGUAGE;
use super::types::*;
use super::{LOCALE, base, load};
use crate::dos::errors::{DosError, DosResult, allocate, set_io_err, split};
use crate::exec::alloc_vec::free_vec;
use crate::exec::lists;
use crate::exec::mem_handlers::{MEM_ALL_DONE, MEM_DID_NOTHING};
use crate::names::same_name;
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

type Cat = Ptr<Catalog>;

declare! {
    functions {
        -36 CloseCatalog(catalog: Cat = A0) -> () = close_catalog;
        -72 GetCatalogStr(catalog: Cat = A0, number: u32 = D0, default: Text = A1) -> Text = get_catalog_str;
        -150 OpenCatalogA(locale: Ptr<Locale> = A0, name: Text = A1, tags: Ptr = A2) -> Cat = open_catalog;
    }
    routines of LOCALE {
        0 FlushCatalogs() -> i32 = flush_catalogs;
    }
}

const OC_BUILT_IN_LANGUAGE: u32 = TAG_USER + 0x9_0001;
const OC_VERSION: u32 = TAG_USER + 0x9_0003;
const OC_LANGUAGE: u32 = TAG_USER + 0x9_0004;
/// The last is where a Workbench's boot script would have assigned `LOCALE:`.
const PLACES: [&str; 3] = ["PROGDIR:Catalogs", "LOCALE:Catalogs", "SYS:Locale/Catalogs"];

/// Tries each language in turn. Reaching that of the built-in strings gives NULL and no error.
fn open_catalog(os: &mut Context, locale: Ptr<Locale>, name: Text, tags: Ptr) -> DosResult<Cat> {
    let (name, tags) = (os.text(name), Tags::read(os, tags)?);
    let built_in = tags.get(OC_BUILT_IN_LANGUAGE).map_or(LANGUAGE.into(), |language| os.text(language));
    let asked = tags.get(OC_LANGUAGE).map(|language| os.text(language));
    let version = tags.get::<u16>(OC_VERSION).filter(|&version| version != 0);
    set_io_err(os, 0);
    for language in asked.into_iter().chain(preferred_languages(os, locale)).filter(|language| !language.is_empty()) {
        if same_name(&language, &built_in) {
            return Ok(Ptr::NULL);
        }
        if let Some(catalog) = find(os, &name, &language, version)? {
            os.add(catalog.users(), 1);
            return Ok(catalog);
        }
    }
    Err(DosError::ObjectNotFound.into())
}

fn find(os: &mut Context, name: &str, language: &str, version: Option<u16>) -> DosResult<Option<Cat>> {
    let suits = |found: u16| version.is_none_or(|version| version == found);
    let cached = lists::nodes::<Catalog>(os, base(os).catalogs())?.into_iter().find(|catalog| {
        let is = |field, text| same_name(&os.text(os.get(field)), text);
        is(catalog.link().name(), name) && is(catalog.directory(), language) && suits(os.get(catalog.version()))
    });
    if cached.is_some() {
        return Ok(cached);
    }
    let paths = PLACES.map(|place| format!("{place}/{language}/{name}"));
    for path in if name.contains(':') { vec![name.into()] } else { paths.to_vec() } {
        if let Some(file) = split(load(os, &path, CatalogFile::parse))?.ok().filter(|file| suits(file.version)) {
            return install(os, name, language, &file).map(Some);
        }
    }
    Ok(None)
}

fn install(os: &mut Context, name: &str, directory: &str, file: &CatalogFile) -> DosResult<Cat> {
    let names = [name, directory, file.language.as_deref().unwrap_or(directory)].map(latin1::encode);
    let (count, texts) = (file.strings.len() as u32, names.iter().chain(file.strings.values()));
    let head_size = Catalog::SIZE + count * CatalogEntry::SIZE;
    let catalog: Cat = allocate(os, texts.clone().fold(head_size, |size, text| size + text.len() as u32 + 1))?;
    let entries = catalog.after::<CatalogEntry>(Catalog::SIZE);
    let fields = [catalog.link().name(), catalog.directory(), catalog.language()].into_iter();
    let mut end = catalog.after(head_size);
    for (field, text) in fields.chain((0..count).map(|index| entries.index(index).text())).zip(texts) {
        os.set(field, Text(end));
        os.write_block(end, text);
        end = end.index(text.len() as u32 + 1);
    }
    file.strings.keys().zip(0..).for_each(|(&number, index)| os.set(entries.index(index).number(), number));
    os.set(catalog.code_set(), file.code_set);
    os.set(catalog.version(), file.version);
    os.set(catalog.revision(), file.revision);
    os.set(catalog.count(), count);
    lists::add_head(os, base(os).catalogs(), catalog.link());
    Ok(catalog)
}

fn get_catalog_str(os: &mut Context, catalog: Cat, number: u32, default: Text) -> Text {
    let mut range = 0..catalog.non_null().map_or(0, |catalog| os.get(catalog.count()));
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        let entry = catalog.after::<CatalogEntry>(Catalog::SIZE).index(middle);
        match os.get(entry.number()).cmp(&number) {
            std::cmp::Ordering::Less => range.start = middle + 1,
            std::cmp::Ordering::Equal => return os.get(entry.text()),
            std::cmp::Ordering::Greater => range.end = middle,
        }
    }
    default
}

fn close_catalog(os: &mut Context, catalog: Cat) {
    if !catalog.is_null() {
        os.set(catalog.users(), os.get(catalog.users()).saturating_sub(1));
    }
}

/// The low-memory handler.
fn flush_catalogs(os: &mut Context) -> Result<i32> {
    let mut unused = lists::nodes::<Catalog>(os, base(os).catalogs())?;
    unused.retain(|catalog| os.get(catalog.users()) == 0);
    for catalog in &unused {
        lists::remove(os, catalog.link());
        free_vec(os, *catalog)?;
    }
    Ok(if unused.is_empty() { MEM_DID_NOTHING } else { MEM_ALL_DONE })
}
