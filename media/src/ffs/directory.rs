//! Reading directories: hash tables of chained headers.

use super::block::*;
use super::{Blocks, Error, FileSystem, Header, MAX_BLOCKS, Result, link};
use crate::latin1;

impl<B: Blocks> FileSystem<B> {
    pub(super) fn fold(&self, name: &[u8]) -> Vec<u8> {
        if self.kind >= 2 { latin1::folded(name) } else { name.to_ascii_uppercase() }
    }

    /// The field of a directory at which a name's chain starts.
    pub(super) fn slot(&self, name: &[u8]) -> usize {
        let mix = |hash: usize, byte: u8| (hash * 13 + usize::from(byte)) & 0x7ff;
        TABLE + self.fold(name).into_iter().fold(name.len(), mix) % TABLE_SIZE
    }

    pub(super) fn directory(&mut self, key: u32) -> Result<Block> {
        Some(self.checked(key, T_HEADER)?).filter(Block::is_directory).ok_or(Error::WrongType)
    }

    pub(super) fn hash_chain(&mut self, directory: &Block, slot: usize) -> Result<Vec<(u32, Block)>> {
        self.chain(directory.get(slot), T_HEADER, HASH_CHAIN, usize::MAX)
    }

    pub(super) fn entries(&mut self, directory: u32) -> Result<Vec<(u32, Block)>> {
        let (table, mut entries) = (self.directory(directory)?, Vec::new());
        for slot in TABLE..TABLE + TABLE_SIZE {
            entries.extend(self.hash_chain(&table, slot)?);
        }
        Ok(entries)
    }

    /// The entry of this name, which may be a link.
    pub(super) fn entry(&mut self, directory: u32, name: &[u8]) -> Result<Option<(u32, Block)>> {
        let table = self.directory(directory)?;
        let chain = self.hash_chain(&table, self.slot(name))?;
        Ok(chain.into_iter().find(|(_, entry)| self.fold(self.name_of(entry)) == self.fold(name)))
    }

    pub(super) fn name_of<'a>(&self, entry: &'a Block) -> &'a [u8] {
        let is_long = self.has_long_names() && entry.get(SECONDARY_TYPE) != ST_ROOT;
        if is_long { entry.text(LONG_NAME, MAX_LONG_NAME_LEN) } else { entry.name() }
    }

    /// A comment that does not fit after a long name has a block of its own, which is not read.
    fn comment_of(&self, entry: &Block) -> Vec<u8> {
        if !self.has_long_names() {
            return entry.text(COMMENT, MAX_COMMENT_LEN).into();
        }
        let rest = &entry.0[4 * LONG_NAME..][1 + self.name_of(entry).len()..MAX_LONG_NAME_LEN + 2];
        rest.iter().skip(1).take(MAX_COMMENT_LEN.min(rest[0].into())).copied().collect()
    }

    fn describe(&mut self, key: u32, entry: &Block) -> Header {
        let named = Header { name: self.name_of(entry).into(), is_link: entry.is_link(), ..Header::default() };
        let Some((key, real)) = self.follow(key, entry) else {
            return Header { key, lost_target: Some(link::target_in_words(entry)), ..named };
        };
        let is_directory = real.is_directory();
        if key == self.root() {
            return Header { key, is_directory, date: real.date(DATE), ..named };
        }
        Header {
            key,
            is_directory,
            size: if real.get(SECONDARY_TYPE) == ST_FILE { real.get(SIZE) } else { 0 },
            date: real.date(if self.has_long_names() { LONG_NAME_DATE } else { DATE }),
            protection: real.get(PROTECTION),
            owner: real.get(OWNER),
            comment: self.comment_of(&real),
            ..named
        }
    }

    /// What a key stands for.
    pub fn header(&mut self, key: u32) -> Result<Header> {
        self.checked(key, T_HEADER).map(|entry| self.describe(key, &entry))
    }

    /// One name in a directory, in any letter case.
    pub fn lookup(&mut self, directory: u32, name: &[u8]) -> Result<Option<Header>> {
        Ok(self.entry(directory, name)?.map(|(key, entry)| self.describe(key, &entry)))
    }

    /// The entry of a directory that follows a position, and its own position. The first follows position 0.
    ///
    /// A position stays good when entries are added or deleted.
    pub fn next_entry(&mut self, directory: u32, after: u32) -> Result<Option<(u32, Header)>> {
        // A position is a slot and then a key. Saved states hold those of floppy disks, whose keys take 16 bits.
        let key_bits = if self.count() <= 1 << 16 { 16 } else { MAX_BLOCKS.ilog2() };
        let table = self.directory(directory)?;
        for slot in TABLE.max((after >> key_bits) as usize)..TABLE + TABLE_SIZE {
            let position = |key: u32| (slot as u32) << key_bits | key;
            let later = self.hash_chain(&table, slot)?.into_iter().filter(|&(key, _)| position(key) > after);
            if let Some((key, entry)) = later.min_by_key(|&(key, _)| key) {
                return Ok(Some((position(key), self.describe(key, &entry))));
            }
        }
        Ok(None)
    }

    /// Adds a directory's entries to `found` until that has `limit` of them. Those before any damage are added too.
    pub(super) fn list_into(&mut self, directory: u32, limit: usize, found: &mut Vec<Header>) -> Result<()> {
        let table = self.directory(directory)?;
        for slot in TABLE..TABLE + TABLE_SIZE {
            let mut chain = self.chain(table.get(slot), T_HEADER, HASH_CHAIN, limit - found.len())?;
            chain.sort_by_key(|&(key, _)| key);
            found.extend(chain.iter().map(|(key, entry)| self.describe(*key, entry)));
        }
        Ok(())
    }
}
