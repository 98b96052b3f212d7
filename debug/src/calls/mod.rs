//! Recording the calls into a library or routine, and making them again.
//! docs/reference/recording-calls.md describes both.
//!
//! | File | Job |
//! |---|---|
//! | `recorder.rs`, `target.rs` | Notice the calls of the chosen functions |
//! | `tracker.rs` | Follows one call and fills in its [`Call`], where a new fact about a call goes |
//! | `data_flow.rs`, `pointers.rs`, `channels.rs`, `footprint.rs` | Infer its arguments and its pointers |
//! | `call.rs`, `file.rs` | The records, and their file |
//! | `signature.rs` | Sums up the calls of each function |
//! | `replay.rs`, `difference.rs` | Make the calls again, and compare the results |
//! | `vectors.rs`, `surroundings.rs`, `layout.rs` | Turn them into test vectors, which need no recorded state |
//!
//! ```no_run
//! use spellbound_debug::Notes;
//! use spellbound_debug::calls::{Recorder, Target};
//! use spellbound_emu::{Config, Machine, Media};
//!
//! let mut machine = Machine::new(&Config::default(), Media::open("game.cue")?)?;
//! let mut recorder = Recorder::new(vec!["vector.library".parse::<Target>()?], Notes::default(), 64 << 20);
//! while machine.frames() < 500 {
//!     recorder.run_frame(&mut machine, None)?;
//! }
//! for call in recorder.finish(&machine).calls {
//!     println!("{} used {:?}", call.function, call.used);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bytes;
mod call;
mod channels;
mod data_flow;
mod difference;
mod file;
mod footprint;
mod layout;
mod pointers;
mod recorder;
mod registers;
mod replay;
mod signature;
mod single;
mod surroundings;
mod target;
mod tracker;
mod vectors;

use spellbound_emu::{Fault, Machine, Step};

pub use bytes::Bytes;
pub use call::{Agent, Boundary, Call, RecordedBlit, Run};
pub use file::{Recording, RecordingError};
pub use layout::{HunkLayout, ModuleLayout, NoRam};
pub use recorder::Recorder;
pub use registers::Registers;
pub use replay::{Replay, ReplayError};
pub use signature::{Accesses, Fields, Signature};
pub(crate) use single::FollowedCall;
pub use surroundings::Hindrance;
pub use target::Target;
pub(crate) use tracker::this_task;
pub use vectors::{CallContext, VectorCall, VectorResult, Vectors};

/// [`Machine::step`], or something that calls it and takes no activity.
pub type Stepper<'a> = &'a mut dyn FnMut(&mut Machine) -> Result<Step, Fault>;
