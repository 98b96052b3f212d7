//! Font files: load files whose first hunk starts with a `DiskFontHeader`.

use spellbound_media::hunk;

use super::types::*;
use crate::context::ADDRESS_SPACE;
use crate::graphics::raster_types::*;
use crate::graphics::weigh_ta_match::{Attributes, TA_DEVICE_DPI};
use crate::prelude::*;
use crate::utility::tags::{TAG_DONE, TagItem};

type Checked<T> = std::result::Result<T, &'static str>;

/// The address and the relocated bytes of each hunk.
pub struct FontFile(pub Vec<(Ptr, Vec<u8>)>);

impl FontFile {
    /// Lays a file out at addresses of its own.
    pub fn parse(bytes: &[u8]) -> Checked<Self> {
        let file = hunk::parse("", bytes).map_err(|_| "it is not a load file")?;
        let (mut addresses, mut end) = (Vec::new(), 8);
        for hunk in &file.hunks {
            addresses.push(end);
            end = Some(end + hunk.size + 8).filter(|&end| end <= ADDRESS_SPACE).ok_or("it is larger than memory")?;
        }
        let hunks = addresses.iter().enumerate().map(|(index, &at)| (Ptr::at(at), file.image(index, &addresses)));
        Ok(Self(hunks.collect()))
    }

    fn block(&self, at: Ptr, size: u32) -> Option<&[u8]> {
        self.0.iter().find_map(|(start, bytes)| {
            bytes.get(at.address().checked_sub(start.address())? as usize..)?.get(..size as usize)
        })
    }

    fn get<T: Value>(&self, at: Ptr<T>) -> Checked<T> {
        let bytes = self.block(at.cast(), T::SIZE).ok_or("it is cut short")?;
        Ok(T::from_raw(bytes.iter().fold(0, |raw, &byte| raw << 8 | u32::from(byte))))
    }

    /// Checks that it is a font and holds its own tables, and describes it.
    pub fn validate(&self) -> Checked<Attributes> {
        let header = header_in(self.0.first().ok_or("it is empty")?.0);
        if self.get(header.file_id()) != Ok(DFH_ID) {
            return Err("it is not a font");
        }
        let font = header.font();
        let (y_size, style, flags) = (self.get(font.y_size())?, self.get(font.style())?, self.get(font.flags())?);
        let last = self.get(font.hi_char())?.checked_sub(self.get(font.lo_char())?);
        // Some editors leave out the glyph that follows the last character, so it is not demanded.
        let glyphs = u32::from(last.filter(|_| y_size != 0).ok_or("it has no characters")?) + 1;
        let mut tables = vec![(self.get(font.char_loc())?.cast(), 4 * glyphs)];
        for table in [font.char_space(), font.char_kern()] {
            tables.extend(self.get(table)?.non_null().map(|table| (table.cast(), 2 * glyphs)));
        }
        let strike_size = u32::from(self.get(font.modulo())?) * u32::from(y_size);
        if style & FSF_COLORFONT == 0 {
            tables.push((self.get(font.char_data())?, strike_size));
        } else {
            let font = font.cast::<ColorTextFont>();
            for plane in 0..self.get(font.depth())?.min(8) {
                tables.push((self.get(font.char_data().index(plane.into()))?, strike_size));
            }
        }
        if !tables.into_iter().all(|(table, size)| self.block(table, size).is_some()) {
            return Err("its tables lie outside it");
        }
        let dpi = if style & FSF_TAGGED != 0 { self.dpi(self.get(header.tag_list())?.cast()) } else { None };
        Ok(Attributes { y_size, style, flags: flags & !FPF_ROMFONT | FPF_DISKFONT, dpi })
    }

    fn dpi(&self, tags: Ptr<TagItem>) -> Option<u32> {
        let items = (0..).map_while(|index| Some((self.get(tags.index(index).tag()).ok()?, tags.index(index))));
        let (_, item) = items.take_while(|&(tag, _)| tag != TAG_DONE).find(|&(tag, _)| tag == TA_DEVICE_DPI)?;
        self.get(item.data()).ok()
    }
}
