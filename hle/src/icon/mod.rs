//! icon.library.

mod defaults;
mod disk_objects;
pub mod files;
mod free_lists;
mod tool_types;
mod types;
mod wb_objects;

use crate::modules::{Module, Parts, Start, library};

const PARTS: Parts = &[
    crate::exec::rom_library::ENTRIES,
    defaults::ENTRIES,
    files::ENTRIES,
    free_lists::ENTRIES,
    wb_objects::ENTRIES,
    tool_types::ENTRIES,
];

pub static ICON: Module = Module { parts: &[PARTS], start: Start::FirstOpen, ..library(35, "icon.library", 1, "") };
