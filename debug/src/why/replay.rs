//! A frame as it was built, blit by blit.
//!
//! The display often shows a copy of what was drawn off screen some frames before. So each bit is watched where it was
//! drawn until it was copied from there, and is shown at the pixel where it ended up.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use spellbound_emu::{Agent, Layer, Machine};
use spellbound_picture::Image;

use super::FrameAnalysis;
use super::bit::{Bit, Dataflow};
use super::chains::Link;
use super::display_reads::{DisplayReads, Route};
use super::search::CHUNK_FRAMES;
use super::write_log::{Write, WriteLog};
use crate::blits::{BlitLog, BlitRecord};
use crate::{Past, PastError};

/// These limits keep a replay small enough for a browser to show.
const MAX_FRAMES: u64 = 64;
/// Blits with more frames than this between them are taken to draw different pictures.
const MAX_PAUSE_FRAMES: u64 = 8;
/// The most frames that are replayed only because the caller asked for them.
const MAX_REQUESTED_FRAMES: u64 = 10;
const MAX_BLITS: usize = 20_000;
const MAX_CHANGES: usize = 2_000_000;

/// One blit, and what the picture gained up to its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReplayStep {
    /// The blit.
    pub blit: BlitRecord,
    /// Cells of [`FrameAnalysis::cell_map`], counted from 0, and their new colour.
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
    pub steps: Vec<ReplayStep>,
    /// For each pixel, the most blits that drew in any one of its planes for this picture.
    pub overdraw: Image,
}

/// A pixel as it stood after one of a replay's steps, for [`of_half_built`](crate::slice::of_half_built).
#[derive(Clone)]
pub struct HalfBuiltPixel {
    pub(crate) frame: u64,
    pub(crate) position: [usize; 2],
    pub(crate) bits: Vec<Bit>,
}

/// Where one bit of the frame is watched.
struct WatchedBit {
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

/// The picture as it stands part of the way through a replay.
struct Canvas<'a> {
    analysis: &'a FrameAnalysis,
    watched: BTreeMap<u32, Vec<WatchedBit>>,
    planes: Vec<u8>,
    colours: Vec<u32>,
    touched: Vec<usize>,
    /// Overdraw is counted from this blit on.
    first_blit: u64,
    /// The words that were drawn in, and how each reaches the screen.
    routes: BTreeSet<(u32, Route)>,
    display_reads: DisplayReads,
}

impl Replay {
    /// The picture after this many of the steps. `cells` is the frame's [`FrameAnalysis::cell_map`].
    pub fn picture_after(&self, cells: &Image, steps: usize) -> Image {
        let mut colours = vec![None; cells.pixels().iter().max().map_or(0, |&last| last as usize) + 1];
        for (run, colour) in self.steps.iter().take(steps).flat_map(|step| &step.changes) {
            colours[run.start as usize + 1..=run.end as usize].fill(Some(*colour));
        }
        let pixels = cells.pixels().iter().zip(self.start.pixels());
        let pixels = pixels.map(|(&cell, &first)| colours[cell as usize].unwrap_or(first)).collect();
        Image::new(cells.width(), cells.height(), pixels).expect("it has the size of another")
    }
}

