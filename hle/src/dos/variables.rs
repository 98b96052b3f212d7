//! A process's variables and aliases, and the global variables, which are files in `ENV:`.

use spellbound_amiga::dos::{DLT_LATE, LocalVar, Process};

use super::errors::{DosError, DosResult, allocate, done, set_io_err, split, store};
use super::{boot, dos_list, file_ops, paths, process, read_write};
use crate::exec::alloc_vec::free_vec;
use crate::exec::lists;
use crate::names::same_name;
use crate::prelude::*;

declare! {
    functions {
        -900 SetVar(name: Text = D1, value: Ptr = D2, size: i32 = D3, flags: Bits = D4) -> DosBool = set_var;
        -906 GetVar(name: Text = D1, buffer: Ptr = D2, size: u32 = D3, flags: Bits = D4) -> i32 = get_var;
        -912 DeleteVar(name: Text = D1, flags: Bits = D2) -> DosBool
            = |os: &mut Context, name, flags: Bits| done(delete(os, &os.text(name), flags.0));
        -918 FindVar(name: Text = D1, kind: Bits = D2) -> Ptr<LocalVar> = find_var;
    }
}

pub const LV_VAR: u32 = 0;
pub const LV_ALIAS: u32 = 1;
pub const GVF_GLOBAL_ONLY: u32 = 1 << 8;
pub const GVF_LOCAL_ONLY: u32 = 1 << 9;
const GVF_BINARY_VAR: u32 = 1 << 10;
const GVF_DONT_NULL_TERM: u32 = 1 << 11;
const MAX_VALUE_SIZE: u32 = 1 << 20;

/// The running process's local variables or aliases, as the low byte of `flags` selects.
pub fn locals(os: &Context, flags: u32) -> Result<Vec<Ptr<LocalVar>>> {
    let mut all = all_of(os, process::this_process(os))?;
    all.retain(|it| os.get(it.node().kind()) == flags as u8);
    Ok(all)
}

fn all_of(os: &Context, process: Option<Ptr<Process>>) -> Result<Vec<Ptr<LocalVar>>> {
    process.map_or(Ok(Vec::new()), |process| lists::nodes(os, process.local_vars()))
}

pub fn name_of(os: &Context, variable: Ptr<LocalVar>) -> String {
    os.text(os.get(variable.node().name()))
}

pub fn value_of(os: &Context, variable: Ptr<LocalVar>) -> Result<Vec<u8>> {
    os.read_block(os.get(variable.value()), os.get(variable.length()))
}

fn find(os: &Context, name: &str, flags: u32) -> Result<Option<Ptr<LocalVar>>> {
    Ok(locals(os, flags)?.into_iter().find(|&it| flags & GVF_GLOBAL_ONLY == 0 && same_name(&name_of(os, it), name)))
}

fn find_var(os: &mut Context, name: Text, kind: Bits) -> DosResult<Ptr<LocalVar>> {
    Ok(find(os, &os.text(name), kind.0 & 0xFF)?.ok_or(DosError::ObjectNotFound)?)
}

fn add(os: &mut Context, process: Ptr<Process>, name: &str, kind: u8, value: &[u8]) -> DosResult<Ptr<LocalVar>> {
    let name_size = name.chars().count() as u32 + 1;
    let variable = allocate::<LocalVar>(os, LocalVar::SIZE + name_size)?;
    let stored = store(os, value).inspect_err(|_| drop(free_vec(os, variable)))?;
    os.write_text(variable.index(1).cast(), name_size, name);
    os.set(variable.node().name(), Text(variable.index(1).cast()));
    os.set(variable.node().kind(), kind);
    os.set(variable.value(), stored);
    os.set(variable.length(), value.len() as u32);
    lists::add_tail(os, process.local_vars(), variable.node());
    Ok(variable)
}

fn free(os: &mut Context, variable: Ptr<LocalVar>) -> Result<()> {
    lists::remove(os, variable.node());
    free_vec(os, os.get(variable.value()))?;
    free_vec(os, variable)
}

