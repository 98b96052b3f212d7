//! workbench.library. There is no desktop, so nothing is ever dropped on a window, and no icon or menu is shown.

mod app_objects;

use std::collections::BTreeMap;

use crate::modules::{Module, Parts, Start, library};
use crate::prelude::*;

const PARTS: Parts = &[crate::exec::rom_library::ENTRIES, app_objects::ENTRIES];

pub static WORKBENCH: Module = Module {
    parts: &[PARTS],
    start: Start::FirstOpen,
    ..library(36, "workbench.library", 5, include_str!("../missing/workbench.txt"))
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// `LoadWB` has run, or the boot starts from an icon.
    pub is_loaded: bool,
    app_objects: BTreeMap<Ptr, app_objects::AppKind>,
}
