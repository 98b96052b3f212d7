//! AmigaDOS's file systems, `DOS\0` to `DOS\5`: old or fast, with international names and directory caches.
//! `DOS\6` and `DOS\7`, which have long names, are only read.
//!
//! Files and directories are known by their keys, which are the numbers of their header blocks. A change is made whole
//! or not at all.
//!
//! ```
//! use spellbound_media::DateStamp;
//! use spellbound_media::ffs::FileSystem;
//!
//! let (mut image, now) = (vec![0; 901_120], DateStamp::default());
//! let mut files = FileSystem::format(&mut image, 1, b"Work", now)?;
//! let file = files.create(files.root(), b"Notes", false, now)?;
//! files.write(file, 0, b"Hello", now)?;
//! assert_eq!(files.read(file, 1, 100)?, b"ello");
//! # Ok::<(), spellbound_media::ffs::Error>(())
//! ```

mod bitmap;
mod block;
mod cache;
mod change;
mod directory;
mod file;
mod link;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use block::*;
pub(crate) use tree::Tree;

use crate::date::DateStamp;

/// The bytes in a block.
pub const BLOCK_SIZE: usize = 512;

/// The most blocks that a volume can have here, which is 16 GB of them.
pub(crate) const MAX_BLOCKS: u32 = 1 << 25;

/// The last byte of `DOS\7`.
pub(crate) const LAST_KIND: u8 = 7;

/// The size of the volume on a floppy with so many blocks. Extra cylinders at its end are no part of it.
pub(crate) fn floppy_blocks(held: u32) -> u32 {
    if held < 3520 { 1760 } else { 3520 }
}

/// What a file system lies on.
pub trait Blocks {
    /// How many blocks there are.
    fn count(&self) -> u32;
    /// How many of them the volume has. By default they are a floppy disk's, whose spare cylinders are no part of it.
    fn volume_size(&self) -> u32 {
        floppy_blocks(self.count())
    }
    /// How many more blocks may be taken for files, where something other than the volume's size limits that.
    fn room(&self) -> u32 {
        u32::MAX
    }
    /// A block, unless it cannot be read.
    fn read(&mut self, block: u32) -> Option<[u8; BLOCK_SIZE]>;
    /// Replaces a block. Says whether the disk allowed it, which is the same for every block.
    fn write(&mut self, block: u32, bytes: &[u8; BLOCK_SIZE]) -> bool;
}

/// An image that is write protected.
impl Blocks for &[u8] {
    fn count(&self) -> u32 {
        (self.len() / BLOCK_SIZE) as u32
    }

    fn read(&mut self, block: u32) -> Option<[u8; BLOCK_SIZE]> {
        self.as_chunks().0.get(block as usize).copied()
    }

    fn write(&mut self, _: u32, _: &[u8; BLOCK_SIZE]) -> bool {
        false
    }
}

impl<B: Blocks> Blocks for &mut B {
    fn count(&self) -> u32 {
        B::count(self)
    }

    fn volume_size(&self) -> u32 {
        B::volume_size(self)
    }

    fn room(&self) -> u32 {
        B::room(self)
    }

    fn read(&mut self, block: u32) -> Option<[u8; BLOCK_SIZE]> {
        B::read(self, block)
    }

    fn write(&mut self, block: u32, bytes: &[u8; BLOCK_SIZE]) -> bool {
        B::write(self, block, bytes)
    }
}

impl Blocks for Vec<u8> {
    fn count(&self) -> u32 {
        self.as_slice().count()
    }

    fn read(&mut self, block: u32) -> Option<[u8; BLOCK_SIZE]> {
        self.as_slice().read(block)
    }

    fn write(&mut self, block: u32, bytes: &[u8; BLOCK_SIZE]) -> bool {
        self.as_chunks_mut().0.get_mut(block as usize).map(|old| *old = *bytes).is_some()
    }
}

/// Why a file system cannot do something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("it holds no OFS or FFS volume")]
    NotDos,
    #[error("block {0} is damaged")]
    Damaged(u32),
    #[error("the disk is full")]
    Full,
    #[error("the disk is write protected")]
    Protected,
    #[error("a name must have 1 to 30 characters, and no : or /")]
    BadName,
    #[error("the name is taken")]
    Exists,
    #[error("there is nothing of that name")]
    NotFound,
    #[error("a file was given for a directory, or a directory for a file")]
    WrongType,
    #[error("the directory is not empty")]
    NotEmpty,
    #[error("a link leads to it")]
    Linked,
}

