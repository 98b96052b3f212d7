//! How the guest calls the OS, and how the OS calls back without nesting.

mod declaration;
mod describe;
mod dispatch;
mod flow;
mod frame;
pub mod stubs;
mod trace;

pub(crate) use declaration::declare;
pub use declaration::{Argument, Entry, Kind, Routine, erase};
pub use describe::{Describe, describe};
pub use dispatch::{caller, name_of, trap};
pub use flow::{Call, Flow, Outcome, Resume, Returned, Step};
pub use frame::{NEGATIVE_FLAG, OVERFLOW_FLAG, SAVED_REGISTERS, ZERO_FLAG, saved_by_trap_at, step_id, suspended_at};
