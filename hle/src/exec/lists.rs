//! Doubly linked lists.

use spellbound_amiga::exec::{List, Node};
use spellbound_amiga::lists;
pub use spellbound_amiga::lists::{first, next};

use crate::names::same_name;
use crate::prelude::*;

declare! {
    functions {
        -234 Insert(list: Ptr<List> = A0, node: Ptr<Node> = A1, pred: Ptr<Node> = A2) -> () = insert;
        -240 AddHead(list: Ptr<List> = A0, node: Ptr<Node> = A1) -> () = add_head;
        -246 AddTail(list: Ptr<List> = A0, node: Ptr<Node> = A1) -> () = add_tail;
        -252 Remove(node: Ptr<Node> = A1) -> () = remove;
        -258 RemHead(list: Ptr<List> = A0) -> Ptr<Node> = rem_head;
        -264 RemTail(list: Ptr<List> = A0) -> Ptr<Node> = rem_tail;
        -270 Enqueue(list: Ptr<List> = A0, node: Ptr<Node> = A1) -> () = enqueue;
        -276 FindName(list: Ptr<List> = A0, name: Text = A1) -> Ptr<Node> = find_name;
    }
}

/// This is more nodes than fit in any machine's memory, so a list that reaches it is circular.
const MAX_NODES: usize = 1 << 21;
/// The cost is set low, because we walk a whole list where Kickstart would stop at the first match.
pub const CLOCKS_PER_LINK: u32 = 8;

pub fn new_list(os: &mut Context, list: Ptr<List>) {
    os.set(list.head(), list.tail().cast());
    os.set(list.tail(), Ptr::NULL);
    os.set(list.tail_pred(), list.head().cast());
}

/// Initialises a full `List`, which has `lh_Type` after its pointers.
pub fn new_typed_list(os: &mut Context, list: Ptr<List>, kind: u8) {
    new_list(os, list);
    os.set(list.after(List::SIZE), kind);
}

/// Every node of a list, as the structure `T` that starts with it.
pub fn nodes<T>(os: &Context, list: Ptr<List>) -> Result<Vec<Ptr<T>>> {
    let nodes = lists::nodes(os, list, MAX_NODES);
    if nodes.len() == MAX_NODES {
        return Err(Fault::misuse(format!("the list at {list:?} runs in a circle")));
    }
    os.charge(nodes.len() as u32 * CLOCKS_PER_LINK);
    Ok(nodes)
}

fn link(os: &mut Context, pred: Ptr<Node>, node: Ptr<Node>, succ: Ptr<Node>) {
    os.set(node.succ(), succ);
    os.set(node.pred(), pred);
    os.set(succ.pred(), node);
    os.set(pred.succ(), node);
}

fn insert(os: &mut Context, list: Ptr<List>, node: Ptr<Node>, pred: Ptr<Node>) {
    let pred = pred.non_null().unwrap_or(list.cast());
    match os.get(pred.succ()).non_null() {
        Some(succ) => link(os, pred, node, succ),
        // The predecessor is the list's own tail node, so the new node goes before it.
        None => link(os, os.get(pred.pred()), node, pred),
    }
}

pub fn add_head(os: &mut Context, list: Ptr<List>, node: Ptr<Node>) {
    link(os, list.cast(), node, os.get(list.head()));
}

pub fn add_tail(os: &mut Context, list: Ptr<List>, node: Ptr<Node>) {
    link(os, os.get(list.tail_pred()), node, list.tail().cast());
}

pub fn remove(os: &mut Context, node: Ptr<Node>) {
    let (pred, succ) = (os.get(node.pred()), os.get(node.succ()));
    os.set(pred.succ(), succ);
    os.set(succ.pred(), pred);
}

pub fn rem_head(os: &mut Context, list: Ptr<List>) -> Ptr<Node> {
    let Some(node) = first(os, list) else { return Ptr::NULL };
    let succ = os.get(node.succ());
    os.set(list.head(), succ);
    os.set(succ.pred(), list.cast());
    node
}

fn rem_tail(os: &mut Context, list: Ptr<List>) -> Ptr<Node> {
    let node = os.get(list.tail_pred());
    if os.get(node.pred()).is_null() {
        return Ptr::NULL;
    }
    remove(os, node);
    node
}

/// Inserts a node after all of the same or a higher priority.
pub fn enqueue(os: &mut Context, list: Ptr<List>, node: Ptr<Node>) -> Result<()> {
    let priority = os.get(node.pri());
    let ahead = nodes::<Node>(os, list)?.into_iter().take_while(|other| os.get(other.pri()) >= priority).last();
    insert(os, list, node, ahead.unwrap_or_default());
    Ok(())
}

pub fn find_name(os: &mut Context, list: Ptr<List>, name: Text) -> Result<Ptr<Node>> {
    find(os, list, &os.text(name))
}

pub fn find(os: &Context, list: Ptr<List>, name: &str) -> Result<Ptr<Node>> {
    let name = latin1::encode(name);
    let is_named = |node: &Ptr<Node>| {
        let Text(text) = os.get(node.name());
        !text.is_null() && name.iter().chain(&[0]).zip(0..).all(|(&byte, i)| os.get(text.index(i)) == byte)
    };
    Ok(nodes(os, list)?.into_iter().find(is_named).unwrap_or_default())
}

pub fn find_in_any_case(os: &Context, list: Ptr<List>, name: &str) -> Result<Option<Ptr<Node>>> {
    Ok(nodes::<Node>(os, list)?.into_iter().find(|node| same_name(&os.text(os.get(node.name())), name)))
}
