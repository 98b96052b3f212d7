//! What a front end provides.

use std::any::Any;

use crate::error::Result;
use crate::setting::{Command, Setting};

/// How far a long job has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// A word for the work, such as `reading`.
    pub what: &'a str,
    /// How much is done.
    pub done: u64,
    /// How much there is, if that is known.
    pub total: Option<u64>,
}

/// The front end's side of a job: where text goes, and whether the user wants to stop. By default everything is
/// discarded and nothing interrupts.
///
/// The methods that deliver output return whether anybody is still reading it.
pub trait Host: Send + Sync {
    /// Something that the user should know.
    fn notice(&self, _message: &str) {}

    /// Something that may make the result other than the user expects.
    fn warning(&self, _message: &str) {}

    /// One line of a trace, or of a list that a notice has announced.
    fn log(&self, _line: &str) -> bool {
        true
    }

    /// What the guest has printed, in Latin-1.
    fn console(&self, _bytes: &[u8]) -> Result<bool> {
        Ok(true)
    }

    /// Data for which the user has named `-` as the file.
    fn standard_output(&self, _bytes: &[u8]) -> Result<bool> {
        Ok(true)
    }

    /// A long job has advanced, or with `None` has ended.
    fn progress(&self, _progress: Option<Progress>) {}

    /// A session has started, and will ask [`Host::is_interrupted`] between frames from now on.
    fn session_started(&self) {}

    /// Whether the user has asked to stop.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// A file is being replaced. A host that ends the process on a signal waits until the result is dropped.
    fn defer_exit(&self) -> Box<dyn Any> {
        Box::new(())
    }

    /// How the user writes a setting, with a value if one is given.
    fn spell_setting(&self, setting: Setting, value: Option<&str>) -> String {
        let name = setting.name().replace('-', "_");
        value.map_or_else(|| format!("`{name}`"), |value| format!("`{name}` = {value}"))
    }

    /// How the user asks for a job.
    fn spell_command(&self, command: Command) -> String {
        format!("`{command:?}`")
    }
}

/// A host that discards everything.
#[derive(Clone, Copy, Debug, Default)]
pub struct QuietHost;

impl Host for QuietHost {}
