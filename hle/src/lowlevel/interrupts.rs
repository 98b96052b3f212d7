//! `AddKBInt`, `AddTimerInt` and `AddVBlankInt`. A program can have one routine on each of these interrupts.

use spellbound_amiga::exec::Interrupt;

use super::LOWLEVEL;
use crate::devices::new_interrupt;
use crate::devices::timer::clock;
use crate::exec::interrupts::INTB_VERTB;
use crate::exec::{interrupts, memory};
use crate::prelude::*;
use crate::resources::cia;
use crate::resources::cia::{CIAA, CIAB, CIAICRB_TA, CIAICRB_TB, CiaBase};

declare! {
    functions {
        -60 AddKBInt(code: Ptr = A0, data: Ptr = A1) -> Ptr<Interrupt> = add_keyboard;
        -66 RemKBInt(handle: Ptr<Interrupt> = A1) -> () = remove_keyboard;
        -78 AddTimerInt(code: Ptr = A0, data: Ptr = A1) -> Ptr<Interrupt> = add_timer;
        -84 RemTimerInt(handle: Ptr<Interrupt> = A1) -> () = remove_timer;
        -90 StopTimerInt(handle: Ptr<Interrupt> = A1) -> () = stop_timer;
        -96 StartTimerInt(handle: Ptr<Interrupt> = A1, micros: u32 = D0, continuous: u16 = D1) -> () = start_timer;
        -108 AddVBlankInt(code: Ptr = A0, data: Ptr = A1) -> Ptr<Interrupt> = add_vertical_blank;
        -114 RemVBlankInt(handle: Ptr<Interrupt> = A1) -> () = remove_vertical_blank;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    keyboard: Option<Ptr<Interrupt>>,
    vertical_blank: Option<Ptr<Interrupt>>,
    timer: Option<Timer>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Timer {
    handle: Ptr<Interrupt>,
    cia: Ptr<CiaBase>,
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    bit: u16,
}

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut os.state.devices.lowlevel.hooks
}

/// The call that a key's arrival leads to, if any.
pub fn keyboard_hook(os: &Context) -> Option<Call> {
    let hook = os.state.devices.lowlevel.hooks.keyboard?;
    Some(interrupts::interrupt_call(os, os.get(hook.code()), os.get(hook.data())))
}

fn add_keyboard(os: &mut Context, code: Ptr, data: Ptr) -> Result<Ptr<Interrupt>> {
    if state(os).keyboard.is_some() {
        return Ok(Ptr::NULL);
    }
    let handle = new_interrupt(os, &LOWLEVEL, code, data)?;
    Ok(*state(os).keyboard.insert(handle))
}

fn remove_keyboard(os: &mut Context, handle: Ptr<Interrupt>) -> Result<()> {
    let removed = state(os).keyboard.take_if(|ours| *ours == handle);
    memory::free(os, removed.unwrap_or_default(), Interrupt::SIZE)
}

fn add_vertical_blank(os: &mut Context, code: Ptr, data: Ptr) -> Result<Ptr<Interrupt>> {
    if state(os).vertical_blank.is_some() {
        return Ok(Ptr::NULL);
    }
    let handle = new_interrupt(os, &LOWLEVEL, code, data)?;
    interrupts::add_int_server(os, INTB_VERTB, handle)?;
    Ok(*state(os).vertical_blank.insert(handle))
}

fn remove_vertical_blank(os: &mut Context, handle: Ptr<Interrupt>) -> Result<()> {
    if state(os).vertical_blank.take_if(|ours| *ours == handle).is_none() {
        return Ok(());
    }
    interrupts::rem_int_server(os, INTB_VERTB, handle)?;
    memory::free(os, handle, Interrupt::SIZE)
}

fn add_timer(os: &mut Context, code: Ptr, data: Ptr) -> Result<Ptr<Interrupt>> {
    if state(os).timer.is_some() {
        return Ok(Ptr::NULL);
    }
    let handle = new_interrupt(os, &LOWLEVEL, code, data)?;
    for (module, bit) in [(&CIAA, CIAICRB_TA), (&CIAA, CIAICRB_TB), (&CIAB, CIAICRB_TA), (&CIAB, CIAICRB_TB)] {
        let cia = os.base(module).cast();
        if cia::add_icr_vector(os, cia, bit, handle)?.is_null() {
            state(os).timer = Some(Timer { handle, cia, bit });
            stop_timer(os, handle);
            return Ok(handle);
        }
    }
    memory::free(os, handle, Interrupt::SIZE).map(|()| Ptr::NULL)
}

fn timer_of(os: &mut Context, handle: Ptr<Interrupt>) -> Option<Timer> {
    state(os).timer.filter(|timer| timer.handle == handle)
}

fn control(os: &mut Context, timer: Timer, bits: u8) {
    cia::set_timer_mode(os, timer.cia, timer.bit as u8, bits);
}

fn remove_timer(os: &mut Context, handle: Ptr<Interrupt>) -> Result<()> {
    let Some(timer) = timer_of(os, handle) else { return Ok(()) };
    stop_timer(os, handle);
    cia::rem_icr_vector(os, timer.cia, timer.bit)?;
    state(os).timer = None;
    memory::free(os, handle, Interrupt::SIZE)
}

fn stop_timer(os: &mut Context, handle: Ptr<Interrupt>) {
    if let Some(timer) = timer_of(os, handle) {
        control(os, timer, 0);
        cia::set_icr(os, timer.cia, 1 << timer.bit);
    }
}

fn start_timer(os: &mut Context, handle: Ptr<Interrupt>, micros: u32, continuous: u16) {
    let Some(timer) = timer_of(os, handle) else { return };
    stop_timer(os, handle);
    // A timer runs out one clock after it reaches zero.
    let count = clock::e_clocks_in(os, micros.into()).saturating_sub(1).clamp(1, 0xFFFF) as u16;
    cia::set_timer_latch(os, timer.cia, timer.bit as u8, count);
    control(os, timer, cia::CIACRF_START | cia::CIACRF_LOAD | if continuous == 0 { cia::CIACRF_ONE_SHOT } else { 0 });
}
