//! The list of devices, volumes and assigns.

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::MsgPort;

use super::boot::dos_info;
use super::errors::{DosError, DosResult, allocate, done};
use super::handlers::Handler;
use crate::exec::alloc_vec::free_vec;
use crate::exec::semaphores::{
    AttemptSemaphore, AttemptSemaphoreShared, ObtainSemaphore, ObtainSemaphoreShared, ReleaseSemaphore,
};
use crate::names::same_name;
use crate::prelude::*;

type Node = Ptr<DosList>;

declare! {
    functions {
        -654 LockDosList(flags: Bits = D1) -> Node = lock_dos_list;
        -660 UnLockDosList(flags: Bits = D1) -> () = un_lock_dos_list;
        -666 AttemptLockDosList(flags: Bits = D1) -> Node = attempt_lock_dos_list;
        -672 RemDosEntry(entry: Node = D1) -> DosBool = |os, entry| unlink(os, entry).map(DosBool);
        -678 AddDosEntry(entry: Node = D1) -> DosBool = |os, entry| done(add(os, entry));
        -684 FindDosEntry(after: Node = D1, name: Text = D2, flags: Bits = D3) -> Node = find_dos_entry;
        -690 NextDosEntry(after: Node = D1, flags: Bits = D2) -> Node = next_dos_entry;
        -696 MakeDosEntry(name: Text = D1, kind: i32 = D2) -> Node = make_dos_entry;
        -702 FreeDosEntry(entry: Node = D1) -> () = free;
    }
    steps {
        DosListLocked() -> Node = |os: &mut Context| head(os);
        DosListAttempted() -> Node = dos_list_attempted;
        DosListUnlocked() -> () = |_| ();
    }
}

const LDF_WRITE: u32 = 1 << 1;
const LDF_DEVICES: u32 = 1 << 2;
const LDF_VOLUMES: u32 = 1 << 3;
const LDF_ASSIGNS: u32 = 1 << 4;
const MAX_LIST_LEN: usize = 1 << 14;

/// The nodes of one of dos.library's singly linked lists.
pub fn chain<T>(first: Ptr<T>, next: impl Fn(Ptr<T>) -> Ptr<T>) -> Result<Vec<Ptr<T>>> {
    let walk = std::iter::successors(first.non_null(), |&node| next(node).non_null());
    let nodes: Vec<_> = walk.take(MAX_LIST_LEN).collect();
    if nodes.len() == MAX_LIST_LEN {
        return Err(Fault::misuse(format!("the list at {first:?} runs in a circle")));
    }
    Ok(nodes)
}

/// The head of the list. It is `di_DevInfo`, which can be treated as an entry because `dol_Next` comes first in one.
fn head(os: &Context) -> Node {
    dos_info(os).dev_info().cast()
}

fn following(os: &Context, entry: Node) -> Result<Vec<Node>> {
    let next = |entry: Node| os.get(entry.next()).ptr();
    chain(entry.non_null().map(next).unwrap_or_default(), next)
}

/// Every entry, the newest first.
pub fn entries(os: &Context) -> Result<Vec<Node>> {
    following(os, head(os))
}

pub fn name_of(os: &Context, entry: Node) -> String {
    os.bstr(os.get(entry.name())).trim_end_matches('\0').into()
}

pub fn is_assign(os: &Context, entry: Node) -> bool {
    matches!(os.get(entry.kind()), DLT_DIRECTORY | DLT_LATE | DLT_NONBINDING)
}

/// Finds an entry by name. An assign is preferred to a device of the same name, and a device to a volume.
pub fn find(os: &Context, name: &str) -> Result<Option<Node>> {
    let named = entries(os)?.into_iter().filter(|&entry| same_name(&name_of(os, entry), name));
    Ok(named.min_by_key(|&entry| (!is_assign(os, entry), os.get(entry.kind()))))
}

pub fn volume_of(os: &Context, port: Ptr<MsgPort>) -> Result<Node> {
    if let Some(Handler::Floppy(volume)) = os.state.dos.handlers.get(&port) {
        return Ok(volume.node);
    }
    let is_it = |entry: &Node| os.get(entry.kind()) == DLT_VOLUME && os.get(entry.task()) == port;
    Ok(entries(os)?.into_iter().find(is_it).unwrap_or_default())
}

/// Allocates a BCPL string, which `FreeVec` can free.
pub fn store_bstr(os: &mut Context, text: &str) -> DosResult<Bptr> {
    let capacity = u8::try_from(text.chars().count() + 2).unwrap_or(u8::MAX);
    let stored = allocate::<u8>(os, capacity.into())?.bptr();
    os.write_bstr(stored, capacity, text);
    Ok(stored)
}

