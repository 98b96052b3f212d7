//! Looking at a running OS: its tasks, libraries and memory. The structures are the same under the built-in OS and a
//! ROM.
//!
//! Start from [`Exec::of`]. The guest may have overwritten anything, so every walk is bounded: a damaged structure
//! gives wrong answers, but nothing worse.

mod dos;
mod exec;
mod library;
mod memory;
mod task;
#[cfg(test)]
mod tests;
mod view;

pub use dos::{Dos, hunks};
pub use exec::{Exec, residents};
pub use library::Library;
pub use memory::Region;
pub use task::Task;
pub use view::View;
