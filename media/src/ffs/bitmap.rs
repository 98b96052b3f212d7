//! Which blocks are free. A page of the bitmap has a checksum, then a bit for each block, set if it is free. One page
//! covers a floppy disk.

use std::collections::{BTreeMap, BTreeSet};

use super::block::*;
use super::{Blocks, Error, FileSystem, Result};

const VALID: u32 = u32::MAX;
const BLOCKS_PER_PAGE: u32 = 127 * 32;
const PAGES_IN_ROOT: usize = BITMAP_EXTENSION - BITMAP_PAGES;
/// An extension block lists this many pages, and then the next such block.
const PAGES_IN_EXTENSION: usize = 127;

/// The page that has a block's bit, the field in it, and the bit's mask.
fn place(block: u32) -> (usize, usize, u32) {
    let (page, bit) = ((block - RESERVED) / BLOCKS_PER_PAGE, (block - RESERVED) % BLOCKS_PER_PAGE);
    (page as usize, 1 + bit as usize / 32, 1 << (bit % 32))
}

impl<B: Blocks> FileSystem<B> {
    /// How many blocks files can have, and how many of those are taken.
    pub fn usage(&mut self) -> (u32, u32) {
        let (all, mut free) = (self.count() - RESERVED, 0);
        let counted = self.visit_free_blocks(|_| {
            free += 1;
            true
        });
        self.pending.clear();
        (all, all - counted.map_or(0, |()| free))
    }

    fn page_count(&self) -> usize {
        (self.count() - RESERVED).div_ceil(BLOCKS_PER_PAGE) as usize
    }

    /// The blocks of the pages. If a write was cut short, they are worked out afresh, as AmigaDOS's validator does.
    fn pages(&mut self) -> Result<Vec<u32>> {
        let root = self.checked(self.root(), T_HEADER)?;
        let mut pages: Vec<_> = (BITMAP_PAGES..BITMAP_EXTENSION).map(|field| root.get(field)).collect();
        let mut next = root.get(BITMAP_EXTENSION);
        while pages.len() < self.page_count() {
            let Ok(extension) = self.load(next) else { return self.validate() };
            pages.extend((0..PAGES_IN_EXTENSION).map(|field| extension.get(field)));
            next = extension.get(PAGES_IN_EXTENSION);
        }
        pages.truncate(self.page_count());
        let is_valid = self.page(pages[place(self.root()).0]).is_ok() && root.get(BITMAP_FLAG) == VALID;
        if is_valid { Ok(pages) } else { self.validate() }
    }

    fn page(&mut self, number: u32) -> Result<Block> {
        Some(self.load(number)?).filter(|page| page.sum() == 0).ok_or(Error::Damaged(number))
    }

    /// Makes a new bitmap from the directories, and gives the blocks of its pages.
    pub(super) fn validate(&mut self) -> Result<Vec<u32>> {
        let (mut used, mut waiting) = (BTreeSet::new(), vec![self.root()]);
        while let Some(key) = waiting.pop() {
            let header = self.checked(key, T_HEADER)?;
            if !used.insert(key) {
                return Err(Error::Damaged(key));
            }
            used.extend(self.blocks_of(key, &header)?);
            if header.is_directory() {
                waiting.extend(self.entries(key)?.into_iter().map(|(key, _)| key));
            }
        }
        let mut free = self.nearest_first().filter(|block| !used.contains(block));
        let mut take = |count| (0..count).map(|_| free.next().ok_or(Error::Full)).collect::<Result<Vec<_>>>();
        let numbers = take(self.page_count())?;
        let (in_root, in_extensions) = numbers.split_at(numbers.len().min(PAGES_IN_ROOT));
        let extensions = take(in_extensions.len().div_ceil(PAGES_IN_EXTENSION))?;
        let mut pages = vec![Block::with(&[]); numbers.len()];
        for (page, field, bit) in free.map(place) {
            let bits = pages[page].get(field) | bit;
            pages[page].set(field, bits);
        }
        self.pending.extend(numbers.iter().zip(pages).map(|(&number, page)| (number, page.sealed(0))));
        for (index, listed) in in_extensions.chunks(PAGES_IN_EXTENSION).enumerate() {
            let next = (PAGES_IN_EXTENSION, extensions.get(index + 1).copied().unwrap_or(0));
            let fields: Vec<_> = listed.iter().copied().enumerate().chain([next]).collect();
            self.pending.insert(extensions[index], Block::with(&fields));
        }
        self.edit(self.root(), |root| {
            root.set(BITMAP_FLAG, VALID);
            (BITMAP_PAGES..).zip(in_root).for_each(|(field, &number)| root.set(field, number));
            extensions.first().into_iter().for_each(|&first| root.set(BITMAP_EXTENSION, first));
        })?;
        Ok(numbers)
    }

    /// Every block that belongs to an entry, but for its header.
    pub(super) fn blocks_of(&mut self, key: u32, header: &Block) -> Result<Vec<u32>> {
        if header.get(SECONDARY_TYPE) == ST_FILE {
            self.layout(key, usize::MAX).map(|layout| [layout.data, layout.lists].concat())
        } else if header.is_directory() {
            self.cache_blocks(header)
        } else {
            Ok(Vec::new())
        }
    }

    /// From the root, in the middle, to the end, and then from the start.
    fn nearest_first(&self) -> impl Iterator<Item = u32> + use<B> {
        (self.root() + 1..self.count()).chain(RESERVED..self.root())
    }

    /// Gives the free blocks to `visit`, the nearest first, for as long as it returns true.
    fn visit_free_blocks(&mut self, mut visit: impl FnMut(u32) -> bool) -> Result<()> {
        let (pages, mut loaded) = (self.pages()?, (usize::MAX, Block::with(&[])));
        for block in self.nearest_first() {
            let (page, field, bit) = place(block);
            if loaded.0 != page {
                loaded = (page, self.page(pages[page])?);
            }
            if loaded.1.get(field) & bit != 0 && !visit(block) {
                break;
            }
        }
        Ok(())
    }

    /// Makes the bitmap valid. It comes before a change, which may leave the tree inconsistent for a moment.
    pub(super) fn prepare_bitmap(&mut self) -> Result<()> {
        self.pages().map(drop)
    }

    fn mark(&mut self, blocks: &[u32], free: bool) -> Result<()> {
        let (pages, mut changed) = (self.pages()?, BTreeMap::new());
        for &block in blocks {
            if !(RESERVED..self.count()).contains(&block) {
                return Err(Error::Damaged(block));
            }
            let (index, field, bit) = place(block);
            let mut page = changed.remove(&pages[index]).map_or_else(|| self.page(pages[index]), Ok)?;
            page.set(field, if free { page.get(field) | bit } else { page.get(field) & !bit });
            changed.insert(pages[index], page);
        }
        self.pending.extend(changed.into_iter().map(|(number, page): (_, Block)| (number, page.sealed(0))));
        Ok(())
    }

    /// Frees blocks from the end of a list, or adds newly taken ones, until it has this many.
    pub(super) fn fit(&mut self, blocks: &mut Vec<u32>, count: usize) -> Result<()> {
        let held = blocks.len();
        if count < held {
            self.mark(&blocks.split_off(count), true)?;
        } else if count > held {
            if count - held > self.blocks.room() as usize {
                return Err(Error::Full);
            }
            self.visit_free_blocks(|block| {
                blocks.push(block);
                blocks.len() < count
            })?;
            if blocks.len() < count {
                return Err(Error::Full);
            }
            self.mark(&blocks[held..], false)?;
        }
        Ok(())
    }
}
