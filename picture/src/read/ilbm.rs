//! IFF ILBM: ByteRun1, masks, extra half-brite, hold-and-modify, palettes by the line and 24 planes.

use std::borrow::Cow;

use super::line_colours::{self, Change};
use super::{PictureFile, cut_short, rgb};
use crate::palette::half_bright;
use crate::{Bitplanes, Image, Indexed, Layout, Palette, Result, refuse, validate_size};

/// Bits of CAMG.
const HOLD_AND_MODIFY: u32 = 0x800;
const EXTRA_HALFBRITE: u32 = 0x80;
const HALFBRITE_REGISTERS: usize = 32;
/// Values of BMHD's `masking`.
const HAS_MASK: u8 = 1;
const HAS_TRANSPARENT_COLOUR: u8 = 2;
/// The bit of BMHD's `flags` which promises that CMAP has all 8 bits of each gun.
const CMAP_OK: u8 = 0x80;

pub fn read(bytes: &[u8]) -> Result<PictureFile> {
    let Some(header) = chunk(bytes, b"BMHD")?.and_then(<[u8]>::first_chunk::<20>) else {
        return refuse("it has no BMHD chunk");
    };
    let Some(body) = chunk(bytes, b"BODY")? else { return refuse("it has no BODY chunk") };
    let word = |at: usize| usize::from(u16::from_be_bytes([header[at], header[at + 1]]));
    let (width, height, depth, masking) = (word(0), word(2), usize::from(header[8]), header[9]);
    validate_size(width, height)?;
    if !matches!(depth, 1..=8 | 24 | 32) {
        return refuse(format!("it has {depth} planes, not 1 to 8, 24 or 32"));
    }
    let plane_row = width.div_ceil(16) * 2;
    let row = plane_row * (depth + usize::from(masking == HAS_MASK));
    let body = match header[10] {
        0 => Cow::Borrowed(body.get(..row * height).map_or_else(cut_short, Ok)?),
        1 => Cow::Owned(byte_run_1(body, row * height)?),
        other => return refuse(format!("its compression is {other}, not 0 or 1 (ByteRun1)")),
    };
    let planes = |first: usize, count: usize| {
        let shape = Bitplanes::new(width, height, count, Layout::Planes)?.with_row_bytes(row)?;
        shape.with_plane_bytes(plane_row)?.decode(&body[first * plane_row..])
    };
    let mut file = if depth > 8 {
        let (red, green, blue) = (planes(0, 8)?.indices, planes(8, 8)?.indices, planes(16, 8)?.indices);
        PictureFile::from_colours(width, height, (0..red.len()).map(|n| rgb(red[n], green[n], blue[n])).collect())?
    } else {
        let mode = chunk(bytes, b"CAMG")?.and_then(<[u8]>::first_chunk).map(|&mode| u32::from_be_bytes(mode));
        let colours = chunk(bytes, b"CMAP")?.map(|map| colour_map(map, header[11] & CMAP_OK != 0));
        coloured(planes(0, depth)?, colours, mode, palette_changes(bytes, height)?)
    };
    let clear: Vec<bool> = match (masking, &file.indexed) {
        (HAS_MASK, _) => planes(depth, 1)?.indices.iter().map(|&bit| bit == 0).collect(),
        (HAS_TRANSPARENT_COLOUR, Some(it)) => it.indices.iter().map(|&index| usize::from(index) == word(12)).collect(),
        _ => Vec::new(),
    };
    file.image.pixels.iter_mut().zip(clear).filter(|(_, clear)| *clear).for_each(|(pixel, _)| *pixel |= Image::CLEAR);
    Ok(file)
}

/// `PCHG` can say more than the older chunks, so it counts where a file has both.
fn palette_changes(file: &[u8], height: usize) -> Result<Vec<Change>> {
    // A file with none of them may end in anything once its picture is complete.
    let find = |name| chunk(file, name).ok().flatten();
    if let Some(changes) = find(b"PCHG") {
        line_colours::changes(changes)
    } else if let Some(tables) = find(b"SHAM").map(|it| it.get(2..).unwrap_or_default()).or(find(b"CTBL")) {
        line_colours::tables(tables, height)
    } else if find(b"BEAM").or(find(b"RAST")).is_some() {
        refuse("its palette changes by the line in a BEAM or RAST chunk, which we do not read")
    } else {
        Ok(Vec::new())
    }
}

