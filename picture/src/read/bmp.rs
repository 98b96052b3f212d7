//! Windows and OS/2 bitmaps. General libraries give only their colours, and a port's indices are wanted too.

use super::{PictureFile, cut_short, packed_sample, rgb, to_8_bits};
use crate::{Indexed, Palette, Result, refuse, validate_size};

const FILE_HEADER: usize = 14;
const BI_RGB: u32 = 0;
const BI_RLE8: u32 = 1;
const BI_RLE4: u32 = 2;
const BI_BITFIELDS: u32 = 3;
const BI_ALPHABITFIELDS: u32 = 6;

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

pub fn read(bytes: &[u8]) -> Result<PictureFile> {
    let field = |at: usize, size: usize| bytes.get(at..at + size).map(little_endian).map_or_else(cut_short, Ok);
    let (start, header) = (field(10, 4)? as usize, field(14, 4)? as usize);
    let (width, signed_height, bits, compression, entry) = match header {
        12 => (field(18, 2)?, field(20, 2)? as i32, field(24, 2)?, BI_RGB, 3),
        _ => (field(18, 4)?, field(22, 4)? as i32, field(28, 2)?, field(30, 4)?, 4),
    };
    let (width, height, bits) = (width as usize, signed_height.unsigned_abs() as usize, bits as usize);
    validate_size(width, height)?;
    let (Some(table), Some(data)) = (bytes.get(FILE_HEADER + header..start), bytes.get(start..)) else {
        return cut_short();
    };
    let stride = (width * bits).div_ceil(32) * 4;
    let rows = || data.get(..stride * height).map_or_else(cut_short, |all| Ok(all.chunks(stride)));
    let bottom_up = signed_height > 0;
    let indices = match (bits, compression) {
        (1 | 2 | 4 | 8, BI_RGB) => {
            rows()?.flat_map(|row| (0..width).map(move |x| packed_sample(row, x, bits))).collect()
        }
        (8, BI_RLE8) | (4, BI_RLE4) => run_lengths(data, width, height, bits)?,
        (16 | 24 | 32, BI_RGB | BI_BITFIELDS | BI_ALPHABITFIELDS) => {
            let masks = match (compression, bits) {
                (BI_RGB, 16) => [0x7c00, 0x3e0, 0x1f],
                (BI_RGB, _) => [0xff_0000, 0xff00, 0xff],
                _ => [field(54, 4)?, field(58, 4)?, field(62, 4)?],
            };
            let pixel = |bytes: &[u8]| {
                let [red, green, blue] = masks.map(|mask| to_8_bits(little_endian(bytes) & mask, mask));
                rgb(red, green, blue)
            };
            let pixels = rows()?.flat_map(|row| row.chunks(bits / 8).take(width).map(pixel)).collect();
            return PictureFile::from_colours(width, height, upright(pixels, width, bottom_up));
        }
        _ => return refuse(format!("{bits} bits a pixel with compression {compression} is not supported")),
    };
    let colours: Vec<u32> = table.chunks_exact(entry).take(1 << bits).map(|it| little_endian(&it[..3])).collect();
    let indices: Vec<u8> = upright(indices, width, bottom_up);
    if indices.iter().any(|&index| usize::from(index) >= colours.len()) {
        return refuse("it uses a colour that its palette lacks");
    }
    Ok(PictureFile::from_indices(Indexed { width, height, depth: bits, indices }, Some(Palette::new(colours))))
}

fn upright<T: Copy>(pixels: Vec<T>, width: usize, bottom_up: bool) -> Vec<T> {
    if bottom_up { pixels.rchunks(width).flatten().copied().collect() } else { pixels }
}

fn run_lengths(mut data: &[u8], width: usize, height: usize, bits: usize) -> Result<Vec<u8>> {
    let mut take = |count: usize| data.split_off(..count).map_or_else(cut_short, Ok);
    let (mut indices, mut x, mut y) = (vec![0; width * height], 0, 0);
    while y < height {
        let code = take(2)?;
        let (count, source) = match (code[0], code[1]) {
            (0, 0) => {
                (x, y) = (0, y + 1);
                continue;
            }
            (0, 1) => break,
            (0, 2) => {
                let step = take(2)?;
                (x, y) = (x + usize::from(step[0]), y + usize::from(step[1]));
                continue;
            }
            (0, count) => (usize::from(count), take((usize::from(count) * bits).div_ceil(16) * 2)?),
            (count, _) => (usize::from(count), &code[1..]),
        };
        // Some writers encode a row's padding too.
        for n in 0..count.min(width.saturating_sub(x)) {
            indices[y * width + x + n] = packed_sample(source, n % (source.len() * 8 / bits), bits);
        }
        x += count;
    }
    Ok(indices)
}
