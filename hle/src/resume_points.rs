//! What a saved state's guest memory can hold of the ROM.

use spellbound_media::text::hex;

use crate::call::Kind;
use crate::modules::MODULES;
use crate::rom::Code;

/// A line for each piece of code, module, routine and step at which a saved machine can go on, in alphabetical order.
/// A later release must keep every line of an earlier one.
pub fn resume_points() -> Vec<String> {
    let mut lines: Vec<_> = Code::ALL.map(|code| format!("code {:?} {}", code.address(), hex(&code.bytes()))).into();
    for module in MODULES.iter() {
        lines.push(format!("module {} {}", module.slot, module.name));
        lines.extend(module.entries().filter_map(|entry| match entry.kind {
            Kind::Routine { number } => Some(format!("routine {} {number}", module.name)),
            Kind::Step { locals } => Some(format!("step {} {locals}", entry.name)),
            Kind::Function { .. } => None,
        }));
    }
    lines.sort();
    lines
}
