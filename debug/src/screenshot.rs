//! What a machine displays, as an image.

use std::io::{self, Write};

use spellbound_emu::Picture;
use spellbound_picture::Image;

/// Copies a machine's picture, pixel for pixel.
pub fn screenshot(picture: &Picture) -> Image {
    let pixels = picture.pixels().to_vec();
    Image::new(picture.width(), picture.height(), pixels).expect("a display is within the size limits")
}

/// Writes a picture as an 8-bit RGB PNG. The same picture always gives the same bytes.
pub fn write_png(picture: &Picture, mut to: impl Write) -> io::Result<()> {
    to.write_all(&screenshot(picture).to_png())
}
