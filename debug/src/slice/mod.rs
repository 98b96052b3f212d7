//! From a pixel or a value back to the arithmetic that made it and the bytes of the media that it came from.
//!
//! ```no_run
//! use spellbound_debug::debugger::Debugger;
//! use spellbound_emu::{Config, Machine, Media};
//!
//! let mut debugger = Debugger::new(Machine::new(&Config::default(), Media::open("game.cue")?)?);
//! debugger.run_frames(301);
//! let slice = debugger.slice_pixel(300, 376, 200)?;
//! println!("{slice}");
//! if let Some(divide) = &slice.divide {
//!     debugger.go_to(divide.moment);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This is a dynamic backward slice, exact to the bit. The run is read backwards with a set of wanted bits. Whatever
//! wrote some of them becomes a node of a graph, and its inputs are wanted in their place.
//!
//! | File | Job |
//! |---|---|
//! | `sweep.rs`, `recording.rs`, `code.rs` | Reading the run backwards, and the frames that are recorded for that |
//! | `wanted.rs`, `graph.rs`, `follow.rs` | The wanted bits, the nodes, and the step from a result to its inputs |
//! | `flow.rs`, `cpu/`, `chips.rs`, `os/` | How a result depends on its inputs, for each kind of writer |
//! | `media/` | Where a byte that was loaded is on the media |
//! | `relevance.rs` | Leaving out what only counts or addresses |
//! | `report.rs`, `story.rs`, `outline.rs`, `polygon.rs`, `result.rs`, `text.rs` | The result |

mod chips;
mod code;
mod cpu;
mod flow;
mod follow;
mod graph;
mod media;
mod os;
mod outline;
mod polygon;
mod recording;
mod relevance;
mod report;
mod result;
mod story;
mod sweep;
mod text;
mod wanted;

use spellbound_emu::{Layer, Machine};

use flow::{FLAGS, Storage, Term};
use graph::{Mode, Purpose};
use recording::When;
use relevance::Relevance;
pub use result::{Cut, CutReason, MediaSource, Slice, SliceStep, StoryLine, Verb};
use sweep::Sweep;

use crate::expression::Read;
use crate::peek::Peek;
use crate::symbols::Symbols;
use crate::why::{AddressMap, Bit, COLOUR_REGISTERS, HalfBuiltPixel, trace_frame};
use crate::{Notes, Past, PastError};

/// Slices a pixel of a frame that has ended, in the coordinates of its picture.
pub fn of_pixel(past: &mut Past, frame: u64, x: usize, y: usize) -> Result<Slice, PastError> {
    of_pixel_with_notes(past, &Notes::default(), frame, [x, y])
}

/// As [`of_pixel`], with the names that notes give.
pub fn of_pixel_with_notes(past: &mut Past, notes: &Notes, frame: u64, at: [usize; 2]) -> Result<Slice, PastError> {
    of_bits(past, notes, frame, at, None)
}

/// As [`of_pixel_with_notes`], for a pixel as it stood before its frame was finished.
pub fn of_half_built(past: &mut Past, notes: &Notes, pixel: &HalfBuiltPixel) -> Result<Slice, PastError> {
    of_bits(past, notes, pixel.frame, pixel.position, Some(&pixel.bits))
}

/// `bits` stand in for those that the display showed.
fn of_bits(
    past: &mut Past,
    notes: &Notes,
    frame: u64,
    [x, y]: [usize; 2],
    bits: Option<&[Bit]>,
) -> Result<Slice, PastError> {
    let trace = trace_frame(past, frame)?;
    let (width, height) = trace.size();
    let pixel = match trace.pixel(x, y) {
        _ if x >= width || y >= height => return Err(PastError::Outside { x, y, width, height }),
        Some(pixel) => pixel,
        None if trace.is_complete() => return Ok(Slice::default()),
        None => return Err(PastError::TooEarly(frame)),
    };
    let bits: Vec<Bit> = match (pixel.layer, bits) {
        (Layer::Sprite(_), _) => trace.sprite_bits(pixel).into_iter().map(|(_, bit)| bit.into()).collect(),
        (_, Some(bits)) => bits.into(),
        _ => (0..trace.depth(pixel)).filter_map(|plane| trace.plane_bit(pixel, plane)).map(Bit::from).collect(),
    };
    let (symbols, mut machine) = (Symbols::new(notes.clone()), past.start_of(frame + 1)?);
    let addresses = AddressMap::of(&mut machine);
    let mut sweep = Sweep::new(machine, &symbols, When { frame, time: pixel.time, moment: u64::MAX });
    let word = |address| Term::new(Storage::Memory(addresses.unmirrored(address)), 2, None);
    let picture = |plane| Mode::VALUE.with(Purpose::Picture { plane, is_xored: false });
    for (plane, bit) in (0..).zip(bits) {
        sweep.add_root(&[(word(bit.address), 1 << bit.bit)], picture(Some(plane)), bit.time);
    }
    if let Some(number) = pixel.register {
        let register = word(COLOUR_REGISTERS + 2 * u32::from(number));
        sweep.add_root(&[(register, 0xfff)], Mode { is_colour: true, ..picture(None) }, pixel.time);
    }
    sweep.run(past, u64::MAX)?;
    let relevance = Relevance::of(&sweep.graph);
    let outline = relevance.drawing.map(|drawing| outline::outline(past, &sweep.graph, drawing, &trace, [x, y]));
    Ok(Slice { outline: outline.transpose()?.unwrap_or_default(), ..report::report(&sweep.graph, &relevance) })
}

/// Slices registers and memory as they are in `machine`, which must be at a moment of the past.
pub(crate) fn of_values(
    past: &mut Past,
    symbols: &Symbols,
    machine: &Machine,
    reads: &[Read],
) -> Result<Slice, PastError> {
    let when = When { frame: machine.frames(), time: 0, moment: machine.moment() };
    let mut sweep = Sweep::new(machine.clone(), symbols, when);
    let addresses = AddressMap::of(&mut sweep.machine);
    let byte = |address: u32| {
        let value = machine.is_ram(address).then(|| machine.byte(address).into());
        (Term::new(Storage::Memory(addresses.written(address)), 1, value), 0xff)
    };
    let terms = |read: &Read| match *read {
        Read::Register(n, bits) => vec![(Term::new(Storage::Register(n), 4, None), bits)],
        Read::Flags(bits) => vec![(Term::new(Storage::Register(FLAGS), 1, None), bits)],
        Read::Memory(ref range) => range.clone().map(byte).collect(),
    };
    sweep.add_root(&Vec::from_iter(reads.iter().flat_map(terms)), Mode::VALUE, u64::MAX);
    sweep.run(past, machine.moment())?;
    Ok(report::report(&sweep.graph, &Relevance::of(&sweep.graph)))
}
