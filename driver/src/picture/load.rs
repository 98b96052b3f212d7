//! Pictures and palettes that the user names.

use std::path::Path;

use spellbound_media::{Entry, Media};
use spellbound_picture::{Bitplanes, Image, Indexed, Layout, Palette, PictureFile};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::setting::Setting;
use crate::text_file::TextKind;

/// Enough of a file's start to tell its format.
pub const HEAD_LEN: usize = 32;

/// The start of a file, or nothing for a folder, a pipe or a file that cannot be read.
pub fn head(context: &Context, path: &Path) -> Vec<u8> {
    if path.is_file() { context.read_file(path, HEAD_LEN as u64).unwrap_or_default() } else { Vec::new() }
}

/// Whether this is a file that starts as one of the formats of picture does.
pub fn is_picture(context: &Context, path: &Path) -> bool {
    PictureFile::recognises(&head(context, path))
}

/// A whole file of the host, unless it is longer than any picture needs.
pub fn host_file(context: &Context, path: &Path) -> Result<Vec<u8>> {
    validate_length(path, path.metadata().map_or(0, |file| file.len()))?;
    let bytes = context.read_file(path, PictureFile::MAX_BYTES + 1)?;
    validate_length(path, bytes.len() as u64).map(|()| bytes)
}

/// As [`host_file`], for a file on the media.
pub fn media_file(media: &Media, name: &Path, entry: &Entry) -> Result<Vec<u8>> {
    validate_length(name, entry.size().into())?;
    media.volume().read(entry).map_err(Error::input)
}

fn validate_length(name: &Path, length: u64) -> Result<()> {
    if length > PictureFile::MAX_BYTES {
        let megabytes = PictureFile::MAX_BYTES >> 20;
        return Err(Error::about(name, format!("too large for a picture: the limit is {megabytes} MB")));
    }
    Ok(())
}

pub fn decode(context: &Context, name: &Path, bytes: &[u8]) -> Result<PictureFile> {
    PictureFile::read(bytes).map_err(|error| {
        if bytes.is_empty() || PictureFile::recognises(bytes) {
            return Error::about(name, error);
        }
        let planes = context.setting(Setting::Planes);
        Error::about(name, format!("{error}; if it is raw bitplanes, give their shape with {planes}"))
    })
}

/// A picture file, or else raw bitplanes of this shape.
pub fn colours(context: &Context, path: &Path, shape: Option<Bitplanes>, palette: Option<&Palette>) -> Result<Image> {
    let bytes = host_file(context, path)?;
    match shape.filter(|_| !PictureFile::recognises(&bytes)) {
        Some(shape) => Ok(decode_raw(path, &bytes, shape)?.to_image(palette)),
        None => Ok(decode(context, path, &bytes)?.image),
    }
}

/// The indices of a picture file, of raw bitplanes, or of a file with a byte for each pixel.
pub fn indices(context: &Context, path: &Path, shape: Option<Bitplanes>) -> Result<Indexed> {
    let bytes = host_file(context, path)?;
    match shape.filter(|_| !PictureFile::recognises(&bytes)) {
        Some(shape) => decode_raw(path, &bytes, shape),
        None => decode(context, path, &bytes)?.indexed.ok_or_else(|| {
            let advice =
                format!("save it with a palette, or give {} to compare colours", context.setting(Setting::Palette));
            Error::about(path, format!("it has colours, not palette indices; {advice}"))
        }),
    }
}

/// Bytes that the shape leaves over would go uncompared, so there may be no more than the rest of the last row.
fn decode_raw(name: &Path, bytes: &[u8], shape: Bitplanes) -> Result<Indexed> {
    let ((width, height, depth), needed, present) = (shape.dimensions(), shape.size(), bytes.len());
    let fits = (needed..needed + needed.div_ceil(height * depth).max(2)).contains(&present);
    let decoded = match fits {
        false if present == width * height => {
            Bitplanes::new(width, height, depth, Layout::Chunky).and_then(|chunky| chunky.decode(bytes))
        }
        false if present > needed => {
            let cause = format!("{width}x{height}x{depth} takes {needed} bytes, but it has {present}");
            return Err(Error::about(name, cause));
        }
        _ => shape.decode(bytes),
    };
    decoded.map_err(|error| Error::about(name, error))
}

/// Reads a list of colours; or a file that holds such a list, a picture with a palette, or $0RGB words.
pub fn read_palette(context: &Context, list_or_path: &str) -> Result<Palette> {
    let path = Path::new(list_or_path);
    if !path.exists() {
        return list_or_path.parse().map_err(|error| Error::input(format!("it is not a file, and {error}")));
    }
    let bytes = host_file(context, path)?;
    if PictureFile::recognises(&bytes) {
        let file = PictureFile::read(&bytes).map_err(Error::input)?;
        return file.palette.ok_or_else(|| Error::input("that picture has no palette"));
    }
    let (words, odd) = bytes.as_chunks::<2>();
    let is_words = (1..=256).contains(&words.len()) && odd.is_empty() && words.iter().all(|word| word[0] < 16);
    // Text is tried first, because a list in big-endian UTF-16 with no byte-order mark would pass for words too.
    match TextKind::PALETTE.decode(path, &bytes).map(|list| list.parse::<Palette>()) {
        Ok(Ok(palette)) => Ok(palette),
        _ if is_words => Ok(Palette::from_words(&bytes)),
        Ok(Err(error)) => Err(Error::input(error)),
        Err(error) => Err(Error::input(format!(
            "{error}; a palette file holds a picture with a palette, up to 256 $0RGB words, or a list of colours"
        ))),
    }
}
