//! Filling rectangles with pens, patterns and templates.

use super::blit::{Blit, BlitInput, COPY};
use super::canvas::{Canvas, Piece};
use super::draw_job::DrawJob;
use super::draw_lock::draw;
use super::raster_types::{JAM2, RastPort};
use super::rastport::Pens;
use super::rectangles::Rect;
use super::stencil::{Stencil, Window, check_size};
use crate::layers::backfill;
use crate::prelude::*;

type Rp = Ptr<RastPort>;

declare! {
    functions {
        -36 BltTemplate(template: Ptr = A0, bit: i16 = D0, bytes_per_row: i16 = D1, rp: Rp = A1, x: i16 = D2,
            y: i16 = D3,
            width: i16 = D4, height: i16 = D5) -> ()
            = |os, template, bit: i16, bytes_per_row: i16, rp, x, y, width, height| {
                let template = Window::new(template, bytes_per_row.into()).moved(bit.into(), 0);
                blt_template(os, template, rp, Rect::sized(x, y, width, height))
            };
        -42 ClearEOL(rp: Rp = A1) -> () = |os, rp| clear_text(os, ClearEOL, rp);
        -48 ClearScreen(rp: Rp = A1) -> () = |os, rp| clear_text(os, ClearScreen, rp);
        -234 SetRast(rp: Rp = A1, pen: u8 = D0) -> ()
            = |os, rp, pen|
                draw(os, SetRast, rp, |os, canvas, job| solid(os, canvas, job, canvas.bounds, Pens::plain(pen)));
        -300 BltClear(memory: Ptr = A1, size: u32 = D0, flags: Bits = D1) -> () = blt_clear;
        -306 RectFill(rp: Rp = A1, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2, y1: i16 = D3) -> ()
            = |os, rp, x0, y0, x1, y1| blt_pattern(os, RectFill, rp, None, Rect::corners(x0, y0, x1, y1));
        -312 BltPattern(rp: Rp = A1, mask: Ptr = A0, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2, y1: i16 = D3,
            bytes_per_row: i16 = D4) -> ()
            = |os, rp, mask: Ptr, x0, y0, x1, y1, bytes_per_row: i16| {
                let mask = mask.non_null().map(|mask| Window::new(mask, bytes_per_row.into()));
                blt_pattern(os, BltPattern, rp, mask, Rect::corners(x0, y0, x1, y1))
            };
        -810 EraseRect(rp: Rp = A1, x0: i16 = D0, y0: i16 = D1, x1: i16 = D2, y1: i16 = D3) -> ()
            = |os, rp, x0, y0, x1, y1| erase_rect(os, rp, Rect::corners(x0, y0, x1, y1));
    }
}

/// Ignores the area pattern.
pub fn solid(os: &Context, canvas: &Canvas, job: &mut DrawJob, area: Rect, pens: Pens) -> Result<()> {
    for piece in canvas.within(area)? {
        piece
            .planes(canvas.mask)
            .for_each(|plane| job.blit(os, piece.blit(plane, BlitInput::solid(true), pens.minterm(plane))));
    }
    Ok(())
}

/// The area pattern, which starts at the rastport's origin. With a negative size there is one for each plane.
fn pattern(os: &Context, rp: Rp, piece: &Piece, plane: usize) -> BlitInput {
    let Some(words) = os.get(rp.area_ptrn()).non_null() else { return BlitInput::solid(true) };
    let size = os.get(rp.area_pt_sz());
    let rows = 1_u32 << size.unsigned_abs().min(15);
    let words = words.index(if size < 0 { plane as u32 * rows } else { 0 });
    let row = |y: i32| os.get(words.index(y as u32 % rows)).rotate_right(piece.offset.0 as u32 % 16);
    BlitInput::Pattern((piece.area.top..piece.area.bottom).take(rows as usize).map(row).collect())
}

/// The blits that fill `area` with the pattern and pens, where `mask` lets them.
fn patterned(os: &Context, canvas: &Canvas, area: Rect, mask: impl Fn(Rect) -> BlitInput) -> Result<Vec<Blit>> {
    let (pens, mut blits) = (Pens::of(os, canvas.rp), Vec::new());
    for piece in canvas.within(area)? {
        let mask = mask(piece.area);
        for plane in piece.planes(canvas.mask) {
            let blit = piece.blit(plane, pattern(os, canvas.rp, &piece, plane), pens.minterm(plane));
            blits.push(Blit { mask: mask.clone(), ..blit });
        }
    }
    Ok(blits)
}

