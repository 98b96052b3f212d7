//! Merging a guest's save with a file that has changed since the guest read it, because of another instance or because
//! a state was loaded.

use std::collections::BTreeMap;

use super::{NVRAM_FILE, NVRAM_ITEMS, RAM_DRIVE, Sections, decode, encode};
use crate::dos::ram_drive;
use crate::nonvolatile::store::{Item, Store};

/// The outcome of [`merge`].
#[derive(Debug, PartialEq, Eq)]
pub struct Merged {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// The items, files or sections of `theirs` that the guest never saw, and that have given way.
    pub conflicts: Vec<String>,
}

/// Makes the guest's changes from `base` to `ours` in `theirs`, item by item or file by file. There is no result for a
/// floppy disk, a damaged file, or changes that do not fit together.
pub fn merge(name: &str, base: Option<&[u8]>, ours: &[u8], theirs: &[u8]) -> Option<Merged> {
    let open = |bytes| decode(name, bytes).ok();
    let mut sides = [base.and_then(open).unwrap_or_default(), open(ours)?, open(theirs)?];
    let mut conflicts = Vec::new();
    let items = sides.each_mut().map(|side| side.remove(NVRAM_ITEMS));
    let lists = sides.map(Vec::from_iter);
    let mut sections = Sections::from_iter(entries(lists, |(name, _)| name.to_lowercase(), &mut conflicts));
    if name == NVRAM_FILE && items.iter().any(Option::is_some) {
        let [base, ours, theirs] = items.map(|bytes| Store::decode(&bytes.unwrap_or_default()).map(|it| it.items));
        let key = |Item { key, .. }: &Item| format!("{}/{}", key.0.escape_ascii(), key.1.escape_ascii()).to_lowercase();
        let bytes = Store { items: entries([base?, ours?, theirs?], key, &mut conflicts) }.encode();
        Store::decode(&bytes)?;
        sections.insert(NVRAM_ITEMS.into(), bytes);
    }
    let is_valid = !name.starts_with(RAM_DRIVE) || ram_drive::holds_volume(&sections);
    is_valid.then(|| Merged { bytes: encode(&sections), conflicts })
}

/// Whatever the guest has is kept even if the file lacks it, since a state may come from another folder of saves.
fn entries<T: Clone + PartialEq>(
    sides: [Vec<T>; 3],
    key: impl Fn(&T) -> String,
    conflicts: &mut Vec<String>,
) -> Vec<T> {
    let [base, ours, theirs] = sides.each_ref().map(|side| BTreeMap::from_iter(side.iter().map(|it| (key(it), it))));
    let is_changed = |name: &String| ours.get(name) != base.get(name);
    let is_unseen = |name: &String| theirs.get(name) != base.get(name) && theirs.get(name) != ours.get(name);
    conflicts.extend(theirs.keys().filter(|name| is_changed(name) && is_unseen(name)).cloned());
    // What the guest has changed comes last, because the NVRAM lists its oldest items first.
    let kept = sides[2].iter().filter(|it| !is_changed(&key(it)));
    kept.chain(sides[1].iter().filter(|it| is_changed(&key(it)) || !theirs.contains_key(&key(it)))).cloned().collect()
}
