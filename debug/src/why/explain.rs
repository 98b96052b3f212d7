//! One pixel, followed back to the writes that made it.

use serde::Serialize;
use spellbound_emu::{BeamPosition, DmaTrace, Layer, ShownBit, TracedPixel};

use super::bit::{Bit, How};
use super::chains::{Link, WriteChains};
use super::dma_trace::trace_frame;
use super::write_log::COLOUR_REGISTERS;
use super::writer::Writer;
use crate::{Past, PastError};

/// The most writes that are given for one bit. A picture that scrolls by copying gains one in every frame.
const MAX_CHAIN_LEN: u8 = 64;

/// One write in a bit's past.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BitWrite {
    /// The blit or instruction that made the write.
    pub writer: Writer,
    /// How the bit was made.
    pub how: How,
    /// The address of the word.
    pub address: u32,
    /// The bit of that word, from 15 at the left to 0.
    pub bit: u8,
    /// Where the beam was at the write, or for a blit, at its start.
    pub beam: BeamPosition,
}

/// One bit of a pixel, and the writes that led to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BitHistory {
    /// The plane, from 1, or the sprite, from 0.
    pub number: u8,
    /// The value of the bit.
    pub value: bool,
    /// Where the display took it from. There is none if the plane's shifter had run empty.
    pub shown: Option<ShownBit>,
    /// Its last writer, then the last writer of the bit that that one read, and so on.
    pub writes: Vec<BitWrite>,
    /// The blit that drew it: the earliest that only copies have followed.
    pub drawn_by: Option<Writer>,
    /// The last writer that put it back as it was, as a blit does outside its mask.
    pub kept_by: Option<Writer>,
}

/// Why a pixel has its colour. It displays as several lines of text.
#[derive(Clone, Debug, Serialize)]
#[serde(into = "super::json::ExplanationJson")]
#[non_exhaustive]
pub struct Explanation {
    /// The frame.
    pub frame: u64,
    /// The column and row of the pixel.
    pub position: [usize; 2],
    /// How the display made the pixel. There is none in a row that the beam did not reach.
    pub pixel: Option<TracedPixel>,
    /// See [`DmaTrace::mode`].
    pub mode: &'static str,
    /// The write that set the colour register, then the write of the word that it was set from, and so on.
    pub register: Vec<BitWrite>,
    /// The bitplanes, also where a sprite hides them.
    pub planes: Vec<BitHistory>,
    /// The bits of the sprite that shows, lowest first.
    pub sprite: Vec<BitHistory>,
    /// Under HAM, the column that gave the red, the green and the blue.
    pub guns_from: Option<[usize; 3]>,
    /// Writes before this frame are not known.
    pub since: u64,
}

impl Explanation {
    /// The latest of the blits that drew the bits that show.
    pub fn drawn_by(&self) -> Option<&Writer> {
        let shown = if self.sprite.is_empty() { &self.planes } else { &self.sprite };
        shown.iter().filter_map(|history| history.drawn_by.as_ref()).max_by_key(|writer| writer.blit_id())
    }
}

/// Explains a pixel of a frame that has ended, in the coordinates of its picture.
pub fn explain(past: &mut Past, frame: u64, x: usize, y: usize) -> Result<Explanation, PastError> {
    let trace = trace_frame(past, frame)?;
    let (width, height) = trace.size();
    if x >= width || y >= height {
        return Err(PastError::Outside { x, y, width, height });
    }
    let mut explanation = Explanation {
        frame,
        position: [x, y],
        pixel: trace.pixel(x, y).copied(),
        mode: "blank",
        register: Vec::new(),
        planes: Vec::new(),
        sprite: Vec::new(),
        guns_from: None,
        since: past.first_frame(),
    };
    let Some(pixel) = trace.pixel(x, y) else {
        return if trace.is_complete() { Ok(explanation) } else { Err(PastError::TooEarly(frame)) };
    };
    let planes = (0..trace.depth(pixel)).map(|n| (n as u8 + 1, pixel.planes >> n & 1 != 0, trace.plane_bit(pixel, n)));
    let sprite = trace.sprite_bits(pixel).into_iter().enumerate();
    let shown: Vec<_> =
        planes.chain(sprite.map(|(n, (number, bit))| (number, pixel.index >> n & 1 != 0, Some(bit)))).collect();
    let register =
        pixel.register.map(|number| Bit::read_by_dma(COLOUR_REGISTERS + 2 * u32::from(number), 0, pixel.time));
    let bits: Vec<_> = shown.iter().map(|&(.., bit)| bit.map(Bit::from)).chain([register]).collect();

    let mut kept = vec![None; bits.len()];
    let chains = WriteChains::search(past, frame, &bits, MAX_CHAIN_LEN, &mut |chain, writer| {
        _ = kept[chain].get_or_insert(writer)
    })?;
    let writes = |chain| {
        let write = |link @ &Link { how, address, bit, beam, .. }| {
            let writer = chains.writer(link).clone();
            BitWrite { beam: writer.blit.as_ref().map_or(beam, |started| started.beam), writer, how, address, bit }
        };
        chains.links(chain).map(write).collect()
    };
    let history = |(chain, &(number, value, shown))| BitHistory {
        number,
        value,
        shown,
        writes: writes(chain),
        drawn_by: chains.drawing(chain).map(|link| chains.writer(link).clone()),
        kept_by: kept[chain].map(|writer| chains.writers[writer as usize].clone()),
    };
    explanation.planes = shown.iter().enumerate().map(history).collect();
    explanation.sprite = explanation.planes.split_off(trace.depth(pixel));
    (explanation.mode, explanation.register) = (trace.mode(pixel), writes(shown.len()));
    explanation.guns_from = (pixel.held != 0).then(|| [0x80_0000, 0x8000, 0x80].map(|gun| gun_from(&trace, x, y, gun)));
    Ok(explanation)
}

/// The nearest column to the left whose pixel set this gun, and did not hold it from the pixel before.
fn gun_from(trace: &DmaTrace, x: usize, y: usize, gun: u32) -> usize {
    let sets =
        |pixel: &TracedPixel| pixel.layer == Layer::Border || pixel.layer == Layer::Playfield && pixel.held & gun == 0;
    (0..=x).rfind(|&x| trace.pixel(x, y).is_some_and(sets)).unwrap_or(0)
}
