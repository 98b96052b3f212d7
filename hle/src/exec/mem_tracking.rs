//! Who asked for each block of the system's memory. Exec itself keeps no such record; it is for debuggers.

use std::collections::BTreeMap;

use super::mem_header::round_up;
use crate::call::suspended_at;
use crate::locate::Location;
use crate::prelude::*;

/// OS functions do not call each other more deeply than this.
const MAX_NESTING: usize = 16;

/// A block of memory that the built-in OS has handed out, or has taken for itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Allocation {
    /// The address of its first byte.
    pub address: u32,
    /// Its size in bytes, rounded up as exec rounds it.
    pub size: u32,
    /// The task that was running, or 0 before there was one.
    pub task: u32,
    /// The return address of the call that allocated it, if that is in a loaded file.
    pub caller: Option<Location>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Owners(BTreeMap<u32, Allocation>);

impl Owners {
    pub fn list(&self) -> Vec<Allocation> {
        self.0.values().cloned().collect()
    }

    pub fn start_of_block_at(&self, address: u32) -> Option<u32> {
        let (_, block) = self.0.range(..=address).next_back()?;
        (address.wrapping_sub(block.address) < block.size).then_some(block.address)
    }

    /// Drops the record of a range of memory. A program may free any part of a block.
    pub fn forget(&mut self, block: Ptr, size: u32) {
        let (start, end) = grains(block, size);
        while let Some(old) = self.0.range(..end).next_back().map(|(_, old)| old.clone())
            && old.address + old.size > start
        {
            self.0.remove(&old.address);
            let rests =
                [(old.address, start), (end, old.address + old.size)].into_iter().filter(|(from, to)| from < to);
            self.0.extend(
                rests.map(|(address, to)| (address, Allocation { address, size: to - address, ..old.clone() })),
            );
        }
    }
}

fn grains(block: Ptr, size: u32) -> (u32, u32) {
    (block.address() & !7, round_up(block.address().saturating_add(size)).unwrap_or(!7))
}

pub fn note(os: &mut Context, block: Ptr, size: u32) {
    let task = if os.sys().is_null() { 0 } else { os.this_task().address() };
    let mut top = os.sp::<Ptr>();
    for _ in 0..MAX_NESTING {
        let Some((_, frame_size)) = suspended_at(os, top) else { break };
        top = top.after(frame_size);
    }
    let caller = os.state.segments.locate(os.get(top).address());
    let (address, end) = grains(block, size);
    // An old record may still cover these bytes, if a program freed them by editing the free list itself.
    os.state.exec.owners.forget(block, size);
    os.state.exec.owners.0.insert(address, Allocation { address, size: end.saturating_sub(address), task, caller });
}
