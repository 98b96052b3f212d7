//! The lines that the user gives the debugger: edited at a terminal, or read from a pipe.

use std::io::{self, IsTerminal};

use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Context, Editor};
use spellbound_driver::Error;
use spellbound_driver::debug::{Command, Completions};
use spellbound_driver::text_file::TextLines;
use spellbound_driver::text_file::standard_input;

use crate::host::context;
use crate::streams;

const PROMPT: &str = "(spellbound) ";

pub struct Lines {
    /// There is one if standard input is a terminal.
    editor: Option<Editor<Helper, MemHistory>>,
    /// There is one if standard input is not a terminal.
    pipe: Option<TextLines>,
    /// What an empty line means.
    again: String,
}

pub enum Line {
    Command(String),
    /// A piped line that is not text.
    NotText(Error),
    CtrlC,
    End,
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::input(format!("standard input cannot be read: {error}"))
}

impl Lines {
    pub fn open() -> Result<Self, Error> {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
        let editor = io::stdin().is_terminal().then(|| {
            streams::log("Type \"help\" for the commands, and \"quit\" to leave. Tab completes a word.");
            Editor::with_history(config, MemHistory::new())
        });
        let pipe = editor.is_none().then(|| TextLines::new(standard_input(context()), io::stdin().lock()));
        Ok(Self { editor: editor.transpose().map_err(unreadable)?, pipe, again: String::new() })
    }

    /// Waits for a line. `words` gives what an editor can complete.
    pub fn next(&mut self, words: impl FnOnce() -> Completions) -> Result<Line, Error> {
        let Some(editor) = &mut self.editor else { return self.pipe.as_mut().map_or(Ok(Line::End), piped) };
        editor.set_helper(Some(Helper(words())));
        Ok(match editor.readline(PROMPT) {
            Ok(line) if line.trim().is_empty() => Line::Command(self.again.clone()),
            Ok(line) => {
                self.again = if Command::repeats(&line) { line.clone() } else { String::new() };
                Line::Command(line)
            }
            Err(ReadlineError::Eof) => Line::End,
            Err(ReadlineError::Interrupted) => Line::CtrlC,
            // Bytes that are no text drop the line.
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Line::Command(String::new()),
            Err(error) => return Err(unreadable(error)),
        })
    }
}

fn piped(pipe: &mut TextLines) -> Result<Line, Error> {
    Ok(match pipe.next_line()? {
        Some(Ok(line)) => Line::Command(line),
        Some(Err(cause)) => Line::NotText(Error::input(format!("{}: {cause}", pipe.place()))),
        None => Line::End,
    })
}

struct Helper(Completions);

impl Completer for Helper {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        if let Some(found) = self.0.complete(&line[..cursor]) {
            return Ok(found);
        }
        let (start, files) = FilenameCompleter::new().complete_path(line, cursor)?;
        Ok((start, files.into_iter().map(|file| file.replacement).collect()))
    }
}

impl rustyline::hint::Hinter for Helper {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Helper {}
impl rustyline::validate::Validator for Helper {}
impl rustyline::Helper for Helper {}
