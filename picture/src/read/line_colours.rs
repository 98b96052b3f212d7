//! Palettes of an ILBM that change by the line, as the Copper changes them.
//!
//! ```text
//! SHAM   version, then 16 $0RGB words for each line, or for each pair of lines of an interlaced picture
//! CTBL   the same, with no version
//! PCHG   a header of 20 bytes, a bit for each line that has changes, and then those lines' changes
//! ```

use super::{cut_short, rgb};
use crate::palette::expand;
use crate::{Result, refuse};

const REGISTERS: usize = 16;
const PCHG_HEADER: usize = 20;
const PCHG_COMP_NONE: u16 = 0;
const PCHG_COMP_HUFFMAN: u16 = 1;
const PCHGF_12BIT: u16 = 1;
const PCHGF_32BIT: u16 = 2;
/// Far more than the changes of the tallest picture.
const MAX_UNPACKED: usize = 16 << 20;

/// From this line on, this register has this colour.
pub struct Change {
    pub line: isize,
    pub register: usize,
    pub colour: u32,
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let Some((first, rest)) = bytes.split_first_chunk() else { return cut_short() };
    *bytes = rest;
    Ok(*first)
}

/// The whole palettes of a `SHAM` or `CTBL` chunk, in a picture with so many lines.
pub fn tables(words: &[u8], height: usize) -> Result<Vec<Change>> {
    let count = words.len() / (2 * REGISTERS);
    let lines_each = match count {
        _ if count >= height => 1,
        _ if count > 0 && count >= height / 2 => 2,
        _ => return refuse(format!("it has palettes for {count} lines of {height}")),
    };
    let change = |(index, &word): (usize, &[u8; 2])| Change {
        line: (index / REGISTERS * lines_each) as isize,
        register: index % REGISTERS,
        colour: expand(u16::from_be_bytes(word).into()),
    };
    Ok(words.as_chunks().0.iter().take(height * REGISTERS).enumerate().map(change).collect())
}

/// The changes of a `PCHG` chunk, in order.
pub fn changes(mut chunk: &[u8]) -> Result<Vec<Change>> {
    let header: [u8; PCHG_HEADER] = take(&mut chunk)?;
    let [compression, flags, start, count] = [0, 2, 4, 6].map(|at| u16::from_be_bytes([header[at], header[at + 1]]));
    let unpacked = match compression {
        PCHG_COMP_NONE => chunk.to_vec(),
        PCHG_COMP_HUFFMAN => unpack(chunk)?,
        other => return refuse(format!("the compression of its PCHG palettes is {other}, not 0 or 1")),
    };
    let Some((mask, mut rest)) = unpacked.split_at_checked(usize::from(count).div_ceil(32) * 4) else {
        return cut_short();
    };
    let mut changes = Vec::new();
    for index in (0..usize::from(count)).filter(|index| mask[index / 8] << (index % 8) & 0x80 != 0) {
        let line = isize::from(start as i16) + index as isize;
        let counts: [u8; 2] = take(&mut rest)?;
        if flags & PCHGF_12BIT != 0 {
            for bank in [0, 1].into_iter().flat_map(|bank| std::iter::repeat_n(bank, counts[bank].into())) {
                let word = u16::from_be_bytes(take(&mut rest)?);
                let register = bank * REGISTERS + usize::from(word >> 12);
                changes.push(Change { line, register, colour: expand(word.into()) });
            }
        } else if flags & PCHGF_32BIT != 0 {
            for _ in 0..u16::from_be_bytes(counts) {
                // The format stores blue before green.
                let [high, low, _alpha, red, blue, green] = take(&mut rest)?;
                let register = u16::from_be_bytes([high, low]).into();
                changes.push(Change { line, register, colour: rgb(red, green, blue) });
            }
        } else {
            return refuse("its PCHG palettes have neither 12 nor 32 bits");
        }
    }
    Ok(changes)
}

/// The tree is an array of words with its root last. A node's 0 branch is the word before it, which is a leaf if it has
/// bit 8. Its 1 branch is its own value: a byte or, if negative, the distance in bytes to another node.
fn unpack(mut packed: &[u8]) -> Result<Vec<u8>> {
    const LEAF: i16 = 0x100;
    let tree_size = u32::from_be_bytes(take(&mut packed)?) as usize;
    let size = u32::from_be_bytes(take(&mut packed)?) as usize;
    let damaged = || refuse("its PCHG palettes are damaged");
    let Some((tree, stream)) = packed.split_at_checked(tree_size).filter(|_| size <= MAX_UNPACKED) else {
        return damaged();
    };
    let tree = tree.as_chunks::<2>().0;
    let word = |node: isize| tree.get(usize::try_from(node).ok()?).map(|&word| i16::from_be_bytes(word));
    let mut bits = stream.iter().flat_map(|byte| (0..8).map(move |bit| byte << bit & 0x80 != 0));
    let (root, mut bytes) = (tree.len() as isize - 1, Vec::new());
    let mut node = root;
    while bytes.len() < size {
        let Some(is_one) = bits.next() else { return cut_short() };
        node -= isize::from(!is_one);
        match word(node) {
            None => return damaged(),
            Some(value @ 0..) if is_one || value & LEAF != 0 => {
                bytes.push(value as u8);
                node = root;
            }
            Some(distance) if is_one => node += isize::from(distance / 2),
            Some(_) => {}
        }
    }
    Ok(bytes)
}
