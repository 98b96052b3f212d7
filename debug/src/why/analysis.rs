//! Every pixel of a frame, followed back at once.

use std::collections::BTreeMap;
use std::ops::Range;

use spellbound_emu::{DmaTrace, Layer, SlotOwner, TracedPixel};
use spellbound_picture::Image;
use spellbound_picture::compare::Comparison;

use super::bit::Bit;
use super::blame::{Blame, Tally};
use super::chains::WriteChains;
use super::writer::Writer;
use crate::{Past, PastError};

/// The most writes that are followed for one bit.
pub(super) const MAX_CHAIN_LEN: u8 = 12;

/// Neighbouring pixels that the same bits made.
pub(super) struct Cell {
    pub pixel: TracedPixel,
    /// The planes' bits, or the sprite's, as indices into `FrameAnalysis::bits`.
    pub bits: Range<usize>,
    /// There is no cell to its left.
    pub starts_row: bool,
}

/// A frame, and the writes behind all of it.
pub struct FrameAnalysis {
    pub(super) frame: u64,
    pub(super) trace: DmaTrace,
    pub(super) cells: Vec<Cell>,
    /// The index of each pixel's cell. A row that the beam did not reach has none.
    pub(super) cell_at: Vec<Option<u32>>,
    pub(super) bits: Vec<Option<Bit>>,
    pub(super) chains: WriteChains,
    /// If there was a capture, the blits behind the pixels that differ.
    pub blame: Blame,
}

/// Where a pixel came from. Many pixels of a frame share one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Provenance {
    /// What shows there.
    pub layer: Layer,
    /// The colour number.
    pub index: u8,
    /// For each bit, its writers, latest first, as indices of [`FrameAnalysis::writers`].
    pub chains: Vec<Vec<u32>>,
    /// The latest of the blits that drew those bits.
    pub drawn_by: Option<u64>,
}

impl FrameAnalysis {
    /// Analyses a frame that has ended. `against` is its comparison with a capture, and that capture.
    pub fn of(past: &mut Past, frame: u64, against: Option<(&Comparison, &Image)>) -> Result<Self, PastError> {
        let trace = super::trace_frame(past, frame)?;
        if !trace.is_complete() {
            return Err(PastError::TooEarly(frame));
        }
        let (cells, cell_at, bits) = cut_into_cells(&trace);
        let mut tally = Tally::new(cells.iter().map(|cell| cell.bits.clone()).collect());
        let width = trace.size().0;
        for (index, cell) in cell_at.iter().enumerate().filter_map(|(index, cell)| Some((index, (*cell)? as usize))) {
            let (x, y) = (index % width, index / width);
            let differing = against.filter(|(comparison, _)| comparison.differs(x, y));
            let theirs = differing.map(|(comparison, capture)| comparison.counterpart(capture, x, y));
            tally.add_pixel(cell, theirs.map(|theirs| suspect_planes(&trace, &cells, cell, theirs)));
        }
        let chains =
            WriteChains::search(past, frame, &bits, MAX_CHAIN_LEN, &mut |bit, writer| tally.note_kept(bit, writer))?;
        Ok(Self { frame, trace, cells, cell_at, bits, blame: tally.blame(&chains), chains })
    }

    /// The frame's picture.
    pub fn picture(&self) -> Image {
        self.map(|cell| self.cells[cell].pixel.colour)
    }

    /// A picture whose pixels are the numbers of their cells, from 1. A cell is a run of pixels that the same bits
    /// made.
    pub fn cell_map(&self) -> Image {
        self.map(|cell| cell as u32 + 1)
    }

    /// A picture with a value for each cell, and 0 where there is none.
    pub fn map(&self, value: impl Fn(usize) -> u32) -> Image {
        let (width, height) = self.trace.size();
        let pixels = self.cell_at.iter().map(|cell| cell.map_or(0, |cell| value(cell as usize))).collect();
        Image::new(width, height, pixels).expect("a display is within the size limits")
    }

    /// Who had each DMA slot of each line.
    pub fn slots(&self) -> &[Vec<SlotOwner>] {
        self.trace.slots()
    }

