//! The pictures and models that `inspect` writes.

use std::path::{Path, PathBuf};

use clap::Args;
use spellbound_picture::{Image, Palette};

use crate::host::context;
use crate::picture::{PALETTE_HELP, load};
use spellbound_driver::Error;
use spellbound_driver::Setting;
use spellbound_driver::output::{self, Kind, OutputFile};

const BACKGROUND: u32 = 0x30_3848;
const LABEL: u32 = 0xff_e080;
const GAP: usize = 6;
/// Three pixels by five, a row to each octal digit.
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

#[derive(Args)]
#[command(next_help_heading = "Sprites, fonts and objects")]
pub struct Drawings {
    /// Draw them all on one numbered sheet
    #[arg(long, value_name = "FILE.png")]
    pub png: Option<PathBuf>,
    /// Write the objects as a Wavefront OBJ file
    #[arg(long, value_name = "FILE.obj")]
    pub obj: Option<PathBuf>,
    /// Write each into a file of its own in this folder
    #[arg(long, value_name = "DIR")]
    pub export: Option<PathBuf>,
    /// Take only the item with this number in the list
    #[arg(long, value_name = "N")]
    pub item: Option<usize>,
    #[arg(long, value_name = "COLOURS|FILE", value_parser = load::palette, help = PALETTE_HELP)]
    pub palette: Option<Palette>,
}

/// A file that is being inspected.
pub struct Subject<'a> {
    pub name: &'a Path,
    pub bytes: &'a [u8],
    pub drawings: &'a Drawings,
}

impl Drawings {
    pub fn any_asked(&self) -> bool {
        self.png.is_some() || self.obj.is_some() || self.export.is_some() || self.item.is_some()
    }
}

impl Subject<'_> {
    /// Numbers the items, and keeps the one that was asked for.
    pub fn chosen<T>(&self, items: impl IntoIterator<Item = T>) -> Result<Vec<(usize, T)>, Error> {
        let mut items: Vec<_> = items.into_iter().enumerate().collect();
        match self.drawings.item {
            None => Ok(items),
            Some(item) if item < items.len() => Ok(vec![items.swap_remove(item)]),
            Some(item) => {
                Err(Error::about(self.name, format!("there is no item {item}; it has {}, from 0", items.len())))
            }
        }
    }

    pub fn write_png(&self, path: &Path, png: &[u8]) -> Result<(), Error> {
        OutputFile::check(context(), path, Kind::Picture, Setting::Png)?.write(png).map(drop)
    }

    pub fn export(&self, name: &str, kind: Kind, bytes: impl FnOnce() -> Vec<u8>) -> Result<(), Error> {
        let Some(folder) = &self.drawings.export else { return Ok(()) };
        output::make_folder(folder)?;
        OutputFile::check(context(), &folder.join(name), kind, Setting::Export)?.write(&bytes()).map(drop)
    }

    /// Writes --png: the one item that was asked for as it is, or else a sheet.
    pub fn write_sheet(&self, pictures: impl Iterator<Item = (usize, Image)>) -> Result<(), Error> {
        let Some(path) = &self.drawings.png else { return Ok(()) };
        let too_large = || Error::about(self.name, "its pictures do not fit on one sheet; use --item or --export");
        let (mut all, mut pixels) = (Vec::new(), 0);
        for (number, picture) in pictures {
            pixels += picture.pixels().len();
            all.push((number, picture));
            if pixels > 1 << 24 {
                return Err(too_large());
            }
        }
        match (&all[..], self.drawings.item) {
            ([], _) => Err(Error::about(self.name, "there is nothing to draw")),
            ([(_, only)], Some(_)) => self.write_png(path, &only.to_png()),
            _ => self.write_png(path, &sheet(&all).ok_or_else(too_large)?.to_png()),
        }
    }
}

/// Rows of pictures, each under its number.
fn sheet(pictures: &[(usize, Image)]) -> Option<Image> {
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
    let mut pixels = (width * height <= 1 << 24).then(|| vec![BACKGROUND; width * height])?;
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
