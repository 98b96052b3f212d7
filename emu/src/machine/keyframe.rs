//! Snapshots that are small enough to keep by the hundred.

use std::sync::Arc;

use spellbound_chipset::Memory;

use super::Machine;

/// A page is the unit that keyframes share. Pictures are cut into pages too: blocks of one size take each other's place
/// in the heap, where blocks of many sizes left nearly as much again in gaps.
const PAGE_BYTES: usize = 4096;
/// About how many bytes a machine takes besides its RAM and its pictures.
const SHELL_SIZE: usize = 128 << 10;
/// A colour has 24 bits, which leaves a byte for the length of its run.
const COLOUR_BITS: u32 = 24;
const MAX_RUN: usize = 256;
/// A long run is measured in blocks of this many pixels.
const BLOCK: usize = 8;

/// A machine as it was. Its pictures are run-length encoded, and it shares the pages that have not changed with the
/// keyframe before it.
pub struct Keyframe {
    /// The machine without its RAM and its pictures.
    shell: Box<Machine>,
    ram: [Pages<u16>; 3],
    fields: [Pages<u32>; 3],
}

type Pages<T> = Vec<Arc<[T]>>;

impl Keyframe {
    /// See [`Machine::moment`].
    pub fn moment(&self) -> u64 {
        self.shell.moment()
    }

    /// See [`Machine::frames`].
    pub fn frames(&self) -> u64 {
        self.shell.frames()
    }

    /// About how many bytes it shares with no other keyframe, and so how many dropping it would free.
    pub fn unshared_size(&self) -> usize {
        SHELL_SIZE + self.ram.iter().map(unshared_size).chain(self.fields.iter().map(unshared_size)).sum::<usize>()
    }
}

impl Machine {
    /// A small snapshot, which shares what it can with an `earlier` one. The machine is left as it was.
    pub fn keyframe(&mut self, earlier: Option<&Keyframe>) -> Keyframe {
        let mut memories = Memories::empty();
        self.swap_memories(&mut memories);
        let keyframe = Keyframe {
            shell: Box::new(self.clone()),
            ram: std::array::from_fn(|bank| pages(&memories.ram[bank], earlier.map_or(&[], |it| &it.ram[bank]))),
            fields: std::array::from_fn(|n| pages(&runs(&memories.fields[n]), earlier.map_or(&[], |it| &it.fields[n]))),
        };
        self.swap_memories(&mut memories);
        keyframe
    }

    /// Becomes the machine of a keyframe.
    pub fn restore(&mut self, keyframe: &Keyframe) {
        let mut memories = Memories::empty();
        self.swap_memories(&mut memories);
        self.clone_from(&keyframe.shell);
        for (memory, pages) in memories.ram.iter_mut().zip(&keyframe.ram) {
            let words = cells(memory, pages.iter().map(|page| page.len()).sum());
            words.chunks_mut(PAGE_BYTES / 2).zip(pages).for_each(|(words, page)| words.copy_from_slice(page));
        }
        let length = |run: &u32| (run >> COLOUR_BITS) as usize + 1;
        for (memory, pages) in memories.fields.iter_mut().zip(&keyframe.fields) {
            let runs = || pages.iter().flat_map(|page| page.iter());
            let (pixels, mut at) = (cells(memory, runs().map(length).sum()), 0);
            for run in runs() {
                pixels[at..at + length(run)].fill(run & ((1 << COLOUR_BITS) - 1));
                at += length(run);
            }
        }
        self.swap_memories(&mut memories);
    }

    fn swap_memories(&mut self, other: &mut Memories) {
        let (ram, fields) = self.computer.board.memories();
        ram.into_iter().zip(&mut other.ram).for_each(|(ours, theirs)| std::mem::swap(ours, theirs));
        fields.into_iter().zip(&mut other.fields).for_each(|(ours, theirs)| std::mem::swap(ours, theirs));
    }
}

/// A machine's large arrays, while they are out of it.
struct Memories {
    ram: [Memory<u16>; 3],
    fields: [Memory<u32>; 3],
}

impl Memories {
    fn empty() -> Self {
        Self { ram: std::array::from_fn(|_| Memory::new(0)), fields: std::array::from_fn(|_| Memory::new(0)) }
    }
}

/// All of a memory that has been given this size, to be written.
fn cells<T: Copy + Default>(memory: &mut Memory<T>, count: usize) -> &mut [T] {
    if memory.len() != count {
        *memory = Memory::new(count);
    }
    memory.range_mut(0..count)
}

fn pages<T: Copy + Eq>(cells: &[T], earlier: &[Arc<[T]>]) -> Pages<T> {
    let page = |(number, cells): (usize, &[T])| match earlier.get(number) {
        Some(page) if **page == *cells => Arc::clone(page),
        _ => cells.into(),
    };
    cells.chunks(PAGE_BYTES / size_of::<T>()).enumerate().map(page).collect()
}

fn unshared_size<T>(pages: &Pages<T>) -> usize {
    let own = pages.iter().filter(|page| Arc::strong_count(page) == 1).map(|page| size_of_val(&**page));
    size_of_val(&pages[..]) + own.sum::<usize>()
}

fn runs(mut pixels: &[u32]) -> Vec<u32> {
    let mut runs = Vec::new();
    while let Some(&colour) = pixels.first() {
        let most = &pixels[..pixels.len().min(MAX_RUN)];
        let mut length = most.iter().take(BLOCK).take_while(|&&pixel| pixel == colour).count();
        if length == BLOCK {
            length = BLOCK * most.as_chunks().0.iter().take_while(|&block| *block == [colour; BLOCK]).count();
            length += most[length..].iter().take_while(|&&pixel| pixel == colour).count();
        }
        runs.push((length as u32 - 1) << COLOUR_BITS | colour & ((1 << COLOUR_BITS) - 1));
        pixels = &pixels[length..];
    }
    runs
}
