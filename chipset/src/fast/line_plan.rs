//! A line's bitplane fetches and free slots, found by running the sequencer ahead to the end of the line.

use crate::agnus::{Beam, Fetch, FetchSetup, Sequencer};

/// The slots in the longest line.
const SLOTS: usize = 228;

/// Everything that a plan depends on, and so its key in the cache.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PlanInputs {
    pub hpos: usize,
    pub line_length: usize,
    pub state: Sequencer,
    pub setup: FetchSetup,
}

/// The slots that neither a bitplane nor refresh has.
#[derive(Clone)]
pub(super) struct FreeSlots {
    /// For each slot, how far off the next free one is.
    pub waits: [u8; 256],
    /// For each slot, how many there are from it to the end of the line.
    pub left: [u8; 256],
    /// The free slots, indexed by their value of `left`.
    pub slots: [u8; 256],
}

pub(super) struct LinePlan {
    pub inputs: PlanInputs,
    /// The sequencer before each slot.
    pub states: [Sequencer; SLOTS + 1],
    pub free: FreeSlots,
    /// The fetches, with their slots.
    pub fetches: Vec<(u8, Fetch)>,
    /// The most fetches that one plane makes in one run, or `None` if a modulo comes between two of them.
    pub max_plane_fetches: Option<u32>,
}

impl Default for LinePlan {
    fn default() -> Self {
        Self {
            inputs: PlanInputs::default(),
            states: [Sequencer::default(); SLOTS + 1],
            free: FreeSlots { waits: [0; 256], left: [0; 256], slots: [0; 256] },
            fetches: Vec::new(),
            max_plane_fetches: Some(0),
        }
    }
}

impl LinePlan {
    pub fn new(inputs: PlanInputs, beam: &Beam) -> Self {
        let mut plan = Self { inputs, fetches: Vec::with_capacity(SLOTS), ..Self::default() };
        let (mut state, mut fetched) = (inputs.state, [false; SLOTS]);
        let (mut counts, mut ended, mut broken) = ([0; 8], [false; 8], false);
        for (hpos, fetched) in fetched.iter_mut().enumerate().skip(inputs.hpos) {
            plan.states[hpos] = state;
            if let Some(fetch) = state.step(hpos, &inputs.setup) {
                *fetched = true;
                plan.fetches.push((hpos as u8, fetch));
                let plane = usize::from(fetch.plane);
                counts[plane] += 1;
                broken |= ended[plane];
                ended[plane] = fetch.last;
            }
        }
        plan.states[SLOTS] = state;
        plan.max_plane_fetches = counts.into_iter().max().filter(|_| !broken);

        let (mut wait, mut left) = (0, 0);
        for hpos in (inputs.hpos..inputs.line_length).rev() {
            wait = if fetched[hpos] || beam.is_refresh(hpos) { wait + 1 } else { 0 };
            if wait == 0 {
                left += 1;
                plan.free.slots[usize::from(left)] = hpos as u8;
            }
            (plan.free.waits[hpos], plan.free.left[hpos]) = (wait, left);
        }
        plan
    }
}

/// Consecutive groups of fetches that are evenly spaced and add no modulo. A group has one fetch for each plane. The
/// last group of a run is never among them, since it may add the modulo.
#[derive(Clone, Copy)]
pub(crate) struct FetchGroups {
    /// How many fetches come before them.
    pub from: usize,
    pub count: usize,
    pub planes: usize,
    /// The slot in which the first ends, and the slots from one to the next.
    pub slot: u8,
    pub period: usize,
}

impl FetchGroups {
    /// Finds the groups among some fetches, which must all belong to one run.
    #[inline(always)]
    pub(super) fn among(fetches: &[(u8, Fetch)], setup: &FetchSetup) -> Option<Self> {
        let (planes, period) = (usize::from(setup.planes), usize::from(setup.period));
        if fetches.len() < 2 * planes {
            return None;
        }
        let from = (fetches.iter().position(|(_, fetch)| fetch.plane == 0)? + 1).checked_rem(planes)?;
        let count = ((fetches.len() - from) / planes).checked_sub(1).filter(|&count| count > 0)?;
        Some(Self { from, count, planes, slot: fetches[from + planes - 1].0, period })
    }
}
