//! The debugger's commands, with no terminal of their own. docs/reference/debugger.md describes them.
//!
//! ```no_run
//! use spellbound_debug::debugger::{Debugger, Host};
//! use spellbound_emu::{Config, Machine, Media};
//!
//! struct Printer;
//!
//! impl Host for Printer {
//!     fn print(&mut self, line: &str) {
//!         println!("{line}");
//!     }
//! }
//!
//! let mut printer = Printer;
//! let mut debugger = Debugger::new(Machine::new(&Config::default(), Media::open("game.cue")?)?, &mut printer);
//! for command in ["break math.library:-36", "continue", "step 5", "back", "regs"] {
//!     debugger.execute(command)?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod commands;
mod completion;
mod editing;
mod files;
mod gdb;
mod host;
mod reversing;
mod running;
mod stops;
mod views;
mod why;

use std::ops::Range;

use spellbound_emu::Machine;

use crate::expression::{Expression, Parser};
use crate::symbols::{Symbols, Unresolved};
use crate::{History, Notes};
pub use completion::Completions;
pub use host::{Host, TextFile};
use stops::Stops;

/// A machine under the user's control, with its history.
pub struct Debugger<'a> {
    history: History,
    host: &'a mut dyn Host,
    symbols: Symbols,
    stops: Stops,
    /// The frame before which a run stops.
    frame_limit: Option<u64>,
    /// The address beyond which nothing is run.
    return_address: Option<u32>,
    tracing: bool,
    /// The frame in which history begins.
    first_frame: u64,
    /// The moment and the addresses of each edit of memory.
    edits: Vec<(u64, Range<u32>)>,
    /// The scripts that are being run.
    scripts: Vec<String>,
    has_quit: bool,
    /// While there is one, what is said goes here and not to the host.
    overheard: Option<Vec<String>>,
}

/// Why a command was not carried out. The debugger goes on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name means nothing now, but may once more is loaded.
    #[error("{0}")]
    Unknown(String),
    /// Anything else.
    #[error("{0}")]
    Refused(String),
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::Refused(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::Refused(message.into())
    }
}

impl From<Unresolved> for Error {
    fn from(unresolved: Unresolved) -> Self {
        match unresolved {
            Unresolved::NotLoaded(message) => Self::Unknown(message),
            Unresolved::Wrong(message) => Self::Refused(message),
        }
    }
}

impl From<crate::expression::Error> for Error {
    fn from(error: crate::expression::Error) -> Self {
        match error {
            crate::expression::Error::Unknown(message) => Self::Unknown(message),
            crate::expression::Error::Invalid(message) => Self::Refused(message),
        }
    }
}

type Outcome = Result<(), Error>;

impl<'a> Debugger<'a> {
    /// History begins here.
    pub fn new(machine: Machine, host: &'a mut dyn Host) -> Self {
        Self {
            first_frame: machine.frames(),
            history: History::new(machine),
            host,
            symbols: Symbols::default(),
            stops: Stops::default(),
            frame_limit: None,
            return_address: None,
            tracing: false,
            edits: Vec::new(),
            scripts: Vec::new(),
            has_quit: false,
            overheard: None,
        }
    }

    /// Replaces the notes.
    pub fn set_notes(&mut self, notes: Notes) {
        self.symbols.set_notes(notes);
    }

    /// Makes `continue` stop once the machine has run this many frames since power-on.
    pub fn set_frame_limit(&mut self, frames: Option<u64>) {
        self.frame_limit = frames;
    }

    /// For a call made from outside: nothing runs once the CPU is at this address.
    pub fn set_return_address(&mut self, address: u32) {
        self.return_address = Some(address);
    }

    /// Gives [`Host::trace`] a line for each step that is run forwards.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.tracing = tracing;
    }

    /// Carries out one line. An empty line, or one that starts with `#`, does nothing.
    pub fn execute(&mut self, line: &str) -> Outcome {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        self.symbols.recheck();
        let (name, arguments) = commands::split(line);
        (commands::find(name)?.run)(self, arguments)
    }

    /// Whether an empty line after this one should mean the same again.
    pub fn repeats(line: &str) -> bool {
        commands::find(commands::split(line.trim()).0).is_ok_and(|command| command.repeats)
    }

    /// Whether the user has asked to leave, or the host has.
    pub fn has_quit(&self) -> bool {
        self.has_quit || self.host.is_closing()
    }

    /// The machine as it is now.
    pub fn machine(&self) -> &Machine {
        self.history.machine()
    }

    /// Ends the debugger, and gives the machine with its past.
    pub fn into_history(self) -> History {
        self.history
    }

    /// Ends the history, and gives the machine as it is now.
    pub fn into_machine(self) -> Machine {
        self.history.into_machine()
    }

    fn say(&mut self, line: impl AsRef<str>) {
        match &mut self.overheard {
            Some(lines) => lines.push(line.as_ref().trim_end().into()),
            None => self.host.print(line.as_ref().trim_end()),
        }
    }

    fn say_all(&mut self, lines: Vec<String>) -> Outcome {
        lines.into_iter().for_each(|line| self.say(line));
        Ok(())
    }

    fn parser<'t>(&self, text: &'t str) -> Result<Parser<'t>, Error> {
        Ok(Parser::new(text, self.machine())?)
    }

    fn evaluate(&self, expression: &Expression) -> Result<u32, Error> {
        Ok(expression.evaluate(self.machine(), &self.symbols)?)
    }

    /// The values of up to `N` arguments.
    fn values<const N: usize>(&self, text: &str) -> Result<[Option<u32>; N], Error> {
        let (mut parser, mut values) = (self.parser(text)?, [None; N]);
        for value in &mut values {
            *value = parser.optional()?.map(|expression| self.evaluate(&expression)).transpose()?;
        }
        parser.finish()?;
        Ok(values)
    }

    /// How many times to do something: once, unless the argument says more.
    fn count(&self, text: &str) -> Result<u32, Error> {
        match self.values(text)? {
            [None] => Ok(1),
            [Some(count)] if count.cast_signed() >= 0 => Ok(count),
            _ => Err("a count cannot be negative".into()),
        }
    }

    fn describe(&self, address: u32) -> String {
        self.symbols.describe(self.machine(), address)
    }
}

fn no_arguments(text: &str) -> Outcome {
    if text.is_empty() { Ok(()) } else { Err(format!("\"{text}\" was not expected: this takes no arguments").into()) }
}
