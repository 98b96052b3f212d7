//! A file of sprites, objects or a picture that is being inspected, and the drawings that are written of it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use spellbound_picture::{Image, Palette};

use super::sheet::{MAX_SHEET_PIXELS, sheet};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::{self, Kind, OutputFile};
use crate::setting::Setting;

/// The pictures and models to write of a file's sprites, glyphs or objects.
#[derive(Clone, Debug, Default)]
pub struct Drawings {
    /// A PNG with all of them on one numbered sheet.
    pub png: Option<PathBuf>,
    /// A Wavefront OBJ file with all the objects.
    pub obj: Option<PathBuf>,
    /// A folder that gets a file for each.
    pub export: Option<PathBuf>,
    /// The number of the only one to list and to draw.
    pub item: Option<usize>,
    /// The colours to use in place of the file's own.
    pub palette: Option<Palette>,
}

impl Drawings {
    /// Whether a file or a single item is asked for.
    pub fn is_any_asked(&self) -> bool {
        self.png.is_some() || self.obj.is_some() || self.export.is_some() || self.item.is_some()
    }
}

pub(super) struct DataFile<'a> {
    pub context: &'a Context,
    pub name: &'a Path,
    pub bytes: &'a [u8],
    pub drawings: &'a Drawings,
}

impl DataFile<'_> {
    pub fn error(&self, cause: impl Display) -> Error {
        Error::about(self.name, cause)
    }

    /// Numbers the items, and keeps those that were asked for.
    pub fn choose<T>(&self, items: impl IntoIterator<Item = T>) -> Result<Vec<(usize, T)>> {
        let mut items: Vec<_> = items.into_iter().enumerate().collect();
        match self.drawings.item {
            None => Ok(items),
            Some(item) if item < items.len() => Ok(vec![items.swap_remove(item)]),
            Some(item) => Err(self.error(format!("there is no item {item}; it has {}, from 0", items.len()))),
        }
    }

    /// Writes [`Drawings::png`], if it is asked for.
    pub fn write_png(&self, image: &Image) -> Result<()> {
        let Some(path) = &self.drawings.png else { return Ok(()) };
        OutputFile::check(self.context, path, Kind::Picture, Setting::Png)?.write(&image.to_png()).map(drop)
    }

    /// Writes a file into [`Drawings::export`], if that is asked for.
    pub fn export(&self, name: &str, kind: Kind, bytes: impl FnOnce() -> Vec<u8>) -> Result<()> {
        let Some(folder) = &self.drawings.export else { return Ok(()) };
        output::make_folder(folder)?;
        OutputFile::check(self.context, &folder.join(name), kind, Setting::Export)?.write(&bytes()).map(drop)
    }

    /// As [`DataFile::write_png`], with a sheet of the numbered pictures. A single item is written as it is.
    pub fn write_sheet(&self, pictures: impl Iterator<Item = (usize, Image)>) -> Result<()> {
        if self.drawings.png.is_none() {
            return Ok(());
        }
        let too_large = || {
            let [item, export] = [Setting::Item, Setting::Export].map(|setting| self.context.setting(setting));
            self.error(format!("its pictures do not fit on one sheet; use {item} or {export}"))
        };
        let (mut all, mut pixels) = (Vec::new(), 0);
        for (number, picture) in pictures {
            pixels += picture.pixels().len();
            all.push((number, picture));
            if pixels > MAX_SHEET_PIXELS {
                return Err(too_large());
            }
        }
        match (&all[..], self.drawings.item) {
            ([], _) => Err(self.error("there is nothing to draw")),
            ([(_, only)], Some(_)) => self.write_png(only),
            _ => self.write_png(&sheet(&all).ok_or_else(too_large)?),
        }
    }
}
