//! A script's lines, and the dot commands that give it parameters.

use spellbound_amiga::dos::Process;

use super::{command_line, this_shell};
use crate::dos::errors::{DosError, DosResult};
use crate::dos::template::Arguments;
use crate::dos::{file_part, paths, process, template};
use crate::prelude::*;

pub const MAX_SCRIPT_SIZE: u32 = 1 << 20;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    /// The media and the file, for messages.
    pub name: Option<String>,
    pub lines: Vec<String>,
    /// How many lines have been started.
    pub position: usize,
}

impl Script {
    pub fn new(name: Option<String>, bytes: &[u8]) -> Self {
        // A file may have been written on the host. A script with no name is a program's own string.
        let text = if name.is_some() { spellbound_media::text::decode_script(bytes) } else { latin1::decode(bytes) };
        // Mastering tools pad files with NULs.
        Self { name, lines: text.trim_end_matches('\0').lines().map(String::from).collect(), position: 0 }
    }

    pub fn of_line(line: String) -> Self {
        Self { lines: vec![line], ..Self::default() }
    }

    pub fn read(os: &mut Context, path: &str) -> DosResult<Self> {
        paths::find_file(os, path).and_then(|file| Self::of_file(os, &file))
    }

    pub fn of_file(os: &mut Context, file: &paths::Object) -> DosResult<Self> {
        Ok(Self::new(Some(file.place(os)?), &file.read(os, 0, MAX_SCRIPT_SIZE)?))
    }

    /// A line's command without its directory, in lower case, and its arguments.
    pub fn command_at(&self, index: usize) -> Option<(String, &str)> {
        command_line::split_command(self.lines.get(index)?)
            .map(|(command, rest)| (file_part::file_part(&command).to_lowercase(), rest))
    }

    pub fn has_more_to_run(&self) -> bool {
        let mut commands = (self.position..self.lines.len()).filter_map(|index| self.command_at(index));
        commands.any(|(command, _)| !matches!(command.as_str(), "endcli" | "endshell" | "endif"))
    }

    /// Obeys the dot commands, if the first line is one, and puts the arguments in their places.
    pub fn substitute(&mut self, arguments: &str, shell_number: u32) -> Parsed<()> {
        if !self.lines.first().is_some_and(|first| first.starts_with('.')) {
            return Ok(());
        }
        let mut it = Parameters {
            dot: '.',
            bra: '<',
            ket: '>',
            dollar: '$',
            template: String::new(),
            values: Vec::new(),
            shell_number,
        };
        let mut room = MAX_SCRIPT_SIZE as usize;
        for line in &mut self.lines {
            *line = match line.strip_prefix(it.dot) {
                Some(directive) => it.obey(directive, arguments).map(|()| String::new())?,
                None => it.fill(line, room)?,
            };
            room = room.saturating_sub(line.len());
        }
        Ok(())
    }
}

type Parsed<T> = std::result::Result<T, DosError>;

struct Parameters {
    dot: char,
    bra: char,
    ket: char,
    dollar: char,
    template: String,
    values: Vec<String>,
    shell_number: u32,
}

impl Parameters {
    fn obey(&mut self, directive: &str, arguments: &str) -> Parsed<()> {
        let (name, value) = directive.split_once([' ', '\t']).unwrap_or((directive, ""));
        let mut value = value.trim();
        let character = match name.to_lowercase().as_str() {
            "dot" => &mut self.dot,
            "bra" => &mut self.bra,
            "ket" => &mut self.ket,
            "dol" | "dollar" => &mut self.dollar,
            "k" | "key" => {
                self.template = command_line::words(value).concat();
                let options = Arguments::parse(&self.template, arguments)?.options;
                self.values = options.iter().map(|option| option.words.join(" ")).collect();
                return Ok(());
            }
            "def" | "default" => {
                if let template::Item::Bare(key) = template::item(&mut value)?
                    && let Some(slot) =
                        template::find(&self.template, &key).and_then(|index| self.values.get_mut(index))
                    && slot.is_empty()
                {
                    *slot = command_line::words(value.trim_start_matches('=')).join(" ");
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        *character = value.chars().next().unwrap_or(*character);
        Ok(())
    }

    fn value(&self, inside: &str) -> Option<String> {
        let (key, default) = inside.split_once(self.dollar).unwrap_or((inside, ""));
        if key.is_empty() && default == self.dollar.to_string() {
            return Some(self.shell_number.to_string());
        }
        let value = self.values.get(template::find(&self.template, key)?)?;
        Some(if value.is_empty() { default } else { value }.into())
    }

    /// Brackets that hold no parameter stay, because they may be redirections.
    fn fill(&self, line: &str, room: usize) -> Parsed<String> {
        let mut pieces = line.split(self.bra);
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            filled += &match piece.split_once(self.ket).and_then(|(inside, after)| Some(self.value(inside)? + after)) {
                Some(text) => text,
                None => format!("{}{piece}", self.bra),
            };
            if filled.len() > room {
                return Err(DosError::LineTooLong);
            }
        }
        Ok(filled)
    }
}

/// Has the running shell go through a script before the rest of its own.
pub fn enter(os: &mut Context, mut script: Script, arguments: &str) -> DosResult<()> {
    script.substitute(arguments, process::field(os, Process::task_num))?;
    let scripts = &mut this_shell(os).scripts;
    // If the calling script has no lines left it is dropped, so that a chain of scripts does not nest.
    scripts.pop_if(|caller| caller.position >= caller.lines.len());
    if scripts.len() >= MAX_DEPTH {
        return Err(DosError::TooManyLevels.into());
    }
    scripts.push(script);
    Ok(())
}
