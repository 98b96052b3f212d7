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
//! All that these pages show is stable.
//!
//! | To change | See |
//! |---|---|
//! | What a machine offers its user | `machine/`, a file for each group of methods |
//! | What a state stores | `machine/state/`, with a step in its `migrations.rs` |
//! | The memory map, or bus timing | `motherboard/` |
//! | What the built-in OS can see of the hardware | `os_board.rs` |
//! | How a ROM image is recognised | `rom/` |
//! | A kind of [`Fault`], an [`Event`] or a piece of [`Advice`] | `fault.rs`, `event.rs` or `advice.rs` in `spellbound-hle` |

mod boot_media;
pub mod call;
mod computer;
mod config;
mod disc;
mod error;
pub mod file_format;
mod floppies;
mod idle_loop;
mod load_tracker;
mod machine;
mod motherboard;
mod nvram;
mod os_board;
mod raw_tracks;
mod rom;
mod saves;

#[cfg(test)]
mod tests;

pub use config::{Config, Model};
pub use error::{BootError, StateError};
pub use machine::{
    Checkpoint, FloppySet, FloppyStatus, Keyframe, Machine, Monitor, Monitored, StatePreview, Step, StepKind,
};
pub use motherboard::{DataRead, NotedReads};
pub use nvram::{eeprom_of_save, save_with_eeprom};
pub use rom::Rom;
pub use spellbound_chipset::{
    Access, Activity, Agent, BeamPosition, Blit, CiaId, Controller, DmaTrace, Happening, Input, Layer, MouseButton,
    PadButton, Picture, Port, SAMPLE_RATE, ShownBit, SlotOwner, SpriteRow, TracedPixel, VideoStandard, Watch,
};
pub use spellbound_cpu::{ADDRESS_MASK, ADDRESS_SPACE, Breakpoints, CpuModel, Registers};
pub use spellbound_hle::{
    Advice, Allocation, BATTMEM_FILE, BadOption, Blame, CallSite, Ending, Event, Fault, FaultKind, LoadedHunk,
    LoadedModule, Location, MediaPart, MediaRead, Merged, NVRAM_FILE, Options as OsOptions, OsArgument, OsCall,
    OsOutcome, OsValue, Place, Reg, RomFunction, RomModule, Shortfall, Stub, StubbedCall, catalogue, exception_name,
    hardfile_save_names, may_have_icons, merge_saves,
};
pub use spellbound_media::{Adf, Media, MediaError};
