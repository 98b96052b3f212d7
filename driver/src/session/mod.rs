//! A machine that is running for a user: how it starts, where its output goes, and when it stops.

mod analysis;
mod conditions;
mod events;
mod finish;
mod frame_dump;
mod interactive;
mod more_disks;
mod outputs;
mod run;
mod saving;
mod start;
mod wav;

use std::fs::File;

use frame_dump::FrameDump;
use outputs::Outputs;
use spellbound_debug::{Notes, Tracer};
use wav::Wav;

use crate::context::Context;
use crate::identity::Verifier;
use crate::input::recorder::Recorder;
use crate::notes;
use crate::options::Options;
use crate::picture_watch::PictureWatch;
use crate::saves::manager::SaveManager;

/// All that surrounds a [`Machine`](spellbound_emu::Machine) during one run: its saves, its input script and its outputs.
///
/// [`Session::start`] makes both. They are kept apart, so that a tool can look into the machine or copy it.
/// [`Session::finish`] must end the run, or its last saves and files are not written.
pub struct Session {
    context: Context,
    options: Options,
    /// The frame before which to stop.
    end: Option<u64>,
    outputs: Outputs,
    verifier: Verifier,
    pictures: PictureWatch,
    serial_file: Option<File>,
    wav: Option<Wav>,
    dump: Option<FrameDump>,
    sound: Vec<[i16; 2]>,
    recorder: Option<Recorder>,
    tracer: Option<Tracer>,
    /// The user's own.
    notes: Notes,
    saves: SaveManager,
    last_reset: Option<u64>,
    is_unread: bool,
    input_end: u64,
    /// What the guest has printed, if that is not to go to the host.
    held_console: Option<Vec<u8>>,
    held_sound: Option<Vec<[i16; 2]>>,
}

impl Session {
    /// The context that it was started in.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The options that it was started with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The user's notes, and the built-in ones.
    pub fn notes(&self) -> Notes {
        notes::with_built_in(&self.notes)
    }

    /// Replaces the notes, as when the user has added to them. [`Session::finish`] warns of any that are not saved.
    pub fn set_notes(&mut self, notes: Notes) {
        self.notes = notes;
    }

    /// Whether each instruction is logged.
    pub fn traces_cpu(&self) -> bool {
        self.tracer.is_some()
    }

    /// The frame before which to stop.
    pub fn end(&self) -> Option<u64> {
        self.end
    }

    /// The frame by which the input script has played all its events.
    pub fn input_end(&self) -> u64 {
        self.input_end
    }

    /// Whether the reader of one of its streams has closed it.
    pub fn is_unread(&self) -> bool {
        self.is_unread
    }

    /// Whether the user has asked to stop.
    pub fn is_interrupted(&self) -> bool {
        self.context.is_interrupted()
    }
}
