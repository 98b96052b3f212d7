//! Whether a boot has run any program of the media. A script can end, and a ROM can idle, without one.

use std::ops::Range;

use spellbound_amiga::exec::JMP_ABSOLUTE;
use spellbound_emu::{Fault, Machine, Step};

/// Load files with these endings are not programs: their code runs only when a program calls it.
const NON_PROGRAM_ENDINGS: [&str; 3] = [".library", ".device", ".font"];

#[derive(Default)]
pub struct Programs {
    pub has_run: bool,
    /// The hunks of the programs that are loaded, and the machine's count of module changes for which that holds.
    hunks: Vec<Range<u32>>,
    changes: Option<u64>,
}

impl Programs {
    /// As [`Machine::advance`]. It also stops at the first instruction of any program.
    pub fn advance(&self, machine: &mut Machine) -> Result<Step, Fault> {
        if self.has_run || self.hunks.is_empty() { machine.advance() } else { machine.advance_to(|pc| self.holds(pc)) }
    }

    /// Looks at what has been loaded and where the CPU is. Call it after each step or advance.
    pub fn note(&mut self, machine: &Machine, step: &Step) {
        if self.has_run {
            return;
        }
        if self.changes.replace(machine.module_changes()) != Some(machine.module_changes()) {
            let is_program =
                |name: &str| !NON_PROGRAM_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending));
            let hunks = machine.modules().into_iter().filter(|it| is_program(&it.name)).flat_map(|it| it.hunks);
            let in_ram = hunks.filter(|hunk| machine.is_ram(hunk.address));
            self.hunks = in_ram.map(|hunk| hunk.address..hunk.address.saturating_add(hunk.size)).collect();
        }
        // A floppy's own loader runs code that is in no file. A plain boot block is over too soon to be met here.
        let (pc, is_floppy) = (machine.pc(), machine.media().is_some_and(|media| media.floppy().is_some()));
        let is_loader =
            is_floppy && machine.is_ram(pc) && machine.locate(pc).is_none() && machine.read_word(pc) != JMP_ABSOLUTE;
        self.has_run = self.holds(pc) || is_loader && step.frame_ended;
    }

    fn holds(&self, address: u32) -> bool {
        self.hunks.iter().any(|hunk| hunk.contains(&address))
    }
}
