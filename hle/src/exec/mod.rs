//! exec.library.

pub mod alarms;
pub mod allocation;
pub mod boot;
pub mod cpu;
pub mod exceptions;
pub mod format;
pub mod heap;
pub mod interrupts;
pub mod io;
pub mod libraries;
pub mod lists;
pub mod loader;
pub mod memory;
pub mod overflow;
pub mod owners;
pub mod pools;
pub mod ports;
pub mod private;
pub mod reclaim;
pub mod report;
pub mod reset;
pub mod residents;
pub mod rom_device;
pub mod rom_library;
pub mod rom_modules;
pub mod scheduler;
pub mod semaphores;
pub mod serial;
pub mod signals;
mod start_order;
pub mod task_exceptions;
pub mod tasks;
pub mod types;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::call::Entry;
use crate::guest::Ptr;

pub const PARTS: &[&[Entry]] = &[
    alarms::ENTRIES,
    allocation::ENTRIES,
    cpu::ENTRIES,
    exceptions::ENTRIES,
    format::ENTRIES,
    interrupts::ENTRIES,
    io::ENTRIES,
    libraries::ENTRIES,
    lists::ENTRIES,
    loader::ENTRIES,
    memory::ENTRIES,
    pools::ENTRIES,
    ports::ENTRIES,
    private::ENTRIES,
    reclaim::ENTRIES,
    reset::ENTRIES,
    residents::ENTRIES,
    rom_library::ENTRIES,
    scheduler::ENTRIES,
    semaphores::ENTRIES,
    serial::ENTRIES,
    signals::ENTRIES,
    task_exceptions::ENTRIES,
    tasks::ENTRIES,
];

/// What exec keeps outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    pub base: Ptr<types::ExecBase>,
    pub server_chains: Ptr<types::InterruptList>,
    pub alarms: Vec<alarms::Alarm>,
    /// How many `ObtainQuickVector` has handed out.
    pub quick_vectors: u8,
    /// Ports whose code has yet to be told of a message.
    pub port_calls: Vec<Ptr<types::MsgPort>>,
    /// What each running `RawDoFmt` has to hand out, by its caller's stack pointer.
    pub formatted: BTreeMap<Ptr, Vec<u8>>,
    #[serde(default)]
    pub owners: owners::Owners,
    /// The user and the supervisor stack pointer, when each was last searched for runaway recursion.
    #[serde(default)]
    searched_stacks: [Option<u32>; 2],
}
