//! Single pixels, and arrays of them with a byte for each.

use super::blit::{BlitInput, COPY, combine};
use super::canvas::Canvas;
use super::draw_lock::touch;
use super::raster_types::RastPort;
use super::rastport::Pens;
use super::rectangles::Rect;
use super::stencil::{Stencil, check_size};
use crate::prelude::*;

type Rp = Ptr<RastPort>;

declare! {
    functions {
        -318 ReadPixel(rp: Rp = A1, x: i16 = D0, y: i16 = D1) -> i32 = read_pixel;
        -324 WritePixel(rp: Rp = A1, x: i16 = D0, y: i16 = D1) -> i32 = write_pixel;
        -768 ReadPixelLine8(rp: Rp = A0, x: i16 = D0, y: i16 = D1, width: u16 = D2, array: Ptr = A2) -> i32
            = |os, rp, x, y, width, array|
                read_array(os, ReadPixelLine8, rp, Chunky::padded(array, Rect::sized(x, y, width, 1)));
        -774 WritePixelLine8(rp: Rp = A0, x: i16 = D0, y: i16 = D1, width: u16 = D2, array: Ptr = A2) -> i32
            = |os, rp, x, y, width, array|
                write_array(os, WritePixelLine8, rp, Chunky::padded(array, Rect::sized(x, y, width, 1)));
        -780 ReadPixelArray8(rp: Rp = A0, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2, y1: i16 = D3, array: Ptr = A2)
            -> i32
            = |os, rp, x0, y0, x1, y1, array| {
                read_array(os, ReadPixelArray8, rp, Chunky::padded(array, Rect::corners(x0, y0, x1, y1)))
            };
        -786 WritePixelArray8(rp: Rp = A0, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2, y1: i16 = D3, array: Ptr = A2)
            -> i32
            = |os, rp, x0, y0, x1, y1, array| {
                write_array(os, WritePixelArray8, rp, Chunky::padded(array, Rect::corners(x0, y0, x1, y1)))
            };
        -1056 WriteChunkyPixels(rp: Rp = A0, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2, y1: i16 = D3, array: Ptr = A2,
            bytes_per_row: i32 = D4) -> i32
            = |os, rp, x0, y0, x1, y1, array, bytes_per_row| {
                write_array(os, WriteChunkyPixels, rp, Chunky { array, area: Rect::corners(x0, y0, x1, y1),
                    bytes_per_row })
            };
    }
}

/// What one plane of a single pixel costs, in 7 MHz clocks.
const PIXEL_CLOCKS: u32 = 40;

/// Draws a set or clear bit of a pattern at once, and says whether the pixel exists. The Blitter must be idle.
pub fn plot(os: &mut Context, canvas: &Canvas, pens: Pens, (x, y): (i32, i32), set: bool) -> bool {
    let Some(piece) = canvas.at(x, y) else { return false };
    for plane in piece.planes(canvas.mask) {
        let (at, bit) = piece.window(plane, x, y).byte();
        let old = os.get(at);
        let new = combine(pens.minterm(plane), if set { 0xFF } else { 0 }, old.into()) as u8;
        os.set(at, new & bit | old & !bit);
    }
    true
}

pub fn pen_at(os: &Context, canvas: &Canvas, x: i32, y: i32) -> Option<u8> {
    let piece = canvas.at(x, y)?;
    let bits = piece.planes(0xFF).map(|plane| (plane, piece.window(plane, x, y).byte()));
    Some(bits.map(|(plane, (at, bit))| u8::from(os.get(at) & bit != 0) << plane).sum())
}

fn read_pixel(os: &mut Context, rp: Rp, x: i16, y: i16) -> Result<Flow<i32>> {
    touch(os, ReadPixel, rp, |os, canvas, _| {
        os.charge(PIXEL_CLOCKS * canvas.depth() as u32);
        Ok(pen_at(os, canvas, x.into(), y.into()).map_or(-1, i32::from))
    })
}

fn write_pixel(os: &mut Context, rp: Rp, x: i16, y: i16) -> Result<Flow<i32>> {
    touch(os, WritePixel, rp, |os, canvas, _| {
        os.charge(PIXEL_CLOCKS * canvas.depth() as u32);
        Ok(if plot(os, canvas, Pens::of(os, rp), (x.into(), y.into()), true) { 0 } else { -1 })
    })
}

#[derive(Clone, Copy)]
struct Chunky {
    array: Ptr,
    area: Rect,
    bytes_per_row: i32,
}

impl Chunky {
    fn padded(array: Ptr, area: Rect) -> Self {
        Self { array, area, bytes_per_row: (area.width() + 15) & !15 }
    }

    fn at(self, x: i32, y: i32) -> Ptr {
        self.array.after((y - self.area.top).wrapping_mul(self.bytes_per_row).wrapping_add(x - self.area.left) as u32)
    }

    /// Charges for turning bytes into planes or back, and gives their number.
    fn convert(self, os: &mut Context) -> Result<i32> {
        check_size([self.area], 8)?;
        let count = self.area.width() * self.area.height();
        let clocks = if os.hardware.akiko {
            1
        } else if os.hardware.m68020 {
            10
        } else {
            40
        };
        os.charge(count as u32 * clocks);
        Ok(count)
    }
}

/// One plane of eight pens, with the first in the top bit.
fn gather(pens: [u8; 8], plane: usize) -> u8 {
    ((u64::from_be_bytes(pens) >> plane & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

fn write_array(os: &mut Context, lvo: i16, rp: Rp, chunky: Chunky) -> Result<Flow<i32>> {
    touch(os, lvo, rp, |os, canvas, _| {
        let count = chunky.convert(os)?;
        for piece in canvas.within(chunky.area)? {
            let (area, padded) = (piece.area, (piece.area.width() as u32).next_multiple_of(16));
            let rows = (area.top..area.bottom).map(|y| os.read_block(chunky.at(area.left, y), padded));
            let pens = rows.collect::<Result<Vec<_>>>()?.concat();
            for plane in piece.planes(canvas.mask) {
                let word = |pens: &[[u8; 8]; 2]| u16::from_be_bytes([gather(pens[0], plane), gather(pens[1], plane)]);
                let words = pens.as_chunks().0.as_chunks().0.iter().map(word).collect();
                let stencil = Stencil::from_words(area.moved(-area.left, -area.top), words);
                piece.blit(plane, BlitInput::Host(stencil), COPY).run_on_host(os);
            }
        }
        Ok(count)
    })
}

/// Leaves alone the bytes of pixels that are kept nowhere.
fn read_array(os: &mut Context, lvo: i16, rp: Rp, chunky: Chunky) -> Result<Flow<i32>> {
    touch(os, lvo, rp, |os, canvas, _| {
        let count = chunky.convert(os)?;
        for piece in canvas.within(chunky.area)? {
            let (area, width) = (piece.area, piece.area.width() as usize);
            let planes: Vec<_> = piece.planes(0xFF).map(|plane| Stencil::read(os, piece.corner(plane), area)).collect();
            for y in area.top..area.bottom {
                let mut pens = vec![0; width];
                for (plane, stencil) in planes.iter().enumerate() {
                    let words = stencil.row(area.left, y, width.div_ceil(16));
                    (0..width).for_each(|x| pens[x] |= ((words[x / 16] >> (15 - x % 16) & 1) << plane) as u8);
                }
                os.write_block(chunky.at(area.left, y), &pens);
            }
            os.charge_transfer((area.width() * area.height()) as u32);
        }
        Ok(count)
    })
}
