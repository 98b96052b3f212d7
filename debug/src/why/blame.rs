//! Which blits are behind the pixels that differ from a capture.
//!
//! A faulty blit wrote most of the wrong bits, and few others. A blit that copies the whole picture wrote all the
//! wrong bits, but all the right ones too. So a writer's score is the Dice coefficient of two sets: the bits that it
//! wrote, and the bits that are wrong.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use spellbound_picture::compare::Comparison;
use spellbound_picture::{Bitplanes, Image};

use super::analysis::MAX_CHAIN_LEN;
use super::bit::Bit;
use super::chains::WriteChains;
use super::writer::Writer;
use crate::{Past, PastError};

/// A blit that passed over a pixel is a little less suspect than one that wrote it.
const KEPT_WEIGHT: f64 = 0.9;

/// A blit or an instruction that had a part in pixels that differ. Pixels are those of our frame.
#[derive(Clone, Debug, Serialize)]
#[serde(into = "super::json::SuspectJson")]
#[non_exhaustive]
pub struct Suspect {
    /// The blit or instruction.
    pub writer: Writer,
    /// The differing pixels that it wrote, itself or by way of copies.
    pub differing: usize,
    /// All the pixels that it wrote.
    pub pixels: usize,
    /// The differing pixels that it passed over and left as they were.
    pub kept: usize,
    /// From 0 to 1. A score of 1 means that it wrote all the wrong bits and no others.
    pub score: f64,
}

/// The writers of the pixels that differ from a capture, likeliest first. It displays as a few lines of text.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Blame {
    /// Blits.
    pub blits: Vec<Suspect>,
    /// Instructions and drives.
    #[serde(rename = "other_writers")]
    pub others: Vec<Suspect>,
    /// The pixels of our frame that differ.
    #[serde(skip)]
    pub differing: usize,
}

/// Counts of pixels or of their bits: those that differ, and all.
#[derive(Clone, Copy, Default)]
struct Counts {
    differing: usize,
    all: usize,
}

impl Counts {
    fn add(&mut self, cell: &CellTally, is_suspect: bool) {
        self.differing += if is_suspect { cell.counts.differing } else { 0 };
        self.all += cell.counts.all;
    }
}

struct CellTally {
    bits: Range<usize>,
    counts: Counts,
    /// A mask of the bits that may be wrong.
    suspects: u8,
}

impl CellTally {
    fn suspects(&self, bit: usize) -> bool {
        self.suspects >> (bit - self.bits.start) & 1 != 0
    }
}

pub(super) struct Tally {
    cells: Vec<CellTally>,
    kept: BTreeMap<u32, Counts>,
}

impl Tally {
    /// Takes the numbers of each cell's bits, in order.
    pub fn new(cells: Vec<Range<usize>>) -> Self {
        let cells = cells.into_iter().map(|bits| CellTally { bits, counts: Counts::default(), suspects: 0 }).collect();
        Self { cells, kept: BTreeMap::new() }
    }

    /// A pixel that differs comes with a mask of the bits that may be wrong.
    pub fn add_pixel(&mut self, cell: usize, suspects: Option<u8>) {
        let cell = &mut self.cells[cell];
        cell.counts.all += 1;
        cell.counts.differing += usize::from(suspects.is_some());
        cell.suspects |= suspects.unwrap_or(0);
    }

    pub fn note_kept(&mut self, bit: usize, writer: u32) {
        let cell = &self.cells[self.cells.partition_point(|cell| cell.bits.end <= bit)];
        self.kept.entry(writer).or_default().add(cell, cell.suspects(bit));
    }

    pub fn blame(&self, chains: &WriteChains) -> Blame {
        // Each writer has two counts: of the pixels that it wrote, and of their bits.
        let mut wrote = vec![[Counts::default(); 2]; chains.writers.len()];
        let (mut writers, mut frame) = (Vec::new(), Counts::default());
        for cell in &self.cells {
            writers.clear();
            for bit in cell.bits.clone() {
                frame.add(cell, cell.suspects(bit));
                writers.extend(chains.links(bit).map(|link| (link.writer as usize, !cell.suspects(bit), bit)));
            }
            writers.sort_unstable();
            writers.dedup();
            writers.iter().for_each(|&(writer, is_clear, _)| wrote[writer][1].add(cell, !is_clear));
            writers.dedup_by_key(|&mut (writer, ..)| writer);
            writers.iter().for_each(|&(writer, is_clear, _)| wrote[writer][0].add(cell, !is_clear));
        }
        let differing: usize = self.cells.iter().map(|cell| cell.counts.differing).sum();
        let cover = |both: usize, its: usize| 2.0 * both.min(frame.differing) as f64 / (its + frame.differing) as f64;
        let suspect = |((number, writer), [pixels, wrote]): ((u32, &Writer), [Counts; 2])| {
            let kept = self.kept.get(&number).copied().unwrap_or_default();
            let touched = KEPT_WEIGHT * cover(wrote.differing + kept.differing, wrote.all + kept.all);
            (wrote.differing + kept.differing > 0).then(|| Suspect {
                writer: writer.clone(),
                differing: pixels.differing,
                pixels: pixels.all,
                kept: kept.differing.min(differing),
                score: cover(wrote.differing, wrote.all).max(touched),
            })
        };
        let mut suspects: Vec<_> = (0..).zip(&chains.writers).zip(wrote).filter_map(suspect).collect();
        // Of two that account for the same pixels, the later may only have passed the earlier's fault on.
        suspects.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.writer.blit_id().cmp(&b.writer.blit_id())));
        let (blits, others) = suspects.into_iter().partition(|suspect| suspect.writer.blit_id().is_some());
        Blame { blits, others, differing }
    }
}

impl Blame {
    /// Ranks the writers of some bitplanes in memory, as they were at the end of a frame. `indices` are their pixels
    /// and the capture's, if palette indices were compared.
    pub fn of_buffer(
        past: &mut Past,
        frame: u64,
        (address, shape): (u32, Bitplanes),
        comparison: &Comparison,
        indices: Option<[&Image; 2]>,
    ) -> Result<Self, PastError> {
        let (width, height, depth) = shape.dimensions();
        let mut tally = Tally::new((0..width * height).map(|pixel| pixel * depth..(pixel + 1) * depth).collect());
        let mut bits = Vec::new();
        for (pixel, x, y) in (0..width * height).map(|pixel| (pixel, pixel % width, pixel / width)) {
            let changed = |[ours, theirs]: [&Image; 2]| {
                Some((ours.pixels()[pixel] ^ comparison.counterpart(theirs, x, y)?) as u8)
            };
            tally.add_pixel(pixel, comparison.differs(x, y).then(|| indices.and_then(changed).unwrap_or(0xff)));
            let at_the_end =
                |(byte, bit): (usize, u8)| Bit::read_by_cpu(address + byte as u32, bit, u64::MAX - 1, u64::MAX);
            bits.extend((0..depth).map(|plane| Some(at_the_end(shape.bit_of(x, y, plane)))));
        }
        let chains =
            WriteChains::search(past, frame, &bits, MAX_CHAIN_LEN, &mut |bit, writer| tally.note_kept(bit, writer))?;
        Ok(tally.blame(&chains))
    }
}
