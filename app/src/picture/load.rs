//! Pictures and palettes that the user names.

use std::path::Path;

use spellbound_picture::{Bitplanes, Image, Indexed, Layout, Palette, PictureFile};

use crate::host::context;
use spellbound_driver::Error;
use spellbound_driver::text_file::TextKind;

/// The start of a file, or nothing for a folder, a pipe or a file that cannot be read.
pub fn head(path: &Path) -> Vec<u8> {
    if path.is_file() { context().read_file(path, 32).unwrap_or_default() } else { Vec::new() }
}

/// A whole file, unless it is longer than any picture needs.
pub fn bytes(path: &Path) -> Result<Vec<u8>, Error> {
    check_length(path, path.metadata().map_or(0, |file| file.len()))?;
    let bytes = context().read_file(path, PictureFile::MAX_BYTES + 1)?;
    check_length(path, bytes.len() as u64).map(|()| bytes)
}

pub fn check_length(name: &Path, length: u64) -> Result<(), Error> {
    match length > PictureFile::MAX_BYTES {
        true => Err(Error::about(
            name,
            format!("too large for a picture: the limit is {} MB", PictureFile::MAX_BYTES >> 20),
        )),
        false => Ok(()),
    }
}

pub fn file(name: &Path, bytes: &[u8]) -> Result<PictureFile, Error> {
    let is_unknown = !bytes.is_empty() && !PictureFile::recognises(bytes);
    let hint = if is_unknown { "; if it is raw bitplanes, give their shape with --planes" } else { "" };
    PictureFile::read(bytes).map_err(|error| Error::about(name, format!("{error}{hint}")))
}

/// A picture file, or else raw bitplanes of this shape.
pub fn colours(path: &Path, shape: Option<Bitplanes>, palette: Option<&Palette>) -> Result<Image, Error> {
    let bytes = bytes(path)?;
    match shape.filter(|_| !PictureFile::recognises(&bytes)) {
        Some(shape) => Ok(raw(path, &bytes, shape)?.to_image(palette)),
        None => Ok(file(path, &bytes)?.image),
    }
}

/// The indices of a picture file, of raw bitplanes, or of a file with a byte for each pixel.
pub fn indices(path: &Path, shape: Option<Bitplanes>) -> Result<Indexed, Error> {
    let bytes = bytes(path)?;
    match shape.filter(|_| !PictureFile::recognises(&bytes)) {
        Some(shape) => raw(path, &bytes, shape),
        None => file(path, &bytes)?.indexed.ok_or_else(|| {
            Error::about(
                path,
                "it has colours, not palette indices; save it with a palette, or give --palette to compare colours",
            )
        }),
    }
}

/// Bytes that the shape leaves over would go uncompared, so there may be no more than the rest of the last row.
fn raw(name: &Path, bytes: &[u8], shape: Bitplanes) -> Result<Indexed, Error> {
    let (width, height, depth) = shape.dimensions();
    let fits = (shape.size()..shape.size() + shape.size().div_ceil(height * depth).max(2)).contains(&bytes.len());
    let decoded = match fits {
        false if bytes.len() == width * height => {
            Bitplanes::new(width, height, depth, Layout::Chunky).and_then(|chunky| chunky.decode(bytes))
        }
        false if bytes.len() > shape.size() => {
            let (needed, present) = (shape.size(), bytes.len());
            return Err(Error::about(
                name,
                format!("{width}x{height}x{depth} takes {needed} bytes, but it has {present}"),
            ));
        }
        _ => shape.decode(bytes),
    };
    decoded.map_err(|error| Error::about(name, error))
}

/// A list of colours; or a file that holds such a list, a picture with a palette, or $0RGB words.
pub fn palette(text: &str) -> Result<Palette, String> {
    let path = Path::new(text);
    if !path.exists() {
        return text.parse().map_err(|error| format!("it is not a file, and {error}"));
    }
    let bytes = bytes(path).map_err(|failure| failure.to_string())?;
    if PictureFile::recognises(&bytes) {
        let file = PictureFile::read(&bytes).map_err(|error| error.to_string())?;
        return file.palette.ok_or_else(|| "that picture has no palette".into());
    }
    let (words, odd) = bytes.as_chunks::<2>();
    let is_words = (1..=256).contains(&words.len()) && odd.is_empty() && words.iter().all(|word| word[0] < 16);
    // A list in big-endian UTF-16 with no byte-order mark would pass for words too.
    match TextKind::PALETTE.decode(path, &bytes).map(|list| list.parse::<Palette>()) {
        Ok(Ok(palette)) => Ok(palette),
        _ if is_words => Ok(Palette::from_words(&bytes)),
        Ok(Err(error)) => Err(error.to_string()),
        Err(failure) => Err(format!(
            "{failure}; a palette file holds a picture with a palette, up to 256 $0RGB words, or a list of colours"
        )),
    }
}
