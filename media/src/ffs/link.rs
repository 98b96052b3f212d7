//! Links. A hard one holds the key of what it leads to, and a soft one a path, where a directory has its hash table.

use super::block::*;
use super::{Blocks, FileSystem};

/// How many links one path may lead through, which ends a circle of them.
const MAX_HOPS: usize = 16;

fn path_of(link: &Block) -> &[u8] {
    link.0[4 * TABLE..4 * (TABLE + TABLE_SIZE)].split(|&byte| byte == 0).next().unwrap_or_default()
}

pub(super) fn target_in_words(link: &Block) -> Vec<u8> {
    match link.is_hard_link() {
        true => format!("an entry in block {}", link.get(REAL_ENTRY)).into_bytes(),
        false => [b"\"", path_of(link), b"\""].concat(),
    }
}

impl<B: Blocks> FileSystem<B> {
    /// The entry itself or, for a link, the file or directory of this volume that it leads to.
    pub(super) fn follow(&mut self, key: u32, entry: &Block) -> Option<(u32, Block)> {
        self.follow_within((key, entry.clone()), &mut { MAX_HOPS })
    }

    fn follow_within(&mut self, (key, entry): (u32, Block), hops: &mut usize) -> Option<(u32, Block)> {
        if !entry.is_link() {
            return Some((key, entry));
        }
        *hops = hops.checked_sub(1)?;
        if entry.is_hard_link() {
            let real = self.header_block(entry.get(REAL_ENTRY))?;
            return self.follow_within(real, hops);
        }
        let path = path_of(&entry);
        let (mut at, path) = match path.iter().position(|&byte| byte == b':') {
            Some(colon) => (self.root_named(&path[..colon])?, &path[colon + 1..]),
            None => (self.header_block(entry.get(PARENT))?, path),
        };
        // A slash with no name before it is a step up.
        for step in path.split_inclusive(|&byte| byte == b'/') {
            let next = match step.strip_suffix(b"/").unwrap_or(step) {
                [] => self.header_block(at.1.get(PARENT))?,
                name => self.entry(at.0, name).ok()??,
            };
            at = self.follow_within(next, hops)?;
        }
        Some(at)
    }

    /// The root, if this name before a colon stands for it: none, the volume's, or those of the disk that was booted.
    fn root_named(&mut self, device: &[u8]) -> Option<(u32, Block)> {
        let root = self.header_block(self.root())?;
        let names: [&[u8]; 5] = [b"", b"DF0", b"DH0", b"SYS", root.1.name()];
        let is_ours = names.iter().any(|name| self.fold(name) == self.fold(device));
        is_ours.then_some(root)
    }

    fn header_block(&mut self, key: u32) -> Option<(u32, Block)> {
        Some((key, self.checked(key, T_HEADER).ok()?))
    }
}
