//! Drawing bobs, and putting back what was under them.

use super::types::*;
use super::{Gel, area, area_at, gels, is_sprite, plane_size, rem_vsprite, vsprites};
use crate::graphics::bitmap::Surface;
use crate::graphics::blt_bitmap::Transfer;
use crate::graphics::canvas::{Canvas, Piece};
use crate::graphics::draw_job::DrawJob;
use crate::graphics::draw_lock::draw;
use crate::graphics::raster_types::RastPort;
use crate::graphics::rectangles::Rect;
use crate::graphics::stencil::check_size;
use crate::graphics::types::ViewPort;
use crate::prelude::*;

declare! {
    functions {
        -114 DrawGList(rp: Ptr<RastPort> = A1, view_port: Ptr<ViewPort> = A0) -> ()
            = |os, rp, view_port| draw(os, DrawGList, rp, |os, canvas, job| draw_g_list(os, canvas, job, view_port));
        -132 RemIBob(bob: Ptr<Bob> = A0, rp: Ptr<RastPort> = A1) -> ()
            = |os, bob, rp| draw(os, RemIBob, rp, |os, canvas, job| rem_i_bob(os, canvas, job, bob));
    }
}

/// Planes of a bob's size, placed in the rastport.
fn placed(area: Rect, planes: Vec<Ptr>) -> [Piece; 1] {
    let surface = Surface { planes, bytes_per_row: (area.width() / 8) as u16, rows: area.height() as u16 };
    [Piece { area, bitmap: Ptr::NULL, surface, offset: (-area.left, -area.top) }]
}

fn old_area(os: &Context, gel: Gel) -> Rect {
    area_at(os, gel, os.get(gel.old_x()), os.get(gel.old_y()))
}

fn background(os: &Context, canvas: &Canvas, gel: Gel) -> [Piece; 1] {
    let (buffer, size) = (os.get(os.get(gel.vs_bob()).save_buffer()), plane_size(os, gel));
    placed(old_area(os, gel), (0..canvas.depth() as u32).map(|plane| buffer.index(plane * size)).collect())
}

fn clipped(canvas: &Canvas, area: Rect) -> Transfer {
    Transfer::in_place(area.meet(canvas.bounds).unwrap_or_default())
}

/// Erases bobs in the reverse of the order in which they were drawn.
fn erase(os: &mut Context, canvas: &Canvas, job: &mut DrawJob, bobs: &[Gel]) -> Result<()> {
    check_size(bobs.iter().flat_map(|&gel| [area(os, gel); 3]), canvas.depth())?;
    let mut saved: Vec<_> = bobs.iter().map(|&gel| (os.replace(gel.clear_path(), 0), gel)).collect();
    saved.sort_unstable();
    for (order, gel) in saved.into_iter().rev() {
        os.clear_bits(gel.flags(), BACKSAVED);
        if order != 0 && os.get(os.get(gel.vs_bob()).flags()) & SAVEBOB == 0 {
            clipped(canvas, old_area(os, gel)).add(
                os,
                job,
                &background(os, canvas, gel),
                &canvas.pieces,
                canvas.mask,
            )?;
        }
    }
    Ok(())
}

fn paint(os: &mut Context, canvas: &Canvas, job: &mut DrawJob, gel: Gel, order: u32) -> Result<()> {
    let (bob, area, flags) = (os.get(gel.vs_bob()), area(os, gel), os.get(gel.flags()));
    os.set(gel.old_x(), area.left as i16);
    os.set(gel.old_y(), area.top as i16);
    os.set(gel.flags(), flags & !GELGONE | if area.meet(canvas.bounds).is_none() { GELGONE } else { 0 });
    if flags & SAVEBACK != 0 && !os.get(bob.save_buffer()).is_null() {
        clipped(canvas, area).add(os, job, &canvas.pieces, &background(os, canvas, gel), canvas.mask)?;
        os.set(gel.clear_path(), order);
        os.set_bits(gel.flags(), BACKSAVED);
    }
    let shadow = os.get(bob.image_shadow()).non_null().unwrap_or(os.get(gel.coll_mask()));
    let (image, size, pick) = (os.get(gel.image_data()), plane_size(os, gel), os.get(gel.plane_pick()));
    let mut own = (0..os.get(gel.depth()).max(0) as u32).map(|plane| image.index(plane * size));
    let plane = |plane: u8| {
        let picked = if pick >> plane & 1 != 0 { own.next() } else { None };
        picked.unwrap_or(if os.get(gel.plane_on_off()) >> plane & 1 != 0 { shadow } else { Ptr::NULL })
    };
    let transfer = clipped(canvas, area).through(if flags & OVERLAY != 0 { shadow } else { Ptr::NULL });
    transfer.add(os, job, &placed(area, (0..8).map(plane).collect()), &canvas.pieces, canvas.mask).map(drop)
}

