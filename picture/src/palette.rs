//! The colours that indices stand for.

use std::str::FromStr;

use crate::{PictureError, Result, refuse};

/// Colours as 0x00RRGGBB. As text it is a list of three or six hex digits each: `000,f80,102030`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(Vec<u32>);

impl Palette {
    /// Takes colours as 0x00RRGGBB.
    pub fn new(colours: Vec<u32>) -> Self {
        Self(colours)
    }

    /// Reads big-endian $0RGB words, as the colour registers take them.
    pub fn from_words(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0.iter().map(|&word| expand(u16::from_be_bytes(word).into())).collect())
    }

    /// The colours, from index 0.
    pub fn colours(&self) -> &[u32] {
        &self.0
    }

    /// A colour for every index of so many planes. Six planes with 32 colours are extra half-brite; any other index
    /// that the palette lacks is a grey.
    pub fn table(palette: Option<&Self>, depth: usize) -> Vec<u32> {
        let (colours, last) = (palette.map_or(&[][..], Self::colours), (1 << depth.clamp(1, 8)) - 1);
        let colour = |index: usize| match colours.get(index) {
            Some(&colour) => colour,
            None if depth == 6 && colours.len() == 32 => half_bright(colours[index - 32]),
            None => (index * 255 / last) as u32 * 0x01_0101,
        };
        (0..=last).map(colour).collect()
    }
}

/// Widens a 12-bit $RGB colour by repeating each gun's four bits.
pub(super) fn expand(rgb: u32) -> u32 {
    ((rgb & 0xf00) << 8 | (rgb & 0xf0) << 4 | rgb & 0xf) * 17
}

/// Denise halves a 4-bit gun, and Lisa an 8-bit one.
pub(super) fn half_bright(colour: u32) -> u32 {
    let four_bits = colour >> 4 & 0x0f_0f0f == colour & 0x0f_0f0f;
    if four_bits { (colour >> 5 & 0x07_0707) * 17 } else { colour >> 1 & 0x7f_7f7f }
}

impl FromStr for Palette {
    type Err = PictureError;

    fn from_str(text: &str) -> Result<Self> {
        let colour = |item: &str| {
            let digits = ["0x", "$", "#"].iter().find_map(|prefix| item.strip_prefix(prefix)).unwrap_or(item);
            match (digits.len(), u32::from_str_radix(digits, 16)) {
                (3 | 4, Ok(rgb @ ..=0xfff)) => Ok(expand(rgb)),
                (6, Ok(colour)) => Ok(colour),
                _ => refuse(format!("{item:?} is not a colour; write three or six hex digits, such as f80 or ff8800")),
            }
        };
        let items = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty());
        let colours = items.map(colour).collect::<Result<Vec<_>>>()?;
        match colours.len() {
            1..=256 => Ok(Self(colours)),
            count => refuse(format!("a palette has 1 to 256 colours, not {count}")),
        }
    }
}
