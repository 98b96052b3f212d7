//! What the window's two threads say to each other, and to the user.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use spellbound_debug::Timeline;
use spellbound_debug::debugger::Stop;
use spellbound_driver::play::{Problem, WayPast};
use spellbound_driver::{Error, Options};
use spellbound_emu::{FloppyStatus, Input, Picture};
use spellbound_media::text::printable;
use spellbound_picture::compare::Rect;

use super::job::Job;
use crate::controls::Command;
use crate::streams::Said;

/// What the emulation thread is told.
pub enum Request {
    /// The window is open. The machine waits for this, so that its first frames are seen.
    Start,
    Input(Input),
    /// One of those that need the machine.
    Command(Command),
    Pause(bool),
    /// A dialog is open, so the game waits without being paused.
    Wait(bool),
    FastForward(bool),
    Rewind(bool),
    Volume(u8),
    /// The panels have been opened or closed.
    Study(bool),
    /// The terminal is to be a prompt too, for as long as the panels are open.
    TerminalPrompt,
    /// The media, and then any further floppy disks.
    Boot(Vec<PathBuf>),
    /// Floppy disks for the game that is running. The first goes into `DF0:`.
    AddDisks(Vec<PathBuf>),
    /// A drive, and the disk for it.
    Insert(u8, Option<u8>),
    Save(usize),
    Load(usize),
    WayPast(WayPast),
    SaveReport(String),
    Job(Job),
}

/// What the window is told.
pub enum Message {
    Said(Said),
    /// A few words to show over the picture, and the whole message for the list of them.
    Brief(String, String),
    Problem(Box<Problem>),
    Recent(Vec<Vec<PathBuf>>),
    /// The debugger has run or moved the machine. A jump has no stop.
    Moved(Option<Box<Stop>>),
    /// `quit` has been typed at a prompt.
    LeaveStudy,
}

/// The machine as the window shows it. Only the latest counts.
#[derive(Clone)]
pub struct Status {
    pub game: Arc<Game>,
    pub picture: Arc<Picture>,
    pub crop: Option<Rect>,
    pub timeline: Timeline,
    /// The frame in which history begins, which may be long before the timeline does.
    pub start: u64,
    pub frame_rate: f64,
    /// It changes when what the panels show may have. While the game runs, that is every few frames.
    pub epoch: u64,
    pub is_paused: bool,
    pub is_fast: bool,
    pub is_rewinding: bool,
    pub has_fault: bool,
    pub return_code: Option<i32>,
    /// The frames of the video that is being recorded.
    pub video_frames: Option<u64>,
    pub floppies: Vec<FloppyStatus>,
    pub cd_sector: Option<u32>,
}

/// What has been booted.
pub struct Game {
    /// It counts the boots.
    pub number: u64,
    pub name: String,
    /// As in [`Request::Boot`].
    pub files: Vec<PathBuf>,
    pub disks: Vec<String>,
    pub has_cd: bool,
}

/// A short name for the media, or else the ROM.
pub fn name_of(options: &Options) -> String {
    short_name(options.media_or_default().or(options.rom.as_deref()).unwrap_or(Path::new("")))
}

pub fn short_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

pub fn no_window(cause: &str) -> Error {
    Error::input(format!(
        "cannot show a window: {cause}. To run without one, add --headless, such as --headless --frames 300 --screenshot shot.png"
    ))
}
