//! Exec's tasks and libraries.

use std::ops::Range;

use serde::Serialize;
use spellbound_amiga::system::{Exec, Library, Task};

use crate::debugger::{Debugger, Error, Host, Result};
use crate::peek::ADDRESS_MASK;

/// Exec's tasks.
#[derive(Clone, Debug, Serialize)]
pub struct TaskList {
    /// The one that ran last, then the ready ones, then the waiting ones.
    pub tasks: Vec<TaskInfo>,
    /// What the built-in OS says that each is doing. It is empty under a ROM.
    pub report: Vec<String>,
}

/// A task or a process.
#[derive(Clone, Debug, Serialize)]
pub struct TaskInfo {
    /// The address of its `Task` structure.
    pub address: u32,
    /// Its name.
    pub name: String,
    /// `task` or `process`.
    pub kind: &'static str,
    /// Its priority.
    pub priority: i8,
    /// `running`, `ready`, `waiting`, `added`, `excepting`, `removed` or `invalid`.
    pub state: &'static str,
    /// The mask of the signals that it waits for, if it is waiting.
    pub awaits: Option<u32>,
    /// Its stack.
    pub stack: Range<u32>,
}

/// A library, a device or a resource.
#[derive(Clone, Debug, Serialize)]
pub struct LibraryInfo {
    /// The address of its base.
    pub base: u32,
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: u16,
    /// Its revision.
    pub revision: u16,
    /// How many times it is open.
    pub open_count: u16,
    /// How many entries its jump table has.
    pub functions: usize,
}

/// An entry of a library's jump table.
#[derive(Clone, Debug, Serialize)]
pub struct LibraryFunction {
    /// Its library vector offset.
    pub lvo: i16,
    /// Such as `dos.library:Open`, or `math.library:-36` if it has no name.
    pub name: String,
    /// The address that it leads to.
    pub address: u32,
    /// That address as `module+offset`, or bare outside every module.
    pub location: String,
}

impl<H: Host> Debugger<H> {
    /// The tasks and processes.
    pub fn tasks(&mut self) -> Result<TaskList> {
        let info = |task: Task| TaskInfo {
            address: task.address(),
            name: task.name(),
            kind: task.kind(),
            priority: task.priority(),
            state: task.state(),
            awaits: (task.state() == "waiting").then(|| task.awaited_signals()),
            stack: task.stack(),
        };
        let tasks = self.exec()?.tasks().into_iter().map(info).collect();
        Ok(TaskList { tasks, report: self.history.observer().task_report() })
    }

    /// The libraries, then the devices, then the resources.
    pub fn libraries(&self) -> Result<Vec<LibraryInfo>> {
        let info = |library: Library| LibraryInfo {
            base: library.address(),
            name: library.name(),
            version: library.version().0,
            revision: library.version().1,
            open_count: library.open_count(),
            functions: library.vectors().count(),
        };
        Ok(self.exec()?.libraries().map(info).collect())
    }

    /// The jump table of a library, a device or a resource.
    pub fn library_functions(&self, name: &str) -> Result<Vec<LibraryFunction>> {
        let (machine, library) = (self.machine(), self.exec()?.library(name).ok_or(Error::NoLibrary(name.into()))?);
        let function = |lvo: i16| {
            let address = library.function(lvo.into()) & ADDRESS_MASK;
            let name = self.symbols.lvo_name(machine, library, lvo);
            LibraryFunction { lvo, name, address, location: self.symbols.place(machine, address) }
        };
        Ok(library.vectors().map(function).collect())
    }

    pub(super) fn exec(&self) -> Result<Exec<'_>> {
        Exec::of(self.machine()).ok_or(Error::NoExecBase)
    }
}
