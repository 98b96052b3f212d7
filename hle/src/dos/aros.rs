//! Programs built for AROS, whose exec is version 50 or later though it has the functions of version 40.
//!
//! AROS's start-up code refuses an exec older than the one that the program was linked for. So while such a program is
//! loaded, ExecBase shows AROS's version. The program is known by that code's message.

use spellbound_amiga::exec::Library;
use spellbound_media::hunk::HunkFile;

use crate::modules::EXEC;
use crate::prelude::*;

const START_UP_MESSAGE: &[u8] = b"Requires exec.library v%ld, found v%ld";
const AROS_EXEC_VERSION: u16 = 51;

/// `address` is that of the file's first hunk.
pub fn loaded(os: &mut Context, file: &HunkFile, address: u32) {
    if file.hunks.iter().any(|hunk| memchr::memmem::find(&hunk.data, START_UP_MESSAGE).is_some()) {
        os.state.dos.aros_programs.insert(address);
        os.set(os.sys().cast::<Library>().version(), AROS_EXEC_VERSION);
    }
}

pub fn unloaded(os: &mut Context, address: u32) {
    if os.state.dos.aros_programs.remove(&address) && os.state.dos.aros_programs.is_empty() {
        os.set(os.sys().cast::<Library>().version(), EXEC.version.into());
    }
}
