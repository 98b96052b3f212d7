//! The sprite shifters. An armed sprite shows its two data words whenever the beam reaches its position.

use std::hint::select_unpredictable;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::control::Control;
use super::shifters::PLAYFIELDS;
use super::trace::FetchLog;
use super::window::line_position;
use super::{LINE_BUFFER, LINE_START, LORES, SHIFT_DELAY};
use crate::agnus::SpriteRegister;
use crate::ram::split;

/// In `SPRxCTL`.
const ATTACH: u64 = 0x80;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Sprite {
    start: usize,
    data: u64,
    datb: u64,
    attached: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sprites {
    /// Two bits for each sprite at each position, sprite 0 lowest.
    #[serde(with = "serde_big_array::BigArray")]
    pub line: [u16; LINE_BUFFER],
    /// Outside these positions `line` is clear.
    pub extent: Range<usize>,
    /// The line is known to change only between whole lores pixels.
    #[serde(skip)]
    pub all_lores: bool,
    sprites: [Sprite; 8],
    armed: u8,
    /// The comparators have seen the positions before this one.
    compared: usize,
    /// No armed sprite starts from there up to this position.
    #[serde(skip)]
    clear_until: usize,
    /// Present during a DMA trace.
    #[serde(skip)]
    pub fetch_log: Option<Box<FetchLog>>,
}

impl Sprites {
    pub fn new() -> Self {
        Self {
            line: [0; LINE_BUFFER],
            extent: 0..0,
            all_lores: true,
            sprites: [Sprite::default(); 8],
            armed: 0,
            compared: LINE_START,
            clear_until: 0,
            fetch_log: None,
        }
    }

    pub fn next_line(&mut self) {
        self.line[std::mem::take(&mut self.extent)].fill(0);
        (self.compared, self.clear_until, self.all_lores) = (LINE_START, 0, true);
    }

    /// Writing `SPRxCTL` disarms a sprite, and writing `SPRxDATA` arms it.
    pub fn write(&mut self, index: usize, register: SpriteRegister, data: u64, aga: bool) {
        let (sprite, word) = (&mut self.sprites[index], (data >> 48) as usize);
        match register {
            SpriteRegister::Pos => sprite.start = sprite.start & 7 | (word & 0xff) << 3,
            SpriteRegister::Ctl => {
                let fine = if aga { word >> 3 & 3 } else { 0 };
                sprite.start = sprite.start & !7 | (word & 1) << 2 | fine;
                sprite.attached = data >> 48 & ATTACH != 0;
                self.armed &= !(1 << index);
            }
            SpriteRegister::Data => {
                sprite.data = data;
                self.armed |= 1 << index;
            }
            SpriteRegister::Datb => sprite.datb = data,
        }
        self.clear_until = self.clear_until.min(self.next_start(index));
    }

    /// Whether that write could change a pixel that the sprite has put on the line already.
    #[inline(always)]
    pub fn recolours(&self, index: usize, register: SpriteRegister, data: u64) -> bool {
        register == SpriteRegister::Ctl && self.sprites[index].attached != (data >> 48 & ATTACH != 0)
    }

    /// Where a sprite starts, and where else it does under SSCAN2.
    #[inline(always)]
    fn starts(&self, index: usize) -> [usize; 2] {
        let position = |count: usize| line_position(count).map_or(usize::MAX, |x| x + SHIFT_DELAY);
        [position(self.sprites[index].start), position(self.sprites[index].start ^ 0x400)]
    }

    #[inline(always)]
    fn next_start(&self, index: usize) -> usize {
        let [one, other] = self.starts(index);
        let ahead = |x: usize| if x >= self.compared { x } else { usize::MAX };
        ahead(one).min(ahead(other))
    }

    /// Runs the position comparators up to `end`.
    #[inline(always)]
    pub fn advance(&mut self, end: usize, control: &Control) {
        if end > self.clear_until && self.armed != 0 {
            self.compare(end, control);
        }
        self.compared = self.compared.max(end);
    }

    #[inline(never)]
    fn compare(&mut self, end: usize, control: &Control) {
        let passed = self.compared..end;
        (self.compared, self.clear_until) = (self.compared.max(end), usize::MAX);
        let mut armed = self.armed;
        while armed != 0 {
            let index = armed.trailing_zeros() as usize;
            armed &= armed - 1;
            let [own, other] = self.starts(index);
            let starts = if control.sscan2() { [own.min(other), own.max(other)] } else { [own, usize::MAX] };
            for x in starts.into_iter().filter(|x| passed.contains(x)) {
                self.show(index, x, control);
            }
            self.clear_until = self.clear_until.min(self.next_start(index));
        }
    }

    #[inline(never)]
    fn show(&mut self, index: usize, x: usize, control: &Control) {
        let Sprite { data, datb, .. } = self.sprites[index];
        let width = control.sprite_pixel_width();
        let end = x + control.sprite_pixels() * width;
        if let Some(fetch_log) = &mut self.fetch_log {
            fetch_log.shift_sprite(index, x..end, width, [data, datb]);
        }
        self.all_lores &= width == LORES && x.is_multiple_of(LORES);
        match width {
            4 => shift_out::<4>(&mut self.line[x..end], index, data, datb),
            2 => shift_out::<2>(&mut self.line[x..end], index, data, datb),
            _ => shift_out::<1>(&mut self.line[x..end], index, data, datb),
        }
        self.extent = if self.extent.is_empty() { x..end } else { self.extent.start.min(x)..self.extent.end.max(end) };
    }

    /// Whether a sprite is one of an attached pair.
    pub fn is_attached(&self, index: usize) -> bool {
        self.sprites[index | 1].attached
    }

    /// The colour number of the frontmost sprite, unless there is none or a playfield covers it.
    #[inline]
    pub fn colour(&self, bits: u16, planes: u8, control: &Control) -> Option<u8> {
        let pair = bits.trailing_zeros() as u8 / 4;
        // Only the playfield that shows counts. A single playfield has the priority of playfield 2.
        let [has_first, has_second] = PLAYFIELDS.map(|mask| planes & mask != 0);
        let first_shows = control.dual_playfield() && has_first && !(has_second && control.pf2pri());
        let hidden = planes != 0 && pair >= control.priority(usize::from(!first_shows));
        if bits == 0 || hidden {
            return None;
        }
        let both = (bits >> (4 * pair)) as u8 & 15;
        let (attached, even) = (self.sprites[2 * usize::from(pair) + 1].attached, both & 3);
        let base = select_unpredictable(attached | (even == 0), control.sprite_base(true), control.sprite_base(false));
        let alone = 4 * pair + select_unpredictable(even == 0, both >> 2, even);
        Some(base + select_unpredictable(attached, both, alone))
    }

    pub fn is_valid(&self) -> bool {
        (LINE_START..LINE_BUFFER).contains(&self.compared) && self.line.get(self.extent.clone()).is_some()
    }
}

/// Puts a sprite's pixels, each `WIDTH` positions wide, in its two bits of the line.
fn shift_out<const WIDTH: usize>(line: &mut [u16], sprite: usize, data: u64, datb: u64) {
    let bits: [[u16; WIDTH]; 16] = const {
        let (mut bits, mut pixel) = ([[0; WIDTH]; 16], 0);
        while pixel < 16 {
            bits[pixel] = [0x8000 >> pixel; WIDTH];
            pixel += 1;
        }
        bits
    };
    let (low, high) = (1 << (2 * sprite), 2 << (2 * sprite));
    // A word's positions are alike but for the bit that they test, so this compiles to vector instructions.
    for ((line, data), datb) in line.chunks_exact_mut(16 * WIDTH).zip(split(data)).zip(split(datb)) {
        for (position, &bit) in line.iter_mut().zip(bits.as_flattened()) {
            let set = |word: u16, value: u16| if word & bit != 0 { value } else { 0 };
            *position = *position & !(low | high) | set(data, low) | set(datb, high);
        }
    }
}
