//! The public structures of AmigaOS, read from guest memory. They are the same under every OS and ROM.

use std::iter::successors;

use spellbound_cpu::ADDRESS_MASK;
use spellbound_media::latin1;
use spellbound_media::text::printable;

use crate::motherboard::Motherboard;

/// Offsets and constants, named as in the NDK's include files.
#[doc(hidden)]
pub mod offsets {
    pub const ABS_EXEC_BASE: u32 = 4;

    pub const LN_TYPE: u32 = 8;
    pub const LN_PRI: u32 = 9;
    pub const LN_NAME: u32 = 10;
    pub const LN_SIZE: u32 = 14;
    pub const LIB_NEG_SIZE: u32 = 16;
    pub const LIB_POS_SIZE: u32 = 18;
    pub const LIB_VERSION: u32 = 20;
    pub const LIB_REVISION: u32 = 22;
    pub const LIB_OPEN_CNT: u32 = 32;

    pub const CHK_BASE: u32 = 38;
    pub const SYS_STK_UPPER: u32 = 54;
    pub const THIS_TASK: u32 = 276;
    pub const ID_NEST_CNT: u32 = 294;
    pub const MEM_LIST: u32 = 322;
    pub const RESOURCE_LIST: u32 = 336;
    pub const DEVICE_LIST: u32 = 350;
    pub const LIB_LIST: u32 = 378;
    pub const TASK_READY: u32 = 406;
    pub const TASK_WAIT: u32 = 420;

    pub const TC_STATE: u32 = 15;
    pub const TC_SIG_WAIT: u32 = 22;
    pub const TC_TRAP_CODE: u32 = 50;
    pub const TC_SP_LOWER: u32 = 58;
    pub const TC_SP_UPPER: u32 = 62;
    pub const TC_SIZE: u32 = 92;
    pub const PR_CLI: u32 = 172;
    pub const PR_WINDOW_PTR: u32 = 184;
    pub const PR_SIZE: u32 = 228;
    pub const CLI_COMMAND_NAME: u32 = 16;
    pub const CLI_MODULE: u32 = 60;

    pub const DL_ROOT: u32 = 34;
    pub const RN_INFO: u32 = 24;
    pub const DI_DEV_INFO: u32 = 4;
    pub const DOL_NAME: u32 = 40;

    pub const RT_MATCH_TAG: u32 = 2;
    pub const RT_TYPE: u32 = 12;
    pub const RT_NAME: u32 = 14;
    pub const RT_SIZE: u32 = 26;
    pub const RTC_MATCHWORD: u16 = 0x4AFC;

    pub const NT_DEVICE: u8 = 3;
    pub const NT_RESOURCE: u8 = 8;
    pub const NT_LIBRARY: u8 = 9;
    pub const NT_PROCESS: u8 = 13;

    pub const MH_FIRST: u32 = 16;
    pub const MH_LOWER: u32 = 20;
    pub const MH_UPPER: u32 = 24;
    pub const MH_FREE: u32 = 28;
    pub const MC_BYTES: u32 = 4;

    /// The opcode of a jump table's entry.
    pub const JMP_ABSOLUTE: u16 = 0x4EF9;
}
use offsets::*;

/// No list is followed further, since it may be circular.
const LONGEST_LIST: usize = 1000;
const LONGEST_NAME: u32 = 255;

/// A view of the guest's OS. Nothing here has a side effect, and damaged structures give wrong answers but no worse.
#[derive(Clone, Copy)]
pub(crate) struct System<'a>(pub &'a Motherboard);

