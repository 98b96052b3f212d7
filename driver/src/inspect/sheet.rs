//! Many small pictures on one numbered sheet.

use spellbound_picture::Image;

pub const MAX_SHEET_PIXELS: usize = 1 << 24;
const BACKGROUND: u32 = 0x30_3848;
const LABEL: u32 = 0xff_e080;
const GAP: usize = 6;
/// Each glyph is three pixels by five, with a row in each octal digit.
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

/// Lays the pictures out in rows, each under its number. Gives nothing if the sheet would be too large.
pub fn sheet(pictures: &[(usize, Image)]) -> Option<Image> {
    let room = |(number, picture): &(usize, Image)| picture.width().max(4 * number.to_string().len()) + GAP;
    let area: usize = pictures.iter().map(|it| room(it) * (it.1.height() + 2 * GAP)).sum();
    let limit = pictures.iter().map(room).max()?.max(area.isqrt() * 3 / 2) + GAP;
    let (mut places, mut x, mut y, mut width, mut height) = (Vec::new(), GAP, GAP, 0, 0);
    for item in pictures {
        if x + room(item) > limit {
            (x, y) = (GAP, height);
        }
        places.push((x, y));
        x += room(item);
        (width, height) = (width.max(x), height.max(y + 7 + item.1.height() + GAP));
    }
    let mut pixels = (width * height <= MAX_SHEET_PIXELS).then(|| vec![BACKGROUND; width * height])?;
    for ((number, picture), (x, y)) in pictures.iter().zip(places) {
        for (place, digit) in number.to_string().bytes().enumerate() {
            let inked = (0..15).filter(|dot| DIGITS[usize::from(digit - b'0')] >> (14 - dot) & 1 == 1);
            inked.for_each(|dot| pixels[(y + dot / 3) * width + x + 4 * place + dot % 3] = LABEL);
        }
        for (n, &pixel) in picture.pixels().iter().enumerate().filter(|(_, pixel)| *pixel & Image::CLEAR == 0) {
            pixels[(y + 7 + n / picture.width()) * width + x + n % picture.width()] = pixel;
        }
    }
    Image::new(width, height, pixels).ok()
}
