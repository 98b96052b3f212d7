//! One file or directory.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::date::DateStamp;
use crate::metadata::Metadata;

/// A file or directory of a [`Volume`](crate::Volume). It is cheap to clone, and equal to itself however it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry(Arc<Linked>);

#[derive(Debug, PartialEq, Eq)]
struct Linked {
    record: Record,
    parent: Option<Entry>,
}

/// What a file system says about an entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub name: Vec<u8>,
    pub is_directory: bool,
    pub size: u32,
    pub metadata: Metadata,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A file's first byte, counted in user data from LBA 0.
    Extent(u64),
    /// The pieces of a file that is in several extents, counted in the same way.
    Extents(Vec<Range<u64>>),
    /// A directory's number in its disc's tree.
    Directory(usize),
    /// The header block of a file on a floppy disk or a hardfile.
    Header(u32),
    /// A host path with no links left in it.
    Host(PathBuf),
    /// Its number in its archive.
    Archived(usize),
    /// What it is in each layer of an overlay. Only a directory is in both.
    Layered { below: Option<Entry>, above: Option<Entry> },
}

impl Entry {
    pub(crate) fn new(record: Record, parent: Option<&Entry>) -> Self {
        Self(Arc::new(Linked { record, parent: parent.cloned() }))
    }

    pub(super) fn renamed(&self, name: &[u8]) -> Self {
        Self::new(Record { name: name.into(), ..self.0.record.clone() }, self.parent())
    }

    pub(crate) fn place(&self) -> &Place {
        &self.0.record.place
    }

    /// Its name in Latin-1, in the case that it was stored in. The root has the volume's name.
    pub fn name(&self) -> &[u8] {
        &self.0.record.name
    }

    /// Whether it is a directory.
    pub fn is_directory(&self) -> bool {
        self.0.record.is_directory
    }

    /// Its length in bytes; 0 for a directory.
    pub fn size(&self) -> u32 {
        self.0.record.size
    }

    /// When it was last changed.
    pub fn date(&self) -> DateStamp {
        self.0.record.metadata.date
    }

    /// Its protection bits, as in `fib_Protection`. They are 0, which allows everything, where the media has none.
    pub fn protection(&self) -> u32 {
        self.0.record.metadata.protection
    }

    /// Its comment, in Latin-1.
    pub fn comment(&self) -> &[u8] {
        &self.0.record.metadata.comment
    }

    pub(crate) fn metadata(&self) -> &Metadata {
        &self.0.record.metadata
    }

    /// The directory that holds it. The root has none.
    pub fn parent(&self) -> Option<&Entry> {
        self.0.parent.as_ref()
    }

    /// Its path from the root, such as `libs/math.library`. The root's is empty.
    pub fn path(&self) -> Vec<u8> {
        let mut names: Vec<_> = self.lineage().filter(|entry| entry.parent().is_some()).map(Entry::name).collect();
        names.reverse();
        names.join(&b'/')
    }

    /// Itself, its parent and so on up to the root.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = &Entry> {
        std::iter::successors(Some(self), |entry| entry.parent())
    }
}
