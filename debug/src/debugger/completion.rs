//! Finishing the word that is being typed.

use super::{Debugger, commands, stops, views};
use crate::expression::registers;

/// The words that could be typed when [`Debugger::completions`] was called.
#[derive(Clone, Debug, Default)]
pub struct Completions {
    names: Vec<String>,
}

impl Debugger<'_> {
    /// What a line editor needs to complete a word.
    pub fn completions(&self) -> Completions {
        let mut names = self.symbols.names(self.machine());
        names.extend(registers::names().map(String::from));
        Completions { names }
    }
}

impl Completions {
    /// Where the last word of `line` starts, and what it could become. There is no answer if it is a file's name.
    pub fn complete(&self, line: &str) -> Option<(usize, Vec<String>)> {
        let word = line.rsplit(|c: char| !c.is_alphanumeric() && !"_.:-@".contains(c)).next().unwrap_or_default();
        let start = line.len() - word.len();
        let (name, earlier) = commands::split(line[..start].trim());
        let command = commands::find(name).ok();
        let every_command = || commands::all().map(|command| command.names[0]);
        let words: Vec<&str> = match command.map(|command| (command.names[0], command.arguments)) {
            _ if name.is_empty() => every_command().collect(),
            Some(("help", _)) => every_command().chain(["expressions"]).collect(),
            Some(("info", _)) if earlier.is_empty() => views::INFO_TOPICS.into(),
            Some(("catch", _)) if earlier.is_empty() => stops::EVENTS.into(),
            Some((_, arguments)) if arguments.trim_start_matches('[').starts_with("FILE") && earlier.is_empty() => {
                return None;
            }
            // A module's name is offered before the many that start with it.
            _ => self.names.iter().map(String::as_str).filter(|it| word.contains(':') || !it.contains(':')).collect(),
        };
        let word = word.to_lowercase();
        let mut found: Vec<_> = words.into_iter().filter(|it| it.to_lowercase().starts_with(&word)).collect();
        found.sort_unstable();
        found.dedup();
        Some((start, found.into_iter().map(String::from).collect()))
    }
}
