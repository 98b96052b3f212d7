//! Tasks and processes.

use std::ops::Range;

use super::view::View;
use crate::dos::{Cli, Process};
use crate::exec::{self, NT_PROCESS};
use crate::{Layout, Ptr};

/// A task or a process.
pub type Task<'a> = View<'a, exec::Task>;

impl Task<'_> {
    /// Whether it may call dos.library.
    pub fn is_process(self) -> bool {
        self.node_type() == NT_PROCESS
    }

    /// `"process"` or `"task"`.
    pub fn kind(self) -> &'static str {
        if self.is_process() { "process" } else { "task" }
    }

    /// The `Task` or `Process` structure.
    pub fn extent(self) -> Range<u32> {
        self.address()..self.address() + if self.is_process() { Process::SIZE } else { exec::Task::SIZE }
    }

    /// `tc_State` in a word.
    pub fn state(self) -> &'static str {
        let states = ["invalid", "added", "running", "ready", "waiting", "excepting", "removed"];
        states.get(usize::from(self.get(exec::Task::state))).unwrap_or(&states[0])
    }

    /// `tc_SigWait`.
    pub fn awaited_signals(self) -> u32 {
        self.get(exec::Task::sig_wait)
    }

    /// The bounds of its stack.
    pub fn stack(self) -> Range<u32> {
        self.get(exec::Task::sp_lower).address()..self.get(exec::Task::sp_upper).address()
    }

    /// The `CommandLineInterface` of a process that has one.
    pub fn cli(self) -> Option<Ptr<Cli>> {
        self.cast().get(Process::cli).ptr().non_null().filter(|_| self.is_process())
    }
}
