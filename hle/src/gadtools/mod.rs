//! gadtools.library: ready-made gadgets and menus. All of its state is in guest memory.

mod menus;
mod painter;
mod tags;
mod visual;

use crate::modules::{Module, Parts, Start, library};

const PARTS: Parts =
    &[crate::exec::rom_library::ENTRIES, menus::create::ENTRIES, menus::layout::ENTRIES, visual::ENTRIES];

pub static GADTOOLS: Module = Module {
    parts: &[PARTS],
    start: Start::FirstOpen,
    ..library(37, "gadtools.library", 4, include_str!("../missing/gadtools.txt"))
};
