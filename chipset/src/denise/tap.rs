//! Denise's side of a survey. Beside the screen there is a second one, whose pixels are the numbers of [`TracedPixel`]s.

use super::control::{ColourMode, Control};
use super::feed::{Fetched, Run};
use super::palette::HALF_BRITE;
use super::pixel::Shade;
use super::screen::Screen;
use super::{Denise, Picture};
use crate::agnus::Beam;
use crate::dma_trace::SlotOwner;
use crate::hardware::ColourClock;
use crate::registers::{BPL1DAT, SPR0POS};

/// Tells a dot's number from a colour that was on the screen before the survey began.
const NUMBERED: u32 = 1 << 31;
const CUSTOM: u32 = 0xdf_f000;

/// What shows at a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Layer {
    /// The border, outside the display window.
    Border,
    /// The bitplanes.
    Playfield,
    /// The sprite with this number.
    Sprite(u8),
}

/// How one pixel came about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TracedPixel {
    /// As 0x00RRGGBB.
    pub colour: u32,
    /// What shows.
    pub layer: Layer,
    /// Its colour number, which counts on from 32 for half-brite. Where HAM modifies a colour, the planes' value.
    pub index: u8,
    /// The colour register. Where HAM modifies a colour, the one last loaded. A blanked border has none.
    pub register: Option<u8>,
    /// The register was read at this time: writes from then on came too late.
    pub time: ColourClock,
    /// The planes' bits, plane 1 lowest.
    pub planes: u8,
    /// The bits of the colour before that HAM keeps, or 0.
    pub held: u32,
    position: u16,
    look: u32,
    playfield_runs: [Option<u32>; 2],
    sprite_runs: [Option<u32>; 2],
}

/// A bit that went into a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShownBit {
    /// The word of chip RAM, or the data register if that was written without DMA.
    pub address: u32,
    /// From 15 at the left to 0.
    pub bit: u8,
    /// When it was fetched.
    pub time: ColourClock,
}

/// The registers that turn bits into colours.
#[derive(Clone)]
struct Look {
    control: Control,
    colours: [u32; 512],
}

#[derive(Clone)]
pub(crate) struct Tap {
    numbers: Screen,
    dots: Vec<TracedPixel>,
    looks: Vec<Look>,
    /// When `looks` was last brought up to date.
    looked: ColourClock,
    /// The register that the playfield last loaded, and when.
    loaded: (u8, ColourClock),
    /// The lines of the frame before, and of this one.
    slots: [Vec<Vec<SlotOwner>>; 2],
}

/// What made a frame.
pub struct DmaTrace {
    numbers: Picture,
    dots: Vec<TracedPixel>,
    looks: Vec<Look>,
    playfield_runs: Vec<Run>,
    sprite_runs: Vec<Run>,
    slots: Vec<Vec<SlotOwner>>,
}

impl Tap {
    pub fn note_slot(&mut self, line: usize, hpos: usize, owner: SlotOwner) {
        if (line, hpos) == (0, 0) {
            self.slots = [std::mem::take(&mut self.slots[1]), Vec::new()];
        }
        let lines = &mut self.slots[1];
        lines.resize_with(line + 1, Vec::new);
        lines[line].resize(hpos, SlotOwner::Free);
        lines[line].push(owner);
    }

    #[cold]
    pub fn note_cpu_slot(&mut self) {
        if let Some(owner) = self.slots[1].last_mut().and_then(|line| line.last_mut()) {
            *owner = SlotOwner::Cpu;
        }
    }
}

impl Denise {
    pub fn begin_dma_trace(&mut self) {
        (self.shifters.feed, self.sprites.feed) = (Some(Box::default()), Some(Box::default()));
        let (numbers, dots, looks) = (self.screen.clone(), Vec::new(), Vec::new());
        self.tap = Some(Box::new(Tap { numbers, dots, looks, looked: 0, loaded: (0, 0), slots: Default::default() }));
    }

