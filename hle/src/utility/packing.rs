//! Moving values between a tag list and the fields of a structure, as a pack table directs.

use super::tag_lists;
use super::tags::TagItem;
use crate::prelude::*;

declare! {
    functions {
        -210 PackStructureTags(structure: Ptr = A0, table: Ptr<u32> = A1, list: Ptr<TagItem> = A2) -> u32 = pack;
        -216 UnpackStructureTags(structure: Ptr = A0, table: Ptr<u32> = A1, list: Ptr<TagItem> = A2) -> u32 = unpack;
    }
}

/// For a bit, this inverts it.
const PSTF_SIGNED: u32 = 1 << 31;
const PKCTRL_PACKONLY: u32 = 1 << 30;
const PKCTRL_UNPACKONLY: u32 = 1 << 29;
const PSTF_EXISTS: u32 = 1 << 26;
const NEW_BASE_TAG: u32 = u32::MAX;
const MAX_TABLE_LEN: u32 = 1 << 14;

enum Width {
    Byte,
    Word,
    Long,
    Bit(u8),
}

/// An entry of a pack table, with the data of the tag item that it names.
struct PackField {
    offset: u32,
    width: Width,
    signed: bool,
    true_if_present: bool,
    data: u32,
}

/// The entries whose tags are in the list, bar those with the `skipped` bit.
fn fields(os: &Context, table: Ptr<u32>, list: Ptr<TagItem>, skipped: u32) -> Result<Vec<PackField>> {
    let items = tag_lists::index(os, list)?;
    let mut longs = (1..MAX_TABLE_LEN).map(|index| os.get(table.index(index)));
    let (mut base_tag, mut fields) = (os.get(table), Vec::new());
    while let Some(entry) = longs.next() {
        match entry {
            0 => return Ok(fields),
            NEW_BASE_TAG => base_tag = longs.next().unwrap_or_default(),
            _ if entry & skipped != 0 => {}
            _ => fields.extend(items.get(&base_tag.wrapping_add(entry >> 16 & 0x3FF)).map(|item| PackField {
                offset: entry & 0x1FFF,
                width: match entry >> 27 & 3 {
                    0 => Width::Byte,
                    1 => Width::Word,
                    2 => Width::Long,
                    _ => Width::Bit(1 << (entry >> 13 & 7)),
                },
                signed: entry & PSTF_SIGNED != 0,
                true_if_present: entry & PSTF_EXISTS != 0,
                data: os.get(item.data()),
            })),
        }
    }
    Err(Fault::misuse(format!("the pack table at {table:?} does not end")))
}

fn pack(os: &mut Context, structure: Ptr, table: Ptr<u32>, list: Ptr<TagItem>) -> Result<u32> {
    let fields = fields(os, table, list, PKCTRL_UNPACKONLY)?;
    for field in &fields {
        let at = structure.index(field.offset);
        match field.width {
            Width::Byte => os.set(at, field.data as u8),
            Width::Word => os.set(at.cast(), field.data as u16),
            Width::Long => os.set(at.cast(), field.data),
            Width::Bit(bit) if (field.true_if_present || field.data != 0) != field.signed => os.set_bits(at, bit),
            Width::Bit(bit) => os.clear_bits(at, bit),
        }
    }
    Ok(fields.len() as u32)
}

fn unpack(os: &mut Context, structure: Ptr, table: Ptr<u32>, list: Ptr<TagItem>) -> Result<u32> {
    let fields = fields(os, table, list, PKCTRL_PACKONLY)?;
    for field in &fields {
        let at = structure.index(field.offset);
        let value = match (&field.width, field.signed) {
            (Width::Byte, false) => os.get(at).raw(),
            (Width::Byte, true) => os.get::<i8>(at.cast()).raw(),
            (Width::Word, false) => os.get::<u16>(at.cast()).raw(),
            (Width::Word, true) => os.get::<i16>(at.cast()).raw(),
            (Width::Long, _) => os.get(at.cast()),
            (Width::Bit(bit), inverted) => DosBool((os.get(at) & bit != 0) != inverted).raw(),
        };
        os.set(Ptr::at(field.data), value);
    }
    Ok(fields.len() as u32)
}
