//! Collision masks, and calling a program's routines when they meet each other or the boundary.

use super::types::*;
use super::{Gel, area, gels, info, is_sprite, plane_size};
use crate::graphics::draw_job::DrawJob;
use crate::graphics::raster_types::RastPort;
use crate::graphics::rectangles::Rect;
use crate::graphics::stencil::{Stencil, Window, check_size};
use crate::prelude::*;

declare! {
    functions {
        -108 DoCollision(rp: Ptr<RastPort> = A1) -> () = do_collision;
        -126 InitMasks(gel: Gel = A0) -> () = init_masks;
        -144 SetCollision(number: u8 = D0, routine: Ptr = A0, info: Ptr<GelsInfo> = A1) -> () = set_collision;
    }
}

const BORDERHIT: u16 = 1;

fn set_collision(os: &mut Context, number: u8, routine: Ptr, info: Ptr<GelsInfo>) {
    if let Some(handlers) = os.get(info.coll_handler()).non_null() {
        os.set(handlers.index(number.into()), routine);
    }
}

/// A sprite's two planes alternate word by word.
pub fn init_masks(os: &mut Context, gel: Gel) -> Result<()> {
    let (size, row) = (plane_size(os, gel) as usize, area(os, gel).width() as usize / 8);
    let (depth, sprite) =
        (if is_sprite(os, gel) { 2 } else { os.get(gel.depth()).clamp(0, 8) as usize }, is_sprite(os, gel));
    check_size([area(os, gel)], depth)?;
    let (mut mask, mut border) = (vec![0; size], vec![0; row]);
    for (index, byte) in os.read_block(os.get(gel.image_data()), (size * depth) as u32)?.into_iter().enumerate() {
        mask[if sprite { index / 4 * 2 + index % 2 } else { index % size }] |= byte;
        border[index % row] |= byte;
    }
    for (at, bytes) in [(gel.coll_mask(), mask), (gel.border_line(), border)] {
        os.get(at).non_null().into_iter().for_each(|at| os.write_block(at, &bytes));
    }
    os.charge_transfer((2 * size * depth) as u32);
    Ok(())
}

/// The flags of the sides of the boundary that it crosses: top, bottom, left and right.
fn sides(os: &Context, info: Ptr<GelsInfo>, gel: Gel) -> u32 {
    let mut area = area(os, gel);
    if let Some(border) = os.get(gel.border_line()).non_null() {
        let line = Stencil::read(os, Window::new(border, 0), Rect { bottom: area.top + 1, ..area });
        let mut columns = (area.left..area.right).filter(|&x| line.get(x, area.top));
        let Some(left) = columns.next() else { return 0 };
        (area.right, area.left) = (columns.next_back().unwrap_or(left) + 1, left);
    }
    let [left, right, top, bottom] =
        [info.leftmost(), info.rightmost(), info.topmost(), info.bottommost()].map(|it| os.get(it));
    let limit = Rect::corners(left, top, right, bottom);
    let crossed = [area.top < limit.top, area.bottom > limit.bottom, area.left < limit.left, area.right > limit.right];
    crossed.into_iter().zip(0..).map(|(crossed, bit)| u32::from(crossed) << bit).sum()
}

fn touch(a: &Stencil, b: &Stencil) -> bool {
    a.area.meet(b.area).is_some_and(|both| {
        let row = |mask: &Stencil, y| mask.row(both.left, y, (both.width() as usize).div_ceil(16));
        (both.top..both.bottom).any(|y| row(a, y).into_iter().zip(row(b, y)).any(|(a, b)| a & b != 0))
    })
}

fn do_collision(os: &mut Context, rp: Ptr<RastPort>) -> Result<Flow<()>> {
    let (info, gels, mut job) = (info(os, rp)?, gels(os, rp)?, DrawJob::default());
    let Some(handlers) = os.get(info.coll_handler()).non_null() else { return Ok(Flow::Done(())) };
    check_size(gels.iter().map(|&gel| area(os, gel)), 16)?;
    let mask =
        |&gel: &Gel| Stencil::read(os, Window::new(os.get(gel.coll_mask()), area(os, gel).width() / 8), area(os, gel));
    let masks: Vec<_> = gels.iter().map(mask).collect();
    let mut report = |number: u32, arguments: [u32; 2]| {
        os.get(handlers.index(number)).non_null().into_iter().for_each(|routine| job.call_routine(routine, arguments));
    };
    for (index, &gel) in gels.iter().enumerate() {
        let (hits, sides) = (os.get(gel.hit_mask()), sides(os, info, gel));
        if hits & BORDERHIT != 0 && sides != 0 {
            report(0, [gel.address(), sides]);
        }
        for (other, mask) in gels.iter().zip(&masks).skip(index + 1) {
            let kinds = hits & os.get(other.me_mask()) & !BORDERHIT;
            if kinds != 0 && touch(&masks[index], mask) {
                report(kinds.trailing_zeros(), [gel.address(), other.address()]);
            }
        }
    }
    os.charge(300 * gels.len() as u32);
    job.run(os, ())
}
