//! The directories of a floppy image, with its links followed, and an account of whatever they lack.

use std::collections::VecDeque;
use std::path::Path;

use super::Adf;
use crate::ffs::{self, BLOCK_SIZE, FileSystem, Header};
use crate::latin1;
use crate::volume::{Entry, MAX_DEPTH, Place, Record};

/// How many links that lead nowhere are named.
const MAX_NAMED: usize = 8;
/// Links repeat directories, so a tree may have more entries than its disk has blocks.
const MAX_ENTRIES_PER_BLOCK: usize = 4;

/// The directories of an image. One with no file system that we know has an empty root, named after the image.
pub(crate) struct Tree {
    pub adf: Adf,
    pub root: Record,
    /// Why no file is listed, for a disk that may well have no files.
    pub unlisted: Option<String>,
    /// It lists more than a floppy's plain files and directories: links, long names or a hardfile's volume.
    pub is_extended: bool,
    /// The size of the volume, if it is not a floppy's.
    hardfile_blocks: Option<u32>,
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

fn record(Header { name, is_directory, size, date, .. }: Header, place: Place) -> Record {
    Record { name: latin1::file_name(&latin1::decode(&name)), is_directory, size, date, place }
}

fn open(adf: &Adf, hardfile_blocks: Option<u32>) -> Result<(Header, FileSystem<&[u8]>), ffs::Error> {
    let mut files = match hardfile_blocks {
        Some(count) => FileSystem::open_sized(adf.bytes(), count),
        None => FileSystem::open(adf.bytes()),
    }?;
    Ok((files.header(files.root())?, files))
}

/// What keeps the files from being listed, if the image shows that it has some.
fn unknown_file_system(bytes: &[u8]) -> Option<String> {
    let root = &bytes[ffs::floppy_blocks((bytes.len() / BLOCK_SIZE) as u32) as usize / 2 * BLOCK_SIZE..][..BLOCK_SIZE];
    let has_root = root.starts_with(&[0, 0, 0, 2]) && root.ends_with(&[0, 0, 0, 1]);
    let (mark, version) = (&bytes[..3], bytes[3]);
    Some(match mark {
        b"DOS" if has_root && version <= ffs::LAST_KIND => "the root block of its file system is damaged".into(),
        b"PFS" | b"PDS" | b"AFS" | b"SFS" | b"muF" => {
            format!("its file system, {}\\{version}, is not one that we read", latin1::decode(mark))
        }
        b"DOS" if has_root => format!("its file system, DOS\\{version}, is not one that we read"),
        _ if has_root => "it has a file system, but its boot block does not say which".into(),
        _ if bytes[54..].starts_with(b"FAT") => "its file system, FAT, is not one that we read".into(),
        _ => return None,
    })
}

impl Tree {
    /// `length` is that of the image's file. Damage costs only the entries behind it, because many disks that boot have
    /// a file system in name alone.
    pub fn read(adf: Adf, length: u64, warnings: &mut Vec<String>) -> Self {
        let (name, blocks) = (adf.name(), (length / BLOCK_SIZE as u64) as u32);
        let stem = latin1::encode(&Path::new(name).file_stem().unwrap_or_default().to_string_lossy());
        let mut tree = Self {
            adf: adf.clone(),
            root: record(Header { name: stem, is_directory: true, ..Header::default() }, Place::Directory(0)),
            unlisted: None,
            is_extended: false,
            hardfile_blocks: None,
            directories: vec![Vec::new()],
        };
        let opened = [None, Some(blocks)].into_iter().find_map(|size| Some((size, open(&adf, size).ok()?)));
        let Some((hardfile_blocks, (root, mut files))) = opened else {
            match unknown_file_system(adf.bytes()) {
                Some(cause) => warnings.push(format!("{name}: {cause}, so its files cannot be listed or opened")),
                None => {
                    let cause = "it has no file system that we know, as is usual for a disk with a loader of its own";
                    tree.unlisted = Some(format!("{name}: no files are listed: {cause}"));
                }
            }
            return tree;
        };
        let mut lacks = Vec::new();
        if hardfile_blocks.is_some() {
            lacks.push("it is a hardfile: its files can be listed and extracted, but a drive cannot mount it".into());
        } else if files.has_long_names() {
            lacks.push("its file system has long names, so the guest can read its files but not change them".into());
        }
        tree.is_extended = !lacks.is_empty();
        (tree.root, tree.hardfile_blocks) = (record(root, Place::Directory(0)), hardfile_blocks);
        tree.list(&mut files, &mut lacks);
        warnings.extend(lacks.iter().map(|lack| format!("{name}: {lack}")));
        tree
    }

    /// What links lead to is read last, so that it cannot use up the room of the directories themselves.
    fn list(&mut self, files: &mut FileSystem<&[u8]>, lacks: &mut Vec<String>) {
        let mut waiting = VecDeque::from([Pending { number: 0, path: String::new(), lineage: vec![files.root()] }]);
        let mut room = MAX_ENTRIES_PER_BLOCK * self.adf.bytes().len() / BLOCK_SIZE;
        let (mut damage, mut left_out) = (None, Vec::new());
        while let Some(Pending { number, path, lineage }) = waiting.pop_front() {
            let (mut records, mut position) = (Vec::new(), 0);
            loop {
                let header = match files.next_entry(lineage[lineage.len() - 1], position) {
                    Ok(None) => break,
                    Ok(Some((next, header))) if room > 0 => {
                        (position, room) = (next, room - 1);
                        header
                    }
                    unread => {
                        let cause = unread.map_or_else(|it| it.to_string(), |_| "it has too many entries".into());
                        damage = damage.or(Some(cause));
                        break;
                    }
                };
                let path = format!("{path}{}", latin1::decode(&header.name));
                self.is_extended |= header.is_link;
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

    pub fn read_file(&self, key: u32, offset: u32, into: &mut [u8]) -> Result<(), ffs::Error> {
        let bytes = open(&self.adf, self.hardfile_blocks)?.1.read(key, offset, into.len() as u32)?;
        (bytes.len() == into.len()).then(|| into.copy_from_slice(&bytes)).ok_or(ffs::Error::Damaged(key))
    }
}
