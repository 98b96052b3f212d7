//! Recording the calls into a library or routine, and making them again.
//! docs/reference/recording-calls.md describes both.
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

mod call;
mod channels;
mod difference;
mod file;
mod flow;
mod follower;
mod footprint;
mod pointers;
mod recorder;
mod replay;
mod target;

use spellbound_emu::{Fault, Machine, Step};

pub use call::{Agent, Boundary, Bytes, Call, RecordedBlit, Registers, Run};
pub use file::{Recording, RecordingError};
pub use recorder::Recorder;
pub use replay::{Replay, ReplayError};
pub use target::Target;

/// [`Machine::step`], or something that calls it and takes no activity.
pub type Stepper<'a> = &'a mut dyn FnMut(&mut Machine) -> Result<Step, Fault>;