    /// Every blit and instruction that had a part in the frame.
    pub fn writers(&self) -> &[Writer] {
        &self.chains.writers
    }

    /// The distinct provenances of its pixels, and a picture whose pixels are their numbers, from 1.
    pub fn provenances(&self) -> (Vec<Provenance>, Image) {
        let (mut provenances, mut known) = (Vec::new(), BTreeMap::new());
        let mut number_of = |cell: &Cell| {
            *known.entry(self.provenance(cell)).or_insert_with_key(|provenance| {
                provenances.push(provenance.clone());
                provenances.len() as u32
            })
        };
        let numbers: Vec<u32> = self.cells.iter().map(&mut number_of).collect();
        (provenances, self.map(|cell| numbers[cell]))
    }

    /// As [`patch_outline`](super::patch_outline), for the pixels that the same blit drew as this one.
    pub fn blit_outline(&self, x: usize, y: usize) -> Vec<[[i32; 2]; 2]> {
        let blits = self.map(|cell| self.drawn_by(&self.cells[cell]).map_or(0, |id| (id % 0xFF_FFFF) as u32 + 1));
        super::patch_outline(blits.pixels(), blits.width(), [x, y])
    }

    fn drawn_by(&self, cell: &Cell) -> Option<u64> {
        cell.bits.clone().filter_map(|bit| self.chains.writer(self.chains.drawing(bit)?).blit_id()).max()
    }

    fn provenance(&self, cell @ Cell { pixel, bits, .. }: &Cell) -> Provenance {
        Provenance {
            layer: pixel.layer,
            index: pixel.index,
            chains: bits.clone().map(|bit| self.chains.links(bit).map(|link| link.writer).collect()).collect(),
            drawn_by: self.drawn_by(cell),
        }
    }
}

fn cut_into_cells(trace: &DmaTrace) -> (Vec<Cell>, Vec<Option<u32>>, Vec<Option<Bit>>) {
    let (width, height) = trace.size();
    let (mut cells, mut cell_at, mut bits) = (Vec::<Cell>::new(), Vec::new(), Vec::new());
    for y in 0..height {
        if y > 0 && trace.number(0, y) == trace.number(0, y - 1) {
            cell_at.extend_from_within(width * (y - 1)..);
            continue;
        }
        let mut left = None;
        for x in 0..width {
            let Some(&pixel) = trace.pixel(x, y) else {
                cell_at.push(None);
                continue;
            };
            let shown: Vec<_> = match pixel.layer {
                Layer::Sprite(_) => trace.sprite_bits(&pixel).into_iter().map(|(_, bit)| Some(bit)).collect(),
                _ => (0..trace.depth(&pixel)).map(|plane| trace.plane_bit(&pixel, plane)).collect(),
            };
            let this = Some((pixel.colour, pixel.layer, shown));
            if let Some((.., shown)) = this.as_ref().filter(|_| this != left) {
                cells.push(Cell { pixel, bits: bits.len()..bits.len() + shown.len(), starts_row: left.is_none() });
                bits.extend(shown.iter().map(|bit| bit.map(Bit::from)));
                left = this;
            }
            cell_at.push(Some(cells.len() as u32 - 1));
        }
    }
    (cells, cell_at, bits)
}

/// The fewest planes that would have to change to give the capture's colour. If none would, all are suspect.
fn suspect_planes(trace: &DmaTrace, cells: &[Cell], cell: usize, theirs: Option<u32>) -> u8 {
    let Cell { pixel, bits, starts_row } = &cells[cell];
    let before = if *starts_row { 0 } else { cells[cell - 1].pixel.colour };
    let changes = (1..1_u16 << bits.len()).map(|change| change as u8).filter(|_| pixel.layer == Layer::Playfield);
    let gives = |&change: &u8| Some(trace.colour_with(pixel, pixel.planes ^ change, before)) == theirs;
    let changes: Vec<u8> = changes.filter(gives).collect();
    let fewest = changes.iter().map(|change| change.count_ones()).min();
    changes.into_iter().filter(|change| Some(change.count_ones()) == fewest).reduce(|a, b| a | b).unwrap_or(0xff)
}
