//! gadtools.library: ready-made gadgets and menus. All of its state is in guest memory.
//!
//! Buttons, checkboxes, strings and integers are Intuition's classic gadgets, since programs alter their fields. Each
//! other kind is one custom gadget, which does its work as the input arrives and sends finished messages.

pub mod attributes;
mod canvas;
pub mod create;
mod dispatch;
mod gadget;
mod kinds;
pub mod labels;
mod menus;
pub mod messages;
pub mod refresh;
pub mod tags;
pub mod visual;

use crate::modules::{Module, Parts, Start, library};

const PARTS: Parts = &[
    crate::exec::rom_library::ENTRIES,
    attributes::ENTRIES,
    create::ENTRIES,
    dispatch::ENTRIES,
    kinds::list_item::ENTRIES,
    kinds::slider::ENTRIES,
    menus::create::ENTRIES,
    menus::layout::ENTRIES,
    messages::ENTRIES,
    refresh::ENTRIES,
    visual::ENTRIES,
];

pub static GADTOOLS: Module = Module {
    parts: &[PARTS],
    start: Start::FirstOpen,
    ..library(37, "gadtools.library", 4, include_str!("../missing/gadtools.txt"))
};
