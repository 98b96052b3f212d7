//! A survey of the display: which words and registers made each pixel, and who had each DMA slot.
//!
//! It needs the exact stepper, so it is meant for a copy of a machine that runs a frame or two again.

use crate::agnus::SpriteRegister;
use crate::chipset::Chipset;
use crate::denise::{DmaTrace, Fetched};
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
    /// Changes to the exact stepper for good, and starts a survey. Output that has not been taken is dropped.
    pub fn begin_dma_trace(&mut self) {
        let mut exact = self.settled();
        self.stepping = Stepping::Exact;
        exact.resume(self);
        *self = exact;
        self.denise.begin_dma_trace();
    }

    /// Ends the survey, and gives what it found of the last whole frame.
    pub fn end_dma_trace(&mut self) -> Option<DmaTrace> {
        self.denise.end_dma_trace()
    }

    /// Bytes of chip RAM.
    pub fn chip_ram(&self) -> u32 {
        self.ram.mask() + 1
    }

    /// The slot just run. The stages say whether it was taken by the time that refresh and the bitplanes, the other
    /// fixed channels, the Copper and the Blitter had had their turns.
    pub(crate) fn survey_slot(&mut self, hpos: usize, stages: [bool; 4]) {
        let Some(tap) = &mut self.denise.tap else { return };
        let owner = match (stages, hpos) {
            ([true, ..], _) if self.beam.is_refresh(hpos) => SlotOwner::Refresh,
            ([true, ..], _) => SlotOwner::Bitplane,
            ([_, true, ..], ..0x0d) => SlotOwner::Disk,
            ([_, true, ..], ..0x15) => SlotOwner::Audio,
            ([_, true, ..], _) => SlotOwner::Sprite,
            ([.., true, _], _) => SlotOwner::Copper,
            ([.., true], _) => SlotOwner::Blitter,
            _ => SlotOwner::Free,
        };
        tap.note_slot(self.beam.vpos.into(), hpos, owner);
    }

    /// Passes on whether the slot just run was free, in which case the CPU takes it.
    #[inline(always)]
    pub(crate) fn survey_claim(&mut self, free: bool) -> bool {
        if free && let Some(tap) = &mut self.denise.tap {
            tap.note_cpu_slot();
        }
        free
    }

    /// Call just before a plane is fetched.
    pub(crate) fn survey_plane(&mut self, plane: u8) {
        if self.denise.tap.is_some() {
            let fetched = self.fetched(self.bitplanes.pointers[usize::from(plane & 7)], self.bitplanes.width());
            self.denise.note_plane(plane.into(), fetched);
        }
    }

    /// Call once Denise has what was fetched for a sprite.
    pub(crate) fn survey_sprite(&mut self, sprite: usize, register: SpriteRegister) {
        let word = [SpriteRegister::Data, SpriteRegister::Datb].iter().position(|&data| data == register);
        if let Some(word) = word.filter(|_| self.denise.tap.is_some()) {
            let width = FetchWidth::of_sprites(self.bitplanes.fmode);
            let fetched = self.fetched(self.sprite_channels.pointer(sprite).wrapping_sub(width.bytes()), width);
            self.denise.note_sprite(2 * sprite + word, fetched);
        }
    }

    fn fetched(&self, address: u32, width: FetchWidth) -> Fetched {
        let data = self.ram.fetch(address, width);
        Fetched { address: address & self.ram.mask() & !1, width, data, time: self.now - 1 }
    }
}
