//! A frame as it was built, blit by blit.
//!
//! The display often shows a copy of what was drawn off screen some frames before. So each bit is watched where it was
//! drawn, its *canvas*, until it was copied from there, and is shown at the pixel where it ended up.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use spellbound_emu::{Agent, Layer, Machine};
use spellbound_picture::Image;

use super::Study;
use super::ledger::{Ledger, Write};
use super::showings::{Outlet, Showings};
use super::trace::{Flow, STRETCH};
use crate::blits::{BlitLog, Logged};
use crate::{Past, PastError};

const MOST_FRAMES: u64 = 64;
/// Blits with more frames than this between them drew different things.
const LONGEST_PAUSE: u64 = 8;
/// Of the frames that the user asked for.
const MOST_ASKED: u64 = 10;
const MOST_BLITS: usize = 20_000;
const MOST_CHANGES: usize = 2_000_000;

/// One blit, and what the picture gained up to its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// The blit.
    pub blit: Logged,
    /// Cells of [`Study::cell_map`], counted from 0, and their new colour.
    pub changes: Vec<(Range<u32>, u32)>,
}

/// How a frame was built.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The frames that it covers.
    pub frames: RangeInclusive<u64>,
    /// The picture before them.
    pub start: Image,
    /// Their blits, in order.
    pub stages: Vec<Stage>,
    /// For each pixel, the most blits that drew in one of its planes since that was last shown before.
    pub overdraw: Image,
}

/// Where one bit of the frame is watched.
struct Spot {
    cell: usize,
    plane: usize,
    bit: u8,
    until: u64,
    blits: u32,
    last_blit: Option<u64>,
    last_write: u64,
    /// It has been shown since its last blit, so the next one belongs to another picture.
    was_shown: bool,
}

struct Canvas<'a> {
    study: &'a Study,
    spots: BTreeMap<u32, Vec<Spot>>,
    planes: Vec<u8>,
    colours: Vec<u32>,
    touched: Vec<usize>,
    /// Overdraw is counted from this blit on.
    first_blit: u64,
    /// The words that were drawn in, and how each reaches the screen.
    outlets: BTreeSet<(u32, Outlet)>,
    showings: Showings,
}

impl Study {
    /// Replays the frames in which its blits drew, and the last few from `asked` on.
    pub fn replay(&self, past: &mut Past, asked: u64) -> Result<Replay, PastError> {
        let (drawn, first_blit) = self.drawing_frames();
        let frames = match self.frame - drawn.start() < MOST_FRAMES {
            true => asked.max(self.frame.saturating_sub(MOST_ASKED - 1)).min(*drawn.start())..=self.frame,
            false => drawn,
        };
        let (first, end) = (past.first_frame().max(*frames.start()), frames.end() + 1);
        let (mut log, mut stages) = (BlitLog::default(), Vec::new());
        let stage = |blit| Stage { blit, changes: Vec::new() };
        past.watch(first..end, BlitLog::watch(false), |machine, step, frame| {
            log.note(machine, step, frame, |blit| stages.extend((stages.len() < MOST_BLITS).then(|| stage(blit))));
        })?;
        stages.extend(log.finish().map(stage).take(MOST_BLITS - stages.len()));

        let mut canvas = Canvas::new(self, &past.start_of(first)?, first_blit);
        if !canvas.outlets.is_empty() {
            canvas.showings = Showings::of(past, first..end, &canvas.outlets)?;
        }
        let start = self.map(|cell| canvas.colours[cell]);
        let (first_id, mut budget) = (stages.first().map_or(0, |stage| stage.blit.started.blit.id), MOST_CHANGES);
        let mut drawing = None;
        let mut close = |canvas: &mut Canvas, id: Option<u64>| {
            let stage = id.and_then(|id| stages.get_mut(id.checked_sub(first_id)? as usize));
            if let Some(stage) = stage.filter(|_| budget > 0) {
                stage.changes = canvas.take_changes();
                budget = budget.saturating_sub(stage.changes.len());
            }
        };
        for from in (first..end).step_by(STRETCH as usize) {
            let ledger = Ledger::of(past, from..end.min(from + STRETCH))?;
            for write in &ledger.writes {
                if let Agent::Blitter(id) = write.by
                    && drawing != Some(id)
                {
                    close(&mut canvas, drawing.replace(id));
                }
                canvas.write(&ledger, write);
            }
        }
        close(&mut canvas, drawing);
        let mut overdraw = vec![0; self.cells.len()];
        canvas.spots.values().flatten().for_each(|spot| overdraw[spot.cell] = spot.blits.max(overdraw[spot.cell]));
        Ok(Replay { frames: first..=end - 1, start, stages, overdraw: self.map(|cell| overdraw[cell]) })
    }

