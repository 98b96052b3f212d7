//! A suspended program may have set up the Blitter once for many blits, so it gets its registers back.

use std::sync::{Arc, OnceLock};

use spellbound_amiga::custom::{DMACONR, dma};
use spellbound_chipset::BlitterRegisters;

use super::{CallError, Caller, MAX_BLIT_FRAMES};
use crate::Machine;

/// The registers as they were before the first call that changed any. Until one does, the program's interrupts and its
/// Copper list keep the Blitter as they leave it.
#[derive(Clone, Debug, Default)]
pub(super) struct LentBlitter(Arc<OnceLock<BlitterRegisters>>);

/// The registers at the start of one call.
#[derive(Debug)]
pub(super) struct Loan(LentBlitter, BlitterRegisters);

impl LentBlitter {
    /// Lets the blit that the program has started run to its end.
    pub fn wait(caller: &Caller, machine: &mut Machine) -> Result<Self, CallError> {
        const WORKING: u16 = dma::DMAEN | dma::BLTEN;
        let is_working =
            |machine: &mut Machine| machine.chip_register(DMACONR) & WORKING == WORKING && registers(machine).is_none();
        if is_working(machine) {
            caller.park(machine);
            let end = machine.frames().saturating_add(MAX_BLIT_FRAMES);
            let is_late = |machine: &Machine, frames| machine.frames() >= end.saturating_add(frames);
            // An interrupt's handler must be left to return.
            while (is_working(machine) && !is_late(machine, 0))
                || (machine.pc() != caller.return_address() && !is_late(machine, 2))
            {
                machine.step()?;
            }
        }
        Ok(Self::default())
    }

    pub fn lend(&self, machine: &mut Machine) -> Option<Loan> {
        Some(Loan(self.clone(), registers(machine).filter(|_| self.0.get().is_none())?))
    }

    pub fn give_back(&self, machine: &mut Machine) {
        self.0.get().into_iter().for_each(|saved| machine.computer.board.chipset.restore_blitter_registers(saved));
    }
}

impl Loan {
    pub fn end(self, machine: &mut Machine) {
        let Self(LentBlitter(saved), before) = self;
        if registers(machine).as_ref() != Some(&before) {
            saved.get_or_init(|| before);
        }
    }
}

fn registers(machine: &mut Machine) -> Option<BlitterRegisters> {
    machine.computer.board.chipset.blitter_registers()
}
