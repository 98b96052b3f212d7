//! The labels and comments that the user adds while a guest runs.

use std::sync::Arc;

use serde::Serialize;
use sha2::{Digest, Sha256};
use spellbound_emu::{ADDRESS_MASK, Location, Machine};
use spellbound_media::text::{hex, is_identifier};

use super::{Anchor, Annotation, Identity, LoadFile, MEMORY, ModuleNotes, Notes, NotesFile, Origin, Type, read};
use crate::expression::registers;
use crate::symbols::{Symbols, load_file};

/// What [`Notes::summary`] calls them.
const TITLE: &str = "(not saved yet)";
/// Enough of a hash to tell two builds of a program apart.
const HASH_DIGITS: usize = 16;

/// A label, a comment or both, as the user has given them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TypedNote {
    /// The place as `module+offset`, or bare outside every module.
    pub location: String,
    /// The label.
    pub name: Option<String>,
    /// The type of the data there.
    pub type_name: Option<String>,
    /// The comment.
    pub comment: Option<String>,
}

/// Why a label or a comment is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AnnotationError(String);

#[derive(Clone)]
pub(super) struct Entry {
    pub subject: Arc<Subject>,
    pub offset: u32,
    pub note: TypedNote,
    /// The names of the notes files that it has been saved in.
    pub saved_in: Vec<String>,
}

/// The module that some entries are about.
pub(super) struct Subject {
    pub identity: Identity,
    pub file: Option<LoadFile>,
}

impl Notes {
    /// Names an address, in a module or outside every module. With a type made of numbers, such as `s16` or `u8[64]`,
    /// the name stands for the data there.
    pub fn label(
        &mut self,
        machine: &Machine,
        address: u32,
        name: &str,
        type_name: Option<&str>,
    ) -> Result<(), AnnotationError> {
        let name = read::identifier(name).map_err(AnnotationError)?;
        if registers::is_known(&name) || Symbols::is_module(machine, &name) {
            return Err(AnnotationError(format!("{name} is the name of a register or a module; choose another")));
        }
        let type_name = type_name.map(plain_type).transpose().map_err(AnnotationError)?.map(|ty| ty.text(&[]));
        for other in self.typed.iter_mut().filter(|it| it.saved_in.is_empty() && it.note.name.as_ref() == Some(&name)) {
            (other.note.name, other.note.type_name) = (None, None);
        }
        let note = self.unsaved_at(machine, address);
        (note.name, note.type_name) = (Some(name), type_name);
        self.apply_typed();
        Ok(())
    }

    /// Gives an address a comment, which listings and steps show.
    pub fn comment(&mut self, machine: &Machine, address: u32, text: &str) -> Result<(), AnnotationError> {
        let text = read::prose(text).ok().filter(|text| !text.is_empty());
        self.unsaved_at(machine, address).comment = Some(text.ok_or(AnnotationError("the comment is empty".into()))?);
        self.apply_typed();
        Ok(())
    }

    /// Takes back the label and the comment of an address. What is in a notes file can be removed only there.
    pub fn unlabel(&mut self, machine: &Machine, address: u32) -> Result<(), AnnotationError> {
        let TypedNote { location, name, comment, .. } = std::mem::take(self.unsaved_at(machine, address));
        self.apply_typed();
        let cause =
            || format!("{location} has no unsaved label or comment; one in a notes file is removed by editing it");
        name.or(comment).map(drop).ok_or_else(|| AnnotationError(cause()))
    }

    /// The labels and comments that are in no file yet.
    pub fn unsaved(&self) -> Vec<TypedNote> {
        self.unsaved_entries().map(|entry| entry.note.clone()).collect()
    }

    fn unsaved_entries(&self) -> impl Iterator<Item = &Entry> {
        self.typed.iter().filter(|entry| entry.saved_in.is_empty())
    }

    /// The module that an address is in, and its offset there.
    pub(super) fn place(&self, machine: &Machine, address: u32) -> (Arc<Subject>, u32) {
        let outside = || Location::new(MEMORY.into(), address & ADDRESS_MASK);
        let Location { module, offset, .. } = locate(machine, address).unwrap_or_else(outside);
        (self.subject(machine, &module), offset)
    }

