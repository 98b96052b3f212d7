//! How much of the machine a program has taken from the OS. Such a program may still print.

use spellbound_amiga::custom::dma;
use spellbound_amiga::custom::int::INTEN;
use spellbound_amiga::custom::ptr::{DMACONR, INTENAR};

use super::intuition;
use crate::dos::date_stamp;
use crate::exec::scheduler::INTERRUPT_MASK;
use crate::graphics::gfx;
use crate::prelude::*;

/// Whether a task can sleep now without turning interrupts back on, and will be woken again.
pub fn may_sleep(os: &Context) -> bool {
    let is_masked = os.sr() & INTERRUPT_MASK != 0 || os.get(INTENAR) & INTEN == 0;
    !os.in_supervisor_mode() && !is_masked && date_stamp::can_be_woken(os)
}

fn has_dma(os: &Context, channel: u16) -> bool {
    os.get(DMACONR) & (dma::DMAEN | channel) == dma::DMAEN | channel
}

/// Whether the Blitter's DMA is on. Without it a blit never ends.
pub fn blitter_runs(os: &Context) -> bool {
    has_dma(os, dma::BLTEN)
}

/// Whether a program has taken the display or the Blitter, so that opening a screen would spoil its picture or wait for
/// ever.
pub fn has_taken_display(os: &Context) -> bool {
    let (gfx, copper_list) = (gfx(os), os.board().copper_list());
    os.get(gfx.acti_view()) != intuition(os).view_lord()
        || copper_list.is_some_and(|list| list != os.get(gfx.copinit()).address())
        || !has_dma(os, dma::COPEN)
        || !os.get(gfx.blit_owner()).is_null()
}
