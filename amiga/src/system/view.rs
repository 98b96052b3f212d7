//! A structure together with the memory that holds it.

use crate::exec::{List, Node};
use crate::ptr::ADDRESS_MASK;
use crate::{Field, GuestMemory, Ptr, Structure, Value, lists};

/// No list is followed further, since it may be circular.
pub(super) const MAX_NODES: usize = 1000;
const MAX_NAME_LEN: u32 = 80;

/// A structure that starts with a `Node`, and the memory that holds it.
#[derive(Clone, Copy)]
pub struct View<'a, S> {
    pub(super) memory: &'a dyn GuestMemory,
    ptr: Ptr<S>,
}

impl<'a, S: Structure> View<'a, S> {
    /// The structure at an address, whose top eight bits are ignored. Nothing is checked.
    pub fn at(memory: &'a dyn GuestMemory, address: u32) -> Self {
        Self { memory, ptr: Ptr::at(address & ADDRESS_MASK) }
    }

    /// Where it is, for reaching the addresses of its fields.
    pub fn ptr(self) -> Ptr<S> {
        self.ptr
    }

    /// Where it is.
    pub fn address(self) -> u32 {
        self.ptr.address()
    }

    /// Reads a field, as in `task.get(exec::Task::sig_wait)`.
    pub fn get<T: Value>(self, field: Field<S, T>) -> T {
        GuestMemory::get(&self.memory, field(*self.ptr))
    }

    /// The nodes of a list that it holds.
    pub fn list<T: Structure>(self, field: Field<S, List>) -> impl Iterator<Item = View<'a, T>> + use<'a, S, T> {
        let nodes = lists::nodes::<T>(&self.memory, field(*self.ptr), MAX_NODES);
        nodes.into_iter().map(move |node| View::at(self.memory, node.address()))
    }

    /// The first node of a list with a name, in any letter case.
    pub fn find<T: Structure>(self, list: Field<S, List>, name: &str) -> Option<View<'a, T>> {
        self.list(list).find(|node| node.name().eq_ignore_ascii_case(name))
    }

    /// The same memory as another structure.
    pub fn cast<T: Structure>(self) -> View<'a, T> {
        View { memory: self.memory, ptr: self.ptr.cast() }
    }

    /// `ln_Type`.
    pub fn node_type(self) -> u8 {
        self.cast().get(Node::kind)
    }

    /// `ln_Pri`.
    pub fn priority(self) -> i8 {
        self.cast().get(Node::pri)
    }

    /// `ln_Name`, with any control character escaped, so that it is safe to send to a terminal.
    pub fn name(self) -> String {
        let name = self.memory.c_string(self.cast().get(Node::name), MAX_NAME_LEN).into_iter().map(char::from);
        name.map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
    }
}
