//! A volume in memory: `RAM:`, or a unit of ramdrive.device. Its files are kept outside guest memory.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use spellbound_amiga::Ptr;
use spellbound_amiga::dos::ID_DOS_DISK;
use spellbound_media::DateStamp;

use super::errors::{DosError, DosResult};
use super::file_system::{FileInfo, FileSystem, Notes, Usage, below, split_path};
use crate::names::same_name;
use crate::stored::within;

const MAX_NAME_LEN: usize = 30;
const MAX_PATH_LEN: usize = 1024;
/// The bytes of a data block that the old file system keeps for itself.
const OFS_DATA_HEADER: u32 = 24;
/// The longwords of a header or extension block that do not list data blocks.
const HEADER_LONGS: u32 = 56;
/// What an entry of `RAM:` takes beside its data: a name, a date, links and the like.
const ENTRY_SIZE: u32 = 96;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RamDisk {
    pub name: String,
    pub dos_type: u32,
    #[serde(deserialize_with = "within::<_, _, 256, 32768>")]
    block_size: u32,
    #[serde(deserialize_with = "within::<_, _, 0, { 1 << 24 }>")]
    blocks: u32,
    /// By path, the root included.
    pub nodes: BTreeMap<String, Node>,
    last_key: u32,
    /// Whether it has changed since it was last saved.
    pub changed: bool,
    /// The guest memory that `RAM:` holds.
    #[serde(default)]
    pub memory: Vec<Ptr>,
    /// How large the footprint may grow in the change that is under way.
    #[serde(skip)]
    pub max_footprint: Option<u32>,
    /// Whether ramdrive.device's blocks showed these files when they were last saved.
    #[serde(default)]
    pub matches_blocks: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    /// Keys are given out in rising order, so that a directory scan survives deletions.
    pub key: u32,
    pub is_directory: bool,
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
    pub notes: Notes,
}

impl RamDisk {
    /// `block_size` is at least 256.
    pub fn new(name: &str, dos_type: u32, block_size: u32, blocks: u32) -> Self {
        let nodes = BTreeMap::from([(String::new(), Node { is_directory: true, ..Node::default() })]);
        Self {
            name: name.into(),
            dos_type,
            block_size,
            blocks,
            nodes,
            last_key: 0,
            changed: false,
            memory: Vec::new(),
            max_footprint: None,
            matches_blocks: false,
        }
    }

    /// Adds a node, whatever room is left. Its directory must be there.
    pub fn insert(&mut self, path: &str, node: Node) -> DosResult<()> {
        let (directory, _) = check_name(path)?;
        if !self.node(directory)?.is_directory {
            return Err(DosError::ObjectWrongType.into());
        }
        self.last_key = self.last_key.wrapping_add(1);
        self.nodes.insert(path.into(), Node { key: self.last_key, ..node });
        Ok(())
    }

    fn node(&self, path: &str) -> DosResult<&Node> {
        Ok(self.nodes.get(path).ok_or(DosError::ObjectNotFound)?)
    }

    fn change(&mut self, path: &str) -> DosResult<&mut Node> {
        self.changed = true;
        Ok(self.nodes.get_mut(path).ok_or(DosError::ObjectNotFound)?)
    }

    fn children(&self, directory: &str) -> impl Iterator<Item = (&str, &Node)> {
        self.nodes.iter().filter_map(move |(path, node)| {
            split_path(path).filter(|&(parent, _)| parent == directory).map(|(_, name)| (name, node))
        })
    }

    /// What an entry takes on an AmigaDOS disk: its header, its data, and the extension blocks that list the data.
    fn blocks_for(&self, size: u32) -> u32 {
        let is_old = self.dos_type & !6 == ID_DOS_DISK;
        let data = size.div_ceil(self.block_size - if is_old { OFS_DATA_HEADER } else { 0 });
        data + data.div_ceil(self.block_size / 4 - HEADER_LONGS).max(1)
    }

    fn used(&self) -> u32 {
        let bitmap = self.blocks.div_ceil(8 * (self.block_size - 4));
        bitmap + self.nodes.values().map(|node| self.blocks_for(node.data.len() as u32)).sum::<u32>()
    }

    /// The bytes of memory that the entries would take.
    pub fn footprint(&self) -> u32 {
        self.nodes.values().skip(1).map(|node| ENTRY_SIZE + node.data.len() as u32).fold(0, u32::saturating_add)
    }

    pub fn erase(&mut self) {
        self.nodes.retain(|path, _| path.is_empty());
        self.changed = true;
    }

