//! lowlevel.library: the pad, the keys and interrupts, for games that leave the OS running.

mod interrupts;
mod joyport;
mod system_control;

pub use self::interrupts::keyboard_hook;
use crate::devices::timer::clock;
use crate::devices::timer::clock::TimeVal;
use crate::exec::rom_library;
use crate::modules::{Module, library};
use crate::prelude::*;

declare! {
    functions {
        -36 GetLanguageSelection() -> u32 = |_| LANG_ENGLISH;
        -48 GetKey() -> Bits = get_key;
        -54 QueryKeys(queries: Ptr<KeyQuery> = A0, count: u8 = D1) -> () = query_keys;
        -102 ElapsedTime(context: Ptr<TimeVal> = A0) -> Bits = elapsed_time;
    }
}

pub static LOWLEVEL: Module = Module {
    parts: &[&[rom_library::ENTRIES, ENTRIES, system_control::ENTRIES, interrupts::ENTRIES, joyport::ENTRIES]],
    ..library(10, "lowlevel.library", 35, include_str!("../missing/lowlevel.txt"))
};

const LANG_ENGLISH: u32 = 2;
const NO_KEY: u8 = 0xFF;

layout! {
    KeyQuery[4] {
        0 code: u16,
        2 pressed: u16,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    control: system_control::State,
    hooks: interrupts::State,
    ports: [joyport::State; 2],
}

fn get_key(os: &mut Context) -> Bits {
    let keyboard = &os.state.devices.keyboard;
    Bits(u32::from(keyboard.qualifiers()) << 16 | u32::from(keyboard.held.unwrap_or(NO_KEY)))
}

fn query_keys(os: &mut Context, queries: Ptr<KeyQuery>, count: u8) {
    for query in (0..count.into()).map(|index| queries.index(index)) {
        os.set(query.pressed(), os.state.devices.keyboard.is_down(os.get(query.code())).into());
        os.charge(40);
    }
}

/// Seconds, with sixteen bits of fraction.
fn elapsed_time(os: &mut Context, context: Ptr<TimeVal>) -> Bits {
    let before = clock::read_e_clocks(os, context);
    let rate = clock::read_e_clock(os, context);
    let elapsed = u128::from(clock::read_e_clocks(os, context).wrapping_sub(before));
    os.charge(300);
    Bits(((elapsed << 16) / u128::from(rate)).try_into().unwrap_or(u32::MAX))
}
