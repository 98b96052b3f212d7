//! The one place that opens the files that we write.
//!
//! No output replaces a file of another kind, or one that the job or its guest reads as something else. That is checked
//! before the work starts, and again as the file is written. An old file is only ever replaced by a rename.
//!
//! A new kind of output is a variant of [`Kind`], with its signature in `content.rs`.

mod backup;
mod content;
mod file;
pub(crate) mod kind;
mod mark;
mod rule;

pub use file::{OutputFile, finish, make_folder, not_a_folder, still_read};
pub use kind::Kind;
pub use rule::has_extension;
