//! Explaining a pixel of the paused picture. This runs on the emulation thread, and may take as long as it
//! likes: the window goes on showing the picture.

use spellbound_debug::why::explain;
use spellbound_driver::Error;

use super::player::Player;
use crate::streams;

impl Player<'_> {
    /// A click on a pixel, in the coordinates of `--screenshot`.
    pub(super) fn explain_pixel(&mut self, x: usize, y: usize) -> Result<(), Error> {
        let Some(frame) = self.machine.frames().checked_sub(1) else { return Ok(()) };
        self.notify("Looking back...");
        match explain(self.history.past(self.machine), frame, x, y) {
            Ok(found) => {
                self.report(found.summary());
                found.lines().iter().skip(1).for_each(|line| _ = streams::log(format_args!("  {line}")));
                let drawer = found.drawn_by().and_then(|writer| writer.blit.as_ref());
                if let Some(started) = drawer {
                    let by = if let spellbound_emu::Agent::Copper(_) = started.blit.by { " by the Copper" } else { "" };
                    self.notify(format_args!("Blit {}{by} at {}", started.blit.id, started.place.location));
                }
            }
            Err(error) => self.report(format_args!("pixel {x},{y} of frame {frame}: {error}")),
        }
        Ok(())
    }
}
