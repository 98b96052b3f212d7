//! icon.library.

mod defaults;
pub mod files;
mod free_lists;
mod objects;
mod old_objects;
mod text;
mod types;

use crate::modules::{Module, Parts, Start, library};

const PARTS: Parts = &[
    crate::exec::rom_library::ENTRIES,
    defaults::ENTRIES,
    files::ENTRIES,
    free_lists::ENTRIES,
    old_objects::ENTRIES,
    text::ENTRIES,
];

pub static ICON: Module = Module { parts: &[PARTS], start: Start::FirstOpen, ..library(35, "icon.library", 1, "") };
