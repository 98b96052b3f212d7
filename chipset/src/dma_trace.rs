//! The DMA trace: which words and registers made each pixel, and who had each DMA slot.
//!
//! It needs the exact stepper, so it is meant for a copy of a machine that runs a frame or two again.

use crate::agnus::SpriteRegister;
use crate::chipset::Chipset;
use crate::denise::{DmaTrace, TracedFetch};
use crate::hardware::Stepping;
use crate::ram::FetchWidth;

/// Who had a DMA slot. A slot in which the Blitter or the Copper only idles is free, or the CPU's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotOwner {
    /// Nobody.
    Free,
    /// Memory refresh.
    Refresh,
    /// The floppy controller.
    Disk,
    /// An audio channel.
    Audio,
    /// A sprite.
    Sprite,
    /// A bitplane.
    Bitplane,
    /// The Copper.
    Copper,
    /// The Blitter.
    Blitter,
    /// The CPU.
    Cpu,
}

impl Chipset {
    /// Changes to the exact stepper for good, and starts a DMA trace. Output that has not been taken is dropped.
    pub fn begin_dma_trace(&mut self) {
        let mut exact = self.copy_for_saving();
        self.stepping = Stepping::Exact;
        exact.resume(self);
        *self = exact;
        self.denise.begin_dma_trace();
    }

    /// Ends the DMA trace, and gives what it found of the last whole frame.
    pub fn end_dma_trace(&mut self) -> Option<DmaTrace> {
        self.denise.end_dma_trace()
    }

    /// Call when a slot has been run.
    pub(crate) fn trace_slot(&mut self, hpos: usize, owner: SlotOwner) {
        if let Some(recorder) = &mut self.denise.recorder {
            recorder.note_slot(self.beam.row().into(), hpos, owner);
        }
    }

    /// Call just before a plane is fetched.
    pub(crate) fn trace_plane(&mut self, plane: u8) {
        if self.denise.recorder.is_some() {
            let fetched = self.fetched(self.bitplanes.pointers[usize::from(plane & 7)], self.bitplanes.width());
            self.denise.note_plane(plane.into(), fetched);
        }
    }

    /// Call once Denise has what was fetched for a sprite.
    pub(crate) fn trace_sprite(&mut self, sprite: usize, register: SpriteRegister) {
        let word = [SpriteRegister::Data, SpriteRegister::Datb].iter().position(|&data| data == register);
        if let Some(word) = word.filter(|_| self.denise.recorder.is_some()) {
            let width = FetchWidth::of_sprites(self.bitplanes.fmode);
            let fetched = self.fetched(self.sprite_channels.pointer(sprite).wrapping_sub(width.bytes()), width);
            self.denise.note_sprite(2 * sprite + word, fetched);
        }
    }

    fn fetched(&self, address: u32, width: FetchWidth) -> TracedFetch {
        let data = self.ram.fetch(address, width);
        TracedFetch { address: address & self.ram.mask() & !1, width, data, time: self.now - 1 }
    }
}
