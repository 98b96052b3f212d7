//! Turns a [`Blit`] into settings of the Blitter's registers.
//!
//! A masks the edges, B is the source, and C and D are the destination. The Blitter shifts in one direction only and
//! masks only the first and last word of A, before the shift. So a source that lies further into its word than the
//! destination needs an extra word at the start of each row, and some rectangles need two blits side by side.

use spellbound_amiga::custom::*;

use super::blit::{Blit, BlitInput, SETUP_CLOCKS};
use super::stencil::{Window, span_mask};
use crate::prelude::*;

/// For channels A to D: the enable bit in BLTCON0, BLTxPTH and BLTxMOD.
const CHANNELS: [(u16, u16, u16); 4] =
    [(0x800, BLTAPTH, BLTAMOD), (0x400, BLTBPTH, BLTBMOD), (0x200, BLTCPTH, BLTCMOD), (0x100, BLTDPTH, BLTDMOD)];
const DESC: u16 = 2;
/// The terms of a minterm that keep C where A is clear.
const KEEP_OUTSIDE: u8 = 0x0A;
const MAX_WORDS: i32 = 64;
const MAX_ROWS: i32 = 1024;

/// Register offsets and values, ending with BLTSIZE.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Registers(Vec<(u32, u16)>);

impl Registers {
    pub fn start(&self, os: &mut Context) {
        os.board().spend(SETUP_CLOCKS / 2);
        self.0.iter().for_each(|&(offset, value)| os.set(Ptr::at(BASE + offset), value));
    }
}

/// A blit whose pattern is one word.
#[derive(Clone, Copy)]
struct Part {
    to: Window,
    width: i32,
    height: i32,
    mask: Option<Window>,
    source: Option<Window>,
    pattern: u16,
    minterm: u8,
}

/// The register settings of the blits that do the work, in order, or `None` if the Blitter cannot do it.
pub fn plan(blit: &Blit, chip_ram: u32) -> Option<Vec<Registers>> {
    let mask = match &blit.mask {
        BlitInput::Memory(window) => Some(*window),
        BlitInput::Pattern(rows) if rows == &[0xFFFF] => None,
        _ => return None,
    };
    let (source, patterns) = match &blit.source {
        BlitInput::Memory(window) => (Some(*window), &[0][..]),
        BlitInput::Pattern(rows) => (None, &rows[..]),
        BlitInput::Host(_) => return None,
    };
    let uses_source = (blit.minterm >> 2 ^ blit.minterm) & 0x30 != 0;
    let source = source.filter(|_| uses_source);
    // Each row of a pattern is a blit that skips the other rows.
    let (mut plan, step) = (Vec::new(), patterns.len() as i32);
    for (row, &pattern) in (0..blit.height).zip(patterns) {
        let rows = |window: Window| Window {
            bytes_per_row: window.bytes_per_row.saturating_mul(step),
            ..window.moved(0, row)
        };
        let height = (blit.height - row + step - 1) / step;
        let (to, width, minterm) = (rows(blit.to), blit.width, blit.minterm);
        let part = Part { to, width, height, mask: mask.map(rows), source, pattern, minterm };
        let reachable = [Some(part.to), part.mask, part.source].into_iter().flatten().all(|window| {
            let even = (window.word.address() | window.bytes_per_row as u32) & 1 == 0;
            let (start, end) = part.extent(window);
            even && (0..0x7F00).contains(&window.bytes_per_row) && start >= 2 && end + 2 <= i64::from(chip_ram)
        });
        reachable.then_some(())?;
        part.divide(part.directions()?, &mut plan)?;
    }
    Some(plan)
}

impl Part {
    /// The addresses between which a window's words lie.
    fn extent(&self, window: Window) -> (i64, i64) {
        let start = i64::from(window.word.address());
        (
            start,
            start + i64::from(self.height - 1) * i64::from(window.bytes_per_row) + 2 * window.words(self.width) as i64,
        )
    }

