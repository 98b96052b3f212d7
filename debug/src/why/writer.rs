//! The blit, instruction or DMA channel that made a write.

use std::sync::Arc;

use spellbound_emu::Agent;

use crate::blits::{BlitStart, CodeLocation};

/// Who made a write.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Writer {
    /// The CPU, the OS, a blit, the Copper or a drive.
    pub by: Agent,
    /// The frame of the write, or for a blit, of its start.
    pub frame: u64,
    /// The instruction that made the write or started the blit.
    pub place: Option<Arc<CodeLocation>>,
    /// The blit, unless it started before the run did.
    pub blit: Option<Arc<BlitStart>>,
}

impl Writer {
    /// The blit's number, if it is one.
    pub fn blit_id(&self) -> Option<u64> {
        if let Agent::Blitter(id) = self.by { Some(id) } else { None }
    }
}