    pub fn end_dma_trace(&mut self) -> Option<DmaTrace> {
        let Tap { numbers, dots, looks, slots: [slots, _], .. } = *self.tap.take()?;
        let (playfield_runs, sprite_runs) = (self.shifters.feed.take()?.runs, self.sprites.feed.take()?.runs);
        Some(DmaTrace { numbers: numbers.picture(), dots, looks, playfield_runs, sprite_runs, slots })
    }

    pub fn note_plane(&mut self, plane: usize, fetched: Fetched) {
        self.shifters.feed.iter_mut().for_each(|feed| feed.latched[plane] = Some(fetched));
    }

    pub fn note_sprite(&mut self, register: usize, fetched: Fetched) {
        self.sprites.feed.iter_mut().for_each(|feed| feed.latched[register] = Some(fetched));
    }

    pub(super) fn note_line(&mut self, beam: &Beam) {
        if let Some(tap) = &mut self.tap {
            tap.numbers.begin_line(beam);
            self.shifters.feed.iter_mut().chain(&mut self.sprites.feed).for_each(|feed| feed.next_line());
        }
    }

    /// This position has just been drawn.
    #[cold]
    pub(super) fn note_dot(&mut self, x: usize, colour: u32) {
        let (inside, control) = (self.inside(x), self.control);
        let (Some(tap), Some(planes_feed), Some(sprite_feed)) =
            (&mut self.tap, &self.shifters.feed, &self.sprites.feed)
        else {
            return;
        };
        // The inverse of `draw_until`.
        let now = self.origin + ((x + 8 - if control.aga { 2 } else { 0 }) / 8) as ColourClock;
        let (planes, sprites) = (self.shifters.line[x], self.sprites.line[x]);
        let (index, held) = match Shade::of(planes, &control) {
            Shade::Palette(entry) => {
                tap.loaded = (entry as u8, now);
                (entry as u8 | if entry >= HALF_BRITE { 32 } else { 0 }, 0)
            }
            Shade::Modify { keep, .. } => (planes, keep & 0xff_ffff),
        };
        let Some(number) = tap.numbers.pixel(x) else { return };
        *number = NUMBERED | tap.dots.len() as u32;

        let is_current = |look: &Look| look.control == control && look.colours == self.palette.colours;
        if std::mem::replace(&mut tap.looked, now) != now && !tap.looks.last().is_some_and(is_current) {
            tap.looks.push(Look { control, colours: self.palette.colours });
        }
        let mut dot = TracedPixel {
            colour,
            layer: Layer::Border,
            index: 0,
            register: (!control.border_blank()).then_some(0),
            time: now,
            planes: 0,
            held: 0,
            position: x as u16,
            look: tap.looks.len().saturating_sub(1) as u32,
            playfield_runs: [None; 2],
            sprite_runs: [None; 2],
        };
        if inside {
            (dot.layer, dot.index, dot.planes, dot.held) = (Layer::Playfield, index, planes, held);
            (dot.register, dot.time) = (Some(tap.loaded.0), tap.loaded.1);
            dot.playfield_runs = [0, 1].map(|playfield| planes_feed.run_at(playfield, x));
        }
        let sprite_colour = self.sprites.colour(sprites, dot.planes, &control);
        if let Some(index) = sprite_colour.filter(|_| inside || control.border_sprites()) {
            let front = sprites.trailing_zeros() as usize / 2;
            (dot.layer, dot.index, dot.register) = (Layer::Sprite(front as u8), index, Some(index));
            (dot.time, dot.held) = (now, 0);
            dot.sprite_runs = match self.sprites.is_attached(front) {
                true => [front & !1, front | 1].map(|sprite| sprite_feed.run_at(sprite, x)),
                false => [sprite_feed.run_at(front, x), None],
            };
        }
        tap.dots.push(dot);
    }
}

