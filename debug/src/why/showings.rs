//! When the words that a picture is drawn in were shown, or copied away to be shown. That is where one picture ends
//! and the next begins, however many frames each takes to draw.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use spellbound_emu::registers::{BPL1PTH, BPL8PTL};
use spellbound_emu::{Access, Agent, DmaTrace, Happening, Watch};

use super::trace::Writer;
use crate::blits::Starters;
use crate::{Past, PastError};

/// How the contents of a word reach the screen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlet {
    /// The display fetches it.
    Display,
    /// A blit copies it, which this instruction starts with this `BLTCON0`.
    Blit(u32, u16),
    /// The CPU or the built-in OS copies it.
    Cpu,
}

impl Outlet {
    pub fn of_copier(copier: &Writer) -> Self {
        copier.blit.as_ref().map_or(Self::Cpu, |started| Self::Blit(started.place.address, started.blit.bltcon0))
    }
}

/// For each word, the times at which it was read for its outlet, in order, and who read it unless the display did.
#[derive(Default)]
pub struct Showings(BTreeMap<u32, Vec<(u64, Option<Agent>)>>);

/// A frame's writes to the bitplane pointers, and the time of the first.
#[derive(Default)]
struct Pointers {
    writes: Vec<(u32, u32)>,
    time: u64,
}

impl Showings {
    pub fn of(past: &mut Past, frames: Range<u64>, words: &BTreeSet<(u32, Outlet)>) -> Result<Self, PastError> {
        let has = |wanted: fn(&Outlet) -> bool| words.iter().any(|(_, outlet)| wanted(outlet));
        let mut watch = Watch::default();
        watch.register_writes = has(|outlet| *outlet == Outlet::Display);
        watch.cpu_reads = has(|outlet| *outlet == Outlet::Cpu);
        watch.blits = has(|outlet| matches!(outlet, Outlet::Blit(..)));
        watch.blitter_reads = watch.blits;
        let (mut showings, mut displays) = (Self::default(), BTreeMap::<u64, Pointers>::new());
        let (mut starters, mut blits, mut taken) = (Starters::default(), BTreeMap::new(), Vec::new());
        past.watch(frames, watch, |machine, step, frame| {
            taken.extend(machine.take_activity());
            for activity in taken.drain(..) {
                match activity.what {
                    Happening::BlitStarted(blit) => {
                        let place = starters.place(machine, step, blit.by);
                        blits.insert(blit.id, Outlet::Blit(place.address, blit.bltcon0));
                    }
                    Happening::BlitEnded(id) => blits = blits.split_off(&id),
                    Happening::Read(Access { by, address, size, .. }) => {
                        let outlet = if let Agent::Blitter(id) = by { blits.get(&id) } else { Some(&Outlet::Cpu) };
                        let read = (address & !1..address + u32::from(size)).step_by(2);
                        for word in read.filter(|&word| outlet.is_some_and(|&it| words.contains(&(word, it)))) {
                            showings.0.entry(word).or_default().push((activity.time, Some(by)));
                        }
                    }
                    Happening::RegisterWrite(write) if (BPL1PTH..=BPL8PTL).contains(&(write.address as u16)) => {
                        let first = || Pointers { time: activity.time, ..Pointers::default() };
                        displays.entry(frame).or_insert_with(first).writes.push((write.address, write.value));
                    }
                    _ => {}
                }
            }
        })?;
        // A survey is slow, and frames with the same pointers show the same words.
        let mut surveyed = BTreeMap::new();
        for (frame, Pointers { writes, time }) in displays {
            let (then, fetches) = match surveyed.entry(writes) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => match super::survey(past, frame) {
                    Err(PastError::TooEarly(_)) => continue,
                    survey => new.insert((time, fetches(&survey?, words))),
                },
            };
            for (&word, &fetched) in fetches.iter() {
                showings.0.entry(word).or_default().push((fetched + time - *then, None));
            }
        }
        showings.0.values_mut().for_each(|times| times.sort_by_key(|&(time, _)| time));
        Ok(showings)
    }

    /// Whether a word was shown between two writes. What the second writer itself reads, it reads in order to draw.
    pub fn has_any(&self, word: u32, times: Range<u64>, writer: Agent) -> bool {
        let all = self.0.get(&word).map_or(&[][..], Vec::as_slice);
        let later = &all[all.partition_point(|&(time, _)| time < times.start)..];
        later.iter().take_while(|&&(time, _)| time < times.end).any(|&(_, reader)| reader != Some(writer))
    }
}

/// When a frame's display fetched each of these words.
fn fetches(survey: &DmaTrace, words: &BTreeSet<(u32, Outlet)>) -> BTreeMap<u32, u64> {
    /// A word spans at least so many pixels of a frame, in superhires.
    const PIXELS: usize = 8;
    let (width, height) = survey.size();
    let dots = (0..height).flat_map(|y| (0..width).step_by(PIXELS).filter_map(move |x| survey.pixel(x, y)));
    let bits = dots.flat_map(|dot| (0..survey.depth(dot)).filter_map(move |plane| survey.plane_bit(dot, plane)));
    bits.filter(|bit| words.contains(&(bit.address, Outlet::Display))).map(|bit| (bit.address, bit.time)).collect()
}
