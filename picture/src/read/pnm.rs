//! PPM, PGM and PBM, as text or as bytes.

use super::{PictureFile, cut_short, packed_sample, rgb, to_8_bits};
use crate::{Indexed, Result, refuse, validate_size};

pub fn read(bytes: &[u8]) -> Result<PictureFile> {
    let (kind, mut rest) = (bytes[1] - b'0', &bytes[2..]);
    let (width, height) = (number(&mut rest, 9)? as usize, number(&mut rest, 9)? as usize);
    validate_size(width, height)?;
    let is_bitmap = kind % 3 == 1;
    let most = if is_bitmap { 1 } else { number(&mut rest, 9)? };
    if !(1..=0xffff).contains(&most) {
        return refuse(format!("its highest level is {most}, not 1 to 65535"));
    }
    let count = width * height * if kind % 3 == 0 { 3 } else { 1 };
    let data = |length: usize| rest.get(1..=length).map_or_else(cut_short, Ok);
    let levels: Vec<u16> = match kind {
        1..=3 => {
            let level = |_| number(&mut rest, if is_bitmap { 1 } else { 9 }).map(|level| level.min(0xffff) as u16);
            (0..count).map(level).collect::<Result<_>>()?
        }
        4 => {
            let unpack = |row| (0..width).map(move |x| packed_sample(row, x, 1).into());
            data(width.div_ceil(8) * height)?.chunks(width.div_ceil(8)).flat_map(unpack).collect()
        }
        _ if most < 256 => data(count)?.iter().map(|&level| level.into()).collect(),
        _ => data(2 * count)?.as_chunks().0.iter().map(|&word| u16::from_be_bytes(word)).collect(),
    };
    if levels.iter().any(|&level| u32::from(level) > most) {
        return refuse(format!("it has a level above its highest, {most}"));
    }
    // In a PBM, 1 is black.
    let gun = |level: u16| to_8_bits(u32::from(level) ^ u32::from(is_bitmap), most);
    if kind % 3 == 0 {
        let pixels = levels.as_chunks().0.iter().map(|&[red, green, blue]| rgb(gun(red), gun(green), gun(blue)));
        return PictureFile::from_colours(width, height, pixels.collect());
    }
    let mut file =
        PictureFile::from_colours(width, height, levels.iter().map(|&it| u32::from(gun(it)) * 0x01_0101).collect())?;
    let indices = || levels.iter().map(|&level| level as u8).collect();
    file.indexed =
        (most < 256).then(|| Indexed { width, height, depth: most.ilog2() as usize + 1, indices: indices() });
    Ok(file)
}

/// Takes the next number, after any space and comments.
fn number(text: &mut &[u8], most_digits: usize) -> Result<u32> {
    *text = text.trim_ascii_start();
    while text.starts_with(b"#") {
        *text = text[text.iter().position(|&byte| byte == b'\n').unwrap_or(text.len())..].trim_ascii_start();
    }
    let (digits, rest) = text.split_at(text.iter().take(most_digits).take_while(|byte| byte.is_ascii_digit()).count());
    *text = rest;
    match (digits, rest) {
        ([], []) => cut_short(),
        ([], [other, ..]) => refuse(format!("it has '{}' where a number belongs", other.escape_ascii())),
        _ => Ok(digits.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'))),
    }
}