impl DmaTrace {
    /// The size of the frame's [`Picture`].
    pub fn size(&self) -> (usize, usize) {
        (self.numbers.width(), self.numbers.height())
    }

    /// Whether no pixel that shows was drawn before the survey began.
    pub fn is_complete(&self) -> bool {
        self.numbers.pixels().iter().all(|&number| number & NUMBERED != 0 || number == 0) && !self.dots.is_empty()
    }

    /// A number for the dot at this pixel, which the pixel that doubles it shares. There is none where the beam did
    /// not pass during the survey.
    pub fn number(&self, x: usize, y: usize) -> Option<usize> {
        let (width, height) = self.size();
        let number = (x < width && y < height).then(|| self.numbers.pixels()[y * width + x])?;
        (number & NUMBERED != 0).then_some((number & !NUMBERED) as usize)
    }

    /// The dot at this pixel of the [`Picture`].
    pub fn pixel(&self, x: usize, y: usize) -> Option<&TracedPixel> {
        self.dots.get(self.number(x, y)?)
    }

    /// Who had each slot of each line.
    pub fn slots(&self) -> &[Vec<SlotOwner>] {
        &self.slots
    }

    /// `indexed`, `half-brite`, `dual-playfield`, `ham6` or `ham8`.
    pub fn mode(&self, dot: &TracedPixel) -> &'static str {
        match self.looks[dot.look as usize].control.colour_mode() {
            ColourMode::Indexed => "indexed",
            ColourMode::HalfBrite => "half-brite",
            ColourMode::DualPlayfield => "dual-playfield",
            ColourMode::Ham6 => "ham6",
            ColourMode::Ham8 => "ham8",
        }
    }

    /// How many planes there are at a dot. The border has none.
    pub fn depth(&self, dot: &TracedPixel) -> usize {
        let shifted: usize =
            dot.playfield_runs.iter().flatten().map(|&run| self.playfield_runs[run as usize].words.len()).sum();
        if dot.layer == Layer::Border { 0 } else { shifted.max(self.looks[dot.look as usize].control.planes()) }
    }

    /// The colour that the playfield would have had with other plane bits, after a pixel of the colour `before`.
    pub fn colour_with(&self, dot: &TracedPixel, planes: u8, before: u32) -> u32 {
        let Look { control, colours } = &self.looks[dot.look as usize];
        match Shade::of(planes, control) {
            Shade::Palette(entry) => colours[usize::from(entry)],
            Shade::Modify { keep, add } => before & keep | add,
        }
    }

    /// Where the bit of a plane, counted from 0, came from. There is none if its shifter had run empty.
    pub fn plane_bit(&self, dot: &TracedPixel, plane: usize) -> Option<ShownBit> {
        let run = &self.playfield_runs[dot.playfield_runs[plane % 2]? as usize];
        shown(run, plane / 2, dot, BPL1DAT + 2 * plane as u16)
    }

    /// Where the bits of the sprite that shows came from, lowest first, each with its sprite's number.
    pub fn sprite_bits(&self, dot: &TracedPixel) -> Vec<(u8, ShownBit)> {
        let runs = dot.sprite_runs.iter().flatten().map(|&run| &self.sprite_runs[run as usize]);
        let bit = |(run, word): (&Run, usize)| {
            Some((run.channel as u8, shown(run, word, dot, SPR0POS + (8 * run.channel + 4 + 2 * word) as u16)?))
        };
        runs.flat_map(|run| [(run, 0), (run, 1)]).filter_map(bit).collect()
    }
}

fn shown(run: &Run, word: usize, dot: &TracedPixel, register: u16) -> Option<ShownBit> {
    let pixel = (usize::from(dot.position) - run.positions.start) / run.pixel_width;
    let (address, time) = match run.words.get(word)? {
        Some(fetched) => (fetched.word_of(pixel)?, fetched.time),
        None => (CUSTOM + u32::from(register), dot.time),
    };
    Some(ShownBit { address, bit: 15 - (pixel % 16) as u8, time })
}