    /// The last unbroken stretch of frames in which blits drew what shows, and the first such blit in it.
    fn drawing_frames(&self) -> (RangeInclusive<u64>, u64) {
        let drawers = (0..self.bits.len()).filter_map(|bit| self.trails.drawing(bit)).map(|link| link.writer);
        let writers = drawers.collect::<BTreeSet<_>>().into_iter().map(|writer| &self.trails.writers[writer as usize]);
        let blits: BTreeMap<u64, u64> = writers.filter_map(|writer| Some((writer.blit_id()?, writer.frame))).collect();
        let Some((&(mut first_blit), &last)) = blits.last_key_value() else { return (self.frame..=self.frame, 0) };
        let mut first = last;
        for (&id, &frame) in blits.iter().rev() {
            if frame + LONGEST_PAUSE < first || frame + MOST_FRAMES <= last {
                break;
            }
            (first_blit, first) = (id, frame);
        }
        // The last blit may end in the frame after it started.
        (first..=self.frame.min(last + 1), first_blit)
    }
}

impl<'a> Canvas<'a> {
    fn new(study: &'a Study, machine: &Machine, first_blit: u64) -> Self {
        let (mut spots, mut planes) = (BTreeMap::<u32, Vec<Spot>>::new(), Vec::new());
        let mut outlets = BTreeSet::new();
        for (cell, it) in study.cells.iter().enumerate() {
            let mut value = it.dot.planes;
            for (plane, number) in it.bits.clone().enumerate().filter(|_| it.dot.layer == Layer::Playfield) {
                let drawn =
                    study.trails.drawing(number).filter(|link| study.trails.writer(link).frame >= machine.frames());
                let shown = study.bits[number].map(|bit| (bit.address, bit.bit, bit.time));
                let canvas = drawn.map(|link| (link.address, link.bit, link.until)).or(shown);
                let Some((address, bit, until)) = canvas.filter(|&(address, ..)| machine.is_ram(address)) else {
                    continue;
                };
                value = value & !(1 << plane) | ((machine.read_word(address) >> bit) as u8 & 1) << plane;
                let (blits, last_blit, last_write, was_shown) = (0, None, 0, false);
                let spot = Spot { cell, plane, bit, until, blits, last_blit, last_write, was_shown };
                spots.entry(address).or_default().push(spot);
                if drawn.is_some() {
                    let copy = study.trails.links(number).take_while(|link| link.address != address).last();
                    let outlet = copy.map_or(Outlet::Display, |link| Outlet::of_copier(study.trails.writer(link)));
                    outlets.insert((address, outlet));
                }
            }
            planes.push(value);
        }
        let (colours, touched) = (vec![0; planes.len()], (0..planes.len()).collect());
        let mut canvas =
            Self { study, spots, planes, colours, touched, first_blit, outlets, showings: Showings::default() };
        canvas.take_changes();
        canvas
    }

    fn write(&mut self, ledger: &Ledger, write: &Write) {
        let spots = self.spots.get_mut(&write.address).into_iter().flatten();
        for spot in spots.filter(|spot| write.bits >> spot.bit & 1 != 0 && write.time < spot.until) {
            if (self.planes[spot.cell] >> spot.plane ^ (write.value >> spot.bit) as u8) & 1 != 0 {
                self.planes[spot.cell] ^= 1 << spot.plane;
                self.touched.push(spot.cell);
            }
            let since = std::mem::replace(&mut spot.last_write, write.time);
            spot.was_shown |= spot.blits > 0 && self.showings.has_any(write.address, since..write.time, write.by);
            if let Agent::Blitter(id) = write.by
                && id >= self.first_blit
                && spot.last_blit != Some(id)
                && ledger.blits.get(&id).is_some_and(|track| !matches!(track.flow(write, spot.bit), Flow::Kept(_)))
            {
                let earlier = if std::mem::take(&mut spot.was_shown) { 0 } else { spot.blits };
                (spot.blits, spot.last_blit) = (earlier + 1, Some(id));
            }
        }
    }

    fn take_changes(&mut self) -> Vec<(Range<u32>, u32)> {
        let (cells, mut changes) = (&self.study.cells, Vec::<(Range<u32>, u32)>::new());
        self.touched.sort_unstable();
        self.touched.dedup();
        for first in self.touched.drain(..) {
            // Under HAM, a change runs on to the right.
            for (number, cell) in cells.iter().enumerate().skip(first) {
                let before = if cell.starts_row { 0 } else { self.colours[number - 1] };
                let colour = match cell.dot.layer {
                    Layer::Playfield => self.study.survey.colour_with(&cell.dot, self.planes[number], before),
                    _ => cell.dot.colour,
                };
                if std::mem::replace(&mut self.colours[number], colour) == colour {
                    break;
                }
                match changes.last_mut() {
                    Some((run, last)) if (run.end, *last) == (number as u32, colour) => run.end += 1,
                    _ => changes.push((number as u32..number as u32 + 1, colour)),
                }
            }
        }
        changes
    }
}