pub fn inherit(os: &mut Context, child: Ptr<Process>) -> DosResult<()> {
    for it in all_of(os, process::this_process(os))? {
        add(os, child, &name_of(os, it), os.get(it.node().kind()), &value_of(os, it)?)?;
    }
    Ok(())
}

pub fn free_all(os: &mut Context, process: Ptr<Process>) -> Result<()> {
    all_of(os, Some(process))?.into_iter().try_for_each(|it| free(os, it))
}

/// The file of a global variable. Looking for one does not make `ENV:`'s directory.
fn global(os: &mut Context, name: &str, flags: u32) -> DosResult<paths::Object> {
    let is_unmade = dos_list::find(os, "ENV")?
        .is_some_and(|it| os.get(it.kind()) == DLT_LATE && boot::is_made_on_demand(&os.text(os.get(it.assign_name()))));
    if flags & (GVF_LOCAL_ONLY | 0xFF) != 0 || is_unmade && paths::find(os, "RAM:ENV").is_err() {
        return Err(DosError::ObjectNotFound.into());
    }
    Ok(split(paths::find_file(os, &format!("ENV:{name}")))?.map_err(|_| DosError::ObjectNotFound)?)
}

fn bytes(os: &mut Context, name: &str, flags: u32) -> DosResult<Vec<u8>> {
    match find(os, name, flags)? {
        Some(variable) => Ok(value_of(os, variable)?),
        None => global(os, name, flags)?.read(os, 0, MAX_VALUE_SIZE),
    }
}

/// The first line of a variable's value, if it is defined.
pub fn get(os: &mut Context, name: &str, flags: u32) -> Result<Option<String>> {
    Ok(split(bytes(os, name, flags))?
        .ok()
        .map(|value| latin1::decode(value.split(|byte| b"\n\0".contains(byte)).next().unwrap_or_default())))
}

pub fn set(os: &mut Context, name: &str, value: &[u8], flags: u32) -> DosResult<()> {
    if flags & GVF_GLOBAL_ONLY != 0 {
        for (slash, _) in name.match_indices('/') {
            split(
                paths::resolve(os, &format!("ENV:{}", &name[..slash]))
                    .and_then(|found| file_ops::make_directory(os, found)),
            )?
            .ok();
        }
        return read_write::write_whole(os, &format!("ENV:{name}"), value);
    }
    let Some(variable) = find(os, name, flags)? else {
        return add(os, process::require(os)?, name, flags as u8, value).map(drop);
    };
    let stored = store(os, value)?;
    let old = os.replace(variable.value(), stored);
    os.set(variable.length(), value.len() as u32);
    Ok(free_vec(os, old)?)
}

pub fn delete(os: &mut Context, name: &str, flags: u32) -> DosResult<()> {
    if let Some(variable) = find(os, name, flags)? {
        return Ok(free(os, variable)?);
    }
    let object = global(os, name, flags)?;
    let info = Some(object.info(os)?);
    file_ops::delete(os, paths::Found { object, info })
}

fn set_var(os: &mut Context, name: Text, value: Ptr, size: i32, Bits(flags): Bits) -> DosResult<DosBool> {
    let name = os.text(name);
    done(match size {
        _ if value.is_null() => delete(os, &name, flags),
        ..0 => set(os, &name, &os.text_bytes(Text(value)), flags),
        _ => set(os, &name, &os.read_block(value, size as u32)?, flags),
    })
}

fn get_var(os: &mut Context, name: Text, buffer: Ptr, size: u32, Bits(flags): Bits) -> DosResult<i32> {
    let room = size.checked_sub(1).ok_or(DosError::BadNumber)? as usize;
    let mut value = bytes(os, &os.text(name), flags)?;
    set_io_err(os, value.len() as i32);
    if flags & GVF_BINARY_VAR == 0 {
        value.truncate(value.iter().position(|byte| b"\n\0".contains(byte)).unwrap_or(value.len()));
    }
    let is_bare = !flags & (GVF_BINARY_VAR | GVF_DONT_NULL_TERM) == 0;
    value.truncate(room + usize::from(is_bare));
    let length = value.len() as i32;
    value.extend((!is_bare).then_some(0));
    os.write_block(buffer, &value);
    Ok(length)
}
