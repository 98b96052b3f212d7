//! A line of the prompt that has been parsed.

use std::path::{Path, PathBuf};

use serde::Serialize;
use spellbound_debug::debugger::{ChipGroup, FunctionId, Literal, WatchKind};

/// The text of an expression whose syntax has been checked. It is evaluated when its command is run.
pub type Expression = String;

/// A command of the prompt. Its help says what it does, and the default of each argument that may be left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is documented by its help, in `syntax/table.rs`")]
pub enum Command {
    Continue {
        count: Option<Expression>,
    },
    Step {
        count: Option<Expression>,
    },
    Next {
        count: Option<Expression>,
    },
    Finish,
    Until {
        location: Expression,
        condition: Option<Expression>,
    },
    Frame {
        count: Option<Expression>,
    },
    Trace {
        on: bool,
    },

    Back {
        count: Option<Expression>,
    },
    ReverseContinue,
    Who {
        place: Expression,
        length: Option<Expression>,
    },
    History,

    /// Any of `break`, `watch` and `catch`. The label is the trigger as it was typed.
    AddBreakpoint {
        trigger: NewBreakpoint,
        condition: Option<Expression>,
        temporary: bool,
        label: String,
    },
    Breakpoints,
    /// With no ids, these two apply to every breakpoint.
    Delete {
        ids: Vec<u32>,
    },
    Enable {
        ids: Vec<u32>,
        enabled: bool,
    },
    Condition {
        id: u32,
        condition: Option<Expression>,
    },
    Ignore {
        id: u32,
        count: Option<Expression>,
    },

    Registers,
    Print {
        expression: Expression,
    },
    Variables,
    Define {
        name: String,
        value: Expression,
        type_name: Option<String>,
    },
    Undefine {
        name: String,
    },
    Arguments,
    WhatIs {
        text: String,
    },
    Examine {
        address: Expression,
        count: Option<Expression>,
        size: u32,
        format: MemoryFormat,
    },
    Strings {
        address: Expression,
        count: Option<Expression>,
    },
    Disassemble {
        start: Option<Expression>,
        count: Option<Expression>,
    },
    Backtrace,
    Find {
        range: Option<(Expression, SearchEnd)>,
        size: Option<u32>,
        values: Vec<Literal>,
    },
    Symbol {
        address: Expression,
    },
    Why {
        x: Expression,
        y: Expression,
        frame: Option<Expression>,
    },

    Copper {
        start: Option<Expression>,
        count: Option<Expression>,
    },
    Chips {
        group: ChipGroup,
    },
    Cias,
    Palette,
    Tasks,
    Libraries {
        name: Option<String>,
    },
    Modules {
        name: Option<String>,
    },
    Allocations,
    Owner {
        address: Expression,
    },

    SetRegister {
        register: String,
        value: Expression,
    },
    SetMemory {
        target: Expression,
        values: Vec<Literal>,
    },
    Save {
        path: PathBuf,
    },
    Load {
        path: PathBuf,
    },
    Screenshot {
        path: PathBuf,
    },
    Dump {
        path: PathBuf,
        address: Expression,
        length: Expression,
    },
    Notes {
        path: Option<PathBuf>,
    },
    Source {
        path: PathBuf,
    },

    Help {
        topic: Option<String>,
    },
    Echo {
        text: String,
    },
    Quit,
}

impl Command {
    /// The file that it reads or writes, if there is one.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Save { path } | Self::Load { path } | Self::Screenshot { path } => Some(path),
            Self::Dump { path, .. } | Self::Source { path } => Some(path),
            Self::Notes { path } => path.as_deref(),
            _ => None,
        }
    }
}

/// A [`Trigger`](spellbound_debug::debugger::Trigger) whose numbers have not been evaluated yet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is documented by the `Trigger` of the same name")]
pub enum NewBreakpoint {
    Execute { place: Expression },
    Access { place: Expression, length: Option<Expression>, access: WatchKind },
    Load { module: Option<String> },
    Call { library: Option<String>, function: Option<FunctionId> },
    Exception { vector: Option<Expression> },
    Interrupt { level: Option<Expression> },
    Beam { line: Expression, clock: Option<Expression> },
    Frame { frame: Option<Expression> },
    Blit { blit: Option<Expression> },
}

/// How to show numbers in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MemoryFormat {
    /// In hexadecimal, and as text.
    Hex,
    /// In decimal, with a sign.
    Signed,
    /// In decimal.
    Unsigned,
}

/// The end of the memory to search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SearchEnd {
    /// The address of its last byte.
    Last(Expression),
    /// Its length.
    Length(Expression),
}
