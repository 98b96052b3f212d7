//! Gives the debugger its commands: first those of the command line, and then the user's or GDB's.

use spellbound_debug::History;
use spellbound_debug::debugger::{Debugger, Host};
use spellbound_driver::call::PendingCall;
use spellbound_driver::debug::{self, Completions, Interpreter, Output, Reply, ScriptLine};
use spellbound_driver::{Error, Result, Session};
use spellbound_emu::Machine;

use super::gdb::{GdbArgs, Server};
use super::lines::{Line, Lines};
use super::printer::{Printer, Stdout};
use super::terminal::Terminal;
use crate::host::context;
use crate::signals::EndAtOnce;
use crate::{signals, streams};

/// How to open the debugger on a machine.
#[derive(Default)]
pub struct PromptOptions {
    /// These are run first.
    pub commands: Vec<ScriptLine>,
    /// Whether to end after them, or at the first that fails.
    pub batch: bool,
    /// With a port, GDB takes the prompt's place.
    pub gdb: GdbArgs,
    pub json: bool,
    /// The call to which the debugger is confined.
    pub call: Option<PendingCall>,
}

/// How the user left the debugger.
pub struct PromptOutcome {
    pub history: History,
    /// Whether a command of a batch failed, so that the rest were not run, or a piped line was not text.
    pub has_failed: bool,
}

impl PromptOutcome {
    /// The history, for a job that goes on from it. It is an error if the debugger's input was refused.
    pub fn into_history(self) -> Result<History> {
        let refusal = || Error::input("the debugger's commands were not all text, so the call was not finished");
        (!self.has_failed).then_some(self.history).ok_or_else(refusal)
    }
}

/// Gives the user the debugger, on a copy of the machine, until they quit or their input ends.
pub fn prompt(machine: &mut Machine, session: &mut Session, options: PromptOptions) -> Result<PromptOutcome> {
    let (server, stdout) = (Server::listen(&options.gdb)?, Stdout::default());
    let is_batch = options.batch && server.is_none();
    let terminal = Terminal::new(&stdout, server.as_ref().map(|it| it.interrupt.clone()), is_batch, options.json);
    let mut debugger = debug::attach(session, machine, terminal)?;
    options.call.iter().for_each(|call| debug::confine(&mut debugger, call));

    let (interpreter, printer) = (Interpreter::new(context()), Printer::new(&stdout, options.json));
    let mut prompt = Prompt { debugger: &mut debugger, interpreter, printer };
    if !options.json && (options.call.is_some() || options.commands.is_empty() && !options.batch) {
        prompt.printer.reply("", Reply::Position(prompt.debugger.position()));
    }
    let mut has_failed =
        !options.commands.iter().all(|line| prompt.execute(&line.text, Some(&line.origin)) || !options.batch);
    match server {
        _ if has_failed || prompt.has_quit() => {}
        Some(server) => server.serve(prompt.debugger, &mut prompt.interpreter)?,
        None if options.batch => {}
        None => has_failed = prompt.read_commands()?,
    }

    // A Ctrl-C that came too late to stop a command is not meant for the session.
    if !is_batch {
        signals::take_ctrl_c();
    }
    let history = debug::detach(debugger)?;
    stdout.finish().map(|()| PromptOutcome { history, has_failed })
}

struct Prompt<'a, H> {
    debugger: &'a mut Debugger<H>,
    interpreter: Interpreter,
    printer: Printer<'a>,
}

impl<H: Host> Prompt<'_, H> {
    fn has_quit(&self) -> bool {
        self.interpreter.has_quit(self.debugger)
    }

    /// Returns whether a line was not text.
    fn read_commands(&mut self) -> Result<bool> {
        let (mut lines, mut has_refused) = (Lines::open()?, false);
        // While a line is awaited nothing looks at the session's signals, so SIGTERM must end the program at once.
        let is_waiting = EndAtOnce::on_terminate()?;
        while !self.has_quit() {
            is_waiting.set(true);
            let line = lines.next(|| Completions::new(self.debugger));
            is_waiting.set(false);
            match line? {
                Line::Command(line) => _ = self.execute(&line, None),
                Line::NotText(error) => {
                    self.printer.error("", &error);
                    streams::say(error);
                    has_refused = true;
                }
                Line::CtrlC => {}
                Line::End => break,
            }
        }
        Ok(has_refused)
    }

    /// Runs a line, unless the user has quit. Returns false if it fails.
    fn execute(&mut self, line: &str, origin: Option<&str>) -> bool {
        if self.has_quit() {
            return true;
        }
        let outcome = self.interpreter.execute(self.debugger, line, &mut self.printer);
        if let Err(error) = &outcome {
            self.printer.error(line.trim(), error);
            streams::say(origin.map_or_else(|| error.to_string(), |origin| format!("{origin}: {error}")));
        }
        outcome.is_ok()
    }
}
