//! Expressions: C's operators on 32-bit numbers, with registers, memory, symbols and locations.

mod error;
mod evaluate;
mod lex;
mod parse;
pub mod registers;

use crate::peek::Width;
use crate::symbols::Symbols;
pub use error::Error;
pub use parse::Parser;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    Number(u32),
    /// A register, a counter, a variable, a module, a symbol, an OS function or a chip register, and perhaps fields.
    Name(String),
    /// `library:-36`
    Vector(String, i32),
    /// `library:Name`
    Member(String, String),
    /// The bytes at an address.
    Memory(Box<Self>, Width),
    /// The low bytes of a value.
    Part(Box<Self>, Width),
    /// `(Vertex *)a0`
    Cast(String, Box<Self>),
    Field(Box<Self>, String),
    Index(Box<Self>, Box<Self>),
    Unary(&'static str, Box<Self>),
    Binary(&'static str, Box<Self>, Box<Self>),
}

/// What follows the dot of `d0.w`.
fn suffix_width(suffix: &str) -> Option<Width> {
    let suffix = suffix.to_lowercase();
    let bytes = 1 << ["b", "w", "l"].iter().position(|&size| size == suffix.strip_prefix('s').unwrap_or(&suffix))?;
    Some(Width { bytes, signed: suffix.starts_with('s') })
}

impl Expression {
    /// Whether it is found through a library's jump table.
    pub fn needs_library(&self) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Vector(..) => true,
            Self::Member(module, _) => module.contains('.'),
            Self::Name(name) => Symbols::os_function(None, name).is_some(),
            Self::Memory(inner, _) | Self::Part(inner, _) | Self::Field(inner, _) => inner.needs_library(),
            Self::Unary(_, inner) | Self::Cast(_, inner) => inner.needs_library(),
            Self::Binary(_, left, right) | Self::Index(left, right) => left.needs_library() || right.needs_library(),
        }
    }
}
