//! dos.library's device list, and segment lists.

use std::iter::successors;

use super::view::{MAX_NODES, View};
use crate::dos::{DosLibrary, DosList, Segment};
use crate::exec::Library;
use crate::ptr::ADDRESS_MASK;
use crate::{Bptr, Field, GuestMemory, Layout, Ptr, Structure};

/// dos.library's base.
pub type Dos<'a> = View<'a, DosLibrary>;

impl Dos<'_> {
    /// Before version 36, dos.library and the shell are written in BCPL, and call each other through no vector.
    pub fn is_bcpl(self) -> bool {
        self.cast().get(Library::version) < 36
    }

    /// Whether there is a device, volume or assign with a name, in any letter case.
    pub fn has_entry(self, name: &str) -> bool {
        let memory = &self.memory;
        let first = memory.get(memory.get(self.get(DosLibrary::root).info()).ptr().dev_info());
        chain(memory, first, DosList::next)
            .any(|entry| memory.bstr(memory.get(entry.name())).eq_ignore_ascii_case(name))
    }
}

/// The address and size of each hunk of a segment list.
pub fn hunks(memory: &impl GuestMemory, seg_list: Bptr<Segment>) -> impl Iterator<Item = (u32, u32)> {
    chain(memory, seg_list, Segment::next).map(|segment| {
        let size = memory.get(segment.before::<u32>(4)).saturating_sub(Segment::SIZE);
        (segment.code().address() & ADDRESS_MASK, size & ADDRESS_MASK)
    })
}

/// Structures that are linked by BCPL pointers.
fn chain<S: Structure>(
    memory: &impl GuestMemory,
    first: Bptr<S>,
    next: Field<S, Bptr<S>>,
) -> impl Iterator<Item = Ptr<S>> {
    successors(first.ptr().non_null(), move |&link| memory.get(next(*link)).ptr().non_null()).take(MAX_NODES)
}
