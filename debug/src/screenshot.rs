//! What a machine displays, as an image.

use spellbound_emu::Picture;
use spellbound_picture::Image;

/// Copies a machine's picture, pixel for pixel.
pub fn screenshot(picture: &Picture) -> Image {
    let pixels = picture.pixels().to_vec();
    Image::new(picture.width(), picture.height(), pixels).expect("a display is within the size limits")
}
