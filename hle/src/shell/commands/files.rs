//! Commands that write, copy and remove files.

use spellbound_amiga::dos::*;

use super::say;
use crate::context::ADDRESS_SPACE;
use crate::dos::errors::{DosError, DosResult, split};
use crate::dos::file_ops::Attribute;
use crate::dos::file_system::{FileInfo, Notes, below};
use crate::dos::handlers::file_system;
use crate::dos::match_first::Match;
use crate::dos::paths::{self, Found, Object};
use crate::dos::template::Arguments;
use crate::dos::{buffered_io, date_stamp, file_ops, file_part, match_first, read_write, volumes};
use crate::prelude::*;

pub fn echo(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let whole: Vec<_> = given.options[0].words.join(" ").chars().collect();
    let length = given.number("LEN").map_or(whole.len(), |length| length.max(0) as usize);
    // With only a length, it is the end of the text that is kept.
    let first = given.number("FIRST").map_or(whole.len().saturating_sub(length), |first| first.max(1) as usize - 1);
    let line: String =
        whole.into_iter().skip(first).take(length).chain((!given.has("NOLINE")).then_some('\n')).collect();
    match given.text("TO") {
        Some(path) => read_write::write_whole(os, path, &latin1::encode(&line)),
        None => buffered_io::print(os, &line),
    }
    .map(|()| RETURN_OK)
}

/// A directory that is there already is only a warning, since a saved volume keeps its directories.
pub fn make_dir(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let mut return_code = RETURN_OK;
    for name in given.all("NAME") {
        match paths::resolve(os, name)? {
            Found { info: Some(FileInfo { is_directory: true, .. }), .. } => return_code = RETURN_WARN,
            found => drop(file_ops::make_directory(os, found)?),
        }
    }
    Ok(return_code)
}

pub fn relabel(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let drive = given.text("DRIVE").filter(|drive| drive.ends_with(':')).ok_or(DosError::InvalidComponentName)?;
    let port = paths::start(os, drive)?.port;
    volumes::relabel(os, port, given.text("NAME").unwrap_or_default()).map(|()| RETURN_OK)
}

pub fn copy(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let (to, mut sources, mut is_one_file) =
        (given.text("TO").unwrap_or_default(), Vec::new(), given.all("FROM").len() == 1);
    for pattern in if given.has("FROM") { given.all("FROM").to_vec() } else { vec![String::new()] } {
        match match_first::expand(os, &pattern)? {
            (named, false) if named[0].info.is_directory => {
                sources.extend(contents(os, &named[0].object)?);
                is_one_file = false;
            }
            (matches, is_wild) => {
                sources.extend(matches.into_iter().map(|it| (it.object, it.info)));
                is_one_file &= !is_wild;
            }
        }
    }
    let port = paths::start(os, to)?.port;
    if file_system(os, port).is_err() || is_one_file && split(paths::find_directory(os, to))?.is_err() {
        sources
            .iter()
            .filter(|(_, info)| !info.is_directory)
            .try_for_each(|(object, info)| copy_file(os, object, info, to, given))?;
    } else {
        copy_into(os, &sources, to, given)?;
    }
    Ok(if sources.is_empty() { RETURN_WARN } else { RETURN_OK })
}

pub(super) fn contents(os: &mut Context, directory: &Object) -> DosResult<Vec<(Object, FileInfo)>> {
    Ok(directory.list(os)?.into_iter().map(|info| (directory.child(&info.name), info)).collect())
}

fn copy_into(os: &mut Context, sources: &[(Object, FileInfo)], directory: &str, given: &Arguments) -> DosResult<()> {
    let found = paths::resolve(os, directory)?;
    let target = if found.info.is_none() { file_ops::make_directory(os, found)? } else { found.object };
    for (object, info) in sources {
        let to = file_part::joined(directory, &info.name);
        let holds_target = object.port == target.port && below(&target.path, &object.path).is_some();
        if !info.is_directory {
            copy_file(os, object, info, &to, given)?;
        } else if given.has("ALL") && !holds_target {
            let inner = contents(os, object)?;
            copy_into(os, &inner, &to, given)?;
        }
    }
    Ok(())
}

fn copy_file(os: &mut Context, from: &Object, info: &FileInfo, to: &str, given: &Arguments) -> DosResult<()> {
    let bytes = from.read(os, 0, ADDRESS_SPACE + 1)?;
    if let Err(error) = split(read_write::write_whole(os, to, &bytes))? {
        if error == DosError::DiskFull {
            paths::resolve(os, to).and_then(|empty| file_ops::delete(os, empty))?;
        }
        return Err(error.into());
    }
    let Ok(copy) = split(paths::resolve(os, to))? else { return Ok(()) };
    let keeps = |switch| given.has("CLONE") || given.has(switch);
    let notes = Notes {
        date: if keeps("DATES") { info.notes.date } else { date_stamp::now(os) },
        protection: if given.has("NOPRO") { 0 } else { info.notes.protection },
        comment: if keeps("COM") { info.notes.comment.clone() } else { String::new() },
        owner: 0,
    };
    file_ops::annotate(os, copy, Attribute::All(notes))
}

/// What is not there is only a warning.
pub fn delete(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let mut return_code = RETURN_OK;
    for pattern in given.all("FILE") {
        let matches = match split(match_first::expand(os, pattern))? {
            Err(DosError::ObjectNotFound) => Vec::new(),
            other => other?.0,
        };
        return_code = return_code.max(if matches.is_empty() { RETURN_WARN } else { RETURN_OK });
        matches.into_iter().try_for_each(|found| remove(os, found, given))?;
    }
    Ok(return_code)
}

fn remove(os: &mut Context, Match { object, mut info, path }: Match, given: &Arguments) -> DosResult<()> {
    if info.is_directory && given.has("ALL") {
        for (object, info) in contents(os, &object)? {
            remove(os, Match { object, path: file_part::joined(&path, &info.name), info }, given)?;
        }
    }
    if given.has("FORCE") {
        info.notes.protection = 0;
    }
    file_ops::delete(os, Found { object, info: Some(info) })?;
    if given.has("QUIET") { Ok(()) } else { say(os, &format!("{path}  Deleted")).map(drop) }
}
