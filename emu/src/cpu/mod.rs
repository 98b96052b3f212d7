//! The 68000 and the 68EC020, as an adapter between the `m68k` crate and the machine's [`Bus`].
//!
//! `docs/reference/cpu.md` describes the timing of each and what the adapter corrects.

mod address_error;
mod bus;
mod cache;
mod core;
mod divide;
mod fetch_020;
mod mc68000;
mod mc68020;
mod misaligned;
mod pipe;
mod processor;
mod registers;
mod run;
mod shortcut;
#[cfg(test)]
mod tests;
mod timing_020;
mod trace;

use std::ops::Range;

use educe::Educe;
use serde::{Deserialize, Serialize};
use spellbound_chipset::LATEST;

use self::core::Core;
pub use bus::{ADDRESS_MASK, ADDRESS_SPACE, Bus};
use cache::InstructionCache;
use mc68000::Mc68000;
use mc68020::Mc68020;
use pipe::Pipe;
use processor::Processor;
pub use registers::{Fingerprint, Registers};
use run::Boundary;
use shortcut::Shortcuts;

/// The processor that a machine is fitted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CpuModel {
    /// The 68000, exact to the clock.
    M68000,
    /// The 68EC020, with its instruction cache and no coprocessor.
    M68EC020,
}

/// Why [`Cpu::run`] returned. The CPU is always between two instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// [`Bus::slice_over`] said so.
    SliceOver,
    /// [`Bus::looped`] said so.
    Loop,
    /// It has jumped to one of its [tripwires](Cpu::set_tripwires).
    Tripped,
    /// An A-line opcode inside the trap range. The CPU goes on at the next word, or where [`Cpu::jump`] says.
    Trap {
        /// Where the opcode is.
        address: u32,
    },
    /// `STOP` is waiting for an interrupt. No time passes until the caller lets it.
    Stopped,
    /// A double fault, which only a reset ends.
    Halted {
        /// The instruction that was running.
        address: u32,
    },
}

/// A processor and all its state.
#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub struct Cpu {
    model: CpuModel,
    core: Core,
    cache: InstructionCache,
    pipe: Pipe,
    boundary: Boundary,
    shortcuts: Shortcuts,
}

impl Cpu {
    /// A CPU that has yet to be [`reset`](Self::reset), with an empty trap range.
    pub fn new(model: CpuModel) -> Self {
        Self {
            model,
            core: Core::new(model),
            shortcuts: Shortcuts::default(),
            cache: InstructionCache::new(),
            pipe: Pipe::default(),
            boundary: Boundary::default(),
        }
    }

    /// Sets the addresses at which an A-line opcode ends the run with [`Exit::Trap`] and takes no exception.
    pub fn set_trap_range(&mut self, range: Range<u32>) {
        self.boundary.traps = range;
    }

    /// Sets the addresses at which a `JMP`, `JSR` or `RTS` ends the run with [`Exit::Tripped`].
    pub fn set_tripwires(&mut self, addresses: Vec<u32>) {
        self.shortcuts.jump_log.tripwires = addresses;
    }

    /// Whether a tripwire has been met since the last call.
    pub fn take_trip(&mut self) -> bool {
        std::mem::take(&mut self.shortcuts.jump_log.tripped)
    }

    /// Resets the CPU, which reads its stack pointer and program counter from address 0.
    pub fn reset<B: Bus>(&mut self, bus: &mut B) {
        self.core.pulse_reset();
        self.core.exception_processing = false;
        self.cache.obey(&mut self.core);
        self.boundary =
            Boundary { traps: self.boundary.traps.clone(), instructions: self.instructions(), ..Boundary::default() };
        let [stack, start] = match self.model {
            CpuModel::M68000 => Mc68000::new(bus).reset_vectors(),
            CpuModel::M68EC020 => Mc68020::new(bus, &mut self.cache, &mut self.pipe).reset_vectors(),
        };
        self.core.set_sp(stack);
        self.core.ppc = start;
        self.jump(start);
    }

    /// Runs until there is a reason to return. Unless the CPU is stopped or halted, it first completes at least one
    /// instruction or interrupt entry. The caller may move the bus clock on between runs.
    pub fn run<B: Bus>(&mut self, bus: &mut B) -> Exit {
        let Self { model, core, cache, pipe, boundary, shortcuts } = self;
        match model {
            CpuModel::M68000 => boundary.run(core, &mut Mc68000::new(bus), shortcuts),
            CpuModel::M68EC020 => boundary.run(core, &mut Mc68020::new(bus, cache, pipe), shortcuts),
        }
    }

    /// Whether a deserialised CPU can go on, on a bus where no cycle ends after the clock `latest`.
    pub fn is_whole(&self, latest: u64) -> bool {
        self.model == self.core.model()
            && (self.model != CpuModel::M68000 || self.core.vbr == 0)
            && self.core.pending_sync_clocks < 1 << 16
            && self.pipe.is_whole(latest)
            && self.cache.fingerprint().max(self.boundary.instructions) < 8 * LATEST
    }
}
