//! What a search finds: for each bit, the chain of writes that led to its value.

use std::collections::BTreeMap;

use spellbound_emu::{Agent, BeamPosition};

use super::bit::How;
use super::write_log::{Write, WriteLog};
use super::writer::Writer;

/// An index that stands for no link.
const NONE: u32 = u32::MAX;

/// One write in a chain.
#[derive(Clone, Copy)]
pub struct Link {
    /// An index into [`WriteChains::writers`].
    pub writer: u32,
    pub how: How,
    pub address: u32,
    pub bit: u8,
    pub beam: BeamPosition,
    /// The colour clock at which the next writer, or the display, read the bit from this address.
    pub until: u64,
}

/// A chain for each bit that was searched for. A frame has a million bits, so the chains are linked lists in one
/// vector.
pub struct WriteChains {
    pub writers: Vec<Writer>,
    /// The index of each chain's first link, which is its latest write, and of its last.
    ends: Vec<[u32; 2]>,
    /// Each link comes with the index of the next in its chain.
    links: Vec<(Link, u32)>,
    /// Indices into `writers`, by a blit's number, or by a frame and the address of an instruction.
    writer_indices: BTreeMap<(u64, Option<u32>), u32>,
}

impl WriteChains {
    /// Makes so many empty chains.
    pub fn new(count: usize) -> Self {
        Self { writers: Vec::new(), ends: vec![[NONE; 2]; count], links: Vec::new(), writer_indices: BTreeMap::new() }
    }

    /// The writes behind one bit, latest first.
    pub fn links(&self, chain: usize) -> impl Iterator<Item = &Link> + Clone {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(self.ends[chain][0]), move |&&(_, next)| link(next)).map(|(link, _)| link)
    }

    pub fn is_empty(&self, chain: usize) -> bool {
        self.ends[chain][0] == NONE
    }

    /// Adds an earlier write to a chain.
    pub fn push(&mut self, chain: usize, link: Link) {
        let ([first, last], index) = (&mut self.ends[chain], self.links.len() as u32);
        self.links.push((link, NONE));
        match std::mem::replace(last, index) {
            NONE => *first = index,
            last => self.links[last as usize].1 = index,
        }
    }

    pub fn writer(&self, link: &Link) -> &Writer {
        &self.writers[link.writer as usize]
    }

    /// The write by which a blit drew a bit. It is the earliest write of a blit that only copies have followed.
    pub fn drawing(&self, chain: usize) -> Option<&Link> {
        let copies = self.links(chain).take_while(|link| link.how == How::Copied).count();
        self.links(chain).take(copies + 1).filter(|link| self.writer(link).blit_id().is_some()).last()
    }

    /// The index of a write's writer, which is added if it is new.
    pub fn writer_index(&mut self, log: &WriteLog, write: &Write) -> u32 {
        let key = match write.by {
            Agent::Blitter(id) => (id, None),
            _ => (write.frame, Some(write.place.as_ref().map_or(NONE, |place| place.address))),
        };
        *self.writer_indices.entry(key).or_insert_with(|| {
            let blit = log.blits.get(&key.0).filter(|_| key.1.is_none()).map(|traced| traced.started.clone());
            let (frame, place) =
                blit.as_ref().map_or((write.frame, write.place.clone()), |it| (it.frame, Some(it.place.clone())));
            self.writers.push(Writer { by: write.by, frame, place, blit });
            self.writers.len() as u32 - 1
        })
    }
}
