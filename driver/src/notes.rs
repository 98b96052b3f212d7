//! The notes of a run: those that ship with the program, and the user's.

use std::fs;
use std::path::{Path, PathBuf};

use spellbound_debug::{Notes, NotesError, TypedNote};
use spellbound_emu::{Machine, Media};
use spellbound_libs_shim::NOTES;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::{Kind, OutputFile};
use crate::text_file::{TextKind, read_text};

const WRITER: &str = "saving the notes";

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

/// Adds the labels and comments that the user has given to a notes file, or makes one. Returns how many it lacked.
///
/// The file is read as it is now, and nothing in it is removed. One that has a mistake is refused, and left as it is.
pub fn save(context: &Context, notes: &mut Notes, path: &Path) -> Result<usize> {
    let mut count = 0;
    rewrite(context, notes, path, |notes, name, text| {
        let (text, added) = notes.save_into(name, text)?;
        count = added;
        Ok(text)
    })?;
    Ok(count)
}

/// Takes an address's label and comment out of a notes file. See [`Notes::remove_from`].
pub(crate) fn remove(context: &Context, notes: &mut Notes, path: &Path, machine: &Machine, address: u32) -> Result<()> {
    rewrite(context, notes, path, |notes, name, text| notes.remove_from(name, text, machine, address))
}

/// `change` is given the file's name and its present text. The notes change only once the file has.
fn rewrite(
    context: &Context,
    notes: &mut Notes,
    path: &Path,
    change: impl FnOnce(&mut Notes, &str, &str) -> Result<String, NotesError>,
) -> Result<()> {
    let unreadable = |error: Error| Error::unwritable(path, format_args!("it must be a notes file, and {error}"));
    let (old, mut changed) = (read_old(context, path).map_err(unreadable)?, notes.clone());
    let text = change(&mut changed, &path.display().to_string(), &old.text).map_err(|error| {
        Error::unwritable(path, format_args!("it must be a notes file with no mistake, and {error}"))
    })?;
    if text != old.text {
        let text = if old.has_crlf { text.replace('\n', "\r\n") } else { text };
        OutputFile::check(context, path, Kind::Notes, WRITER)?.write(text.as_bytes())?;
    }
    *notes = changed;
    Ok(())
}

#[derive(Default)]
struct OldFile {
    text: String,
    has_crlf: bool,
}

fn read_old(context: &Context, path: &Path) -> Result<OldFile> {
    if !path.is_file() {
        return Ok(OldFile::default());
    }
    let text = read_text(context, path, TextKind::NOTES)?;
    let bytes = fs::read(path).map_err(|error| Error::unreadable(path, &error))?;
    Ok(OldFile { text, has_crlf: bytes.windows(2).any(|pair| pair == b"\r\n") })
}

/// Tells the user what was never saved, in the words that would give it again.
pub(crate) fn report_unsaved(context: &Context, notes: &Notes) {
    let unsaved = notes.unsaved();
    if !unsaved.is_empty() {
        context.warn("these were not kept, as the debugger's \"notes save FILE\" would have done:");
    }
    for line in unsaved.iter().flat_map(commands) {
        context.host().log(&format!("  {line}"));
    }
}

/// The debugger's commands that make a note.
pub(crate) fn commands(note: &TypedNote) -> impl Iterator<Item = String> {
    let ty = note.type_name.as_ref().map_or(String::new(), |ty| format!(" as {ty}"));
    let label = note.name.as_ref().map(|name| format!("label {} {name}{ty}", note.location));
    label.into_iter().chain(note.comment.as_ref().map(|text| format!("comment {} {text}", note.location)))
}
