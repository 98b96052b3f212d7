//! Why a command failed, and the exit status that says so.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use spellbound_media::text::printable;

use crate::output::{Role, note_input};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Bad usage, bad input, or a host that cannot do what was asked.
    #[error("{0}")]
    Input(String),
    /// A file does not match its disc's manifest.
    #[error("{0}")]
    Modified(String),
    /// The guest cannot go on.
    #[error("{0}")]
    Guest(String),
}

impl Failure {
    /// The exit status of [`Failure::Input`].
    pub const BAD_INPUT: u8 = 2;

    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// Bad input, in this file.
    pub fn about(file: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", printable(&file.to_string_lossy())))
    }

    pub fn unreadable(file: &Path, error: &io::Error) -> Self {
        Self::about(file, format_args!("cannot be read: {error}"))
    }

    pub fn status(&self) -> u8 {
        match self {
            Self::Modified(_) => 1,
            Self::Input(_) => Self::BAD_INPUT,
            Self::Guest(_) => 3,
        }
    }
}

/// No more than so many bytes of a file that the user named. From now on no output may replace it.
pub fn read_start(path: &Path, most: u64) -> Result<Vec<u8>, Failure> {
    read_as(path, Role::Input, most)
}

/// As [`read_start`], for a file in this role.
pub fn read_as(path: &Path, role: Role, most: u64) -> Result<Vec<u8>, Failure> {
    note_input(path, role);
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| Failure::unreadable(path, &error))
}
