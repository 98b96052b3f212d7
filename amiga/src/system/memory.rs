//! The regions of exec's memory list.

use std::ops::Range;

use super::view::View;
use crate::exec::{MemChunk, MemHeader};
use crate::ptr::ADDRESS_MASK;
use crate::{GuestMemory, Layout};

const MAX_CHUNKS: usize = 100_000;

/// A `MemHeader`.
pub type Region<'a> = View<'a, MemHeader>;

impl Region<'_> {
    /// The memory that it manages.
    pub fn extent(self) -> Range<u32> {
        let [lower, upper] = [MemHeader::lower, MemHeader::upper].map(|bound| self.get(bound).min(ADDRESS_MASK + 1));
        lower..upper.max(lower)
    }

    /// In order of address. The walk ends at a chunk that is out of order or outside the region.
    pub fn free_chunks(self) -> Vec<Range<u32>> {
        let (memory, extent, mut chunks) = (&self.memory, self.extent(), Vec::new());
        let (mut chunk, mut floor) = (self.get(MemHeader::first), extent.start);
        while !chunk.is_null() && (floor..extent.end).contains(&chunk.address()) && chunks.len() < MAX_CHUNKS {
            floor = chunk.address().saturating_add(memory.get(chunk.bytes()).max(MemChunk::SIZE)).min(extent.end);
            chunks.push(chunk.address()..floor);
            chunk = memory.get(chunk.next());
        }
        chunks
    }
}