/// The first chunk of a name.
fn chunk<'a>(file: &'a [u8], wanted: &[u8; 4]) -> Result<Option<&'a [u8]>> {
    let mut rest = &file[12..];
    while let Some((&[a, b, c, d, size @ ..], after)) = rest.split_first_chunk::<8>() {
        let size = u32::from_be_bytes(size) as usize;
        let Some(data) = after.get(..size) else { return cut_short() };
        match &[a, b, c, d] {
            id if id == wanted => return Ok(Some(data)),
            // Whatever follows the picture may be mere padding.
            b"BODY" if after.len() < size + 9 || !after[size + size % 2].is_ascii_uppercase() => break,
            _ => rest = after.get(size + size % 2..).unwrap_or_default(),
        }
    }
    Ok(None)
}

fn byte_run_1(mut packed: &[u8], size: usize) -> Result<Vec<u8>> {
    let mut take = |count: usize| packed.split_off(..count).map_or_else(cut_short, Ok);
    let mut bytes = Vec::new();
    while bytes.len() < size {
        match usize::from(take(1)?[0]) {
            code @ 0..128 => bytes.extend_from_slice(take(code + 1)?),
            128 => {}
            code => bytes.resize(bytes.len() + 257 - code, take(1)?[0]),
        }
    }
    Ok(bytes)
}

/// Old programs wrote a 4-bit gun into the top of its byte.
fn colour_map(map: &[u8], has_8_bits: bool) -> Vec<u32> {
    let is_old = !has_8_bits && map.iter().all(|gun| gun & 15 == 0);
    let colours = map.as_chunks().0.iter().take(256).map(|&[red, green, blue]| rgb(red, green, blue));
    colours.map(|colour| if is_old { colour | colour >> 4 } else { colour }).collect()
}

fn coloured(indexed: Indexed, mut colours: Option<Vec<u32>>, mode: Option<u32>, changes: Vec<Change>) -> PictureFile {
    let depth = indexed.depth;
    // Six planes with only 16 colours and no CAMG can only be HAM.
    let is_ham =
        mode.map_or(depth == 6 && colours.as_ref().is_some_and(|it| it.len() == 16), |it| it & HOLD_AND_MODIFY != 0);
    let is_halfbrite = depth == 6 && mode.is_some_and(|it| it & EXTRA_HALFBRITE != 0);
    if let Some(colours) = colours.as_mut().filter(|_| is_halfbrite) {
        colours.resize(32, 0);
    }
    let mut file = PictureFile::from_indices(indexed, colours.map(Palette::new));
    let is_ham = is_ham && depth >= 5;
    let Some(indexed) = file.indexed.as_ref().filter(|_| is_ham || !changes.is_empty()) else { return file };
    let (mut base, mut changes) = (Palette::table(file.palette.as_ref(), depth), changes.into_iter().peekable());
    let registers = if is_halfbrite { HALFBRITE_REGISTERS } else { base.len() };
    file.image.pixels.clear();
    for (line, row) in (0..).zip(indexed.indices.chunks(indexed.width)) {
        let due = std::iter::from_fn(|| changes.next_if(|change| change.line <= line));
        for Change { register, colour, .. } in due.filter(|change| change.register < registers) {
            base[register] = colour;
            if is_halfbrite {
                base[register + HALFBRITE_REGISTERS] = half_bright(colour);
            }
        }
        if is_ham {
            file.image.pixels.extend(hold_and_modify(row, &base, depth > 6));
        } else {
            file.image.pixels.extend(row.iter().map(|&index| base[usize::from(index)]));
        }
    }
    file
}

fn hold_and_modify(row: &[u8], base: &[u32], is_ham8: bool) -> impl Iterator<Item = u32> {
    let bits = if is_ham8 { 6 } else { 4 };
    row.iter().scan(base[0], move |held, &index| {
        let value = u32::from(index) & ((1 << bits) - 1);
        // HAM8 leaves the low two bits of the gun as they were.
        let (gun, replaced) = if is_ham8 { (value << 2, 0xfc) } else { (value * 17, 0xff) };
        *held = match [None, Some(0), Some(16), Some(8)][usize::from(index >> bits)] {
            None => base[value as usize],
            Some(shift) => *held & !(replaced << shift) | gun << shift,
        };
        Some(*held)
    })
}
