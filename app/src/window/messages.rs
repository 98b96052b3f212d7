//! What the window's two threads say to each other, and to the user.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use spellbound_driver::{Error, Options};
use spellbound_emu::{Input, Picture};
use spellbound_media::text::printable;
use winit::event_loop::EventLoopProxy;

use super::gamepads;
use crate::controls::Command;

/// What the emulation thread is told.
pub enum Request {
    /// The window is open. The machine waits for this, so that its first frames are seen.
    Start,
    Input(Input),
    /// One of those that need the machine.
    Command(Command),
    FastForward(bool),
    Boot(PathBuf),
    /// A click on the paused picture, in the coordinates of `--screenshot`.
    Pixel(usize, usize),
}

/// What the window is told.
pub enum Message {
    Picture,
    Status(Status),
    Notice(String),
    Gamepad(usize, gamepads::Change),
    Stopped,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Status {
    pub media: String,
    /// The frames that have been run, while no more are.
    pub paused_at: Option<u64>,
}

/// The emulation thread's way to the window. Dropping it closes the window, however that thread ends.
pub struct WindowLink<'a> {
    pub proxy: EventLoopProxy<Message>,
    pub unshown: &'a Mutex<Option<Picture>>,
}

impl WindowLink<'_> {
    pub fn send(&self, message: Message) {
        self.proxy.send_event(message).ok();
    }

    pub fn show(&self, picture: Picture) {
        if let Ok(mut unshown) = self.unshown.lock() {
            *unshown = Some(picture);
        }
        self.send(Message::Picture);
    }
}

impl Drop for WindowLink<'_> {
    fn drop(&mut self) {
        self.send(Message::Stopped);
    }
}

/// A short name for the media, or else the ROM.
pub fn name_of(options: &Options) -> String {
    let media = options.media_or_default().or(options.rom.as_deref()).unwrap_or(Path::new(""));
    printable(&media.file_name().unwrap_or(media.as_os_str()).to_string_lossy())
}

pub fn no_window(cause: &str) -> Error {
    Error::input(format!(
        "cannot show a window: {cause}. To run without one, add --headless, such as --headless --frames 300 --screenshot shot.png"
    ))
}
