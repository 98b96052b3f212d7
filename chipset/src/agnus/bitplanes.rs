//! The bitplane DMA channels: their registers, the vertical display window, and one fetch.

use serde::{Deserialize, Serialize};

use super::sequencer::{Fetch, FetchSetup};
use super::{Beam, Dmacon};
use crate::denise::Bplcon0;
use crate::ram::{ChipRam, FetchWidth};
use crate::registers::*;

/// `FMODE`: the modulo is chosen by line rather than by plane, to show each line twice.
const BSCAN2: u16 = 0x4000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bitplanes {
    pub pointers: [u32; 8],
    pub fmode: u16,
    modulos: [i16; 2],
    bplcon0: Bplcon0,
    ddfstrt: u16,
    ddfstop: u16,
    first_line: u16,
    stop_line: u16,
    in_window: bool,
    #[serde(skip)]
    pub aga: bool,
}

impl Bitplanes {
    pub fn new(aga: bool) -> Self {
        Self { aga, ..Self::default() }
    }

    pub fn write(&mut self, register: u16, value: u16, beam: &Beam) {
        let ddf_mask = self.ddf_mask();
        match register {
            BPL1PTH..=BPL8PTL => {
                set_pointer_half(&mut self.pointers[usize::from(register - BPL1PTH) / 4], register, value);
            }
            BPL1MOD => self.modulos[0] = value as i16 & !1,
            BPL2MOD => self.modulos[1] = value as i16 & !1,
            BPLCON0 => self.bplcon0 = Bplcon0::new(value, self.aga),
            DDFSTRT => self.ddfstrt = value & ddf_mask,
            DDFSTOP => self.ddfstop = value & ddf_mask,
            FMODE => self.fmode = value,
            DIWSTRT => self.first_line = value >> 8,
            // Bit 8 of the stop line is the inverse of bit 7 until DIWHIGH says otherwise.
            DIWSTOP => self.stop_line = value >> 8 | (!value >> 7 & 0x100),
            DIWHIGH => {
                self.first_line = self.first_line & 0xff | (value & 7) << 8;
                self.stop_line = self.stop_line & 0xff | value & 0x700;
            }
            _ => {}
        }
        self.compare_line(beam);
    }

    /// The bits of `DDFSTRT` and `DDFSTOP` that exist.
    pub fn ddf_mask(&self) -> u16 {
        if self.aga { 0xfe } else { 0xfc }
    }

    /// Runs the vertical window's comparators.
    pub fn compare_line(&mut self, beam: &Beam) {
        self.in_window |= beam.vpos == self.first_line;
        self.in_window &= beam.vpos != self.stop_line && !beam.on_last_line();
    }

    pub fn width(&self) -> FetchWidth {
        FetchWidth::of_bitplanes(self.fmode)
    }

    #[inline]
    pub fn setup(&self, dmacon: Dmacon) -> FetchSetup {
        let period = (2 * self.bplcon0.pixel_width() * self.width().words()) as u8;
        let planes = match self.bplcon0.bpu() {
            // The first Agnus decodes 7 as 4, while Denise goes on showing six.
            7 if !self.aga && period == 8 => 4,
            planes if planes > period.min(8) => 0,
            planes => planes,
        };
        FetchSetup {
            start: self.ddfstrt as u8,
            stop: self.ddfstop as u8,
            planes,
            period,
            enabled: self.in_window && dmacon.enables(dma::BPLEN),
            remembers_start: self.aga,
        }
    }

    #[inline(always)]
    pub fn fetch(&mut self, fetch: Fetch, ram: &ChipRam, vpos: u16) -> u64 {
        let (plane, width) = (usize::from(fetch.plane & 7), self.width());
        let data = ram.fetch(self.pointers[plane], width);
        let mut step = width.bytes() as i32;
        if fetch.last {
            let which = if self.fmode & BSCAN2 != 0 { usize::from(self.first_line ^ vpos) } else { plane };
            step += i32::from(self.modulos[which & 1]);
        }
        self.pointers[plane] = self.pointers[plane].wrapping_add_signed(step);
        data
    }
}
