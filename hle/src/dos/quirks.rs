//! The one quirk in which the OS departs from Kickstart 3.1 for a particular program.
//!
//! `ArosExecVersion`: AROS's `Mount` was linked to refuse an exec older than AROS's own, although it calls only
//! functions of version 40. While it is loaded, ExecBase shows AROS's version. A notice says so.

use spellbound_amiga::exec::Library;
use spellbound_media::hunk::HunkFile;

use crate::modules::EXEC;
use crate::prelude::*;

const AROS_EXEC_VERSION: u16 = 51;

/// A program that has been seen to run with the quirk, known by its first hunk.
struct Program {
    name: &'static str,
    size: usize,
    crc32: u32,
}

/// `C/Mount` on `aros-20130502-boot.adf`.
const PROGRAMS: [Program; 1] = [Program { name: "AROS's Mount 50.14", size: 14_728, crc32: 0xF3C0_0E57 }];

/// `address` is that of the file's first hunk.
pub fn loaded(os: &mut Context, file: &HunkFile, address: u32) {
    let code = &file.hunks[0].data;
    let Some(Program { name, .. }) =
        PROGRAMS.iter().find(|it| it.size == code.len() && it.crc32 == crc32fast::hash(code))
    else {
        return;
    };
    os.state.dos.aros_programs.insert(address);
    os.set(os.sys().cast::<Library>().version(), AROS_EXEC_VERSION);
    os.notice(format!("quirk ArosExecVersion: exec.library shows version {AROS_EXEC_VERSION} while {name} is loaded"));
}

pub fn unloaded(os: &mut Context, address: u32) {
    if os.state.dos.aros_programs.remove(&address) && os.state.dos.aros_programs.is_empty() {
        os.set(os.sys().cast::<Library>().version(), EXEC.version.into());
    }
}
