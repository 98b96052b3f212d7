//! The 68020's instruction cache: 64 longs, direct-mapped by A7-A2 and tagged with A31-A8 and FC2.
//!
//! It never sees a write, so code that was changed in memory stays stale until CACR clears it.

use m68k::{CACR_CEI, CACR_CI, CACR_EI, CACR_FI, CpuCore};
use serde::{Deserialize, Serialize};

use super::pipe::word_of;

const ENTRIES: usize = 64;

// A tag is the long's address, with these in the two free bits.
const SUPERVISOR: u32 = 1;
/// In the key of every look-up while the cache is off, and in no valid tag.
const DISABLED: u32 = 2;
/// A bit of the index is flipped in the tag of an empty entry, so no address that leads there can match.
const EMPTY: u32 = 4;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Entry {
    tag: u32,
    value: u32,
}

impl Entry {
    fn empty(index: usize) -> Self {
        Self { tag: (index as u32) << 2 ^ EMPTY, value: 0 }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct InstructionCache {
    #[serde(with = "serde_big_array::BigArray")]
    entries: [Entry; ENTRIES],
    /// `DISABLED` or zero.
    disabled: u32,
    frozen: bool,
    /// Counts changes to the entries.
    generation: u64,
}

fn index(address: u32) -> usize {
    (address >> 2) as usize % ENTRIES
}

impl InstructionCache {
    pub fn new() -> Self {
        Self { entries: std::array::from_fn(Entry::empty), disabled: DISABLED, frozen: false, generation: 0 }
    }

    /// The low bits of the tags that a fetch in this privilege mode can hit.
    #[inline(always)]
    pub fn key(&self, supervisor: bool) -> u32 {
        self.disabled.max(if supervisor { SUPERVISOR } else { 0 })
    }

    /// The cached long that holds `address`.
    #[inline(always)]
    pub fn hit(&self, address: u32, key: u32) -> Option<u32> {
        let entry = self.entries[index(address)];
        (entry.tag == address & !3 | key).then_some(entry.value)
    }

    /// The word at `address`, whose long must be here.
    #[inline(always)]
    pub fn word(&self, address: u32) -> u16 {
        word_of(self.entries[index(address)].value, address)
    }

    /// Whether each long that misses is taken in.
    #[inline(always)]
    pub fn fills_on_miss(&self) -> bool {
        self.disabled == 0 && !self.frozen
    }

    #[inline(always)]
    pub fn fill(&mut self, address: u32, key: u32, value: u32) {
        self.replace(index(address), Entry { tag: address | key, value });
    }

    #[inline(always)]
    fn replace(&mut self, index: usize, entry: Entry) {
        self.entries[index] = entry;
        self.generation += 1;
    }

    /// Empties the entries whose addresses are `stale`.
    pub fn forget(&mut self, stale: impl Fn(u32) -> bool) {
        for index in 0..ENTRIES {
            if stale(self.entries[index].tag & !3) {
                self.replace(index, Entry::empty(index));
            }
        }
    }

    /// Acts on the core's last write to CACR.
    pub fn apply_cacr(&mut self, core: &mut CpuCore) {
        self.disabled = if core.cacr & CACR_EI == 0 { DISABLED } else { 0 };
        self.frozen = core.cacr & CACR_FI != 0;
        let commands = std::mem::take(&mut core.cacr_pending_ops);
        if commands & CACR_CI != 0 {
            *self =
                Self { disabled: self.disabled, frozen: self.frozen, generation: self.generation + 1, ..Self::new() };
        } else if commands & CACR_CEI != 0 {
            self.replace(index(core.caar), Entry::empty(index(core.caar)));
        }
    }

    /// A value that changes whenever the contents do.
    pub fn fingerprint(&self) -> u64 {
        self.generation
    }
}

/// The cache as one privilege mode sees it.
#[derive(Clone, Copy)]
pub struct CachedCode<'a> {
    cache: &'a InstructionCache,
    key: u32,
}

impl<'a> CachedCode<'a> {
    /// The cache must be enabled.
    #[inline(always)]
    pub fn new(cache: &'a InstructionCache, key: u32) -> Self {
        Self { cache, key }
    }

    /// A value that changes with the contents and with the mode.
    #[inline(always)]
    pub fn version(self) -> u64 {
        self.cache.generation << 1 | u64::from(self.key)
    }

    #[inline(always)]
    pub fn long(self, address: u32) -> Option<u32> {
        self.cache.hit(address, self.key)
    }

    /// The word at `address`, whose long must be here.
    #[inline(always)]
    pub fn word(self, address: u32) -> u16 {
        self.cache.word(address)
    }

    /// Whether a jump to this address would make no fetch and raise no address error.
    #[inline(always)]
    pub fn can_be_entered(self, target: u32) -> bool {
        target & 1 == 0 && self.long(target).is_some() && self.long(target.wrapping_add(4)).is_some()
    }
}
