//! Allocating and describing bitmaps.

use spellbound_amiga::exec::{MEMF_CHIP, MEMF_CLEAR, MEMF_PUBLIC};

use super::raster_types::*;
use super::rectangles::Rect;
use super::stencil::Window;
use crate::diagnosis;
use crate::exec::alloc_vec::alloc_mem_call;
use crate::exec::memory;
use crate::prelude::*;

declare! {
    functions {
        -390 InitBitMap(bitmap: Ptr<BitMap> = A0, depth: u8 = D0, width: u16 = D1, height: u16 = D2) -> ()
            = init_bit_map;
        -492 AllocRaster(width: u16 = D0, height: u16 = D1) -> Ptr
            = |os, width, height| Flow::call(alloc_mem_call(os, raster_size(width, height), RASTER), RasterAllocated());
        -498 FreeRaster(plane: Ptr = A0, width: u16 = D0, height: u16 = D1) -> () = free_raster;
        -918 AllocBitMap(width: u16 = D0, height: u16 = D1, depth: u8 = D2, flags: Bits = D3, friend: Ptr<BitMap> = A0)
            -> Ptr<BitMap> = alloc_with_friend;
        -924 FreeBitMap(bitmap: Ptr<BitMap> = A0) -> () = free_bit_map;
        -960 GetBitMapAttr(bitmap: Ptr<BitMap> = A0, attribute: u32 = D1) -> u32 = get_bit_map_attr;
    }
    steps {
        RasterAllocated() -> Ptr = |os: &mut Context| os.returned.d0::<Ptr>();
    }
}

const RASTER: u32 = MEMF_CHIP | MEMF_PUBLIC;
/// This value in `pad` says that the planes were allocated as one block.
const INTERLEAVED_MARK: u16 = 0x805C;

/// A copy of a `BitMap` structure.
#[derive(Clone, Debug)]
pub struct Surface {
    /// The addresses of the planes, of which drawing uses eight at most.
    pub planes: Vec<Ptr>,
    pub bytes_per_row: u16,
    pub rows: u16,
}

impl Surface {
    pub fn read(os: &Context, bitmap: Ptr<BitMap>) -> Self {
        let planes = (0..os.get(bitmap.depth()).min(8)).map(|plane| os.get(bitmap.planes().index(plane.into())));
        Self { planes: planes.collect(), bytes_per_row: os.get(bitmap.bytes_per_row()), rows: os.get(bitmap.rows()) }
    }

    /// Whether a row of every plane comes before the next row of any.
    pub fn is_interleaved(&self) -> bool {
        let [first, second, ..] = self.planes[..] else { return false };
        let gap = second.address().wrapping_sub(first.address());
        gap != 0 && gap.checked_mul(self.planes.len() as u32) == Some(self.bytes_per_row.into())
    }

    pub fn bounds(&self) -> Rect {
        let sharing = if self.is_interleaved() { self.planes.len() as i32 } else { 1 };
        Rect::sized(0, 0, i32::from(self.bytes_per_row) / sharing * 8, self.rows.into())
    }

    pub fn window(&self, plane: usize, x: i32, y: i32) -> Window {
        Window::new(self.planes[plane], self.bytes_per_row.into()).moved(x, y)
    }
}

fn bytes_per_row(width: u16) -> u32 {
    u32::from(width).div_ceil(16) * 2
}

pub fn raster_size(width: u16, height: u16) -> u32 {
    bytes_per_row(width) * u32::from(height)
}

pub fn init_bit_map(os: &mut Context, bitmap: Ptr<BitMap>, depth: u8, width: u16, height: u16) {
    os.set(bitmap.bytes_per_row(), bytes_per_row(width) as u16);
    os.set(bitmap.rows(), height);
    os.set(bitmap.flags(), 0);
    os.set(bitmap.depth(), depth);
    os.set(bitmap.pad(), 0);
}

pub fn free_raster(os: &mut Context, plane: Ptr, width: u16, height: u16) -> Result<()> {
    memory::free(os, plane, raster_size(width, height))
}

fn structure_size(depth: u8) -> u32 {
    BitMap::SIZE + 4 * u32::from(depth.saturating_sub(8))
}

/// What the widest fetch mode needs rows and addresses to be a multiple of, in bytes.
fn display_alignment(os: &Context) -> u32 {
    if os.hardware.aga { 8 } else { 2 }
}

