//! The devices of the ROM, each under its own name, and what they share.

pub mod audio;
pub mod cd;
pub mod console;
pub mod controller_ports;
pub mod gameport;
pub mod input;
pub mod input_events;
pub mod keyboard;
pub mod ramdrive;
pub mod request_queue;
pub mod serial;
pub mod timer;
pub mod trackdisk;

use spellbound_amiga::exec::{Interrupt, NT_INTERRUPT};

use crate::exec::memory;
use crate::modules::Module;
use crate::prelude::*;

/// What the devices, and the three libraries that are built on them, keep outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    audio: audio::State,
    pub cd: cd::State,
    #[serde(default)]
    console: console::State,
    pub gameport: gameport::State,
    pub input: input::State,
    pub keyboard: keyboard::State,
    pub keymap: crate::keymap::State,
    pub lowlevel: crate::lowlevel::State,
    pub nonvolatile: crate::nonvolatile::State,
    #[serde(default)]
    serial: serial::State,
}

/// An `Interrupt` that bears a module's name.
pub fn new_interrupt(os: &mut Context, module: &Module, code: Ptr, data: Ptr) -> Result<Ptr<Interrupt>> {
    let interrupt = memory::require::<Interrupt>(os, Interrupt::SIZE)?;
    os.set(interrupt.node().kind(), NT_INTERRUPT);
    os.set(interrupt.node().name(), os.get(os.base(module).node().name()));
    os.set(interrupt.code(), code);
    os.set(interrupt.data(), data);
    Ok(interrupt)
}