type Result<T> = std::result::Result<T, Error>;

/// A file or directory. A link has its own name, and all else from what it leads to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Header {
    pub key: u32,
    pub name: Vec<u8>,
    pub is_directory: bool,
    pub size: u32,
    pub date: DateStamp,
    pub protection: u32,
    pub owner: u32,
    pub comment: Vec<u8>,
    pub is_link: bool,
    /// For a link that leads to nothing on this volume, where it points, in words.
    pub lost_target: Option<Vec<u8>>,
}

/// A volume on some blocks. It keeps nothing of them between calls.
pub struct FileSystem<B> {
    blocks: B,
    /// The last byte of `DOS\n`.
    kind: u8,
    /// The blocks of the volume.
    count: u32,
    /// What the change under way has written.
    pending: BTreeMap<u32, Block>,
}

impl<B: Blocks> FileSystem<B> {
    /// Checks the boot block's mark and the root block.
    pub fn open(mut blocks: B) -> Result<Self> {
        let count = blocks.volume_size().min(MAX_BLOCKS);
        let Some([b'D', b'O', b'S', kind @ 0..=LAST_KIND, ..]) = blocks.read(0) else { return Err(Error::NotDos) };
        let mut files = Self { blocks, kind, count, pending: BTreeMap::new() };
        match files.checked(files.root(), T_HEADER) {
            Ok(root) if root.get(SECONDARY_TYPE) == ST_ROOT => Ok(files),
            _ => Err(Error::NotDos),
        }
    }

    /// `DOS\0` to `DOS\7`, as a number.
    pub fn dos_type(&self) -> u32 {
        u32::from_be_bytes([b'D', b'O', b'S', self.kind])
    }

    /// The key of the root directory, whose name is the volume's.
    pub fn root(&self) -> u32 {
        self.count().div_ceil(2)
    }

    fn count(&self) -> u32 {
        self.count
    }

    /// Whether it is `DOS\6` or `DOS\7`, which cannot be changed.
    pub fn has_long_names(&self) -> bool {
        self.kind >= 6
    }

    /// The bytes of a file that one data block holds.
    pub fn data_size(&self) -> u32 {
        if self.is_fast() { 512 } else { 488 }
    }

    fn is_fast(&self) -> bool {
        self.kind & 1 != 0
    }

    fn load(&mut self, number: u32) -> Result<Block> {
        if !(RESERVED..self.count()).contains(&number) {
            return Err(Error::Damaged(number));
        }
        self.pending.get(&number).cloned().or_else(|| self.blocks.read(number).map(Block)).ok_or(Error::Damaged(number))
    }

    fn checked(&mut self, number: u32, kind: u32) -> Result<Block> {
        Some(self.load(number)?)
            .filter(|block| block.get(TYPE) == kind && block.sum() == 0)
            .ok_or(Error::Damaged(number))
    }

    fn store(&mut self, number: u32, block: Block) {
        self.pending.insert(number, block.sealed(CHECKSUM));
    }

    fn edit(&mut self, key: u32, edit: impl FnOnce(&mut Block)) -> Result<()> {
        let mut block = self.checked(key, T_HEADER)?;
        edit(&mut block);
        self.store(key, block);
        Ok(())
    }

    /// The blocks of a list that starts at `first` and is linked through `field`, up to `limit` of them.
    fn chain(&mut self, first: u32, kind: u32, field: usize, limit: usize) -> Result<Vec<(u32, Block)>> {
        let (mut blocks, mut seen, mut next) = (Vec::new(), BTreeSet::new(), first);
        while next != 0 && blocks.len() < limit {
            if !seen.insert(next) {
                return Err(Error::Damaged(next));
            }
            let block = self.checked(next, kind)?;
            blocks.push((std::mem::replace(&mut next, block.get(field)), block));
        }
        Ok(blocks)
    }

    /// Writes what `change` stores, if it succeeds.
    fn transact<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = change(self);
        let pending = std::mem::take(&mut self.pending);
        let value = outcome?;
        pending
            .iter()
            .all(|(&number, block)| self.blocks.write(number, &block.0))
            .then_some(value)
            .ok_or(Error::Protected)
    }
}
