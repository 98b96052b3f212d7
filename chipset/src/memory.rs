//! A large array that remembers which of its pages have been written, so that going back to a copy is quick.

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

/// Cells in a page.
const PAGE: usize = 1024;

/// RAM, or a picture. Between two copies with a [baseline](Memory::mark_clean) in common, `clone_from` copies only the
/// pages that either has written since.
#[derive(Debug)]
pub struct Memory<T> {
    cells: Box<[T]>,
    dirty: Box<[bool]>,
    /// Identifies the contents at the last [`Memory::mark_clean`]. Nothing that the guest can see depends on it.
    baseline: u64,
}

impl<T: Copy + Default> Memory<T> {
    /// This many cells, all zero.
    pub fn new(cells: usize) -> Self {
        Self::of(vec![T::default(); cells])
    }

    fn of(cells: Vec<T>) -> Self {
        Self { dirty: vec![false; cells.len().div_ceil(PAGE)].into(), cells: cells.into(), baseline: new_baseline() }
    }

    /// Makes the present contents the baseline, with no page dirty.
    pub fn mark_clean(&mut self) {
        self.dirty.fill(false);
        self.baseline = new_baseline();
    }

    /// Writes one cell.
    #[inline(always)]
    pub fn set(&mut self, index: usize, value: T) {
        self.cells[index] = value;
        self.dirty[index / PAGE] = true;
    }

    /// Some cells, to be written.
    #[inline(always)]
    pub fn range_mut(&mut self, range: Range<usize>) -> &mut [T] {
        let mut page = range.start / PAGE;
        while page * PAGE < range.end {
            self.dirty[page] = true;
            page += 1;
        }
        &mut self.cells[range]
    }
}

fn new_baseline() -> u64 {
    static BASELINES: AtomicU64 = AtomicU64::new(0);
    BASELINES.fetch_add(1, Ordering::Relaxed)
}

impl<T> Deref for Memory<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.cells
    }
}

impl<T: PartialEq> PartialEq for Memory<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
    }
}

impl<T: Copy> Clone for Memory<T> {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), dirty: self.dirty.clone(), baseline: self.baseline }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.baseline != source.baseline {
            self.cells.clone_from(&source.cells);
        } else {
            // Nearly all pages are unwritten, and a whole group of flags is tested at once.
            const GROUP: usize = 64;
            let any = |flags: &[bool]| flags.iter().fold(false, |any, &flag| any | flag);
            for (group, (ours, theirs)) in self.dirty.chunks(GROUP).zip(source.dirty.chunks(GROUP)).enumerate() {
                if !(any(ours) | any(theirs)) {
                    continue;
                }
                for page in (0..ours.len()).filter(|&page| ours[page] | theirs[page]) {
                    let start = (group * GROUP + page) * PAGE;
                    let cells = start..source.cells.len().min(start + PAGE);
                    self.cells[cells.clone()].copy_from_slice(&source.cells[cells]);
                }
            }
        }
        self.dirty.clone_from(&source.dirty);
        self.baseline = source.baseline;
    }
}

/// Stored as big-endian bytes.
macro_rules! stored_as_bytes {
    ($($cell:ty),*) => {$(
        impl Serialize for Memory<$cell> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let cells: Vec<_> = self.iter().map(|cell| cell.to_be_bytes()).collect();
                serializer.serialize_bytes(cells.as_flattened())
            }
        }

        impl<'de> Deserialize<'de> for Memory<$cell> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let bytes = ByteBuf::deserialize(deserializer)?;
                Ok(Self::of(bytes.as_chunks().0.iter().map(|&cell| <$cell>::from_be_bytes(cell)).collect()))
            }
        }
    )*};
}
stored_as_bytes!(u16, u32);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_agree_however_they_were_marked_and_written() {
        let mut rng = fastrand::Rng::with_seed(1);
        const CELLS: usize = 70 * PAGE + 5;
        let mut memories: [Memory<u16>; 3] = std::array::from_fn(|_| Memory::new(CELLS));
        let mut models = [(); 3].map(|()| vec![0; CELLS]);
        for _ in 0..2000 {
            let (one, at, value) = (rng.usize(..3), rng.usize(..CELLS), rng.u16(..));
            match rng.u8(..8) {
                0 => memories[one].mark_clean(),
                1..=3 => {
                    let other = (one + rng.usize(1..3)) % 3;
                    let [to, from] = memories.get_disjoint_mut([one, other]).unwrap();
                    to.clone_from(from);
                    models[one] = models[other].clone();
                }
                4 => {
                    let cells = at..CELLS.min(at + rng.usize(..3 * PAGE));
                    memories[one].range_mut(cells.clone()).fill(value);
                    models[one][cells].fill(value);
                }
                _ => {
                    memories[one].set(at, value);
                    models[one][at] = value;
                }
            }
            assert!(*memories[one] == *models[one]);
        }
    }
}
