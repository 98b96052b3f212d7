//! Font contents files, such as `ruby.font`, which list the file of each size.
//!
//! ```text
//! ID.w  count.w  then for each:  file name[256]  YSize.w  style.b  flags.b
//! ```
//!
//! In a tagged file the name's last bytes hold a tag list, whose final longword is the number of its items.

use crate::graphics::weigh_ta_match::{Attributes, TA_DEVICE_DPI};
use crate::prelude::*;

const FCH_ID: u16 = 0x0F00;
const TFCH_ID: u16 = 0x0F02;
const OFCH_ID: u16 = 0x0F03;
const MAXFONTPATH: usize = 256;
const ENTRY_SIZE: usize = MAXFONTPATH + 4;
/// The longest file that the format can describe.
pub const MAX_FILE_SIZE: u32 = 4 + u16::MAX as u32 * ENTRY_SIZE as u32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// The sizes are bitmaps made from an outline font.
    pub is_outline: bool,
    pub sizes: Vec<Size>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Size {
    /// From the directory of the contents file.
    pub file: String,
    pub attributes: Attributes,
}

impl Contents {
    pub fn parse(bytes: &[u8]) -> std::result::Result<Self, &'static str> {
        let (&[a, b, c, d], entries) = bytes.split_first_chunk().ok_or("it is too short")?;
        let (id, count) = (u16::from_be_bytes([a, b]), usize::from(u16::from_be_bytes([c, d])));
        if ![FCH_ID, TFCH_ID, OFCH_ID].contains(&id) {
            return Err("it is not a font contents file");
        }
        let entries = entries.get(..count * ENTRY_SIZE).ok_or("it ends before its last entry")?;
        let sizes = entries.chunks(ENTRY_SIZE).map(|entry| Size::parse(entry, id != FCH_ID)).collect();
        Ok(Self { is_outline: id == OFCH_ID, sizes })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let id = if self.sizes.iter().any(|size| size.attributes.dpi.is_some()) { TFCH_ID } else { FCH_ID };
        let header = [id, self.sizes.len() as u16].into_iter().flat_map(u16::to_be_bytes);
        header.chain(self.sizes.iter().flat_map(Size::to_bytes)).collect()
    }
}

/// A tag list that holds a resolution.
pub fn dpi_tags(dpi: u32) -> Vec<u8> {
    [TA_DEVICE_DPI, dpi, 0, 0].into_iter().flat_map(u32::to_be_bytes).collect()
}

impl Size {
    fn parse(entry: &[u8], tagged: bool) -> Self {
        let word = |at: usize| u16::from_be_bytes([entry[at], entry[at + 1]]);
        let long = |at: usize| u32::from(word(at)) << 16 | u32::from(word(at + 2));
        let tag_count = if tagged { word(MAXFONTPATH - 2).into() } else { 0 };
        let tags = MAXFONTPATH.checked_sub(8 * tag_count).unwrap_or(MAXFONTPATH);
        let dpi = (tags..MAXFONTPATH).step_by(8).find(|&at| long(at) == TA_DEVICE_DPI).map(|at| long(at + 4));
        let name = entry[..tags].split(|&byte| byte == 0).next().unwrap_or_default();
        let (y_size, style, flags) = (word(MAXFONTPATH), entry[MAXFONTPATH + 2], entry[MAXFONTPATH + 3]);
        Self { file: latin1::decode(name), attributes: Attributes { y_size, style, flags, dpi } }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let Attributes { y_size, style, flags, dpi } = self.attributes;
        let mut tags = dpi.map(dpi_tags).unwrap_or_default();
        let tag_count = (tags.len() / 8) as u8;
        if let Some(last) = tags.last_mut() {
            *last = tag_count;
        }
        let mut entry = latin1::encode(&self.file);
        entry.truncate(MAXFONTPATH - tags.len() - 3);
        entry.resize(MAXFONTPATH - tags.len(), 0);
        [&entry[..], &tags, &y_size.to_be_bytes(), &[style, flags]].concat()
    }
}