impl System<'_> {
    pub fn byte(self, base: u32, offset: u32) -> u8 {
        self.0.peek_byte(base.wrapping_add(offset) & ADDRESS_MASK)
    }

    pub fn word(self, base: u32, offset: u32) -> u16 {
        self.0.peek(base.wrapping_add(offset) & ADDRESS_MASK)
    }

    pub fn long(self, base: u32, offset: u32) -> u32 {
        u32::from(self.word(base, offset)) << 16 | u32::from(self.word(base, offset + 2))
    }

    /// The address that a BCPL pointer stands for.
    pub fn bptr(self, base: u32, offset: u32) -> u32 {
        self.long(base, offset) << 2
    }

    pub fn text(self, address: u32) -> String {
        let bytes = (0..LONGEST_NAME).map(|index| self.byte(address, index)).take_while(|&byte| byte != 0);
        printable(&latin1::decode(&bytes.collect::<Vec<_>>()))
    }

    /// A string that starts with its length.
    pub fn bcpl_text(self, address: u32) -> String {
        let bytes = (1..=self.byte(address, 0).into()).map(|index| self.byte(address, index));
        printable(&latin1::decode(&bytes.collect::<Vec<_>>()))
    }

    /// ExecBase, unless it has yet to be made or has been overwritten.
    pub fn exec(self) -> Option<u32> {
        Some(self.long(ABS_EXEC_BASE, 0)).filter(|&base| base != 0 && self.long(base, CHK_BASE) == !base)
    }

    pub fn this_task(self) -> u32 {
        self.long(self.long(ABS_EXEC_BASE, 0), THIS_TASK)
    }

    pub fn is_process(self, task: u32) -> bool {
        self.byte(task, LN_TYPE) == NT_PROCESS
    }

    /// The CLI structure of a task that has one.
    pub fn cli(self, task: u32) -> Option<u32> {
        Some(self.bptr(task, PR_CLI)).filter(|&cli| cli != 0 && self.is_process(task))
    }

    /// Whether neither `Disable` nor `Forbid` is in force.
    pub fn may_switch(self) -> bool {
        self.word(self.long(ABS_EXEC_BASE, 0), ID_NEST_CNT) & 0x8080 == 0x8080
    }

    /// The nodes of one of ExecBase's lists.
    pub fn nodes(self, list: u32) -> impl Iterator<Item = u32> {
        let first = self.exec().map(|exec| self.long(exec, list));
        let nodes = successors(first, move |&node| Some(self.long(node, 0)));
        nodes.take_while(move |&node| self.long(node, 0) != 0).take(LONGEST_LIST)
    }

    /// The node of this name, in any letter case.
    pub fn find(self, list: u32, name: &str) -> Option<u32> {
        self.nodes(list).find(|&node| self.text(self.long(node, LN_NAME)).eq_ignore_ascii_case(name))
    }

    pub fn dos(self) -> Option<u32> {
        self.find(LIB_LIST, "dos.library")
    }

    /// Whether dos.library knows a device, volume or assign of this name.
    pub fn has_dos_entry(self, dos: u32, name: &str) -> bool {
        let first = self.bptr(self.bptr(self.long(dos, DL_ROOT), RN_INFO), DI_DEV_INFO);
        self.chain(first).any(|entry| self.bcpl_text(self.bptr(entry, DOL_NAME)).eq_ignore_ascii_case(name))
    }

    /// The address and size of each hunk of a segment list, given as a BCPL pointer.
    pub fn hunks(self, seg_list: u32) -> impl Iterator<Item = (u32, u32)> {
        let size = move |link: u32| self.long(link.wrapping_sub(4), 0).saturating_sub(8) & ADDRESS_MASK;
        self.chain(seg_list << 2).map(move |link| (link.wrapping_add(4) & ADDRESS_MASK, size(link)))
    }

    /// Structures that each start with a BCPL pointer to the next.
    fn chain(self, first: u32) -> impl Iterator<Item = u32> {
        successors(Some(first), move |&link| Some(self.bptr(link, 0))).take_while(|&link| link != 0).take(LONGEST_LIST)
    }

    /// The resident tags in a stretch of memory.
    pub fn residents(self, start: u32, size: u32) -> impl Iterator<Item = u32> {
        let places = (start..start + size.saturating_sub(RT_SIZE - 1)).step_by(2);
        places.filter(move |&at| self.word(at, 0) == RTC_MATCHWORD && self.long(at, RT_MATCH_TAG) == at)
    }
}
