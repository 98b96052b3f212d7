//! Commands that show or change what a shell remembers.

use spellbound_amiga::dos::*;

use super::{Origin, say};
use crate::dos::cli::{self, TEXT_CAPACITY};
use crate::dos::errors::{DosError, DosResult, split};
use crate::dos::paths::{self, Object};
use crate::dos::template::Arguments;
use crate::dos::variables::{self, GVF_GLOBAL_ONLY, GVF_LOCAL_ONLY, LV_ALIAS};
use crate::dos::{file_part, locks, print_fault, resident_segments, template};
use crate::prelude::*;
use crate::shell::run::this_cli;
use crate::shell::{NewResident, search, this_shell};

const ALIAS: u32 = LV_ALIAS | GVF_LOCAL_ONLY;

fn say_all(os: &mut Context, lines: impl IntoIterator<Item = String>) -> DosResult<i32> {
    lines.into_iter().try_fold(RETURN_OK, |_, line| say(os, &line))
}

pub fn cd(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let directory = paths::find_directory(os, given.text("DIR").unwrap_or_default())?;
    if given.has("DIR") {
        change_directory(os, directory)
    } else {
        directory.full_name(os).and_then(|name| say(os, &name))
    }
}

pub fn change_directory(os: &mut Context, directory: Object) -> DosResult<i32> {
    let name = directory.full_name(os)?;
    let new = locks::lock(os, directory, SHARED_LOCK)?;
    let old = locks::current_dir(os, new)?;
    os.write_bstr(os.get(this_cli(os)?.1.set_name()), TEXT_CAPACITY, &name);
    locks::unlock(os, old)?;
    Ok(RETURN_OK)
}

pub fn fail_at(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let level = this_cli(os)?.1.fail_level();
    match given.number("RCLIM") {
        Some(..1) => return Err(DosError::BadNumber.into()),
        Some(new) => os.set(level, new),
        None => return say(os, &format!("Fail limit: {}", os.get(level))),
    }
    Ok(RETURN_OK)
}

pub fn stack(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let longs = this_cli(os)?.1.default_stack();
    match given.number("SIZE") {
        Some(..1) => return Err(DosError::BadNumber.into()),
        Some(size) => os.set(longs, (size as u32).div_ceil(4)),
        None => return say(os, &format!("Current stack size is {} bytes", os.get(longs).wrapping_mul(4))),
    }
    Ok(RETURN_OK)
}

pub fn prompt(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    os.write_bstr(os.get(this_cli(os)?.1.prompt()), TEXT_CAPACITY, given.text("PROMPT").unwrap_or("%N> "));
    Ok(RETURN_OK)
}

pub fn fault(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let codes = given.options[0].words.iter().filter_map(|word| template::number(word));
    say_all(os, codes.map(|code| format!("Fault {code}: {}", print_fault::describe(code))))
}

pub fn why(os: &mut Context, _: &Arguments) -> DosResult<i32> {
    match os.get(this_cli(os)?.1.result2()) {
        0 => say(os, "The last command did not set a return code"),
        code => say(os, &format!("Last command failed because : {}", print_fault::describe(code))),
    }
}

fn list(os: &mut Context, flags: u32) -> DosResult<i32> {
    let names: Vec<_> = match flags {
        GVF_GLOBAL_ONLY => paths::find_directory(os, "ENV:")?.list(os)?.into_iter().map(|it| it.name).collect(),
        _ => variables::locals(os, flags)?.into_iter().map(|it| variables::name_of(os, it)).collect(),
    };
    for name in names {
        let value = variables::get(os, &name, flags)?.unwrap_or_default();
        say(os, &format!("{name:17} {value}"))?;
    }
    Ok(RETURN_OK)
}

fn show(os: &mut Context, given: &Arguments, flags: u32) -> DosResult<i32> {
    variables::get(os, given.text("NAME").unwrap_or_default(), flags)?.map_or(Ok(RETURN_WARN), |value| say(os, &value))
}

