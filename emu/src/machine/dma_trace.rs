//! Finding out what makes a frame, and running one blit by itself.

use std::collections::BTreeMap;

use spellbound_amiga::custom::*;
use spellbound_chipset::{Blit, Chipset, DmaTrace, Happening, Hardware, Stepping, VideoStandard, Watch};

use super::Machine;
use crate::config::Model;

impl Machine {
    /// From now on, notes which words and registers make each pixel, and who has each DMA slot. The guest does the
    /// same, but many times more slowly from here on, so this is for a clone.
    pub fn begin_dma_trace(&mut self) {
        self.computer.board.chipset.begin_dma_trace();
    }

    /// Ends the trace, and gives what it found of the [last whole frame](Machine::picture).
    pub fn end_dma_trace(&mut self) -> Option<DmaTrace> {
        self.computer.board.chipset.end_dma_trace()
    }

    /// Bytes of chip RAM. Less than 2 MB is mirrored to fill that much address space.
    pub fn chip_ram(&self) -> u32 {
        self.computer.board.chipset.chip_ram()
    }
}

impl Model {
    /// Runs one blit on this machine's chips, whose RAM holds these words and otherwise zeros. Returns the words that
    /// it wrote.
    pub fn run_blit(self, blit: &Blit, words: &BTreeMap<u32, u16>) -> BTreeMap<u32, u16> {
        let mut chips =
            Chipset::new(Hardware { generation: self.generation(), video: VideoStandard::Pal }, Stepping::Fast);
        words.iter().for_each(|(&address, &word)| chips.write_ram(address, word));
        let mut watch = Watch::default();
        (watch.dma_writes, watch.blits) = (true, true);
        chips.set_watch(watch);

        // B is shifted as it is loaded, so it goes in while there is no shift.
        let b = if blit.mode() == "line" { blit.data[1] } else { blit.b_shifted };
        let mut writes = vec![(DMACON, 0x8000 | dma::DMAEN | dma::BLTEN), (BLTBDAT, b), (BLTADAT, blit.data[0])];
        writes.extend([(BLTCDAT, blit.data[2]), (BLTCON0, blit.bltcon0), (BLTCON1, blit.bltcon1)]);
        writes.extend([(BLTAFWM, blit.masks[0]), (BLTALWM, blit.masks[1])]);
        for ((place, pointer), modulo) in [2, 1, 0, 3].into_iter().zip(blit.pointers).zip(blit.modulos) {
            writes.extend([(BLTCPTH + 4 * place, (pointer >> 16) as u16), (BLTCPTH + 4 * place + 2, pointer as u16)]);
            writes.push((BLTCMOD + 2 * place, modulo as u16));
        }
        match self {
            Self::A500 => writes.push((BLTSIZE, blit.height << 6 | blit.width & 63)),
            _ => writes.extend([(BLTSIZV, blit.height), (BLTSIZH, blit.width)]),
        }
        writes.into_iter().for_each(|(register, value)| chips.write_register(register, value));

        let mut written = BTreeMap::new();
        loop {
            chips.run_until(chips.now() + 1000);
            for activity in chips.journal().drain(..) {
                match activity.what {
                    Happening::Write(write) => drop(written.insert(write.address, write.value as u16)),
                    Happening::BlitEnded(_) => return written,
                    _ => {}
                }
            }
        }
    }
}
