//! The free list of one `MemHeader`: chunks in order of address, each a multiple of eight bytes.

use spellbound_amiga::exec::{MemChunk, MemHeader};

use super::lists::CLOCKS_PER_LINK;
use crate::prelude::*;

const GRAIN: u32 = MemChunk::SIZE;

/// A free chunk, and the pointer that leads to it.
#[derive(Clone, Copy)]
struct Chunk {
    link: Ptr<Ptr<MemChunk>>,
    start: u32,
    end: u32,
}

impl Chunk {
    fn header(self) -> Ptr<MemChunk> {
        Ptr::at(self.start)
    }
}

pub fn round_up(size: u32) -> Option<u32> {
    size.checked_next_multiple_of(GRAIN)
}

/// The bounds of a block, rounded outwards to multiples of eight bytes.
fn rounded_bounds(block: Ptr, size: u32) -> Option<(u32, u32)> {
    Some((block.address() & !(GRAIN - 1), round_up(block.address().checked_add(size)?)?))
}

/// Makes all of `lower..upper` free.
pub fn init(os: &mut Context, header: Ptr<MemHeader>, lower: u32, upper: u32) {
    let chunk = Ptr::<MemChunk>::at(lower);
    os.set(chunk.next(), Ptr::NULL);
    os.set(chunk.bytes(), upper.wrapping_sub(lower));
    os.set(header.first(), chunk);
    os.set(header.lower(), lower);
    os.set(header.upper(), upper);
    os.set(header.free(), upper.wrapping_sub(lower));
}

pub fn contains(os: &Context, header: Ptr<MemHeader>, address: Ptr) -> bool {
    (os.get(header.lower())..os.get(header.upper())).contains(&address.address())
}

fn chunks(os: &Context, header: Ptr<MemHeader>) -> Result<Vec<Chunk>> {
    // A program that builds a header for Allocate need not fill in its bounds.
    let upper = Some(os.get(header.upper())).filter(|&upper| upper != 0).unwrap_or(u32::MAX);
    let (mut chunks, mut link, mut floor) = (Vec::new(), header.first(), 0);
    while let Some(chunk) = os.get(link).non_null() {
        let (start, bytes) = (chunk.address(), os.get(chunk.bytes()));
        match start.checked_add(bytes) {
            Some(end) if start >= floor && bytes >= GRAIN && end <= upper && start % 2 == 0 => {
                chunks.push(Chunk { link, start, end });
                (link, floor) = (chunk.next(), end);
            }
            _ => {
                let damaged = if start >= floor && start < upper { chunk } else { link.cast() };
                return Err(Fault::misuse(format!(
                    "corrupt memory list (alert $81000005): free memory at {damaged:?} was overwritten"
                )));
            }
        }
    }
    os.charge(chunks.len() as u32 * CLOCKS_PER_LINK);
    Ok(chunks)
}

pub fn largest(os: &Context, header: Ptr<MemHeader>) -> Result<u32> {
    Ok(chunks(os, header)?.iter().map(|chunk| chunk.end - chunk.start).max().unwrap_or(0))
}

pub fn free_ranges(os: &Context, header: Ptr<MemHeader>) -> Result<Vec<std::ops::Range<u32>>> {
    Ok(chunks(os, header)?.iter().map(|chunk| chunk.start..chunk.end).collect())
}

/// Takes `start..end` out of a chunk.
fn carve(os: &mut Context, header: Ptr<MemHeader>, chunk: Chunk, start: u32, end: u32) -> Ptr {
    let mut next = os.get(chunk.header().next());
    if end < chunk.end {
        let rest = Ptr::<MemChunk>::at(end);
        os.set(rest.next(), next);
        os.set(rest.bytes(), chunk.end - end);
        next = rest;
    }
    if chunk.start < start {
        os.set(chunk.header().next(), next);
        os.set(chunk.header().bytes(), start - chunk.start);
    } else {
        os.set(chunk.link, next);
    }
    os.add(header.free(), start.wrapping_sub(end) as i32);
    Ptr::at(start)
}

/// Takes the lowest block that fits, or the highest.
pub fn allocate(os: &mut Context, header: Ptr<MemHeader>, size: u32, from_top: bool) -> Result<Option<Ptr>> {
    let Some(size) = round_up(size).filter(|&size| size != 0) else { return Ok(None) };
    let mut fitting = chunks(os, header)?.into_iter().filter(|chunk| chunk.end - chunk.start >= size);
    Ok(match from_top {
        true => fitting.next_back().map(|chunk| carve(os, header, chunk, chunk.end - size, chunk.end)),
        false => fitting.next().map(|chunk| carve(os, header, chunk, chunk.start, chunk.start + size)),
    })
}

pub fn allocate_at(os: &mut Context, header: Ptr<MemHeader>, block: Ptr, size: u32) -> Result<Option<Ptr>> {
    let Some((start, end)) = rounded_bounds(block, size).filter(|_| size != 0) else { return Ok(None) };
    let chunk = chunks(os, header)?.into_iter().find(|chunk| chunk.start <= start && end <= chunk.end);
    Ok(chunk.map(|chunk| carve(os, header, chunk, start, end)))
}

pub fn deallocate(os: &mut Context, header: Ptr<MemHeader>, block: Ptr, size: u32) -> Result<()> {
    if size == 0 {
        return Ok(());
    }
    let upper = os.get(header.upper());
    let Some((start, end)) = rounded_bounds(block, size).filter(|&(_, end)| upper == 0 || end <= upper) else {
        return Err(not_memory(block, size));
    };
    let chunks = chunks(os, header)?;
    let (below, above) = chunks.split_at(chunks.partition_point(|chunk| chunk.start < start));
    let (below, above) = (below.last(), above.first());
    if below.is_some_and(|chunk| chunk.end > start) || above.is_some_and(|chunk| chunk.start < end) {
        return Err(Fault::misuse(format!(
            "memory freed twice (alert $01000009): some of the {size} bytes at {block:?} are free already"
        )));
    }

    let (next, merged_end) = match above {
        Some(chunk) if chunk.start == end => (os.get(chunk.header().next()), chunk.end),
        _ => (above.map(|chunk| chunk.header()).unwrap_or_default(), end),
    };
    let merged = match below {
        Some(chunk) if chunk.end == start => chunk.header(),
        _ => {
            os.set(below.map_or(header.first(), |chunk| chunk.header().next()), Ptr::at(start));
            Ptr::at(start)
        }
    };
    os.set(merged.next(), next);
    os.set(merged.bytes(), merged_end - merged.address());
    os.add(header.free(), (end - start) as i32);
    Ok(())
}

pub fn not_memory(block: Ptr, size: u32) -> Fault {
    Fault::misuse(format!("bad free (alert $0100000f): the {size} bytes at {block:?} were not allocated"))
}
