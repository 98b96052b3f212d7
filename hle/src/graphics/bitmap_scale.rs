//! Scaling a bitmap.

use super::blit::{BlitInput, COPY};
use super::canvas::Piece;
use super::draw_lock::Guard;
use super::raster_types::BitScaleArgs;
use super::rectangles::Rect;
use super::stencil::{Stencil, check_size};
use crate::prelude::*;

declare! {
    functions {
        -678 BitMapScale(args: Ptr<BitScaleArgs> = A0) -> ()
            = |os: &mut Context, args|
                Guard::of(os, BitMapScale, &[]).with_idle_blitter().run(os, |os, _| scale(os, args));
        -684 ScalerDiv(factor: u16 = D0, numerator: u16 = D1, denominator: u16 = D2) -> u16
            = |_, factor, numerator, denominator| scaler_div(factor, numerator, denominator);
    }
}

/// Rounds to the nearest, and never shrinks something to nothing.
fn scaler_div(factor: u16, numerator: u16, denominator: u16) -> u16 {
    let (product, denominator) = (u32::from(factor) * u32::from(numerator), u32::from(denominator));
    (product + denominator / 2).checked_div(denominator).filter(|_| product != 0).map_or(0, |size| size.max(1) as u16)
}

/// For each pixel along the destination, the source pixel under its centre.
fn samples(size: u16, from_factor: u16, to_factor: u16) -> Vec<i32> {
    let sample =
        |index: i64| ((2 * index + 1) * i64::from(from_factor) / (2 * i64::from(to_factor))).min(i64::from(size) - 1);
    (0..scaler_div(size, to_factor, from_factor).into()).map(|index| sample(index) as i32).collect()
}

fn scale(os: &mut Context, args: Ptr<BitScaleArgs>) -> Result<()> {
    let (width, height) = (os.get(args.src_width()), os.get(args.src_height()));
    let columns = samples(width, os.get(args.x_src_factor()), os.get(args.x_dest_factor()));
    let rows = samples(height, os.get(args.y_src_factor()), os.get(args.y_dest_factor()));
    os.set(args.dest_width(), columns.len() as u16);
    os.set(args.dest_height(), rows.len() as u16);
    let (source, result) =
        (Rect::sized(0, 0, width, height), Rect::sized(0, 0, columns.len() as i32, rows.len() as i32));
    let offset = |x, y| (i32::from(os.get::<u16>(x)), i32::from(os.get::<u16>(y)));
    let from = Piece::new(os, source, os.get(args.src_bit_map()), offset(args.src_x(), args.src_y()));
    let to = Piece::new(os, result, os.get(args.dest_bit_map()), offset(args.dest_x(), args.dest_y()));
    check_size([source, result], to.surface.planes.len())?;
    for (plane, _) in to.planes(0xFF).zip(from.planes(0xFF)).filter(|_| !result.is_empty()) {
        let (picture, mut words) = (Stencil::read(os, from.corner(plane), source), Vec::new());
        for same in rows.chunk_by(i32::eq) {
            let word = |xs: &[i32]| {
                xs.iter().zip((0..16).rev()).map(|(&x, bit)| u16::from(picture.get(x, same[0])) << bit).sum()
            };
            words.extend(columns.chunks(16).map(word).collect::<Vec<u16>>().repeat(same.len()));
            os.charge_transfer(4 * columns.len() as u32);
        }
        to.blit(plane, BlitInput::Host(Stencil::from_words(result, words)), COPY).run_on_host(os);
    }
    Ok(())
}
