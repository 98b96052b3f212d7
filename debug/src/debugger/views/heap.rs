//! Who owns each piece of memory.
//!
//! Exec's free lists say what is allocated. The built-in OS also knows who asked for each block. Under a ROM a block is
//! known only by the structures that lie in it.

use std::ops::Range;

use serde::Serialize;
use spellbound_amiga::system::{Exec, Region};
use spellbound_emu::{Allocation, Machine};

use crate::debugger::{Debugger, Host, Result};
use crate::peek::{ADDRESS_MASK, escaped};
use crate::symbols::Symbols;

/// A damaged list of regions may be a loop.
const MAX_REGIONS: usize = 16;

/// The memory of one of exec's `MemHeader`s.
#[derive(Clone, Debug, Serialize)]
pub struct MemoryRegion {
    /// Its name.
    pub name: String,
    /// Its addresses.
    #[serde(flatten)]
    pub range: Range<u32>,
    /// How many of its bytes are free.
    pub free: usize,
    /// What is not free, in order of address.
    pub blocks: Vec<MemoryBlock>,
}

/// An allocated block, or a run of them with the same owner and contents.
#[derive(Clone, Debug, Serialize)]
pub struct MemoryBlock {
    /// Its addresses.
    #[serde(flatten)]
    pub range: Range<u32>,
    /// How many blocks it is.
    pub count: usize,
    /// Who asked for it. Only the built-in OS records that.
    pub allocator: Option<Allocator>,
    /// The structures that lie in it.
    pub contents: Vec<Content>,
}

/// Who asked for a block of memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Allocator {
    /// The task that was running.
    pub task: OwningTask,
    /// The location of the calling instruction, if that was in a module.
    pub location: Option<String>,
    /// The nearest symbol to that instruction, if its module is still loaded.
    pub name: Option<String>,
}

/// The task that asked for a block of memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OwningTask {
    /// A task that still exists, by its name.
    Named(String),
    /// The OS itself.
    Os,
    /// A task that has ended, by the address that it had.
    Ended(u32),
}

/// A structure that lies in a block of memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "content", rename_all = "snake_case")]
pub enum Content {
    /// A hunk of a loaded file.
    Hunk {
        /// The file's name.
        module: String,
        /// The hunk's number, from 0.
        index: usize,
    },
    /// The base and jump table of a library, a device or a resource.
    LibraryBase {
        /// Its name.
        name: String,
    },
    /// A `Task` or `Process` structure, or its stack.
    Task {
        /// `task` or `process`.
        kind: &'static str,
        /// Its name.
        name: String,
        /// Whether this is the stack.
        is_stack: bool,
    },
}

/// Who owns an address.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum AddressOwner {
    /// It is in this block, whose `contents` are only those at the address itself.
    Allocated(MemoryBlock),
    /// It is free.
    Free,
    /// It is not in memory that exec hands out.
    Unmanaged,
}

impl<H: Host> Debugger<H> {
    /// The allocated memory, and who owns each block. Under a ROM, neighbouring blocks cannot be told apart.
    pub fn allocations(&self) -> Result<Vec<MemoryRegion>> {
        let heap = Heap::new(self.machine(), &self.symbols, self.exec()?);
        Ok(heap.exec.regions().take(MAX_REGIONS).map(|region| heap.region(region)).collect())
    }

    /// Who owns the memory at an address.
    pub fn owner(&self, address: u32) -> Result<AddressOwner> {
        let (heap, address) = (Heap::new(self.machine(), &self.symbols, self.exec()?), address & ADDRESS_MASK);
        let Some(region) = heap.exec.regions().find(|region| region.extent().contains(&address)) else {
            return Ok(AddressOwner::Unmanaged);
        };
        let block = heap.allocated(region).into_iter().find(|block| block.contains(&address));
        Ok(block.map_or(AddressOwner::Free, |block| AddressOwner::Allocated(heap.block(block, address..address + 1))))
    }
}

