//! The structures of `workbench/workbench.h`.

use spellbound_amiga::exec::List;
use spellbound_amiga::{Ptr, Text, layout};

pub const GADGET_SIZE: u32 = 44;
pub const IMAGE_SIZE: u32 = 20;
pub const DRAWER_DATA_SIZE: u32 = 62;

layout! {
    DiskObject[78] {
        0 magic: u16,
        2 version: u16,
        4 gadget: u8,
        48 kind: u8,
        50 default_tool: Text,
        54 tool_types: Ptr<Text>,
        58 current_x: i32,
        62 current_y: i32,
        66 drawer_data: Ptr,
        70 tool_window: Text,
        74 stack_size: u32,
    }

    FreeList[16] {
        0 num_free: i16,
        2 mem_list: List,
    }

    /// Workbench 1.1's form of an icon, which later includes leave out.
    WBObject[168] {
        61 kind: u8,
        72 default_tool: Text,
        76 drawer_data: Ptr,
        84 current_x: i32,
        88 current_y: i32,
        92 tool_types: Ptr<Text>,
        96 gadget: u8,
        140 free_list: FreeList,
        156 tool_window: Text,
        160 stack_size: u32,
    }
}
