//! The built-in `Assign`.

use spellbound_amiga::dos::*;

use super::say;
use crate::dos::errors::{DosError, DosResult};
use crate::dos::template::Arguments;
use crate::dos::{assigns, dos_list, locks, paths};
use crate::prelude::*;

pub fn assign(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    let Some(name) = given.text("NAME") else { return list(os) };
    let name = name.strip_suffix(':').ok_or(DosError::InvalidComponentName)?;
    let targets = given.all("TARGET");
    if given.has("EXISTS") {
        return dos_list::find(os, name)?.map_or(Ok(RETURN_WARN), |entry| describe(os, entry));
    } else if given.has("DISMOUNT") {
        let entry = dos_list::find(os, name)?.ok_or(DosError::DeviceNotMounted)?;
        dos_list::unlink(os, entry)?;
    } else if targets.is_empty() {
        assigns::assign(os, name, Bptr::NULL)?;
    } else if given.has("DEFER") || given.has("PATH") {
        assigns::defer(os, name, &targets[0], if given.has("PATH") { DLT_NONBINDING } else { DLT_LATE })?;
    } else {
        for (index, target) in targets.iter().enumerate() {
            let is_there = dos_list::find(os, name)?.is_some_and(|entry| dos_list::is_assign(os, entry));
            let lock = paths::find(os, target).and_then(|(object, _)| locks::lock(os, object, SHARED_LOCK))?;
            let act = match index {
                _ if given.has("REMOVE") => assigns::subtract,
                0 if !given.has("ADD") || !is_there => assigns::assign,
                _ => assigns::add,
            };
            let result = act(os, name, lock);
            if result.is_err() || given.has("REMOVE") {
                locks::unlock(os, lock)?;
            }
            result?;
        }
    }
    Ok(RETURN_OK)
}

fn list(os: &mut Context) -> DosResult<i32> {
    dos_list::entries(os)?.into_iter().try_fold(RETURN_OK, |_, entry| describe(os, entry))
}

fn describe(os: &mut Context, entry: Ptr<DosList>) -> DosResult<i32> {
    let (name, path) = (dos_list::name_of(os, entry), |os: &Context| os.text(os.get(entry.assign_name())));
    let meaning = match os.get(entry.kind()) {
        DLT_VOLUME => "[Mounted]".into(),
        DLT_LATE => format!("<{}>", path(os)),
        DLT_NONBINDING => format!("[{}]", path(os)),
        DLT_DIRECTORY => assigns::directories(os, entry, 0)?
            .iter()
            .map(|it| it.full_name(os))
            .collect::<DosResult<Vec<_>>>()?
            .join("\n             + "),
        _ => String::new(),
    };
    say(os, format!("{name:14} {meaning}").trim_end())
}
