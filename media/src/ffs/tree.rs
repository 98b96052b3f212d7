//! The directories of a volume, with its links followed, and an account of whatever they lack.

use std::collections::VecDeque;

use sha2::{Digest, Sha256};

use super::{BLOCK_SIZE, Blocks, Error, FileSystem, Header};
use crate::blob::Blob;
use crate::latin1;
use crate::metadata::Metadata;
use crate::volume::{Entry, MAX_DEPTH, MAX_ENTRIES, Place, Record};

/// How many links that lead nowhere are named.
const MAX_NAMED: usize = 8;
/// Links repeat directories, so a tree may have more entries than its disk has blocks.
const MAX_ENTRIES_PER_BLOCK: usize = 4;

pub(crate) struct Tree {
    /// The blocks of the volume, and no others.
    pub image: Blob,
    pub root: Record,
    pub has_long_names: bool,
    pub has_links: bool,
    /// The root is the first. A directory that a link leads to is here once for each of its names.
    directories: Vec<Vec<Record>>,
}

/// A directory that is still to be read.
struct Pending {
    number: usize,
    path: String,
    /// The keys of the directories from the root down to it.
    lineage: Vec<u32>,
}

impl Blocks for &Blob {
    fn count(&self) -> u32 {
        (self.len / BLOCK_SIZE as u64).try_into().unwrap_or(u32::MAX)
    }

    fn volume_size(&self) -> u32 {
        self.count()
    }

    fn read(&mut self, block: u32) -> Option<[u8; BLOCK_SIZE]> {
        let mut bytes = [0; BLOCK_SIZE];
        self.read_exact_at(u64::from(block) * BLOCK_SIZE as u64, &mut bytes).ok().map(|()| bytes)
    }

    fn write(&mut self, _: u32, _: &[u8; BLOCK_SIZE]) -> bool {
        false
    }
}

fn record(Header { name, is_directory, size, date, protection, comment, .. }: Header, place: Place) -> Record {
    let metadata = Metadata::new(date, protection, &comment);
    Record { name: latin1::file_name(&latin1::decode(&name)), is_directory, size, metadata, place }
}

impl Tree {
    /// Damage costs only the entries behind it, because many disks that boot have a file system in name alone.
    pub fn read(image: &Blob, warnings: &mut Vec<String>) -> Result<Self, Error> {
        let (mut files, mut lacks) = (FileSystem::open(image)?, Vec::new());
        let mut tree = Self::empty(image, b"");
        (tree.root, tree.has_long_names) =
            (record(files.header(files.root())?, Place::Directory(0)), files.has_long_names());
        if tree.has_long_names {
            lacks.push("its file system has long names, so the guest can read its files but not change them".into());
        }
        tree.list(&mut files, &mut lacks);
        warnings.extend(lacks.iter().map(|lack| format!("{}: {lack}", image.name)));
        Ok(tree)
    }

    /// Stands in for a volume that cannot be read.
    pub fn empty(image: &Blob, name: &[u8]) -> Self {
        let root = record(Header { name: name.into(), is_directory: true, ..Header::default() }, Place::Directory(0));
        Self { image: image.clone(), root, has_long_names: false, has_links: false, directories: vec![Vec::new()] }
    }

    /// A hash of the volume's size and root block, and of where each file lies, how long it is and when it was written.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hash = Sha256::new_with_prefix(self.image.len.to_be_bytes());
        hash.update((&self.image).read((&self.image).count().div_ceil(2)).unwrap_or([0; BLOCK_SIZE]));
        for Record { name, size, metadata: Metadata { date, .. }, place, .. } in self.directories.iter().flatten() {
            let key = if let Place::Header(key) = place { *key } else { 0 };
            hash.update([key, *size, date.days, date.minute, date.tick].map(u32::to_be_bytes).as_flattened());
            hash.update(name);
        }
        hash.finalize().into()
    }

    /// What links lead to is read last, so that it cannot use up the room of the directories themselves.
    fn list(&mut self, files: &mut FileSystem<&Blob>, lacks: &mut Vec<String>) {
        let mut waiting = VecDeque::from([Pending { number: 0, path: String::new(), lineage: vec![files.root()] }]);
        let mut room = MAX_ENTRIES.min(MAX_ENTRIES_PER_BLOCK * files.count() as usize);
        let (mut damage, mut left_out) = (None, Vec::new());
        while let Some(Pending { number, path, lineage }) = waiting.pop_front() {
            let (mut records, mut headers) = (Vec::new(), Vec::new());
            let mut cause =
                files.list_into(lineage[lineage.len() - 1], room + 1, &mut headers).err().map(|it| it.to_string());
            if headers.len() > room {
                headers.truncate(room);
                cause = Some("it has too many entries".into());
            }
            (damage, room) = (damage.or(cause), room - headers.len());
            for header in headers {
                let path = format!("{path}{}", latin1::decode(&header.name));
                self.has_links |= header.is_link;
                if let Some(target) = &header.lost_target {
                    let target = latin1::decode(target);
                    left_out.push(format!("\"{path}\" is a link to {target}, which is not on the disk"));
                } else if !header.is_directory {
                    let place = Place::Header(header.key);
                    records.push(record(header, place));
                } else if lineage.contains(&header.key) {
                    left_out.push(format!("\"{path}\" leads back to a directory that holds it"));
                } else if lineage.len() > MAX_DEPTH {
                    left_out.push(format!("\"{path}\" lies more than {MAX_DEPTH} directories deep"));
                } else {
                    let (number, lineage) = (self.directories.len(), [&lineage[..], &[header.key]].concat());
                    let pending = Pending { number, path: path + "/", lineage };
                    waiting.insert(if header.is_link { waiting.len() } else { 0 }, pending);
                    self.directories.push(Vec::new());
                    records.push(record(header, Place::Directory(number)));
                }
            }
            records.sort_by_key(|record| latin1::folded(&record.name));
            self.directories[number] = records;
        }
        lacks.extend(left_out.iter().take(MAX_NAMED).map(|cause| format!("{cause}; it is not listed")));
        if left_out.len() > MAX_NAMED {
            lacks.push(format!("{} entries in all are not listed", left_out.len()));
        }
        lacks.extend(damage.map(|cause| format!("{cause}, so some files cannot be listed")));
    }

    pub fn children(&self, directory: &Entry) -> &[Record] {
        let Place::Directory(number) = directory.place() else { return &[] };
        self.directories.get(*number).map_or(&[], Vec::as_slice)
    }

    pub fn read_file(&self, key: u32, offset: u32, into: &mut [u8]) -> Result<(), Error> {
        let bytes = FileSystem::open(&self.image)?.read(key, offset, into.len() as u32)?;
        (bytes.len() == into.len()).then(|| into.copy_from_slice(&bytes)).ok_or(Error::Damaged(key))
    }
}
