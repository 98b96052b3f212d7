//! The one error of this crate.

use std::fmt::Display;
use std::io;

use crate::text::printable;

/// Input that cannot be used. It prints as `file: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct MediaError {
    place: String,
    cause: String,
    is_refusal: bool,
}

pub(crate) type Result<T> = std::result::Result<T, MediaError>;

impl MediaError {
    pub(crate) fn new(place: impl Display, cause: impl Display) -> Self {
        Self { place: printable(&place.to_string()), cause: printable(&cause.to_string()), is_refusal: false }
    }

    pub(crate) fn into_refusal(self) -> Self {
        Self { is_refusal: true, ..self }
    }

    pub(crate) fn io(place: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::new(place, "no such file or folder"),
            io::ErrorKind::UnexpectedEof => Self::new(place, "the file was cut short while it was in use"),
            _ => Self::new(place, format!("cannot be read: {error}")),
        }
    }

    /// Whether the media's [`FileCheck`](crate::FileCheck) refused a file that could have been read.
    pub fn is_refusal(&self) -> bool {
        self.is_refusal
    }

    /// What is wrong, without the name of the file.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}
