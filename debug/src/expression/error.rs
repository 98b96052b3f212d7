//! Why an expression has no value.

use crate::symbols::Unresolved;

/// Why text is not an expression, or an expression has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A name means nothing now, but may once more is loaded.
    #[error("{0}")]
    Unknown(String),
    /// Anything else.
    #[error("{0}")]
    Invalid(String),
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::Invalid(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::Invalid(message.into())
    }
}

impl From<Unresolved> for Error {
    fn from(unresolved: Unresolved) -> Self {
        match unresolved {
            Unresolved::NotLoaded(message) => Self::Unknown(message),
            Unresolved::Wrong(message) => Self::Invalid(message),
        }
    }
}
