//! A computer and the OS that boots it.

mod access;
mod boot;
mod dma_trace;
mod fetches;
mod floppy;
mod front_panel;
mod keyframe;
pub(crate) mod monitor;
mod moved_modules;
mod saves;
mod schedule;
mod state;
mod stepping;

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, OnceLock};

use educe::Educe;
use spellbound_chipset::{Input, Picture};
use spellbound_hle::{Event, LoadedModule, Os, StubbedCall};
use spellbound_media::Media;

use crate::Fault;
use crate::boot_media::BootMedia;
use crate::computer::Computer;
use crate::floppies::Copies;
use crate::load_tracker::LoadTracker;
use crate::nvram::Nvram;
use crate::saves::RamDrives;
pub use floppy::FloppySet;
pub use front_panel::FloppyStatus;
pub use keyframe::Keyframe;
pub use monitor::{Monitor, Monitored};
use schedule::Schedule;
pub use state::{Checkpoint, StatePreview};
pub use stepping::{Step, StepKind};

/// An Amiga or CD32 that boots its media with the built-in OS, or with a [`Rom`](crate::Rom).
///
/// The same media and options give the same run, bit for bit, on every host. A clone is a snapshot.
///
/// ```no_run
/// use spellbound_emu::{Config, Machine, Media};
///
/// let mut machine = Machine::new(&Config::default(), Media::open("game.cue")?)?;
/// while machine.frames() < 500 {
///     machine.run_frame()?;
/// }
/// assert_eq!(machine.picture().width(), 752);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Educe)]
#[educe(Clone)]
pub struct Machine {
    pub(crate) computer: Computer,
    /// The built-in OS, unless a ROM has its place.
    os: Option<Os>,
    /// What a ROM's OS has loaded.
    loads: LoadTracker,
    /// The modules of that ROM, which are found when they are first asked for.
    rom_modules: Arc<OnceLock<Vec<LoadedModule>>>,
    /// See [`Machine::move_modules`].
    moved_modules: Option<Arc<[LoadedModule]>>,
    boot_media: Arc<BootMedia>,
    schedule: Schedule,
    /// Why the guest cannot go on.
    fault: Option<Fault>,
    /// How many of the chipset's missing parts the user has been told of.
    unemulated_reported: usize,
    nvram: Nvram,
    floppy_copies: Copies,
    ram_drives: RamDrives,
    is_flushing: bool,
    states_loaded: u64,
    /// A bit for each key that is down. The keyboard itself only sends changes.
    keys_down: u128,
    /// What the user has yet to be told of the boot, or of a sector that cannot be read.
    notices: Arc<Mutex<Receiver<Event>>>,
}

impl Machine {
    /// Runs to the end of the frame. After a fault, every later call returns the same one.
    pub fn run_frame(&mut self) -> Result<(), Fault> {
        while !self.advance()?.frame_ended {}
        Ok(())
    }

    /// The media that it was started with.
    pub fn media(&self) -> Option<&Media> {
        self.boot_media.media.as_ref()
    }

    /// The media's file name, without the folders that lead to it.
    pub fn media_name(&self) -> &str {
        self.boot_media.name()
    }

    /// A SHA-256 that tells the media from all others, and is the same in every container. It covers the files that tie
    /// a state to its media, and the media's own floppy disks as they were made. The first call reads those files.
    pub fn media_identity(&self) -> [u8; 32] {
        self.boot_media.hash_with_floppies()
    }

    /// The SHA-256 of the ROM, unless that is the built-in OS's.
    pub fn rom_hash(&self) -> Option<[u8; 32]> {
        self.os.is_none().then(|| self.computer.board.rom_hash())
    }

    /// Frames run since power-on.
    pub fn frames(&self) -> u64 {
        self.computer.frames
    }

    /// Frames in a second of emulated time, in the present display mode.
    pub fn frame_rate(&self) -> f64 {
        self.computer.board.chipset.frame_rate()
    }

    /// The last whole frame.
    pub fn picture(&self) -> Picture {
        self.computer.board.chipset.picture()
    }

    /// Presses, releases or moves something, between two frames.
    pub fn input(&mut self, input: Input) {
        if let Input::Key(key, is_down) = input {
            self.keys_down = self.keys_down & !(1 << (key & 0x7f)) | u128::from(is_down) << (key & 0x7f);
        }
        if input != Input::Reset {
            return self.computer.board.chipset.input(input);
        }
        self.computer.reset();
        if let Some(os) = &mut self.os {
            os.expect_reset();
        }
    }

    /// Left and right samples at [`SAMPLE_RATE`](crate::SAMPLE_RATE) since the last call, if [`Config::sound`](crate::Config::sound)
    /// is set.
    pub fn take_sound(&mut self) -> Vec<[i16; 2]> {
        self.computer.board.chipset.take_sound()
    }

    /// The bytes that have left the serial port since the last call.
    pub fn take_serial(&mut self) -> Vec<u8> {
        self.computer.board.chipset.take_serial()
    }

    /// What the guest has printed, and what else the user should be told, since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut events = self.os.as_mut().map(Os::take_events).unwrap_or_default();
        let missing = self.computer.board.chipset.unemulated();
        let notice = |part| Event::Notice(format!("the guest uses {part}, which is not emulated"));
        events.extend(missing[self.unemulated_reported..].iter().map(notice));
        self.unemulated_reported = missing.len();
        let quirks = self.computer.board.chipset.take_applied_quirks();
        events.extend(quirks.iter().map(|quirk| Event::Notice(quirk.to_string())));
        if let Ok(notices) = self.notices.lock() {
            events.extend(notices.try_iter());
        }
        self.add_saves(&mut events);
        events
    }

    /// The guest's return code, once no process is left and the serial port has drained.
    pub fn return_code(&self) -> Option<i32> {
        self.os.as_ref()?.return_code().filter(|_| self.computer.board.chipset.serial_idle())
    }

    /// The missing OS functions that have been answered by a stub, in the order of their first calls.
    pub fn stubbed_calls(&self) -> &[StubbedCall] {
        self.os.as_ref().map_or(&[], Os::stubbed_calls)
    }

    /// Whether the guest has asked the built-in OS for something in vain, and has not shown that it can do without.
    pub fn has_shortfalls(&self) -> bool {
        self.os.as_ref().is_some_and(Os::has_shortfalls)
    }

    /// The libraries, files or memory that the guest lacked, if that is likely to be why the run ended as it did.
    pub fn blame(&mut self, ending: crate::Ending) -> Option<crate::Blame> {
        self.has_shortfalls().then(|| self.ask_os(|os, computer| os.blame(computer, ending)))??
    }

    /// One line for each task, saying what it is running or waiting for.
    pub fn task_report(&mut self) -> Vec<String> {
        let pc = self.computer.cpu.pc();
        self.ask_os(|os, computer| os.task_report(computer, pc)).unwrap_or_default()
    }

    /// Lets the built-in OS, if there is one, examine the machine. Its reads are not the guest's, so they are kept out
    /// of the journal.
    fn ask_os<T>(&mut self, question: impl FnOnce(&mut Os, &mut Computer) -> T) -> Option<T> {
        let journal_len = self.computer.board.chipset.journal().len();
        let answer = question(self.os.as_mut()?, &mut self.computer);
        self.computer.board.chipset.journal().truncate(journal_len);
        Some(answer)
    }
}
