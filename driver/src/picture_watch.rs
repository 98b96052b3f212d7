//! Noticing that a guest shows nothing, which tells a stalled one from one that is running.

use spellbound_emu::{Ending, Machine, Picture};

/// A picture with no more pixels than this off its background shows a mouse pointer at most.
const MAX_POINTER_PIXELS: usize = 400;
/// How many frames pass between two looks at the picture.
const LOOK_INTERVAL: u64 = 25;

/// Tells a guest that has never shown anything since a shortfall from one that is between two scenes.
#[derive(Clone, Copy, Default)]
pub struct PictureWatch {
    last_shown: Option<u64>,
}

impl PictureWatch {
    pub fn end_frame(&mut self, machine: &Machine) {
        if machine.frames().is_multiple_of(LOOK_INTERVAL) && machine.has_shortfalls() && !is_blank(&machine.picture()) {
            self.last_shown = Some(machine.frames());
        }
    }

    /// How a run that did not crash has ended.
    pub fn ending(self, machine: &Machine) -> Ending {
        if machine.return_code().is_some() {
            return Ending::Finished;
        }
        let frames = machine.frames().saturating_sub(self.last_shown.unwrap_or(0));
        Ending::Stopped { blank_for: is_blank(&machine.picture()).then(|| frames as f64 / machine.frame_rate()) }
    }
}

/// The border may have another colour than the background.
fn is_blank(picture: &Picture) -> bool {
    let pixels = picture.pixels();
    let plain = [pixels.first(), pixels.get(picture.height() / 2 * picture.width() + picture.width() / 2)];
    pixels.iter().filter(|&pixel| !plain.contains(&Some(pixel))).nth(MAX_POINTER_PIXELS).is_none()
}