/// The list's order, except where a bob asks to be drawn before or after another.
fn drawing_order(os: &Context, bobs: &[Gel]) -> Vec<Gel> {
    let gel_of = |bob: Ptr<Ptr<Bob>>| os.get(bob).non_null().map(|bob| os.get(bob.bob_vsprite()));
    let wishes =
        |&gel: &Gel| (gel, gel_of(os.get(gel.vs_bob()).drawn_before()), gel_of(os.get(gel.vs_bob()).drawn_after()));
    let (mut waiting, mut order): (Vec<_>, _) = (bobs.iter().map(wishes).collect(), Vec::new());
    while !waiting.is_empty() {
        // Each step goes to a bob that must be drawn first. If the `Before` and `After` links form a cycle, it is
        // broken anywhere.
        let earlier = |&index: &usize| {
            let (gel, _, after) = waiting[index];
            waiting.iter().position(|&(other, before, _)| other != gel && (before == Some(gel) || after == Some(other)))
        };
        let first = std::iter::successors(Some(0), earlier).take(waiting.len().min(64)).last();
        order.push(waiting.remove(first.unwrap_or(0)).0);
    }
    order
}

fn swap<T: Value>(os: &mut Context, a: Ptr<T>, b: Ptr<T>) {
    let old = os.replace(a, os.get(b));
    os.set(b, old);
}

fn bobs(os: &Context, rp: Ptr<RastPort>) -> Result<Vec<Gel>> {
    Ok(gels(os, rp)?.into_iter().filter(|&gel| !is_sprite(os, gel) && !os.get(gel.vs_bob()).is_null()).collect())
}

fn remove(os: &mut Context, gel: Gel) {
    rem_vsprite(os, gel);
    os.set_bits(os.get(gel.vs_bob()).flags(), BOBNIX);
}

fn draw_g_list(os: &mut Context, canvas: &Canvas, job: &mut DrawJob, view_port: Ptr<ViewPort>) -> Result<()> {
    let bobs = bobs(os, canvas.rp)?;
    // With two buffers, this one holds what was drawn the time before last.
    for &gel in &bobs {
        let bob = os.get(gel.vs_bob());
        if let Some(packet) = os.get(bob.d_buffer()).non_null() {
            swap(os, gel.old_y(), packet.buf_y());
            swap(os, gel.old_x(), packet.buf_x());
            swap(os, gel.clear_path(), packet.buf_path());
            swap(os, bob.save_buffer(), packet.buf_buffer());
        }
    }
    erase(os, canvas, job, &bobs)?;
    for (gel, order) in drawing_order(os, &bobs).into_iter().zip(1..) {
        let bob = os.get(gel.vs_bob());
        if os.get(bob.flags()) & BOBSAWAY == 0 {
            paint(os, canvas, job, gel, order)?;
        } else if os.get(bob.d_buffer()).non_null().is_none_or(|packet| os.get(packet.buf_path()) == 0) {
            remove(os, gel);
        }
        os.charge(400);
    }
    vsprites::show(os, canvas.rp, view_port)
}

/// Bobs that were drawn over it are erased too, until the list is next drawn.
fn rem_i_bob(os: &mut Context, canvas: &Canvas, job: &mut DrawJob, bob: Ptr<Bob>) -> Result<()> {
    let (gel, mut bobs) = (os.get(bob.bob_vsprite()), bobs(os, canvas.rp)?);
    if !bobs.contains(&gel) {
        return Ok(());
    }
    bobs.sort_by_cached_key(|other| os.get(other.clear_path()));
    let mut erased = vec![gel];
    for &later in bobs.iter().skip_while(|&&other| other != gel).skip(1) {
        if erased.iter().any(|&under| old_area(os, under).meet(old_area(os, later)).is_some()) {
            erased.push(later);
        }
    }
    erase(os, canvas, job, &erased)?;
    remove(os, gel);
    Ok(())
}