fn alloc_with_friend(
    os: &mut Context,
    width: u16,
    height: u16,
    depth: u8,
    Bits(flags): Bits,
    friend: Ptr<BitMap>,
) -> Result<Ptr<BitMap>> {
    let like_friend = !friend.is_null() && os.get(friend.pad()) == INTERLEAVED_MARK && os.get(friend.depth()) == depth;
    let flags = flags | if like_friend { BMF_INTERLEAVED } else { 0 };
    Ok(alloc_bit_map(os, width, height, depth, flags)?.unwrap_or_default())
}

/// Takes `BMF_` flags. If there is no block large enough to interleave the planes, they are separate.
pub fn alloc_bit_map(os: &mut Context, width: u16, height: u16, depth: u8, flags: u32) -> Result<Option<Ptr<BitMap>>> {
    let alignment = if flags & BMF_DISPLAYABLE != 0 { display_alignment(os) } else { 2 };
    let row = bytes_per_row(width).next_multiple_of(alignment);
    let plane_size = row * u32::from(height);
    let total_size = plane_size.saturating_mul(depth.into());
    let requirements = RASTER | if flags & BMF_CLEAR != 0 { MEMF_CLEAR } else { 0 };
    let Some(bitmap) = memory::allocate_own(os, structure_size(depth))? else { return Ok(None) };
    init_bit_map(os, bitmap, depth, width, height);
    os.set(bitmap.bytes_per_row(), row as u16);

    let joint_row = row * u32::from(depth);
    if flags & BMF_INTERLEAVED != 0
        && depth > 1
        && joint_row <= i16::MAX as u32
        && let Some(block) = memory::allocate_part(os, joint_row * u32::from(height), requirements)?
    {
        os.set(bitmap.bytes_per_row(), joint_row as u16);
        os.set(bitmap.pad(), INTERLEAVED_MARK);
        (0..depth.into()).for_each(|plane| os.set(bitmap.planes().index(plane), block.index(plane * row)));
    } else {
        for plane in 0..depth.into() {
            let Some(block) = memory::allocate_part(os, plane_size, requirements)? else {
                diagnosis::note_allocation(os, total_size, requirements, false);
                return free_bit_map(os, bitmap).map(|()| None);
            };
            os.set(bitmap.planes().index(plane), block);
        }
    }
    diagnosis::note_allocation(os, total_size, requirements, true);
    if flags & BMF_CLEAR != 0 {
        os.charge_transfer(total_size);
    }
    Ok(Some(bitmap))
}

pub fn free_bit_map(os: &mut Context, bitmap: Ptr<BitMap>) -> Result<()> {
    if bitmap.is_null() {
        return Ok(());
    }
    super::draw_job::finish_blit(os);
    let size = u32::from(os.get(bitmap.bytes_per_row())) * u32::from(os.get(bitmap.rows()));
    let depth = os.get(bitmap.depth());
    let blocks = if os.get(bitmap.pad()) == INTERLEAVED_MARK { 1 } else { depth };
    for plane in 0..blocks.into() {
        memory::free(os, os.get(bitmap.planes().index(plane)), size)?;
    }
    memory::free(os, bitmap, structure_size(depth))
}

fn get_bit_map_attr(os: &mut Context, bitmap: Ptr<BitMap>, attribute: u32) -> u32 {
    const BMA_HEIGHT: u32 = 0;
    const BMA_DEPTH: u32 = 4;
    const BMA_WIDTH: u32 = 8;
    const BMA_FLAGS: u32 = 12;
    let surface = Surface::read(os, bitmap);
    match attribute {
        BMA_HEIGHT => surface.rows.into(),
        BMA_DEPTH => os.get(bitmap.depth()).into(),
        BMA_WIDTH => surface.bounds().width() as u32,
        BMA_FLAGS => {
            let addresses = surface.planes.iter().map(|plane| plane.address());
            let aligned = addresses.chain([surface.bytes_per_row.into()]).all(|n| n % display_alignment(os) == 0);
            let displayable = aligned && surface.planes.iter().all(|plane| plane.address() < os.hardware.chip_ram);
            BMF_STANDARD
                | if displayable { BMF_DISPLAYABLE } else { 0 }
                | if surface.is_interleaved() { BMF_INTERLEAVED } else { 0 }
        }
        _ => 0,
    }
}
