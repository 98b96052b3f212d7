//! What is held down on the host. A release undoes what the press did, whatever the map says by then.

use spellbound_emu::Input;

use super::action::Action;

const CAPS_LOCK: u8 = 0x62;
/// Ctrl and both Amiga keys.
const RESET_KEYS: [u8; 3] = [0x63, 0x66, 0x67];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostControl {
    Key(String),
    Mouse(spellbound_emu::MouseButton),
    /// A player's number, from 0, and a button.
    Gamepad(usize, &'static str),
}

#[derive(Default)]
pub struct Held {
    actions: Vec<(HostControl, Action)>,
    caps_lock: bool,
}

impl Held {
    /// Returns what the Amiga should hear. Of two sources for one button, only the first press and last release count.
    pub fn press(&mut self, source: HostControl, action: Action) -> Vec<Input> {
        if self.actions.iter().any(|held| held.0 == source) {
            return Vec::new();
        }
        let was_held = self.holds(action);
        self.actions.push((source, action));
        let key = |code| Action::Hold(Input::Key(code, true), Input::Key(code, false));
        match action {
            // The Amiga's keyboard reports this key as down for as long as its light is on.
            Action::Hold(Input::Key(CAPS_LOCK, _), _) => {
                self.caps_lock ^= true;
                vec![Input::Key(CAPS_LOCK, self.caps_lock)]
            }
            Action::Hold(..) if was_held => Vec::new(),
            Action::Hold(press @ Input::Key(code, _), _)
                if RESET_KEYS.contains(&code) && RESET_KEYS.iter().all(|&code| self.holds(key(code))) =>
            {
                vec![press, Input::Reset]
            }
            Action::Hold(press, _) => vec![press],
            _ => Vec::new(),
        }
    }

    pub fn release(&mut self, which: impl Fn(&HostControl) -> bool) -> Vec<Input> {
        let mut inputs = Vec::new();
        while let Some(place) = self.actions.iter().position(|held| which(&held.0)) {
            match self.actions.remove(place).1 {
                Action::Hold(Input::Key(CAPS_LOCK, _), _) => {}
                action @ Action::Hold(_, release) if !self.holds(action) => inputs.push(release),
                _ => {}
            }
        }
        inputs
    }

    pub fn holds(&self, action: Action) -> bool {
        self.actions.iter().any(|held| held.1 == action)
    }
}
