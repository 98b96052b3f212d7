//! Lines for the debugger that come from a file or from the command line.

use std::path::Path;

use crate::context::Context;
use crate::error::Result;
use crate::text_file::{TextKind, read_text};

/// A command, and where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptLine {
    /// The command.
    pub text: String,
    /// What to put before its error, such as `setup.txt line 3`.
    pub origin: String,
}

impl ScriptLine {
    /// The commands in a file. Empty lines and comments are left out.
    pub fn read(context: &Context, path: &Path) -> Result<Vec<Self>> {
        let script = read_text(context, path, TextKind::DEBUGGER_SCRIPT)?;
        let lines = script.lines().zip(1..).filter(|(line, _)| is_command(line));
        Ok(lines.map(|(line, n)| Self { text: line.into(), origin: format!("{} line {n}", path.display()) }).collect())
    }

    /// The commands in some text. Each is its own origin.
    pub fn split(text: &str) -> Vec<Self> {
        let lines = text.lines().filter(|line| is_command(line));
        lines.map(|line| Self { text: line.into(), origin: line.trim().into() }).collect()
    }
}

/// Whether a line is neither empty nor a comment.
pub fn is_command(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim().starts_with('#')
}
