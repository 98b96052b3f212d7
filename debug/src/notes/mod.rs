//! Notes files: what somebody has learnt of a program, as labels, comments, signatures and record layouts.
//!
//! docs/reference/notes.md describes the format.

mod identity;
mod read;
mod sheet;
mod table;
mod types;
mod values;

use std::ops::Range;
use std::sync::Arc;

use spellbound_emu::Media;
use spellbound_media::text::counted;

use identity::Identity;
pub(crate) use sheet::{LoadFile, Sheet};
pub(crate) use types::{Count, Record, Type};
pub(crate) use values::Value;

/// The notes of any number of files. Where two differ, the user's beat the built-in ones, and later beat earlier.
#[derive(Clone, Default)]
pub struct Notes {
    /// Those of a source that has been read again stay, since a variable may have their type.
    records: Vec<Record>,
    /// From the weakest to the strongest.
    sources: Vec<Source>,
}

/// What is wrong with a notes file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file} line {line}: {cause}")]
pub struct NotesError {
    file: String,
    line: usize,
    cause: String,
}

/// One notes file.
#[derive(Clone)]
struct Source {
    name: String,
    is_built_in: bool,
    records: Range<usize>,
    files: Vec<Arc<FileNotes>>,
}

/// The notes on one load file.
struct FileNotes {
    identity: Identity,
    marks: Vec<Arc<Mark>>,
    globals: Vec<Variable>,
}

/// A label, a comment or a function.
pub(crate) struct Mark {
    anchor: Anchor,
    line: usize,
    pub name: Option<String>,
    pub comment: Option<String>,
    /// Of the data that is there.
    pub ty: Option<Type>,
    pub signature: Option<Signature>,
}

enum Anchor {
    Offset(u32),
    /// So many bytes after a symbol.
    Symbol(String, u32),
    Vector(i16),
}

pub(crate) struct Signature {
    /// The bytes of code in which its stack arguments are known. Without it they are known only at the entry.
    pub size: Option<u32>,
    pub arguments: Vec<Variable>,
    pub results: Vec<Variable>,
}

/// A value that is found through a register.
#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    pub ty: Type,
    /// D0 to A7.
    pub register: usize,
    /// From the register to the variable. Without it, the register is the variable.
    pub offset: Option<i32>,
    pub comment: Option<String>,
}

/// Letter case and underscores do not matter.
pub(crate) fn same_name(one: &str, other: &str) -> bool {
    let letters = |name| str::bytes(name).filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase());
    letters(one).eq(letters(other))
}

impl Notes {
    /// Reads a user's notes, in place of any that came from a file of the same name. After an error nothing has changed.
    pub fn add(&mut self, name: &str, text: &[u8]) -> Result<(), NotesError> {
        self.add_source(name, text, false)
    }

    /// Reads notes that ship with the program. Nothing is said of the files that they do not fit.
    pub fn add_built_in(&mut self, name: &str, text: &str) -> Result<(), NotesError> {
        self.add_source(name, text.as_bytes(), true)
    }

    fn add_source(&mut self, name: &str, text: &[u8], is_built_in: bool) -> Result<(), NotesError> {
        let first = self.records.len();
        let files = read::read(text, &mut self.records).map_err(|(line, cause)| {
            self.records.truncate(first);
            NotesError { file: name.into(), line, cause: crate::peek::escaped(&cause) }
        })?;
        self.sources.retain(|source| (source.name.as_str(), source.is_built_in) != (name, is_built_in));
        self.sources.push(Source { name: name.into(), is_built_in, records: first..self.records.len(), files });
        self.sources.sort_by_key(|source| !source.is_built_in);
        Ok(())
    }

    /// What a name in the notes stands for, such as `math.library:-36` for `math.library:Project` or for `Project`.
    pub fn call_target(&self, media: &Media, target: &str) -> Option<String> {
        let (path, name) = target.rsplit_once([':', '+']).map_or((None, target), |(path, name)| (Some(path), name));
        let is_meant = |file: &str| {
            let base = path.and_then(|path| path.rsplit(['/', ':']).next());
            base.is_none_or(|base| [base, &format!("{base}.library")].iter().any(|it| it.eq_ignore_ascii_case(file)))
        };
        let files = self.sources.iter().rev().flat_map(|source| &source.files);
        let mut candidates = files.filter(|file| file.marks.iter().any(|mark| mark.is_called(name)));
        candidates.find_map(|file| {
            let file = Some(file.identity.name.as_str()).filter(|file| is_meant(file))?;
            let path = path.filter(|path| path.contains('/')).unwrap_or(file);
            let sheet = Sheet::new(self, file, LoadFile::on(media, path).as_ref());
            match sheet.vector_called(name) {
                Some(vector) => Some(format!("{path}:{vector}")),
                None => Some(format!("{path}+{:#x}", sheet.marks().find(|(_, mark)| mark.is_called(name))?.0)),
            }
        })
    }

    /// A line for each part of the user's notes that does not fit this media, and so is not used.
    pub fn misfits(&self, media: Option<&Media>) -> Vec<String> {
        let sources = self.sources.iter().filter(|source| !source.is_built_in);
        sources.flat_map(|source| source.files.iter().flat_map(move |file| source.misfits(file, media))).collect()
    }

    /// A line for each load file that there are notes on.
    pub(crate) fn summary(&self, media: Option<&Media>) -> Vec<String> {
        let mut lines = Vec::new();
        for source in &self.sources {
            let kind = if source.is_built_in { " (built in)" } else { "" };
            lines.push(format!("{}{kind}: {}", source.name, counted(source.records.len(), "record")));
            lines.extend(source.files.iter().map(|notes| {
                let (name, count) = (&notes.identity.name, notes.marks.len() + notes.globals.len());
                match notes.identity.check(media.and_then(|media| LoadFile::on(media, name)).as_ref()) {
                    Ok(()) => format!("  {name}: {} used", counted(count, "note")),
                    Err(cause) => format!("  {name}: not used, since {cause}"),
                }
            }));
        }
        lines
    }

    /// A record of the user's, or of built-in notes that one of these sheets uses.
    pub(crate) fn record_called(&self, name: &str, sheets: &[Arc<Sheet>]) -> Option<Type> {
        let is_used = |source: &Source| source.files.iter().any(|file| sheets.iter().any(|sheet| sheet.uses(file)));
        let sources = self.sources.iter().rev().filter(|source| !source.is_built_in || is_used(source));
        sources.flat_map(|source| source.records.clone()).find(|&id| self.records[id].name == name).map(Type::Record)
    }

    pub(crate) fn records(&self) -> &[Record] {
        &self.records
    }
}

impl Source {
    fn misfits(&self, notes: &Arc<FileNotes>, media: Option<&Media>) -> Vec<String> {
        let name = &notes.identity.name;
        let file = media.and_then(|media| LoadFile::on(media, name));
        if let Err(cause) = notes.identity.check(file.as_ref()) {
            return vec![format!("{}: the notes on {name} are not used, since {cause}", self.name)];
        }
        let lost = Sheet::of_file(file.as_ref()).add(notes, file.as_ref());
        lost.into_iter().map(|(line, cause)| format!("{} line {line}: {name} {cause}", self.name)).collect()
    }
}

impl Mark {
    pub fn is_called(&self, name: &str) -> bool {
        self.name.as_ref().is_some_and(|it| same_name(it, name))
    }
}
