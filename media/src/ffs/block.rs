//! A block, and where its fields are, counted in longwords.

use super::BLOCK_SIZE;
use crate::date::DateStamp;

/// The boot blocks.
pub const RESERVED: u32 = 2;

pub const T_HEADER: u32 = 2;
pub const T_DATA: u32 = 8;
pub const T_LIST: u32 = 16;
pub const T_DIRCACHE: u32 = 33;
pub const ST_ROOT: u32 = 1;
pub const ST_USERDIR: u32 = 2;
pub const ST_SOFTLINK: u32 = 3;
pub const ST_LINKDIR: u32 = 4;
pub const ST_FILE: u32 = -3_i32 as u32;
pub const ST_LINKFILE: u32 = -4_i32 as u32;

pub const TYPE: usize = 0;
/// In a data block, that of its file.
pub const OWN_KEY: usize = 1;
/// Data blocks listed here; a data block's place in its file; a cache block's directory.
pub const SEQUENCE: usize = 2;
/// The root's hash slots; a data block's bytes; a cache block's records.
pub const COUNT: usize = 3;
/// The first or next data block, or the next cache block.
pub const NEXT: usize = 4;
pub const CHECKSUM: usize = 5;
/// A directory's hash slots, or a file's data blocks from last to first.
pub const TABLE: usize = 6;
pub const TABLE_SIZE: usize = 72;
pub const BITMAP_FLAG: usize = 78;
/// The root lists the first 25 pages of the bitmap, and the first block of a chain that lists the rest.
pub const BITMAP_PAGES: usize = 79;
pub const BITMAP_EXTENSION: usize = 104;
pub const OWNER: usize = 79;
pub const PROTECTION: usize = 80;
pub const SIZE: usize = 81;
pub const COMMENT: usize = 82;
pub const DATE: usize = 105;
pub const NAME: usize = 108;
/// With long names, the name and the comment share the comment's place, and the date comes later.
pub const LONG_NAME: usize = 82;
pub const LONG_NAME_DATE: usize = 113;
pub const REAL_ENTRY: usize = 117;
pub const NEXT_LINK: usize = 118;
pub const VOLUME_ALTERED: usize = 118;
pub const VOLUME_CREATED: usize = 121;
pub const HASH_CHAIN: usize = 124;
pub const PARENT: usize = 125;
/// A file's next list block, or a directory's first cache block.
pub const EXTENSION: usize = 126;
pub const SECONDARY_TYPE: usize = 127;

pub const MAX_NAME_LEN: usize = 30;
pub const MAX_LONG_NAME_LEN: usize = 110;
pub const MAX_COMMENT_LEN: usize = 79;

#[derive(Clone)]
pub struct Block(pub [u8; BLOCK_SIZE]);

impl Block {
    /// Zeros, but for these fields.
    pub fn with(fields: &[(usize, u32)]) -> Self {
        let mut block = Self([0; BLOCK_SIZE]);
        fields.iter().for_each(|&(field, value)| block.set(field, value));
        block
    }

    pub fn get(&self, field: usize) -> u32 {
        u32::from_be_bytes(self.0.as_chunks().0[field])
    }

    pub fn set(&mut self, field: usize, value: u32) {
        self.0.as_chunks_mut().0[field] = value.to_be_bytes();
    }

    pub fn sum(&self) -> u32 {
        self.0.as_chunks().0.iter().fold(0, |sum, &long| sum.wrapping_add(u32::from_be_bytes(long)))
    }

    /// With `field` set so that the sum is zero.
    pub fn sealed(mut self, field: usize) -> Self {
        self.set(field, self.get(field).wrapping_sub(self.sum()));
        self
    }

    pub fn text(&self, field: usize, max_len: usize) -> &[u8] {
        &self.0[4 * field + 1..][..max_len.min(self.0[4 * field].into())]
    }

    pub fn set_text(&mut self, field: usize, max_len: usize, text: &[u8]) {
        let (room, length) = (&mut self.0[4 * field..][..=max_len], text.len().min(max_len));
        room.fill(0);
        room[0] = length as u8;
        room[1..=length].copy_from_slice(&text[..length]);
    }

    pub fn name(&self) -> &[u8] {
        self.text(NAME, MAX_NAME_LEN)
    }

    pub fn date(&self, field: usize) -> DateStamp {
        DateStamp { days: self.get(field), minute: self.get(field + 1), tick: self.get(field + 2) }
    }

    pub fn set_date(&mut self, field: usize, date: DateStamp) {
        (field..).zip([date.days, date.minute, date.tick]).for_each(|(field, value)| self.set(field, value));
    }

    pub fn is_directory(&self) -> bool {
        matches!(self.get(SECONDARY_TYPE), ST_ROOT | ST_USERDIR)
    }

    pub fn is_link(&self) -> bool {
        self.is_hard_link() || self.get(SECONDARY_TYPE) == ST_SOFTLINK
    }

    pub fn is_hard_link(&self) -> bool {
        matches!(self.get(SECONDARY_TYPE), ST_LINKDIR | ST_LINKFILE)
    }
}
