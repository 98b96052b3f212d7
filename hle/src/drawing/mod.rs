//! The half of graphics.library that draws: bitmaps, rastports, text and regions.
//!
//! A function cuts its area into the pieces of a [`canvas`], describes the change to each plane of each as a [`blit`],
//! and leaves them to a [`job`], which uses the Blitter where it can.

mod area;
pub mod bitmap;
pub mod blit;
pub mod canvas;
pub mod copy;
pub mod fill;
mod flood;
pub mod font;
pub mod font_match;
mod gels;
pub mod geometry;
pub mod guard;
pub mod job;
pub mod lines;
pub mod metrics;
mod pixels;
pub mod rastport;
pub mod region;
mod registers;
pub mod rom_font;
mod scale;
pub mod stencil;
pub mod text;
pub mod types;

use std::collections::BTreeMap;

use crate::modules::Parts;
use crate::prelude::*;

pub const PARTS: Parts = &[
    area::ENTRIES,
    bitmap::ENTRIES,
    copy::ENTRIES,
    fill::ENTRIES,
    flood::ENTRIES,
    font::ENTRIES,
    font_match::ENTRIES,
    gels::ENTRIES,
    gels::animation::ENTRIES,
    gels::bobs::ENTRIES,
    gels::collision::ENTRIES,
    guard::ENTRIES,
    job::ENTRIES,
    lines::ENTRIES,
    metrics::ENTRIES,
    pixels::ENTRIES,
    rastport::ENTRIES,
    region::ENTRIES,
    scale::ENTRIES,
    text::ENTRIES,
    crate::layers::rom::ENTRIES,
];

/// What drawing keeps outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The jobs that are waiting for guest code, by the stack pointer of their function.
    jobs: BTreeMap<Ptr, job::Job>,
    /// The rastport that is given to the hook of a `Layer_Info`, once one has needed it.
    pub background: Ptr<types::RastPort>,
}
