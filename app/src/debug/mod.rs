//! The debugger's prompt, which `debug`, `call --step` and `replay --step` all open.
//!
//! The commands themselves are in `driver/src/debug/`. This folder has what belongs to a terminal: line editing,
//! Ctrl-C, printing, and GDB's socket.

mod admission;
mod gdb;
mod lines;
mod printer;
mod prompt;
mod script_args;
mod terminal;

pub use gdb::GdbArgs;
#[cfg(feature = "desktop")]
pub use lines::{Line, Lines};
pub use prompt::{PromptOptions, prompt};
pub use script_args::ScriptArgs;
