//! State files.

use std::path::Path;

use spellbound_emu::Machine;

use crate::failure::{Failure, read_as};
use crate::output::{Kind, OutputFile, Role};
use crate::streams;

/// Far more than any state. What is longer is refused for its start or for its checksum.
pub const LARGEST: u64 = 128 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    read_as(path, Role::Earlier(Kind::State), LARGEST)
}

pub fn load(machine: &mut Machine, path: &Path) -> Result<(), Failure> {
    machine.load_state(&read(path)?).map_err(|error| Failure::about(path, error))?;
    let model = format!("{:?}", machine.model()).to_lowercase();
    streams::say(format_args!(
        "{}: going on at frame {}, as the {model} that saved it",
        path.display(),
        machine.frames()
    ));
    Ok(())
}

pub fn save(machine: &Machine, file: &OutputFile) -> Result<(), Failure> {
    file.write(&machine.save_state()).map(drop)
}
