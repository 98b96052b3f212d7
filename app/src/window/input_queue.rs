//! The user's input on its way to the machine, which takes it only between frames.

use std::collections::VecDeque;

use spellbound_emu::Input;

#[derive(Default)]
pub struct InputQueue(VecDeque<Input>);

impl InputQueue {
    /// While the machine is paused only the outcome matters, so a tap is forgotten.
    pub fn push(&mut self, input: Input, paused: bool) {
        if let (Some(Input::MouseMove(x, y)), Input::MouseMove(right, down)) = (self.0.back_mut(), input) {
            (*x, *y) = (x.saturating_add(right), y.saturating_add(down));
            return;
        }
        match self.0.iter().rposition(|&earlier| paused && Some(earlier) == opposite(input)) {
            Some(place) => _ = self.0.remove(place),
            None => self.0.push_back(input),
        }
    }

    /// All that is waiting, up to the first event that would undo another: the guest sees even the shortest tap.
    pub fn for_next_frame(&mut self) -> Vec<Input> {
        let mut inputs = Vec::new();
        while let Some(input) = self.0.pop_front_if(|next| opposite(*next).is_none_or(|it| !inputs.contains(&it))) {
            inputs.push(input);
        }
        inputs
    }
}

fn opposite(input: Input) -> Option<Input> {
    match input {
        Input::Pad(button, pressed) => Some(Input::Pad(button, !pressed)),
        Input::SecondPad(button, pressed) => Some(Input::SecondPad(button, !pressed)),
        Input::Key(key, pressed) => Some(Input::Key(key, !pressed)),
        Input::Mouse(button, pressed) => Some(Input::Mouse(button, !pressed)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Input::{Key, MouseMove};
    use super::*;

    const BURST: [Input; 5] = [Key(1, true), MouseMove(1, 2), MouseMove(3, 4), Key(2, true), Key(1, false)];

    #[test]
    fn a_tap_lasts_a_frame_and_the_rest_does_not_wait() {
        let mut inputs = InputQueue::default();
        BURST.into_iter().for_each(|input| inputs.push(input, false));
        assert_eq!(inputs.for_next_frame(), [Key(1, true), MouseMove(4, 6), Key(2, true)]);
        assert_eq!(inputs.for_next_frame(), [Key(1, false)]);
    }

    #[test]
    fn a_pause_keeps_only_what_is_still_held() {
        let mut inputs = InputQueue::default();
        BURST.into_iter().for_each(|input| inputs.push(input, true));
        assert_eq!(inputs.for_next_frame(), [MouseMove(4, 6), Key(2, true)]);
    }
}
