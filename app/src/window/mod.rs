//! The window. The machine runs on a thread of its own and hands over each finished picture, so a slow or hidden
//! window drops pictures and never slows the guest.
//!
//! The [`Viewer`] has the desktop's events and gives [`Order`]s. The [`Player`] has the machine and sends [`Message`]s.

mod backlog;
mod gamepads;
mod hands;
mod keepsakes;
mod overlay;
mod pacer;
mod player;
mod pointer;
mod presenter;
mod prompt;
mod scale;
mod study;
mod view;
mod viewer;

use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;

use player::Player;
use presenter::PresenterName;
use spellbound_emu::{Input, Machine, Picture};
use viewer::Viewer;
use winit::event_loop::{EventLoop, EventLoopProxy};

use crate::controls::{Command, Controls};
use crate::run::RunOptions;
use spellbound_driver::Error;
use spellbound_driver::Session;

#[derive(clap::Args)]
#[command(next_help_heading = "The window")]
pub struct WindowOptions {
    /// Read keys and settings from this file; see "spellbound controls --help"
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Start in full screen
    #[arg(long, conflicts_with = "headless")]
    fullscreen: bool,
    /// Start paused, before the first frame
    #[arg(long, conflicts_with = "headless")]
    paused: bool,
    /// Open no sound device
    #[arg(long)]
    pub mute: bool,
    /// How the window is drawn [default: gpu where there is one]
    #[arg(long, value_enum, conflicts_with = "headless")]
    presenter: Option<PresenterName>,
}

/// What the emulation thread is told.
enum Order {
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
enum Message {
    Picture,
    Status(Status),
    Notice(String),
    Gamepad(usize, gamepads::Change),
    Stopped,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Status {
    media: String,
    /// The frames that have been run, while no more are.
    paused_at: Option<u64>,
}

/// The emulation thread's way to the window. Dropping it closes the window, however that thread ends.
struct Screen<'a> {
    proxy: EventLoopProxy<Message>,
    unshown: &'a Mutex<Option<Picture>>,
}

impl Screen<'_> {
    fn send(&self, message: Message) {
        self.proxy.send_event(message).ok();
    }

    fn show(&self, picture: Picture) {
        if let Ok(mut unshown) = self.unshown.lock() {
            *unshown = Some(picture);
        }
        self.send(Message::Picture);
    }
}

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        self.send(Message::Stopped);
    }
}

/// A connection to the desktop.
pub struct Display {
    event_loop: EventLoop<Message>,
    controls: Controls,
}

impl Display {
    pub fn connect(options: &WindowOptions) -> Result<Self, Error> {
        let controls = Controls::load(options.config.as_deref())?;
        #[cfg(target_os = "linux")]
        check_linux_desktop()?;
        // winit's error names its own source file and little else.
        let event_loop = EventLoop::with_user_event().build();
        let event_loop =
            event_loop.map_err(|_| no_window("the display does not answer, or its client libraries are missing"))?;
        Ok(Self { event_loop, controls })
    }

    /// Runs the session until it stops or the window is closed. A dropped file replaces it and its machine.
    pub fn show(self, machine: &mut Machine, session: &mut Session, options: &RunOptions) -> Result<(), Error> {
        let ((send_order, orders), unshown) = (crossbeam_channel::unbounded(), &Mutex::new(Some(machine.picture())));
        let (screen, ports) = (Screen { proxy: self.event_loop.create_proxy(), unshown }, self.controls.ports);
        let proxy = self.event_loop.create_proxy();
        gamepads::watch(move |player, change| proxy.send_event(Message::Gamepad(player, change)).is_ok());
        thread::scope(|scope| {
            let mut viewer = Viewer::new(options, self.controls, machine.picture(), unshown, send_order);
            let emulation = scope.spawn(move || match orders.recv() {
                Ok(_) => Player::new(machine, session, options, ports, screen).run(&orders),
                Err(_) => Ok(()),
            });
            let events = self.event_loop.run_app(&mut viewer).map_err(|_| no_window("the display has gone away"));
            let shown = viewer.close();
            let run = emulation.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            run.and(shown).and(events)
        })
    }
}

/// A short name for the media.
fn name_of(media: &std::path::Path) -> String {
    spellbound_media::text::printable(&media.file_name().unwrap_or(media.as_os_str()).to_string_lossy())
}

fn no_window(cause: &str) -> Error {
    Error::input(format!(
        "cannot show a window: {cause}. To run without one, add --headless, such as --headless --frames 300 --screenshot shot.png"
    ))
}

/// winit loads the keyboard libraries as it starts, and panics if they are missing.
#[cfg(target_os = "linux")]
fn check_linux_desktop() -> Result<(), Error> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !wayland && !is_set("DISPLAY") {
        return Err(no_window("there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)"));
    }
    if xkbcommon_dl::xkbcommon_option().is_none() || (!wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()) {
        return Err(no_window("libxkbcommon or libxkbcommon-x11 is not installed"));
    }
    Ok(())
}
