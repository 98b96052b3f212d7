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

impl CpuModel {
    /// How many clocks after it has sampled the IPL pins a stopped CPU acts on them. A 68000 does so a bus
    /// cycle later, as at the end of any instruction.
    pub const fn stop_clocks(self) -> u64 {
        if let Self::M68000 = self { 4 } else { 0 }
    }
}
