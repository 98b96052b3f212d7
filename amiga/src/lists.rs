//! Walking exec's doubly linked lists.

use std::iter::successors;

use crate::exec::{List, Node};
use crate::{GuestMemory, Ptr};

/// The node after this one, unless it is the last. A list's header counts as the node before the first.
pub fn next(memory: &impl GuestMemory, node: Ptr<Node>) -> Option<Ptr<Node>> {
    memory.get(node.succ()).non_null().filter(|next| !memory.get(next.succ()).is_null())
}

/// The head of a list, unless it is empty.
pub fn first(memory: &impl GuestMemory, list: Ptr<List>) -> Option<Ptr<Node>> {
    next(memory, list.cast())
}

/// The nodes of a list, each as the structure `T` that starts with it.
///
/// A guest can link a list into a circle, so the walk ends after `max_len` nodes.
pub fn nodes<T>(memory: &impl GuestMemory, list: Ptr<List>, max_len: usize) -> Vec<Ptr<T>> {
    successors(first(memory, list), |&node| next(memory, node)).take(max_len).map(Ptr::cast).collect()
}
