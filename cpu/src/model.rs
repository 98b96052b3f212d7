//! The processors that are emulated.

use serde::{Deserialize, Serialize};

/// The processor that a machine is fitted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CpuModel {
    /// The 68000, exact to the clock.
    M68000,
    /// The 68EC020, with its instruction cache and no coprocessor.
    M68EC020,
}
