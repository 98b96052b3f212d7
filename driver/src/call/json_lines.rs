//! A file with one JSON value on each line.

use std::path::Path;

use serde_json::Value;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::text_file::{TextKind, TextLines, read_lines};

/// The lines of a batch or of a port's results, which are read as they are needed. Blank lines are skipped.
pub struct JsonLines(pub(super) TextLines);

impl JsonLines {
    /// Opens a file, or standard input for `-`.
    pub fn open(context: &Context, path: &Path) -> Result<Self> {
        read_lines(context, path, TextKind::BATCH).map(Self)
    }

    /// The outer error ends the file, and the inner one concerns only this line.
    pub(super) fn next_value(&mut self) -> Result<Option<Result<Value>>> {
        // Each line is parsed alone, so the parser's own line number is always 1.
        let blame = |error: serde_json::Error| Error::input(format!("not JSON: {error}").replace("line 1 ", ""));
        loop {
            match self.0.next_line()? {
                None => return Ok(None),
                Some(Err(cause)) => return Ok(Some(Err(Error::input(cause)))),
                Some(Ok(line)) if line.trim().is_empty() => {}
                Some(Ok(line)) => return Ok(Some(serde_json::from_str(line.trim()).map_err(blame))),
            }
        }
    }
}

impl From<TextLines> for JsonLines {
    fn from(lines: TextLines) -> Self {
        Self(lines)
    }
}
