//! The desktop's events, on the main thread.

use std::time::{Duration, Instant};

use spellbound_driver::Error;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::args::WindowArgs;
use super::gamepads;
use super::gui::Gui;
use super::messages::{Request, no_window};
use super::pointer::Pointer;
use super::view::View;
use crate::controls::{Command, Held, HostControl};

/// What other threads tell the main one.
pub enum DesktopEvent {
    /// There is something new to show.
    Wake,
    Gamepad(usize, gamepads::Change),
    Stopped,
}

pub struct Viewer<'a> {
    options: &'a WindowArgs,
    outcome: Result<(), Error>,
    was_studying: bool,
    needed_pointer: bool,
    pub(super) gui: Gui,
    pub(super) view: Option<View>,
    pub(super) held: Held,
    /// Ctrl, Alt and Shift.
    pub(super) modifiers: [bool; 3],
    pub(super) pointer: Pointer,
    pub(super) quitting: bool,
}

impl<'a> Viewer<'a> {
    pub(super) fn new(options: &'a WindowArgs, gui: Gui) -> Self {
        let (held, modifiers, pointer) = Default::default();
        Self {
            options,
            outcome: Ok(()),
            was_studying: false,
            needed_pointer: false,
            gui,
            view: None,
            held,
            modifiers,
            pointer,
            quitting: false,
        }
    }

    /// With no more requests to come, the emulation thread stops.
    pub fn close(self) -> Result<(), Error> {
        self.outcome
    }

    fn title(&self) -> String {
        let (status, controls) = (&self.gui.status, &self.gui.controls);
        let hint = |command, what| controls.key_for(command).map(|key| format!("{key} {what}"));
        let remarks = [
            status.has_fault.then(|| "stopped".into()),
            status.is_paused.then(|| format!("paused after {} frames", status.timeline.present)),
            hint(Command::CaptureMouse, "frees the mouse").filter(|_| self.pointer.captured),
            hint(Command::Help, "for help"),
        ];
        let remarks = remarks.into_iter().flatten().map(|remark| format!(" - {remark}"));
        format!("{} - Spellbound{}", status.game.name, remarks.collect::<String>())
    }

    pub(super) fn refresh(&mut self) {
        self.view.iter_mut().for_each(View::lay_out_soon);
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(Err(cause)) = self.view.as_mut().map(|view| view.draw(&mut self.gui, self.quitting)) {
            return self.fail(event_loop, &cause);
        }
        std::mem::take(&mut self.gui.desktop_commands).into_iter().for_each(|command| self.handle(command));
        if !std::mem::replace(&mut self.needed_pointer, self.gui.needs_pointer()) && self.needed_pointer {
            self.free_mouse();
        }
        let (title, is_studying) = (self.title(), self.gui.is_studying());
        let Some(view) = &mut self.view else { return };
        view.set_title(title);
        if std::mem::replace(&mut self.was_studying, is_studying) != is_studying {
            view.fit(is_studying);
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, cause: &str) {
        self.outcome = Err(no_window(cause));
        event_loop.exit();
    }
}

impl ApplicationHandler<DesktopEvent> for Viewer<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.view.is_none() {
            match View::open(event_loop, self.title(), self.options) {
                Ok(view) => {
                    self.view = Some(view);
                    self.gui.link.send(Request::Start);
                }
                Err(cause) => self.fail(event_loop, &cause),
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: DesktopEvent) {
        match event {
            DesktopEvent::Stopped => event_loop.exit(),
            _ if event_loop.exiting() => {}
            DesktopEvent::Wake => {
                self.gui.receive();
                self.view.iter_mut().for_each(|view| view.draw_after(Duration::ZERO));
            }
            DesktopEvent::Gamepad(player, change) => self.gamepad(player, change),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(view) = self.view.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let is_pointers = matches!(event, WindowEvent::CursorMoved { .. } | WindowEvent::MouseInput { .. });
        if !(self.pointer.captured && is_pointers) && event != WindowEvent::RedrawRequested {
            view.input.event(&event, view.scale());
            view.lay_out_soon();
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            // winit makes up presses for keys that are down when the focus arrives. They were for another window.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            WindowEvent::ModifiersChanged(new) => {
                self.modifiers = [new.state().control_key(), new.state().alt_key(), new.state().shift_key()];
            }
            WindowEvent::MouseInput { state, button, .. } => self.click(button, state.is_pressed()),
            WindowEvent::Focused(false) => {
                self.release(|source| matches!(source, HostControl::Key(_)));
                self.free_mouse();
            }
            WindowEvent::Resized(size) => view.size = size,
            WindowEvent::RedrawRequested => self.redraw(event_loop),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && let Some(input) = self.pointer.travel(delta, self.gui.controls.mouse_speed)
        {
            self.gui.link.send(Request::Input(input));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.quitting && !event_loop.exiting() {
            // A click that came just before is still acted on.
            self.redraw(event_loop);
            event_loop.exit();
        }
        let Some(view) = self.view.as_mut().filter(|_| !event_loop.exiting()) else { return };
        if view.due.take_if(|due| *due <= Instant::now()).is_some() {
            view.window.request_redraw();
        }
        event_loop.set_control_flow(view.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// A surface must not outlive its connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.view = None;
    }
}
