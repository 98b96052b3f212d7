//! Denise and Lisa: from bitplane and sprite data to pixels.
//!
//! Positions along a line are in superhires pixels, eight to a colour clock, and four times the lores positions of
//! `DIWSTRT`. Denise's line runs from slot 8 of one of Agnus's lines to slot 8 of the next.
//!
//! ```text
//! BPLxDAT --> shifters --> plane bits  --+
//!                                        +--> priority, colour, window --> screen
//! SPRxDAT --> sprites  --> sprite bits --+
//! ```
//!
//! The shifters and sprites put whole words into line buffers, ahead of the beam. `pixel` turns those into colours
//! one position at a time and defines the result; `spans` gives the same for a stretch with no register change.

mod chunky;
mod collisions;
mod control;
mod feed;
mod overlay;
mod paint;
mod palette;
mod pixel;
mod screen;
mod shifters;
mod spans;
mod sprites;
mod tap;
mod window;

pub(crate) use control::Bplcon0;
pub(crate) use feed::Fetched;
pub use screen::Picture;
pub use tap::{DmaTrace, Layer, ShownBit, TracedPixel};

use educe::Educe;
use serde::{Deserialize, Serialize};

use crate::agnus::{Beam, Groups, SpriteRegister};
use crate::hardware::{ColourClock, Generation, Hardware, MAX_TIME, NEVER, Stepping};
use crate::ram::{FetchWidth, repeated};
use crate::registers::*;
use collisions::Collisions;
use control::Control;
use palette::Palette;
use screen::Screen;
use shifters::Shifters;
use spans::Decoded;
use sprites::Sprites;
use window::Window;

/// The slot of Agnus's line in which Denise starts hers.
pub(crate) const FIRST_SLOT: ColourClock = 8;
const LINE_START: usize = 8 * FIRST_SLOT as usize;
/// Room for the longest line, and for the widest word starting at its end.
const LINE_BUFFER: usize = 2304;
/// Positions in a lores pixel.
const LORES: usize = 4;
/// Data shows one lores pixel after the position that its comparator matched.
const SHIFT_DELAY: usize = 4;

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Denise {
    control: Control,
    palette: Palette,
    window: Window,
    shifters: Shifters,
    sprites: Sprites,
    collisions: Collisions,
    /// The last playfield colour, which hold-and-modify builds on.
    held: u32,
    /// When slot 0 of the line being drawn began.
    origin: ColourClock,
    /// Pixels before this position are final.
    drawn: usize,
    screen: Screen,
    #[serde(skip)]
    decoded: Decoded,
    #[serde(skip)]
    pub stepping: Stepping,
    /// Present during a survey.
    #[serde(skip)]
    pub tap: Option<Box<tap::Tap>>,
}

impl Denise {
    pub fn new(hardware: Hardware, stepping: Stepping) -> Self {
        let control = Control::new(hardware.generation == Generation::Aga);
        Self {
            control,
            palette: Palette::new(),
            window: Window::default(),
            shifters: Shifters::new(),
            sprites: Sprites::new(),
            collisions: Collisions::default(),
            held: 0,
            origin: 0,
            drawn: LINE_START,
            screen: Screen::new(hardware.video),
            decoded: Decoded::default(),
            stepping,
            tap: None,
        }
    }

    /// The reset line clears the mode registers and leaves the colours.
    pub fn reset(&mut self, now: ColourClock) {
        self.draw_until(now);
        self.shifters.advance(self.data_position(now), &self.control, self.stepping);
        self.control = Control::new(self.control.aga);
    }

    /// Where a word written in the slot before `now` first affects the shifters.
    #[inline(always)]
    fn data_position(&self, now: ColourClock) -> usize {
        8 * (now - self.origin) as usize + SHIFT_DELAY
    }

    /// Draws the pixels that a write in the slot before `now` comes too late for.
    pub fn draw_until(&mut self, now: ColourClock) {
        // Lisa's colour table answers one hires pixel later than Denise's.
        let latency = if self.control.aga { 2 } else { 0 };
        self.draw_to((8 * (now - self.origin) as usize + latency).saturating_sub(8));
    }

    fn draw_to(&mut self, end: usize) {
        if end <= self.drawn {
            return;
        }
        self.shifters.advance(end, &self.control, self.stepping);
        self.sprites.advance(end, &self.control);
        match self.stepping {
            Stepping::Fast if !self.screen.is_fine() => self.draw_spans(self.drawn..end),
            _ => self.draw_pixels(self.drawn..end),
        }
        self.drawn = end;
    }

