//! What a file requester lists: a drawer's contents, or the volumes and assigns.

use spellbound_amiga::dos::{DLT_VOLUME, SHARED_LOCK};

use super::dialog::Dialog;
use super::files::{ASLFR_DRAWERS_ONLY, ASLFR_FILTER_DRAWERS, ASLFR_REJECT_ICONS};
use super::form::{EntryDetails, Id, ListEntry};
use super::types::{ASL_TB, OWNER};
use crate::dos::errors::split;
use crate::dos::match_first::{AChain, AnchorPath};
use crate::dos::patterns::Pattern;
use crate::dos::{dos_list, examine, file_part, locks, paths};
use crate::intuition::call_queue::CallQueue;
use crate::prelude::*;

const ASLFR_REJECT_PATTERN: u32 = ASL_TB + 61;
const ASLFR_ACCEPT_PATTERN: u32 = ASL_TB + 62;

pub fn scan(os: &mut Context, dialog: &mut Dialog) -> Result<Vec<ListEntry>> {
    let mut entries = if dialog.shows_volumes { volumes(os)? } else { contents(os, dialog)? };
    let is_late = |entry: &ListEntry| matches!(entry.details, EntryDetails::File { .. } | EntryDetails::Assign);
    entries.sort_by_cached_key(|entry| (is_late(entry), entry.name.to_lowercase()));
    Ok(entries)
}

fn volumes(os: &Context) -> Result<Vec<ListEntry>> {
    let entry = |node| {
        let details = if dos_list::is_assign(os, node) { EntryDetails::Assign } else { EntryDetails::Volume };
        let is_listed = details == EntryDetails::Assign || os.get(node.kind()) == DLT_VOLUME;
        is_listed.then(|| ListEntry { name: format!("{}:", dos_list::name_of(os, node)), details })
    };
    Ok(dos_list::entries(os)?.into_iter().filter_map(entry).collect())
}

/// A drawer that cannot be read is shown as empty.
fn contents(os: &mut Context, dialog: &Dialog) -> Result<Vec<ListEntry>> {
    let (requester, lock) = (&dialog.requester, dialog.resources.drawer_lock());
    let old = os.replace(lock, Bptr::NULL);
    locks::unlock(os, old)?;
    let Ok(drawer) = split(paths::find_directory(os, &dialog.form.text(Id::Drawer)))? else { return Ok(Vec::new()) };
    let files = split(drawer.list(os))?.unwrap_or_default();
    let new = split(locks::lock(os, drawer, SHARED_LOCK))?.unwrap_or_default();
    os.set(lock, new);

    let typed = Some(dialog.form.text(Id::Pattern)).filter(|text| !text.is_empty());
    let parsed = |tag| Pattern::from_tokens(&os.text_bytes(Text(requester.pointer(tag)?)), true).ok();
    let patterns = [
        (typed.and_then(|text| Pattern::new(os, &text).ok()), true),
        (parsed(ASLFR_ACCEPT_PATTERN), true),
        (parsed(ASLFR_REJECT_PATTERN), false),
    ];
    let passes = |name: &str| {
        patterns
            .iter()
            .all(|(pattern, wanted)| pattern.as_ref().is_none_or(|it| it.matches(name).unwrap_or(false) == *wanted))
    };
    let files = files.into_iter().filter(|file| {
        let is_icon = requester.is_on(ASLFR_REJECT_ICONS) && file.name.to_lowercase().ends_with(".info");
        match file.is_directory {
            true => !requester.is_on(ASLFR_FILTER_DRAWERS) || passes(&file.name),
            false => !requester.is_on(ASLFR_DRAWERS_ONLY) && !is_icon && passes(&file.name),
        }
    });
    let details =
        |is_drawer, size| if is_drawer { EntryDetails::Drawer } else { EntryDetails::File { size, is_marked: false } };
    Ok(files.map(|file| ListEntry { details: details(file.is_directory, file.size), name: file.name }).collect())
}

/// An `AnchorPath` as `MatchNext` would leave it at this entry.
pub fn describe(os: &mut Context, calls: &mut CallQueue, dialog: &Dialog, entry: &ListEntry) -> Result<u32> {
    let (anchor, chain) = (calls.scratch::<AnchorPath>(os)?, calls.scratch::<AChain>(os)?);
    os.set(anchor.base(), chain);
    os.set(anchor.last(), chain);
    os.set(chain.lock(), os.get(dialog.resources.drawer_lock()));
    if let Ok((_, info)) = split(paths::find(os, &file_part::joined(&dialog.form.text(Id::Drawer), &entry.name)))? {
        examine::fill(os, anchor.info(), info.key, &info);
    }
    Ok(if dialog.requester.is_on(OWNER) { anchor.info().raw() } else { anchor.raw() })
}

/// The path of the drawer that holds this one. A volume's root has none.
pub fn parent(os: &mut Context, drawer: &str) -> Result<Option<String>> {
    let name = file_part::file_part(drawer);
    if let Some(rest) = drawer.strip_suffix(name).filter(|_| !name.is_empty()) {
        return Ok(Some(rest.strip_suffix('/').unwrap_or(rest).into()));
    }
    let parent = split(paths::find_directory(os, drawer))?.ok().and_then(|drawer| drawer.parent());
    parent.map_or(Ok(None), |parent| Ok(split(parent.full_name(os))?.ok()))
}
