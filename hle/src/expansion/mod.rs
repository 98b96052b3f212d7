//! expansion.library. No machine has an AutoConfig board, so the list of boards holds only what programs add.

mod boards;
mod dos_nodes;

use spellbound_amiga::exec::{Library, List, SignalSemaphore};

use crate::exec::semaphores::{ObtainSemaphore, ReleaseSemaphore};
use crate::exec::{lists, rom_library, semaphores};
use crate::modules::{Module, library};
use crate::prelude::*;

declare! {
    functions {
        -120 ObtainConfigBinding() -> () = |os| call_on_semaphore(os, ObtainSemaphore);
        -126 ReleaseConfigBinding() -> () = |os| call_on_semaphore(os, ReleaseSemaphore);
        -132 SetCurrentBinding(binding: Ptr = A0, size: u32 = D0) -> () = set_current_binding;
        -138 GetCurrentBinding(binding: Ptr = A0, size: u32 = D0) -> u32 = get_current_binding;
    }
    steps {
        BindingSemaphoreChanged() -> () = |_| ();
    }
}

pub static EXPANSION: Module = Module {
    base_size: ExpansionBase::SIZE,
    parts: &[&[rom_library::ENTRIES, ENTRIES, boards::ENTRIES, dos_nodes::ENTRIES]],
    init,
    ..library(6, "expansion.library", 2, include_str!("../missing/expansion.txt"))
};

const CURRENT_BINDING_SIZE: u32 = 16;

layout! {
    ExpansionBase[390] {
        44 current_binding: u8,
        60 board_list: List,
        74 mount_list: List,
        88 slot_is_free: u8,
        344 bind_semaphore: SignalSemaphore,
    }
}

fn base(os: &Context) -> Ptr<ExpansionBase> {
    os.base(&EXPANSION).cast()
}

fn init(os: &mut Context, _library: Ptr<Library>) -> Result<()> {
    let base = base(os);
    lists::new_list(os, base.board_list());
    lists::new_list(os, base.mount_list());
    semaphores::init_semaphore(os, base.bind_semaphore());
    boards::init(os);
    Ok(())
}

fn call_on_semaphore(os: &mut Context, function: i16) -> Flow<()> {
    Flow::call(Call::vector(os.sys(), function).with(Reg::A0, base(os).bind_semaphore()), BindingSemaphoreChanged())
}

fn set_current_binding(os: &mut Context, binding: Ptr, size: u32) -> Result<()> {
    let mut bytes = os.read_block(binding, size.min(CURRENT_BINDING_SIZE))?;
    bytes.resize(CURRENT_BINDING_SIZE as usize, 0);
    os.write_block(base(os).current_binding(), &bytes);
    Ok(())
}

fn get_current_binding(os: &mut Context, binding: Ptr, size: u32) -> Result<u32> {
    let bytes = os.read_block(base(os).current_binding(), size.min(CURRENT_BINDING_SIZE))?;
    os.write_block(binding, &bytes);
    Ok(CURRENT_BINDING_SIZE)
}
