//! What a player has brought to a game while it ran. It stays with them when they go back to before they brought it.

use spellbound_emu::{FloppySet, Machine, Stub};

#[derive(Clone, Default)]
pub(super) struct Brought {
    /// All the floppy disks, once some have been added.
    pub floppies: FloppySet,
    /// Answers for missing functions, and whether any other answers 0.
    pub stubs: Vec<Stub>,
    pub keep_going: bool,
}

impl Brought {
    /// Gives a machine whatever it lacks of them.
    pub fn give(&self, machine: &mut Machine) {
        machine.add_floppies(&self.floppies);
        if self.keep_going || !self.stubs.is_empty() {
            machine.change_os_options(|options| {
                options.keep_going |= self.keep_going;
                options.stubs.retain(|stub| !self.stubs.contains(stub));
                options.stubs.extend_from_slice(&self.stubs);
            });
        }
    }
}
