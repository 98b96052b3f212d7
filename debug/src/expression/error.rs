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

/// Why a [`Scope`](super::Scope) gives no value for a text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ValueError {
    /// It has the `@` of a block that does not exist.
    #[error("there is no block {0:?}")]
    NoBlock(String),
    /// It is no expression, or cannot be evaluated.
    #[error(
        "{text:?} is not a value: {cause}; write a number such as 30, 0x1e or $1e, a block's address such as @p+2, or \
         a location such as Game+0x1a2"
    )]
    Invalid {
        /// What was written.
        text: String,
        /// What is wrong with it.
        cause: Error,
    },
    /// Its value does not fit where it is to go.
    #[error("{value} does not fit in {bits} bits, which hold {min} to {max}")]
    TooWide {
        /// The value.
        value: i64,
        /// The width of the place.
        bits: u32,
        /// The lowest value that fits, with a sign.
        min: i64,
        /// The highest value that fits, without a sign.
        max: i64,
    },
}
