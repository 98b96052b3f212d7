//! The private vectors that Commodore's own disk software and system utilities call.

use super::libraries::OpenLibrary;
use super::{interrupts, scheduler};
use crate::modules::MODULES;
use crate::prelude::*;

declare! {
    functions {
        -42 Schedule() -> () = schedule;
        -54 Switch() -> () = switch;
        -60 Dispatch() -> () = |os| Flow::Jump(scheduler::dispatch(os));
        -810 TaggedOpenLibrary(tag: i32 = D0) -> Ptr = tagged_open_library;
        -816 ReadGayle() -> u8 = read_gayle;
    }
}

/// The libraries that `TaggedOpenLibrary` opens, for the tags from 1 up.
const TAGGED: [&str; 10] =
    ["graphics", "layers", "intuition", "dos", "icon", "expansion", "utility", "keymap", "gadtools", "workbench"];
const GAYLE_ID: Ptr<u8> = Ptr::at(0xDE_1000);

/// As `ExitIntr`, but it always checks whether another task should run.
fn schedule(os: &mut Context) -> Flow<()> {
    scheduler::reschedule(os);
    interrupts::exit_intr(os)
}

/// Entered through `Supervisor`, by a task that has put itself on the ready or the waiting list.
fn switch(os: &mut Context) -> Result<Flow<()>> {
    if !os.in_supervisor_mode() {
        return Err(Fault::misuse("the call needs supervisor mode"));
    }
    let pc = interrupts::return_from_exception(os);
    Ok(Flow::Jump(scheduler::switch_away(os, pc)))
}

/// In Kickstart, a negative tag gives one of the copyright lines. Here each gives the name of our ROM.
fn tagged_open_library(os: &mut Context, tag: i32) -> Flow<Ptr> {
    if tag < 0 {
        return Flow::Done(crate::modules::EXEC.id_in_rom().0);
    }
    let name = (tag as usize).checked_sub(1).and_then(|index| TAGGED.get(index));
    let module = MODULES.iter().find(|module| name.is_some() && module.name.strip_suffix(".library") == name.copied());
    let Some(module) = module else { return Flow::Done(Ptr::NULL) };
    os.set_reg(Reg::A1, module.name_in_rom());
    os.set_reg(Reg::D0, 0);
    Flow::Jump(os.sys().after(OpenLibrary as u32))
}

/// Gayle gives its ID one bit per read. On a machine without the chip the result is 0.
fn read_gayle(os: &mut Context) -> u8 {
    if !os.hardware.has_gayle() {
        return 0;
    }
    os.set(GAYLE_ID, 0);
    (0..8).fold(0, |id, _| id << 1 | os.get(GAYLE_ID) >> 7)
}
