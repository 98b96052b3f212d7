//! When the words that a picture is drawn in were shown, or copied away to be shown. That is where one picture ends
//! and the next begins, however many frames each takes to draw.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use spellbound_amiga::custom::{BPL1PTH, BPL8PTL};
use spellbound_emu::{Access, Agent, DmaTrace, Happening, Watch};

use super::writer::Writer;
use crate::blits::CallSites;
use crate::{Past, PastError};

/// How the contents of a word reach the screen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// The display fetches it.
    Display,
    /// A blit copies it. The blit is known by the instruction that starts it, and by its `BLTCON0`.
    Blit(u32, u16),
    /// The CPU or the built-in OS copies it.
    Cpu,
}

impl Route {
    pub fn of_copier(copier: &Writer) -> Self {
        copier.blit.as_ref().map_or(Self::Cpu, |started| Self::Blit(started.place.address, started.blit.bltcon0))
    }
}

/// For each word, the times at which it was read on its route to the screen, in order, and who read it unless the
/// display did.
#[derive(Default)]
pub struct DisplayReads(BTreeMap<u32, Vec<(u64, Option<Agent>)>>);

/// A frame's writes to the bitplane pointers, and the time of the first.
#[derive(Default)]
struct Pointers {
    writes: Vec<(u32, u32)>,
    time: u64,
}

impl DisplayReads {
    pub fn of(past: &mut Past, frames: Range<u64>, words: &BTreeSet<(u32, Route)>) -> Result<Self, PastError> {
        let has = |wanted: fn(&Route) -> bool| words.iter().any(|(_, route)| wanted(route));
        let mut watch = Watch::default();
        watch.register_writes = has(|route| *route == Route::Display);
        watch.cpu_reads = has(|route| *route == Route::Cpu);
        watch.blits = has(|route| matches!(route, Route::Blit(..)));
        watch.blitter_reads = watch.blits;
        let (mut display_reads, mut displays) = (Self::default(), BTreeMap::<u64, Pointers>::new());
        let (mut call_sites, mut blits, mut taken) = (CallSites::default(), BTreeMap::new(), Vec::new());
        past.watch(frames, watch, |machine, step, frame| {
            taken.extend(machine.take_activity());
            for activity in taken.drain(..) {
                match activity.what {
                    Happening::BlitStarted(blit) => {
                        let place = call_sites.place(machine, step, blit.by);
                        blits.insert(blit.id, Route::Blit(place.address, blit.bltcon0));
                    }
                    Happening::BlitEnded(id) => blits = blits.split_off(&id),
                    Happening::Read(Access { by, address, size, .. }) => {
                        let route = if let Agent::Blitter(id) = by { blits.get(&id) } else { Some(&Route::Cpu) };
                        let read = (address & !1..address + u32::from(size)).step_by(2);
                        for word in read.filter(|&word| route.is_some_and(|&it| words.contains(&(word, it)))) {
                            display_reads.0.entry(word).or_default().push((activity.time, Some(by)));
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
        // A DMA trace is slow, and frames with the same pointers show the same words.
        let mut traced = BTreeMap::new();
        for (frame, Pointers { writes, time }) in displays {
            let (then, fetches) = match traced.entry(writes) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => match super::trace_frame(past, frame) {
                    Err(PastError::TooEarly(_)) => continue,
                    trace => new.insert((time, fetches(&trace?, words))),
                },
            };
            for (&word, &fetched) in fetches.iter() {
                display_reads.0.entry(word).or_default().push((fetched + time - *then, None));
            }
        }
        display_reads.0.values_mut().for_each(|times| times.sort_by_key(|&(time, _)| time));
        Ok(display_reads)
    }

    /// Whether a word was shown between two writes. Reads by the second writer do not count: it reads to draw.
    pub fn was_shown(&self, word: u32, times: Range<u64>, writer: Agent) -> bool {
        let all = self.0.get(&word).map_or(&[][..], Vec::as_slice);
        let later = &all[all.partition_point(|&(time, _)| time < times.start)..];
        later.iter().take_while(|&&(time, _)| time < times.end).any(|&(_, reader)| reader != Some(writer))
    }
}

/// When a frame's display fetched each of these words.
fn fetches(trace: &DmaTrace, words: &BTreeSet<(u32, Route)>) -> BTreeMap<u32, u64> {
    /// A word spans at least so many pixels of a frame, in superhires.
    const PIXELS: usize = 8;
    let (width, height) = trace.size();
    let pixels = (0..height).flat_map(|y| (0..width).step_by(PIXELS).filter_map(move |x| trace.pixel(x, y)));
    let bits = pixels.flat_map(|pixel| (0..trace.depth(pixel)).filter_map(move |plane| trace.plane_bit(pixel, plane)));
    bits.filter(|bit| words.contains(&(bit.address, Route::Display))).map(|bit| (bit.address, bit.time)).collect()
}