fn define(os: &mut Context, given: &Arguments, flags: u32) -> DosResult<i32> {
    let Some(name) = given.text("NAME") else { return list(os, flags) };
    variables::set(os, name, &latin1::encode(given.text("STRING").unwrap_or_default()), flags).map(|()| RETURN_OK)
}

fn forget(os: &mut Context, given: &Arguments, flags: u32) -> DosResult<i32> {
    let Some(name) = given.text("NAME") else { return list(os, flags) };
    Ok(split(variables::delete(os, name, flags))?.map_or(RETURN_WARN, |()| RETURN_OK))
}

pub fn alias(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    if given.has("NAME") && !given.has("STRING") { show(os, given, ALIAS) } else { define(os, given, ALIAS) }
}

pub fn unalias(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    forget(os, given, ALIAS)
}

pub fn get(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    show(os, given, GVF_LOCAL_ONLY)
}

pub fn set(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    define(os, given, GVF_LOCAL_ONLY)
}

pub fn unset(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    forget(os, given, GVF_LOCAL_ONLY)
}

pub fn get_env(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    show(os, given, GVF_GLOBAL_ONLY)
}

pub fn set_env(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    define(os, given, GVF_GLOBAL_ONLY)
}

pub fn unset_env(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    forget(os, given, GVF_GLOBAL_ONLY)
}

/// A directory that is not there is only a warning: scripts list more than their discs have.
pub fn path(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let ((_, cli), mut return_code) = (this_cli(os)?, RETURN_OK);
    cli::trim_path(os, cli, |_, _| given.has("RESET"))?;
    for name in given.all("PATH") {
        let Ok(directory) = split(paths::find_directory(os, name))? else {
            return_code = RETURN_WARN;
            continue;
        };
        cli::trim_path(os, cli, |os, lock| locks::object(os, lock).is_ok_and(|it| it == directory))?;
        if !given.has("REMOVE") {
            let lock = locks::lock(os, directory, SHARED_LOCK)?;
            cli::extend_path(os, cli, lock)?;
        }
    }
    if given.has("SHOW") || !given.has("PATH") && !given.has("RESET") {
        let names = [vec!["Current_directory".into()], search::path(os)?, vec!["C:".into()]].concat();
        say_all(os, names)?;
    }
    Ok(return_code)
}

pub fn resident(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let Some(first) = given.text("NAME") else {
        let lines: Vec<_> = resident_segments::all(os)?
            .into_iter()
            .map(|it| format!("{:17} {}", resident_segments::name_of(os, it), os.get(it.use_count())))
            .collect();
        return say_all(os, lines);
    };
    let (name, path) = (file_part::file_part(first), given.text("FILE").unwrap_or(first));
    let (old, is_ours) =
        (resident_segments::find(os, name, Ptr::NULL, false)?, super::find(file_part::file_part(path)).is_some());
    if let Some(old) = old.filter(|_| !given.has("ADD")) {
        resident_segments::remove(os, old)?;
    }
    if given.has("REMOVE") {
        return Ok(if old.is_some() || is_ours { RETURN_OK } else { RETURN_WARN });
    } else if is_ours && !paths::is_file(os, path)? {
        return Ok(RETURN_OK);
    }
    paths::find_file(os, path)?;
    let use_count = -i32::from(given.has("SYSTEM"));
    this_shell(os).new_resident = Some(NewResident { name: name.into(), path: path.into(), use_count });
    Ok(RETURN_OK)
}

pub fn which(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let (name, ours) = given.text("FILE").map_or(("", None), |name| (name, super::find(name)));
    let in_memory = !given.has("NORES");
    let file = if given.has("RES") { None } else { search::find(os, name)? };
    match (ours, file) {
        (Some(ours), file) if in_memory && (ours.origin != Origin::StandIn || file.is_none()) => {
            say(os, &format!("INTERNAL {}", ours.name))
        }
        _ if in_memory && resident_segments::find(os, name, Ptr::NULL, false)?.is_some() => {
            say(os, &format!("RES {name}"))
        }
        (_, Some(path)) => paths::find_file(os, &path)?.full_name(os).and_then(|name| say(os, &name)),
        _ => Ok(RETURN_WARN),
    }
}
