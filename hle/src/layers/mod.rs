//! layers.library: overlapping rectangles of one bitmap, each of which can be drawn on as if it were alone.

pub mod arrange;
pub mod backfill;
pub mod clip_rects;
pub mod layer_info;
pub mod stack;
pub mod types;
pub mod update;

use crate::modules::{Module, library};

pub static LAYERS: Module = Module {
    parts: &[&[
        crate::exec::rom_library::ENTRIES,
        backfill::ENTRIES,
        layer_info::ENTRIES,
        stack::ENTRIES,
        update::ENTRIES,
    ]],
    ..library(4, "layers.library", 1, "")
};