    /// Finishes the line and starts the beam's. The first line of a frame completes the picture before it.
    pub fn next_line(&mut self, now: ColourClock, beam: &Beam) {
        self.draw_to(8 * (now - self.origin) as usize);
        self.shifters.next_line();
        self.sprites.next_line();
        (self.origin, self.drawn) = (beam.line_start, LINE_START);
        self.screen.begin_line(beam);
        self.note_line(beam);
    }

    /// Makes a write that can change no pixel, so that the span need not end. Returns false for any other.
    /// `caught_up` says that no bitplane fetch has been put off.
    #[inline(always)]
    pub fn write_unseen(&mut self, register: u16, value: u16, now: ColourClock, caught_up: impl Fn() -> bool) -> bool {
        let blanked =
            || self.shifters.first_data == usize::MAX && self.data_position(now) <= self.screen.left() && caught_up();
        match register {
            COLOR00..=COLOR31 if blanked() => {
                self.palette.write(usize::from(register - COLOR00) / 2, value, &self.control);
                true
            }
            COLOR00..=COLOR31 => self.palette.holds(usize::from(register - COLOR00) / 2, value, &self.control),
            BPLCON3 => self.control.choose_bank(value),
            _ => false,
        }
    }

    pub fn write(&mut self, register: u16, value: u16, now: ColourClock) {
        self.draw_until(now);
        match register {
            COLOR00..=COLOR31 => self.palette.write(usize::from(register - COLOR00) / 2, value, &self.control),
            BPL1DAT..=BPL8DAT => self.load_plane(usize::from(register - BPL1DAT) / 2, repeated(value), now),
            DIWSTRT | DIWSTOP | DIWHIGH => self.window.write(register, value),
            CLXCON | CLXCON2 => self.collisions.write(register, value),
            _ => {
                self.shifters.advance(self.data_position(now), &self.control, self.stepping);
                self.control.write(register, value);
            }
        }
    }

    /// `BPLxDAT` is written, first pixel in bit 63.
    #[inline(always)]
    pub fn load_plane(&mut self, plane: usize, data: u64, now: ColourClock) {
        self.shifters.latches[plane & 7] = data;
        if plane == 0 {
            let position = self.data_position(now);
            self.shifters.arm(position, &self.control, self.stepping);
        }
    }

    /// As [`Denise::load_plane`] for every fetch of these groups, the first of which ends before `now`. It does nothing
    /// and says so unless each group is just what her shifters take.
    #[inline(always)]
    pub fn load_rows(&mut self, rows: &[&[[u16; 4]]], groups: Groups, width: FetchWidth, now: ColourClock) -> bool {
        let (control, x) = (&self.control, self.data_position(now));
        let agrees = self.shifters.compared <= x
            && control.planes() == groups.planes
            && control.fetch_pixels() == 16 * width.words()
            && control.fetch_length() == 8 * groups.period;
        if agrees {
            self.shifters.shift_rows(x, rows, groups.count, control);
        }
        agrees
    }

    /// A sprite register is written, first pixel in bit 63.
    pub fn write_sprite(&mut self, sprite: usize, register: SpriteRegister, data: u64, now: ColourClock) {
        if self.sprites.recolours(sprite, register, data) {
            self.draw_until(now);
        }
        self.sprites.advance(self.data_position(now), &self.control);
        self.sprites.write(sprite, register, data, self.control.aga);
    }

    pub fn read_clxdat(&mut self, now: ColourClock) -> u16 {
        self.draw_until(now);
        self.collisions.take()
    }

    /// Lisa lets the colour table be read while `BPLCON2`'s RDRAM is set.
    pub fn read_colour(&self, register: u16) -> Option<u16> {
        self.control.rdram().then(|| self.palette.read(usize::from(register - COLOR00) / 2, &self.control))
    }

    pub fn colours(&self) -> &[u32] {
        &self.palette.colours[..256]
    }

    pub fn mark(&mut self) {
        self.screen.mark();
    }

    /// `next_line` is when she is due to start the beam's line, if she has yet to.
    pub fn restore_derived(&mut self, aga: bool) {
        self.control.aga = aga;
        self.screen.restore_derived();
    }

    pub fn is_valid(&self, beam: &Beam, now: ColourClock, next_line: ColourClock) -> bool {
        let is_in_step = match beam.line_start.checked_sub(self.origin) {
            Some(0) => next_line == NEVER,
            Some(..=228) => next_line == beam.line_start + FIRST_SLOT && now <= next_line,
            _ => false,
        };
        is_in_step
            && (LINE_START..LINE_BUFFER).contains(&self.drawn)
            && self.shifters.is_valid()
            && self.sprites.is_valid()
            && self.screen.is_valid()
            && self.screen.frames < MAX_TIME
    }

    pub fn frames(&self) -> u64 {
        self.screen.frames
    }

    pub fn picture(&self) -> Picture {
        self.screen.picture()
    }
}
