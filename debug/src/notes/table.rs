//! Taking values from a TOML table, with a line number for every error.

use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A line's number, and what is wrong there.
pub type LineError = (usize, String);

/// The offset of the start of each line.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &[u8]) -> Self {
        let ends = text.iter().zip(1..).filter(|&(&byte, _)| byte == b'\n').map(|(_, next)| next);
        Self([0].into_iter().chain(ends).collect())
    }

    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset)
    }
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    entries: &'a DeTable<'a>,
    lines: &'a Lines,
    pub line: usize,
}

impl<'a> Table<'a> {
    pub fn root(entries: &'a DeTable<'a>, lines: &'a Lines) -> Self {
        Self { entries, lines, line: 1 }
    }

    /// Refuses any other key, which would be a misspelling or belong to a later version.
    pub fn allow(self, keys: &[&str]) -> Result<Self, LineError> {
        match self.entries.keys().find(|key| !keys.contains(&key.get_ref().as_ref())) {
            Some(key) => {
                let cause = format!("{:?} is not known here; write {}", key.get_ref(), keys.join(", "));
                Err((self.lines.at(key.span().start), cause))
            }
            None => Ok(self),
        }
    }

    fn value(self, key: &str) -> Option<&'a Spanned<DeValue<'a>>> {
        self.entries.iter().find(|(name, _)| name.get_ref() == key).map(|(_, value)| value)
    }

    /// An error on the key's line, or on the table's if it has no such key.
    pub fn error_at(self, key: &str, cause: impl Into<String>) -> LineError {
        (self.value(key).map_or(self.line, |value| self.lines.at(value.span().start)), cause.into())
    }

    pub fn required<T>(self, key: &str, value: Option<T>) -> Result<T, LineError> {
        value.ok_or_else(|| self.error_at(key, format!("{key:?} is missing")))
    }

    pub fn is_text(self, key: &str) -> bool {
        self.value(key).is_some_and(|value| value.get_ref().is_str())
    }

    /// What `parse` makes of the key's text.
    pub fn text<T>(self, key: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<Option<T>, LineError> {
        let parsed = self.value(key).map(|value| match value.get_ref().as_str() {
            Some(text) if !text.trim().is_empty() => parse(text),
            _ => Err(format!("{key} must be some text in quotes")),
        });
        parsed.transpose().map_err(|cause| self.error_at(key, cause))
    }

    pub fn number(self, key: &str, range: RangeInclusive<i64>) -> Result<Option<i64>, LineError> {
        let Some(value) = self.value(key) else { return Ok(None) };
        let number = value.get_ref().as_integer().and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok());
        let cause = || self.error_at(key, format!("{key} must be a number from {} to {}", range.start(), range.end()));
        number.filter(|number| range.contains(number)).map(Some).ok_or_else(cause)
    }

    /// `[[key]]` sections, or an array of inline tables.
    pub fn tables(self, key: &str) -> Result<Vec<Self>, LineError> {
        let Some(value) = self.value(key) else { return Ok(Vec::new()) };
        let cause = format!("{key} must be a list of tables: [[...{key}]] sections, or [{{ ... }}, {{ ... }}]");
        let table = |item: &'a Spanned<DeValue<'a>>| {
            let line = self.lines.at(item.span().start);
            item.get_ref().as_table().map(|entries| Self { entries, line, ..self }).ok_or((line, cause.clone()))
        };
        value.get_ref().as_array().ok_or_else(|| self.error_at(key, &cause))?.iter().map(table).collect()
    }
}
