//! JPEG, baseline and progressive.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{PictureFile, cut_short, rgb};
use crate::{PictureError, Result, validate_size};

const START_OF_SCAN: &[u8] = b"\xff\xda";
const END_OF_IMAGE: &[u8] = b"\xff\xd9";

pub fn read(bytes: &[u8]) -> Result<PictureFile> {
    let damaged = |error: DecodeErrors| PictureError(format!("it is damaged: {}", error.to_string().trim()));
    let options = DecoderOptions::default().set_strict_mode(true).jpeg_set_out_colorspace(ColorSpace::RGB);
    let options = options.set_max_width(u16::MAX.into()).set_max_height(u16::MAX.into());
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    validate_size(width, height)?;
    // The decoder would make up whatever is missing. Neither marker can occur within a scan.
    let last = |marker: &[u8]| bytes.windows(2).rposition(|pair| pair == marker);
    if last(END_OF_IMAGE) < last(START_OF_SCAN) {
        return cut_short();
    }
    let data = decoder.decode().map_err(damaged)?;
    let pixel = |samples: &[u8]| match *samples {
        [red, green, blue, ..] => rgb(red, green, blue),
        _ => rgb(samples[0], samples[0], samples[0]),
    };
    PictureFile::from_colours(width, height, data.chunks((data.len() / (width * height)).max(1)).map(pixel).collect())
}