impl FrameAnalysis {
    /// Replays the frames in which the picture was drawn. Up to ten frames from `asked` on are included in any case.
    pub fn replay(&self, past: &mut Past, asked: u64) -> Result<Replay, PastError> {
        let (drawn, first_blit) = self.drawing_frames();
        let frames = match self.frame - drawn.start() < MAX_FRAMES {
            true => asked.max(self.frame.saturating_sub(MAX_REQUESTED_FRAMES - 1)).min(*drawn.start())..=self.frame,
            false => drawn,
        };
        let (first, end) = (past.first_frame().max(*frames.start()), frames.end() + 1);
        let (mut log, mut steps) = (BlitLog::default(), Vec::new());
        let new_step = |blit| ReplayStep { blit, changes: Vec::new() };
        past.watch(first..end, log.watch(), |machine, step, frame| {
            log.note(machine, step, frame, |blit| steps.extend((steps.len() < MAX_BLITS).then(|| new_step(blit))));
        })?;
        steps.extend(log.finish().map(new_step).take(MAX_BLITS - steps.len()));

        let mut canvas = Canvas::new(self, &past.start_of(first)?, first_blit);
        if !canvas.routes.is_empty() {
            canvas.display_reads = DisplayReads::of(past, first..end, &canvas.routes)?;
        }
        let start = self.map(|cell| canvas.colours[cell]);
        let (first_id, mut budget) = (steps.first().map_or(0, |step| step.blit.started.blit.id), MAX_CHANGES);
        let mut drawing = None;
        let mut close = |canvas: &mut Canvas, id: Option<u64>| {
            let step = id.and_then(|id| steps.get_mut(id.checked_sub(first_id)? as usize));
            if let Some(step) = step.filter(|_| budget > 0) {
                step.changes = canvas.take_changes();
                budget = budget.saturating_sub(step.changes.len());
            }
        };
        for from in (first..end).step_by(CHUNK_FRAMES as usize) {
            let log = WriteLog::of(past, from..end.min(from + CHUNK_FRAMES))?;
            for write in &log.writes {
                if let Agent::Blitter(id) = write.by
                    && drawing != Some(id)
                {
                    close(&mut canvas, drawing.replace(id));
                }
                canvas.write(&log, write);
            }
        }
        close(&mut canvas, drawing);
        let mut overdraw = vec![0; self.cells.len()];
        canvas
            .watched
            .values()
            .flatten()
            .for_each(|watched| overdraw[watched.cell] = watched.blits.max(overdraw[watched.cell]));
        Ok(Replay { frames: first..=end - 1, start, steps, overdraw: self.map(|cell| overdraw[cell]) })
    }

    /// A pixel of [`Replay::picture_after`].
    pub fn half_built(&self, replay: &Replay, steps: usize, position @ [x, y]: [usize; 2]) -> HalfBuiltPixel {
        // A step lasts until the next blit writes, which is after that has been started.
        let end = replay.steps.get(steps).map_or(u64::MAX, |next| next.blit.started.time + 1);
        let cell = self.cell_at.get(y * self.trace.size().0 + x).copied().flatten();
        let numbers = cell.into_iter().flat_map(|cell| self.cells[cell as usize].bits.clone());
        let bits = numbers.filter_map(|number| self.canvas_bit(number, *replay.frames.start()));
        let bits = bits.map(|(address, bit, until)| Bit::read_by_dma(address, bit, until.min(end))).collect();
        HalfBuiltPixel { frame: self.frame, position, bits }
    }

    /// The write that drew a bit, unless that was before a replay's first frame.
    fn drawing_since(&self, number: usize, first: u64) -> Option<&Link> {
        self.chains.drawing(number).filter(|link| self.chains.writer(link).frame >= first)
    }

    /// The word and the bit at which a replay watches one of the frame's bits, and until when.
    fn canvas_bit(&self, number: usize, first: u64) -> Option<(u32, u8, u64)> {
        let drawn = self.drawing_since(number, first).map(|link| (link.address, link.bit, link.until));
        drawn.or(self.bits[number].map(|bit| (bit.address, bit.bit, bit.time)))
    }

    /// The last unbroken stretch of frames in which blits drew what shows, and the first such blit in it.
    fn drawing_frames(&self) -> (RangeInclusive<u64>, u64) {
        let drawers = (0..self.bits.len()).filter_map(|bit| self.chains.drawing(bit)).map(|link| link.writer);
        let writers = drawers.collect::<BTreeSet<_>>().into_iter().map(|writer| &self.chains.writers[writer as usize]);
        let blits: BTreeMap<u64, u64> = writers.filter_map(|writer| Some((writer.blit_id()?, writer.frame))).collect();
        let Some((&(mut first_blit), &last)) = blits.last_key_value() else { return (self.frame..=self.frame, 0) };
        let mut first = last;
        for (&id, &frame) in blits.iter().rev() {
            if frame + MAX_PAUSE_FRAMES < first || frame + MAX_FRAMES <= last {
                break;
            }
            (first_blit, first) = (id, frame);
        }
        // The last blit may end in the frame after it started.
        (first..=self.frame.min(last + 1), first_blit)
    }
}

