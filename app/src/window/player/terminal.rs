//! The terminal as a second prompt, beside the panels. A thread reads it, so that the window never waits for a line.

use std::io::{self, IsTerminal};
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use spellbound_driver::debug::Completions;

use crate::debug::{Line, Lines};
use crate::{signals, streams};

#[derive(Default)]
pub struct TerminalPrompt {
    reader: Option<Reader>,
    is_open: bool,
    has_ended: bool,
    /// The thread is waiting for a line. Nothing but the user can end that wait, so it goes on after the panels close.
    is_reading: bool,
}

struct Reader {
    /// Each asks for one line.
    requests: Sender<Completions>,
    lines: Receiver<Line>,
    _modes: Modes,
}

impl Reader {
    fn start() -> Self {
        let ((requests, asked), (sender, lines), modes) = (unbounded(), bounded(0), Modes::save());
        thread::spawn(move || {
            let read = Lines::open().and_then(|mut input| {
                asked.into_iter().try_for_each(|words| input.next(|| words).map(|line| _ = sender.send(line)))
            });
            read.unwrap_or_else(streams::say);
        });
        Self { requests, lines, _modes: modes }
    }
}

impl TerminalPrompt {
    /// Returns whether standard input is a terminal, and not a pipe or a file.
    pub fn open(&mut self) -> bool {
        self.is_open = !self.has_ended && !is_in_background();
        io::stdin().is_terminal()
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// Shows the prompt, unless it is closed or there already.
    pub fn ask(&mut self, words: impl FnOnce() -> Completions) {
        if self.is_open && !std::mem::replace(&mut self.is_reading, true) {
            self.reader.get_or_insert_with(Reader::start).requests.send(words()).ok();
        }
    }

    /// Where a line comes from. A piped one waits until the prompt is open again.
    pub fn lines(&self) -> Option<Receiver<Line>> {
        let is_wanted = self.is_reading && (self.is_open || io::stdin().is_terminal());
        self.reader.as_ref().filter(|_| is_wanted).map(|reader| reader.lines.clone())
    }

    /// The command that a line stands for.
    pub fn take(&mut self, line: Line) -> Option<String> {
        self.is_reading = false;
        match line {
            Line::Command(command) if self.is_open => return Some(command),
            Line::Command(_) => streams::say_in_terminal("the debugger has been closed; its key opens it again"),
            Line::NotText(error) => streams::say(error),
            // The editor has taken the key, so the terminal has sent no signal.
            Line::CtrlC if !self.is_open => signals::press_ctrl_c(),
            Line::CtrlC => {}
            Line::End => (self.is_open, self.has_ended) = (false, true),
        }
        None
    }
}

/// The terminal's settings, which are put back in case the window closes while a line is being edited. Windows's shells
/// do that themselves.
struct Modes(#[cfg(unix)] Option<rustix::termios::Termios>);

impl Modes {
    fn save() -> Self {
        Self(
            #[cfg(unix)]
            rustix::termios::tcgetattr(io::stdin()).ok(),
        )
    }
}

#[cfg(unix)]
impl Drop for Modes {
    fn drop(&mut self) {
        if let Some(modes) = self.0.as_ref().filter(|_| !is_in_background()) {
            rustix::termios::tcsetattr(io::stdin(), rustix::termios::OptionalActions::Now, modes).ok();
        }
    }
}

/// A shell stops a background job that reads its terminal, and the window with it.
#[cfg(unix)]
fn is_in_background() -> bool {
    rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|front| front != rustix::process::getpgrp())
}

#[cfg(not(unix))]
fn is_in_background() -> bool {
    false
}
