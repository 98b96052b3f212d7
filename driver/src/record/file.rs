//! Opens a recording.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use spellbound_debug::calls::{Recording, RecordingError};

use crate::claims::Purpose;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::Command;

/// Reads a recording of calls. It needs no media.
pub fn open(context: &Context, path: &Path) -> Result<Recording> {
    context.note_input(path, Purpose::Input);
    let file = File::open(path).map_err(|error| Error::unreadable(path, &error))?;
    Recording::read(BufReader::new(file)).map_err(|error| match error {
        RecordingError::NotARecording => {
            Error::about(path, format_args!("{error}; make one with {}", context.command(Command::Record)))
        }
        _ => Error::about(path, error),
    })
}
