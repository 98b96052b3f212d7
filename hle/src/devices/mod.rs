//! The drive, sound and input devices, and the CD32's libraries over them.

mod audio;
pub mod cd;
pub mod console;
pub mod events;
mod gameport;
pub mod input;
mod keyboard;
pub mod keymap;
mod lowlevel;
pub mod nonvolatile;
mod ports;
pub mod queue;
mod serial;

use crate::exec::types::{Interrupt, NT_INTERRUPT};
use crate::exec::{memory, rom_library};
use crate::modules::{Module, library};
use crate::prelude::*;

/// Slots 7, 10 to 12, 28 to 33 and 43.
pub static MODULES: &[&Module] = &[
    &Module {
        parts: &[&[rom_library::ENTRIES, keymap::ENTRIES]],
        init: keymap::init,
        ..library(7, "keymap.library", 4, "")
    },
    &keyboard::KEYBOARD,
    &gameport::GAMEPORT,
    &input::INPUT,
    &console::CONSOLE,
    &audio::AUDIO,
    &cd::CD,
    &serial::SERIAL,
    &lowlevel::LOWLEVEL,
    &Module {
        parts: &[&[rom_library::ENTRIES, nonvolatile::ENTRIES]],
        init: nonvolatile::init,
        ..library(11, "nonvolatile.library", 32, "")
    },
    // Opening it ends a CD32's boot animation, and there is none. It has no functions.
    &library(12, "freeanim.library", 1, ""),
];

/// What the devices keep outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    audio: audio::State,
    cd: cd::State,
    #[serde(default)]
    console: console::State,
    gameport: gameport::State,
    input: input::State,
    keyboard: keyboard::State,
    keymap: keymap::State,
    lowlevel: lowlevel::State,
    pub nonvolatile: nonvolatile::State,
    #[serde(default)]
    serial: serial::State,
}

/// An `Interrupt` that bears a module's name.
fn new_interrupt(os: &mut Context, module: &Module, code: Ptr, data: Ptr) -> Result<Ptr<Interrupt>> {
    let interrupt = memory::require::<Interrupt>(os, Interrupt::SIZE)?;
    os.set(interrupt.node().kind(), NT_INTERRUPT);
    os.set(interrupt.node().name(), os.get(os.base(module).node().name()));
    os.set(interrupt.code(), code);
    os.set(interrupt.data(), data);
    Ok(interrupt)
}
