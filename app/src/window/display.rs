//! Connecting to the desktop, and starting the window's two threads.

use std::sync::Mutex;
use std::thread;

use spellbound_driver::{Error, Session};
use spellbound_emu::Machine;
use winit::event_loop::EventLoop;

use super::args::WindowArgs;
use super::gamepads;
use super::messages::{Message, WindowLink, name_of, no_window};
use super::player::Player;
use super::viewer::Viewer;
use crate::controls::Controls;

/// A connection to the desktop.
pub struct Display {
    event_loop: EventLoop<Message>,
    controls: Controls,
}

impl Display {
    pub fn connect(options: &WindowArgs) -> Result<Self, Error> {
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
    pub fn show(self, machine: &mut Machine, session: &mut Session, options: &WindowArgs) -> Result<(), Error> {
        let ((send_request, requests), unshown) =
            (crossbeam_channel::unbounded(), &Mutex::new(Some(machine.picture())));
        let (screen, ports) = (WindowLink { proxy: self.event_loop.create_proxy(), unshown }, self.controls.ports);
        let proxy = self.event_loop.create_proxy();
        gamepads::watch(move |player, change| proxy.send_event(Message::Gamepad(player, change)).is_ok());
        thread::scope(|scope| {
            let mut viewer = Viewer::new(
                options,
                name_of(session.options()),
                self.controls,
                machine.picture(),
                unshown,
                send_request,
            );
            let emulation = scope.spawn(move || match requests.recv() {
                Ok(_) => Player::new(machine, session, options, ports, screen).run(&requests),
                Err(_) => Ok(()),
            });
            let events = self.event_loop.run_app(&mut viewer).map_err(|_| no_window("the display has gone away"));
            let shown = viewer.close();
            let run = emulation.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            run.and(shown).and(events)
        })
    }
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