    fn unsaved_at(&mut self, machine: &Machine, address: u32) -> &mut TypedNote {
        let ((subject, offset), address) = (self.place(machine, address), address & ADDRESS_MASK);
        let location = locate(machine, address).map_or_else(|| format!("${address:06x}"), |it| it.to_string());
        let is_there = |it: &Entry| it.saved_in.is_empty() && Arc::ptr_eq(&it.subject, &subject) && it.offset == offset;
        let index = self.typed.iter().position(is_there).unwrap_or_else(|| {
            let note = TypedNote { location, ..TypedNote::default() };
            self.typed.push(Entry { subject, offset, note, saved_in: Vec::new() });
            self.typed.len() - 1
        });
        &mut self.typed[index].note
    }

    fn subject(&self, machine: &Machine, module: &str) -> Arc<Subject> {
        let file = load_file(machine, module);
        let bytes = file.as_ref().map(|file| &file.bytes);
        let is_same = |it: &&Arc<Subject>| it.identity.name == module && it.file.as_ref().map(|it| &it.bytes) == bytes;
        if let Some(known) = self.typed.iter().map(|entry| &entry.subject).find(is_same) {
            return known.clone();
        }
        let size = bytes.and_then(|bytes| u32::try_from(bytes.len()).ok());
        let sha256 = bytes.map(|bytes| hex(&Sha256::digest(bytes))[..HASH_DIGITS].into());
        Arc::new(Subject { identity: Identity { size, sha256, ..Identity::named(module) }, file })
    }

    /// Makes the unsaved entries count as one more notes file.
    pub(super) fn apply_typed(&mut self) {
        self.typed.retain(|entry| entry.note.name.is_some() || entry.note.comment.is_some());
        let annotation = |Entry { offset, note, .. }: &Entry| {
            let (name, comment) = (note.name.clone(), note.comment.clone());
            let ty = note.type_name.as_deref().and_then(|text| plain_type(text).ok());
            Arc::new(Annotation { anchor: Anchor::Offset(*offset), line: 0, name, comment, ty, signature: None })
        };
        let module = |entries: Vec<&Entry>| {
            let (identity, globals) = (entries[0].subject.identity.clone(), Vec::new());
            Arc::new(ModuleNotes { identity, annotations: entries.into_iter().map(annotation).collect(), globals })
        };
        let modules: Vec<_> = by_subject(self.unsaved_entries()).into_iter().map(module).collect();
        self.files.retain(|file| file.origin != Origin::Typed);
        if !modules.is_empty() {
            self.files.push(NotesFile { name: TITLE.into(), origin: Origin::Typed, records: 0..0, modules });
        }
    }
}

/// Only in a module whose name a notes file can hold.
fn locate(machine: &Machine, address: u32) -> Option<Location> {
    machine.locate(address & ADDRESS_MASK).filter(|it| read::file_name(&it.module).as_ref() == Ok(&it.module))
}

/// The entries of each module, in order. No group is empty.
pub(super) fn by_subject<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<Vec<&'a Entry>> {
    let mut groups = Vec::<Vec<&Entry>>::new();
    for entry in entries {
        match groups.iter_mut().find(|group| Arc::ptr_eq(&group[0].subject, &entry.subject)) {
            Some(group) => group.push(entry),
            None => groups.push(vec![entry]),
        }
    }
    groups
}

/// A type that any notes file can hold, whatever records it defines.
fn plain_type(text: &str) -> Result<Type, String> {
    let name = text.split(['*', '[']).next().unwrap_or_default().trim();
    if is_identifier(name) && Type::basic(name).is_none() {
        return Err(format!(
            "{name} is not u8, s8, u16, s16, u32, s32, char or void; a notes file can give a label a record"
        ));
    }
    let is_fixed = |ty: &Type| ty.counters().next().is_none() && ty.size(&[]) <= ADDRESS_MASK;
    Some(Type::parse(text, |_| None)?).filter(is_fixed).ok_or(format!("{text} needs a count that fits in memory"))
}
