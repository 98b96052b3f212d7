//! A multi-select file requester's list of results.

use spellbound_amiga::dos::SHARED_LOCK;

use super::dialog::Dialog;
use super::form::{EntryDetails, Id};
use super::types::*;
use crate::dos::errors::split;
use crate::dos::{locks, paths};
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::prelude::*;

/// Stores the results. One block holds the `WBArg`s and then their names, and all of them share one lock.
pub fn store(os: &mut Context, dialog: &Dialog) -> Result<bool> {
    let marked =
        dialog.entries.iter().filter(|entry| matches!(entry.details, EntryDetails::File { is_marked: true, .. }));
    let (mut names, typed) = (marked.map(|entry| entry.name.clone()).collect::<Vec<_>>(), dialog.form.text(Id::Name));
    // A name that was typed after the clicks replaces them.
    if names.is_empty() || dialog.selected().is_none_or(|entry| entry.name != typed) {
        names = vec![typed];
    }
    let count = names.len() as u32;
    let size = names.iter().map(|name| WbArg::SIZE + name.chars().count() as u32 + 1).sum();
    let Some(block) = allocate_own_vec::<u8>(os, size)? else { return Ok(false) };
    let drawer = paths::find_directory(os, &dialog.form.text(Id::Drawer));
    let lock = split(drawer.and_then(|drawer| locks::lock(os, drawer, SHARED_LOCK)))?.unwrap_or_default();
    let (requester, list) = (dialog.requester.address.cast::<FileRequester>(), block.cast::<WbArg>());
    let mut text = list.index(count).cast::<u8>();
    for (index, name) in (0..).zip(&names) {
        let size = name.chars().count() as u32 + 1;
        os.write_text(text, size, name);
        os.set(list.index(index).lock(), lock);
        os.set(list.index(index).name(), Text(text));
        text = text.index(size);
    }
    os.set(requester.num_args(), count);
    os.set(requester.arg_list(), list);
    Ok(true)
}

pub fn free(os: &mut Context, requester: Ptr<FileRequester>) -> Result<()> {
    os.set(requester.num_args(), 0);
    let Some(list) = os.replace(requester.arg_list(), Ptr::NULL).non_null() else { return Ok(()) };
    locks::unlock(os, os.get(list.lock()))?;
    free_vec(os, list)
}
