//! Commands that show files and directories, or change their names and attributes.

use spellbound_amiga::dos::RETURN_OK;

use super::say;
use crate::context::ADDRESS_SPACE;
use crate::dos::errors::{DosError, DosResult, split};
use crate::dos::file_ops::Attribute;
use crate::dos::file_system::FileInfo;
use crate::dos::match_first::Match;
use crate::dos::paths::{self, Found, Object};
use crate::dos::template::Arguments;
use crate::dos::{buffered_io, date_to_str, file_ops, file_part, match_first, process, read_write};
use crate::prelude::*;

/// The letters of the protection bits, from bit 7 down. The last four bits deny access when they are set.
const PROTECTION_LETTERS: &str = "hsparwed";
const FORBIDDING_BITS: u32 = 0xF;
const MAX_DIR_DEPTH: usize = 32;

fn matches(os: &mut Context, patterns: &[String]) -> DosResult<Vec<Match>> {
    let mut all = Vec::new();
    for pattern in patterns {
        all.extend(match_first::expand(os, pattern)?.0);
    }
    if all.is_empty() { Err(DosError::ObjectNotFound.into()) } else { Ok(all) }
}

/// Both `Type` and `Join`.
pub fn concatenate(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let mut bytes = Vec::new();
    for Match { object, info, .. } in matches(os, given.all("FROM"))? {
        if info.is_directory {
            return Err(DosError::ObjectWrongType.into());
        } else if bytes.len() + info.size as usize > ADDRESS_SPACE as usize {
            return Err(DosError::NoFreeStore.into());
        }
        bytes.extend(object.read(os, 0, info.size)?);
    }
    match given.text("TO") {
        Some(path) => read_write::write_whole(os, path, &bytes)?,
        None if process::output(os).is_null() => {}
        None => drop(buffered_io::write(os, process::output(os), &bytes)?),
    }
    Ok(RETURN_OK)
}

/// What a directory holds, or what a pattern matches, by name.
fn entries(os: &mut Context, pattern: &str) -> DosResult<Vec<(Object, FileInfo)>> {
    match match_first::expand(os, pattern)? {
        (named, false) if named[0].info.is_directory => super::files::contents(os, &named[0].object),
        (found, _) => Ok(found.into_iter().map(|it| (it.object, it.info)).collect()),
    }
}

pub fn dir(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let entries = entries(os, given.text("DIR").unwrap_or_default())?;
    show_directory(os, entries, given, 0).map(|()| RETURN_OK)
}

/// Directories come first, and then the files in two columns.
fn show_directory(
    os: &mut Context,
    entries: Vec<(Object, FileInfo)>,
    given: &Arguments,
    depth: usize,
) -> DosResult<()> {
    let option = |letter| given.text("OPT").is_some_and(|letters| letters.to_uppercase().contains(letter));
    let (directories, mut files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|(_, info)| info.is_directory);
    let indent = "     ".repeat(depth);
    for (object, info) in directories.into_iter().filter(|_| !given.has("FILES")) {
        say(os, &format!("{indent}     {} (dir)", info.name))?;
        if (given.has("ALL") || option('A')) && depth < MAX_DIR_DEPTH {
            let inner = super::files::contents(os, &object)?;
            show_directory(os, inner, given, depth + 1)?;
        }
    }
    files.retain(|_| !given.has("DIRS") && !option('D'));
    files.sort_by_cached_key(|(_, info)| info.name.to_lowercase());
    for pair in files.chunks(2) {
        let row: String = pair.iter().map(|(_, info)| format!("  {:31}", info.name)).collect();
        say(os, &format!("{indent}{}", row.trim_end()))?;
    }
    Ok(())
}

pub fn list(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let current = [String::new()];
    for pattern in if given.has("DIR") { given.all("DIR") } else { &current } {
        for (_, info) in entries(os, pattern)? {
            let size = if info.is_directory { "Dir".into() } else { info.size.to_string() };
            let (bits, date) = (info.notes.protection ^ FORBIDDING_BITS, date_to_str::describe(info.notes.date));
            let flags = PROTECTION_LETTERS.chars().zip(0..).map(|(it, i)| if bits & 0x80 >> i != 0 { it } else { '-' });
            let line = match given.has("QUICK") {
                true => info.name,
                false => format!("{:24} {size:>7} {} {date}", info.name, String::from_iter(flags)),
            };
            if !given.has(if info.is_directory { "FILES" } else { "DIRS" }) {
                say(os, &line)?;
            }
        }
    }
    Ok(RETURN_OK)
}

pub fn protect(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let flags = given.text("FLAGS").unwrap_or_default().to_lowercase();
    let bit = |letter| PROTECTION_LETTERS.find(letter).map(|index| 0x80_u32 >> index).ok_or(DosError::BadTemplate);
    let named = flags.trim_start_matches(['+', '-']).chars().try_fold(0, |bits, it| bit(it).map(|bit| bits | bit))?;
    for Match { object, info, .. } in matches(os, given.all("FILE"))? {
        let old = info.notes.protection ^ FORBIDDING_BITS;
        let new = match (given.has("ADD") || flags.starts_with('+'), given.has("SUB") || flags.starts_with('-')) {
            (true, _) => old | named,
            (_, true) => old & !named,
            _ => old & !0xFF | named,
        };
        file_ops::annotate(os, Found { object, info: Some(info) }, Attribute::Protection(new ^ FORBIDDING_BITS))?;
    }
    Ok(RETURN_OK)
}

pub fn file_note(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    for Match { object, info, .. } in matches(os, given.all("FILE"))? {
        let comment = Attribute::Comment(given.text("COMMENT").unwrap_or_default().into());
        file_ops::annotate(os, Found { object, info: Some(info) }, comment)?;
    }
    Ok(RETURN_OK)
}

/// If the new name is that of another directory, the files move into it.
pub fn rename(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let to = given.text("TO").unwrap_or_default();
    let directory = split(paths::find_directory(os, to))?.ok();
    for Match { object, info, .. } in matches(os, given.all("FROM"))? {
        let moves_in = directory.as_ref().is_some_and(|directory| *directory != object);
        let path = if moves_in { file_part::joined(to, &info.name) } else { to.into() };
        let target = paths::resolve(os, &path)?;
        file_ops::rename(os, Found { object, info: Some(info) }, target, &path)?;
    }
    Ok(RETURN_OK)
}
