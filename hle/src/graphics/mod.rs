//! graphics.library.
//!
//! The display functions turn a view into Copper lists: [`make_vport`] makes each viewport's instructions, [`mrg_cop`]
//! merges them, and [`load_view`] shows the result.
//!
//! A drawing function clips its area into the pieces of a [`canvas`], describes the change to each plane of each piece
//! as a [`blit`], and leaves them to a [`draw_job`], which uses the Blitter where it can.

mod area;
pub mod bitmap;
mod bitmap_scale;
mod bitplane_fetch;
pub mod blit;
mod blit_registers;
pub mod blitter;
pub mod blt_bitmap;
pub mod boot;
pub mod canvas;
pub mod color_map;
pub mod copper;
pub mod dbuf_info;
mod display_info;
pub mod draw_job;
pub mod draw_lock;
pub mod ext_sprite;
mod flood;
pub mod font;
mod gels;
pub mod layer_rom;
pub mod lines;
pub mod load_view;
mod make_vport;
pub mod modes;
pub mod monitors;
pub mod mrg_cop;
pub mod obtain_pen;
mod pixels;
pub mod qblit;
pub mod raster_types;
pub mod rastport;
pub mod rect_fill;
pub mod rectangles;
pub mod region;
pub mod rom_font;
pub mod sprites;
pub mod stencil;
pub mod text;
pub mod text_extent;
pub mod types;
pub mod video_control;
pub mod view_geometry;
pub mod viewports;
pub mod weigh_ta_match;

use std::collections::BTreeMap;

use spellbound_amiga::exec::Message;

use crate::call::Entry;
use crate::modules::GRAPHICS;
use crate::prelude::*;

pub const PARTS: &[&[Entry]] = &[
    crate::exec::rom_library::ENTRIES,
    blitter::ENTRIES,
    dbuf_info::ENTRIES,
    color_map::ENTRIES,
    copper::ENTRIES,
    display_info::ENTRIES,
    load_view::ENTRIES,
    mrg_cop::ENTRIES,
    monitors::ENTRIES,
    obtain_pen::ENTRIES,
    qblit::ENTRIES,
    ext_sprite::ENTRIES,
    sprites::ENTRIES,
    video_control::ENTRIES,
    viewports::ENTRIES,
    area::ENTRIES,
    bitmap::ENTRIES,
    blt_bitmap::ENTRIES,
    rect_fill::ENTRIES,
    flood::ENTRIES,
    font::ENTRIES,
    weigh_ta_match::ENTRIES,
    gels::ENTRIES,
    gels::animation::ENTRIES,
    gels::bobs::ENTRIES,
    gels::collision::ENTRIES,
    draw_lock::ENTRIES,
    draw_job::ENTRIES,
    lines::ENTRIES,
    text_extent::ENTRIES,
    pixels::ENTRIES,
    rastport::ENTRIES,
    region::ENTRIES,
    bitmap_scale::ENTRIES,
    text::ENTRIES,
    layer_rom::ENTRIES,
];

const MAX_CHAIN_LEN: usize = 1 << 16;

/// What graphics.library keeps outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The Copper list that is shown while no view is loaded.
    blank_list: Ptr,
    /// The data of a sprite that does not show.
    no_sprite: Ptr<u16>,
    /// The MOVEs of `copinit` that set the sprite pointers.
    sprite_moves: Ptr<u16>,
    /// NTSC, then PAL.
    monitors: [Ptr<types::MonitorSpec>; 2],
    /// What `GfxLookUp` finds.
    pub associates: BTreeMap<Ptr, Ptr<types::ExtendedNode>>,
    map_sizes: BTreeMap<Ptr<types::ColorMap>, u32>,
    placements: Vec<mrg_cop::Placement>,
    /// Double buffering's messages, which are replied at the next vertical blank.
    replies: Vec<Ptr<Message>>,
    queue: qblit::State,
    /// What the next vertical blank must write to BEAMCON0.
    new_beam: Option<u16>,
    was_interlaced: bool,
}

/// What the drawing functions keep outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DrawingState {
    /// The jobs that are waiting for guest code, by the stack pointer of their function.
    jobs: BTreeMap<Ptr, draw_job::DrawJob>,
    /// The rastport that is given to the hook of a `Layer_Info`, once one has needed it.
    pub background: Ptr<raster_types::RastPort>,
}

pub fn gfx(os: &Context) -> Ptr<types::GfxBase> {
    os.base(&GRAPHICS).cast()
}

/// The structures of a singly linked list.
pub fn chain<T: Structure>(os: &Context, first: Ptr<T>, next: Field<T, Ptr<T>>) -> Result<Vec<Ptr<T>>> {
    let walk = std::iter::successors(first.non_null(), |&link| os.get(next(*link)).non_null());
    let links: Vec<_> = walk.take(MAX_CHAIN_LEN).collect();
    if links.len() == MAX_CHAIN_LEN {
        return Err(Fault::misuse(format!("the list at {first:?} runs in a circle")));
    }
    os.charge(20 * links.len() as u32);
    Ok(links)
}
