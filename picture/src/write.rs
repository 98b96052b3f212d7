//! The one writer of PNG files.

use png::{ColorType, Encoder};

/// Encodes samples of 8 bits. `palette` has the red, green and blue of each index of an indexed picture.
pub(crate) fn encode_png(size: [usize; 2], colour: ColorType, palette: Option<Vec<u8>>, samples: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, size[0] as u32, size[1] as u32);
    encoder.set_color(colour);
    if let Some(palette) = palette {
        encoder.set_palette(palette);
    }
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(samples)?;
        writer.finish()
    });
    written.expect("the size was validated when the picture was made, and memory takes every write");
    file
}