    /// The values of DESC with which no pixel is written before it has been read.
    fn directions(&self) -> Option<&'static [bool]> {
        let (start, end) = self.extent(self.to);
        let overlaps = |&source: &Window| self.extent(source).0 < end && start < self.extent(source).1;
        match self.source.filter(overlaps) {
            None => Some(&[false, true]),
            Some(source) if source.bytes_per_row != self.to.bytes_per_row => None,
            Some(source) if (source.word, source.bit) < (self.to.word, self.to.bit) => Some(&[true]),
            Some(_) => Some(&[false]),
        }
    }

    fn cut(&self, x: i32, y: i32, width: i32, height: i32) -> Self {
        let moved = |window: Window| window.moved(x, y);
        Self { to: moved(self.to), width, height, mask: self.mask.map(moved), source: self.source.map(moved), ..*self }
    }

    fn whole(&self, directions: &[bool]) -> Option<Registers> {
        let ways = directions.iter().filter_map(|&descending| self.registers(descending));
        ways.min_by_key(|&(words, _)| words).map(|(_, registers)| registers)
    }

    fn divide(&self, directions: &[bool], plan: &mut Vec<Registers>) -> Option<()> {
        if let Some(registers) = self.whole(directions) {
            plan.push(registers);
            return Some(());
        }
        let (width, height) = (self.width, self.height);
        if height > MAX_ROWS {
            let mut halves = [self.cut(0, 0, width, height / 2), self.cut(0, height / 2, width, height - height / 2)];
            halves.rotate_left(directions[0].into());
            return halves.iter().try_for_each(|half| half.divide(directions, plan));
        }
        let right_first = directions.len() == 1 && self.moves_right()?;
        let halves = |x: i32| [self.cut(0, 0, x, height), self.cut(x, 0, width - x, height)];
        let boundaries = [Some(self.to), self.mask].into_iter().flatten().flat_map(|window| {
            [
                16 - window.bit,
                ((window.bit + width - 1) & !15) - window.bit,
                ((window.bit + width / 2) & !15) - window.bit,
            ]
        });
        let cuts: Vec<_> = boundaries.filter(|x| (1..width).contains(x)).collect();
        let clean = cuts.iter().find(|&&x| halves(x).iter().all(|half| half.whole(directions).is_some()));
        let mut halves = halves(*clean.or(cuts.last())?);
        halves.rotate_left(right_first.into());
        halves.iter().try_for_each(|half| half.divide(directions, plan))
    }

    /// Whether a copy lands on columns of its source further right. One that wraps round may land on both sides.
    fn moves_right(&self) -> Option<bool> {
        let position = |window: Window| i64::from(window.word.address()) * 8 + i64::from(window.bit);
        let (row, width) = (8 * i64::from(self.to.bytes_per_row), i64::from(self.width));
        let distance = (position(self.to) - position(self.source?)).checked_rem_euclid(row)?;
        (distance >= width || row - distance >= width).then_some(distance < width)
    }

    /// One blit, and its width in words.
    fn registers(&self, descending: bool) -> Option<(i32, Registers)> {
        // How far into its first word a row starts, seen from the end at which the blit starts.
        let lead = |window: Window| if descending { -(window.bit + self.width) & 15 } else { window.bit };
        let extra = [self.mask, self.source].into_iter().flatten().any(|window| lead(window) > lead(self.to));
        let start = lead(self.to) + if extra { 16 } else { 0 };
        let words = (start + self.width + 15) / 16;
        // D is written after the next word of C has been read, so rows must not share a word.
        if words > MAX_WORDS || self.height > MAX_ROWS || self.height > 1 && 2 * words > self.to.bytes_per_row {
            return None;
        }
        let shift = |window: Window| (start - lead(window)) & 15;
        let edge = |shift: i32, word: i32| span_mask(start - shift, start - shift + self.width, word);
        let mut shifts = self.mask.map_or(0..=start.min(15), |mask| shift(mask)..=shift(mask));
        let a_shift = shifts.find(|&shift| words <= 2 || edge(shift, 1) & edge(shift, words - 2) == 0xFFFF)?;
        let [first, last] = [0, words - 1].map(|word| edge(a_shift, word));
        let [first, last] = [first, last].map(|mask| if descending { mask.reverse_bits() } else { mask });

        let unmasked = self.mask.is_none() && first & last == 0xFFFF;
        let uses_c = !unmasked || (self.minterm >> 1 ^ self.minterm) & 0x50 != 0;
        let channels = [self.mask, self.source, uses_c.then_some(self.to), Some(self.to)];
        let mut bltcon0 = (a_shift as u16) << 12 | u16::from(self.minterm & 0xF0 | KEEP_OUTSIDE);
        let bltcon1 = (self.source.map_or(0, shift) as u16) << 12 | if descending { DESC } else { 0 };
        let mut writes = vec![(BLTCON1, bltcon1), (BLTAFWM, first), (BLTALWM, last)];
        for (window, (enable, pointer, modulo)) in channels.into_iter().zip(CHANNELS) {
            let Some(window) = window else { continue };
            let early = 16 * ((start - lead(window)) / 16);
            let corner = if descending { (self.width - 1 + early, self.height - 1) } else { (-early, 0) };
            let address = window.moved(corner.0, corner.1).word.address();
            bltcon0 |= enable;
            writes.extend([(pointer, (address >> 16) as u16), (pointer + 2, address as u16)]);
            writes.push((modulo, (window.bytes_per_row - 2 * words) as u16));
        }
        let size = ((self.height % MAX_ROWS) << 6 | (words % MAX_WORDS)) as u16;
        writes.extend([(BLTCON0, bltcon0), (BLTADAT, 0xFFFF), (BLTBDAT, self.pattern), (BLTSIZE, size)]);
        Some((words, Registers(writes.into_iter().map(|(offset, value)| (offset.into(), value)).collect())))
    }
}
