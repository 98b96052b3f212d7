//! Input scripts: text files of timed pad, key and mouse events, which a run can play or record.

pub mod keys;
pub mod line;
mod packed_saves;
pub(crate) mod recorder;
pub(crate) mod script;

pub use script::{Conditions, Script};
