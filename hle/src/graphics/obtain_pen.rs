//! Sharing out the entries of a colour map.

use super::color_map;
use super::color_map::Rgb;
use super::modes::Mode;
use super::types::*;
use crate::exec::{memory, semaphores};
use crate::prelude::*;
use crate::utility::tags::{TagItem, Tags};

declare! {
    functions {
        -834 AttachPalExtra(map: Ptr<ColorMap> = A0, view_port: Ptr<ViewPort> = A1) -> bool = attach_pal_extra;
        -840 ObtainBestPenA(map: Ptr<ColorMap> = A0, r: Bits = D1, g: Bits = D2, b: Bits = D3, tags: Ptr<TagItem> = A1)
            -> i32 = |os, map, r, g, b, tags| obtain_best_pen(os, map, Rgb::of_fractions([r, g, b]), tags);
        -948 ReleasePen(map: Ptr<ColorMap> = A0, n: u16 = D0) -> () = release_pen;
        -954 ObtainPen(map: Ptr<ColorMap> = A0, n: i16 = D0, r: Bits = D1, g: Bits = D2, b: Bits = D3, flags: Bits = D4)
            -> i32 = |os, map, n, r, g, b, flags| obtain_pen(os, map, n, Rgb::of_fractions([r, g, b]), flags);
        -1008 FindColor(map: Ptr<ColorMap> = A3, r: Bits = D1, g: Bits = D2, b: Bits = D3, max_pen: i16 = D4) -> i32
            = |os, map, r, g, b, max_pen| find_color(os, map, Rgb::of_fractions([r, g, b]), max_pen);
    }
}

pub const PEN_EXCLUSIVE: u32 = 1;
pub const PEN_NO_SETCOLOR: u32 = 2;
const OBP_PRECISION: u32 = 0x8400_0000;
const OBP_FAIL_IF_BAD: u32 = 0x8400_0001;
/// The reference count of an exclusive pen.
const EXCLUSIVE: u16 = 0xFFFF;
const MAX_PENS: u16 = 256;
const SIZE: u32 = PaletteExtra::SIZE + 2 * MAX_PENS as u32;

fn pal_extra(os: &Context, map: Ptr<ColorMap>) -> Option<Ptr<PaletteExtra>> {
    map.non_null()
        .filter(|map| os.get(map.kind()) >= COLORMAP_TYPE_V39)
        .and_then(|map| os.get(map.pal_extra()).non_null())
}

/// As the autodoc specifies, it returns true on an error.
pub fn attach_pal_extra(os: &mut Context, map: Ptr<ColorMap>, view_port: Ptr<ViewPort>) -> Result<bool> {
    if pal_extra(os, map).is_some() {
        return Ok(false);
    }
    let Some(extra) = memory::allocate_own::<PaletteExtra>(os, SIZE)? else { return Ok(true) };
    let depth = os.get(os.get(os.get(view_port.ras_info()).bit_map()).depth()).min(8);
    let mode = Mode::of_view_port(os, view_port);
    let modifiers = 2 * u8::from(mode.has(HAM)) + u8::from(mode.has(EXTRA_HALFBRITE));
    let pens = os.get(map.count()).min(1 << depth.saturating_sub(modifiers));
    semaphores::init_semaphore(os, extra.semaphore());
    os.set(extra.n_free(), pens);
    os.set(extra.sharable_colors(), pens.saturating_sub(1));
    os.set(extra.ref_cnt(), extra.after(PaletteExtra::SIZE));
    os.set(extra.view_port(), view_port);
    os.set(map.pal_extra(), extra);
    Ok(false)
}

pub fn free_pal_extra(os: &mut Context, map: Ptr<ColorMap>) -> Result<()> {
    memory::free(os, pal_extra(os, map).unwrap_or_default(), SIZE)
}

fn users(os: &Context, extra: Ptr<PaletteExtra>, n: u16) -> Ptr<u16> {
    os.get(extra.ref_cnt()).index(n.into())
}

