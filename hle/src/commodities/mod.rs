//! commodities.library: trees of objects that filter, report and change input events before Intuition sees them.

mod expression;
mod network;
mod objects;
mod parse;

use crate::devices::input;
use crate::modules::{Module, Start, library};
use crate::prelude::*;

/// Just ahead of Intuition's handler.
const HANDLER_PRIORITY: i8 = 51;

pub static COMMODITIES: Module = Module {
    parts: &[&[crate::exec::rom_library::ENTRIES, expression::ENTRIES, network::ENTRIES, objects::ENTRIES]],
    start: Start::Disk,
    init: |os, _| input::add_own_handler(os, &COMMODITIES, HANDLER_PRIORITY, network::HandleCxInput.address()),
    ..library(42, "commodities.library", 2, include_str!("../missing/commodities.txt"))
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    objects: objects::State,
    network: network::State,
}
