//! Tells whether a call's own task has the CPU.

use spellbound_amiga::exec::{ExecBase, Task};
use spellbound_amiga::system::Exec;
use spellbound_amiga::{GuestMemory, Ptr};

use crate::Machine;

/// The task that was running when a call began.
#[derive(Clone, Copy, Debug)]
pub(super) struct OwnTask {
    /// The address of `ExecBase.ThisTask`. It is read after every instruction, so it is looked up only once.
    this_task: Ptr<Ptr<Task>>,
    address: u32,
}

impl OwnTask {
    pub fn of(machine: &Machine) -> Self {
        let this_task = Ptr::<ExecBase>::at(Exec::unchecked(machine).address()).this_task();
        Self { this_task, address: machine.get(this_task).address() }
    }

    pub fn is_running(self, machine: &Machine) -> bool {
        machine.get(self.this_task).address() == self.address
    }
}