impl<'a> Canvas<'a> {
    fn new(analysis: &'a FrameAnalysis, machine: &Machine, first_blit: u64) -> Self {
        let (mut watched, mut planes) = (BTreeMap::<u32, Vec<WatchedBit>>::new(), Vec::new());
        let mut routes = BTreeSet::new();
        for (cell, it) in analysis.cells.iter().enumerate() {
            let mut value = it.pixel.planes;
            for (plane, number) in it.bits.clone().enumerate().filter(|_| it.pixel.layer == Layer::Playfield) {
                let canvas = analysis.canvas_bit(number, machine.frames());
                let Some((address, bit, until)) = canvas.filter(|&(address, ..)| machine.is_ram(address)) else {
                    continue;
                };
                value = value & !(1 << plane) | ((machine.read_word(address) >> bit) as u8 & 1) << plane;
                let (blits, last_blit, last_write, was_shown) = (0, None, 0, false);
                let new = WatchedBit { cell, plane, bit, until, blits, last_blit, last_write, was_shown };
                watched.entry(address).or_default().push(new);
                if analysis.drawing_since(number, machine.frames()).is_some() {
                    let copy = analysis.chains.links(number).take_while(|link| link.address != address).last();
                    let route = copy.map_or(Route::Display, |link| Route::of_copier(analysis.chains.writer(link)));
                    routes.insert((address, route));
                }
            }
            planes.push(value);
        }
        let (colours, touched) = (vec![0; planes.len()], (0..planes.len()).collect());
        let mut canvas = Self {
            analysis,
            watched,
            planes,
            colours,
            touched,
            first_blit,
            routes,
            display_reads: DisplayReads::default(),
        };
        canvas.take_changes();
        canvas
    }

    fn write(&mut self, log: &WriteLog, write: &Write) {
        let in_word = self.watched.get_mut(&write.address).into_iter().flatten();
        for watched in in_word.filter(|watched| write.bits >> watched.bit & 1 != 0 && write.time < watched.until) {
            if (self.planes[watched.cell] >> watched.plane ^ (write.value >> watched.bit) as u8) & 1 != 0 {
                self.planes[watched.cell] ^= 1 << watched.plane;
                self.touched.push(watched.cell);
            }
            let since = std::mem::replace(&mut watched.last_write, write.time);
            watched.was_shown |=
                watched.blits > 0 && self.display_reads.was_shown(write.address, since..write.time, write.by);
            if let Agent::Blitter(id) = write.by
                && id >= self.first_blit
                && watched.last_blit != Some(id)
                && log
                    .blits
                    .get(&id)
                    .is_some_and(|traced| !matches!(traced.dataflow(write, watched.bit), Dataflow::Kept(_)))
            {
                let earlier = if std::mem::take(&mut watched.was_shown) { 0 } else { watched.blits };
                (watched.blits, watched.last_blit) = (earlier + 1, Some(id));
            }
        }
    }

    fn take_changes(&mut self) -> Vec<(Range<u32>, u32)> {
        let (cells, mut changes) = (&self.analysis.cells, Vec::<(Range<u32>, u32)>::new());
        self.touched.sort_unstable();
        self.touched.dedup();
        for first in self.touched.drain(..) {
            // Under HAM, a change runs on to the right.
            for (number, cell) in cells.iter().enumerate().skip(first) {
                let before = if cell.starts_row { 0 } else { self.colours[number - 1] };
                let colour = match cell.pixel.layer {
                    Layer::Playfield => self.analysis.trace.colour_with(&cell.pixel, self.planes[number], before),
                    _ => cell.pixel.colour,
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
