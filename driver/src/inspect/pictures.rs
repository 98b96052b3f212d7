//! A picture in ILBM or any other format that can be read.

use std::path::PathBuf;

use serde::Serialize;

use super::data_file::DataFile;
use crate::error::Result;
use crate::output::Kind;
use crate::picture::load;

/// A picture file.
#[derive(Debug, Serialize)]
#[serde(tag = "format", rename = "picture")]
#[non_exhaustive]
pub struct PictureInfo {
    /// The file, on the host or on the media.
    #[serde(skip)]
    pub path: PathBuf,
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// How many colours its palette has, if it has one.
    pub colours: Option<usize>,
}

pub(super) fn inspect(file: &DataFile) -> Result<PictureInfo> {
    let picture = load::decode(file.context, file.name, file.bytes)?;
    // The picture is the file's only item, so any other number is an error.
    file.choose([()])?;
    let recoloured =
        file.drawings.palette.as_ref().zip(picture.indexed).map(|(palette, it)| it.to_image(Some(palette)));
    let image = recoloured.unwrap_or(picture.image);
    file.write_png(&image)?;
    file.export("000.png", Kind::Picture, || image.to_png())?;
    let colours = picture.palette.map(|palette| palette.colours().len());
    Ok(PictureInfo { path: file.name.into(), width: image.width(), height: image.height(), colours })
}
