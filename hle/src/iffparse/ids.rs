//! The rules of EA IFF 85 for identifiers, and for which chunk may stand in which.

use super::types::*;
use crate::prelude::*;

declare! {
    functions {
        -258 GoodID(id: Bits = D0) -> bool = |_, Bits(id)| is_good_id(id);
        -264 GoodType(kind: Bits = D0) -> bool = |_, Bits(kind)| is_good_type(kind);
        -270 IDtoStr(id: Bits = D0, buffer: Ptr = A0) -> Ptr = id_to_str;
    }
}

pub const ID_FORM: u32 = u32::from_be_bytes(*b"FORM");
pub const ID_LIST: u32 = u32::from_be_bytes(*b"LIST");
const ID_CAT: u32 = u32::from_be_bytes(*b"CAT ");
const ID_PROP: u32 = u32::from_be_bytes(*b"PROP");
const ID_NULL: u32 = u32::from_be_bytes(*b"    ");
/// The identifier and the size.
pub const HEADER_SIZE: u32 = 8;

fn id_to_str(os: &mut Context, Bits(id): Bits, buffer: Ptr) -> Ptr {
    os.write_block(buffer, &[&id.to_be_bytes()[..], &[0]].concat());
    buffer
}

/// Printable ASCII, with no space before the first letter.
fn is_good_id(id: u32) -> bool {
    let bytes = id.to_be_bytes();
    id == ID_NULL || bytes[0] != b' ' && bytes.iter().all(|byte| (b' '..=b'~').contains(byte))
}

fn is_good_type(kind: u32) -> bool {
    let is_allowed = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || *byte == b' ';
    is_good_id(kind) && kind.to_be_bytes().iter().all(is_allowed)
}

/// Whether it holds a type and then other chunks.
pub fn is_group(id: u32) -> bool {
    [ID_FORM, ID_LIST, ID_CAT, ID_PROP].contains(&id)
}

/// The error in putting a chunk into one that has the identifier `parent`. `bad_id` is that of a malformed identifier.
pub fn validate_place(id: u32, parent: Option<u32>, bad_id: i32) -> std::result::Result<(), i32> {
    let fits = match parent {
        None if is_group(id) && id != ID_PROP => true,
        None => return Err(IFFERR_NOTIFF),
        Some(_) if !is_good_id(id) => return Err(bad_id),
        Some(parent) if id == ID_PROP => parent == ID_LIST,
        Some(parent) if is_group(id) => is_group(parent),
        Some(parent) => parent == ID_FORM || parent == ID_PROP,
    };
    if fits { Ok(()) } else { Err(IFFERR_SYNTAX) }
}

/// The type of a `LIST` or a `CAT ` is only a hint at what it holds.
pub fn suits_group(kind: u32, id: u32) -> bool {
    if id == ID_FORM || id == ID_PROP { is_good_type(kind) } else { is_good_id(kind) }
}

/// A chunk's identifier and its data.
type RawChunk<'a> = ([u8; 4], &'a [u8]);

/// Each chunk of a file that is one `FORM` of this type.
pub fn form_chunks<'a>(file: &'a [u8], kind: &[u8; 4]) -> std::result::Result<Vec<RawChunk<'a>>, &'static str> {
    fn take<'a>(rest: &mut &'a [u8]) -> Option<RawChunk<'a>> {
        let (id, after_id) = rest.split_first_chunk()?;
        let (size, after_size) = after_id.split_first_chunk()?;
        let (data, after) = after_size.split_at_checked(u32::from_be_bytes(*size) as usize)?;
        *rest = after.get(data.len() % 2..).unwrap_or_default();
        Some((*id, data))
    }
    if !file.starts_with(b"FORM") || file.get(8..12) != Some(kind) {
        return Err("it is not an IFF file of the right type");
    }
    let mut rest = take(&mut &*file).and_then(|(_, form)| form.get(4..)).ok_or("it is cut short")?;
    let mut chunks = Vec::new();
    while !rest.is_empty() {
        chunks.push(take(&mut rest).ok_or("a chunk runs past its end")?);
    }
    Ok(chunks)
}
