//! The exact stepper, which defines what is correct: it runs every DMA slot, and draws every pixel as the beam passes.
//!
//! [`slot`] gives out one slot. What a chip does with its slot is in the chip's own module, and `denise/pixel.rs`
//! defines the picture. Nothing here uses the fast path.

mod slot;

use crate::chipset::Chipset;
use crate::dma_trace::SlotOwner;
use crate::hardware::ColourClock;
use slot::run_slot;

/// Runs every slot before `time`, with the CPU off the bus.
#[inline(never)]
pub(crate) fn run_until(chips: &mut Chipset, time: ColourClock) {
    while chips.now < time {
        run_slot(chips, None);
    }
}

/// The CPU asks for the bus at `time`. Runs up to and including the slot that it gets, and returns that slot.
#[inline(never)]
pub(crate) fn claim_slot(chips: &mut Chipset, time: ColourClock) -> ColourClock {
    run_until(chips, time);
    while run_slot(chips, Some(chips.now - time)) != SlotOwner::Cpu {}
    chips.now - 1
}
