//! Sprite banks and fonts.

use std::path::PathBuf;

use serde::Serialize;
use spellbound_libs_shim::art::{Art, Bank, Format, Sprite};
use spellbound_picture::{Image, Palette};

use super::data_file::DataFile;
use crate::error::Result;
use crate::output::Kind;

/// The colours of a glyph's paper, ink, shadow, and ink over shadow.
const FONT_COLOURS: [u32; 4] = [Image::CLEAR, 0xff_ffff, 0, 0xff_ffff];

/// A file of sprites or glyphs.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SpriteFile {
    /// The file, on the host or on the media.
    #[serde(skip)]
    pub path: PathBuf,
    /// Its format.
    #[serde(skip)]
    pub format: Format,
    /// The four letters that name that format.
    #[serde(rename = "format")]
    pub magic: &'static str,
    /// All its banks.
    pub banks: Vec<BankInfo>,
    /// The sprites that were asked for.
    pub sprites: Vec<SpriteInfo>,
    /// How many bytes at its end were not understood.
    pub left_over: usize,
    /// What the published descriptions of the format leave open.
    pub uncertain: &'static [&'static str],
}

/// One bank of a file.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BankInfo {
    /// Where it starts in the file.
    pub offset: usize,
    /// How many sprites it has.
    pub sprites: usize,
    /// Its colours as $0RGB words, if it has any.
    pub palette: Option<Vec<u16>>,
}

/// One sprite or glyph.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SpriteInfo {
    /// Its place among all those of the file, from 0.
    pub item: usize,
    /// The index of its bank.
    pub bank: usize,
    /// Its number in the bank, or a glyph's character code.
    pub number: usize,
    /// Its frame, if it is part of an animation.
    pub frame: Option<usize>,
    /// Where it starts in the file.
    pub offset: usize,
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Bitplanes, not counting the mask.
    pub planes: usize,
    /// Whether it has a mask.
    pub mask: bool,
}

pub(super) fn inspect(file: &DataFile) -> Result<SpriteFile> {
    let art = Art::parse(file.bytes).map_err(|error| file.error(error))?;
    let all = art.banks.iter().enumerate().flat_map(|(bank, it)| it.sprites.iter().map(move |sprite| (bank, sprite)));
    let chosen = file.choose(all)?;
    let pictures = || {
        let draw = |bank: usize, sprite| picture(sprite, art.format, &art.banks[bank], file.drawings.palette.as_ref());
        chosen.iter().filter_map(move |&(item, (bank, sprite))| Some((item, draw(bank, sprite)?)))
    };
    file.write_sheet(pictures())?;
    if file.drawings.export.is_some() {
        for (item, picture) in pictures() {
            file.export(&format!("{item:03}.png"), Kind::Picture, || picture.to_png())?;
        }
    }
    let bank = |it: &Bank| BankInfo { offset: it.offset, sprites: it.sprites.len(), palette: it.palette.clone() };
    let sprite = |&(item, (bank, sprite)): &(usize, (usize, &Sprite))| {
        let Sprite { number, frame, offset, width, height, depth, .. } = *sprite;
        SpriteInfo { item, bank, number, frame, offset, width, height, planes: depth, mask: sprite.mask.is_some() }
    };
    Ok(SpriteFile {
        path: file.name.into(),
        format: art.format,
        magic: match art.format {
            Format::AmSp => "AmSp",
            Format::ImgA => "ImgA",
            _ => "CHAR",
        },
        banks: art.banks.iter().map(bank).collect(),
        sprites: chosen.iter().map(sprite).collect(),
        left_over: art.left_over,
        uncertain: art.format.uncertainties(),
    })
}

/// An empty sprite has no picture.
fn picture(sprite: &Sprite, format: Format, bank: &Bank, given: Option<&Palette>) -> Option<Image> {
    let words = |words: &Vec<u16>| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let own = match format {
        Format::Font => Some(Palette::new(FONT_COLOURS.into())),
        _ => bank.palette.as_ref().map(|it| Palette::from_words(&words(it))),
    };
    let colours = Palette::table(given.or(own.as_ref()), sprite.depth);
    let clear = |n: usize| sprite.mask.as_ref().is_some_and(|mask| !mask[n]);
    let pixel = |(n, &index): (usize, &u8)| if clear(n) { Image::CLEAR } else { colours[usize::from(index)] };
    Image::new(sprite.width, sprite.height, sprite.indices.iter().enumerate().map(pixel).collect()).ok()
}
