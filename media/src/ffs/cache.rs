//! The directory caches of `DOS\4` and `DOS\5`. They repeat what the headers say, so they are written and never read.

use super::block::*;
use super::{BLOCK_SIZE, Blocks, FileSystem, Result};

const RECORDS: usize = 4 * TABLE;

fn record(key: u32, entry: &Block) -> Vec<u8> {
    let mut bytes = [key, entry.get(SIZE), entry.get(PROTECTION), entry.get(OWNER)].map(u32::to_be_bytes).concat();
    bytes.extend((DATE..DATE + 3).flat_map(|field| (entry.get(field) as u16).to_be_bytes()));
    bytes.push(entry.get(SECONDARY_TYPE) as u8);
    for text in [entry.name(), entry.text(COMMENT, MAX_COMMENT_LEN)] {
        bytes.push(text.len() as u8);
        bytes.extend(text);
    }
    bytes.resize(bytes.len().next_multiple_of(2), 0);
    bytes
}

impl<B: Blocks> FileSystem<B> {
    fn has_caches(&self) -> bool {
        matches!(self.kind, 4 | 5)
    }

    pub(super) fn cache_blocks(&mut self, directory: &Block) -> Result<Vec<u32>> {
        let first = if self.has_caches() { directory.get(EXTENSION) } else { 0 };
        Ok(self.chain(first, T_DIRCACHE, NEXT, usize::MAX)?.into_iter().map(|(number, _)| number).collect())
    }

    /// Call when an entry of this directory has changed. The root's parent is 0.
    pub(super) fn refresh_cache(&mut self, directory: u32) -> Result<()> {
        if !self.has_caches() || directory == 0 {
            return Ok(());
        }
        let (mut pages, mut page, mut count) = (Vec::new(), Vec::new(), 0);
        for record in self.entries(directory)?.iter().map(|(key, entry)| record(*key, entry)) {
            if RECORDS + page.len() + record.len() > BLOCK_SIZE {
                pages.push((std::mem::take(&mut count), std::mem::take(&mut page)));
            }
            page.extend(record);
            count += 1;
        }
        pages.push((count, page));
        let header = self.checked(directory, T_HEADER)?;
        let mut numbers = self.cache_blocks(&header)?;
        self.fit(&mut numbers, pages.len())?;
        for (index, (count, records)) in pages.into_iter().enumerate() {
            let (own, next) = (numbers[index], numbers.get(index + 1).copied().unwrap_or(0));
            let mut block =
                Block::with(&[(TYPE, T_DIRCACHE), (OWN_KEY, own), (SEQUENCE, directory), (COUNT, count), (NEXT, next)]);
            block.0[RECORDS..][..records.len()].copy_from_slice(&records);
            self.store(own, block);
        }
        self.edit(directory, |header| header.set(EXTENSION, numbers[0]))
    }
}
