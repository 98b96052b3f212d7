//! exec.library.

pub mod alarms;
pub mod alloc_vec;
pub mod boot;
pub mod cpu;
pub mod exceptions;
pub mod interrupts;
pub mod io;
pub mod libraries;
pub mod lists;
pub mod mem_handlers;
pub mod mem_header;
pub mod mem_tracking;
pub mod memory;
pub mod pools;
pub mod ports;
pub mod private;
pub mod ramlib;
pub mod raw_do_fmt;
pub mod raw_io;
pub mod reset;
mod resident_priorities;
pub mod residents;
pub mod rom_device;
pub mod rom_library;
pub mod rom_modules;
pub mod scheduler;
pub mod semaphores;
pub mod signals;
pub mod stack_overflow;
pub mod task_exceptions;
pub mod task_report;
pub mod tasks;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use spellbound_amiga::Ptr;
use spellbound_amiga::exec::{ExecBase, InterruptList, MsgPort};

use crate::call::Entry;

pub const PARTS: &[&[Entry]] = &[
    alarms::ENTRIES,
    alloc_vec::ENTRIES,
    cpu::ENTRIES,
    exceptions::ENTRIES,
    raw_do_fmt::ENTRIES,
    interrupts::ENTRIES,
    io::ENTRIES,
    libraries::ENTRIES,
    lists::ENTRIES,
    ramlib::ENTRIES,
    memory::ENTRIES,
    pools::ENTRIES,
    ports::ENTRIES,
    private::ENTRIES,
    mem_handlers::ENTRIES,
    reset::ENTRIES,
    residents::ENTRIES,
    rom_library::ENTRIES,
    scheduler::ENTRIES,
    semaphores::ENTRIES,
    raw_io::ENTRIES,
    signals::ENTRIES,
    task_exceptions::ENTRIES,
    tasks::ENTRIES,
];

/// What exec keeps outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub base: Ptr<ExecBase>,
    pub server_chains: Ptr<InterruptList>,
    pub alarms: Vec<alarms::Alarm>,
    /// How many vectors `ObtainQuickVector` has handed out.
    pub quick_vectors: u8,
    /// Ports with a callback in `mp_SigTask` that have received a message, and have yet to be called.
    pub port_calls: Vec<Ptr<MsgPort>>,
    /// The text that each running `RawDoFmt` is passing to its callback, by its caller's stack pointer.
    pub formatted: BTreeMap<Ptr, Vec<u8>>,
    #[serde(default)]
    pub owners: mem_tracking::Owners,
    /// The user and the supervisor stack pointer, when each was last searched for runaway recursion.
    #[serde(default)]
    searched_stacks: [Option<u32>; 2],
}
