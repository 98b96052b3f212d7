//! A folder in an archive as a volume, with the names and order that it would have on the host.

use std::sync::Arc;

use super::entry::{Entry, Place, Record};
use super::folder::MAX_VOLUME_NAME;
use super::{Backend, Mounted, Volume};
use crate::archive::Archive;
use crate::latin1;

impl Volume {
    pub(crate) fn from_archive(archive: &Arc<Archive>, folder: usize) -> Self {
        let mut root = record(archive, folder);
        root.name.truncate(MAX_VOLUME_NAME);
        let (origin, root) = (archive.label(folder), Entry::new(root, None));
        Self(Arc::new(Mounted { origin, root, backend: Backend::Archive(archive.clone()) }))
    }

    /// The `.uaem` files of an archive. They give other files their metadata, and are in no listing.
    pub fn sidecars(&self) -> Vec<Entry> {
        let Backend::Archive(archive) = &self.0.backend else { return Vec::new() };
        let mut sidecars = Vec::new();
        for entry in self.walk(&self.root()).unwrap_or_default().into_iter().chain([self.root()]) {
            if let &Place::Archived(number) = entry.place() {
                let records = archive.node(number).sidecars.iter().map(|&sidecar| record(archive, sidecar));
                sidecars.extend(records.map(|record| Entry::new(record, Some(&entry))));
            }
        }
        sidecars
    }
}

pub(super) fn children(archive: &Archive, directory: &Entry, wanted: &dyn Fn(&[u8]) -> bool) -> Vec<Record> {
    let &Place::Archived(number) = directory.place() else { return Vec::new() };
    let records = archive.children(number).map(|child| record(archive, child));
    let mut records: Vec<_> = records.filter(|record| wanted(&record.name)).collect();
    records.sort_by_cached_key(|record| (latin1::folded(&record.name), record.name.clone()));
    records
}

fn record(archive: &Archive, number: usize) -> Record {
    let node = archive.node(number);
    let (name, size, metadata) = (archive.guest_name(number), node.size as u32, node.metadata.clone());
    Record { name, is_directory: node.is_directory(), size, metadata, place: Place::Archived(number) }
}