    /// Whether there is room for so many more blocks on a disk, or bytes in memory.
    fn check_room(&self, blocks: u32, bytes: u32) -> DosResult<()> {
        let is_full = match self.max_footprint {
            Some(max) => self.footprint().saturating_add(bytes) > max,
            None => blocks > 0 && self.used() + blocks > self.blocks,
        };
        if is_full { Err(DosError::DiskFull.into()) } else { Ok(()) }
    }
}

fn check_name(path: &str) -> DosResult<(&str, &str)> {
    let fits = |name: &str| (1..=MAX_NAME_LEN).contains(&name.chars().count()) && path.len() <= MAX_PATH_LEN;
    Ok(split_path(path).filter(|(_, name)| fits(name)).ok_or(DosError::InvalidComponentName)?)
}

fn describe(name: &str, node: &Node) -> FileInfo {
    let Node { key, is_directory, .. } = *node;
    FileInfo { name: name.into(), is_directory, size: node.data.len() as u32, key, notes: node.notes.clone() }
}

impl FileSystem for RamDisk {
    fn info(&mut self, path: &str) -> DosResult<FileInfo> {
        Ok(describe(split_path(path).map_or(&self.name, |(_, name)| name), self.node(path)?))
    }

    fn lookup(&mut self, directory: &str, name: &str) -> DosResult<Option<FileInfo>> {
        let found = self.children(directory).find(|(stored, _)| same_name(stored, name));
        Ok(found.map(|(name, node)| describe(name, node)))
    }

    fn next_entry(&mut self, directory: &str, key: u32) -> DosResult<Option<(u32, FileInfo)>> {
        let next = self.children(directory).filter(|(_, node)| node.key > key).min_by_key(|(_, node)| node.key);
        Ok(next.map(|(name, node)| (node.key, describe(name, node))))
    }

    fn read(&mut self, path: &str, offset: u32, length: u32) -> DosResult<Vec<u8>> {
        let rest = self.node(path)?.data.get(offset as usize..).unwrap_or_default();
        Ok(rest[..rest.len().min(length as usize)].into())
    }

    fn is_writable(&self) -> bool {
        true
    }

    fn usage(&mut self) -> Usage {
        let Self { block_size, blocks, dos_type, .. } = *self;
        Usage { block_size, blocks, used: self.used().min(blocks), dos_type }
    }

    fn create(&mut self, path: &str, is_directory: bool, date: DateStamp) -> DosResult<()> {
        let entries = u32::from(!self.nodes.contains_key(path));
        self.check_room(entries, entries * ENTRY_SIZE)?;
        self.insert(path, Node { is_directory, notes: Notes { date, ..Notes::default() }, ..Node::default() })?;
        self.changed = true;
        Ok(())
    }

    fn write(&mut self, path: &str, offset: u32, bytes: &[u8], date: DateStamp) -> DosResult<()> {
        let end = offset.saturating_add(bytes.len() as u32);
        self.resize(path, end.max(self.node(path)?.data.len() as u32))?;
        let node = self.change(path)?;
        node.data[offset as usize..end as usize].copy_from_slice(bytes);
        node.notes.date = date;
        Ok(())
    }

    fn resize(&mut self, path: &str, size: u32) -> DosResult<()> {
        let old = self.node(path)?.data.len() as u32;
        self.check_room(self.blocks_for(size).saturating_sub(self.blocks_for(old)), size.saturating_sub(old))?;
        self.change(path).map(|node| node.data.resize(size as usize, 0))
    }

    fn annotate(&mut self, path: &str, notes: Notes) -> DosResult<()> {
        self.change(path).map(|node| node.notes = notes)
    }

    fn relabel(&mut self, name: &str) -> DosResult<()> {
        self.changed |= self.name != name;
        self.name = name.into();
        Ok(())
    }

    fn format(&mut self, dos_type: u32) -> DosResult<()> {
        self.erase();
        self.dos_type = dos_type;
        Ok(())
    }

    fn delete(&mut self, path: &str) -> DosResult<()> {
        check_name(path)?;
        if self.children(path).next().is_some() {
            return Err(DosError::DirectoryNotEmpty.into());
        }
        self.nodes.remove(path);
        self.changed = true;
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &str) -> DosResult<()> {
        check_name(from)?;
        for rest in self.nodes.keys().filter_map(|path| below(path, from)) {
            check_name(&format!("{to}{rest}"))?;
        }
        let moved: Vec<_> = self.nodes.extract_if(.., |path, _| below(path, from).is_some()).collect();
        self.nodes.extend(moved.into_iter().map(|(path, node)| (format!("{to}{}", &path[from.len()..]), node)));
        self.changed = true;
        Ok(())
    }
}
