//! State files.

use std::path::Path;

use spellbound_emu::Machine;

use crate::advice;
use crate::claims::Purpose;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::{Kind, OutputFile};

/// Far more than any state. A longer file is refused for its start or for its checksum.
pub(crate) const MAX_STATE_SIZE: u64 = 128 << 20;

/// The bytes of a state file, which a later state may replace.
pub fn read(context: &Context, path: &Path) -> Result<Vec<u8>> {
    context.read_file_as(path, Purpose::Earlier(Kind::State), MAX_STATE_SIZE)
}

/// Puts the machine in the state that a file holds.
pub fn load(context: &Context, machine: &mut Machine, path: &Path) -> Result<()> {
    load_quietly(context, machine, path)?;
    let (frame, model) = (machine.frames(), format!("{:?}", machine.model()).to_lowercase());
    context.notice(format_args!("{}: going on at frame {frame}, as the {model} that saved it", path.display()));
    Ok(())
}

pub(crate) fn load_quietly(context: &Context, machine: &mut Machine, path: &Path) -> Result<()> {
    machine.load_state(&read(context, path)?).map_err(|error| Error::about(path, advice::state_error(context, &error)))
}

/// Writes the machine's state.
pub fn save(machine: &Machine, file: &OutputFile) -> Result<()> {
    file.write(&machine.save_state()).map(drop)
}
