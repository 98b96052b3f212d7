//! Why a job failed.

use std::fmt::Display;
use std::io;
use std::path::Path;

use spellbound_emu::Fault;
use spellbound_media::text::printable;

/// The result of a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job failed. The variant says whose fault it is, and the text is for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Bad usage, bad input, or a host that cannot do what was asked.
    #[error("{0}")]
    Input(String),
    /// A file does not match its disc's manifest.
    #[error("{0}")]
    Modified(String),
    /// The guest cannot go on.
    #[error("{message}")]
    Guest {
        /// The cause, and the ways past it.
        message: String,
        /// What stopped a run. A failed call has its own result, and none here.
        fault: Option<Box<Fault>>,
    },
}

impl Error {
    /// Bad input.
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// A guest that has not done what was asked.
    pub fn guest(message: impl Display) -> Self {
        Self::Guest { message: message.to_string(), fault: None }
    }

    /// Bad input, in this file.
    pub fn about(file: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", printable(&file.to_string_lossy())))
    }

    /// The same error, with the place where it arose in front of its text.
    #[must_use]
    pub fn within(mut self, place: impl Display) -> Self {
        let (Self::Input(text) | Self::Modified(text) | Self::Guest { message: text, .. }) = &mut self;
        *text = format!("{place}: {text}");
        self
    }

    /// A file that cannot be read.
    pub fn unreadable(file: &Path, error: &io::Error) -> Self {
        Self::about(file, format_args!("cannot be read: {error}"))
    }

    /// A file that cannot be written.
    pub fn unwritable(file: &Path, cause: impl Display) -> Self {
        Self::about(file, format_args!("cannot be written: {cause}"))
    }
}

impl From<spellbound_debug::debugger::Error> for Error {
    fn from(error: spellbound_debug::debugger::Error) -> Self {
        Self::input(error)
    }
}