pub fn make(os: &mut Context, kind: i32, name: &str) -> DosResult<Node> {
    let entry = allocate::<DosList>(os, DosList::SIZE)?;
    let name = store_bstr(os, name).inspect_err(|_| drop(free_vec(os, entry)))?;
    os.set(entry.name(), name);
    os.set(entry.kind(), kind);
    Ok(entry)
}

fn make_dos_entry(os: &mut Context, name: Text, kind: i32) -> DosResult<Node> {
    make(os, kind, &os.text(name))
}

pub fn free(os: &mut Context, entry: Node) -> Result<()> {
    if !entry.is_null() {
        free_vec(os, os.get(entry.name()).ptr())?;
    }
    free_vec(os, entry)
}

fn link(os: &mut Context, entry: Node) {
    let next = os.replace(head(os).next(), entry.bptr());
    os.set(entry.next(), next);
}

pub fn add_new(os: &mut Context, kind: i32, name: &str, port: Ptr<MsgPort>) -> DosResult<Node> {
    let entry = make(os, kind, name)?;
    os.set(entry.task(), port);
    link(os, entry);
    Ok(entry)
}

/// A volume may share its name with anything. A device may also share it with an assign that the user asked for.
pub fn add(os: &mut Context, entry: Node) -> DosResult<()> {
    let (name, kind) = (name_of(os, entry), os.get(entry.kind()));
    let is_overridden = kind == DLT_DEVICE && super::assigns::is_in_options(os, &name);
    let clashes = |other: Node| {
        let other_kind = os.get(other.kind());
        let is_rival = ![kind, other_kind].contains(&DLT_VOLUME) && (!is_overridden || other_kind == DLT_DEVICE);
        other == entry || is_rival && same_name(&name_of(os, other), &name)
    };
    if entry.is_null() || entries(os)?.into_iter().any(clashes) {
        return Err(DosError::ObjectExists.into());
    }
    link(os, entry);
    Ok(())
}

pub fn unlink(os: &mut Context, entry: Node) -> Result<bool> {
    let mut all = [head(os)].into_iter().chain(entries(os)?);
    let before = all.find(|before| !entry.is_null() && os.get(before.next()) == entry.bptr());
    Ok(before.map(|before| os.set(before.next(), os.get(entry.next()))).is_some())
}

fn selected(os: &Context, after: Node, Bits(flags): Bits) -> Result<Vec<Node>> {
    let mut entries = following(os, after)?;
    entries.retain(|&entry| match os.get(entry.kind()) {
        DLT_DEVICE => flags & LDF_DEVICES != 0,
        DLT_VOLUME => flags & LDF_VOLUMES != 0,
        _ => flags & LDF_ASSIGNS != 0 && is_assign(os, entry),
    });
    Ok(entries)
}

fn next_dos_entry(os: &mut Context, after: Node, flags: Bits) -> Result<Node> {
    Ok(selected(os, after, flags)?.first().copied().unwrap_or_default())
}

fn find_dos_entry(os: &mut Context, after: Node, name: Text, flags: Bits) -> Result<Node> {
    let name = os.text(name);
    Ok(selected(os, after, flags)?.into_iter().find(|&entry| same_name(&name_of(os, entry), &name)).unwrap_or_default())
}

fn semaphore_call(os: &Context, function: i16) -> Call {
    Call::vector(os.sys(), function).with(Reg::A0, dos_info(os).dev_lock())
}

fn lock_dos_list(os: &mut Context, flags: Bits) -> Flow<Node> {
    let obtain = if flags.0 & LDF_WRITE != 0 { ObtainSemaphore } else { ObtainSemaphoreShared };
    Flow::call(semaphore_call(os, obtain), DosListLocked())
}

fn attempt_lock_dos_list(os: &mut Context, flags: Bits) -> Flow<Node> {
    let attempt = if flags.0 & LDF_WRITE != 0 { AttemptSemaphore } else { AttemptSemaphoreShared };
    Flow::call(semaphore_call(os, attempt), DosListAttempted())
}

fn dos_list_attempted(os: &mut Context) -> Node {
    if os.returned.d0() { head(os) } else { Ptr::NULL }
}

fn un_lock_dos_list(os: &mut Context, _flags: Bits) -> Flow<()> {
    Flow::call(semaphore_call(os, ReleaseSemaphore), DosListUnlocked())
}
