//! Graphics elements: bobs, virtual sprites and their animation, and the sorted list that holds them.

pub mod animation;
pub mod bobs;
pub mod collision;
pub mod types;
mod vsprites;

use self::types::*;
use super::raster_types::RastPort;
use super::rectangles::Rect;
use crate::prelude::*;

type Gel = Ptr<VSprite>;

declare! {
    functions {
        -96 AddBob(bob: Ptr<Bob> = A0, rp: Ptr<RastPort> = A1) -> () = add_bob;
        -102 AddVSprite(gel: Gel = A0, rp: Ptr<RastPort> = A1) -> () = add_vsprite;
        -120 InitGels(head: Gel = A0, tail: Gel = A1, info: Ptr<GelsInfo> = A2) -> () = init_gels;
        -138 RemVSprite(gel: Gel = A0) -> () = rem_vsprite;
        -150 SortGList(rp: Ptr<RastPort> = A1) -> () = |os: &mut Context, rp| sort(os, rp, gels(os, rp)?);
    }
}

const MAX_LIST_LEN: usize = 1024;

/// A list that ends with NULL, or comes back to its start.
fn follow<T: Structure>(os: &Context, first: Ptr<T>, next: Field<T, Ptr<T>>) -> Result<Vec<Ptr<T>>> {
    let walk =
        std::iter::successors(first.non_null(), |&it| os.get(next(*it)).non_null().filter(|&next| next != first));
    let members: Vec<_> = walk.take(MAX_LIST_LEN + 1).collect();
    if members.len() > MAX_LIST_LEN {
        return Err(Fault::misuse(format!("the list of graphics elements at {first:?} has no end")));
    }
    Ok(members)
}

fn info(os: &Context, rp: Ptr<RastPort>) -> Result<Ptr<GelsInfo>> {
    os.get(rp.gels_info()).non_null().ok_or_else(|| Fault::misuse("the rastport has no GelsInfo"))
}

/// The elements of a rastport's list, without its head and tail.
fn gels(os: &Context, rp: Ptr<RastPort>) -> Result<Vec<Gel>> {
    let info = info(os, rp)?;
    let all = follow(os, os.get(info.gel_head()), VSprite::next)?;
    Ok(all.into_iter().skip(1).take_while(|&gel| gel != os.get(info.gel_tail())).collect())
}

fn is_sprite(os: &Context, gel: Gel) -> bool {
    os.get(gel.flags()) & VSPRITE != 0
}

fn area_at(os: &Context, gel: Gel, x: i16, y: i16) -> Rect {
    let words = if is_sprite(os, gel) { 1 } else { os.get(gel.width()).clamp(0, 2048) };
    Rect::sized(x, y, 16 * i32::from(words), os.get(gel.height()).max(0).into())
}

fn area(os: &Context, gel: Gel) -> Rect {
    area_at(os, gel, os.get(gel.x()), os.get(gel.y()))
}

/// The bytes in one plane of its image.
fn plane_size(os: &Context, gel: Gel) -> u32 {
    (area(os, gel).width() / 8 * area(os, gel).height()) as u32
}

fn link(os: &mut Context, gel: Gel, next: Gel) {
    os.set(gel.next(), next);
    os.set(next.prev(), gel);
}

fn init_gels(os: &mut Context, head: Gel, tail: Gel, info: Ptr<GelsInfo>) {
    os.set(info.gel_head(), head);
    os.set(info.gel_tail(), tail);
    os.set(head.prev(), Ptr::NULL);
    os.set(tail.next(), Ptr::NULL);
    link(os, head, tail);
    for (gel, position) in [(head, i16::MIN), (tail, i16::MAX)] {
        [gel.y(), gel.x(), gel.old_y(), gel.old_x()].into_iter().for_each(|field| os.set(field, position));
    }
    if let Some(handlers) = os.get(info.coll_handler()).non_null() {
        os.set(handlers, Ptr::NULL);
    }
}

fn sort(os: &mut Context, rp: Ptr<RastPort>, mut gels: Vec<Gel>) -> Result<()> {
    let info = info(os, rp)?;
    gels.sort_by_cached_key(|gel| (os.get(gel.y()), os.get(gel.x())));
    os.charge(60 * gels.len() as u32);
    let all = [&[os.get(info.gel_head())], &gels[..], &[os.get(info.gel_tail())]].concat();
    all.windows(2).for_each(|pair| link(os, pair[0], pair[1]));
    Ok(())
}

/// Adding an element that is already in the list keeps its saved background.
fn add_vsprite(os: &mut Context, gel: Gel, rp: Ptr<RastPort>) -> Result<()> {
    let mut gels = gels(os, rp)?;
    if !gels.contains(&gel) {
        os.clear_bits(gel.flags(), !USER_FLAGS);
        os.set(gel.clear_path(), 0);
        os.set(gel.old_y(), os.get(gel.y()));
        os.set(gel.old_x(), os.get(gel.x()));
        gels.push(gel);
    }
    sort(os, rp, gels)
}

fn add_bob(os: &mut Context, bob: Ptr<Bob>, rp: Ptr<RastPort>) -> Result<()> {
    let gel = os.get(bob.bob_vsprite());
    os.clear_bits(bob.flags(), !USER_FLAGS);
    if let Some(packet) = os.get(bob.d_buffer()).non_null()
        && !gels(os, rp)?.contains(&gel)
    {
        os.set(packet.buf_path(), 0);
    }
    add_vsprite(os, gel, rp)
}

fn rem_vsprite(os: &mut Context, gel: Gel) {
    let (prev, next) = (os.get(gel.prev()), os.get(gel.next()));
    if os.get(prev.next()) == gel {
        link(os, prev, next);
    }
}
