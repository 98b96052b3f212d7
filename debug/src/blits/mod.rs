//! The blit log: every blit, with the code that started it. docs/reference/blits.md describes it.

mod decode;
mod starters;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use spellbound_emu::{Activity, Agent, BeamPosition, Blit, Happening, Machine, Step, Watch};

pub(crate) use decode::{DESCENDING, FILL, line_dots, uses};
pub use decode::{LineEnds, channels, formula};
pub(crate) use starters::Starters;
pub use starters::{LibraryCall, Place};

/// A blit, at the write that starts it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Started {
    /// Its number and registers.
    pub blit: Blit,
    /// The frame.
    pub frame: u64,
    /// Where the beam was.
    pub beam: BeamPosition,
    /// Colour clocks since power-on.
    pub time: u64,
    /// The instruction, the Copper's included, or the function of the built-in OS.
    pub place: Arc<Place>,
    /// The call that led there, if that is inside a library.
    pub call: Option<Arc<LibraryCall>>,
}

/// The end of a blit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ended {
    /// The frame.
    pub frame: u64,
    /// Where the beam was.
    pub beam: BeamPosition,
    /// The slots since its start.
    pub slots: u64,
    /// Those that it waited in, for another channel, for the CPU or for its DMA to be switched on.
    pub lost: u64,
}

/// One entry of the log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Logged {
    /// How it started.
    pub started: Started,
    /// There is none if another blit or a reset cut it short, or if the run ended first.
    pub ended: Option<Ended>,
    /// If data is kept: every word that it read or wrote, as it was before.
    pub before: BTreeMap<u32, u16>,
    /// If data is kept: every word that it wrote, as it left it.
    pub after: BTreeMap<u32, u16>,
}

/// Turns what a machine observes into entries. It holds only the blits that have yet to end.
#[derive(Default)]
pub struct BlitLog {
    starters: Starters,
    open: VecDeque<Logged>,
    activity: Vec<Activity>,
}

impl BlitLog {
    /// What the machine must observe, for entries with their data or without.
    pub fn watch(data: bool) -> Watch {
        let mut watch = Watch::default();
        (watch.blits, watch.blitter_reads, watch.dma_writes) = (true, data, data);
        watch
    }

    /// Call after each step or advance in this frame. Entries come out in order.
    pub fn note(&mut self, machine: &mut Machine, step: &Step, frame: u64, mut emit: impl FnMut(Logged)) {
        let mut taken = std::mem::take(&mut self.activity);
        taken.extend(machine.take_activity());
        for activity in taken.drain(..) {
            match activity.what {
                Happening::BlitStarted(blit) => {
                    // The blit before may still end in the slots that a start takes, but the one before that cannot.
                    self.open.drain(..self.open.len().saturating_sub(1)).for_each(&mut emit);
                    let started = self.starters.started(machine, step, frame, &activity, blit);
                    self.open.push_back(Logged {
                        started,
                        ended: None,
                        before: BTreeMap::new(),
                        after: BTreeMap::new(),
                    });
                }
                Happening::BlitEnded(id) => {
                    while let Some(mut entry) = self.open.pop_front_if(|entry| entry.started.blit.id <= id) {
                        let slots = activity.time - entry.started.time;
                        let lost = slots.saturating_sub(entry.started.blit.slots().0);
                        entry.ended =
                            (entry.started.blit.id == id).then_some(Ended { frame, beam: activity.beam, slots, lost });
                        emit(entry);
                    }
                }
                Happening::Read(access) | Happening::Write(access) => {
                    let is_its = |entry: &&mut Logged| access.by == Agent::Blitter(entry.started.blit.id);
                    let Some(entry) = self.open.iter_mut().find(is_its) else { continue };
                    entry.before.entry(access.address).or_insert(access.old as u16);
                    if let Happening::Write(_) = activity.what {
                        entry.after.insert(access.address, access.value as u16);
                    }
                }
                _ => {}
            }
        }
        self.activity = taken;
    }

    /// The number of the first blit that has started and has not come out.
    pub fn first_open(&self) -> Option<u64> {
        self.open.front().map(|entry| entry.started.blit.id)
    }

    /// The blits that have not ended.
    pub fn finish(self) -> impl Iterator<Item = Logged> {
        self.open.into_iter()
    }
}
