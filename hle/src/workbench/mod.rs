//! workbench.library, and starting a program from its icon.
//!
//! There is no desktop, so nothing is ever dropped on a window, and no icon or menu is shown.

mod app_objects;
pub mod launch;
pub mod targets;

use std::collections::BTreeMap;

use crate::dos::paths::Object;
use crate::modules::{Module, Parts, Start, library};
use crate::prelude::*;

const WORKBENCH_NAME: &str = "Workbench";
const MAX_PROGRAMS_NOTED: usize = 64;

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
    /// It has had its one turn to open an icon.
    pub has_started: bool,
    /// The first programs that shells have loaded.
    programs_run: Vec<Object>,
    tool: Option<launch::Tool>,
    app_objects: BTreeMap<Ptr, app_objects::AppKind>,
}

impl State {
    pub fn note_program(&mut self, file: &Object) {
        if self.programs_run.len() < MAX_PROGRAMS_NOTED && !self.programs_run.contains(file) {
            self.programs_run.push(file.clone());
        }
    }
}
