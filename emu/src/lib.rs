//! A cycle-accurate Amiga and CD32 that boots discs with no ROM.
//!
//! A [`Machine`] is made from a [`Config`] and [`Media`]. It runs a frame or an instruction at a time, takes [`Input`],
//! and gives pictures, sound and [`Event`]s. It has no clock, window or thread of its own. [`call`] calls its code.
//!
//! ```no_run
//! use spellbound_emu::{Config, Input, Machine, Media, PadButton};
//!
//! let mut machine = Machine::new(&Config::default(), Media::open("game.cue")?)?;
//! machine.schedule(250, Input::Pad(PadButton::Red, true));
//! while machine.frames() < 500 {
//!     machine.run_frame()?;
//! }
//! println!("{} pixels; the CPU is at {:?}", machine.picture().pixels().len(), machine.locate(machine.pc()));
//! std::fs::write("game.state", machine.save_state())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! All that these pages show is stable. An item marked `#[doc(hidden)]` serves Spellbound's other crates, and is no part
//! of the stable API.

pub mod call;
mod computer;
mod config;
mod disc;
mod error;
mod floppies;
mod idle_loop;
mod loads;
mod machine;
mod motherboard;
mod nvram;
mod os_board;
mod raw_tracks;
mod rom;
mod saves;
mod source;
#[doc(hidden)]
pub mod stored;

#[cfg(test)]
mod tests;

pub use config::{Config, Model};
pub use error::{BootError, StateError};
pub use machine::{Checkpoint, Machine, Step, StepKind};
pub use rom::Rom;
pub use spellbound_chipset::{
    Access, Activity, Agent, BeamPosition, Blit, Controller, Happening, Input, MouseButton, PadButton, Picture, Port,
    SAMPLE_RATE, VideoStandard, Watch,
};
pub use spellbound_cpu::{CpuModel, Registers};
pub use spellbound_hle::{
    Advice, BadOption, Blame, CallSite, Ending, Event, Fault, FaultKind, Location, Options as OsOptions, OsArgument,
    OsCall, OsOutcome, OsValue, Place, Reg, RomFunction, RomModule, Shortfall, Stub, StubbedCall, catalogue,
};
pub use spellbound_media::{Adf, Media, MediaError};

// These serve the other crates, and are no part of the stable API.
#[doc(hidden)]
pub use {
    spellbound_chipset::{CiaId, DmaTrace, Layer, ShownBit, SlotOwner, TracedPixel},
    spellbound_cpu::{ADDRESS_MASK, ADDRESS_SPACE},
    spellbound_hle::{Allocation, LoadedHunk, LoadedModule, Merged, exception_name, may_have_icons, merge_saves},
};
