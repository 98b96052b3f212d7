//! PNG, in every colour type and depth.

use std::io::Cursor;

use png::{ColorType, Decoder, DecodingError, Transformations};

use super::{PictureFile, packed_sample, rgb, to_8_bits};
use crate::{Image, Indexed, Palette, PictureError, Result, refuse, validate_size};

pub fn read(bytes: &[u8]) -> Result<PictureFile> {
    let damaged = |error| match error {
        DecodingError::IoError(_) => PictureError("it is cut short".into()),
        other => PictureError(format!("it is damaged: {other}")),
    };
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    validate_size(header.width as usize, header.height as usize)?;
    let has_indices = header.color_type == ColorType::Indexed;
    decoder.set_transformations(if has_indices { Transformations::IDENTITY } else { Transformations::EXPAND });
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut data = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut data).map_err(damaged)?;
    reader.finish().map_err(damaged)?;
    let (width, height, bits) = (frame.width as usize, frame.height as usize, frame.bit_depth as usize);
    data.truncate(frame.buffer_size());
    let info = reader.info();
    if has_indices {
        let unpack = |row| (0..width).map(move |x| packed_sample(row, x, bits));
        let indices: Vec<u8> = data.chunks(frame.line_size).flat_map(unpack).collect();
        let guns = info.palette.as_deref().unwrap_or_default().as_chunks().0;
        if indices.iter().any(|&index| usize::from(index) >= guns.len()) {
            return refuse("it uses a colour that its palette lacks");
        }
        let palette = Palette::new(guns.iter().map(|&[red, green, blue]| rgb(red, green, blue)).collect());
        let alphas = info.trns.as_deref().unwrap_or_default();
        let clear = |index: usize| if alphas.get(index) == Some(&0) { Image::CLEAR } else { 0 };
        let pixels = indices.iter().map(|&index| palette.colours()[usize::from(index)] | clear(index.into())).collect();
        let indexed = Some(Indexed { width, height, depth: bits, indices });
        return Ok(PictureFile { image: Image::new(width, height, pixels)?, indexed, palette: Some(palette) });
    }
    if bits == 16 {
        data = data.as_chunks().0.iter().map(|&word| to_8_bits(u16::from_be_bytes(word).into(), 0xffff)).collect();
    }
    let pixel = |samples: &[u8]| {
        let (colour, alpha) = match *samples {
            [red, green, blue, ref alpha @ ..] => (rgb(red, green, blue), alpha),
            _ => (rgb(samples[0], samples[0], samples[0]), &samples[1..]),
        };
        if alpha == [0] { colour | Image::CLEAR } else { colour }
    };
    let mut file =
        PictureFile::from_colours(width, height, data.chunks(frame.color_type.samples()).map(pixel).collect())?;
    if frame.color_type == ColorType::Grayscale {
        let depth = (info.bit_depth as usize).min(8);
        file.indexed =
            Some(Indexed { width, height, depth, indices: data.iter().map(|it| it >> (8 - depth)).collect() });
    }
    Ok(file)
}
