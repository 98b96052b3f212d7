//! Deciding what a command's name stands for.

use spellbound_amiga::dos::{FIBF_SCRIPT, ResidentSegment};
use spellbound_amiga::exec::{MEMF_CHIP, MEMF_FAST, MEMF_LARGEST};
use spellbound_media::hunk::HunkFile;

use super::commands::{self, Command, Origin};
use super::{run, search, this_shell};
use crate::dos::errors::{DosError, io_err, split};
use crate::dos::paths::{self, Object};
use crate::dos::{file_part, load_seg, resident_segments};
use crate::exec::memory;
use crate::prelude::*;

/// How the commands of Workbench 1.x start: by calling through BCPL's global vector, in A2.
const BCPL_START: [u8; 8] = [0x28, 0x6A, 0x01, 0x64, 0x70, 0x0C, 0x4E, 0x95];

pub enum Choice {
    Ours(&'static Command),
    Resident(Ptr<ResidentSegment>),
    File(String),
    Script(String),
    Directory(Object),
    Unusable(Fault),
}

/// Decides whether a command is built in or a file. With `is_literal` it is always a file.
pub fn choose(os: &mut Context, command: &str, is_literal: bool) -> Result<Choice> {
    let name = file_part::file_part(command);
    let ours = commands::find(name).filter(|_| !is_literal);
    let comes_first = |it: &&Command| match it.origin {
        Origin::Always => true,
        Origin::Rom if name == command => true,
        _ => run::is_listed(&os.options.builtin, name),
    };
    if let Some(ours) = ours.filter(comes_first) {
        return Ok(Choice::Ours(ours));
    } else if let Some(resident) = resident_segments::find(os, command, Ptr::NULL, false)? {
        return Ok(Choice::Resident(resident));
    }
    let Some(path) = search::find(os, command)? else {
        if let Some(ours) = ours
            && !search::lacks_volume(os, command)?
        {
            return Ok(Choice::Ours(ours));
        } else if let Ok(directory) = split(paths::find_directory(os, command))? {
            return Ok(Choice::Directory(directory));
        }
        let message = search::explain(os, command)?;
        return Ok(Choice::Unusable(Fault::bad_input(this_shell(os).here(message))));
    };
    if split(paths::find(os, &path))?.is_ok_and(|(_, info)| info.notes.protection & FIBF_SCRIPT != 0) {
        return Ok(Choice::Script(path));
    }
    // The file is checked here, because `LoadSeg` would give no reason for refusing it.
    Ok(match read(os, &path)? {
        Err(_) if load_seg::is_load_seg_patched(os) => Choice::File(path),
        Err(fault) => Choice::Unusable(fault),
        Ok(file) if file.hunks[0].data.starts_with(&BCPL_START) => ours.map_or_else(
            || {
                Choice::Unusable(Fault::new(
                    FaultKind::MissingBcplGlobal,
                    this_shell(os).here(format!("missing OS function: {path} needs BCPL's global vector")),
                ))
            },
            Choice::Ours,
        ),
        Ok(_) => Choice::File(path),
    })
}

fn read(os: &mut Context, path: &str) -> Result<Result<HunkFile>> {
    Ok(match split(paths::find_file(os, path).and_then(|file| load_seg::parse(os, &file)))? {
        Ok((file, _)) => file.map_err(|broken| Fault::bad_input(broken.message)),
        Err(error) => Err(Fault::bad_input(this_shell(os).here(format!("{path}: {error}")))),
    })
}

pub fn too_large(os: &mut Context, path: &str) -> Result<Fault> {
    let hunks = read(os, path)??.hunks;
    let size_of = |attributes| {
        let wanted = hunks.iter().filter(|hunk| hunk.memory.attributes() & attributes == attributes);
        wanted.map(|hunk| u64::from(hunk.size)).sum::<u64>()
    };
    let (all, chip, fast) = (size_of(0), size_of(MEMF_CHIP), size_of(MEMF_FAST));
    let (free, free_chip) = (memory::avail_mem(os, Bits(0))?, memory::avail_mem(os, Bits(MEMF_CHIP | MEMF_LARGEST))?);
    let error = io_err(os);
    if error != DosError::NoFreeStore as i32 && all <= free.into() && chip <= free_chip.into() && fast == 0 {
        return Ok(Fault::bad_input(format!("{}: a patch of LoadSeg refused {path} (error {error})", os.disc.origin)));
    }
    let cause = format!(
        "{}: {path} does not fit in memory: it needs {all} bytes ({chip} chip, {fast} fast), and {free} are free \
         ({free_chip} chip)",
        os.disc.origin
    );
    Ok(Fault::bad_input(cause).with_advice([Advice::AddMemory]))
}