/// Fills a shape at once. The Blitter must be idle.
pub fn through(os: &mut Context, canvas: &Canvas, shape: &Stencil) -> Result<()> {
    let blits = patterned(os, canvas, shape.area, |part| BlitInput::Host(shape.part(part)))?;
    blits.into_iter().for_each(|blit| blit.run_on_host(os));
    Ok(())
}

fn blt_pattern(os: &mut Context, lvo: i16, rp: Rp, mask: Option<Window>, area: Rect) -> Result<Flow<()>> {
    draw(os, lvo, rp, |os, canvas, job| {
        let mask = |part: Rect| match mask {
            Some(mask) => BlitInput::Memory(mask.moved(part.left - area.left, part.top - area.top)),
            None => BlitInput::solid(true),
        };
        patterned(os, canvas, area, mask)?.into_iter().for_each(|blit| job.blit(os, blit));
        Ok(())
    })
}

fn blt_template(os: &mut Context, template: Window, rp: Rp, area: Rect) -> Result<Flow<()>> {
    draw(os, BltTemplate, rp, |os, canvas, job| {
        let pens = Pens::of(os, rp);
        for piece in canvas.within(area.meet(canvas.bounds).unwrap_or_default())? {
            let source = BlitInput::Memory(template.moved(piece.area.left - area.left, piece.area.top - area.top));
            piece
                .planes(canvas.mask)
                .for_each(|plane| job.blit(os, piece.blit(plane, source.clone(), pens.minterm(plane))));
        }
        Ok(())
    })
}

fn clear_text(os: &mut Context, lvo: i16, rp: Rp) -> Result<Flow<()>> {
    draw(os, lvo, rp, |os, canvas, job| {
        let pens = Pens::plain(if os.get(rp.draw_mode()) == JAM2 { os.get(rp.bg_pen()) } else { 0 });
        let top = i32::from(os.get(rp.cp_y())) - i32::from(os.get(rp.tx_baseline()));
        let bottom = top + i32::from(os.get(rp.tx_height()));
        let line = Rect { left: os.get(rp.cp_x()).into(), top, bottom, ..canvas.bounds };
        let below = (lvo == ClearScreen).then_some(Rect { top: bottom, ..canvas.bounds });
        let mut areas = [line].into_iter().chain(below).filter_map(|area| area.meet(canvas.bounds));
        areas.try_for_each(|area| solid(os, canvas, job, area, pens))
    })
}

fn erase_rect(os: &mut Context, rp: Rp, area: Rect) -> Result<Flow<()>> {
    draw(os, EraseRect, rp, |os, canvas, job| {
        let hook = canvas.layer.non_null().map_or(Ptr::NULL, |layer| os.get(layer.back_fill()));
        backfill::erase(os, canvas, job, hook, area)
    })
}

fn blt_clear(os: &mut Context, memory: Ptr, size: u32, Bits(flags): Bits) -> Result<Flow<()>> {
    const WAIT: u32 = 1;
    const ROWS: u32 = 2;
    const VALUE: u32 = 4;
    /// The Blitter's longest row.
    const ROW: i32 = 128;
    let bytes = (if flags & ROWS != 0 { (size >> 16) * (size & 0xFFFE) } else { size } / 2 * 2).min(1 << 30) as i32;
    let value = if flags & VALUE != 0 { (flags >> 16) as u16 } else { 0 };
    let parts = [Rect::sized(0, 0, 8 * ROW, bytes / ROW), Rect::sized(0, bytes / ROW, 8 * (bytes % ROW), 1)];
    check_size(parts, 1)?;
    let (start, mut job) = (Window::new(Ptr::at(memory.address() & !1), ROW), DrawJob::default());
    for part in parts {
        job.blit(os, Blit::new(start.moved(0, part.top), part, BlitInput::Pattern(vec![value]), COPY));
    }
    if flags & WAIT != 0 {
        job.wait();
    }
    job.run(os, ())
}
