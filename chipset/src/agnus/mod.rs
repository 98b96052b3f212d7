//! Agnus and Alice: the beam counters, and the DMA channels that fetch the display.

mod beam;
mod bitplanes;
mod raster;
mod sequencer;
mod sprites;

pub(crate) use beam::Beam;
pub(crate) use bitplanes::Bitplanes;
pub(crate) use raster::{Raster, RasterControl};
pub(crate) use sequencer::{Fetch, FetchSetup, Sequencer};
pub(crate) use sprites::{SpriteChannels, SpriteRegister};

use serde::{Deserialize, Serialize};

use crate::registers::{dma, set_or_clear};

/// The DMA control register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Dmacon(pub u16);

impl Dmacon {
    pub fn write(&mut self, value: u16) {
        self.0 = set_or_clear(self.0, value) & 0x07ff;
    }

    /// Whether a channel's bit and the master bit are both set.
    #[inline(always)]
    pub fn enables(self, channel: u16) -> bool {
        self.0 & (dma::DMAEN | channel) == dma::DMAEN | channel
    }

    #[inline(always)]
    pub fn blitter_priority(self) -> bool {
        self.0 & dma::BLTPRI != 0
    }
}
