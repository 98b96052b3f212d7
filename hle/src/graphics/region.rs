//! Regions.

use super::raster_types::{Rectangle, Region, RegionRectangle};
use super::rectangles::{Rect, Shape};
use crate::exec::memory;
use crate::prelude::*;

declare! {
    functions {
        -504 AndRectRegion(region: Ptr<Region> = A0, rectangle: Ptr<Rectangle> = A1) -> bool
            = |os, region, rectangle| with_rectangle(os, region, rectangle, Shape::and);
        -510 OrRectRegion(region: Ptr<Region> = A0, rectangle: Ptr<Rectangle> = A1) -> bool
            = |os, region, rectangle| with_rectangle(os, region, rectangle, Shape::or);
        -516 NewRegion() -> Ptr<Region> = |os| new_region(os).map(Option::unwrap_or_default);
        -522 ClearRectRegion(region: Ptr<Region> = A0, rectangle: Ptr<Rectangle> = A1) -> bool
            = |os, region, rectangle| with_rectangle(os, region, rectangle, Shape::without);
        -528 ClearRegion(region: Ptr<Region> = A0) -> () = clear_region;
        -534 DisposeRegion(region: Ptr<Region> = A0) -> () = dispose_region;
        -558 XorRectRegion(region: Ptr<Region> = A0, rectangle: Ptr<Rectangle> = A1) -> bool
            = |os, region, rectangle| with_rectangle(os, region, rectangle, Shape::xor);
        -612 OrRegionRegion(other: Ptr<Region> = A0, region: Ptr<Region> = A1) -> bool
            = |os, other, region| with_region(os, region, other, Shape::or);
        -618 XorRegionRegion(other: Ptr<Region> = A0, region: Ptr<Region> = A1) -> bool
            = |os, other, region| with_region(os, region, other, Shape::xor);
        -624 AndRegionRegion(other: Ptr<Region> = A0, region: Ptr<Region> = A1) -> bool
            = |os, other, region| with_region(os, region, other, Shape::and);
    }
}

/// A region or a layer with more rectangles than this is treated as too large for memory.
pub const MAX_RECTANGLES: usize = 4096;

/// The members of a list whose first field points at the next, or is NULL.
pub fn chain<T>(os: &Context, first: Ptr<T>) -> Result<Vec<Ptr<T>>> {
    let walk = std::iter::successors(first.non_null(), |node| os.get(node.cast::<Ptr<T>>()).non_null());
    let nodes: Vec<_> = walk.take(MAX_RECTANGLES + 1).collect();
    if nodes.len() > MAX_RECTANGLES {
        return Err(Fault::misuse(format!("the list of rectangles at {first:?} runs in a circle")));
    }
    Ok(nodes)
}

pub fn new_region(os: &mut Context) -> Result<Option<Ptr<Region>>> {
    memory::allocate_own(os, Region::SIZE)
}

pub fn read(os: &Context, region: Ptr<Region>) -> Result<Shape> {
    let bounds = Rect::read(os, region.bounds());
    // The offsets within a region that is wider than 32,767 pixels wrap round.
    let place = |node: Ptr<RegionRectangle>| {
        let x = |at| os.get::<i16>(at).wrapping_add(bounds.left as i16);
        let y = |at| os.get::<i16>(at).wrapping_add(bounds.top as i16);
        let within = node.bounds();
        Rect::corners(x(within.min_x()), y(within.min_y()), x(within.max_x()), y(within.max_y()))
    };
    Ok(chain(os, os.get(region.region_rectangle()))?.into_iter().map(place).collect())
}

/// Stores a shape in a region. If memory runs out, it leaves the region as it was and gives false.
pub fn write(os: &mut Context, region: Ptr<Region>, shape: &Shape) -> Result<bool> {
    let mut nodes = chain(os, os.get(region.region_rectangle()))?;
    let (had, wanted) = (nodes.len(), shape.rects().len());
    while nodes.len() < wanted && wanted <= MAX_RECTANGLES {
        let Some(node) = memory::allocate_own(os, RegionRectangle::SIZE)? else { break };
        nodes.push(node);
    }
    let enough = nodes.len() >= wanted;
    for node in nodes.split_off(if enough { wanted } else { had }) {
        memory::free(os, node, RegionRectangle::SIZE)?;
    }
    if !enough {
        return Ok(false);
    }
    let bounds = shape.bounds().unwrap_or(Rect::sized(0, 0, 1, 1));
    bounds.write(os, region.bounds());
    let mut link = region.region_rectangle();
    for (node, rect) in nodes.into_iter().zip(shape.rects()) {
        os.set(link, node);
        os.set(node.prev(), link.cast());
        rect.moved(-bounds.left, -bounds.top).write(os, node.bounds());
        link = node.next();
    }
    os.set(link, Ptr::NULL);
    os.charge(150 * (1 + had.max(wanted) as u32));
    Ok(true)
}

type Operation = fn(&Shape, &Shape) -> Shape;

fn with_rectangle(
    os: &mut Context,
    region: Ptr<Region>,
    rectangle: Ptr<Rectangle>,
    operation: Operation,
) -> Result<bool> {
    write(os, region, &operation(&read(os, region)?, &Rect::read(os, rectangle).into()))
}

fn with_region(os: &mut Context, region: Ptr<Region>, other: Ptr<Region>, operation: Operation) -> Result<bool> {
    write(os, region, &operation(&read(os, region)?, &read(os, other)?))
}

pub fn clear_region(os: &mut Context, region: Ptr<Region>) -> Result<()> {
    write(os, region, &Shape::default()).map(drop)
}

pub fn dispose_region(os: &mut Context, region: Ptr<Region>) -> Result<()> {
    if !region.is_null() {
        clear_region(os, region)?;
    }
    memory::free(os, region, Region::SIZE)
}
