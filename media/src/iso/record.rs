//! A directory record.

use super::both_endian_u32;
use crate::date::DateStamp;
use crate::latin1;

const EXTENDED_ATTRIBUTE_LENGTH: usize = 1;
pub const EXTENT: usize = 2;
pub const DATA_LENGTH: usize = 10;
pub const DATE: usize = 18;
pub const FLAGS: usize = 25;
const FILE_UNIT_SIZE: usize = 26;
pub const VOLUME_SEQUENCE_NUMBER: usize = 28;
pub const ID_LENGTH: usize = 32;
pub const ID: usize = 33;

/// A CD-ROM XA volume puts a record of its own before any Rock Ridge fields.
const XA_BYTES: usize = 14;

pub const FLAG_DIRECTORY: u8 = 0x02;
const FLAG_ASSOCIATED: u8 = 0x04;
const FLAG_MULTI_EXTENT: u8 = 0x80;

/// The identifiers of a directory's first two records.
pub const SELF_ID: &[u8] = &[0];
pub const PARENT_ID: &[u8] = &[1];

/// The bytes of one record, known to hold its fixed fields and its identifier.
#[derive(Clone, Copy)]
pub struct DirectoryRecord<'a>(&'a [u8]);

impl<'a> DirectoryRecord<'a> {
    /// The record at the start of `bytes`, unless its lengths do not fit.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let record = bytes.get(..usize::from(*bytes.first()?))?;
        let id_length = usize::from(*record.get(ID_LENGTH)?);
        (id_length > 0 && ID + id_length <= record.len()).then_some(Self(record))
    }

    /// The root's record in a descriptor. Its place is fixed, so its length fields do not matter.
    pub fn root(bytes: &'a [u8]) -> Self {
        Self(&bytes[..=ID])
    }

    pub fn length(self) -> usize {
        self.0.len()
    }

    /// The logical block where the data starts, after any extended attributes.
    pub fn first_block(self) -> u64 {
        u64::from(both_endian_u32(self.0, EXTENT)) + u64::from(self.0[EXTENDED_ATTRIBUTE_LENGTH])
    }

    pub fn size(self) -> u32 {
        both_endian_u32(self.0, DATA_LENGTH)
    }

    pub fn date(self) -> DateStamp {
        DateStamp::from_iso(std::array::from_fn(|field| self.0[DATE + field]))
    }

    pub fn is_directory(self) -> bool {
        self.0[FLAGS] & FLAG_DIRECTORY != 0
    }

    /// Whether the file goes on in the extent of the next record.
    pub fn is_continued(self) -> bool {
        self.0[FLAGS] & FLAG_MULTI_EXTENT != 0
    }

    pub fn is_interleaved(self) -> bool {
        self.0[FILE_UNIT_SIZE] != 0
    }

    /// The logical block of the directory that this record stands for, which Rock Ridge moved for being too deep.
    pub fn moved_directory(self) -> Option<u64> {
        self.system_use(b"CL").filter(|field| field.len() >= 8).map(|field| both_endian_u32(field, 0).into())
    }

    /// Whether this is such a directory, in the place that it was moved to.
    pub fn is_moved_here(self) -> bool {
        self.system_use(b"RE").is_some()
    }

    /// Not so for the directory itself, its parent, or a Macintosh resource fork.
    pub fn is_listed(self) -> bool {
        self.id() != SELF_ID && self.id() != PARENT_ID && self.0[FLAGS] & FLAG_ASSOCIATED == 0
    }

    /// The name without its version, or the dot of an empty extension.
    pub fn name(self, joliet: bool) -> Vec<u8> {
        let id = if joliet {
            let units: Vec<_> = self.id().as_chunks().0.iter().copied().map(u16::from_be_bytes).collect();
            String::from_utf16_lossy(&units)
        } else {
            latin1::decode(self.id())
        };
        let name = match id.rsplit_once(';') {
            Some((name, version)) if version.bytes().all(|byte| byte.is_ascii_digit()) => name,
            _ => &id,
        };
        latin1::file_name(name.strip_suffix('.').filter(|_| !self.is_directory()).unwrap_or(name))
    }

    /// The Rock Ridge name, if the record holds all of it.
    pub fn rock_ridge_name(self) -> Option<Vec<u8>> {
        let name = self.system_use(b"NM").and_then(|field| field.strip_prefix(&[0])).filter(|name| !name.is_empty())?;
        Some(latin1::file_name(&latin1::decode_either(name)))
    }

    /// In the root's first record, this says that the volume has Rock Ridge fields.
    pub fn announces_rock_ridge(self) -> bool {
        self.system_use(b"SP").is_some_and(|field| field.starts_with(&[0xBE, 0xEF]))
    }

    fn id(self) -> &'a [u8] {
        &self.0[ID..][..usize::from(self.0[ID_LENGTH])]
    }

    /// The body of a field after the identifier. Each has two letters, a length and a version.
    fn system_use(self, signature: &[u8; 2]) -> Option<&'a [u8]> {
        let mut area = self.0.get((ID + self.id().len()).next_multiple_of(2)..)?;
        if area.get(6..8) == Some(b"XA") && area.get(8..14).is_some_and(|rest| rest[1..] == [0; 5]) {
            area = &area[XA_BYTES..];
        }
        loop {
            let (field, rest) = area.split_at_checked(usize::from(*area.get(2)?))?;
            let body = field.get(4..)?;
            if field.starts_with(signature) {
                return Some(body);
            }
            area = rest;
        }
    }
}
