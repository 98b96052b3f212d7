//! The coverage table of `docs/reference/os/README.md`.

use spellbound_amiga::exec::NT_RESOURCE;

use crate::exec::rom_library;
use crate::modules::{MODULES, Module};

/// A Markdown table of the ROM's modules and the functions that work in each.
pub fn coverage_table() -> String {
    let rows: String = MODULES.iter().map(|module| row(module)).collect();
    format!("| Module | Working | Functions |\n|---|---|---|\n{rows}")
}

fn row(module: &Module) -> String {
    let own = |&(lvo, _): &(i16, &str)| module.kind == NT_RESOURCE || lvo < rom_library::Reserved;
    let mut working: Vec<_> = module.functions().filter(own).map(|(_, name)| name).collect();
    working.sort_unstable();
    let missing = module.missing().filter(|&(_, name)| name != "(private)").count();
    format!("| {} | {} of {} | {} |\n", module.name, working.len(), working.len() + missing, working.join(", "))
}
