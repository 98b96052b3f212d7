//! Every pixel of a frame, followed back at once.

use std::collections::BTreeMap;
use std::ops::Range;

use spellbound_emu::{DmaTrace, Layer, SlotOwner, TracedPixel};
use spellbound_picture::Image;
use spellbound_picture::compare::Comparison;

use super::blame::{Blame, Tally};
use super::trace::{Bit, Trails, Writer};
use crate::{Past, PastError};

/// The most writes that are followed for one bit.
pub(super) const MOST_HOPS: u8 = 12;

/// Neighbouring pixels that the same bits made.
pub(super) struct Cell {
    pub dot: TracedPixel,
    /// The planes' bits, or the sprite's.
    pub bits: Range<usize>,
    /// There is no cell to its left.
    pub starts_row: bool,
}

/// A frame, and the writes behind all of it.
pub struct Study {
    pub(super) frame: u64,
    pub(super) survey: DmaTrace,
    pub(super) cells: Vec<Cell>,
    /// For each pixel. A row that the beam did not reach has none.
    cell_at: Vec<Option<u32>>,
    pub(super) bits: Vec<Option<Bit>>,
    pub(super) trails: Trails,
    /// If there was a capture, the blits behind the pixels that differ.
    pub blame: Blame,
}

/// What some pixels have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Story {
    /// `border`, `playfield` or `sprite N`.
    pub layer: String,
    /// The colour number.
    pub index: u8,
    /// For each bit, its writers, latest first, as indices of [`Study::writers`].
    pub chains: Vec<Vec<u32>>,
    /// The latest of the blits that drew those bits.
    pub drawn_by: Option<u64>,
}

impl Study {
    /// Studies a frame that has ended. `against` is its comparison with a capture, and that capture.
    pub fn of(past: &mut Past, frame: u64, against: Option<(&Comparison, &Image)>) -> Result<Self, PastError> {
        let survey = super::survey(past, frame)?;
        if !survey.is_complete() {
            return Err(PastError::TooEarly(frame));
        }
        let (cells, cell_at, bits) = cut_into_cells(&survey);
        let mut tally = Tally::new(cells.iter().map(|cell| cell.bits.clone()).collect());
        let width = survey.size().0;
        for (pixel, cell) in cell_at.iter().enumerate().filter_map(|(pixel, cell)| Some((pixel, (*cell)? as usize))) {
            let (x, y) = (pixel % width, pixel / width);
            let differing = against.filter(|(comparison, _)| comparison.differs(x, y));
            let theirs = differing.map(|(comparison, capture)| comparison.counterpart(capture, x, y));
            tally.add_pixel(cell, theirs.map(|theirs| suspect_planes(&survey, &cells, cell, theirs)));
        }
        let trails = Trails::of(past, frame, &bits, MOST_HOPS, &mut |bit, writer| tally.note_kept(bit, writer))?;
        Ok(Self { frame, survey, cells, cell_at, bits, blame: tally.blame(&trails), trails })
    }

    /// The frame.
    pub fn picture(&self) -> Image {
        self.map(|cell| self.cells[cell].dot.colour)
    }

    /// A picture whose pixels are the numbers of their cells, from 1.
    pub fn cell_map(&self) -> Image {
        self.map(|cell| cell as u32 + 1)
    }

    /// A picture with a value for each cell, and 0 where there is none.
    pub fn map(&self, value: impl Fn(usize) -> u32) -> Image {
        let (width, height) = self.survey.size();
        let pixels = self.cell_at.iter().map(|cell| cell.map_or(0, |cell| value(cell as usize))).collect();
        Image::new(width, height, pixels).expect("a display is within the size limits")
    }

    /// Who had each DMA slot of each line.
    pub fn slots(&self) -> &[Vec<SlotOwner>] {
        self.survey.slots()
    }

    /// Everybody who had a part in it.
    pub fn writers(&self) -> &[Writer] {
        &self.trails.writers
    }

    /// The different stories, and a picture whose pixels are their numbers, from 1.
    pub fn stories(&self) -> (Vec<Story>, Image) {
        let (mut stories, mut known) = (Vec::new(), BTreeMap::new());
        let mut number_of = |cell: &Cell| {
            *known.entry(self.story(cell)).or_insert_with_key(|story| {
                stories.push(story.clone());
                stories.len() as u32
            })
        };
        let numbers: Vec<u32> = self.cells.iter().map(&mut number_of).collect();
        (stories, self.map(|cell| numbers[cell]))
    }

    fn story(&self, Cell { dot, bits, .. }: &Cell) -> Story {
        let drawer = |bit| self.trails.writer(self.trails.drawing(bit)?).blit_id();
        Story {
            layer: match dot.layer {
                Layer::Sprite(number) => format!("sprite {number}"),
                Layer::Playfield => "playfield".into(),
                _ => "border".into(),
            },
            index: dot.index,
            chains: bits.clone().map(|bit| self.trails.links(bit).map(|link| link.writer).collect()).collect(),
            drawn_by: bits.clone().filter_map(drawer).max(),
        }
    }
}

fn cut_into_cells(survey: &DmaTrace) -> (Vec<Cell>, Vec<Option<u32>>, Vec<Option<Bit>>) {
    let (width, height) = survey.size();
    let (mut cells, mut cell_at, mut bits) = (Vec::<Cell>::new(), Vec::new(), Vec::new());
    for y in 0..height {
        if y > 0 && survey.number(0, y) == survey.number(0, y - 1) {
            cell_at.extend_from_within(width * (y - 1)..);
            continue;
        }
        let mut left = None;
        for x in 0..width {
            let Some(&dot) = survey.pixel(x, y) else {
                cell_at.push(None);
                continue;
            };
            let shown: Vec<_> = match dot.layer {
                Layer::Sprite(_) => survey.sprite_bits(&dot).into_iter().map(|(_, bit)| Some(bit)).collect(),
                _ => (0..survey.depth(&dot)).map(|plane| survey.plane_bit(&dot, plane)).collect(),
            };
            let this = Some((dot.colour, dot.layer, shown));
            if let Some((.., shown)) = this.as_ref().filter(|_| this != left) {
                cells.push(Cell { dot, bits: bits.len()..bits.len() + shown.len(), starts_row: left.is_none() });
                bits.extend(shown.iter().map(|bit| bit.map(Bit::from)));
                left = this;
            }
            cell_at.push(Some(cells.len() as u32 - 1));
        }
    }
    (cells, cell_at, bits)
}

/// The fewest planes that would have to change to give the capture's colour. If none would, all are suspect.
fn suspect_planes(survey: &DmaTrace, cells: &[Cell], cell: usize, theirs: Option<u32>) -> u8 {
    let Cell { dot, bits, starts_row } = &cells[cell];
    let before = if *starts_row { 0 } else { cells[cell - 1].dot.colour };
    let changes = (1..1_u16 << bits.len()).map(|change| change as u8).filter(|_| dot.layer == Layer::Playfield);
    let gives = |&change: &u8| Some(survey.colour_with(dot, dot.planes ^ change, before)) == theirs;
    let changes: Vec<u8> = changes.filter(gives).collect();
    let fewest = changes.iter().map(|change| change.count_ones()).min();
    changes.into_iter().filter(|change| Some(change.count_ones()) == fewest).reduce(|a, b| a | b).unwrap_or(0xff)
}
