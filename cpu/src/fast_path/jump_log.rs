//! The last few jumps, calls and returns in user mode, so that a crash report can say where a wild one was made.

use m68k::CpuCore;
use serde::{Deserialize, Serialize};

use crate::bus::ADDRESS_MASK;
use crate::processor::Outcome;

const LENGTH: usize = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct JumpLog {
    jumps: [(u32, u32); LENGTH],
    next: usize,
    /// A jump, call or return to one of these addresses ends the run.
    #[serde(default, rename = "tripwires")]
    pub breakpoints: Vec<u32>,
    #[serde(skip)]
    pub hit: bool,
}

impl JumpLog {
    /// Notes the instruction that has just run, and passes its `outcome` on unless it has met a jump breakpoint.
    #[inline(always)]
    pub fn note(&mut self, outcome: Outcome, core: &CpuCore) -> Outcome {
        if !core.is_supervisor() {
            self.jumps[self.next % LENGTH] = (core.ppc, core.pc);
            self.next = self.next.wrapping_add(1);
        }
        if !self.breakpoints.is_empty() && outcome == Outcome::Next && self.breakpoints.contains(&core.pc) {
            self.hit = true;
            return Outcome::JumpBreakpoint;
        }
        outcome
    }

    /// The address and target of each, the latest first.
    pub fn recent(&self) -> Vec<(u32, u32)> {
        let jumps = (1..=self.next.min(LENGTH)).map(|age| self.jumps[(self.next - age) % LENGTH]);
        jumps.map(|(from, to)| (from & ADDRESS_MASK, to & ADDRESS_MASK)).collect()
    }
}
