//! Making a volume, and changing what its directories hold.

use std::collections::BTreeMap;

use super::block::*;
use super::{Blocks, Error, FileSystem, Header, Result};
use crate::date::DateStamp;

fn validate_name(name: &[u8]) -> Result<()> {
    let is_good = (1..=MAX_NAME_LEN).contains(&name.len()) && !name.contains(&b':') && !name.contains(&b'/');
    is_good.then_some(()).ok_or(Error::BadName)
}

impl<B: Blocks> FileSystem<B> {
    /// Makes an empty volume that does not boot. `kind` is the last byte of `DOS\0` to `DOS\5`.
    pub fn format(blocks: B, kind: u8, name: &[u8], date: DateStamp) -> Result<Self> {
        validate_name(name)?;
        let count = blocks.volume_size().min(super::MAX_BLOCKS);
        let mut files = Self { blocks, kind, count, pending: BTreeMap::new() };
        if kind > 5 || files.blocks.count() < files.count() {
            return Err(Error::NotDos);
        }
        let mut root = Block::with(&[(TYPE, T_HEADER), (COUNT, TABLE_SIZE as u32), (SECONDARY_TYPE, ST_ROOT)]);
        root.set_text(NAME, MAX_NAME_LEN, name);
        [DATE, VOLUME_ALTERED, VOLUME_CREATED].into_iter().for_each(|field| root.set_date(field, date));
        files.transact(|files| {
            files.pending.extend([(0, Block::with(&[(0, files.dos_type())])), (1, Block::with(&[]))]);
            files.store(files.root(), root);
            files.validate()?;
            files.refresh_cache(files.root())
        })?;
        Ok(files)
    }

    pub(super) fn change<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.has_long_names() {
            return Err(Error::Protected);
        }
        self.transact(|files| files.prepare_bitmap().and_then(|()| change(files)))
    }

    /// Renames the volume.
    pub fn relabel(&mut self, name: &[u8]) -> Result<()> {
        validate_name(name)?;
        self.change(|files| files.edit(files.root(), |root| root.set_text(NAME, MAX_NAME_LEN, name)))
    }

    /// Gives an entry the date, protection, owner and comment that `header` has. The root has only a date.
    pub fn annotate(&mut self, header: &Header) -> Result<()> {
        self.change(|files| {
            let mut entry = files.checked(header.key, T_HEADER)?;
            entry.set_date(DATE, header.date);
            if header.key != files.root() {
                entry.set(PROTECTION, header.protection);
                entry.set(OWNER, header.owner);
                entry.set_text(COMMENT, MAX_COMMENT_LEN, &header.comment);
            }
            let parent = entry.get(PARENT);
            files.store(header.key, entry);
            files.refresh_cache(parent)
        })
    }

    /// Makes an empty file or directory, in place of any file of that name, and gives its key.
    pub fn create(&mut self, directory: u32, name: &[u8], is_directory: bool, date: DateStamp) -> Result<u32> {
        self.change(|files| {
            match files.lookup(directory, name)? {
                Some(old) if old.is_directory || is_directory => return Err(Error::Exists),
                Some(_) => files.remove(directory, name)?,
                None => {}
            }
            let mut taken = Vec::new();
            files.fit(&mut taken, 1)?;
            let (key, kind) = (taken[0], if is_directory { ST_USERDIR } else { ST_FILE });
            let mut entry = Block::with(&[(TYPE, T_HEADER), (OWN_KEY, key), (SECONDARY_TYPE, kind)]);
            entry.set_date(DATE, date);
            files.link(directory, name, key, entry)?;
            files.edit(directory, |directory| directory.set_date(DATE, date))?;
            files.edit(files.root(), |root| root.set_date(VOLUME_ALTERED, date))?;
            let above = files.directory(directory)?.get(PARENT);
            files.refresh_cache(above)?;
            files.refresh_cache(if is_directory { key } else { 0 }).map(|()| key)
        })
    }

    /// Removes a file, a link or an empty directory.
    pub fn delete(&mut self, directory: u32, name: &[u8]) -> Result<()> {
        self.change(|files| files.remove(directory, name))
    }

    /// Gives an entry another name or directory, which must not lie within the entry itself.
    pub fn rename(&mut self, directory: u32, name: &[u8], new_directory: u32, new_name: &[u8]) -> Result<()> {
        self.change(|files| {
            let (key, entry) = files.unlink(directory, name)?;
            if files.chain(new_directory, T_HEADER, PARENT, usize::MAX)?.iter().any(|&(above, _)| above == key) {
                return Err(Error::Linked);
            }
            files.link(new_directory, new_name, key, entry)
        })
    }

    fn remove(&mut self, directory: u32, name: &[u8]) -> Result<()> {
        let (key, entry) = self.unlink(directory, name)?;
        if entry.is_hard_link() {
            let links = self.chain(entry.get(REAL_ENTRY), T_HEADER, NEXT_LINK, usize::MAX)?;
            if let Some(&(before, _)) = links.iter().find(|(_, link)| link.get(NEXT_LINK) == key) {
                self.edit(before, |before| before.set(NEXT_LINK, entry.get(NEXT_LINK)))?;
            }
        } else if entry.get(NEXT_LINK) != 0 {
            return Err(Error::Linked);
        } else if entry.is_directory() && !self.entries(key)?.is_empty() {
            return Err(Error::NotEmpty);
        }
        let mut blocks = [vec![key], self.blocks_of(key, &entry)?].concat();
        self.fit(&mut blocks, 0)
    }

    /// The fast file system needs each chain in rising order of keys.
    fn link(&mut self, directory: u32, name: &[u8], key: u32, mut entry: Block) -> Result<()> {
        validate_name(name)?;
        if self.entry(directory, name)?.is_some() {
            return Err(Error::Exists);
        }
        let (table, slot) = (self.directory(directory)?, self.slot(name));
        let earlier = self.hash_chain(&table, slot)?.into_iter().take_while(|&(other, _)| other < key).last();
        let ((before, mut block), field) = earlier.map_or(((directory, table), slot), |before| (before, HASH_CHAIN));
        entry.set_text(NAME, MAX_NAME_LEN, name);
        entry.set(PARENT, directory);
        entry.set(HASH_CHAIN, block.get(field));
        block.set(field, key);
        self.store(key, entry);
        self.store(before, block);
        self.refresh_cache(directory)
    }

    fn unlink(&mut self, directory: u32, name: &[u8]) -> Result<(u32, Block)> {
        let (key, entry) = self.entry(directory, name)?.ok_or(Error::NotFound)?;
        let (table, slot) = (self.directory(directory)?, self.slot(name));
        let earlier = self.hash_chain(&table, slot)?.into_iter().find(|(_, other)| other.get(HASH_CHAIN) == key);
        let (before, field) = earlier.map_or((directory, slot), |(before, _)| (before, HASH_CHAIN));
        self.edit(before, |block| block.set(field, entry.get(HASH_CHAIN)))?;
        self.refresh_cache(directory).map(|()| (key, entry))
    }
}
