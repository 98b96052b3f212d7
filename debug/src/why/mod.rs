//! From a pixel back to the code that made it.
//!
//! ```no_run
//! use spellbound_debug::{Past, why};
//! use spellbound_emu::{Config, Machine, Media};
//!
//! let mut machine = Machine::new(&Config::default(), Media::open("game.cue")?)?;
//! let mut past = Past::new(&machine);
//! while machine.frames() <= 300 {
//!     machine.run_frame()?;
//!     past.record(&machine);
//! }
//! println!("{}", why::explain(&mut past, 300, 376, 200)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A DMA trace of the frame gives the bits of memory behind each pixel, and a search follows those bits back through
//! the run. [`explain`] does that for one pixel, and [`FrameAnalysis`] for all of them.
//!
//! | File | Job |
//! |---|---|
//! | `search.rs`, `write_log.rs`, `chains.rs` | The backward search, the writes that it reads, and what it finds |
//! | `blit_dataflow.rs`, `cpu_dataflow.rs` | Which bit a blit or an instruction read for a bit that it wrote |
//! | `survey.rs`, `blit_inputs.rs` | Passing over frames that write nothing wanted, and every input of a blitted bit |
//! | `blame.rs` | Ranking the writers of the pixels that differ from a capture |
//! | `replay.rs`, `display_reads.rs` | A frame as it was built blit by blit, and its overdraw |
//! | `placement.rs` | The pixels at which each blit shows |
//! | `text.rs`, `json.rs` | The results in words, and their JSON keys |

mod analysis;
mod bit;
mod blame;
mod blit_dataflow;
mod blit_inputs;
mod chains;
mod cpu_dataflow;
mod cpu_trace;
mod display_reads;
mod dma_trace;
mod explain;
mod json;
mod layers;
mod patch;
mod placement;
mod replay;
mod search;
mod survey;
mod text;
mod write_log;
mod writer;

pub use analysis::{FrameAnalysis, Provenance};
pub(crate) use bit::Bit;
pub use bit::How;
pub use blame::{Blame, Suspect};
pub(crate) use blit_dataflow::TracedBlit;
pub(crate) use blit_inputs::BitInputs;
pub use dma_trace::trace_frame;
pub use explain::{BitHistory, BitWrite, Explanation, explain};
pub use layers::picture_without;
pub use patch::patch_outline;
pub(crate) use placement::ShownWrite;
pub use replay::{HalfBuiltPixel, Replay, ReplayStep};
pub(crate) use survey::Survey;
pub(crate) use write_log::{AddressMap, COLOUR_REGISTERS, Write, WriteLog};
pub use writer::Writer;
