//! Tools for looking at what a Spellbound machine produced.

pub mod blits;
pub mod calls;
pub mod debugger;
pub mod expression;
mod history;
mod known_registers;
mod notes;
mod peek;
mod screenshot;
mod serialize;
mod symbols;
mod trace;
mod unwind;
pub mod why;

pub use history::{History, Past, PastError, RecentHistory, Rerun};
pub use notes::{Notes, NotesError};
pub use screenshot::{screenshot, write_png};
pub use spellbound_cpu::disasm;
pub use trace::Tracer;
