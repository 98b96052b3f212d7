//! What the window makes of the host's keys, mouse and gamepads.

use spellbound_emu::{Input, MouseButton};
use winit::event::KeyEvent;
use winit::keyboard::PhysicalKey;

use super::gamepads::Change;
use super::messages::Request;
use super::viewer::Viewer;
use crate::controls::{Action, Command, HostControl, Layout, names};

const FAST_FORWARD: Action = Action::Command(Command::FastForward);

impl Viewer<'_> {
    pub(super) fn key(&mut self, event: &KeyEvent) {
        let PhysicalKey::Code(code) = event.physical_key else { return };
        let name = names::of_key(code);
        let (action, key) = (self.controls.key(&name, self.modifiers), HostControl::Key(name));
        match action {
            _ if !event.state.is_pressed() => self.release(|source| *source == key),
            Action::Command(command @ Command::FrameAdvance) if event.repeat => self.handle(command),
            _ if event.repeat => {}
            _ => self.press(key, action),
        }
    }

    pub(super) fn click(&mut self, button: winit::event::MouseButton, pressed: bool) {
        let button = match button {
            winit::event::MouseButton::Left => MouseButton::Left,
            winit::event::MouseButton::Right => MouseButton::Right,
            winit::event::MouseButton::Middle => MouseButton::Middle,
            _ => return,
        };
        if !pressed {
            self.release(|source| *source == HostControl::Mouse(button));
        } else if self.pointer.captured {
            self.press(
                HostControl::Mouse(button),
                Action::Hold(Input::Mouse(button, true), Input::Mouse(button, false)),
            );
        } else if self.status.paused_at.is_none() {
            self.handle(Command::CaptureMouse);
        } else if let Some(view) = &self.view
            && let Some((x, y)) = view.placement(&self.picture, &self.controls).pixel_at(self.pointer.position)
        {
            self.request(Request::Pixel(x, y));
        }
    }

    pub(super) fn gamepad(&mut self, player: usize, change: Change) {
        match change {
            Change::Connected(name) => self.notify(format!("Gamepad {}: {name}", player + 1)),
            Change::Disconnected => {
                self.release(|source| matches!(*source, HostControl::Gamepad(owner, _) if owner == player));
                self.notify(format!("Gamepad {} is unplugged", player + 1));
            }
            Change::Button(name, true) => {
                self.press(HostControl::Gamepad(player, name), self.controls.button(name, player))
            }
            Change::Button(name, false) => self.release(|source| *source == HostControl::Gamepad(player, name)),
        }
    }

    fn press(&mut self, source: HostControl, action: Action) {
        let is_new = !self.held.holds(action);
        self.held.press(source, action).into_iter().for_each(|input| self.request(Request::Input(input)));
        if let (Action::Command(command), true) = (action, is_new) {
            self.handle(command);
        }
    }

    pub(super) fn release(&mut self, which: impl Fn(&HostControl) -> bool) {
        let was_fast = self.held.holds(FAST_FORWARD);
        self.held.release(which).into_iter().for_each(|input| self.request(Request::Input(input)));
        if was_fast && !self.held.holds(FAST_FORWARD) {
            self.request(Request::FastForward(false));
        }
    }

    pub(super) fn free_mouse(&mut self) {
        if let Some(view) = self.view.as_ref().filter(|_| self.pointer.captured) {
            self.pointer.release(&view.window);
            self.release(|source| matches!(source, HostControl::Mouse(_)));
            self.refresh();
        }
    }

    fn handle(&mut self, command: Command) {
        let Some(view) = &mut self.view else { return };
        match command {
            Command::Help => view.shows_help ^= true,
            Command::FullScreen => view.toggle_full_screen(),
            Command::IntegerScaling => {
                self.controls.integer_scaling ^= true;
                view.notify(format!("Integer scaling is {}", if self.controls.integer_scaling { "on" } else { "off" }));
            }
            Command::SwitchLayout => {
                let (layout, notice) = match self.controls.layout {
                    Layout::Pad => (Layout::Keyboard, "Keyboard layout: the keys are the Amiga's"),
                    Layout::Keyboard => (Layout::Pad, "Pad layout"),
                };
                self.controls.layout = layout;
                view.notify(notice.into());
            }
            Command::CaptureMouse if self.pointer.captured => self.free_mouse(),
            Command::CaptureMouse => {
                view.notify(match (self.pointer.capture(&view.window), self.controls.key_for(command)) {
                    (true, Some(key)) => format!("The mouse is the Amiga's; {key} frees it"),
                    (true, None) => "The mouse is the Amiga's; switch to another window to free it".into(),
                    (false, _) => "The desktop does not let the mouse be captured".into(),
                })
            }
            Command::FastForward => self.request(Request::FastForward(true)),
            Command::Quit => self.quitting = true,
            _ => self.request(Request::Command(command)),
        }
        self.refresh();
    }
}
