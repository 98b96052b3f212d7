//! From a pixel back to the code that made it. docs/reference/blits.md describes the rules.
//!
//! A survey of the frame gives the words behind the pixel. `trace` then follows their bits back through a [`Past`].
//!
//! ```no_run
//! use spellbound_debug::{Past, why};
//! use spellbound_emu::{Config, Machine, Media};
//!
//! let mut machine = Machine::new(&Config::default(), Media::open("game.cue")?)?;
//! let mut past = Past::new(&machine);
//! while machine.frames() <= 300 {
//!     machine.run_frame()?;
//!     past.note(&machine);
//! }
//! println!("{}", why::explain(&mut past, 300, 376, 200)?.lines().join("\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blame;
mod ledger;
mod replay;
mod showings;
mod steps;
mod study;
mod through_blit;
mod through_cpu;
mod trace;
mod words;

use spellbound_emu::{BeamPosition, DmaTrace, Layer, ShownBit, TracedPixel};

use crate::{Past, PastError};
pub use blame::{Blame, Suspect};
pub use replay::{Replay, Stage};
pub use study::{Story, Study};
use trace::{Bit, Trails};
pub use trace::{How, Writer};

/// The most writes that are given for one bit. A picture that scrolls by copying gains one in every frame.
const MOST_HOPS: u8 = 64;

/// One write in a bit's past.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hop {
    /// Who made it.
    pub writer: Writer,
    /// How they came by the bit.
    pub how: How,
    /// The word.
    pub address: u32,
    /// From 15 at the left to 0.
    pub bit: u8,
    /// Where the beam was at the write, or for a blit, at its start.
    pub beam: BeamPosition,
}

/// One bit of a pixel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strand {
    /// The plane, from 1, or the sprite, from 0.
    pub number: u8,
    /// The bit.
    pub value: bool,
    /// Where the display took it from. There is none if the plane's shifter had run empty.
    pub shown: Option<ShownBit>,
    /// Its last writer, then the last writer of the bit that that one read, and so on.
    pub hops: Vec<Hop>,
    /// The blit that drew it, which only copies have come after.
    pub drawn_by: Option<Writer>,
    /// The last writer that put it back as it was, as a blit does outside its mask.
    pub kept_by: Option<Writer>,
}

/// Why a pixel has its colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The frame.
    pub frame: u64,
    /// The pixel, across and down.
    pub pixel: [usize; 2],
    /// What the display made of it. There is none in a row that the beam did not reach.
    pub dot: Option<TracedPixel>,
    /// See [`DmaTrace::mode`].
    pub mode: &'static str,
    /// Who set the colour register, then who wrote the word that they set it from, and so on.
    pub register: Vec<Hop>,
    /// The bitplanes, also where a sprite hides them.
    pub planes: Vec<Strand>,
    /// The bits of the sprite that shows, lowest first.
    pub sprite: Vec<Strand>,
    /// Under HAM, the column that gave the red, the green and the blue.
    pub guns_from: Option<[usize; 3]>,
    /// Writes before this frame are not known.
    pub since: u64,
}

impl Explanation {
    /// The latest of the blits that drew the bits that show.
    pub fn drawn_by(&self) -> Option<&Writer> {
        let shown = if self.sprite.is_empty() { &self.planes } else { &self.sprite };
        shown.iter().filter_map(|strand| strand.drawn_by.as_ref()).max_by_key(|writer| writer.blit_id())
    }
}

/// Runs a frame again under a survey, with the one before for the other field of an interlaced picture.
pub fn survey(past: &mut Past, frame: u64) -> Result<DmaTrace, PastError> {
    // A long call into the built-in OS can leave the chips some frames ahead of the count.
    for lead in [1, 8, 64] {
        let mut machine = past.start_of(frame.saturating_sub(lead))?;
        let first = machine.frames();
        machine.begin_dma_trace();
        while machine.frames() <= frame && past.run_frame(&mut machine, spellbound_emu::Machine::advance, |_, _| ())? {}
        let is_all_there_is = first == past.first_frame() || lead == 64;
        match machine.end_dma_trace().filter(|_| first <= frame) {
            Some(survey) if survey.is_complete() || is_all_there_is => return Ok(survey),
            _ if is_all_there_is => break,
            _ => {}
        }
    }
    Err(PastError::TooEarly(frame))
}

/// Explains a pixel of a frame that has ended, in the coordinates of its picture.
pub fn explain(past: &mut Past, frame: u64, x: usize, y: usize) -> Result<Explanation, PastError> {
    let survey = survey(past, frame)?;
    let (width, height) = survey.size();
    if x >= width || y >= height {
        return Err(PastError::Outside { x, y, width, height });
    }
    let mut explanation = Explanation {
        frame,
        pixel: [x, y],
        dot: survey.pixel(x, y).copied(),
        mode: "blank",
        register: Vec::new(),
        planes: Vec::new(),
        sprite: Vec::new(),
        guns_from: None,
        since: past.first_frame(),
    };
    let Some(dot) = survey.pixel(x, y) else {
        return if survey.is_complete() { Ok(explanation) } else { Err(PastError::TooEarly(frame)) };
    };
    let planes = (0..survey.depth(dot)).map(|n| (n as u8 + 1, dot.planes >> n & 1 != 0, survey.plane_bit(dot, n)));
    let sprite = survey.sprite_bits(dot).into_iter().enumerate();
    let shown: Vec<_> =
        planes.chain(sprite.map(|(n, (number, bit))| (number, dot.index >> n & 1 != 0, Some(bit)))).collect();
    let register = dot.register.map(|number| Bit::read_by_dma(ledger::COLOURS + 2 * u32::from(number), 0, dot.time));
    let bits: Vec<_> = shown.iter().map(|&(.., bit)| bit.map(Bit::from)).chain([register]).collect();

    let mut kept = vec![None; bits.len()];
    let trails = Trails::of(past, frame, &bits, MOST_HOPS, &mut |trail, writer| _ = kept[trail].get_or_insert(writer))?;
    let hops = |trail| {
        let hop = |link @ &trace::Link { how, address, bit, beam, .. }| {
            let writer = trails.writer(link).clone();
            Hop { beam: writer.blit.as_ref().map_or(beam, |started| started.beam), writer, how, address, bit }
        };
        trails.links(trail).map(hop).collect()
    };
    let strand = |(trail, &(number, value, shown))| Strand {
        number,
        value,
        shown,
        hops: hops(trail),
        drawn_by: trails.drawing(trail).map(|link| trails.writer(link).clone()),
        kept_by: kept[trail].map(|writer| trails.writers[writer as usize].clone()),
    };
    explanation.planes = shown.iter().enumerate().map(strand).collect();
    explanation.sprite = explanation.planes.split_off(survey.depth(dot));
    (explanation.mode, explanation.register) = (survey.mode(dot), hops(shown.len()));
    explanation.guns_from = (dot.held != 0).then(|| [0x80_0000, 0x8000, 0x80].map(|gun| gun_from(&survey, x, y, gun)));
    Ok(explanation)
}

/// The nearest column to the left whose pixel did not hold this gun over.
fn gun_from(survey: &DmaTrace, x: usize, y: usize, gun: u32) -> usize {
    let sets = |dot: &TracedPixel| dot.layer == Layer::Border || dot.layer == Layer::Playfield && dot.held & gun == 0;
    (0..=x).rfind(|&x| survey.pixel(x, y).is_some_and(sets)).unwrap_or(0)
}
