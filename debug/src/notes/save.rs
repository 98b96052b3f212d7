//! Adding the user's labels and comments to the text of a notes file, and taking them out again.
//!
//! Saving only ever inserts text, so all that was there stays: records, comments, layout and earlier labels. A new label
//! comes after an old one for the same place, and so takes precedence.

use std::sync::Arc;

use spellbound_emu::Machine;
use toml::de::DeTable;

use super::typed::{Entry, Subject, by_subject};
use super::{MEMORY, Notes, NotesError, Origin, read};

impl Notes {
    /// The name of the last file of the user's that has been read.
    pub fn last_file(&self) -> Option<&str> {
        self.files.iter().rfind(|file| file.origin == Origin::User).map(|file| file.name.as_str())
    }

    /// Adds the labels and comments that the file of this name lacks to its present text, which may be empty.
    ///
    /// Returns the new text and how many they are. From then on they count as that file's, so keep these notes only if
    /// the text is written. After an error nothing has changed.
    pub fn save_into(&mut self, name: &str, text: &str) -> Result<(String, usize), NotesError> {
        let mut text =
            if text.trim().is_empty() { format!("{} = {}\n", read::MAGIC, read::VERSION) } else { text.into() };
        let is_new = |entry: &Entry| entry.saved_in.iter().all(|file| file != name);
        let (mut count, error) = (0, |(line, cause)| NotesError::new(name, line, cause));
        for entries in by_subject(self.typed.iter().filter(|entry| is_new(entry))) {
            count += entries.len();
            let lines = entries.iter().map(|entry| format!("    {},\n", inline_table(entry))).collect();
            insert(&mut text, &entries[0].subject, lines).map_err(error)?;
        }
        self.add(name, text.as_bytes())?;
        self.typed.iter_mut().filter(|entry| is_new(entry)).for_each(|entry| entry.saved_in.push(name.into()));
        self.apply_typed();
        Ok((text, count))
    }

    /// Takes an address's label and comment out of a file's text, if their lines are as [`Notes::save_into`] writes
    /// them and give no type. Returns the new text; keep these notes only if it is written.
    pub fn remove_from(
        &mut self,
        name: &str,
        text: &str,
        machine: &Machine,
        address: u32,
    ) -> Result<String, NotesError> {
        let (subject, offset) = self.place(machine, address);
        let (mut text, error) = (text.to_owned(), |(line, cause)| NotesError::new(name, line, cause));
        if let Some(labels) =
            section(&text, &subject).map_err(error)?.and_then(|(key, index)| labels(&text, key, index))
        {
            let start = format!("{{ at = {offset:#x}, ");
            let is_it = |line: &str| line.starts_with(&start) && line.ends_with("},") && !line.contains(", type = \"");
            let span = labels.start..labels.bracket;
            let kept: String = text[span.clone()].split_inclusive('\n').filter(|line| !is_it(line.trim())).collect();
            text.replace_range(span, &kept);
        }
        self.add(name, text.as_bytes())?;
        self.typed.retain(|entry| !Arc::ptr_eq(&entry.subject, &subject) || entry.offset != offset);
        self.apply_typed();
        Ok(text)
    }
}

fn key(subject: &Subject) -> &'static str {
    if subject.identity.name == MEMORY { "memory" } else { "file" }
}

/// The key and the index of a module's last section.
fn section(text: &str, subject: &Subject) -> Result<Option<(&'static str, usize)>, (usize, String)> {
    let (identity, sections) = (&subject.identity, read::read(text.as_bytes(), &mut Vec::new())?);
    let is_memory = identity.name == MEMORY;
    let alike = sections.iter().map(|it| &it.identity).filter(|it| (it.name == MEMORY) == is_memory).enumerate();
    let named = alike.filter(|(_, it)| it.name.eq_ignore_ascii_case(&identity.name));
    let last = named.filter(|(_, it)| it.check(subject.file.as_ref()).is_ok()).last();
    Ok(last.map(|(index, _)| (key(subject), index)))
}

/// Puts lines at the end of the labels of the module's last section, or else in a new section.
fn insert(text: &mut String, subject: &Subject, lines: String) -> Result<(), (usize, String)> {
    let (identity, key, is_memory) = (&subject.identity, key(subject), subject.identity.name == MEMORY);
    match section(text, subject)?.and_then(|(key, index)| labels(text, key, index)) {
        Some(Labels { after_last, bracket, .. }) => {
            let line_start = text[..bracket].trim_end_matches([' ', '\t']).len();
            let has_comma = text[after_last..bracket].lines().any(|line| line.trim_start().starts_with(','));
            match text[..line_start].ends_with('\n') {
                true => text.insert_str(line_start, &lines),
                false => text.insert_str(bracket, &format!("\n{lines}")),
            }
            if !has_comma && !text[..after_last].ends_with('[') {
                text.insert(after_last, ',');
            }
        }
        None => {
            *text += &format!("{}\n[[{key}]]\n", if text.ends_with('\n') { "" } else { "\n" });
            text.extend((!is_memory).then(|| format!("name = {}\n", quoted(&identity.name))));
            text.extend(identity.size.map(|size| format!("size = {size}\n")));
            text.extend(identity.sha256.as_ref().map(|hash| format!("sha256 = \"{hash}\"\n")));
            *text += &format!("labels = [\n{lines}]\n");
        }
    }
    Ok(())
}

/// Places in the text of a section's labels.
struct Labels {
    start: usize,
    /// The end of the last, or of the `[`.
    after_last: usize,
    /// The `]`.
    bracket: usize,
}

/// There are none unless they are an inline array.
fn labels(text: &str, key: &str, index: usize) -> Option<Labels> {
    let document = DeTable::parse(text).ok()?;
    let section = document.get_ref().get(key)?.get_ref().as_array()?.get(index)?;
    let labels = section.get_ref().as_table()?.get("labels")?;
    let (span, last) = (labels.span(), labels.get_ref().as_array()?.last());
    let is_inline = last.is_none_or(|last| text[last.span()].starts_with('{')) && text[span.clone()].ends_with(']');
    let after_last = last.map_or(span.start + 1, |last| last.span().end);
    is_inline.then_some(Labels { start: span.start, after_last, bracket: span.end - 1 })
}

fn inline_table(Entry { offset, note, .. }: &Entry) -> String {
    let keys = [("name", &note.name), ("type", &note.type_name), ("comment", &note.comment)];
    let pairs = keys.into_iter().filter_map(|(key, text)| Some(format!(", {key} = {}", quoted(text.as_ref()?))));
    format!("{{ at = {offset:#x}{} }}", pairs.collect::<String>())
}

/// A basic string of TOML. The text has no control characters.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