struct Heap<'a> {
    machine: &'a Machine,
    symbols: &'a Symbols,
    exec: Exec<'a>,
    /// The built-in OS's record of allocations, in order of address.
    recorded: Vec<Allocation>,
    contents: Vec<(Range<u32>, Content)>,
}

impl<'a> Heap<'a> {
    fn new(machine: &'a Machine, symbols: &'a Symbols, exec: Exec<'a>) -> Self {
        let mut contents = Vec::new();
        for module in machine.modules() {
            contents.extend(module.hunks.iter().enumerate().map(|(index, hunk)| {
                (hunk.address..hunk.address + hunk.size, Content::Hunk { module: escaped(&module.name), index })
            }));
        }
        contents.extend(exec.libraries().map(|it| (it.extent(), Content::LibraryBase { name: it.name() })));
        for task in exec.tasks() {
            let content = |is_stack| Content::Task { kind: task.kind(), name: task.name(), is_stack };
            contents.extend([(task.stack(), content(true)), (task.extent(), content(false))]);
        }
        Self { machine, symbols, exec, recorded: machine.allocations(), contents }
    }

    fn region(&self, region: Region) -> MemoryRegion {
        let mut blocks: Vec<_> = self.allocated(region).into_iter().map(|it| self.block(it.clone(), it)).collect();
        blocks.dedup_by(|next, run| {
            let joins = run.range.end == next.range.start
                && (&run.allocator, &run.contents) == (&next.allocator, &next.contents);
            if joins {
                (run.range.end, run.count) = (next.range.end, run.count + 1);
            }
            joins
        });
        let free = region.free_chunks().iter().map(Range::len).sum();
        MemoryRegion { name: region.name(), range: region.extent(), free, blocks }
    }

    /// What is not free, cut wherever a recorded block starts or ends.
    fn allocated(&self, region: Region) -> Vec<Range<u32>> {
        let (extent, free) = (region.extent(), region.free_chunks());
        let recorded = self.recorded.iter().flat_map(|it| [it.address, it.address.saturating_add(it.size)]);
        let mut edges: Vec<u32> = free.iter().flat_map(|chunk| [chunk.start, chunk.end]).collect();
        edges.extend(recorded.filter(|edge| extent.contains(edge)).chain([extent.start, extent.end]));
        edges.sort_unstable();
        edges.dedup();
        let is_free =
            |start: u32| free.get(free.partition_point(|it| it.end <= start)).is_some_and(|it| it.start <= start);
        edges.windows(2).filter(|pair| !is_free(pair[0])).map(|pair| pair[0]..pair[1]).collect()
    }

    /// A block, with the contents that lie in `part` of it.
    fn block(&self, range: Range<u32>, part: Range<u32>) -> MemoryBlock {
        let inside = self.contents.iter().filter(|(it, _)| it.start < part.end && part.start < it.end);
        let record = self.recorded[..self.recorded.partition_point(|it| it.address <= range.start)].last();
        let allocator = record.filter(|it| range.start - it.address < it.size).map(|it| self.allocator(it));
        MemoryBlock { range, count: 1, allocator, contents: inside.map(|(_, content)| content.clone()).collect() }
    }

    fn allocator(&self, allocation: &Allocation) -> Allocator {
        let task = match self.exec.tasks().into_iter().find(|task| task.address() == allocation.task) {
            Some(task) => OwningTask::Named(task.name()),
            None if allocation.task == 0 => OwningTask::Os,
            None => OwningTask::Ended(allocation.task),
        };
        let caller = allocation.caller.as_ref();
        let address = caller.and_then(|caller| self.machine.resolve(&caller.module, caller.offset));
        let name = address.and_then(|address| self.symbols.name_address(self.machine, address).name);
        Allocator { task, location: caller.map(|caller| escaped(&caller.to_string())), name }
    }
}
