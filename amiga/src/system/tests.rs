//! The offsets here are written out from the include files, so that they check the layouts too.

use super::*;
use crate::GuestMemory;

const BASE: u32 = 0x400;
const LIB_LIST: u32 = BASE + 378;

struct Ram(Vec<u8>);

impl GuestMemory for Ram {
    fn read_u8(&self, address: u32) -> u8 {
        self.0.get(address as usize).copied().unwrap_or(0)
    }
}

impl Ram {
    fn with_exec_base() -> Self {
        let mut ram = Self(vec![0; 0x2000]);
        ram.put(4, BASE);
        ram
    }

    fn put(&mut self, address: u32, long: u32) {
        self.0[address as usize..][..4].copy_from_slice(&long.to_be_bytes());
    }

    fn name(&mut self, node: u32, name: &str) {
        self.put(node + 10, node - 0x40);
        self.0[node as usize - 0x40..][..name.len()].copy_from_slice(name.as_bytes());
    }
}

#[test]
fn exec_can_be_looked_at_by_its_name_but_is_ready_only_with_its_checksum() {
    let mut ram = Ram::with_exec_base();
    let found = |ram: &Ram| (Exec::of(ram).is_some(), Exec::ready(ram).is_some());
    assert_eq!(found(&ram), (false, false));
    ram.name(BASE, "exec.library");
    assert_eq!(found(&ram), (true, false));
    ram.put(BASE + 38, !BASE);
    assert_eq!(found(&ram), (true, true));
}

#[test]
fn a_list_gives_its_nodes_without_its_tail_and_their_names_escaped() {
    let mut ram = Ram::with_exec_base();
    for (node, succ) in [(LIB_LIST, 0x1000), (0x1000, 0x1100), (0x1100, LIB_LIST + 4)] {
        ram.put(node, succ);
    }
    ram.name(0x1000, "a\x1b");
    ram.name(0x1100, "DOS.library");
    let exec = Exec::unchecked(&ram);
    assert_eq!(exec.libraries().map(View::name).collect::<Vec<_>>(), ["a\\u{1b}", "DOS.library"]);
    assert_eq!(exec.dos().map(View::address), Some(0x1100));
}

#[test]
fn the_walk_of_a_circular_list_ends() {
    let mut ram = Ram::with_exec_base();
    ram.put(LIB_LIST, 0x1000);
    ram.put(0x1000, 0x1000);
    assert_eq!(Exec::unchecked(&ram).libraries().count(), view::MAX_NODES);
}