fn pens(os: &Context, extra: Ptr<PaletteExtra>) -> std::ops::RangeInclusive<u16> {
    0..=os.get(extra.sharable_colors()).min(MAX_PENS - 1)
}

fn set_users(os: &mut Context, extra: Ptr<PaletteExtra>, n: u16, count: u16) {
    let old = os.replace(users(os, extra, n), count);
    let is_shared = |count| i32::from((1..EXCLUSIVE).contains(&count));
    os.add(extra.n_free(), i32::from(count == 0) - i32::from(old == 0));
    os.add(extra.n_shared(), is_shared(count) - is_shared(old));
}

pub fn obtain_pen(os: &mut Context, map: Ptr<ColorMap>, n: i16, colour: Rgb, Bits(flags): Bits) -> i32 {
    let Some(extra) = pal_extra(os, map) else { return -1 };
    let (exclusive, sets_colour) = (flags & PEN_EXCLUSIVE != 0, flags & PEN_NO_SETCOLOR == 0);
    let will_do = |&pen: &u16| match os.get(users(os, extra, pen)) {
        0 => true,
        EXCLUSIVE => false,
        _ => n >= 0 && !exclusive && (!sets_colour || color_map::read(os, map, pen) == Some(colour)),
    };
    let Some(pen) = pens(os, extra).rev().filter(|&pen| n < 0 || pen == n as u16).find(will_do) else { return -1 };
    let count = if exclusive { EXCLUSIVE } else { os.get(users(os, extra, pen)) + 1 };
    set_users(os, extra, pen, count);
    if sets_colour {
        color_map::write(os, map, pen, colour);
        color_map::change(os, os.get(extra.view_port()), pen, colour);
    }
    pen.into()
}

fn release_pen(os: &mut Context, map: Ptr<ColorMap>, n: u16) {
    if let Some(extra) = pal_extra(os, map).filter(|&extra| pens(os, extra).contains(&n)) {
        let count = os.get(users(os, extra, n));
        set_users(os, extra, n, if count == EXCLUSIVE { 0 } else { count.saturating_sub(1) });
    }
}

/// The squared distance to the nearest of these pens, and that pen.
fn nearest(os: &Context, map: Ptr<ColorMap>, pens: impl Iterator<Item = u16>, wanted: Rgb) -> Option<(i32, u16)> {
    let distance = |Rgb(guns)| guns.into_iter().zip(wanted.0).map(|(a, b)| i32::from(a.abs_diff(b)).pow(2)).sum();
    pens.filter_map(|pen| Some((distance(color_map::read(os, map, pen)?), pen))).min()
}

fn obtain_best_pen(os: &mut Context, map: Ptr<ColorMap>, colour: Rgb, tags: Ptr<TagItem>) -> Result<i32> {
    let (tags, Some(extra)) = (Tags::read(os, tags)?, pal_extra(os, map)) else { return Ok(-1) };
    let precision = tags.get(OBP_PRECISION).unwrap_or(0_i32);
    let tolerance = if precision < 0 { 0 } else { (precision.min(255) + 4).pow(2) };
    let shared = pens(os, extra).filter(|&pen| (1..EXCLUSIVE - 1).contains(&os.get(users(os, extra, pen))));
    let best = nearest(os, map, shared, colour);
    if best.is_none_or(|(distance, _)| distance > tolerance) {
        let pen = obtain_pen(os, map, -1, colour, Bits(0));
        if pen >= 0 || tags.get(OBP_FAIL_IF_BAD) == Some(true) {
            return Ok(pen);
        }
    }
    Ok(best.map_or(-1, |(_, pen)| obtain_pen(os, map, pen as i16, colour, Bits(PEN_NO_SETCOLOR))))
}

fn find_color(os: &mut Context, map: Ptr<ColorMap>, colour: Rgb, max_pen: i16) -> i32 {
    let drawable = pal_extra(os, map).map_or(0..=MAX_PENS - 1, |extra| pens(os, extra));
    let pens = u16::try_from(max_pen).map_or(drawable, |last| 0..=last);
    nearest(os, map, pens, colour).map_or(-1, |(_, pen)| pen.into())
}
