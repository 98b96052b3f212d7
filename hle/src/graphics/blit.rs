//! A blit on one plane, and its implementation on the host for when the Blitter cannot be used.

use super::rectangles::Rect;
use super::stencil::{Stencil, Window, is_drawable, span_mask};
use crate::prelude::*;

/// Minterms, in which A is the mask, B the source and C the destination.
pub const COPY: u8 = 0xC0;
pub const COPY_INVERTED: u8 = 0x30;

/// What the CPU spends on setting up a blit, in 7 MHz clocks.
pub const SETUP_CLOCKS: u32 = 120;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BlitInput {
    /// A word for each row, repeated across and down, and lined up with the destination's words.
    Pattern(Vec<u16>),
    Memory(Window),
    /// Pixels that are held on the host. Their origin is the top left corner of the blit.
    Host(Stencil),
}

impl BlitInput {
    pub fn solid(set: bool) -> Self {
        Self::Pattern(vec![if set { 0xFFFF } else { 0 }])
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blit {
    pub to: Window,
    pub width: i32,
    pub height: i32,
    /// Pixels whose bit is clear are left alone.
    pub mask: BlitInput,
    pub source: BlitInput,
    /// Only the terms in which A is set count.
    pub minterm: u8,
}

/// The result of a minterm where A is set.
pub fn combine(minterm: u8, b: u16, c: u16) -> u16 {
    let term = |bit: u8, value: u16| if minterm & bit != 0 { value } else { 0 };
    term(0x80, b & c) | term(0x40, b & !c) | term(0x20, !b & c) | term(0x10, !b & !c)
}

impl Blit {
    pub fn new(to: Window, size: Rect, source: BlitInput, minterm: u8) -> Self {
        Self { to, width: size.width(), height: size.height(), mask: BlitInput::solid(true), source, minterm }
    }

    /// Copies the inputs that are in guest memory, so that nothing drawn later can change them.
    pub fn fetch(&mut self, os: &Context) {
        let area = Rect::sized(0, 0, self.width, self.height);
        for input in [&mut self.mask, &mut self.source] {
            if let BlitInput::Memory(window) = *input {
                *input = BlitInput::Host(Stencil::read(os, window, area));
            }
        }
    }

    /// Draws at once, and charges what the Blitter would take with three channels.
    pub fn run_on_host(mut self, os: &mut Context) {
        self.fetch(os);
        let words = self.to.words(self.width);
        let row = |input: &BlitInput, y: i32| match input {
            BlitInput::Pattern(rows) => vec![rows[y as usize % rows.len()]; words],
            BlitInput::Host(stencil) => stencil.row(-self.to.bit, y, words),
            BlitInput::Memory(_) => unreachable!("inputs have been fetched"),
        };
        let edges: Vec<_> = (0..words).map(|i| span_mask(self.to.bit, self.to.bit + self.width, i as i32)).collect();
        let mut bytes = vec![0; words * 2];
        for y in 0..self.height {
            let (address, mask, source) = (self.to.moved(0, y).word, row(&self.mask, y), row(&self.source, y));
            os.board().read_bytes(address.address(), &mut bytes);
            for (i, pair) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
                let (a, c) = (mask[i] & edges[i], u16::from_be_bytes(*pair));
                *pair = (combine(self.minterm, source[i], c) & a | c & !a).to_be_bytes();
            }
            os.write_block(address, &bytes);
        }
        os.charge(SETUP_CLOCKS + 8 * words as u32 * self.height as u32);
    }
}

impl crate::stored::Validate for Blit {
    fn is_valid(&self) -> bool {
        let is_valid = |input: &BlitInput| match input {
            BlitInput::Pattern(rows) => !rows.is_empty(),
            BlitInput::Memory(window) => (0..16).contains(&window.bit),
            BlitInput::Host(stencil) => stencil.is_valid(),
        };
        let area = Rect { left: 0, top: 0, right: self.width, bottom: self.height };
        (0..16).contains(&self.to.bit) && is_drawable(area) && is_valid(&self.mask) && is_valid(&self.source)
    }
}
