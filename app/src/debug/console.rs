//! The debugger's way to the streams, the files and the session.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use spellbound_debug::History;
use spellbound_debug::debugger::{Host, TextFile};
use spellbound_emu::Machine;

use super::{Window, Wish};
use crate::host::context;
use crate::streams;
use spellbound_driver::Error;
use spellbound_driver::Session;
use spellbound_driver::output::OutputFile;
use spellbound_driver::state;
use spellbound_driver::text_file::{TextKind, read_text};

pub struct Console<'a, 'f> {
    session: &'a mut Session,
    window: Option<&'f RefCell<dyn Window + 'f>>,
    wish: Wish,
    /// Nobody reads our output.
    is_abandoned: bool,
    /// There is no prompt for Ctrl-C to go back to, so it ends the session.
    pub is_batch: bool,
    /// The first output that could not be written.
    failure: Option<Error>,
    /// GDB's Ctrl-C.
    pub gdb_interrupt: Option<Arc<AtomicBool>>,
}

impl<'a, 'f> Console<'a, 'f> {
    pub fn new(session: &'a mut Session, window: Option<&'f RefCell<dyn Window + 'f>>) -> Self {
        Self {
            session,
            window,
            wish: Wish::GoOn,
            is_abandoned: false,
            failure: None,
            gdb_interrupt: None,
            is_batch: false,
        }
    }

    /// A Ctrl-C that came too late to stop a command is not meant for the session.
    pub fn finish(self) -> Result<(), Error> {
        if !self.is_batch {
            crate::signals::take_ctrl_c();
        }
        self.failure.map_or(Ok(()), Err)
    }
}

impl Host for Console<'_, '_> {
    fn print(&mut self, line: &str) {
        match streams::print(format!("{line}\n").as_bytes()) {
            Ok(is_read) => self.is_abandoned |= !is_read,
            Err(failure) => self.failure = self.failure.take().or(Some(failure)),
        }
    }

    fn trace(&mut self, line: &str) {
        self.is_abandoned |= !streams::log(line);
    }

    fn take_output(&mut self, machine: &mut Machine) {
        // A prompt may come next, at which a signal ends the program at once.
        self.failure = self.failure.take().or(self.session.store_saves(machine).err());
    }

    fn frame_ended(&mut self, history: &mut History) {
        self.wish = self.window.map_or(Wish::GoOn, |window| window.borrow_mut().frame_ended(history));
    }

    fn take_interrupt(&mut self) -> bool {
        if self.wish == Wish::Interrupt {
            self.wish = Wish::GoOn;
            return true;
        } else if self.is_batch {
            return self.session.is_interrupted();
        }
        crate::signals::take_ctrl_c() || self.gdb_interrupt.as_ref().is_some_and(|it| it.swap(false, Ordering::Relaxed))
    }

    fn is_closing(&self) -> bool {
        self.is_abandoned
            || self.wish == Wish::Close
            || self.failure.is_some()
            || self.session.is_unread()
            || (self.is_batch && self.session.is_interrupted())
            || crate::signals::is_terminated()
    }

    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        state::read(context(), Path::new(path)).map_err(|failure| failure.to_string())
    }

    fn read_text(&mut self, path: &str, kind: TextFile) -> Result<String, String> {
        let kind = match kind {
            TextFile::Notes => TextKind::NOTES,
            TextFile::Script => TextKind::DEBUGGER_SCRIPT,
        };
        read_text(context(), Path::new(path), kind).map_err(|failure| failure.to_string())
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> Result<(), String> {
        let file =
            OutputFile::check(context(), Path::new(path), spellbound_driver::output::kind_of(bytes), "the debugger");
        file.and_then(|file| file.write(bytes)).map(drop).map_err(|failure| failure.to_string())
    }
}
