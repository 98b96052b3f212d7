//! Each command's arguments, and the printing of its result.

pub mod extract;
pub mod ls;
