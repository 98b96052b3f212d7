//! Deciding whether a shortfall is why a run ended as it did.

use spellbound_amiga::custom::dma;
use spellbound_amiga::custom::ptr::DMACONR;
use spellbound_amiga::exec::{TS_WAIT, Task};

use super::{MAX_COMPLAINT_LEN, Record, Shortfall};
use crate::graphics::chain;
use crate::graphics::types::GfxBase;
use crate::intuition::INTUITION;
use crate::intuition::types::{IntuitionBase, SCREENTYPE, WBENCHSCREEN, Window};
use crate::modules::GRAPHICS;
use crate::prelude::*;

/// In seconds, as are the next three. A program that returns 0 has given up if it does so this soon, and silently.
const AT_ONCE: f64 = 0.5;
/// One that fails or crashes may first have gone on loading, or have shown a message for a while.
const RECENTLY: f64 = 30.0;
/// A picture that is still there this long after a shortfall shows that the program went on.
const PICTURE_OUTLASTS: f64 = 2.0;
/// A program that is stopped sooner than this after a shortfall has not had the time to show anything.
const MIN_STALL_SECONDS: f64 = 0.2;
const DMAF_AUDIO: u16 = dma::AUD0EN | dma::AUD1EN | dma::AUD2EN | dma::AUD3EN;

/// How a run came to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// No process is left.
    Finished,
    /// The guest could not go on.
    Crashed,
    /// The user stopped it.
    Stopped {
        /// If the picture is blank, for how many seconds it has been.
        blank_for: Option<f64>,
    },
}

/// What is likely to have spoilt a run, and the memory that the machine has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blame {
    /// At least one, in the order in which they happened.
    pub shortfalls: Vec<Shortfall>,
    /// Bytes of chip RAM.
    pub chip_ram: u32,
    /// Bytes of fast RAM.
    pub fast_ram: u32,
}

impl Record {
    fn seconds_before(&self, os: &Context, time: u64) -> f64 {
        time.saturating_sub(self.time) as f64 / os.hardware.colour_clock() as f64
    }

    /// Whether the program has written only a short message, which ends with a line about this.
    fn was_complained_of(&self) -> bool {
        let text = latin1::decode(&self.written);
        let last = text.lines().rfind(|line| !line.trim().is_empty());
        self.written.len() < MAX_COMPLAINT_LEN && last.is_some_and(|line| self.shortfall.is_mentioned_in(line))
    }

    fn shows_no_progress(&self) -> bool {
        self.was_fatal || self.written.is_empty() && !self.has_read || self.was_complained_of()
    }

    fn made_program_give_up(&self, os: &Context, return_code: i32) -> bool {
        let age = self.seconds_before(os, os.now());
        // Looking for a volume that may not be there is too usual for a quiet end to say anything.
        let ended_quietly =
            age <= AT_ONCE && self.written.is_empty() && !matches!(self.shortfall, Shortfall::Volume(_));
        ended_quietly || age <= RECENTLY && (return_code != 0 || self.was_complained_of())
    }
}

/// Settles the running task's shortfalls: each was either fatal or of no account.
pub fn program_ended(os: &mut Context, return_code: i32) {
    let (task, mut records) = (os.this_task(), std::mem::take(&mut os.state.shortfalls.records));
    records.retain_mut(|record| {
        record.was_fatal |= record.task == task && record.made_program_give_up(os, return_code);
        record.was_fatal || record.task != task
    });
    os.state.shortfalls.records = records;
    os.state.shortfalls.last_end = os.now();
}

pub fn blame(os: &Context, ending: Ending) -> Option<Blame> {
    let state = &os.state.shortfalls;
    let is_to_blame = |record: &&Record| match ending {
        Ending::Finished => record.was_fatal && record.seconds_before(os, state.last_end) <= 2.0 * RECENTLY,
        Ending::Crashed => record.seconds_before(os, os.now()) <= RECENTLY,
        Ending::Stopped { blank_for } => has_stalled(os, record, blank_for),
    };
    let shortfalls: Vec<_> = state.records.iter().filter(is_to_blame).map(|record| record.shortfall.clone()).collect();
    (!shortfalls.is_empty()).then_some(Blame {
        shortfalls,
        chip_ram: os.hardware.chip_ram,
        fast_ram: os.hardware.fast_ram,
    })
}

fn has_stalled(os: &Context, record: &Record, blank_for: Option<f64>) -> bool {
    let age =
        os.now().saturating_sub(record.first_time.unwrap_or(record.time)) as f64 / os.hardware.colour_clock() as f64;
    let is_idle = |task: Ptr<Task>| record.was_fatal || record.was_complained_of() || os.get(task.state()) == TS_WAIT;
    let shows_nothing = match blank_for {
        Some(seconds) => age - seconds <= PICTURE_OUTLASTS,
        None => is_idle(record.task) && shows_bare_workbench(os),
    };
    shows_nothing && age >= MIN_STALL_SECONDS && record.shows_no_progress() && os.get(DMACONR) & DMAF_AUDIO == 0
}

/// Whether the Workbench screen is in front, with no window that listens to the user.
fn shows_bare_workbench(os: &Context) -> bool {
    let intuition = os.base(&INTUITION).cast::<IntuitionBase>();
    let screen = os.get(intuition.first_screen());
    let is_shown = os.get(os.base(&GRAPHICS).cast::<GfxBase>().acti_view()) == intuition.view_lord();
    let is_deaf = |window: &Ptr<Window>| os.get(window.idcmp_flags()) == 0;
    is_shown
        && !screen.is_null()
        && os.get(screen.flags()) & SCREENTYPE == WBENCHSCREEN
        && chain(os, os.get(screen.first_window()), Window::next).is_ok_and(|all| all.iter().all(is_deaf))
}
