//! The notes of a run: those that ship with the program, and the user's.

use std::path::PathBuf;

use spellbound_debug::Notes;
use spellbound_emu::Media;
use spellbound_libs_shim::NOTES;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::text_file::{TextKind, read_text};

/// Reads the user's files, and warns of what does not fit the media.
pub fn read(context: &Context, paths: &[PathBuf], media: Option<&Media>) -> Result<Notes> {
    let mut notes = Notes::default();
    for path in paths {
        notes
            .add(&path.display().to_string(), read_text(context, path, TextKind::NOTES)?.as_bytes())
            .map_err(Error::input)?;
    }
    notes.warnings(media).into_iter().for_each(|warning| context.warn(warning));
    Ok(notes)
}

/// Adds the notes that ship with the program.
pub fn with_built_in(notes: &Notes) -> Notes {
    let mut notes = notes.clone();
    NOTES.iter().for_each(|(name, text)| notes.add_built_in(name, text).expect("the built-in notes are tested"));
    notes
}
