//! The desktop's events, on the main thread.

use std::sync::Mutex;

use crossbeam_channel::Sender;
use spellbound_driver::Error;
use spellbound_emu::Picture;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::args::WindowArgs;
use super::messages::{Message, Request, Status, no_window};
use super::pointer::Pointer;
use super::view::View;
use crate::controls::{Command, Controls, Held, HostControl};

pub struct Viewer<'a> {
    options: &'a WindowArgs,
    unshown: &'a Mutex<Option<Picture>>,
    requests: Sender<Request>,
    outcome: Result<(), Error>,
    pub(super) view: Option<View>,
    pub(super) picture: Picture,
    pub(super) status: Status,
    pub(super) controls: Controls,
    pub(super) held: Held,
    /// Ctrl, Alt and Shift.
    pub(super) modifiers: [bool; 3],
    pub(super) pointer: Pointer,
    pub(super) quitting: bool,
}

impl<'a> Viewer<'a> {
    pub(super) fn new(
        options: &'a WindowArgs,
        media: String,
        controls: Controls,
        picture: Picture,
        unshown: &'a Mutex<Option<Picture>>,
        requests: Sender<Request>,
    ) -> Self {
        Self {
            options,
            unshown,
            requests,
            outcome: Ok(()),
            view: None,
            picture,
            status: Status { media, paused_at: None },
            controls,
            held: Held::default(),
            modifiers: [false; 3],
            pointer: Pointer::default(),
            quitting: false,
        }
    }

    /// With no more requests to come, the emulation thread stops.
    pub fn close(self) -> Result<(), Error> {
        self.outcome
    }

    pub(super) fn request(&self, request: Request) {
        self.requests.send(request).ok();
    }

    pub(super) fn notify(&mut self, text: String) {
        if let Some(view) = &mut self.view {
            view.notify(text);
        }
    }

    fn title(&self) -> String {
        let hint = |command, what| self.controls.key_for(command).map(|key| format!("{key} {what}"));
        let remarks = [
            self.status.paused_at.map(|frames| format!("paused after {frames} frames")),
            hint(Command::CaptureMouse, "frees the mouse").filter(|_| self.pointer.captured),
            hint(Command::Help, "for help"),
        ];
        let remarks = remarks.into_iter().flatten().map(|remark| format!(" - {remark}"));
        format!("{} - Spellbound{}", self.status.media, remarks.collect::<String>())
    }

    /// Call when anything has changed that the title or the picture shows.
    pub(super) fn refresh(&self) {
        if let Some(view) = &self.view {
            view.window.set_title(&self.title());
            view.window.request_redraw();
        }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, cause: &str) {
        self.outcome = Err(no_window(cause));
        event_loop.exit();
    }
}

impl ApplicationHandler<Message> for Viewer<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.view.is_none() {
            match View::open(event_loop, &self.title(), self.options) {
                Ok(view) => {
                    self.view = Some(view);
                    self.request(Request::Start);
                }
                Err(cause) => self.fail(event_loop, &cause),
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        match message {
            Message::Stopped => event_loop.exit(),
            _ if event_loop.exiting() => {}
            Message::Picture => self.view.iter().for_each(|view| view.window.request_redraw()),
            Message::Status(status) => {
                if status.paused_at.is_some() && self.status.paused_at.is_none() {
                    self.free_mouse();
                }
                self.status = status;
                self.refresh();
            }
            Message::Notice(text) => self.notify(text),
            Message::Gamepad(player, change) => self.gamepad(player, change),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(view) = self.view.as_mut().filter(|_| !event_loop.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            // winit makes up presses for keys that are down when the focus arrives. They were for another window.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            WindowEvent::ModifiersChanged(new) => {
                self.modifiers = [new.state().control_key(), new.state().alt_key(), new.state().shift_key()];
            }
            WindowEvent::MouseInput { state, button, .. } => self.click(button, state.is_pressed()),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer.position = (position.x as usize, position.y as usize);
            }
            WindowEvent::Focused(false) => {
                self.release(|source| matches!(source, HostControl::Key(_)));
                self.free_mouse();
            }
            WindowEvent::DroppedFile(path) => self.request(Request::Boot(path)),
            WindowEvent::Resized(size) => {
                view.size = size;
                view.window.request_redraw();
            }
            WindowEvent::RedrawRequested => {
                if let Some(picture) = self.unshown.lock().ok().and_then(|mut unshown| unshown.take()) {
                    self.picture = picture;
                }
                if let Err(cause) = view.draw(&self.picture, &self.controls) {
                    self.fail(event_loop, &cause);
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event
            && let Some(input) = self.pointer.travel(delta, self.controls.mouse_speed)
        {
            self.request(Request::Input(input));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.quitting {
            event_loop.exit();
        }
        let notice_ends = self.view.as_mut().and_then(View::expire_notice);
        event_loop.set_control_flow(notice_ends.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// A surface must not outlive its connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.view = None;
    }
}
