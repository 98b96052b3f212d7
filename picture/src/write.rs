//! The one writer of PNG files, which signs each file that it makes.

use png::{ColorType, Encoder};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The keyword and the text of a `tEXt` chunk. The text has no version, so that releases write the same bytes.
const SOFTWARE: (&str, &str) = ("Software", "Spellbound");

/// Whether a file that starts with these bytes is a PNG that this crate wrote. The first 1,024 bytes are enough.
///
/// ```
/// use spellbound_picture::{Image, is_spellbound_png};
///
/// assert!(is_spellbound_png(&Image::new(1, 1, vec![0xff8800])?.to_png()));
/// assert!(!is_spellbound_png(b"\x89PNG\r\n\x1a\n"));
/// # Ok::<(), spellbound_picture::PictureError>(())
/// ```
pub fn is_spellbound_png(head: &[u8]) -> bool {
    let wanted = format!("tEXt{}\0{}", SOFTWARE.0, SOFTWARE.1);
    let mut chunks = head.strip_prefix(SIGNATURE).unwrap_or_default();
    std::iter::from_fn(|| {
        // A chunk is the length of its data, a type of four letters, the data and a checksum of four bytes.
        let (length, rest) = chunks.split_first_chunk()?;
        let (chunk, rest) = rest.split_at_checked((u32::from_be_bytes(*length) as usize).checked_add(4)?)?;
        chunks = rest.get(4..).unwrap_or_default();
        Some(chunk)
    })
    .any(|chunk| chunk == wanted.as_bytes())
}

/// Encodes samples of 8 bits. `palette` has the red, green and blue of each index of an indexed picture.
pub(crate) fn encode_png(size: [usize; 2], colour: ColorType, palette: Option<Vec<u8>>, samples: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, size[0] as u32, size[1] as u32);
    encoder.set_color(colour);
    if let Some(palette) = palette {
        encoder.set_palette(palette);
    }
    let written = encoder.add_text_chunk(SOFTWARE.0.into(), SOFTWARE.1.into()).and_then(|()| {
        let mut writer = encoder.write_header()?;
        writer.write_image_data(samples)?;
        writer.finish()
    });
    written.expect("the size was validated when the picture was made, and memory takes every write");
    file
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bitplanes;

    #[test]
    fn the_signature_is_within_the_first_kilobyte_even_after_a_full_palette() {
        let indexed = "16x1x8".parse::<Bitplanes>().unwrap().decode(&[0x5a; 16]).unwrap();
        let mut file = indexed.to_png(None);
        file.truncate(1024);
        assert!(is_spellbound_png(&file));
        let reader = png::Decoder::new(std::io::Cursor::new(indexed.to_png(None))).read_info().unwrap();
        let text = &reader.info().uncompressed_latin1_text[0];
        assert_eq!((text.keyword.as_str(), text.text.as_str()), ("Software", "Spellbound"));
    }

    #[test]
    fn another_programs_png_is_not_taken_for_ours() {
        for (keyword, text) in [("Software", "Spellbound Paint"), ("Title", "Spellbound")] {
            let mut file = Vec::new();
            let mut encoder = Encoder::new(&mut file, 1, 1);
            encoder.add_text_chunk(keyword.into(), text.into()).unwrap();
            encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
            assert!((0..=file.len()).all(|length| !is_spellbound_png(&file[..length])));
        }
    }
}
