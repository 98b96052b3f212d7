//! utility.library.

mod arithmetic;
mod dates;
mod named_objects;
mod packing;
pub mod strings;
mod tag_lists;
pub mod tags;

use crate::exec::rom_library;
use crate::modules::{Module, library};
use crate::prelude::*;

declare! {
    functions {
        -102 CallHookPkt(hook: Ptr<Hook> = A0, object: Ptr = A2, message: Ptr = A1) -> () = call_hook_pkt;
        -270 GetUniqueID() -> u32 = get_unique_id;
    }
}

pub static UTILITY: Module = Module {
    base_size: UtilityBase::SIZE,
    parts: &[&[
        rom_library::ENTRIES,
        ENTRIES,
        arithmetic::ENTRIES,
        dates::ENTRIES,
        named_objects::ENTRIES,
        packing::ENTRIES,
        tag_lists::ENTRIES,
        strings::ENTRIES,
    ]],
    init: |os, _| named_objects::init(os),
    ..library(5, "utility.library", 1, include_str!("../missing/utility.txt"))
};

layout! {
    Hook[20] {
        8 entry: Ptr,
    }

    UtilityBase[56] {
        36 last_id: u32,
        40 root: named_objects::NameSpace,
    }
}

fn base(os: &Context) -> Ptr<UtilityBase> {
    os.base(&UTILITY).cast()
}

fn call_hook_pkt(os: &mut Context, hook: Ptr<Hook>, _object: Ptr, _message: Ptr) -> Flow<()> {
    Flow::Jump(os.get(hook.entry()))
}

fn get_unique_id(os: &mut Context) -> u32 {
    os.add(base(os).last_id(), 1)
}
